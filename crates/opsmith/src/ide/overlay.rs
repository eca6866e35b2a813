//! Unsaved texts over a tree of files.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};
use std::time::SystemTime;

use opsmith_base::{Diagnostic, SourceFile};

use crate::files::{Files, Kind, Source, is_hidden};
use crate::project::normal;

type Texts = BTreeMap<PathBuf, Arc<SourceFile>>;

/// A copy shares its texts with the original.
#[derive(Clone)]
pub(super) struct Overlay {
    beneath: Arc<dyn Files>,
    texts: Arc<RwLock<Texts>>,
}

impl Overlay {
    pub fn new(beneath: impl Files + 'static) -> Self {
        Self { beneath: Arc::new(beneath), texts: Arc::default() }
    }

    /// Lays a text over a path, or takes it away.
    pub fn set(&self, path: &Path, text: Option<Arc<SourceFile>>) {
        let mut texts = self.texts.write().unwrap_or_else(PoisonError::into_inner);
        match text {
            Some(text) => texts.insert(normal(path), text),
            None => texts.remove(&normal(path)),
        };
    }

    pub fn get(&self, path: &Path) -> Option<Arc<SourceFile>> {
        self.texts().get(&normal(path)).cloned()
    }

    /// Whether the file beneath has exactly the bytes that are read from here.
    pub fn is_saved(&self, path: &Path) -> bool {
        let is_beneath = |open: Arc<SourceFile>| {
            let size = self.beneath.open(path).map(|file| file.size());
            size.is_ok_and(|size| size == open.text().len() as u64)
                && self.beneath.read(path).is_ok_and(|saved| saved == open.text())
        };
        self.get(path).is_none_or(is_beneath)
    }

    fn texts(&self) -> RwLockReadGuard<'_, Texts> {
        self.texts.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// The paths of the texts under a folder that are not hidden, from that folder.
    fn inside(&self, folder: &Path) -> Vec<PathBuf> {
        let (folder, texts) = (normal(folder), self.texts());
        let inside = texts.keys().filter_map(|path| path.strip_prefix(&folder).ok());
        inside.filter(|inside| !is_hidden(inside)).map(Into::into).collect()
    }
}

impl Files for Overlay {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.get(path).map_or_else(|| self.beneath.read(path), |file| Ok(file.text().to_vec()))
    }

    fn open(&self, path: &Path) -> io::Result<Arc<dyn Source>> {
        match self.get(path) {
            Some(file) => Ok(Arc::new(file.text().to_vec())),
            None => self.beneath.open(path),
        }
    }

    fn kind(&self, path: &Path) -> io::Result<Kind> {
        self.get(path).map_or_else(|| self.beneath.kind(path), |_| Ok(Kind::File))
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        let mut names = self.beneath.names_in(folder);
        names.extend(
            self.inside(folder).iter().filter_map(|path| path.iter().next()).map(Into::into),
        );
        names.sort_unstable();
        names.dedup();
        names
    }

    fn files_under(&self, folder: &Path) -> Vec<Result<PathBuf, (PathBuf, Diagnostic)>> {
        let mut files = self.beneath.files_under(folder);
        for inside in &self.inside(folder) {
            let path: PathBuf = folder.iter().chain(inside).collect();
            if !files.iter().flatten().any(|known| *known == path) {
                files.push(Ok(path));
            }
        }
        files
    }

    /// Links are not followed, so that every path keeps the spelling that the editor knows.
    fn canonical(&self, path: &Path) -> PathBuf {
        normal(path)
    }

    fn modified(&self, path: &Path) -> Option<SystemTime> {
        self.beneath.modified(path)
    }

    fn forget(&self, path: &Path) {
        self.beneath.forget(path);
    }
}
