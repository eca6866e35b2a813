//! The folders of an archive. As in the games, letter case does not count.

use std::collections::BTreeMap;

use super::name::{NameFault, safe_parts};

/// What a path in an archive names.
#[derive(Debug)]
pub enum Item {
    /// A file, by its index among the entries.
    File(usize),
    /// A folder.
    Folder(Folder),
}

/// A folder in an archive.
#[derive(Debug, Default)]
pub struct Folder {
    /// Each item with its spelling, by its name in lower case.
    items: BTreeMap<String, (String, Item)>,
}

impl Folder {
    /// The item of this name, in any letter case.
    pub fn get(&self, name: &str) -> Option<&Item> {
        self.items.get(&name.to_lowercase()).map(|(_, item)| item)
    }

    /// The items, in order of their names in lower case.
    pub fn items(&self) -> impl Iterator<Item = (&str, &Item)> {
        self.items.values().map(|(spelling, item)| (&**spelling, item))
    }

    /// Adds a file, and counts the new `folders`. In the path that it gives, each folder is spelt
    /// as it first was.
    pub(super) fn add(
        &mut self,
        name: &str,
        index: usize,
        folders: &mut usize,
    ) -> Result<String, NameFault> {
        let mut parts = safe_parts(name)?;
        let last = parts.pop().ok_or(NameFault::Depth)?;
        let (mut folder, mut path) = (self, String::with_capacity(name.len()));
        for part in parts {
            let (spelling, item) = folder.items.entry(part.to_lowercase()).or_insert_with(|| {
                *folders += 1;
                (part.to_owned(), Item::Folder(Self::default()))
            });
            let Item::Folder(inner) = item else { return Err(NameFault::Clash) };
            path.extend([spelling, "/"]);
            folder = inner;
        }
        let slot = folder.items.entry(last.to_lowercase());
        match slot.or_insert_with(|| (last.to_owned(), Item::File(index))) {
            (_, Item::File(owner)) if *owner == index => Ok(path + last),
            _ => Err(NameFault::Clash),
        }
    }
}
