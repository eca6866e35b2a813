//! What the files of one run share: their settings files, and the folders that they search.

use std::ffi::{OsStr, OsString};
use std::hash::Hash;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, RwLock};

use foldhash::HashMap;
use opsmith_base::Diagnostic;
use opsmith_cob::Lexed;

use crate::files::{Archives, Disk, Files, Kind, has_archive_name, unreadable};
use crate::languages::torque::mods::{self, Mods};
use crate::layers::{in_load_order, is_game_archive};
use crate::settings::{FILE_NAME, is_settings_file};
use crate::{Job, Settings};

/// A view of a tree of files for one run. It remembers folders, settings files and headers, so
/// make a new one after they change, or tell it to [forget](Self::forget).
pub struct Project {
    files: Arc<dyn Files>,
    flags: Settings,
    reads_settings_files: bool,
    /// Included files, each lexed once.
    pub(crate) headers: Memo<PathBuf, Result<Arc<Lexed>, Diagnostic>>,
    pub(crate) units: crate::units::Known,
    /// The scripts of each TorqueScript mod, and their facts.
    pub(crate) torque_mods: Mods,
    listings: Memo<PathBuf, Arc<Listing>>,
    archives: Memo<PathBuf, Arc<[PathBuf]>>,
    surroundings: Memo<PathBuf, Result<Arc<Surroundings>, Diagnostic>>,
}

/// The names in a folder, each after a hash that ignores letter case, in order of that.
type Listing = Vec<(u64, OsString)>;

/// What a folder lies in.
#[derive(Debug, Default)]
pub(crate) struct Surroundings {
    /// The nearest settings file at or above the folder.
    settings: Settings,
    /// The folder's path from that file.
    from_settings: PathBuf,
    /// The root of the Spring mod that the folder is in.
    pub spring_mod: Option<PathBuf>,
}

impl Surroundings {
    /// The settings for a file of the folder.
    pub fn settings_for(&self, name: &OsStr) -> Settings {
        self.settings.for_file(&self.from_settings.join(name))
    }

    /// The folder's path from the root of its mod, as far as the settings file shows it.
    pub fn path_in_mod(&self) -> &Path {
        &self.from_settings
    }
}

impl Project {
    /// A project on the file system and the archives in it. `flags` win over any settings file.
    pub fn on_disk(flags: Settings) -> Self {
        Self::new(Archives::new(Disk), flags)
    }

    /// A project on any tree of files. Wrap them in [`Archives`] to have those opened.
    pub fn new(files: impl Files + 'static, flags: Settings) -> Self {
        Self {
            files: Arc::new(files),
            flags,
            reads_settings_files: true,
            headers: Memo::default(),
            units: Default::default(),
            torque_mods: Mods::default(),
            listings: Memo::default(),
            archives: Memo::default(),
            surroundings: Memo::default(),
        }
    }

    /// This project as it would be with no `opsmith.toml`.
    #[must_use]
    pub fn without_settings_files(self) -> Self {
        Self { reads_settings_files: false, ..self }
    }

    /// The settings that win over all others.
    pub fn flags(&self) -> &Settings {
        &self.flags
    }

    /// Forgets what was read from a file whose content has changed.
    pub fn forget(&mut self, path: &Path) {
        self.headers.retain(|header, _| !normal(header).starts_with(path));
        if is_settings_file(path) {
            self.surroundings = Memo::default();
        }
        if crate::languages::of_path(path).is_some() {
            mods::renew(self, path);
        } else if path.extension().is_some_and(|it| !it.eq_ignore_ascii_case("h")) {
            // It may be a model, or a unit's definition.
            self.units = Default::default();
        }
    }

    /// Forgets what is in each folder, after a file or folder was written, made or removed.
    pub fn forget_names(&mut self, changed: &Path) {
        self.files.forget(changed);
        (self.listings, self.archives, self.surroundings) = Default::default();
        mods::renew(self, changed);
        if crate::languages::of_path(changed).is_none() {
            self.units = Default::default();
        }
    }

    /// The files themselves.
    pub fn files(&self) -> &Arc<dyn Files> {
        &self.files
    }

    /// Whether a path names a folder, or an archive that can be read.
    pub fn is_folder(&self, path: &Path) -> bool {
        self.files.kind(path).is_ok_and(Kind::is_folder)
    }

    /// The one name of a file or folder.
    pub fn canonical(&self, path: &Path) -> PathBuf {
        self.files.canonical(path)
    }

    /// The archive that `path` is or lies in. Nothing there can be written.
    pub fn archive_of<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        let is_archive = |above: &&Path| matches!(self.files.kind(above), Ok(Kind::Archive));
        path.ancestors().filter(|above| has_archive_name(above)).filter(is_archive).last()
    }

    /// The archives that a game loads from a folder, the strongest first.
    pub(crate) fn archives_in(&self, folder: &Path) -> Arc<[PathBuf]> {
        self.archives.get(folder, || {
            let listing = self.listing(folder);
            let names = in_load_order(listing.iter().map(|(_, name)| &**name));
            names.into_iter().map(|name| folder.join(name)).collect()
        })
    }

    /// The content of a file.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>, Diagnostic> {
        self.files.read(path).map_err(|cause| unreadable(path, &cause))
    }

    /// The readable files at any depth under a folder, in order of their paths.
    pub fn files_under(&self, folder: &Path) -> Vec<PathBuf> {
        let mut paths: Vec<_> = self.files.files_under(folder).into_iter().flatten().collect();
        paths.sort_unstable();
        paths
    }

    /// The same, with the files of each game's archive in place of the archive.
    pub fn files_through(&self, folder: &Path) -> Vec<PathBuf> {
        let opened = |path: PathBuf| match is_game_archive(&path) && self.is_folder(&path) {
            true => self.files_through(&path),
            false => vec![path],
        };
        self.files_under(folder).into_iter().flat_map(opened).collect()
    }

    /// A job on a file.
    pub fn open(&self, path: &Path) -> Result<Job<'_>, Diagnostic> {
        self.job(path, self.read(path)?)
    }

    /// A job on `bytes`, as if they were the file at `path`.
    pub fn job(&self, path: &Path, bytes: Vec<u8>) -> Result<Job<'_>, Diagnostic> {
        let folder = folder_of(path);
        let surroundings = self.surroundings.get(folder, || self.look_around(folder))?;
        Ok(Job::new(self, path, bytes, surroundings))
    }

    /// The file that `relative` names under `folder`, in any letter case and with either slash.
    /// The exact spelling wins where there are several.
    pub fn find(&self, folder: &Path, relative: impl AsRef<OsStr>) -> Option<PathBuf> {
        let mut path = folder.to_owned();
        for part in relative.as_ref().to_string_lossy().split(['/', '\\']) {
            match part {
                "" | "." => {}
                ".." if path.file_name().is_some() => drop(path.pop()),
                ".." => path.push(".."),
                name => path.push(self.spelling(&path, name)?),
            }
        }
        Some(path)
    }

    /// The existing file that `path` names if the letter case of its last part does not count.
    pub fn find_file(&self, path: &Path) -> Option<PathBuf> {
        self.find(folder_of(path), path.file_name()?)
    }

    fn spelling(&self, folder: &Path, name: &str) -> Option<OsString> {
        let listing = self.listing(folder);
        let hash = caseless_hash(name.as_ref());
        let from_hash = listing[listing.partition_point(|entry| entry.0 < hash)..].iter();
        let spellings = from_hash.take_while(|entry| entry.0 == hash).map(|entry| &entry.1);
        spellings
            .filter(|spelling| spelling.eq_ignore_ascii_case(name))
            .min_by_key(|&it| it != name)
            .cloned()
    }

    fn listing(&self, folder: &Path) -> Arc<Listing> {
        self.listings.get(folder, || Arc::new(self.list(folder)))
    }

    fn list(&self, folder: &Path) -> Listing {
        let names = self.files.names_in(folder).into_iter();
        let mut listing: Listing = names.map(|name| (caseless_hash(&name), name)).collect();
        listing.sort_unstable();
        listing
    }

    fn look_around(&self, folder: &Path) -> Result<Arc<Surroundings>, Diagnostic> {
        let folder = self.files.canonical(folder);
        let mut found = Surroundings::default();
        let is_spring_root = |root: &&Path| {
            ["modinfo.lua", "modinfo.tdf"].iter().any(|name| self.spelling(root, name).is_some())
        };
        found.spring_mod = folder.ancestors().find(is_spring_root).map(Path::to_owned);
        let settings_in = |root| Some((root, self.find(root, FILE_NAME)?));
        if let Some((root, path)) = folder.ancestors().find_map(settings_in)
            && self.reads_settings_files
        {
            found.settings = Settings::parse(&path, &self.read(&path)?)?;
            found.from_settings = folder.strip_prefix(root).unwrap_or(&folder).to_owned();
        }
        Ok(Arc::new(found))
    }
}

/// The games fold ASCII letters only.
fn caseless_hash(name: &OsStr) -> u64 {
    let bytes = name.as_encoded_bytes().iter();
    bytes
        .fold(0, |hash, byte| hash.wrapping_mul(131).wrapping_add(byte.to_ascii_lowercase().into()))
}

/// The folder that a file is in; empty for the current one.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// A path without its `.` and `..`.
pub fn normal(path: &Path) -> PathBuf {
    let mut normal = PathBuf::with_capacity(path.as_os_str().len());
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            _ => normal.push(part),
        }
    }
    normal
}

/// Values that are worked out once and shared between threads.
pub(crate) struct Memo<K, V>(RwLock<HashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

const HELD: &str = "nothing panics while it holds the lock";

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// Forgets the values that `keep` refuses.
    pub fn retain(&self, mut keep: impl FnMut(&K, &V) -> bool) {
        self.0.write().expect(HELD).retain(|key, value| keep(key, value));
    }

    pub fn get<Q>(&self, key: &Q, make: impl FnOnce() -> V) -> V
    where
        K: std::borrow::Borrow<Q>,
        Q: Hash + Eq + ToOwned<Owned = K> + ?Sized,
    {
        if let Some(value) = self.0.read().expect(HELD).get(key) {
            return value.clone();
        }
        let value = make();
        self.0.write().expect(HELD).entry(key.to_owned()).or_insert(value).clone()
    }
}
