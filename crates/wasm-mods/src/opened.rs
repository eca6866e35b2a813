//! One open mod: its files, and the edits to them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use opsmith::base::{Diagnostic, Outcome};
use opsmith::files::{Archives, Files};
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
            document.text = text;
            self.lay_over(path);
        }
    }

    /// Forgets an open file and its edits.
    pub fn close(&mut self, path: &str) {
        let Some(document) = self.documents.remove(path) else { return };
        self.edited_files.above.remove(&document.source_path);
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
    }
}

impl OpenMod {
    /// A mod of any files.
    pub fn over(files: impl Files + 'static) -> Self {
        let saved_files = Overlay::over(Archives::new(files));
        let edited_files = Overlay::over(Arc::clone(&saved_files));
        let saved = project_of(&saved_files);
        Self {
            tree: Tree::of(&saved),
            saved,
            edited: Arc::new(project_of(&edited_files)),
            saved_files,
            edited_files,
            documents: BTreeMap::new(),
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
        Document::read(&self.edited, Path::new(path)).map(|document| {
            self.documents.insert(path.to_owned(), document);
            self.lay_over(path);
            &self.documents[path]
        })
    }

    pub(crate) fn document(&self, path: &str) -> Result<&Document, Diagnostic> {
        let not_open = || Diagnostic::error("unreadable", format!("{path} is not open"));
        self.documents.get(path).ok_or_else(not_open)
    }

    /// Decompiled text stands in for a source that the mod lacks, and never hides one that it has.
    fn lay_over(&mut self, path: &str) {
        let Some(document) = self.documents.get(path) else { return };
        let would_hide =
            document.is_decompiled && self.saved.find_file(&document.source_path).is_some();
        if let Some(bytes) = document.bytes().ok().filter(|_| !would_hide) {
            self.edited_files.above.insert(document.source_path.clone(), bytes);
        }
        self.edited = Arc::new(project_of(&self.edited_files));
    }
}

fn project_of(files: &Arc<Overlay>) -> Project {
    Project::new(Arc::clone(files), Settings::default())
}
