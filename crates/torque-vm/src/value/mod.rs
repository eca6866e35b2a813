//! Values. To a script every value is text; a number is printed only when its text is needed.
//!
//! A value is two words, so that it travels in registers. The low byte of the first tells what
//! the other seven hold: a short text, an integer, a float, or nothing if the text is on the heap.

mod text;

use std::rc::Rc;

use opsmith_torque::number::leading_number;

use self::text::Heap;
use crate::number::{
    PLAIN_BELOW, float_text, plain_decimal, plain_integer, rounded, simple_number, through_text,
    to_float, to_integer, to_uint,
};

/// The longest text that a script may make.
pub const MAX_TEXT_BYTES: usize = 16 << 20;

/// The low byte of a text of up to this many bytes is its length.
const SHORT_BYTES: u8 = 7;
const ON_HEAP: u8 = 0x08;
/// The decimal text of an integer.
const INTEGER: u8 = 0x10;
/// The `%g` text, which has no exponent, of a float that reads back as itself.
const DECIMAL: u8 = 0x20;
/// Marks a number that was stored in a variable as such. The integer then reads as an unsigned
/// float, and the float keeps more digits than its text.
const STORED: u8 = 0x40;

/// The value of whatever does not exist.
pub const EMPTY: &Value = &Value::EMPTY;

/// A text, or something that stands for one exactly.
#[derive(Clone, Debug, Default)]
pub struct Value {
    word: u64,
    heap: Option<Rc<Heap>>,
}

impl Value {
    pub const EMPTY: Self = Self { word: 0, heap: None };

    #[inline(always)]
    fn inline(kind: u8, content: i64) -> Self {
        Self { word: (content << 8) as u64 | u64::from(kind), heap: None }
    }

    #[inline(always)]
    fn on_heap(heap: Rc<Heap>) -> Self {
        Self { word: ON_HEAP.into(), heap: Some(heap) }
    }

    #[inline(always)]
    fn kind(&self) -> u8 {
        self.word as u8
    }

    #[inline(always)]
    fn content(&self) -> i64 {
        self.word as i64 >> 8
    }

    /// The text of an integer.
    #[inline(always)]
    pub fn of_integer(value: i32) -> Self {
        Self::inline(INTEGER, value.into())
    }

    /// What a variable holds after an integer is stored in it.
    #[inline(always)]
    pub fn stored_uint(value: u32) -> Self {
        Self::inline(INTEGER | STORED, value.into())
    }

    /// What a variable holds after a float is stored in it.
    #[inline(always)]
    pub fn stored_float(value: f64) -> Self {
        Self::inline(DECIMAL | STORED, (value as f32).to_bits().into())
    }

    /// The text of a float.
    #[inline(always)]
    pub fn of_float(value: f64) -> Self {
        plain_integer(value).map_or_else(|| Self::of_fraction(value), Self::of_integer)
    }

    #[inline(never)]
    fn of_fraction(value: f64) -> Self {
        match plain_decimal(value) {
            Some(decimal) => Self::inline(DECIMAL, decimal.to_bits().into()),
            None => float_text(value).as_bytes().into(),
        }
    }

    /// The text of three floats.
    #[inline]
    pub fn of_vector(parts: [f32; 3]) -> Self {
        match parts.iter().all(|&part| part.is_normal() || part == 0.0) {
            true => Self::on_heap(Rc::new(Heap::Vector(parts.map(through_text)))),
            false => Self::of_floats(&parts),
        }
    }

    /// A literal, read ahead of time if it is exactly the text of a number or a vector.
    pub fn of_literal(text: &[u8]) -> Self {
        let plain = Self::from(text);
        if simple_number(text).is_none() {
            return plain;
        }
        let read = match text.contains(&b' ') {
            true => Self::of_vector(plain.floats()),
            false if text.contains(&b'.') => Self::of_float(leading_number(text)),
            false => Self::of_integer(to_integer(text)),
        };
        if *read.bytes() == *text { read } else { plain }
    }

    /// The text that a variable holding this value gives.
    #[inline(always)]
    pub fn loaded(&self) -> Self {
        if !self.is_stored_number() {
            self.clone()
        } else if self.kind() & INTEGER != 0 {
            Self::of_integer(self.content() as i32)
        } else {
            Self::of_float(self.float().into())
        }
    }

    #[inline(always)]
    pub fn is_stored_number(&self) -> bool {
        self.kind() & STORED != 0
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.word == 0
    }

    /// A word that only this text has, if the value is not on the heap.
    #[inline(always)]
    pub fn identity(&self) -> Option<u64> {
        self.heap.is_none().then_some(self.word)
    }

    /// The integer whose text this is, if it is held as one.
    #[inline(always)]
    pub fn as_integer(&self) -> Option<i32> {
        (self.kind() & INTEGER != 0).then_some(self.content() as i32)
    }

    /// The floats whose text this is, if it is held as a vector.
    #[inline(always)]
    pub fn as_vector(&self) -> Option<[f32; 3]> {
        if let Some(&Heap::Vector(parts)) = self.heap.as_deref() { Some(parts) } else { None }
    }

    /// The value as a float, widened for arithmetic.
    #[inline(always)]
    pub fn number(&self) -> f64 {
        if self.kind() & INTEGER != 0 { rounded(self.content()) } else { self.float().into() }
    }

    /// The value as a float.
    #[inline(always)]
    pub fn float(&self) -> f32 {
        if self.kind() & DECIMAL != 0 {
            f32::from_bits(self.content() as u32)
        } else if self.kind() & INTEGER != 0 {
            self.content() as f32
        } else {
            self.parsed_float()
        }
    }

    #[cold]
    #[inline(never)]
    fn parsed_float(&self) -> f32 {
        match self.as_vector() {
            _ if self.is_empty() => 0.0,
            Some([first, ..]) => first,
            None => to_float(&self.bytes()),
        }
    }

    /// The integer that a variable holding this value gives: that of its float.
    #[inline(always)]
    pub fn variable_uint(&self) -> u32 {
        match self.as_integer() {
            Some(value) if self.is_stored_number() || value.unsigned_abs() < PLAIN_BELOW => {
                value as u32
            }
            _ => to_uint(self.float().into()),
        }
    }

    /// The integer that the text starts with.
    #[inline(always)]
    pub fn integer(&self) -> i32 {
        self.as_integer().unwrap_or_else(|| self.parsed_integer())
    }

    #[inline(never)]
    fn parsed_integer(&self) -> i32 {
        if self.kind() == DECIMAL { self.float() as i32 } else { to_integer(&self.bytes()) }
    }

    /// Whether the text is `true` or a number other than zero.
    pub fn is_true(&self) -> bool {
        self.float() != 0.0 || self.bytes().eq_ignore_ascii_case(b"true")
    }

    /// The numbers that the text starts with, then zeros.
    #[inline]
    pub fn vector(&self) -> [f32; 3] {
        self.as_vector().unwrap_or_else(|| self.floats())
    }

    /// The numbers that the text starts with, then zeros, as `sscanf` reads them.
    pub fn floats<const N: usize>(&self) -> [f32; N] {
        let (text, mut parts) = (self.bytes(), [0.0; N]);
        let mut rest = &*text;
        for part in &mut parts {
            rest = rest.trim_ascii_start();
            let is_numeric = |byte: &&u8| byte.is_ascii_digit() || b"+-.eE".contains(byte);
            let (value, length) = simple_number(rest)
                .unwrap_or_else(|| (to_float(rest), rest.iter().take_while(is_numeric).count()));
            (*part, rest) = (value, &rest[length..]);
        }
        parts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_behaves_as_its_text() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..20_000 {
            let mut number =
                || f64::from(random.i32(..) >> random.u32(..32)) / 10_f64.powi(random.i32(0..12));
            let (single, parts) = (number(), [(); 3].map(|()| number() as f32));
            let pairs = [
                (Value::of_float(single), float_text(single).as_bytes().into()),
                (Value::of_vector(parts), Value::of_floats(&parts)),
                (Value::of_integer(single as i32), (single as i32).to_string().as_bytes().into()),
            ];
            for (lazy, text) in pairs {
                let views = |value: &Value| {
                    let mut appended = Vec::new();
                    value.append_to(&mut appended);
                    let numbers = (value.float(), value.integer(), value.variable_uint());
                    (value.to_bstring(), appended, numbers, value.vector())
                };
                assert_eq!(views(&lazy), views(&text));
            }
        }
    }
}
