//! Files in memory, by relative path.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::ops::Bound;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use opsmith_base::Diagnostic;

use super::{Files, Kind, Source, is_hidden};

/// Files in memory that never change.
impl Files for BTreeMap<PathBuf, Vec<u8>> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        content(self, path).cloned()
    }

    fn open(&self, path: &Path) -> io::Result<Arc<dyn Source>> {
        Ok(Arc::new(self.read(path)?))
    }

    fn kind(&self, path: &Path) -> io::Result<Kind> {
        kind(self, path)
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        names_in(self, folder)
    }

    fn files_under(&self, folder: &Path) -> Vec<Result<PathBuf, (PathBuf, Diagnostic)>> {
        files_under(self, folder)
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        direct(path)
    }
}

/// Files in memory that can change while they are shared. An archive among them is never copied.
#[derive(Debug, Default)]
pub struct Memory(RwLock<BTreeMap<PathBuf, Arc<[u8]>>>);

impl Memory {
    /// Adds or replaces a file.
    pub fn insert(&self, path: PathBuf, content: impl Into<Arc<[u8]>>) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(path, content.into());
    }

    /// Removes a file, if it is there.
    pub fn remove(&self, path: &Path) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).remove(path);
    }

    fn files(&self) -> RwLockReadGuard<'_, BTreeMap<PathBuf, Arc<[u8]>>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Files for Memory {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let files = self.files();
        let content = content(&files, path)?;
        super::check_script_size(content.len() as u64).map(|()| content.to_vec())
    }

    fn open(&self, path: &Path) -> io::Result<Arc<dyn Source>> {
        Ok(Arc::new(Arc::clone(content(&self.files(), path)?)))
    }

    fn kind(&self, path: &Path) -> io::Result<Kind> {
        kind(&self.files(), path)
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        names_in(&self.files(), folder)
    }

    fn files_under(&self, folder: &Path) -> Vec<Result<PathBuf, (PathBuf, Diagnostic)>> {
        files_under(&self.files(), folder)
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        direct(path)
    }
}

/// Memory has no links, so `..` always undoes the name before it.
fn direct(path: &Path) -> PathBuf {
    let mut direct = PathBuf::new();
    for part in path.components().filter(|part| *part != Component::CurDir) {
        if part == Component::ParentDir && direct.file_name().is_some() {
            direct.pop();
        } else {
            direct.push(part);
        }
    }
    direct
}

fn content<'a, Content>(
    files: &'a BTreeMap<PathBuf, Content>,
    path: &Path,
) -> io::Result<&'a Content> {
    files.get(path).ok_or_else(|| io::ErrorKind::NotFound.into())
}

/// The paths under a folder, which the map holds in one row, each with its part below the folder.
fn under<'a, Content>(
    files: &'a BTreeMap<PathBuf, Content>,
    folder: &'a Path,
) -> impl Iterator<Item = (&'a PathBuf, &'a Path)> {
    let from_folder = files.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
    from_folder.map_while(move |(path, _)| Some((path, path.strip_prefix(folder).ok()?)))
}

fn files_under<Content>(
    files: &BTreeMap<PathBuf, Content>,
    folder: &Path,
) -> Vec<Result<PathBuf, (PathBuf, Diagnostic)>> {
    let shown = under(files, folder).filter(|(_, inside)| !is_hidden(inside));
    shown.map(|(path, _)| path.clone()).map(Ok).collect()
}

fn names_in<Content>(files: &BTreeMap<PathBuf, Content>, folder: &Path) -> Vec<OsString> {
    let mut names: Vec<_> =
        under(files, folder).filter_map(|(_, inside)| inside.iter().next()).collect();
    names.dedup();
    names.into_iter().map(OsString::from).collect()
}

fn kind<Content>(files: &BTreeMap<PathBuf, Content>, path: &Path) -> io::Result<Kind> {
    if path.as_os_str().is_empty() || under(files, path).next().is_some() {
        return Ok(Kind::Folder);
    }
    content(files, path).map(|_| Kind::File)
}
