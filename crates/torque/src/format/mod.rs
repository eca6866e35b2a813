//! The DSO file: four tables, code, line pairs and the name table.

mod code;
mod decode;
mod names;
mod read;
mod write;

pub use code::{Code, Instruction, NO_NAME};
pub use decode::CodeFault;
pub use names::{NameTable, NameUse};

use crate::Target;

/// The room that a tagged string takes at least, with its NUL. The engine writes the tag's number
/// over it.
pub const MIN_TAG_BYTES: usize = 7;

/// A compiled file, field by field. Reading one and writing it gives the same bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct Dso {
    /// The game that it is for.
    pub target: &'static Target,
    /// Every name, and the literals of file scope.
    pub global: Tables,
    /// The literals inside functions.
    pub function: Tables,
    /// The code, in the target's numbering, with zero for every name.
    pub code: Vec<u32>,
    /// Where statements start, in address order.
    pub lines: Vec<LinePair>,
    /// Which name goes where.
    pub names: NameTable,
    /// Bytes after the name table, which the game ignores.
    pub trailer: Vec<u8>,
}

/// Which pair of tables an instruction's literals are in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// Outside every function.
    Global,
    /// Inside a function.
    Function,
}

impl Scope {
    /// Both scopes, in the order of the file.
    pub const ALL: [Self; 2] = [Self::Global, Self::Function];

    /// The lower-case name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Global => "global",
            Self::Function => "function",
        }
    }

    /// The scope with this [name](Self::name).
    pub fn named(name: &[u8]) -> Option<Self> {
        Self::ALL.into_iter().find(|scope| scope.name().as_bytes() == name)
    }
}

/// The strings and floats of one scope.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tables {
    /// NUL-ended strings, back to back, with any XOR key taken off.
    pub strings: Vec<u8>,
    /// The floats.
    pub floats: Vec<f64>,
}

impl Tables {
    /// The string at a byte offset, without its NUL; empty at or past the end, as for the engine.
    #[inline]
    pub fn string(&self, offset: u32) -> &[u8] {
        let rest = self.strings.get(offset as usize..).unwrap_or_default();
        &rest[..memchr::memchr(0, rest).unwrap_or(rest.len())]
    }

    /// Appends a string and gives its offset.
    #[inline]
    pub fn push_string(&mut self, text: &[u8]) -> u32 {
        let offset = self.strings.len() as u32;
        self.strings.extend_from_slice(text);
        self.strings.push(0);
        offset
    }

    /// Appends a tagged string and gives its offset. Spare bytes come from `padding`, then are zero.
    pub fn push_tag(&mut self, text: &[u8], padding: &[u8]) -> u32 {
        let offset = self.push_string(text);
        let spare = MIN_TAG_BYTES.saturating_sub(text.len() + 1);
        self.strings.extend(padding.iter().chain(std::iter::repeat(&0)).take(spare));
        offset
    }
}

/// One item of a string table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StringEntry<'a> {
    /// Its byte offset.
    pub offset: u32,
    /// Its text.
    pub text: &'a [u8],
    /// For a tagged string, the spare bytes after its NUL, which the engine left uninitialised.
    pub padding: Option<&'a [u8]>,
    /// Whether code loads it as a literal, tagged or not.
    pub is_literal: bool,
}

/// The source line of the statement that starts at an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinePair {
    /// The line, counted from 1.
    pub line: u32,
    /// The address.
    pub address: u32,
}

impl Dso {
    /// The tables of a scope.
    #[inline]
    pub fn tables(&self, scope: Scope) -> &Tables {
        match scope {
            Scope::Global => &self.global,
            Scope::Function => &self.function,
        }
    }

    /// The text of a name operand of [`Code`]; `None` for no name, and empty for a lost one.
    pub fn name(&self, operand: u32) -> Option<&[u8]> {
        (operand != NO_NAME).then(|| self.global.string(operand))
    }

    /// Whether a name operand is a parameter whose text the compiler did not store.
    pub fn is_lost(&self, operand: u32) -> bool {
        operand != NO_NAME && operand as usize >= self.global.strings.len()
    }

    /// The line pairs of a range of addresses.
    pub fn pairs_in(&self, addresses: std::ops::Range<u32>) -> &[LinePair] {
        let before = |address| self.lines.partition_point(|pair| pair.address < address);
        &self.lines[before(addresses.start)..before(addresses.end)]
    }

    /// The line of the statement that an address belongs to, going by the nearest pair before it.
    pub fn line_at(&self, address: u32) -> Option<u32> {
        let after = self.lines.partition_point(|pair| pair.address <= address);
        Some(self.lines[after.checked_sub(1)?].line)
    }
}

/// Applies or removes a repeating XOR key; an empty key changes nothing.
fn apply_key(strings: &mut [u8], key: &[u8]) {
    strings.iter_mut().zip(key.iter().cycle()).for_each(|(byte, mask)| *byte ^= mask);
}
