//! Writes files whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use opsmith_base::Diagnostic;

use crate::files::has_archive_name;
use crate::project::folder_of;

/// What to do about a file that is already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    /// Replace it.
    Replace,
    /// Leave it and fail: it may be someone's only source.
    Keep,
}

/// Writes `bytes` to `path`, making folders as needed. The name appears once the file is whole.
pub fn write(path: &Path, bytes: &[u8], existing: Existing) -> Result<(), Diagnostic> {
    let written = match fs::symlink_metadata(path) {
        #[cfg(target_os = "linux")]
        Err(_) if through_unnamed(path, bytes).is_ok() => Ok(()),
        Err(_) => through_temporary(path, bytes, existing, None),
        Ok(_) => write_over(path, bytes, existing),
    };
    written.map_err(|cause| match cause.kind() {
        _ if let Err(refusal) = check_outside_archives(folder_of(path)) => refusal,
        io::ErrorKind::AlreadyExists if existing == Existing::Keep => {
            Diagnostic::error("exists", format!("{} already exists", path.display()))
                .help("pass --force to replace it")
        }
        _ => Diagnostic::error("unwritable", format!("cannot write {}: {cause}", path.display())),
    })
}

/// Refuses a path that is an archive or lies in one. Only packing writes archives.
pub fn check_outside_archives(path: &Path) -> Result<(), Diagnostic> {
    let Some(archive) = path.ancestors().find(|above| has_archive_name(above) && above.is_file())
    else {
        return Ok(());
    };
    let message = format!("cannot write into the archive {}", archive.display());
    Err(Diagnostic::error("unwritable", message)
        .help("send the output elsewhere with -o, or `extract` the archive and `pack` it again"))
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

/// Makes a new file with no temporary name, which costs a third less and leaves nothing behind if
/// the process is killed. Not every file system can.
#[cfg(target_os = "linux")]
fn through_unnamed(path: &Path, bytes: &[u8]) -> io::Result<()> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let mut file =
        fs::File::from(open(folder_of(path).join("."), flags, Mode::from_raw_mode(0o666))?);
    file.write_all(bytes)?;
    Ok(linkat(
        CWD,
        format!("/proc/self/fd/{}", file.as_raw_fd()),
        CWD,
        path,
        AtFlags::SYMLINK_FOLLOW,
    )?)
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
