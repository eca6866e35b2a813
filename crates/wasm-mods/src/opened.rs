//! One open mod: its files, and the edits to them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use opsmith::base::{Diagnostic, Outcome};
use opsmith::files::{Archives, Files, Kind};
use opsmith::ide::Workspace;
use opsmith::{Form, Job, Project, Settings};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::catalog::Tree;
use crate::document::Document;
use crate::overlay::Overlay;
use crate::search::SearchedTexts;
use crate::store::{Store, StoredFiles};
use crate::{failure, name_of};

/// A mod in the workbench. A document is known by the path of its file in the tree.
#[wasm_bindgen]
pub struct OpenMod {
    /// The files as they were found, under those that have been saved since.
    pub(crate) saved_files: Arc<Overlay>,
    pub(crate) saved: Project,
    /// The saved files under the edits.
    edited_files: Arc<Overlay>,
    edited: Arc<Project>,
    documents: BTreeMap<String, Document>,
    /// They see each document as the editor does, in UTF-8 with LF, which is not what is compiled.
    services: Workspace,
    services_root: Option<PathBuf>,
    pub(crate) tree: Tree,
    pub(crate) searched: SearchedTexts,
}

/// A file that has just been opened.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Opened {
    text: String,
    source_path: String,
    /// That of a script or a header.
    #[serde(skip_serializing_if = "Option::is_none")]
    language: Option<&'static str>,
    is_script: bool,
    is_decompiled: bool,
    /// Its encoding and line ends, in words.
    saved_form: String,
}

#[wasm_bindgen]
impl OpenMod {
    /// A mod of the files at `paths`, which are read from `store` when they are needed.
    #[wasm_bindgen(constructor)]
    pub fn new(store: Store, paths: Vec<String>) -> Self {
        Self::over(StoredFiles::new(store, paths))
    }

    /// Opens a file as text. Throws if it is neither text nor a script that decompiles.
    pub fn open(&mut self, path: &str) -> Result<Ts<Opened>, JsError> {
        let document = self.open_document(path).into_result().map_err(failure)?;
        let opened = Opened {
            text: document.text.clone(),
            source_path: name_of(&document.source_path),
            language: document.language().map(|language| language.name()),
            is_script: document.script.is_some(),
            is_decompiled: document.is_decompiled,
            saved_form: document.saved_form.describe(),
        };
        Ok(opened.into_ts()?)
    }

    /// Replaces the text of an open file.
    pub fn edit(&mut self, path: &str, text: String) {
        if let Some(document) = self.documents.get_mut(path) {
            (document.text, document.colours) = (text, Default::default());
            self.lay_over(path);
        }
    }

    /// Forgets an open file and its edits.
    pub fn close(&mut self, path: &str) {
        let Some(document) = self.documents.remove(path) else { return };
        self.edited_files.above.remove(&document.source_path);
        self.services.close(&document.own_path);
        // A binary and its source share a name, and the other may still be open.
        self.lay_over(&name_of(&document.source_path));
        self.edited = Arc::new(project_of(&self.edited_files));
    }

    /// Takes note that the user has saved a file.
    #[wasm_bindgen(js_name = noteSaved)]
    pub fn note_saved(&mut self, path: &str, bytes: Vec<u8>) {
        self.saved_files.above.insert(path.into(), bytes);
        self.saved = project_of(&self.saved_files);
        self.edited = Arc::new(project_of(&self.edited_files));
        self.tree.paths.insert(path.to_owned());
        self.searched.forget(path);
        self.services.file_changed(Path::new(path));
    }
}

impl OpenMod {
    /// A mod of any files.
    pub fn over(files: impl Files + 'static) -> Self {
        let saved_files = Overlay::over(Archives::new(files));
        let edited_files = Overlay::over(Arc::clone(&saved_files));
        let saved = project_of(&saved_files);
        let services = Workspace::new(Arc::clone(&saved_files), Settings::default());
        Self {
            tree: Tree::of(&saved),
            saved,
            edited: Arc::new(project_of(&edited_files)),
            saved_files,
            edited_files,
            documents: BTreeMap::new(),
            services,
            services_root: None,
            searched: SearchedTexts::default(),
        }
    }

    /// The mod's files with all edits.
    pub fn project(&self) -> &Project {
        &self.edited
    }

    /// [`Self::project`], to keep until the next edit.
    pub fn shared_project(&self) -> Arc<Project> {
        Arc::clone(&self.edited)
    }

    /// The text of an open script as a job, with its form. That of a binary is its source.
    pub fn script(&self, path: &str) -> Result<(Job<'_>, Form), Diagnostic> {
        let document = self.document(path)?;
        let not_script = || Diagnostic::error("unsupported", format!("{path} is not a script"));
        let (_, form) = document.script.ok_or_else(not_script)?;
        Ok((self.edited.job(&document.source_path, document.bytes()?)?, form))
    }

    pub(crate) fn open_document(&mut self, path: &str) -> Outcome<&Document> {
        Document::read(&self.edited, Path::new(path)).map(|mut document| {
            document.own_path = self.path_for_source(&document);
            self.documents.insert(path.to_owned(), document);
            self.lay_over(path);
            &self.documents[path]
        })
    }

    pub(crate) fn document(&self, path: &str) -> Result<&Document, Diagnostic> {
        self.documents.get(path).ok_or_else(|| not_open(path))
    }

    /// The innermost archive around a file. Under `serve` there is none: the server opens them.
    pub(crate) fn archive_around<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        path.ancestors().find(|above| matches!(self.saved_files.kind(above), Ok(Kind::Archive)))
    }

    /// An open file, and the language services that know it by its [`Document::own_path`].
    pub(crate) fn services(
        &mut self,
        path: &str,
    ) -> Result<(&mut Workspace, &Document), Diagnostic> {
        // The scripts of an archive go with each other, and not with those beside it.
        let root = self.archive_around(Path::new(path)).unwrap_or(Path::new(""));
        if self.services_root.as_deref() != Some(root) {
            if let Some(before) = self.services_root.replace(root.to_owned()) {
                self.services.remove_root(&before);
            }
            self.services.add_root(root);
        }
        Ok((&mut self.services, self.documents.get(path).ok_or_else(|| not_open(path))?))
    }

    /// Decompiled text stands in for a source that the mod lacks, and never hides one that it has.
    fn lay_over(&mut self, path: &str) {
        let Some(document) = self.documents.get(path) else { return };
        let is_source = matches!(document.script, Some((_, Form::Source)));
        let language = document.language().filter(|_| is_source);
        self.services.open(&document.own_path, document.text.clone(), language);

        let source_path = &document.source_path;
        let would_hide = document.is_decompiled && self.saved.find_file(source_path).is_some();
        let Some(bytes) = document.bytes().ok().filter(|_| !would_hide) else { return };
        let is_new = self.edited_files.kind(source_path).is_err();
        self.edited_files.above.insert(source_path.clone(), bytes);
        // An edit to a script leaves standing what is known of folders, units and other headers.
        match Arc::get_mut(&mut self.edited) {
            Some(project) if !is_new && document.language().is_some() => {
                project.forget(source_path)
            }
            _ => self.edited = Arc::new(project_of(&self.edited_files)),
        }
    }
}

fn not_open(path: &str) -> Diagnostic {
    Diagnostic::error("unreadable", format!("{path} is not open"))
}

fn project_of(files: &Arc<Overlay>) -> Project {
    Project::new(Arc::clone(files), Settings::default())
}
