//! Archives as folders, over any other files.

use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::SystemTime;

use foldhash::HashMap;
use opsmith_assets::archive::limits::{MAX_ENTRY_BYTES, check_size};
use opsmith_assets::archive::{Archive, Entry, Folder, Format, Item, NameFault};
use opsmith_base::Diagnostic;

use super::{Files, Kind, Source, check_script_size, is_hidden, unreadable};

/// How many archives a path may pass through, as in `download.zip/unit.ufo/scripts`.
const MAX_NESTING: usize = 2;

/// The code of the error for an entry of an archive that has no path.
pub const UNSAFE_NAME: &str = "unsafe-name";

/// The error for an entry of an archive that has no path, after a name to show for the entry.
pub fn unsafe_name(archive: &Path, entry: &Entry, fault: NameFault) -> (PathBuf, Diagnostic) {
    // A name from a file must not be able to steer the terminal.
    let shown = format!("{}/{}", archive.display(), entry.name.replace(char::is_control, "?"));
    let error = Diagnostic::error(UNSAFE_NAME, format!("left out {shown}: {fault}"));
    (shown.into(), error)
}

/// Whether a path ends in the extension of an archive.
pub fn has_archive_name(path: &Path) -> bool {
    Format::of_path(path).is_some()
}

/// Shows each archive in some files as a folder of its own name, so that `x.ufo/scripts/a.cob` is a
/// path. Inside an archive, letter case does not count. An archive's directory is read once, when
/// a path first leads into it.
#[derive(Default)]
pub struct Archives<Inner> {
    inner: Inner,
    /// By each name that an archive was reached under, and by its canonical one.
    opened: Mutex<HashMap<PathBuf, Arc<Slot>>>,
    /// Whether a link led to an archive whose own name does not show what it is.
    has_unnamed: AtomicBool,
    /// The size of the archives in other archives, which are held in memory.
    nested_bytes: AtomicU64,
}

type Slot = OnceLock<Result<Arc<Archive>, (io::ErrorKind, String)>>;

/// A path, split where it enters its last archive.
struct Place {
    /// The archive, and the path in it; `None` for a path of the inner files.
    packed: Option<(Arc<Archive>, PathBuf)>,
    /// The part of the path that the inner files know.
    outer: PathBuf,
}

impl<Inner: Files> Archives<Inner> {
    /// The layer over `inner`.
    pub fn new(inner: Inner) -> Self {
        let (opened, has_unnamed, nested_bytes) = Default::default();
        Self { inner, opened, has_unnamed, nested_bytes }
    }

    /// The files beneath this layer.
    pub fn inner(&self) -> &Inner {
        &self.inner
    }

    /// The size of a plain file, and whether it is in an archive. Nothing is unpacked.
    pub fn size(&self, path: &Path) -> io::Result<(u64, bool)> {
        match self.file_place(path)? {
            Some(Place { packed: Some((archive, inside)), .. }) => {
                Ok((archive.entries()[file_at(&archive, &inside)?].size, true))
            }
            place => Ok((self.inner.open(outer(&place, path))?.size(), false)),
        }
    }

    fn opened(&self) -> MutexGuard<'_, HashMap<PathBuf, Arc<Slot>>> {
        self.opened.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn may_be_archive(&self, path: &Path) -> bool {
        has_archive_name(path)
            || self.has_unnamed.load(Ordering::Relaxed) && self.opened().contains_key(path)
    }

    /// Where a path leads as a folder; `None` if no part of it is named like an archive.
    fn folder_place(&self, path: &Path) -> io::Result<Option<Place>> {
        if !path.ancestors().any(|above| self.may_be_archive(above)) {
            return Ok(None);
        }
        let (mut place, mut walked) =
            (Place { packed: None, outer: PathBuf::new() }, PathBuf::new());
        let mut depth = 0;
        for part in &without_detours(path) {
            walked.push(part);
            place.push(part.as_ref());
            if self.may_be_archive(&walked)
                && let Some(archive) = self.enter(&walked, &place, depth)?
            {
                (place.packed, depth) = (Some((archive, PathBuf::new())), depth + 1);
            }
        }
        Ok(Some(place))
    }

    /// Where a path leads as a file, so that an archive at its end is not entered.
    fn file_place(&self, path: &Path) -> io::Result<Option<Place>> {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return self.folder_place(path);
        };
        let mut place = self.folder_place(folder)?;
        place.iter_mut().for_each(|place| place.push(name.as_ref()));
        Ok(place)
    }

    /// The archive at `path`, which lies at `place`; `None` if no file is there.
    fn enter(&self, path: &Path, place: &Place, depth: usize) -> io::Result<Option<Arc<Archive>>> {
        let known = self.opened().get(path).cloned();
        let slot = match (known, &place.packed) {
            (Some(slot), _) => slot,
            (None, Some((archive, inside))) if file_at(archive, inside).is_ok() => {
                self.slot(path, path)
            }
            (None, None) if matches!(self.inner.kind(path), Ok(Kind::File)) => {
                self.slot(path, &self.inner.canonical(path))
            }
            (None, _) => return Ok(None),
        };
        let opened = slot.get_or_init(|| {
            let archive = self.source_at(place, depth).and_then(Archive::open);
            archive.map(Arc::new).map_err(|error| (error.kind(), error.to_string()))
        });
        opened.clone().map(Some).map_err(|(kind, cause)| io::Error::new(kind, cause))
    }

    fn slot(&self, path: &Path, canonical: &Path) -> Arc<Slot> {
        self.has_unnamed.fetch_or(!has_archive_name(canonical), Ordering::Relaxed);
        let mut opened = self.opened();
        let slot = Arc::clone(opened.entry(canonical.to_owned()).or_default());
        opened.insert(path.to_owned(), Arc::clone(&slot));
        slot
    }

    fn source_at(&self, place: &Place, depth: usize) -> io::Result<Arc<dyn Source>> {
        let Some((archive, inside)) = &place.packed else { return self.inner.open(&place.outer) };
        if depth >= MAX_NESTING {
            let cause = format!("archives nest deeper than the limit of {MAX_NESTING}");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
        }
        let index = file_at(archive, inside)?;
        let size = archive.entries()[index].size.min(MAX_ENTRY_BYTES + 1);
        let total = self.nested_bytes.fetch_add(size, Ordering::Relaxed) + size;
        check_size("the sum of the archives in archives", total, MAX_ENTRY_BYTES)?;
        Ok(Arc::new(archive.read(index)?))
    }
}

impl<Inner: Files> Files for Archives<Inner> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.file_place(path)? {
            Some(Place { packed: Some((archive, inside)), .. }) => {
                let index = file_at(&archive, &inside)?;
                check_script_size(archive.entries()[index].size)?;
                archive.read(index)
            }
            place => self.inner.read(outer(&place, path)),
        }
    }

    fn open(&self, path: &Path) -> io::Result<Arc<dyn Source>> {
        match self.file_place(path)? {
            Some(Place { packed: Some((archive, inside)), .. }) => {
                Ok(Arc::new(archive.read(file_at(&archive, &inside)?)?))
            }
            place => self.inner.open(outer(&place, path)),
        }
    }

    fn kind(&self, path: &Path) -> io::Result<Kind> {
        match self.folder_place(path)? {
            Some(Place { packed: Some((archive, inside)), .. }) => {
                match folder_at(&archive, &inside) {
                    Some(_) if inside.as_os_str().is_empty() => Ok(Kind::Archive),
                    Some(_) => Ok(Kind::Folder),
                    None => file_at(&archive, &inside).map(|_| Kind::File),
                }
            }
            place => self.inner.kind(outer(&place, path)),
        }
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        match self.folder_place(folder) {
            Ok(Some(Place { packed: Some((archive, inside)), .. })) => {
                let items = folder_at(&archive, &inside).into_iter().flat_map(Folder::items);
                items.map(|(name, _)| name.into()).collect()
            }
            Ok(place) => self.inner.names_in(outer(&place, folder)),
            Err(_) => Vec::new(),
        }
    }

    fn files_under(&self, folder: &Path) -> Vec<Result<PathBuf, (PathBuf, Diagnostic)>> {
        match self.folder_place(folder) {
            Ok(Some(Place { packed: Some((archive, inside)), .. })) => {
                list(&archive, &inside, folder)
            }
            Ok(place) => self.inner.files_under(outer(&place, folder)),
            Err(cause) => vec![Err((folder.to_owned(), unreadable(folder, &cause)))],
        }
    }

    fn files_and_links_under(&self, folder: &Path) -> Vec<(PathBuf, bool)> {
        match self.folder_place(folder) {
            Ok(place @ (None | Some(Place { packed: None, .. }))) => {
                self.inner.files_and_links_under(outer(&place, folder))
            }
            _ => self.files_under(folder).into_iter().flatten().map(|path| (path, false)).collect(),
        }
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        let Ok(Some(Place { outer, .. })) = self.folder_place(path) else {
            return self.inner.canonical(path);
        };
        let mut canonical = self.inner.canonical(&outer);
        canonical.extend(without_detours(path).iter().skip(outer.iter().count()));
        canonical
    }

    /// A file in an archive has the archive's time.
    fn modified(&self, path: &Path) -> Option<SystemTime> {
        self.inner.modified(outer(&self.file_place(path).ok()?, path))
    }

    /// An archive can be open under several names, so a change to one closes all.
    fn forget(&self, path: &Path) {
        let mut opened = self.opened();
        if has_archive_name(path) || opened.keys().any(|archive| archive.starts_with(path)) {
            opened.clear();
            self.nested_bytes.store(0, Ordering::Relaxed);
        }
        self.inner.forget(path);
    }
}

impl Place {
    fn push(&mut self, name: &Path) {
        self.packed.as_mut().map_or(&mut self.outer, |(_, inside)| inside).push(name);
    }
}

/// The path to give the inner files.
fn outer<'a>(place: &'a Option<Place>, path: &'a Path) -> &'a Path {
    place.as_ref().map_or(path, |place| &place.outer)
}

/// Resolves each `..` in an archive, which the file system cannot.
fn without_detours(path: &Path) -> PathBuf {
    let mut direct = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir && direct.ancestors().any(has_archive_name) {
            direct.pop();
        } else {
            direct.push(part);
        }
    }
    direct
}

fn folder_at<'a>(archive: &'a Archive, inside: &Path) -> Option<&'a Folder> {
    inside.iter().try_fold(archive.root(), |folder, name| match folder.get(name.to_str()?)? {
        Item::Folder(inner) => Some(inner),
        Item::File(_) => None,
    })
}

fn file_at(archive: &Archive, inside: &Path) -> io::Result<usize> {
    let item = || folder_at(archive, inside.parent()?)?.get(inside.file_name()?.to_str()?);
    match item() {
        Some(Item::File(index)) => Ok(*index),
        _ => Err(io::Error::new(io::ErrorKind::NotFound, "the archive has no such file")),
    }
}

/// The files under a folder of an archive, which is known as `path`. The root also gives the
/// entries that have no path.
fn list(
    archive: &Archive,
    inside: &Path,
    path: &Path,
) -> Vec<Result<PathBuf, (PathBuf, Diagnostic)>> {
    let mut found = Vec::new();
    let mut pending = Vec::from_iter(folder_at(archive, inside).map(|top| (top, path.to_owned())));
    while let Some((folder, path)) = pending.pop() {
        for (name, item) in folder.items().filter(|(name, _)| !is_hidden(name.as_ref())) {
            match item {
                Item::Folder(inner) => pending.push((inner, path.join(name))),
                Item::File(_) => found.push(Ok(path.join(name))),
            }
        }
    }
    if inside.as_os_str().is_empty() {
        let fault = |entry: &Entry| Some(unsafe_name(path, entry, *entry.path.as_ref().err()?));
        found.extend(archive.entries().iter().filter_map(fault).map(Err));
    }
    found
}
