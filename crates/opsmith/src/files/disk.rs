//! The file system.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use opsmith_base::Diagnostic;
use walkdir::{DirEntry, WalkDir};

use super::{Files, Kind, Source, is_hidden, read_within_limit, unreadable};

/// The file system.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        read_within_limit(file, size)
    }

    fn open(&self, path: &Path) -> io::Result<Arc<dyn Source>> {
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        Ok(Arc::new(DiskFile { path: path.to_owned(), metadata }))
    }

    fn kind(&self, path: &Path) -> io::Result<Kind> {
        Ok(match fs::metadata(or_current(path))?.file_type() {
            kind if kind.is_file() => Kind::File,
            kind if kind.is_dir() => Kind::Folder,
            _ => Kind::Special,
        })
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        let entries = fs::read_dir(or_current(folder)).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name()).collect()
    }

    fn files_under(&self, folder: &Path) -> Vec<Result<PathBuf, (PathBuf, Diagnostic)>> {
        let found =
            shown(WalkDir::new(folder).follow_links(true)).filter_map(|entry| match entry {
                Ok(entry) => entry.file_type().is_file().then(|| entry.into_path()).map(Ok),
                Err(error) => {
                    let path = error.path().unwrap_or(folder).to_owned();
                    // The walk's own text would name the path a second time.
                    let problem = match error.io_error() {
                        Some(cause) => unreadable(&path, cause),
                        None => {
                            unreadable(&path, &io::Error::other("it links to a folder above it"))
                        }
                    };
                    Some(Err((path, problem)))
                }
            });
        found.collect()
    }

    fn files_and_links_under(&self, folder: &Path) -> Vec<(PathBuf, bool)> {
        let found = shown(WalkDir::new(folder).min_depth(1)).flatten().filter_map(|entry| {
            let kind = entry.file_type();
            (kind.is_file() || kind.is_symlink()).then(|| (entry.into_path(), kind.is_symlink()))
        });
        found.collect()
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        or_current(path).canonicalize().unwrap_or_else(|_| path.to_owned())
    }

    fn modified(&self, path: &Path) -> Option<SystemTime> {
        fs::metadata(path).ok()?.modified().ok()
    }
}

fn or_current(path: &Path) -> &Path {
    if path.as_os_str().is_empty() { Path::new(".") } else { path }
}

fn shown(walk: WalkDir) -> impl Iterator<Item = walkdir::Result<DirEntry>> {
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !is_hidden(entry.file_name().as_ref());
    walk.into_iter().filter_entry(is_shown)
}

/// A file that is opened for each read: a game's folder can hold more archives than a process may
/// keep open, and Windows would lock them.
struct DiskFile {
    path: PathBuf,
    metadata: Metadata,
}

impl Source for DiskFile {
    fn size(&self) -> u64 {
        self.metadata.len()
    }

    fn fill(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut file = File::open(&self.path)?;
        let stamp = |metadata: &Metadata| (metadata.len(), metadata.modified().ok());
        if stamp(&file.metadata()?) != stamp(&self.metadata) {
            return Err(io::Error::other(format!("{} changed while in use", self.path.display())));
        }
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(buffer)
    }
}
