//! The workspace's answers in the protocol's terms.

use std::sync::Arc;

use gen_lsp_types::{self as lsp, CompletionItemKind, DiagnosticSeverity, SymbolKind};
use opsmith::base::fix::Edit;
use opsmith::base::{Diagnostic, Label, Severity, SourceFile, Span};
use opsmith::ide::{Completion, Hover, Kind, Symbol, decode};

use crate::session::Session;

impl Session {
    pub fn location(&self, file: &Arc<SourceFile>, span: Span) -> lsp::Location {
        lsp::Location { uri: self.uri(file), range: self.range(file, span) }
    }

    pub fn text_edits(&self, file: &Arc<SourceFile>, edits: &[Edit]) -> Vec<lsp::TextEdit> {
        let convert = |Edit { span, text }: &Edit| lsp::TextEdit {
            range: self.range(file, *span),
            new_text: decode(text).into_owned(),
        };
        edits.iter().map(convert).collect()
    }

    pub fn workspace_edit<'a>(
        &self,
        files: impl IntoIterator<Item = (&'a Arc<SourceFile>, &'a [Edit])>,
    ) -> lsp::WorkspaceEdit {
        let changes =
            files.into_iter().map(|(file, edits)| (self.uri(file), self.text_edits(file, edits)));
        lsp::WorkspaceEdit { changes: Some(changes.collect()), ..lsp::WorkspaceEdit::default() }
    }

    pub fn diagnostic(&self, diagnostic: &Diagnostic) -> lsp::Diagnostic {
        let Diagnostic { severity, code, message, labels, help, .. } = diagnostic;
        let related = |Label { file, span, message }: &Label| lsp::DiagnosticRelatedInformation {
            location: self.location(file, *span),
            message: if message.is_empty() { "here".to_owned() } else { message.clone() },
        };
        // Text that a macro pasted together is in no file.
        let others = labels[1..].iter().filter(|label| !label.file.name().starts_with('<'));
        let lines: Vec<_> = [message].into_iter().chain(help).map(String::as_str).collect();
        let is_needless = code.starts_with("unused-") || code.starts_with("unreachable");
        lsp::Diagnostic {
            range: self.range(&labels[0].file, labels[0].span),
            severity: Some(match severity {
                Severity::Error => DiagnosticSeverity::Error,
                Severity::Warning => DiagnosticSeverity::Warning,
                Severity::Info => DiagnosticSeverity::Information,
            }),
            code: Some(lsp::Code::String((*code).to_owned())),
            code_description: None,
            source: Some("opsmith".to_owned()),
            message: lsp::Message::String(lines.join("\n")),
            tags: is_needless.then(|| vec![lsp::DiagnosticTag::Unnecessary]),
            related_information: Some(others.map(related).collect::<Vec<_>>())
                .filter(|it| !it.is_empty()),
            data: None,
        }
    }

    /// `rank` keeps the workspace's order.
    pub fn completion_item(
        &self,
        item: Completion,
        range: lsp::Range,
        rank: usize,
    ) -> lsp::CompletionItem {
        let snippet = item.snippet.filter(|_| self.client.takes_snippets);
        let new_text = snippet.as_deref().map_or_else(|| item.name.clone(), numbered_snippet);
        lsp::CompletionItem {
            label: item.name,
            kind: Some(kinds(item.kind).0),
            detail: Some(item.usage),
            documentation: documentation(item.description),
            sort_text: Some(format!("{rank:04}")),
            insert_text_format: snippet.map(|_| lsp::InsertTextFormat::Snippet),
            text_edit: Some(lsp::TextEdit { range, new_text }.into()),
            ..lsp::CompletionItem::default()
        }
    }

    pub fn hover_text(
        &self,
        Hover { usage, description, .. }: &Hover,
        language: &str,
    ) -> lsp::MarkupContent {
        let (kind, value) = match self.client.shows_markdown {
            true => (
                lsp::MarkupKind::Markdown,
                format!("```{language}\n{usage}\n```\n\n{}", markdown(description)),
            ),
            false => (lsp::MarkupKind::PlainText, format!("{usage}\n\n{description}")),
        };
        lsp::MarkupContent { kind, value: value.trim_end().to_owned() }
    }

    #[expect(deprecated, reason = "the field must be given")]
    pub fn nested_symbol(&self, symbol: Symbol) -> lsp::DocumentSymbol {
        let Symbol { name, kind, usage, location, extent, children } = symbol;
        lsp::DocumentSymbol {
            name,
            detail: Some(usage),
            kind: kinds(kind).1,
            tags: None,
            deprecated: None,
            range: self.range(&location.file, extent.to(location.span)),
            selection_range: self.range(&location.file, location.span),
            children: Some(children.into_iter().map(|it| self.nested_symbol(it)).collect()),
        }
    }

    /// Symbols and all inside them, as one list.
    #[expect(deprecated, reason = "the field must be given")]
    pub fn flat_symbols(
        &self,
        symbols: Vec<Symbol>,
        container: Option<&str>,
    ) -> Vec<lsp::SymbolInformation> {
        let mut flat = Vec::new();
        for Symbol { name, kind, location, children, .. } in symbols {
            let inner = self.flat_symbols(children, Some(&name));
            let (kind, container_name) = (kinds(kind).1, container.map(str::to_owned));
            flat.push(lsp::SymbolInformation {
                deprecated: None,
                location: self.location(&location.file, location.span),
                base_symbol_information: lsp::BaseSymbolInformation {
                    name,
                    kind,
                    tags: None,
                    container_name,
                },
            });
            flat.extend(inner);
        }
        flat
    }
}

pub fn documentation(description: String) -> Option<lsp::Documentation> {
    (!description.is_empty()).then_some(lsp::Documentation::String(description))
}

fn kinds(kind: Kind) -> (CompletionItemKind, SymbolKind) {
    match kind {
        Kind::Function => (CompletionItemKind::Function, SymbolKind::Function),
        Kind::Method => (CompletionItemKind::Method, SymbolKind::Method),
        Kind::Parameter | Kind::Local | Kind::Global => {
            (CompletionItemKind::Variable, SymbolKind::Variable)
        }
        Kind::Field | Kind::Piece => (CompletionItemKind::Field, SymbolKind::Field),
        Kind::Constant | Kind::Port | Kind::Macro => {
            (CompletionItemKind::Constant, SymbolKind::Constant)
        }
        Kind::Object => (CompletionItemKind::Struct, SymbolKind::Object),
        Kind::Class => (CompletionItemKind::Class, SymbolKind::Class),
        Kind::Package => (CompletionItemKind::Module, SymbolKind::Package),
        Kind::Event => (CompletionItemKind::Event, SymbolKind::Event),
        Kind::State | Kind::Label => (CompletionItemKind::EnumMember, SymbolKind::EnumMember),
        _ => (CompletionItemKind::Keyword, SymbolKind::Key),
    }
}

/// The protocol numbers a snippet's fields, and takes any other `$` for a variable.
fn numbered_snippet(snippet: &str) -> String {
    let mut parts = snippet.split("${").map(|part| part.replace('$', "\\$"));
    let first = parts.next().unwrap_or_default();
    (1..).zip(parts).fold(first, |snippet, (number, part)| {
        format!("{snippet}${{{number}{}{part}", if part.starts_with('}') { "" } else { ":" })
    })
}

/// Plain text, which may be a script's comment, so that only its backticks are markup.
fn markdown(text: &str) -> String {
    let (mut escaped, mut is_code) = (String::new(), false);
    let mut backticks = text.matches('`').count();
    for character in text.chars() {
        match character {
            '`' => {
                backticks -= 1;
                is_code = !is_code && backticks > 0;
            }
            '\n' => {
                escaped.push_str("  ");
                is_code = false;
            }
            '\\' | '*' | '_' | '<' | '[' | '#' | '~' | '&' if !is_code => escaped.push('\\'),
            _ => {}
        }
        escaped.push(character);
    }
    escaped
}
