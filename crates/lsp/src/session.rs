//! All that is known of one client.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Sender;

use gen_lsp_types::{self as lsp, Uri};
use lsp_server::{ErrorCode, Message, ResponseError};
use opsmith::Settings;
use opsmith::base::{SourceFile, Span};
use opsmith::files::{Archives, Disk};
use opsmith::ide::Workspace;
use serde_json::Value;

use crate::capabilities::Client;
use crate::server::Event;
use crate::uris;
use crate::watch::Watch;

/// The error with which a request is answered.
pub struct Failure(pub ResponseError);

impl Failure {
    pub fn new(code: ErrorCode, cause: impl ToString) -> Self {
        Self(ResponseError { code: code as i32, message: cause.to_string(), data: None })
    }

    /// The request was in order, but cannot be met.
    pub fn refused(cause: impl ToString) -> Self {
        Self::new(ErrorCode::RequestFailed, cause)
    }
}

pub struct Session {
    pub client: Client,
    pub workspace: Workspace,
    pub roots: Vec<PathBuf>,
    pub documents: BTreeMap<PathBuf, Document>,
    /// The documents whose own text has changed since they were checked.
    pub edited: BTreeSet<PathBuf>,
    /// Those that a change to another file may have affected.
    pub affected: BTreeSet<PathBuf>,
    /// Absent if the client watches the files.
    pub watch: Option<Watch>,
    pub outbox: Vec<Message>,
    last_place: Cell<Option<(Arc<SourceFile>, u32, lsp::Position)>>,
}

pub struct Document {
    /// As the client spells it.
    pub uri: Uri,
    pub version: i32,
    /// The columns of a byte-order mark, which the workspace leaves out of the first line.
    pub margin: u32,
    pub published: Vec<lsp::Diagnostic>,
}

impl Session {
    pub fn new(params: &Value, flags: Settings, events: Sender<Event>) -> Self {
        let client = Client::new(&params["capabilities"]);
        let mut session = Self {
            watch: if client.watches_files { None } else { Watch::new(events) },
            client,
            workspace: Workspace::new(Archives::new(Disk), flags),
            roots: Vec::new(),
            documents: BTreeMap::new(),
            edited: BTreeSet::new(),
            affected: BTreeSet::new(),
            outbox: Vec::new(),
            last_place: Cell::default(),
        };
        let roots = match params["workspaceFolders"].as_array() {
            Some(folders) => folders.iter().map(|folder| &folder["uri"]).collect(),
            None => vec![&params["rootUri"]],
        };
        roots.into_iter().filter_map(Value::as_str).for_each(|uri| session.add_root(uri));
        session
    }

    pub fn add_root(&mut self, uri: &str) {
        let Some(folder) = uris::to_path(uri) else { return };
        self.workspace.add_root(&folder);
        self.watch.iter_mut().for_each(|watch| watch.add_tree(&folder));
        self.roots.push(folder);
    }

    /// The path of a document. One that is no file, such as a new buffer, counts as a hidden file
    /// of the first root, so that it has that folder's settings and includes.
    pub fn path(&self, uri: &Uri) -> PathBuf {
        uris::to_path(&uri.0).unwrap_or_else(|| {
            let is_it = |(_, document): &(_, &Document)| document.uri == *uri;
            let known = self.documents.iter().find(is_it).map(|(path, _)| path.clone());
            let folder = self.roots.first().map_or(Path::new("/.untitled"), PathBuf::as_path);
            known.unwrap_or_else(|| folder.join(uris::hidden_name(&uri.0)))
        })
    }

    pub fn uri(&self, file: &SourceFile) -> Uri {
        let known = self.document_of(file).map(|document| document.uri.clone());
        known.unwrap_or_else(|| uris::of_path(file.name()).into())
    }

    /// The path and text of a document that must be open.
    pub fn source(&self, uri: &Uri) -> Result<(PathBuf, Arc<SourceFile>), Failure> {
        let path = self.path(uri);
        let closed = || Failure::new(ErrorCode::InvalidParams, format!("{uri} is not open"));
        self.workspace.source(&path).map(|source| (path, source)).ok_or_else(closed)
    }

    pub fn cursor(&self, at: &lsp::TextDocumentPositionParams) -> Result<Cursor, Failure> {
        let (path, source) = self.source(&at.text_document.uri)?;
        Ok(Cursor { offset: self.offset(&source, at.position), path, source })
    }

    pub fn span(&self, file: &SourceFile, range: lsp::Range) -> Span {
        let [start, end] = [range.start, range.end].map(|position| self.offset(file, position));
        Span { start: start.min(end), end: start.max(end) }
    }

    pub fn range(&self, file: &Arc<SourceFile>, span: Span) -> lsp::Range {
        lsp::Range { start: self.position(file, span.start), end: self.position(file, span.end) }
    }

    /// Measures from the last place where that is on the same line, so that many places on one
    /// long line take linear time.
    fn position(&self, file: &Arc<SourceFile>, offset: u32) -> lsp::Position {
        let width = |start: u32, end: u32| {
            self.client.columns.width(&file.text()[start as usize..end as usize])
        };
        let line = file.line(offset);
        let whole = file.line_span(line);
        let (line, offset) = (line - 1, offset.min(whole.end));
        let last =
            self.last_place.take().filter(|(of, _, at)| Arc::ptr_eq(of, file) && at.line == line);
        let character = match last {
            Some((_, from, at)) if from <= offset => at.character + width(from, offset),
            Some((_, from, at)) => at.character.saturating_sub(width(offset, from)),
            None => self.margin(file, line) + self.client.columns.of(file, offset).1,
        };
        let position = lsp::Position { line, character };
        self.last_place.set(Some((Arc::clone(file), offset, position)));
        position
    }

    pub fn margin(&self, file: &SourceFile, line: u32) -> u32 {
        (line == 0).then(|| self.document_of(file)).flatten().map_or(0, |document| document.margin)
    }

    fn offset(&self, file: &SourceFile, lsp::Position { line, character }: lsp::Position) -> u32 {
        self.client.columns.offset(file, line, character.saturating_sub(self.margin(file, line)))
    }

    fn document_of(&self, file: &SourceFile) -> Option<&Document> {
        self.documents.get(&opsmith::project::normal(Path::new(file.name())))
    }
}

/// A place in an open document.
pub struct Cursor {
    pub path: PathBuf,
    pub source: Arc<SourceFile>,
    pub offset: u32,
}
