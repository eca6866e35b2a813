//! Writes a file.

use super::read::LONG_WORD;
use super::{Dso, Tables, apply_key};

impl Dso {
    /// The bytes of the file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let table_bytes = |tables: &Tables| 8 + tables.strings.len() + 8 * tables.floats.len();
        let mut out = Vec::with_capacity(
            table_bytes(&self.global)
                + table_bytes(&self.function)
                + (12 + 2 * self.code.len() + 8 * self.lines.len())
                + self.names.byte_count(),
        );
        put(&mut out, self.target.version);
        self.put_strings(&mut out, &self.global);
        if self.target.strings_first {
            self.put_strings(&mut out, &self.function);
        }
        put_floats(&mut out, &self.global);
        if !self.target.strings_first {
            self.put_strings(&mut out, &self.function);
        }
        put_floats(&mut out, &self.function);
        put(&mut out, self.code.len() as u32);
        put(&mut out, self.lines.len() as u32);
        put_code(&mut out, &self.code);
        for pair in &self.lines {
            put(&mut out, pair.line);
            put(&mut out, pair.address);
        }
        put(&mut out, self.names.entries().len() as u32);
        for (offset, addresses) in self.names.entries() {
            put(&mut out, offset);
            put(&mut out, addresses.len() as u32);
            addresses.iter().for_each(|&address| put(&mut out, address));
        }
        out.extend_from_slice(&self.trailer);
        out
    }

    fn put_strings(&self, out: &mut Vec<u8>, tables: &Tables) {
        put(out, tables.strings.len() as u32);
        let start = out.len();
        out.extend_from_slice(&tables.strings);
        apply_key(&mut out[start..], self.target.string_key);
    }
}

#[inline]
fn put(out: &mut Vec<u8>, word: u32) {
    out.extend_from_slice(&word.to_le_bytes());
}

fn put_floats(out: &mut Vec<u8>, tables: &Tables) {
    put(out, tables.floats.len() as u32);
    tables.floats.iter().for_each(|float| out.extend_from_slice(&float.to_le_bytes()));
}

/// Short and long words alternate unpredictably, so both forms are written and the cursor chooses.
fn put_code(out: &mut Vec<u8>, code: &[u32]) {
    const BATCH: usize = 128;
    let mut buffer = [0; 5 * BATCH];
    for words in code.chunks(BATCH) {
        let mut length = 0;
        for &word in words {
            let place = &mut buffer[length..length + 5];
            place[0] = word.min(LONG_WORD.into()) as u8;
            place[1..].copy_from_slice(&word.to_le_bytes());
            length += if word < LONG_WORD.into() { 1 } else { 5 };
        }
        out.extend_from_slice(&buffer[..length]);
    }
}
