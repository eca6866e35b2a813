//! Values. To a script every value is text; a number is printed only when its text is needed.

use std::ops::Deref;
use std::rc::Rc;

use bstr::BString;
use opsmith_torque::number::{leading_number, truncate};

use crate::number::{
    PLAIN_BELOW, float_text, plain_decimal, plain_integer, simple_number, through_text, to_float,
    to_integer,
};

/// The longest text that a script may make.
pub const MAX_TEXT_BYTES: usize = 16 << 20;
/// The longest text that is held without allocation.
const SHORT_BYTES: usize = 22;
/// Room for the text of any number or vector.
const PRINTED_BYTES: usize = 47;

/// The value of whatever does not exist.
pub const EMPTY: &Value = &Value::Empty;

/// A text, or something that stands for one exactly.
#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Empty,
    /// The decimal text of an integer.
    Integer(i32),
    /// The `%g` text, which has no exponent, of a float that reads back as itself.
    Decimal(f32),
    /// An integer stored in a variable, which reads as an unsigned float.
    StoredUint(u32),
    /// A float stored in a variable, which keeps more digits than its text.
    StoredFloat(f32),
    /// `%g %g %g` of floats that read back as themselves.
    Vector([f32; 3]),
    Short(u8, [u8; SHORT_BYTES]),
    Long(Rc<[u8]>),
}

/// The text of a value.
pub enum Bytes<'a> {
    Borrowed(&'a [u8]),
    Printed(u8, [u8; PRINTED_BYTES]),
}

impl Deref for Bytes<'_> {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Borrowed(bytes) => bytes,
            Self::Printed(length, bytes) => &bytes[..usize::from(*length)],
        }
    }
}

impl From<&[u8]> for Value {
    #[inline]
    fn from(text: &[u8]) -> Self {
        match text.len() {
            0 => Self::Empty,
            length @ ..=SHORT_BYTES => {
                let mut bytes = [0; SHORT_BYTES];
                bytes[..length].copy_from_slice(text);
                Self::Short(length as u8, bytes)
            }
            _ => Self::Long(text.into()),
        }
    }
}

impl Value {
    /// The text of a float.
    #[inline]
    pub fn of_float(value: f64) -> Self {
        plain_integer(value).map_or_else(|| Self::of_fraction(value), Self::Integer)
    }

    #[inline(never)]
    fn of_fraction(value: f64) -> Self {
        plain_decimal(value).map_or_else(|| float_text(value).as_bytes().into(), Self::Decimal)
    }

    /// The text of three floats.
    #[inline]
    pub fn of_vector(parts: [f32; 3]) -> Self {
        match parts.iter().all(|&part| part.is_normal() || part == 0.0) {
            true => Self::Vector(parts.map(through_text)),
            false => Self::of_floats(&parts),
        }
    }

    /// The text of floats, with spaces between them.
    pub fn of_floats(parts: &[f32]) -> Self {
        let mut text = Vec::new();
        print_floats(parts, |bytes| text.extend_from_slice(bytes));
        text[..].into()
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
            false => Self::Integer(to_integer(text)),
        };
        if *read.bytes() == *text { read } else { plain }
    }

    /// The text that a variable holding this value gives.
    #[inline(always)]
    pub fn loaded(&self) -> Self {
        match *self {
            Self::Integer(value) => Self::Integer(value),
            Self::StoredUint(value) => Self::Integer(value as i32),
            Self::StoredFloat(value) => Self::of_float(value.into()),
            _ => self.clone(),
        }
    }

    /// Assigns, with no call to drop the old value unless it owns memory.
    #[inline(always)]
    pub fn set(&mut self, value: Self) {
        if matches!(self, Self::Long(_)) {
            *self = value;
        } else {
            std::mem::forget(std::mem::replace(self, value));
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }

    /// The value as a float.
    #[inline(always)]
    pub fn float(&self) -> f32 {
        if let Self::StoredFloat(value) | Self::Decimal(value) = *self {
            value
        } else if let Self::Integer(value) = *self {
            value as f32
        } else if let Self::StoredUint(value) = *self {
            value as f32
        } else {
            self.parsed_float()
        }
    }

    #[inline(never)]
    fn parsed_float(&self) -> f32 {
        match self {
            Self::Empty => 0.0,
            Self::Vector([first, ..]) => *first,
            _ => to_float(&self.bytes()),
        }
    }

    /// The integer that a variable holding this value gives: that of its float.
    #[inline(always)]
    pub fn variable_uint(&self) -> u32 {
        match *self {
            Self::StoredUint(value) => value,
            Self::Integer(value) if value.unsigned_abs() < PLAIN_BELOW => value as u32,
            _ => truncate(self.float().into()),
        }
    }

    /// The integer that the text starts with.
    #[inline]
    pub fn integer(&self) -> i32 {
        match *self {
            Self::Integer(value) => value,
            Self::Decimal(value) => value as i32,
            _ => to_integer(&self.bytes()),
        }
    }

    /// Whether the text is `true` or a number other than zero.
    pub fn is_true(&self) -> bool {
        self.float() != 0.0 || self.bytes().eq_ignore_ascii_case(b"true")
    }

    /// The numbers that the text starts with, then zeros.
    #[inline]
    pub fn vector(&self) -> [f32; 3] {
        if let Self::Vector(parts) = self { *parts } else { self.floats() }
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

    /// The text.
    #[inline]
    pub fn bytes(&self) -> Bytes<'_> {
        match self {
            Self::Empty => Bytes::Borrowed(&[]),
            Self::Short(length, bytes) => Bytes::Borrowed(&bytes[..usize::from(*length)]),
            Self::Long(bytes) => Bytes::Borrowed(bytes),
            _ => self.printed(),
        }
    }

    #[inline(never)]
    fn printed(&self) -> Bytes<'static> {
        let (mut length, mut buffer) = (0, [0; PRINTED_BYTES]);
        self.print(|bytes| {
            buffer[length..][..bytes.len()].copy_from_slice(bytes);
            length += bytes.len();
        });
        Bytes::Printed(length as u8, buffer)
    }

    /// Appends the text.
    #[inline]
    pub fn append_to(&self, out: &mut Vec<u8>) {
        match *self {
            // A copy of fixed length needs no call.
            Self::Short(length, ref bytes) => {
                let end = out.len() + usize::from(length);
                out.extend_from_slice(bytes);
                out.truncate(end);
            }
            Self::Integer(value) => append_integer(value, out),
            Self::StoredUint(value) => append_integer(value as i32, out),
            Self::StoredFloat(value) if let Some(whole) = plain_integer(value.into()) => {
                append_integer(whole, out);
            }
            _ => self.print(|bytes| out.extend_from_slice(bytes)),
        }
    }

    fn print(&self, mut put: impl FnMut(&[u8])) {
        match self {
            Self::Empty => {}
            Self::Integer(value) => put(itoa::Buffer::new().format(*value).as_bytes()),
            Self::StoredUint(value) => put(itoa::Buffer::new().format(*value as i32).as_bytes()),
            Self::Decimal(value) | Self::StoredFloat(value) => print_floats(&[*value], put),
            Self::Vector(parts) => print_floats(parts, put),
            Self::Short(length, bytes) => put(&bytes[..usize::from(*length)]),
            Self::Long(bytes) => put(bytes),
        }
    }

    /// The text with its letters changed in place.
    pub fn with_case(&self, change: fn(&mut [u8])) -> Self {
        let mut copy = Self::from(&*self.bytes());
        match &mut copy {
            Self::Short(_, bytes) => change(bytes),
            Self::Long(bytes) => change(Rc::make_mut(bytes)),
            _ => {}
        }
        copy
    }

    /// Whether two texts are equal but for letter case.
    #[inline]
    pub fn is_same_text(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Integer(left), Self::Integer(right)) => left == right,
            (Self::Empty, value) | (value, Self::Empty) => value.is_empty(),
            _ => self.bytes().eq_ignore_ascii_case(&other.bytes()),
        }
    }

    /// The length of a text that is too long to be held in the value itself, else 0.
    #[inline]
    pub fn long_length(&self) -> usize {
        if let Self::Long(bytes) = self { bytes.len() } else { 0 }
    }

    /// The bytes that the value takes, with its share of a text that others hold too.
    pub fn memory(&self) -> usize {
        let shared = if let Self::Long(text) = self { Rc::strong_count(text) } else { 1 };
        size_of::<Self>() + self.long_length() / shared
    }

    pub fn to_bstring(&self) -> BString {
        self.bytes().to_vec().into()
    }
}

#[inline]
fn append_integer(value: i32, out: &mut Vec<u8>) {
    // The digits of a small number are gathered in a word, and copied with a fixed length.
    let (mut rest @ 0..100_000_000, mut word, mut end) = (value as u32, 0_u64, out.len()) else {
        return out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
    };
    loop {
        word = word << 8 | u64::from(u32::from(b'0') + rest % 10);
        (rest, end) = (rest / 10, end + 1);
        if rest == 0 {
            break;
        }
    }
    out.extend_from_slice(&word.to_le_bytes());
    out.truncate(end);
}

fn print_floats(parts: &[f32], mut put: impl FnMut(&[u8])) {
    for (index, &part) in parts.iter().enumerate() {
        if index > 0 {
            put(b" ");
        }
        match plain_integer(part.into()) {
            Some(whole) => put(itoa::Buffer::new().format(whole).as_bytes()),
            None => put(float_text(part.into()).as_bytes()),
        }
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
                (Value::Integer(single as i32), (single as i32).to_string().as_bytes().into()),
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
