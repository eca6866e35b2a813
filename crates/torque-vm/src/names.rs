//! The pool of names: letter case does not count, and the first spelling wins.

use std::hash::{BuildHasher, Hasher};

use bstr::{BStr, ByteSlice};
use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::value::Value;

/// A name in the pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);

impl Symbol {
    /// The empty name, which also stands for none.
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn at(index: u32) -> Self {
        Self(index)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
pub struct Names {
    spellings: Spellings,
    table: HashTable<Symbol>,
    hasher: RandomState,
}

/// Texts back to back; each lies between two neighbouring bounds.
#[derive(Clone, Debug)]
struct Spellings {
    bytes: Vec<u8>,
    bounds: Vec<usize>,
}

impl Spellings {
    #[inline]
    fn get(&self, symbol: Symbol) -> &[u8] {
        &self.bytes[self.bounds[symbol.index()]..self.bounds[symbol.index() + 1]]
    }
}

impl Default for Names {
    fn default() -> Self {
        let spellings = Spellings { bytes: Vec::new(), bounds: vec![0] };
        let mut names = Self { spellings, table: HashTable::new(), hasher: RandomState::default() };
        names.intern(b"");
        names
    }
}

impl Names {
    /// The symbol of a name, if the pool has it.
    #[inline]
    pub fn find(&self, name: &[u8]) -> Option<Symbol> {
        let is_same = |&symbol: &Symbol| is_same_name(self.spellings.get(symbol), name);
        self.table.find(hash(&self.hasher, name), is_same).copied()
    }

    /// The symbol of a name, which joins the pool if it is new.
    #[inline]
    pub fn intern(&mut self, name: &[u8]) -> Symbol {
        self.find(name).unwrap_or_else(|| self.add(name))
    }

    /// Interns a name of the engine's, whose spelling wins over any that a script used before.
    pub fn respell(&mut self, name: &[u8]) -> Symbol {
        let symbol = self.intern(name);
        self.spellings.bytes[self.spellings.bounds[symbol.index()]..][..name.len()]
            .copy_from_slice(name);
        symbol
    }

    fn add(&mut self, name: &[u8]) -> Symbol {
        let Self { spellings, table, hasher } = self;
        let symbol = Symbol(table.len() as u32);
        spellings.bytes.extend_from_slice(name);
        spellings.bounds.push(spellings.bytes.len());
        table.insert_unique(hash(hasher, name), symbol, |&old| hash(hasher, spellings.get(old)));
        symbol
    }

    #[inline]
    pub fn text(&self, symbol: Symbol) -> &BStr {
        self.spellings.get(symbol).as_bstr()
    }

    pub fn value(&self, symbol: Symbol) -> Value {
        self.spellings.get(symbol).into()
    }

    /// Every symbol, oldest first.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol> + use<> {
        (0..self.table.len() as u32).map(Symbol)
    }

    pub fn memory(&self) -> usize {
        self.spellings.bytes.len() + self.table.len() * 2 * size_of::<usize>()
    }
}

/// Most names are short and spelled as before, which two comparisons of words show.
#[inline(always)]
fn is_same_name(one: &[u8], other: &[u8]) -> bool {
    let is_identical = match one.len() {
        length if length != other.len() => return false,
        4..8 => {
            (one.first_chunk::<4>(), one.last_chunk::<4>())
                == (other.first_chunk(), other.last_chunk())
        }
        8..=16 => {
            (one.first_chunk::<8>(), one.last_chunk::<8>())
                == (other.first_chunk(), other.last_chunk())
        }
        _ => false,
    };
    is_identical || one.eq_ignore_ascii_case(other)
}

/// Hashes eight bytes at a time, with the bit that tells capitals apart set in each.
#[inline]
fn hash(state: &RandomState, name: &[u8]) -> u64 {
    const CASE_BITS: u64 = u64::from_ne_bytes([0x20; 8]);
    let mut hasher = state.build_hasher();
    for chunk in name.as_chunks().0 {
        hasher.write_u64(u64::from_le_bytes(*chunk) | CASE_BITS);
    }
    let last = match name.last_chunk() {
        Some(chunk) => u64::from_le_bytes(*chunk),
        None => name.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    hasher.write_u64((last | CASE_BITS).wrapping_add(name.len() as u64));
    hasher.finish()
}
