//! The files that the page holds, as a tree that is read on demand.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use opsmith::assets::archive::limits::check_size;
use opsmith::base::Diagnostic;
use opsmith::base::limits::MAX_FILE_BYTES;
use opsmith::files::{Files, Kind, Source};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The page's source of files.
    #[wasm_bindgen(
        typescript_type = "{ size(path: string): number; read(path: string, start: number, length: number): Uint8Array }"
    )]
    pub type Store;

    #[wasm_bindgen(method, catch)]
    fn size(this: &Store, path: &str) -> Result<f64, Thrown>;

    #[wasm_bindgen(method, catch)]
    fn read(this: &Store, path: &str, start: f64, length: usize) -> Result<Vec<u8>, Thrown>;

    #[wasm_bindgen(js_name = Error)]
    type Thrown;

    #[wasm_bindgen(method, getter)]
    fn message(this: &Thrown) -> String;
}

impl From<Thrown> for io::Error {
    fn from(thrown: Thrown) -> Self {
        Self::other(thrown.message())
    }
}

pub struct StoredFiles {
    store: Arc<Store>,
    /// An empty file for each of the store's, which answers all that is asked about names.
    names: BTreeMap<PathBuf, Vec<u8>>,
}

impl StoredFiles {
    pub fn new(store: Store, paths: Vec<String>) -> Self {
        let names = paths.into_iter().map(|path| (path.into(), Vec::new())).collect();
        Self { store: Arc::new(store), names }
    }
}

impl Files for StoredFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file = self.open(path)?;
        check_size("it", file.size(), MAX_FILE_BYTES as u64)?;
        file.part(0, file.size())
    }

    fn open(&self, path: &Path) -> io::Result<Arc<dyn Source>> {
        let (path, _) = self.names.get_key_value(path).ok_or(io::ErrorKind::NotFound)?;
        let path = crate::name_of(path);
        let size = self.store.size(&path)? as u64;
        Ok(Arc::new(StoredFile { store: Arc::clone(&self.store), path, size }))
    }

    fn kind(&self, path: &Path) -> io::Result<Kind> {
        self.names.kind(path)
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        self.names.names_in(folder)
    }

    fn files_under(&self, folder: &Path) -> Vec<Result<PathBuf, (PathBuf, Diagnostic)>> {
        self.names.files_under(folder)
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }
}

/// A file that is read in parts, so that no archive is copied whole.
struct StoredFile {
    store: Arc<Store>,
    path: String,
    size: u64,
}

impl Source for StoredFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn fill(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.store.read(&self.path, offset as f64, buffer.len())?.fill(0, buffer)
    }
}
