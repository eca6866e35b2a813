//! Collects the entries of an archive, within the limits.

use std::io;

use super::limits::{self, MAX_DIRECTORY_BYTES};
use super::{Entry, Folder, NameFault};

/// The files of an archive, as a list and as a tree.
#[derive(Default)]
pub(super) struct Catalog {
    pub entries: Vec<Entry>,
    pub root: Folder,
    folders: usize,
    name_bytes: usize,
}

impl Catalog {
    pub fn add(&mut self, name: String, size: u64, is_link: bool) -> io::Result<()> {
        let index = self.entries.len();
        self.name_bytes += name.len();
        limits::check_count(self.folders.max(index + 1))?;
        limits::check_size("its directory", self.name_bytes as u64, MAX_DIRECTORY_BYTES as u64)?;
        let path = match is_link {
            true => Err(NameFault::Link),
            false => self.root.add(&name, index, &mut self.folders),
        };
        self.entries.push(Entry { name, size, path });
        Ok(())
    }
}

/// Whether a Unix mode is that of a symbolic link.
pub(super) fn is_link_mode(mode: u32) -> bool {
    mode & 0o170_000 == 0o120_000
}
