//! The names and strings of one file, each stored once.

use std::hash::{Hash, Hasher};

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

/// Interns strings exactly, and names as the engine's pool does: the first spelling wins.
#[derive(Clone, Debug, Default)]
pub struct Symbols<'a> {
    texts: Vec<&'a [u8]>,
    exact: HashMap<&'a [u8], Entry>,
    pool: HashMap<Caseless<'a>, Symbol>,
}

impl<'a> Symbols<'a> {
    /// An empty table with the room that a source of this size usually needs.
    pub fn for_source(source_bytes: usize) -> Self {
        let count = (source_bytes / 48).min(1 << 12) + 16;
        Self {
            texts: Vec::with_capacity(count),
            exact: HashMap::with_capacity(count),
            pool: HashMap::with_capacity(count / 2),
        }
    }

    /// The symbol of exactly this text.
    #[inline]
    pub fn string(&mut self, text: &'a [u8]) -> Symbol {
        Self::entry(&mut self.exact, &mut self.texts, text).symbol
    }

    /// The symbol of a name. Names that differ only in letter case get the same one.
    #[inline]
    pub fn name(&mut self, text: &'a [u8]) -> Symbol {
        let entry = Self::entry(&mut self.exact, &mut self.texts, text);
        let symbol = entry.symbol;
        *entry.pooled.get_or_insert_with(|| *self.pool.entry(Caseless(text)).or_insert(symbol))
    }

    #[inline]
    fn entry<'map>(
        exact: &'map mut HashMap<&'a [u8], Entry>,
        texts: &mut Vec<&'a [u8]>,
        text: &'a [u8],
    ) -> &'map mut Entry {
        exact.entry(text).or_insert_with(|| {
            texts.push(text);
            Entry { symbol: Symbol(texts.len() as u32 - 1), pooled: None }
        })
    }

    /// The symbol of exactly this text, if it has one.
    #[inline]
    pub fn find_string(&self, text: &[u8]) -> Option<Symbol> {
        self.exact.get(text).map(|entry| entry.symbol)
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
