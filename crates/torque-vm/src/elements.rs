//! Remembers which name a stem and a subscript made, so that most uses of an array build no text.

use crate::names::Symbol;
use crate::value::Value;

/// How many names are remembered; a power of two.
const CAPACITY: usize = 1 << 14;
/// In place of a second subscript. No value has this identity.
const ABSENT: u64 = u64::MAX;

#[derive(Clone, Copy)]
pub struct ElementKey {
    stem: u64,
    first: u64,
    second: u64,
}

impl ElementKey {
    /// `None` if a subscript is too long to be part of a key.
    #[inline(always)]
    pub fn new(stem: Symbol, first: &Value, second: Option<&Value>) -> Option<Self> {
        let second = second.map_or(Some(ABSENT), Value::identity)?;
        Some(Self { stem: stem.index() as u64, first: first.identity()?, second })
    }

    /// Neighbouring integers get neighbouring places, which suits the processor's cache.
    #[inline(always)]
    fn place(self) -> usize {
        const SCATTER: u64 = 0x9E37_79B9_7F4A_7C15;
        let rest = (self.stem ^ self.second.rotate_left(24) ^ self.first >> 20 << 20)
            .wrapping_mul(SCATTER);
        (rest >> 50).wrapping_add(self.first >> 8) as usize % CAPACITY
    }
}

/// Each key has one place, and pushes out what was there.
#[derive(Clone, Default)]
pub struct Elements {
    /// The two subscripts, and the stem above the name. All zero is an unused place.
    places: Vec<[u64; 3]>,
}

impl Elements {
    #[inline(always)]
    pub fn get(&self, key: ElementKey) -> Option<Symbol> {
        let &[first, second, names] = self.places.get(key.place())?;
        let is_same = first == key.first && second == key.second && names >> 32 == key.stem;
        (is_same && names != 0).then(|| Symbol::at(names as u32))
    }

    pub fn insert(&mut self, key: ElementKey, name: Symbol) {
        if self.places.is_empty() {
            self.places = vec![[0; 3]; CAPACITY];
        }
        self.places[key.place()] = [key.first, key.second, key.stem << 32 | name.index() as u64];
    }
}
