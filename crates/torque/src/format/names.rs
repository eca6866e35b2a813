//! The name table, which says where each name goes in the code.

use foldhash::{HashMap, HashMapExt};

/// One name operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NameUse {
    /// The operand's address.
    pub address: u32,
    /// The name's offset in the global strings.
    pub offset: u32,
}

/// Entries of a name and the addresses that it goes to, in the order of the file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NameTable {
    /// Each entry's offset, and how many of `addresses` are its own.
    entries: Vec<(u32, u32)>,
    addresses: Vec<u32>,
}

impl NameTable {
    /// The table that the engine writes for these uses, given in address order. Its entries are in
    /// reverse order of first use; each has its first address, then the others in descending order.
    pub fn from_uses(uses: &[NameUse]) -> Self {
        let mut entry_of = HashMap::with_capacity(uses.len() / 4);
        let mut entries: Vec<(u32, u32)> = Vec::new();
        let mut find_entry = |name: &NameUse| {
            let entry = *entry_of.entry(name.offset).or_insert_with(|| {
                entries.push((name.offset, 0));
                entries.len() as u32 - 1
            });
            entries[entry as usize].1 += 1;
            entry
        };
        let owners: Vec<u32> = uses.iter().map(&mut find_entry).collect();

        // Each entry's next free place, and the one to take after it.
        let mut end = uses.len() as u32;
        let places = entries.iter().map(|&(_, count)| {
            end -= count;
            (end, end + count - 1)
        });
        let mut places: Vec<(u32, u32)> = places.collect();
        let mut addresses = vec![0; uses.len()];
        for (name, owner) in uses.iter().zip(owners) {
            let (next, then) = places[owner as usize];
            addresses[next as usize] = name.address;
            places[owner as usize] = (then, then.wrapping_sub(1));
        }
        entries.reverse();
        Self { entries, addresses }
    }

    /// Appends an entry.
    pub fn push(&mut self, offset: u32, addresses: impl IntoIterator<Item = u32>) {
        let before = self.addresses.len();
        self.addresses.extend(addresses);
        self.entries.push((offset, (self.addresses.len() - before) as u32));
    }

    /// Each entry's offset and addresses.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (u32, &[u32])> {
        let mut rest = self.addresses.as_slice();
        self.entries.iter().map(move |&(offset, count)| {
            (offset, rest.split_off(..count as usize).expect("the counts add up"))
        })
    }

    /// Every use, in address order.
    pub fn uses(&self) -> Vec<NameUse> {
        let uses = self.entries().flat_map(|(offset, addresses)| {
            addresses.iter().map(move |&address| NameUse { address, offset })
        });
        let mut uses: Vec<NameUse> = uses.collect();
        uses.sort_unstable();
        uses
    }

    /// The table's size in a file.
    pub fn byte_count(&self) -> usize {
        4 + 8 * self.entries.len() + 4 * self.addresses.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_are_in_the_engines_order() {
        let uses = [(1, 0), (2, 7), (3, 0), (4, 0), (5, 0)];
        let table =
            NameTable::from_uses(&uses.map(|(address, offset)| NameUse { address, offset }));
        let entries: Vec<_> = table.entries().collect();
        assert_eq!(entries, [(7, &[2][..]), (0, &[1, 5, 4, 3])]);
    }
}
