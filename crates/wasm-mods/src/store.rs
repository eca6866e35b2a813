//! The files that the page holds, as a tree that is read on demand.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use opsmith::base::Diagnostic;
use opsmith::files::Files;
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
    store: Store,
    paths: BTreeSet<String>,
}

impl StoredFiles {
    pub fn new(store: Store, paths: Vec<String>) -> Self {
        Self { store, paths: paths.into_iter().collect() }
    }

    /// The paths from a folder to the files under it.
    fn under(&self, folder: &Path) -> impl Iterator<Item = &str> {
        let prefix = crate::name_of(&folder.join(""));
        let from_prefix = self.paths.range::<str, _>((Bound::Included(&*prefix), Bound::Unbounded));
        from_prefix.map_while(move |path| path.strip_prefix(&prefix))
    }
}

impl Files for StoredFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let path = self.paths.get(&*path.to_string_lossy()).ok_or(io::ErrorKind::NotFound)?;
        Ok(self.store.read(path, 0.0, self.store.size(path)? as usize)?)
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        let mut names: Vec<_> = self.under(folder).filter_map(|it| it.split('/').next()).collect();
        names.dedup();
        names.into_iter().map(OsString::from).collect()
    }

    fn files_under(&self, folder: &Path) -> Vec<Result<PathBuf, (PathBuf, Diagnostic)>> {
        let is_shown = |inside: &&str| !inside.split('/').any(|name| name.starts_with('.'));
        self.under(folder).filter(is_shown).map(|inside| Ok(folder.join(inside))).collect()
    }

    fn canonical(&self, folder: &Path) -> PathBuf {
        folder.to_owned()
    }
}
