//! The names and strings of one file, each stored once.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use foldhash::{HashMap, HashMapExt};

/// A text in a [`Symbols`]. Symbols are numbered from 0 without gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);

impl Symbol {
    /// The symbol's number, for use as an index.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A text that compares without regard to letter case.
#[derive(Clone, Copy, Debug)]
struct Caseless<'a>(&'a [u8]);

impl PartialEq for Caseless<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.eq_ignore_ascii_case(other.0)
    }
}

impl Eq for Caseless<'_> {}

impl Hash for Caseless<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        // Bit 5 of a letter is its case.
        const CASE_BITS: u64 = u64::from_le_bytes([0x20; 8]);
        let (words, rest) = self.0.as_chunks();
        words.iter().for_each(|&word| hasher.write_u64(u64::from_le_bytes(word) | CASE_BITS));
        hasher.write_u64(rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte | 0x20)));
    }
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    symbol: Symbol,
    /// The pool's spelling, once this text has been used as a name.
    pooled: Option<Symbol>,
}

/// A short text, filled up with zeros, and its length in the last byte. It is hashed and compared
/// as three words, with no loop and no branch on the length.
#[derive(Clone, Copy, Debug, Eq)]
struct Short([u64; 3]);

impl Short {
    const BYTES: usize = size_of::<Self>();

    /// The key of `within[range]`, unless that is too long. It reads on past the range, and masks.
    #[inline(always)]
    fn new(within: &[u8], range: Range<usize>) -> Option<Self> {
        static MASKS: [[u8; Short::BYTES]; 2] = [[0xFF; Short::BYTES], [0; Short::BYTES]];
        let length = range.end - range.start;
        if length >= Self::BYTES {
            return None;
        }
        let bytes = within[range.start..].first_chunk().copied().unwrap_or_else(|| {
            let mut bytes = [0; Self::BYTES];
            bytes[..length].copy_from_slice(&within[range]);
            bytes
        });
        let mask = &MASKS.as_flattened()[Self::BYTES - length..];
        let word = |bytes: &[u8], index: usize| u64::from_le_bytes(bytes.as_chunks().0[index]);
        let [first, second, third] = [0, 1, 2].map(|index| word(&bytes, index) & word(mask, index));
        Some(Self([first, second, third | (length as u64) << 56]))
    }
}

impl PartialEq for Short {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).fold(0, |different, (one, other)| different | one ^ other) == 0
    }
}

impl Hash for Short {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|&word| hasher.write_u64(word));
    }
}

/// Interns strings exactly, and names as the engine's pool does: the first spelling wins.
#[derive(Clone, Debug, Default)]
pub struct Symbols<'a> {
    texts: Vec<&'a [u8]>,
    short: HashMap<Short, Entry>,
    long: HashMap<&'a [u8], Entry>,
    pool: HashMap<Caseless<'a>, Symbol>,
}

impl<'a> Symbols<'a> {
    /// An empty table with the room that a source of this size usually needs.
    pub fn for_source(source_bytes: usize) -> Self {
        let count = (source_bytes / 48).min(1 << 12) + 16;
        Self {
            texts: Vec::with_capacity(count),
            short: HashMap::with_capacity(count),
            long: HashMap::with_capacity(count / 4),
            pool: HashMap::with_capacity(count / 2),
        }
    }

    /// The symbol of exactly this text.
    pub fn string(&mut self, text: &'a [u8]) -> Symbol {
        self.string_in(text, 0..text.len())
    }

    /// The symbol of a name. Names that differ only in letter case get the same one.
    pub fn name(&mut self, text: &'a [u8]) -> Symbol {
        self.name_in(text, 0..text.len())
    }

    /// [`Self::string`] for a part of a longer text, which is quicker.
    #[inline]
    pub fn string_in(&mut self, within: &'a [u8], range: Range<usize>) -> Symbol {
        match self.find(within, range.clone()) {
            Some(entry) => entry.symbol,
            None => self.add(within, range, false),
        }
    }

    /// [`Self::name`] for a part of a longer text, which is quicker.
    #[inline]
    pub fn name_in(&mut self, within: &'a [u8], range: Range<usize>) -> Symbol {
        match self.find(within, range.clone()) {
            Some(&Entry { pooled: Some(symbol), .. }) => symbol,
            _ => self.add(within, range, true),
        }
    }

    #[inline(always)]
    fn find(&self, within: &[u8], range: Range<usize>) -> Option<&Entry> {
        match Short::new(within, range.clone()) {
            Some(key) => self.short.get(&key),
            None => self.long.get(&within[range]),
        }
    }

    #[inline(never)]
    fn add(&mut self, within: &'a [u8], range: Range<usize>, is_name: bool) -> Symbol {
        let text = &within[range.clone()];
        let new = || {
            self.texts.push(text);
            Entry { symbol: Symbol(self.texts.len() as u32 - 1), pooled: None }
        };
        let entry = match Short::new(within, range) {
            Some(key) => self.short.entry(key).or_insert_with(new),
            None => self.long.entry(text).or_insert_with(new),
        };
        if !is_name {
            return entry.symbol;
        }
        *entry.pooled.insert(*self.pool.entry(Caseless(text)).or_insert(entry.symbol))
    }

    /// The symbol of exactly this text, if it has one.
    pub fn find_string(&self, text: &[u8]) -> Option<Symbol> {
        self.find(text, 0..text.len()).map(|entry| entry.symbol)
    }

    /// The symbol of the name with this text in any letter case, if there is one.
    pub fn find_name(&self, text: &[u8]) -> Option<Symbol> {
        let pool: &HashMap<Caseless<'_>, Symbol> = &self.pool;
        pool.get(&Caseless(text)).copied()
    }

    /// A symbol's text.
    #[inline]
    pub fn text(&self, symbol: Symbol) -> &'a [u8] {
        self.texts[symbol.index()]
    }

    /// How many symbols there are.
    pub fn count(&self) -> usize {
        self.texts.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_keeps_its_first_spelling_and_a_string_its_own() {
        let mut symbols = Symbols::default();
        let literal = symbols.string(b"getname_OF");
        let name = symbols.name(b"getName_of");
        assert_eq!(symbols.name(b"getname_OF"), name);
        assert_eq!(symbols.string(b"getName_of"), name);
        assert_ne!(literal, name);
    }
}
