//! Writes the files of an archive into a folder, and nowhere else.

use std::fs;
use std::path::{Path, PathBuf};

use opsmith_base::Diagnostic;

use crate::files::Disk;
use crate::output::{self, Existing};
use crate::project::Memo;
use crate::{Project, Settings};

/// An output folder. It writes through no link, and it takes a name that differs only in letter
/// case from one already there for that one, as the games do.
pub struct Extraction {
    root: PathBuf,
    /// The real path of the archive, which none of its own files may replace.
    archive: PathBuf,
    existing: Existing,
    disk: Project,
    folders: Memo<String, Result<Spot, Diagnostic>>,
}

/// Where a path of the archive goes.
#[derive(Clone)]
struct Spot {
    path: PathBuf,
    /// Whether something was there before; if not, nothing beneath it needs a look.
    is_taken: bool,
}

impl Extraction {
    /// Prepares to write the files of `archive` under `folder`.
    pub fn new(archive: &Path, folder: &Path, existing: Existing) -> Self {
        let disk = Project::new(Disk, Settings::default());
        let (root, archive) = (folder.to_owned(), disk.canonical(archive));
        Self { root, archive, existing, disk, folders: Memo::default() }
    }

    /// Writes a file whole or not at all, and says where. `path` is that of an
    /// [entry](opsmith_assets::archive::Entry::path).
    pub fn write(&self, path: &str, content: &[u8]) -> Result<PathBuf, Diagnostic> {
        let Spot { path, is_taken } = self.spot(path, fs::FileType::is_file, "a plain file")?;
        if is_taken && self.disk.canonical(&path) == self.archive {
            return Err(refusal(&path, "it is the archive itself"));
        }
        output::write(&path, content, self.existing).map(|()| path)
    }

    fn folder(&self, path: &str) -> Result<Spot, Diagnostic> {
        self.folders.get(path, || match path {
            "" => Ok(Spot { path: self.root.clone(), is_taken: self.disk.is_folder(&self.root) }),
            _ => self.spot(path, fs::FileType::is_dir, "a folder"),
        })
    }

    fn spot(
        &self,
        path: &str,
        fits: fn(&fs::FileType) -> bool,
        wanted: &str,
    ) -> Result<Spot, Diagnostic> {
        let (above, name) = path.rsplit_once('/').unwrap_or(("", path));
        let above = self.folder(above)?;
        if !above.is_taken {
            return Ok(Spot { path: above.path.join(name), is_taken: false });
        }
        let path = self.disk.find(&above.path, name).unwrap_or_else(|| above.path.join(name));
        match fs::symlink_metadata(&path).map(|metadata| metadata.file_type()) {
            Ok(kind) if kind.is_symlink() => Err(refusal(&path, "it is a link")),
            Ok(kind) if !fits(&kind) => Err(refusal(&path, &format!("it is not {wanted}"))),
            kind => Ok(Spot { path, is_taken: kind.is_ok() }),
        }
    }
}

fn refusal(path: &Path, cause: &str) -> Diagnostic {
    Diagnostic::error("unwritable", format!("cannot write to {}: {cause}", path.display()))
}
