//! Tagged strings, which travel as numbers.

use foldhash::HashMap;

use crate::value::Value;

/// The byte in front of a tag's number.
pub const TAG_MARK: u8 = 1;

#[derive(Clone, Debug, Default)]
pub struct Tags {
    /// The text of each tag from 1 on, and how many holders it has.
    entries: Vec<(Value, u64)>,
    numbers: HashMap<Vec<u8>, u32>,
    free: Vec<u32>,
}

impl Tags {
    /// The number of a text, which gains a holder.
    pub fn add(&mut self, text: &[u8]) -> u32 {
        let number = self.numbers.get(text).copied().unwrap_or_else(|| {
            let number = self.free.pop().unwrap_or_else(|| {
                self.entries.push(Default::default());
                self.entries.len() as u32
            });
            self.entries[number as usize - 1].0 = text.into();
            self.numbers.insert(text.to_vec(), number);
            number
        });
        self.entries[number as usize - 1].1 += 1;
        number
    }

    pub fn text(&self, number: u32) -> Value {
        let entry = self.entries.get(number.wrapping_sub(1) as usize);
        entry.map(|(text, _)| text.clone()).unwrap_or_default()
    }

    /// Takes a holder from a tag; with its last one, its number becomes free.
    pub fn remove(&mut self, number: u32) {
        let entry = self.entries.get_mut(number.wrapping_sub(1) as usize);
        let Some((text, holders @ 1..)) = entry else { return };
        *holders -= 1;
        if *holders == 0 {
            self.numbers.remove(&*std::mem::take(text).bytes());
            self.free.push(number);
        }
    }

    pub fn memory(&self) -> usize {
        self.entries.iter().map(|(text, _)| 3 * text.memory()).sum()
    }
}

/// The value that stands for a tag in scripts.
pub fn tag_value(number: u32) -> Value {
    let mut digits = itoa::Buffer::new();
    let (digits, mut text) = (digits.format(number).as_bytes(), [TAG_MARK; 11]);
    text[1..=digits.len()].copy_from_slice(digits);
    text[..=digits.len()].into()
}
