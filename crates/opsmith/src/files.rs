//! Where files come from: the disk or memory, and the archives in either.

mod archives;
mod disk;
mod memory;

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

pub use opsmith_assets::archive::Source;
use opsmith_assets::archive::limits::check_size;
use opsmith_base::Diagnostic;
use opsmith_base::limits::MAX_FILE_BYTES;

pub use self::archives::{Archives, UNSAFE_NAME, has_archive_name, unsafe_name};
pub use self::disk::Disk;
pub use self::memory::Memory;

/// What a path names, once links are followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A plain file.
    File,
    /// A folder.
    Folder,
    /// A file that is also a folder; see [`Archives`].
    Archive,
    /// A pipe or a device.
    Special,
}

impl Kind {
    /// Whether paths go on beneath it.
    pub fn is_folder(self) -> bool {
        matches!(self, Self::Folder | Self::Archive)
    }
}

/// A tree of files. Names are exact here; [`crate::Project`] finds them in any letter case.
pub trait Files: Send + Sync {
    /// The content of a file that is no larger than a script may be.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// A file of any size, to be read in parts.
    fn open(&self, path: &Path) -> io::Result<Arc<dyn Source>>;

    /// What a path names.
    fn kind(&self, path: &Path) -> io::Result<Kind>;

    /// The names in a folder; none if it cannot be listed.
    fn names_in(&self, folder: &Path) -> Vec<OsString>;

    /// The files at any depth under a folder that are not hidden, and the paths there that cannot
    /// be read. An archive among them is one file.
    fn files_under(&self, folder: &Path) -> Vec<Result<PathBuf, (PathBuf, Diagnostic)>>;

    /// The same without following links, for work that must stay inside the folder: each file or
    /// link, and whether it is a link.
    fn files_and_links_under(&self, folder: &Path) -> Vec<(PathBuf, bool)> {
        self.files_under(folder).into_iter().flatten().map(|path| (path, false)).collect()
    }

    /// The one name of a file or folder, from which its parents can be read off.
    fn canonical(&self, path: &Path) -> PathBuf;

    /// When a file was last written, where that is known.
    fn modified(&self, _path: &Path) -> Option<SystemTime> {
        None
    }

    /// Drops what is remembered of a path that has changed.
    fn forget(&self, _path: &Path) {}
}

impl<Shared: Files + ?Sized> Files for Arc<Shared> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Shared::read(self, path)
    }

    fn open(&self, path: &Path) -> io::Result<Arc<dyn Source>> {
        Shared::open(self, path)
    }

    fn kind(&self, path: &Path) -> io::Result<Kind> {
        Shared::kind(self, path)
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        Shared::names_in(self, folder)
    }

    fn files_under(&self, folder: &Path) -> Vec<Result<PathBuf, (PathBuf, Diagnostic)>> {
        Shared::files_under(self, folder)
    }

    fn files_and_links_under(&self, folder: &Path) -> Vec<(PathBuf, bool)> {
        Shared::files_and_links_under(self, folder)
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        Shared::canonical(self, path)
    }

    fn modified(&self, path: &Path) -> Option<SystemTime> {
        Shared::modified(self, path)
    }

    fn forget(&self, path: &Path) {
        Shared::forget(self, path);
    }
}

/// Whether a part of a relative path starts with a dot. Files such as `.git/config` are the
/// author's, and no part of a mod.
pub fn is_hidden(relative: &Path) -> bool {
    relative.iter().any(|part| part.as_encoded_bytes().starts_with(b"."))
}

/// Reads a stream of about `expected` bytes, and refuses one that is too large for a script.
pub fn read_within_limit(stream: impl Read, expected: u64) -> io::Result<Vec<u8>> {
    check_script_size(expected)?;
    let mut bytes = Vec::with_capacity(expected as usize + 1);
    stream.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    check_script_size(bytes.len() as u64).map(|()| bytes)
}

fn check_script_size(size: u64) -> io::Result<()> {
    check_size("it", size, MAX_FILE_BYTES as u64)
}

/// The code of the error for a path that cannot be read.
pub const UNREADABLE: &str = "unreadable";

/// The error for a path that cannot be read.
pub fn unreadable(path: &Path, cause: &io::Error) -> Diagnostic {
    let code = match cause.kind() {
        io::ErrorKind::FileTooLarge => "limit",
        io::ErrorKind::InvalidData => "malformed-file",
        _ => UNREADABLE,
    };
    Diagnostic::error(code, format!("cannot read {}: {cause}", path.display()))
}
