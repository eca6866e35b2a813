//! The text of values.

use std::ops::Deref;
use std::rc::Rc;

use bstr::BString;

use super::{DECIMAL, INTEGER, SHORT_BYTES, Value};
use crate::number::{float_text, plain_integer};

/// The longest text that takes one allocation, and not two.
const MEDIUM_BYTES: usize = 70;
/// Room for the text of any number or vector.
const PRINTED_BYTES: usize = 40;

#[derive(Debug)]
pub enum Heap {
    /// `%g %g %g` of floats that read back as themselves.
    Vector([f32; 3]),
    Medium(u8, [u8; MEDIUM_BYTES]),
    Long(Vec<u8>),
}

/// The text of a value.
pub enum Bytes<'a> {
    Borrowed(&'a [u8]),
    Printed(usize, [u8; PRINTED_BYTES]),
}

impl Deref for Bytes<'_> {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Borrowed(bytes) => bytes,
            Self::Printed(length, bytes) => &bytes[..*length],
        }
    }
}

impl From<&[u8]> for Value {
    #[inline]
    fn from(text: &[u8]) -> Self {
        // Two overlapping reads cover a short text, whatever its length.
        let word = match (text.len(), text.first_chunk(), text.last_chunk()) {
            (length @ ..8, Some(&first), Some(&last)) => {
                let [first, last] = [first, last].map(|bytes| i64::from(u32::from_le_bytes(bytes)));
                first | last << (8 * (length - 4))
            }
            (..8, ..) => text.iter().rfold(0, |word, &byte| word << 8 | i64::from(byte)),
            _ => return Self::of_longer(text),
        };
        Self::inline(text.len() as u8, word)
    }
}

impl Value {
    #[inline(never)]
    fn of_longer(text: &[u8]) -> Self {
        Self::of_parts(&[text])
    }

    /// The text of some parts, one after another.
    #[inline(always)]
    pub fn of_parts(parts: &[&[u8]]) -> Self {
        let length = parts.iter().map(|part| part.len()).sum::<usize>();
        if length <= SHORT_BYTES.into() {
            let bytes = parts.iter().copied().flatten();
            return Self::inline(
                length as u8,
                bytes.rfold(0, |word, &byte| word << 8 | i64::from(byte)),
            );
        }
        if length > MEDIUM_BYTES {
            return Self::on_heap(Rc::new(Heap::Long(parts.concat())));
        }
        let mut heap = Rc::new(Heap::Medium(length as u8, [0; MEDIUM_BYTES]));
        if let Some(Heap::Medium(_, bytes)) = Rc::get_mut(&mut heap) {
            let mut start = 0;
            for part in parts {
                bytes[start..][..part.len()].copy_from_slice(part);
                start += part.len();
            }
        }
        Self::on_heap(heap)
    }

    /// The text of floats, with spaces between them.
    pub fn of_floats(parts: &[f32]) -> Self {
        let mut text = Vec::new();
        print_floats(parts, |bytes| text.extend_from_slice(bytes));
        text[..].into()
    }

    /// The text.
    #[inline(always)]
    pub fn bytes(&self) -> Bytes<'_> {
        let mut buffer = [0; PRINTED_BYTES];
        match self.heap.as_deref() {
            Some(Heap::Medium(length, bytes)) => Bytes::Borrowed(&bytes[..usize::from(*length)]),
            Some(Heap::Long(bytes)) => Bytes::Borrowed(bytes),
            _ if self.kind() <= SHORT_BYTES => {
                buffer[..8].copy_from_slice(&self.content().to_le_bytes());
                Bytes::Printed(self.kind().into(), buffer)
            }
            _ => Bytes::Printed(self.print_into(&mut buffer), buffer),
        }
    }

    #[inline(never)]
    fn print_into(&self, buffer: &mut [u8; PRINTED_BYTES]) -> usize {
        let mut length = 0;
        self.print_number(|bytes| {
            buffer[length..][..bytes.len()].copy_from_slice(bytes);
            length += bytes.len();
        });
        length
    }

    fn print_number(&self, mut put: impl FnMut(&[u8])) {
        match (self.as_integer(), self.as_vector()) {
            (Some(value), _) => put(itoa::Buffer::new().format(value).as_bytes()),
            (_, Some(parts)) => print_floats(&parts, put),
            _ => print_floats(&[self.float()], put),
        }
    }

    /// Appends the text.
    #[inline]
    pub fn append_to(&self, out: &mut Vec<u8>) {
        if self.kind() <= SHORT_BYTES {
            return append_word(self.content() as u64, self.kind().into(), out);
        }
        let whole = match self.kind() & (INTEGER | DECIMAL) {
            DECIMAL => plain_integer(self.float().into()),
            _ => self.as_integer(),
        };
        match (whole, self.heap.as_deref()) {
            (Some(small @ 0..100_000_000), _) => append_digits(small as u32, out),
            (_, Some(Heap::Medium(..) | Heap::Long(_))) => out.extend_from_slice(&self.bytes()),
            _ => self.print_number(|bytes| out.extend_from_slice(bytes)),
        }
    }

    /// Adds to a long text that nothing else holds, without copying it; false for any other.
    #[inline]
    pub fn extend_in_place(&mut self, more: &[u8]) -> bool {
        let Some(Heap::Long(text)) = self.heap.as_mut().and_then(Rc::get_mut) else { return false };
        text.extend_from_slice(more);
        true
    }

    /// The text with its letters changed in place.
    pub fn with_case(&self, change: impl Fn(&mut [u8])) -> Self {
        let mut copy = Self::from(&*self.bytes());
        match copy.heap.as_mut().and_then(Rc::get_mut) {
            Some(Heap::Medium(_, bytes)) => change(bytes),
            Some(Heap::Long(bytes)) => change(bytes),
            _ => {
                let mut bytes = copy.word.to_le_bytes();
                change(&mut bytes[1..]);
                copy.word = u64::from_le_bytes(bytes);
            }
        }
        copy
    }

    /// Whether two texts are equal but for letter case.
    #[inline(always)]
    pub fn is_same_text(&self, other: &Self) -> bool {
        /// The bits of a short text that letter case does not change.
        const CASELESS: u64 = !0x2020_2020_2020_2000;
        let is_both = |test: fn(u8) -> bool| test(self.kind()) && test(other.kind());
        if self.is_empty() || other.is_empty() || is_both(|kind| kind == INTEGER) {
            self.word == other.word
        } else if is_both(|kind| kind <= SHORT_BYTES) && (self.word ^ other.word) & CASELESS != 0 {
            false
        } else {
            self.has_same_bytes(other)
        }
    }

    #[inline(never)]
    fn has_same_bytes(&self, other: &Self) -> bool {
        self.bytes().eq_ignore_ascii_case(&other.bytes())
    }

    /// The length of a long text, and 0 for any other.
    #[inline(always)]
    pub fn long_length(&self) -> usize {
        if let Some(Heap::Long(bytes)) = self.heap.as_deref() { bytes.len() } else { 0 }
    }

    /// The bytes that the value takes, with its share of what others hold too.
    pub fn memory(&self) -> usize {
        let share = |heap| {
            (size_of::<Self>() + size_of::<Heap>() + self.long_length()) / Rc::strong_count(heap)
        };
        size_of::<Self>() + self.heap.as_ref().map_or(0, share)
    }

    pub fn to_bstring(&self) -> BString {
        self.bytes().to_vec().into()
    }
}

/// Appends the first bytes of a word. A copy of fixed length needs no call.
#[inline(always)]
fn append_word(word: u64, length: usize, out: &mut Vec<u8>) {
    let end = out.len() + length;
    out.extend_from_slice(&word.to_le_bytes());
    out.truncate(end);
}

/// Appends a number of at most eight digits.
#[inline(always)]
fn append_digits(mut rest: u32, out: &mut Vec<u8>) {
    let (mut word, mut length) = (0, 0);
    while rest > 0 || length == 0 {
        word = word << 8 | u64::from(u32::from(b'0') + rest % 10);
        (rest, length) = (rest / 10, length + 1);
    }
    append_word(word, length, out);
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
