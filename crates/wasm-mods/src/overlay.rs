//! Files in memory over other files.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use opsmith::base::Diagnostic;
use opsmith::files::{Files, Kind, Memory, Source};

pub struct Overlay {
    pub above: Memory,
    beneath: Arc<dyn Files>,
}

impl Overlay {
    pub fn over(beneath: impl Files + 'static) -> Arc<Self> {
        Arc::new(Self { above: Memory::default(), beneath: Arc::new(beneath) })
    }

    fn holder(&self, path: &Path) -> &dyn Files {
        if matches!(self.above.kind(path), Ok(Kind::File)) { &self.above } else { &self.beneath }
    }
}

impl Files for Overlay {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.holder(path).read(path)
    }

    fn open(&self, path: &Path) -> io::Result<Arc<dyn Source>> {
        self.holder(path).open(path)
    }

    fn kind(&self, path: &Path) -> io::Result<Kind> {
        self.holder(path).kind(path)
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        let mut names = [self.above.names_in(folder), self.beneath.names_in(folder)].concat();
        names.sort_unstable();
        names.dedup();
        names
    }

    fn files_under(&self, folder: &Path) -> Vec<Result<PathBuf, (PathBuf, Diagnostic)>> {
        let is_archive = |above: &Path| matches!(self.beneath.kind(above), Ok(Kind::Archive));
        // An archive in the folder counts as one file, whatever has been laid into it.
        let is_new = |path: &PathBuf| {
            self.beneath.kind(path).is_err()
                && !path.ancestors().take_while(|&above| above != folder).any(is_archive)
        };
        let added = self.above.files_under(folder).into_iter().flatten().filter(is_new);
        self.beneath.files_under(folder).into_iter().chain(added.map(Ok)).collect()
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        self.beneath.canonical(path)
    }
}
