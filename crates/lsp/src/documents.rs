//! Keeps the workspace in step with the client, and the client's diagnostics with the workspace.

use std::path::{Path, PathBuf};

use gen_lsp_types::{self as lsp, TextDocumentContentChangeEvent as Change};
use lsp_server::{Notification, Request};
use opsmith::files::is_hidden;
use opsmith::project::folder_of;
use opsmith::{Toolchain, languages};
use serde_json::{from_value, json};

use crate::requests::language_id;
use crate::session::{Document, Session};
use crate::uris;

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

impl Session {
    /// Acts on a notification. A malformed one cannot be answered, and so is logged.
    pub fn take_note(&mut self, Notification { method, params }: Notification) {
        let done = match &*method {
            "initialized" => return self.register_watch(),
            "textDocument/didOpen" => from_value(params).map(|it| self.open(it)),
            "textDocument/didChange" => from_value(params).map(|it| self.change(it)),
            "textDocument/didSave" => from_value(params).map(|it| self.save(it)),
            "textDocument/didClose" => from_value(params).map(|it| self.close(it)),
            "workspace/didChangeWatchedFiles" => from_value(params).map(|it| self.change_files(it)),
            "workspace/didChangeWorkspaceFolders" => {
                from_value(params).map(|it| self.change_roots(it))
            }
            _ => Ok(()),
        };
        if let Err(cause) = done {
            let message = format!("cannot read {method}: {cause}");
            self.notify::<lsp::LogMessageNotification>(lsp::LogMessageParams {
                kind: lsp::MessageType::Error,
                message,
            });
        }
    }

    pub fn file_changed(&mut self, path: &Path) {
        let mut insides = self.roots.iter().filter_map(|root| path.strip_prefix(root).ok());
        if !insides.next().is_some_and(is_hidden) {
            self.workspace.file_changed(path);
            self.affect_all();
        }
    }

    /// Publishes the diagnostics of one edited document, if there is any.
    pub fn check_edited(&mut self) -> bool {
        self.edited.pop_first().map(|path| self.check(&path, true)).is_some()
    }

    /// Checks one document that may be affected, if there is any, and publishes what has changed.
    pub fn check_affected(&mut self) -> bool {
        self.affected.pop_first().map(|path| self.check(&path, false)).is_some()
    }

    fn check(&mut self, path: &Path, is_awaited: bool) {
        self.affected.remove(path);
        let found = self.workspace.diagnostics(path);
        let diagnostics: Vec<_> = found.iter().map(|it| self.diagnostic(it)).collect();
        let Some(document) = self.documents.get_mut(path) else { return };
        if is_awaited || document.published != diagnostics {
            document.published.clone_from(&diagnostics);
            let (uri, version) = (document.uri.clone(), Some(document.version));
            self.publish(lsp::PublishDiagnosticsParams { uri, version, diagnostics });
        }
    }

    fn register_watch(&mut self) {
        if self.client.watches_files {
            // A header may have any name, and the rules also read models and compiled files.
            let params = json!({ "registrations": [{
                "id": "files",
                "method": "workspace/didChangeWatchedFiles",
                "registerOptions": { "watchers": [{ "globPattern": "**/*" }] },
            }] });
            let method = "client/registerCapability".to_owned();
            self.outbox.push(Request { id: "watch".to_owned().into(), method, params }.into());
        }
    }

    fn open(&mut self, params: lsp::DidOpenTextDocumentParams) {
        let lsp::TextDocumentItem { uri, language_id, version, text } = params.text_document;
        let path = self.path(&uri);
        if !self.roots.iter().any(|root| path.starts_with(root)) {
            self.watch.iter_mut().for_each(|watch| watch.add_folder(folder_of(&path)));
        }
        let margin = self.margin_of(&text);
        self.workspace.open(&path, text, language_named(&language_id.to_string()));
        self.documents
            .insert(path.clone(), Document { uri, version, margin, published: Vec::new() });
        self.note_edit(path);
    }

    fn change(&mut self, params: lsp::DidChangeTextDocumentParams) {
        let path = self.path(&params.text_document.text_document_identifier.uri);
        for change in params.content_changes {
            let Some(source) = self.workspace.source(&path) else { return };
            let (range, text) = match change {
                Change::TextDocumentContentChangePartial(part) => (part.range, part.text),
                Change::TextDocumentContentChangeWholeDocument(whole) => {
                    let end = lsp::Position { line: u32::MAX, character: 0 };
                    (lsp::Range { start: lsp::Position::default(), end }, whole.text)
                }
            };
            let (span, margin) = (self.span(&source, range), self.margin_of(&text));
            let Some(document) = self.documents.get_mut(&path) else { return };
            let mut text = text.as_str();
            if range.start == lsp::Position::default() && (range.end > range.start || margin > 0) {
                (document.margin, text) =
                    (margin, text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text));
            }
            self.workspace.edit(&path, span, text);
        }
        let Some(document) = self.documents.get_mut(&path) else { return };
        document.version = params.text_document.version;
        self.note_edit(path);
    }

    fn save(&mut self, params: lsp::DidSaveTextDocumentParams) {
        self.file_changed(&self.path(&params.text_document.uri));
    }

    fn close(&mut self, params: lsp::DidCloseTextDocumentParams) {
        let path = self.path(&params.text_document.uri);
        let Some(Document { uri, .. }) = self.documents.remove(&path) else { return };
        self.workspace.close(&path);
        self.affect_all();
        self.publish(lsp::PublishDiagnosticsParams { uri, version: None, diagnostics: Vec::new() });
    }

    fn change_files(&mut self, params: lsp::DidChangeWatchedFilesParams) {
        let paths = params.changes.iter().filter_map(|change| uris::to_path(&change.uri.0));
        paths.for_each(|path| self.file_changed(&path));
    }

    fn change_roots(&mut self, params: lsp::DidChangeWorkspaceFoldersParams) {
        for folder in params.event.removed.iter().filter_map(|it| uris::to_path(&it.uri.0)) {
            self.roots.retain(|root| *root != folder);
            self.workspace.remove_root(&folder);
        }
        params.event.added.iter().for_each(|folder| self.add_root(&folder.uri.0));
        self.affect_all();
    }

    fn margin_of(&self, text: &str) -> u32 {
        let has_mark = text.starts_with(BYTE_ORDER_MARK);
        if has_mark { self.client.columns.width(BYTE_ORDER_MARK.as_bytes()) } else { 0 }
    }

    fn note_edit(&mut self, path: PathBuf) {
        self.edited.insert(path);
        self.affect_all();
    }

    fn affect_all(&mut self) {
        self.affected = self.documents.keys().cloned().collect();
    }

    fn publish(&mut self, params: lsp::PublishDiagnosticsParams) {
        self.notify::<lsp::PublishDiagnosticsNotification>(params);
    }

    fn notify<N: lsp::Notification>(&mut self, params: N::Params) {
        self.outbox.push(Notification::new(N::METHOD.to_string(), params).into());
    }
}

/// The language of an editor's `languageId`.
fn language_named(id: &str) -> Option<&'static dyn Toolchain> {
    languages::named(id)
        .or_else(|| languages::ALL.iter().copied().find(|it| language_id(it.name()) == id))
}
