//! Files in memory over other files.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use opsmith::base::Diagnostic;
use opsmith::files::Files;

#[derive(Clone)]
pub struct Overlay {
    pub above: BTreeMap<PathBuf, Vec<u8>>,
    pub beneath: Arc<dyn Files>,
}

impl Files for Overlay {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.above.read(path).or_else(|_| self.beneath.read(path))
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        [self.above.names_in(folder), self.beneath.names_in(folder)].concat()
    }

    fn files_under(&self, folder: &Path) -> Vec<Result<PathBuf, (PathBuf, Diagnostic)>> {
        let mut files = self.beneath.files_under(folder);
        files.retain(|file| !file.as_ref().is_ok_and(|path| self.above.contains_key(path)));
        files.extend(self.above.files_under(folder));
        files
    }

    fn canonical(&self, folder: &Path) -> PathBuf {
        folder.to_owned()
    }
}
