//! The answer to each request.

use gen_lsp_types as lsp;
use lsp_server::ErrorCode;
use opsmith::ide::{Location, QuickFix, decode};
use opsmith::{Form, languages};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::convert::documentation;
use crate::session::{Cursor, Failure, Session};
use crate::tokens;

type Answer<T> = Result<T, Failure>;

/// The parameters of every request that is about one document as a whole.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OnDocument {
    text_document: lsp::TextDocumentIdentifier,
}

type OnPosition = lsp::TextDocumentPositionParams;

impl Session {
    pub fn answer(&mut self, method: &str, params: Value) -> Answer<Value> {
        match method {
            "textDocument/completion" => self.call(params, Self::completion),
            "textDocument/hover" => self.call(params, Self::hover),
            "textDocument/signatureHelp" => self.call(params, Self::signature_help),
            "textDocument/definition" => self.call(params, Self::definition),
            "textDocument/references" => self.call(params, Self::references),
            "textDocument/documentHighlight" => self.call(params, Self::document_highlight),
            "textDocument/prepareRename" => self.call(params, Self::prepare_rename),
            "textDocument/rename" => self.call(params, Self::rename),
            "textDocument/documentSymbol" => self.call(params, Self::document_symbols),
            "workspace/symbol" => self.call(params, Self::workspace_symbols),
            "textDocument/semanticTokens/full" => self.call(params, Self::semantic_tokens),
            "textDocument/formatting" => self.call(params, Self::formatting),
            "textDocument/codeAction" => self.call(params, Self::code_actions),
            "opsmith/decompile" => self.call(params, Self::decompile),
            _ => Err(Failure::new(ErrorCode::MethodNotFound, format!("no such method: {method}"))),
        }
    }

    fn call<P: DeserializeOwned, R: Serialize>(
        &mut self,
        params: Value,
        handler: fn(&mut Self, P) -> Answer<R>,
    ) -> Answer<Value> {
        let params = serde_json::from_value(params);
        let result =
            handler(self, params.map_err(|it| Failure::new(ErrorCode::InvalidParams, it))?)?;
        serde_json::to_value(result).map_err(|it| Failure::new(ErrorCode::InternalError, it))
    }

    fn completion(&mut self, params: lsp::CompletionParams) -> Answer<lsp::CompletionList> {
        let Cursor { path, source, offset } = self.cursor(&params.text_document_position_params)?;
        let mut found = self.workspace.completions(&path, offset);
        // `.` and `:` open the list for TorqueScript's members, but also end labels and cases.
        let is_by_sign = params.context.is_some_and(|it| it.trigger_character.is_some());
        if is_by_sign && !found.is_after_sign {
            found.items.clear();
        }
        let range = self.range(&source, found.span);
        let items = found.items.into_iter().enumerate();
        Ok(lsp::CompletionList {
            is_incomplete: found.is_partial,
            items: items.map(|(rank, item)| self.completion_item(item, range, rank)).collect(),
            ..lsp::CompletionList::default()
        })
    }

    fn hover(&mut self, params: OnPosition) -> Answer<Option<lsp::Hover>> {
        let Cursor { path, source, offset } = self.cursor(&params)?;
        let language = self.workspace.language(&path).map_or("", |it| language_id(it.name()));
        Ok(self.workspace.hover(&path, offset).map(|hover| lsp::Hover {
            contents: self.hover_text(&hover, language).into(),
            range: Some(self.range(&source, hover.span)),
        }))
    }

    fn signature_help(&mut self, params: OnPosition) -> Answer<Option<lsp::SignatureHelp>> {
        let Cursor { path, offset, .. } = self.cursor(&params)?;
        let Some(signature) = self.workspace.signature(&path, offset) else { return Ok(None) };
        let column = |end| self.client.columns.width(&signature.usage.as_bytes()[..end]);
        let parameter = |range: &std::ops::Range<usize>| lsp::ParameterInformation {
            label: match self.client.takes_parameter_offsets {
                true => (column(range.start), column(range.end)).into(),
                false => signature.usage[range.clone()].to_owned().into(),
            },
            documentation: None,
        };
        let information = lsp::SignatureInformation {
            parameters: Some(signature.parameters.iter().map(parameter).collect()),
            label: signature.usage,
            documentation: documentation(signature.description),
            active_parameter: None,
        };
        Ok(Some(lsp::SignatureHelp {
            signatures: vec![information],
            active_signature: Some(0),
            active_parameter: Some((signature.active as u32).into()),
        }))
    }

    fn definition(&mut self, params: OnPosition) -> Answer<Vec<lsp::Location>> {
        let Cursor { path, offset, .. } = self.cursor(&params)?;
        let found = self.workspace.definitions(&path, offset);
        Ok(self.locations(&found))
    }

    fn references(&mut self, params: lsp::ReferenceParams) -> Answer<Vec<lsp::Location>> {
        let Cursor { path, offset, .. } = self.cursor(&params.text_document_position_params)?;
        let found = self.workspace.references(&path, offset, params.context.include_declaration);
        Ok(self.locations(&found))
    }

    fn locations(&self, found: &[Location]) -> Vec<lsp::Location> {
        found.iter().map(|Location { file, span }| self.location(file, *span)).collect()
    }

    fn document_highlight(&mut self, params: OnPosition) -> Answer<Vec<lsp::DocumentHighlight>> {
        let Cursor { path, source, offset } = self.cursor(&params)?;
        let spans = self.workspace.occurrences(&path, offset).into_iter();
        Ok(spans
            .map(|it| lsp::DocumentHighlight { range: self.range(&source, it), kind: None })
            .collect())
    }

    fn prepare_rename(&mut self, params: OnPosition) -> Answer<lsp::Range> {
        let Cursor { path, source, offset } = self.cursor(&params)?;
        let span = self.workspace.renamable(&path, offset).map_err(Failure::refused)?;
        Ok(self.range(&source, span))
    }

    fn rename(&mut self, params: lsp::RenameParams) -> Answer<lsp::WorkspaceEdit> {
        let Cursor { path, offset, .. } = self.cursor(&params.text_document_position_params)?;
        let files =
            self.workspace.rename(&path, offset, &params.new_name).map_err(Failure::refused)?;
        Ok(self.workspace_edit(files.iter().map(|it| (&it.file, &it.edits[..]))))
    }

    fn document_symbols(&mut self, params: OnDocument) -> Answer<lsp::DocumentSymbolResponse> {
        let (path, _) = self.source(&params.text_document.uri)?;
        let symbols = self.workspace.outline(&path);
        Ok(match self.client.nests_symbols {
            true => symbols.into_iter().map(|it| self.nested_symbol(it)).collect::<Vec<_>>().into(),
            false => self.flat_symbols(symbols, None).into(),
        })
    }

    fn workspace_symbols(
        &mut self,
        params: lsp::WorkspaceSymbolParams,
    ) -> Answer<Vec<lsp::SymbolInformation>> {
        let symbols = self.workspace.search(&params.query);
        Ok(self.flat_symbols(symbols, None))
    }

    fn semantic_tokens(&mut self, params: OnDocument) -> Answer<lsp::SemanticTokens> {
        let (path, source) = self.source(&params.text_document.uri)?;
        let highlights = self.workspace.highlights(&path);
        let data =
            tokens::encode(&highlights, &source, self.client.columns, self.margin(&source, 0));
        Ok(lsp::SemanticTokens { result_id: None, data })
    }

    /// A document that does not parse stays as it is. Its errors are on show already, and a failed
    /// request would interrupt each save.
    fn formatting(&mut self, params: OnDocument) -> Answer<Option<Vec<lsp::TextEdit>>> {
        let (path, source) = self.source(&params.text_document.uri)?;
        let edits = self.workspace.format(&path).value;
        Ok(edits.map(|edits| self.text_edits(&source, &edits)))
    }

    fn code_actions(&mut self, params: lsp::CodeActionParams) -> Answer<Vec<lsp::CodeAction>> {
        let (path, source) = self.source(&params.text_document.uri)?;
        if params.context.only.is_some_and(|kinds| !kinds.contains(&lsp::CodeActionKind::QuickFix))
        {
            return Ok(Vec::new());
        }
        let span = self.span(&source, params.range);
        let fixes = self.workspace.fixes(&path, span);
        let action = |QuickFix { diagnostic, fix, is_silencing }| lsp::CodeAction {
            kind: Some(lsp::CodeActionKind::QuickFix),
            diagnostics: Some(vec![self.diagnostic(&diagnostic)]),
            is_preferred: Some(!is_silencing),
            edit: Some(self.workspace_edit([(&source, &fix.edits[..])])),
            title: fix.title,
            ..lsp::CodeAction::default()
        };
        Ok(fixes.into_iter().map(action).collect())
    }

    /// A compiled file as source. The file need not be open.
    fn decompile(&mut self, params: OnDocument) -> Answer<Value> {
        let path = self.path(&params.text_document.uri);
        let Some((language, Form::Compiled)) = languages::of_path(&path) else {
            return Err(Failure::refused(format!("{} is no compiled script", path.display())));
        };
        let job = self.workspace.project().open(&path).map_err(Failure::refused)?;
        let source = language.decompile(&job).into_result().map_err(Failure::refused)?;
        let name = language.path_as(&path, Form::Source).unwrap_or_default();
        Ok(json!({
            "languageId": language_id(language.name()),
            "fileName": name.file_name().unwrap_or_default().to_string_lossy(),
            "text": decode(&source.bytes),
        }))
    }
}

/// What editors call a language.
pub fn language_id(name: &str) -> &str {
    if name == "torque" { "torquescript" } else { name }
}
