//! Writes files whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use opsmith_base::Diagnostic;

use crate::project::folder_of;

/// What to do about a file that is already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    /// Replace it.
    Replace,
    /// Leave it and fail: it may be someone's only source.
    Keep,
}

/// Writes `bytes` to `path` through a temporary file beside it, making folders as needed.
pub fn write(path: &Path, bytes: &[u8], existing: Existing) -> Result<(), Diagnostic> {
    let written = match fs::symlink_metadata(path) {
        Err(_) => through_temporary(path, bytes, existing, None),
        Ok(_) => write_over(path, bytes, existing),
    };
    written.map_err(|cause| match cause.kind() {
        io::ErrorKind::AlreadyExists if existing == Existing::Keep => {
            Diagnostic::error("exists", format!("{} already exists", path.display()))
                .help("pass --force to replace it")
        }
        _ => Diagnostic::error("unwritable", format!("cannot write {}: {cause}", path.display())),
    })
}

/// Writes to what an existing name stands for, so that a link or a device stays what it is.
fn write_over(path: &Path, bytes: &[u8], existing: Existing) -> io::Result<()> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return fs::write(path, bytes);
    }
    if existing == Existing::Keep {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    let real = if path.is_symlink() { &fs::canonicalize(path)? } else { path };
    through_temporary(real, bytes, existing, Some(metadata.permissions()))
}

fn through_temporary(
    path: &Path,
    bytes: &[u8],
    existing: Existing,
    permissions: Option<fs::Permissions>,
) -> io::Result<()> {
    let folder = folder_of(path);
    let create = || {
        let open = |name: &Path| fs::File::create_new(name);
        tempfile::Builder::new().prefix(".opsmith-").make_in(folder, open)
    };
    let mut file = match create() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            fs::create_dir_all(folder)?;
            create()?
        }
        created => created?,
    };
    file.as_file_mut().write_all(bytes)?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    match existing {
        Existing::Replace => file.persist(path)?,
        Existing::Keep => file.persist_noclobber(path)?,
    };
    Ok(())
}
