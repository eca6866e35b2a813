//! Writes files whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::Path;

use opsmith_base::Diagnostic;
use tempfile::TempPath;

use crate::files::{Disk, Files, has_archive_name};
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
        Err(_) => create(path, bytes, existing),
        Ok(_) => write_over(path, bytes, existing),
    };
    written.map_err(|cause| match cause.kind() {
        io::ErrorKind::AlreadyExists if existing == Existing::Keep && !is_packed(path) => {
            Diagnostic::error("exists", format!("{} already exists", path.display()))
                .help("pass --force to replace it")
        }
        _ => unwritable(path, &cause),
    })
}

/// Changes a source from `old`, the bytes that were read from it, to `new`. It may be the only
/// copy, so it is left alone if it is read-only or has changed meanwhile.
pub fn edit(path: &Path, old: &[u8], new: &[u8]) -> Result<(), Diagnostic> {
    let fill = |file: &mut File| {
        file.write_all(new)?;
        // A network drive may tell that it is full only now, and a power cut could empty the file.
        if !is_replaced_in_order(file) {
            file.sync_data()?;
        }
        // Another thread may have made the same change, through a link.
        match Disk.read(path)? {
            present if present == old || present == new => Ok(()),
            _ => Err(io::Error::other("it has changed since it was read")),
        }
    };
    let edited = editable(path).and_then(|metadata| replace(path, &metadata, &fill));
    edited.map_err(|cause| unwritable(path, &cause))
}

/// Whether the file system stores a file's content before a rename that replaces another, as ext4
/// does by default (`auto_da_alloc`). Waiting for that would double the time of `fmt`.
#[cfg(target_os = "linux")]
fn is_replaced_in_order(file: &File) -> bool {
    const EXT4: rustix::fs::FsWord = 0xEF53;
    rustix::fs::fstatfs(file).is_ok_and(|system| system.f_type == EXT4)
}

#[cfg(not(target_os = "linux"))]
fn is_replaced_in_order(_: &File) -> bool {
    false
}

/// Replacing a file takes only the right to write its folder, so its own rights are tried here.
fn editable(path: &Path) -> io::Result<Metadata> {
    match fs::metadata(path)? {
        metadata if !metadata.is_file() => Err(io::Error::other("it is not a plain file")),
        metadata if metadata.permissions().readonly() => Err(io::Error::other("it is read-only")),
        metadata => File::options().write(true).open(path).map(|_| metadata),
    }
}

fn is_packed(path: &Path) -> bool {
    check_outside_archives(folder_of(path)).is_err()
}

fn unwritable(path: &Path, cause: &io::Error) -> Diagnostic {
    check_outside_archives(folder_of(path)).err().unwrap_or_else(|| {
        Diagnostic::error("unwritable", format!("cannot write {}: {cause}", path.display()))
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
    replace(path, &metadata, &|file| file.write_all(bytes))
}

/// Gives a new file its content. It is called again if one way of making the file fails.
type Fill<'a> = &'a dyn Fn(&mut File) -> io::Result<()>;

/// Puts a new file in the place of a plain one, with the same permissions and owner.
fn replace(path: &Path, old: &Metadata, fill: Fill) -> io::Result<()> {
    let real = if path.is_symlink() { &fs::canonicalize(path)? } else { path };
    let fill = |file: &mut File| {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away; others can at most keep its group.
            let _ = fchown(&*file, Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(&*file, None, Some(old.gid())));
        }
        file.set_permissions(old.permissions())?;
        fill(file)
    };
    let folder = folder_of(real);
    #[cfg(target_os = "linux")]
    if let Ok(file) = unnamed(folder, &fill)
        && let Ok(named) = temporary_names().make_in(folder, |name| link(&file, name))
    {
        return Ok(named.into_temp_path().persist(real)?);
    }
    Ok(temporary(folder, &fill)?.persist(real)?)
}

fn create(path: &Path, bytes: &[u8], existing: Existing) -> io::Result<()> {
    let (folder, fill) = (folder_of(path), |file: &mut File| file.write_all(bytes));
    let create_in_folder = || {
        #[cfg(target_os = "linux")]
        if unnamed(folder, &fill).and_then(|file| link(&file, path)).is_ok() {
            return Ok(());
        }
        let file = temporary(folder, &fill)?;
        Ok::<_, io::Error>(match existing {
            Existing::Replace => file.persist(path),
            Existing::Keep => file.persist_noclobber(path),
        }?)
    };
    match create_in_folder() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            fs::create_dir_all(folder).and_then(|()| create_in_folder())
        }
        created => created,
    }
}

/// Makes a file with no name, which costs a third less than a temporary one and leaves nothing
/// behind if the process is killed. Not every file system can.
#[cfg(target_os = "linux")]
fn unnamed(folder: &Path, fill: Fill) -> io::Result<File> {
    use rustix::fs::{Mode, OFlags, open};

    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let mut file = File::from(open(folder.join("."), flags, Mode::from_raw_mode(0o666))?);
    fill(&mut file).map(|()| file)
}

#[cfg(target_os = "linux")]
fn link(unnamed: &File, name: &Path) -> io::Result<()> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, linkat};

    let handle = format!("/proc/self/fd/{}", unnamed.as_raw_fd());
    Ok(linkat(CWD, handle, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

fn temporary(folder: &Path, fill: Fill) -> io::Result<TempPath> {
    let mut file = temporary_names().make_in(folder, |name| File::create_new(name))?;
    fill(file.as_file_mut()).map(|()| file.into_temp_path())
}

/// The names are hidden, so that no search takes one for a script.
fn temporary_names() -> tempfile::Builder<'static, 'static> {
    let mut names = tempfile::Builder::new();
    names.prefix(".opsmith-");
    names
}
