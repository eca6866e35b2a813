//! Finds where a value is in the tables. The assembler and the disassembler share this, so a value
//! is written by value exactly when it reads back to the same place.

use foldhash::HashMap;

use crate::format::{Scope, Tables};

/// The first place of each string, tag, float and name.
#[derive(Default)]
pub(super) struct Index {
    strings: [[HashMap<Vec<u8>, u32>; 2]; 2],
    floats: [HashMap<u64, u32>; 2],
    /// Global strings in lower case.
    names: HashMap<Vec<u8>, u32>,
}

impl Index {
    pub fn note_string(&mut self, scope: Scope, text: &[u8], is_tag: bool, offset: u32) {
        self.strings[scope as usize][usize::from(is_tag)].entry(text.into()).or_insert(offset);
        if scope == Scope::Global && !is_tag {
            self.names.entry(text.to_ascii_lowercase()).or_insert(offset);
        }
    }

    pub fn note_float(&mut self, scope: Scope, value: f64, index: u32) {
        self.floats[scope as usize].entry(value.to_bits()).or_insert(index);
    }

    pub fn string(&self, scope: Scope, text: &[u8], is_tag: bool) -> Option<u32> {
        self.strings[scope as usize][usize::from(is_tag)].get(text).copied()
    }

    pub fn float(&self, scope: Scope, value: f64) -> Option<u32> {
        self.floats[scope as usize].get(&value.to_bits()).copied()
    }

    pub fn name(&self, text: &[u8]) -> Option<u32> {
        self.names.get(&text.to_ascii_lowercase()).copied()
    }
}

/// Tables that are being filled, with their index.
#[derive(Default)]
pub(super) struct Growing {
    pub tables: [Tables; 2],
    pub index: Index,
}

impl Growing {
    /// Appends a string, which is tagged if it has `padding`.
    pub fn push_string(&mut self, scope: Scope, text: &[u8], padding: Option<&[u8]>) -> u32 {
        let tables = &mut self.tables[scope as usize];
        let offset = match padding {
            Some(padding) => tables.push_tag(text, padding),
            None => tables.push_string(text),
        };
        self.index.note_string(scope, text, padding.is_some(), offset);
        offset
    }

    pub fn push_float(&mut self, scope: Scope, value: f64) -> u32 {
        let floats = &mut self.tables[scope as usize].floats;
        let index = floats.len() as u32;
        floats.push(value);
        self.index.note_float(scope, value, index);
        index
    }
}
