//! One file with its settings, ready for a toolchain.

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use opsmith_base::{Diagnostic, SourceFile};

use crate::project::Surroundings;
use crate::{Project, Settings};

/// A file to work on. The toolchain notes here what it used, whether or not it succeeds.
pub struct Job<'a> {
    /// The project, for its flags and its other files.
    pub project: &'a Project,
    /// The file's path.
    pub path: PathBuf,
    /// The file's content as saved.
    pub bytes: Vec<u8>,
    /// What `opsmith.toml` says about the file, without the flags.
    pub configured: Settings,
    surroundings: Arc<Surroundings>,
    source: Option<Arc<SourceFile>>,
    target: Cell<Option<&'static str>>,
    dependencies: RefCell<Vec<PathBuf>>,
}

impl<'a> Job<'a> {
    pub(crate) fn new(
        project: &'a Project,
        path: &Path,
        bytes: Vec<u8>,
        surroundings: Arc<Surroundings>,
    ) -> Self {
        Self {
            project,
            path: path.to_owned(),
            bytes,
            configured: surroundings.settings_for(path.file_name().unwrap_or_default()),
            surroundings,
            source: None,
            target: Cell::new(None),
            dependencies: RefCell::default(),
        }
    }

    /// A job on another form of the same script, with the same settings.
    pub fn with_bytes(&self, bytes: Vec<u8>) -> Self {
        let job = Self::new(self.project, &self.path, bytes, Arc::clone(&self.surroundings));
        job.target.set(self.target.get());
        job
    }

    /// This job with its bytes already as source text, whose lines may be known by now.
    pub(crate) fn with_source(self, source: Option<Arc<SourceFile>>) -> Self {
        // Reading drops a final Ctrl-Z.
        Self { source: source.filter(|source| !source.text().ends_with(b"\x1A")), ..self }
    }

    /// The file as source text.
    pub fn source(&self) -> Arc<SourceFile> {
        let read = || SourceFile::from_saved(self.path.to_string_lossy(), &self.bytes);
        self.source.clone().unwrap_or_else(read)
    }

    /// The flags over the settings file.
    pub fn settings(&self) -> Settings {
        self.project.flags().clone().over(&self.configured)
    }

    /// The root of the Spring mod that the file is in.
    pub fn spring_mod(&self) -> Option<&Path> {
        self.surroundings.spring_mod.as_deref()
    }

    /// The path of the file's folder from its settings file.
    pub fn folder_in_mod(&self) -> &Path {
        self.surroundings.path_in_mod()
    }

    /// Notes the target that the job is for.
    pub fn note_target(&self, target: &'static str) {
        self.target.set(Some(target));
    }

    /// The target that the toolchain noted.
    pub fn target(&self) -> Option<&'static str> {
        self.target.get()
    }

    /// Notes another file that the result depends on.
    pub fn note_dependency(&self, path: PathBuf) {
        self.dependencies.borrow_mut().push(path);
    }

    /// Takes the files that the toolchain noted.
    pub fn take_dependencies(&self) -> Vec<PathBuf> {
        self.dependencies.take()
    }
}

/// The error for a target that belongs to another language.
pub fn foreign_target(target: &str, language: &dyn crate::Toolchain) -> Diagnostic {
    Diagnostic::error("settings", format!("`{target}` is not a target of {}", language.name()))
        .help(format!("its targets are: {}", language.targets().join(", ")))
}
