//! The open documents, and what a change to one of them makes stale.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use foldhash::HashSet;
use opsmith_base::fix::{Edit, apply};
use opsmith_base::{Diagnostic, SourceFile, Span};

use super::catalog::Catalog;
use super::index::{Index, Spot, Token};
use super::languages::{self, Language, Peers};
use super::overlay::Overlay;
use crate::files::Files;
use crate::project::normal;
use crate::{Project, Settings, Toolchain};

/// Open documents over a tree of files, and all that an editor asks about them.
pub struct Workspace {
    pub(super) files: Overlay,
    pub(super) project: Project,
    pub(super) documents: BTreeMap<PathBuf, Document>,
    pub(super) catalog: Catalog,
}

#[derive(Default)]
pub(super) struct Document {
    /// The language that the editor names.
    named: Option<&'static dyn Language>,
    /// Kept until any file changes.
    pub diagnostics: Option<Vec<Diagnostic>>,
}

/// An open document as a part of a script.
pub(super) struct View {
    pub language: &'static dyn Language,
    /// The document's own index, or that of a script that includes it.
    pub index: Arc<Index>,
    pub file: u32,
}

impl View {
    pub fn source(&self) -> &Arc<SourceFile> {
        &self.index.files[self.file as usize]
    }

    pub fn tokens(&self) -> Vec<Token> {
        self.language.tokens(self.source())
    }

    pub fn text(&self, span: Span) -> &[u8] {
        self.index.text(Spot { file: self.file, span })
    }
}

impl Workspace {
    /// A workspace with nothing open. `flags` win over any settings file.
    pub fn new(files: impl Files + 'static, flags: Settings) -> Self {
        let files = Overlay::new(files);
        let project = Project::new(files.clone(), flags);
        Self { files, project, documents: BTreeMap::new(), catalog: Catalog::default() }
    }

    /// Adds a folder to those in which references and symbols are sought.
    pub fn add_root(&mut self, folder: &Path) {
        self.catalog.add_root(normal(folder));
        self.forget_diagnostics();
    }

    /// Takes such a folder away.
    pub fn remove_root(&mut self, folder: &Path) {
        self.catalog.remove_root(&normal(folder));
        self.forget_diagnostics();
    }

    /// The files, with the open documents over them.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// Opens a document, or replaces its whole text. `language` overrules its name.
    pub fn open(&mut self, path: &Path, text: String, language: Option<&'static dyn Toolchain>) {
        let path = normal(path);
        let is_new = self.files.kind(&path).is_err();
        self.documents.entry(path.clone()).or_default().named = language.and_then(languages::of);
        self.store(&path, text.strip_prefix('\u{FEFF}').unwrap_or(&text).into());
        if is_new {
            self.file_changed(&path);
        }
    }

    /// Replaces a part of an open document. A span beyond the text stops at its end.
    pub fn edit(&mut self, path: &Path, span: Span, text: &str) {
        let Some(source) = self.source(path) else { return };
        let end = span.range().end.min(source.text().len());
        let edit = Edit::new(Span::new(span.range().start.min(end), end), text);
        self.store(&normal(path), apply(source.text(), [&edit]));
    }

    /// Closes a document, so that the file beneath counts again.
    pub fn close(&mut self, path: &Path) {
        self.documents.remove(&normal(path));
        self.files.set(path, None);
        self.file_changed(path);
    }

    /// Takes note that a file or folder beneath was written, made or removed.
    pub fn file_changed(&mut self, path: &Path) {
        let path = normal(path);
        self.project.forget_names(&path);
        self.catalog.forget_names(&self.project, &path);
        self.forget(&path);
    }

    /// The text of an open document, without any byte-order mark.
    pub fn source(&self, path: &Path) -> Option<Arc<SourceFile>> {
        self.files.get(path)
    }

    /// The language of an open document. A `.cs` file in C# has none, and nor has a `.h` file
    /// with no BOS near it.
    pub fn language(&mut self, path: &Path) -> Option<&'static dyn Toolchain> {
        self.services(&normal(path)).map(|language| language.toolchain())
    }

    pub(super) fn services(&mut self, path: &Path) -> Option<&'static dyn Language> {
        let (named, source) = (self.documents.get(path)?.named, self.source(path)?);
        let of_header = || {
            let language = languages::of_header(path)?;
            (!self.catalog.scripts_near(&self.project, path, language).is_empty())
                .then_some(language)
        };
        let language = named.or_else(|| languages::of_source(path)).or_else(of_header)?;
        (!language.is_foreign(&source)).then_some(language)
    }

    pub(super) fn view(&mut self, path: &Path) -> Option<View> {
        let path = normal(path);
        let language = self.services(&path)?;
        let script = self.includer(&path, language).unwrap_or_else(|| path.clone());
        let index = self.catalog.index(&self.project, &script, language)?;
        Some(View { language, file: index.file_at(&path)?, index })
    }

    /// A script that includes a file. An open one is preferred.
    pub(super) fn includer(
        &mut self,
        path: &Path,
        language: &'static dyn Language,
    ) -> Option<PathBuf> {
        let open = self.documents.keys().map(PathBuf::as_path);
        self.catalog.includer(&self.project, path, language, open)
    }

    /// The index of a view, and then those of the other scripts that it can see. With
    /// `takes_dependents`, also those of the mods that lie on top of its own.
    pub(super) fn whole_mod(&mut self, view: &View, takes_dependents: bool) -> Vec<Arc<Index>> {
        let own = &view.index.paths[0];
        let peers = |script: &Path| {
            self.project.open(script).map(|job| view.language.peers(&job)).unwrap_or_default()
        };
        let Peers { mut scripts, is_complete } = peers(own);
        if !is_complete {
            scripts.extend(self.catalog.scripts_near(&self.project, own, view.language));
        } else if takes_dependents {
            let mut seen: HashSet<_> = scripts.iter().cloned().collect();
            for script in self.catalog.scripts_near(&self.project, own, view.language) {
                let theirs = if seen.contains(&script) { continue } else { peers(&script).scripts };
                seen.extend(theirs.iter().cloned());
                if theirs.contains(own) {
                    scripts.extend(theirs);
                }
            }
        }
        let mut listed: HashSet<_> = HashSet::from_iter([own.as_os_str().to_owned()]);
        scripts.retain(|script| listed.insert(script.as_os_str().to_owned()));
        let others = self.catalog.indexes(&self.project, &scripts, view.language);
        [Arc::clone(&view.index)].into_iter().chain(others).collect()
    }

    fn store(&mut self, path: &Path, text: Vec<u8>) {
        // A second mark would be dropped on reading, and move every offset.
        let text = match text.starts_with_str("\u{FEFF}") {
            true => text.replacen("\u{FEFF}", "\u{2060}", 1),
            false => text,
        };
        self.files.set(path, Some(SourceFile::new(path.to_string_lossy(), text)));
        self.forget(path);
    }

    fn forget(&mut self, path: &Path) {
        self.project.forget(path);
        self.catalog.forget(path);
        self.forget_diagnostics();
    }

    fn forget_diagnostics(&mut self) {
        self.documents.values_mut().for_each(|document| document.diagnostics = None);
    }
}
