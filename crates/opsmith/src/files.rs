//! Where files come from: the disk, or memory.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use opsmith_base::Diagnostic;
use opsmith_base::limits::MAX_FILE_BYTES;

/// A tree of files. Names are exact here; [`crate::Project`] finds them in any letter case.
pub trait Files: Send + Sync {
    /// The content of a file.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The names in a folder; none if it cannot be listed.
    fn names_in(&self, folder: &Path) -> Vec<OsString>;

    /// The files at any depth under a folder that are not hidden, and the paths there that cannot
    /// be read.
    fn files_under(&self, folder: &Path) -> Vec<Result<PathBuf, (PathBuf, Diagnostic)>>;

    /// The one name of a folder from which its parents can be read off.
    fn canonical(&self, folder: &Path) -> PathBuf;
}

/// The file system.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file = std::fs::File::open(path)?;
        let size = file.metadata()?.len();
        read_within_limit(file, size)
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        let entries = std::fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name()).collect()
    }

    fn files_under(&self, folder: &Path) -> Vec<Result<PathBuf, (PathBuf, Diagnostic)>> {
        crate::inputs::files_under(folder).collect()
    }

    fn canonical(&self, folder: &Path) -> PathBuf {
        folder.join(".").canonicalize().unwrap_or_else(|_| folder.to_owned())
    }
}

/// Files in memory, by relative path.
impl Files for BTreeMap<PathBuf, Vec<u8>> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        let inside = self.keys().filter_map(|path| path.strip_prefix(folder).ok()?.iter().next());
        inside.map(OsString::from).collect()
    }

    fn files_under(&self, folder: &Path) -> Vec<Result<PathBuf, (PathBuf, Diagnostic)>> {
        let is_shown = |inside: &Path| !inside.iter().any(|it| it.as_encoded_bytes()[0] == b'.');
        let inside = self.keys().filter(|path| path.strip_prefix(folder).is_ok_and(is_shown));
        inside.cloned().map(Ok).collect()
    }

    fn canonical(&self, folder: &Path) -> PathBuf {
        folder.to_owned()
    }
}

/// Reads a stream of about `expected` bytes, and refuses one that is too large for a script.
pub fn read_within_limit(stream: impl Read, expected: u64) -> io::Result<Vec<u8>> {
    let limit = MAX_FILE_BYTES as u64;
    let mut bytes = Vec::new();
    if expected <= limit {
        bytes.reserve_exact(expected as usize + 1);
        stream.take(limit + 1).read_to_end(&mut bytes)?;
    }
    if expected.max(bytes.len() as u64) > limit {
        let cause = format!("it is larger than the limit of {} MiB", limit >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
    }
    Ok(bytes)
}

/// The code of the error for a path that cannot be read.
pub const UNREADABLE: &str = "unreadable";

/// The error for a path that cannot be read.
pub fn unreadable(path: &Path, cause: &io::Error) -> Diagnostic {
    let code = if cause.kind() == io::ErrorKind::FileTooLarge { "limit" } else { UNREADABLE };
    Diagnostic::error(code, format!("cannot read {}: {cause}", path.display()))
}
