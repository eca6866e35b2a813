//! The files of `serve PATH`: the only ones that the page can list, read and save.

use std::hash::{DefaultHasher, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use opsmith::assets::archive::safe_parts;
use opsmith::files::{Archives, Disk, Files, Kind, has_archive_name, is_hidden, unreadable};
use opsmith::layers::{is_game_archive, slashed};
use opsmith::output::{self, Existing};
use opsmith::project::folder_of;
use opsmith::{Project, Settings};
use serde::Serialize;

/// A folder, an archive or a single file.
pub struct Served {
    files: Arc<Archives<Disk>>,
    /// The real path of PATH.
    top: PathBuf,
    /// Where the page's paths start: `top`, or the folder of a single file.
    root: PathBuf,
    /// The part of `top` that is on the disk. No link may lead out of it.
    boundary: PathBuf,
    /// Held from the check of a file's version until it is replaced.
    saving: Mutex<()>,
}

#[derive(Default, Serialize)]
pub struct Listing {
    name: String,
    files: Vec<Listed>,
    problems: Vec<String>,
}

#[derive(Serialize)]
struct Listed {
    path: String,
    size: u64,
    packed: bool,
}

/// Why a file was not saved.
pub enum Unsaved {
    Forbidden(String),
    /// It is not the version that the page knows.
    Changed,
    Failed(String),
}

impl Served {
    pub fn new(path: &Path) -> Result<Self> {
        let (files, cannot) = (Archives::new(Disk), || format!("cannot read {}", path.display()));
        let is_folder = files.kind(path).with_context(cannot)?.is_folder();
        let top = files.canonical(path);
        let root = if is_folder { top.clone() } else { folder_of(&top).to_owned() };
        let boundary = real_part(&top).with_context(cannot)?;
        Ok(Self { files: Arc::new(files), top, root, boundary, saving: Mutex::default() })
    }

    /// Every file, with the files of the games' archives in place of those.
    pub fn list(&self) -> Listing {
        self.files.forget(&self.boundary);
        let name = self.top.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut listing = Listing { name, ..Listing::default() };
        if let Err(cause) = self.files.kind(&self.top) {
            listing.problems.push(unreadable(listing.name.as_ref(), &cause).message);
        }
        let mut pending = match self.top == self.root {
            true => self.files.files_and_links_under(&self.top),
            false => vec![(self.top.clone(), false)],
        };
        while let Some((path, is_link)) = pending.pop() {
            let relative = slashed(path.strip_prefix(&self.root).unwrap_or(&path));
            let allowed =
                if is_link { self.resolve(&relative).map(drop) } else { check_name(&relative) };
            let listed = allowed.and_then(|()| {
                if is_game_archive(&path) && self.files.kind(&path)? == Kind::Archive {
                    pending.extend(self.files.files_and_links_under(&path));
                } else {
                    let (size, packed) = self.files.size(&path)?;
                    listing.files.push(Listed { path: relative.clone(), size, packed });
                }
                Ok(())
            });
            listing
                .problems
                .extend(listed.err().map(|cause| unreadable(relative.as_ref(), &cause).message));
        }
        listing.files.sort_unstable_by(|one, other| one.path.cmp(&other.path));
        listing.problems.sort_unstable();
        listing
    }

    pub fn read(&self, relative: &str) -> io::Result<Vec<u8>> {
        let path = self.resolve(relative)?;
        // Opening a pipe would wait for ever.
        self.files.size(&path)?;
        self.files.read(&path)
    }

    /// Writes a file whole, if it is still the version `known`, or for `None` is not there.
    pub fn save(&self, relative: &str, known: Option<&str>, content: &[u8]) -> Result<(), Unsaved> {
        let forbidden =
            |cause: &str| Unsaved::Forbidden(format!("cannot save {relative}: {cause}"));
        let path = self.resolve(relative).map_err(|cause| forbidden(&cause.to_string()))?;
        if has_archive_name(&path) || output::check_outside_archives(&path).is_err() {
            return Err(forbidden("an archive is never changed"));
        }
        let _saving = self.saving.lock().unwrap_or_else(PoisonError::into_inner);
        if path.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
            return Err(forbidden("it is read-only"));
        }
        let is_as_known = match known {
            Some(known) => self.read(relative).is_ok_and(|present| version(&present) == known),
            // To a game, `ARM.COB` and `arm.cob` are one file.
            None => Project::new(Disk, Settings::default()).find(&self.root, relative).is_none(),
        };
        if !is_as_known {
            return Err(Unsaved::Changed);
        }
        let existing = if known.is_some() { Existing::Replace } else { Existing::Keep };
        output::write(&path, content, existing).map_err(|error| Unsaved::Failed(error.message))
    }

    /// The path that the page means, if both it and where its links lead lie within PATH.
    fn resolve(&self, relative: &str) -> io::Result<PathBuf> {
        check_name(relative)?;
        let path = self.root.join(relative);
        let is_within =
            |real: PathBuf| real.strip_prefix(&self.boundary).is_ok_and(|rest| !is_hidden(rest));
        if path.starts_with(&self.top) && real_part(&path).is_ok_and(is_within) {
            return Ok(path);
        }
        Err(io::Error::other("it lies outside what is served"))
    }
}

/// Names a file's content. It is compared only within one run of the server.
pub fn version(content: &[u8]) -> String {
    let mut hasher = DefaultHasher::new();
    hasher.write(content);
    format!("{:016x}", hasher.finish())
}

/// A path from the page must be plain: nothing in it is decoded or resolved.
fn check_name(relative: &str) -> io::Result<()> {
    let is_plain = safe_parts(relative).is_ok_and(|parts| parts.join("/") == relative);
    if is_plain && !is_hidden(relative.as_ref()) {
        return Ok(());
    }
    Err(io::Error::other("its name is hidden, or not a plain relative path"))
}

/// The real path of as much of `path` as the disk has. It fails for a link that leads nowhere.
fn real_part(path: &Path) -> io::Result<PathBuf> {
    let present = path.ancestors().find(|above| above.symlink_metadata().is_ok());
    present.unwrap_or(path).canonicalize()
}
