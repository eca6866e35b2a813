//! Splits text into tokens. This cannot fail: what is no token is [`Kind::Stray`].

use std::sync::Arc;

use opsmith_base::{SourceFile, Span};
use wide::i8x16;

use super::token::{KEYWORDS, Kind, Place, Token};

/// A file with its tokens. A header that many files include is lexed once.
#[derive(Debug)]
pub struct Lexed {
    /// The file.
    pub file: Arc<SourceFile>,
    /// Its tokens, without comments, ending with [`Kind::End`].
    pub tokens: Vec<Token>,
    /// Whether it has a `#`, and so needs the preprocessor.
    pub has_hash: bool,
}

impl Lexed {
    /// Lexes a file.
    pub fn new(file: Arc<SourceFile>) -> Self {
        let text = file.text();
        let mut tokens = Vec::with_capacity(text.len() / 3 + 8);
        let (mut rest, mut starts_line) = (text, true);
        while let [byte, after @ ..] = rest {
            let at = text.len() - rest.len();
            let (kind, length) = match CLASSES[usize::from(*byte)] {
                Class::Letter => word(rest),
                Class::Digit => (Kind::Number, number(rest)),
                Class::Alone(kind) => (kind, 1),
                Class::Blank => {
                    rest = after;
                    continue;
                }
                Class::LineEnd => {
                    starts_line = true;
                    rest = &after[leading(after, |bytes| {
                        within(bytes, b'\t', b'\r') | bytes.simd_eq(splat(b' '))
                    })..];
                    continue;
                }
                Class::Other => match other(rest) {
                    (Some(kind), length) => (kind, length),
                    (None, length) => {
                        rest = &rest[length..];
                        continue;
                    }
                },
            };
            let place = Place { origin: 0, span: Span::new(at, at + length) };
            tokens.push(Token { kind, starts_line, is_painted: false, place });
            starts_line = false;
            rest = match &rest[length..] {
                [b' ', after @ ..] | after => after,
            };
        }
        tokens.push(Token::end(Place { origin: 0, span: Span::new(text.len(), text.len()) }));
        let has_hash = memchr::memchr(b'#', text).is_some();
        Self { file, tokens, has_hash }
    }

    /// The tokens without the one that ends them.
    pub fn content(&self) -> &[Token] {
        &self.tokens[..self.tokens.len() - 1]
    }
}

/// Whether a word can name a piece or a variable.
pub fn is_name(text: &[u8]) -> bool {
    keyword(text, text.len()).is_none_or(Kind::is_name)
}

/// What a token's first byte tells.
#[derive(Clone, Copy)]
enum Class {
    Letter,
    Digit,
    Blank,
    LineEnd,
    /// A sign that begins no longer one.
    Alone(Kind),
    Other,
}

static CLASSES: [Class; 256] = {
    let mut classes = [Class::Other; 256];
    let mut byte = 0;
    while byte < 128 {
        classes[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => Class::Letter,
            b'0'..=b'9' => Class::Digit,
            b' ' | b'\t' | 0x0B | 0x0C => Class::Blank,
            b'\r' | b'\n' => Class::LineEnd,
            b'(' => Class::Alone(Kind::OpenParen),
            b')' => Class::Alone(Kind::CloseParen),
            b'{' => Class::Alone(Kind::OpenBrace),
            b'}' => Class::Alone(Kind::CloseBrace),
            b',' => Class::Alone(Kind::Comma),
            b';' => Class::Alone(Kind::Semicolon),
            _ => Class::Other,
        };
        byte += 1;
    }
    classes
};

#[inline]
fn splat(byte: u8) -> i8x16 {
    i8x16::splat(byte as i8)
}

/// The first bytes of a text, with zeros after its end.
#[inline]
const fn window(text: &[u8]) -> [u8; KEY_BYTES] {
    match text.first_chunk() {
        Some(bytes) => *bytes,
        None => {
            let mut padded = [0; KEY_BYTES];
            padded.split_at_mut(text.len()).0.copy_from_slice(text);
            padded
        }
    }
}

/// How many bytes at the start pass a test, which 0 must fail. Testing 16 at once spares the
/// processor a wrong guess at the end of each token.
#[inline]
fn leading(text: &[u8], test: impl Fn(i8x16) -> i8x16) -> usize {
    let mut count = 0;
    loop {
        let passed = test(i8x16::from_array(window(&text[count..]).map(|byte| byte as i8)))
            .to_bitmask()
            .trailing_ones() as usize;
        count += passed;
        if passed < KEY_BYTES {
            return count;
        }
    }
}

#[inline]
fn within(bytes: i8x16, first: u8, last: u8) -> i8x16 {
    bytes.simd_gt(splat(first - 1)) & bytes.simd_lt(splat(last + 1))
}

#[inline]
fn word_bytes(bytes: i8x16) -> i8x16 {
    within(bytes | splat(0x20), b'a', b'z') | within(bytes, b'0', b'9') | bytes.simd_eq(splat(b'_'))
}

#[inline]
fn run(text: &[u8], holds: impl Fn(u8) -> bool) -> usize {
    text.iter().position(|&byte| !holds(byte)).unwrap_or(text.len())
}

#[inline]
fn is_word_byte(byte: u8) -> bool {
    matches!(CLASSES[usize::from(byte)], Class::Letter | Class::Digit)
}

#[inline]
fn number(text: &[u8]) -> usize {
    leading(text, |bytes| word_bytes(bytes) | bytes.simd_eq(splat(b'.')))
}

/// A name, or the longest keyword: some have hyphens.
#[inline(always)]
fn word(text: &[u8]) -> (Kind, usize) {
    let length = leading(text, word_bytes);
    let hyphenated = (text.get(length) == Some(&b'-')).then(|| hyphenated_keyword(text, length));
    hyphenated.flatten().unwrap_or_else(|| (keyword(text, length).unwrap_or(Kind::Name), length))
}

fn hyphenated_keyword(text: &[u8], mut end: usize) -> Option<(Kind, usize)> {
    let mut longest = None;
    while end < KEY_BYTES && text.get(end) == Some(&b'-') {
        end += 1 + leading(&text[end + 1..], word_bytes);
        longest = keyword(text, end).map(|kind| (kind, end)).or(longest);
    }
    longest
}

/// What starts with any other byte. Comments and line continuations have no kind.
fn other(text: &[u8]) -> (Option<Kind>, usize) {
    let line = || memchr::memchr2(b'\r', b'\n', text).unwrap_or(text.len());
    let found = match text {
        [b'<', ..] => scaled(text, b'>').map(|length| (Kind::Angle, length)),
        [b'[', ..] => scaled(text, b']').map(|length| (Kind::Length, length)),
        [b'/', b'/', ..] => return (None, line()),
        [b'/', b'*', rest @ ..] => match memchr::memmem::find(rest, b"*/") {
            Some(end) => return (None, end + 4),
            None => Some((Kind::OpenComment, text.len())),
        },
        [b'\\', rest @ ..] => {
            let blanks = run(rest, |byte| byte == b' ' || byte == b'\t');
            match rest[blanks..] {
                [b'\r', b'\n', ..] => return (None, blanks + 3),
                [b'\r' | b'\n', ..] => return (None, blanks + 2),
                [] => return (None, blanks + 1),
                _ => None,
            }
        }
        [b'"', ..] => Some(string(text)),
        [b'.', b'0'..=b'9', ..] => Some((Kind::Number, number(text))),
        [b'.', next, ..] if is_word_byte(*next) => {
            Some((Kind::Directive, 1 + run(&text[1..], is_word_byte)))
        }
        [0x80..=0xFF, ..] => Some((Kind::Stray, run(text, |byte| !byte.is_ascii()))),
        _ => None,
    };
    let (kind, length) = found.or_else(|| sign(text)).unwrap_or((Kind::Stray, 1));
    (Some(kind), length)
}

/// The length of the comment or line continuation that starts a text.
pub fn skipped(text: &[u8]) -> usize {
    other(text).1
}

/// The longest sign.
fn sign(text: &[u8]) -> Option<(Kind, usize)> {
    let is_sign_byte = |byte| matches!(CLASSES[usize::from(byte)], Class::Other);
    match *text {
        [first, second, ..] if !is_sign_byte(second) => Some((Kind::of_sign(&[first])?, 1)),
        _ => (1..=text.len().min(4))
            .rev()
            .find_map(|length| Some((Kind::of_sign(&text[..length])?, length))),
    }
}

/// The length of a plain scaled literal. In `a<1>b` the signs are operators.
#[inline]
fn scaled(text: &[u8], close: u8) -> Option<usize> {
    let start = 1 + usize::from(text.get(1) == Some(&b'-'));
    let end = start
        + leading(&text[start..], |bytes| within(bytes, b'0', b'9') | bytes.simd_eq(splat(b'.')));
    let is_operator = close == b'>'
        && text.get(end + 1).is_some_and(|&next| {
            is_word_byte(next) || next == b'=' && text.get(end + 2) != Some(&b'=')
        });
    (text.get(start)?.is_ascii_digit() && text.get(end) == Some(&close) && !is_operator)
        .then_some(end + 1)
}

/// A string, or the rest of the line if it is not closed there.
pub(crate) fn string(text: &[u8]) -> (Kind, usize) {
    let mut at = 1;
    loop {
        match text[at..] {
            [b'"', ..] => return (Kind::Text, at + 1),
            [] | [b'\r' | b'\n', ..] => return (Kind::Stray, at),
            [b'\\', b'"' | b'\\', ..] => at += 2,
            _ => at += 1,
        }
    }
}

/// How much of a word is compared at once.
const KEY_BYTES: usize = 16;

/// The bit of each byte that tells capitals from small letters.
const FOLD: u128 = u128::from_le_bytes([0x20; KEY_BYTES]);

/// The first `length` bytes of a text, or as many as fit, without their letter case.
#[inline]
const fn key(text: &[u8], length: usize) -> u128 {
    (u128::from_le_bytes(window(text)) | FOLD)
        & MASKS[if length < KEY_BYTES { length } else { KEY_BYTES }]
}

const MASKS: [u128; KEY_BYTES + 1] = {
    let mut masks = [0; KEY_BYTES + 1];
    let mut length = 1;
    while length <= KEY_BYTES {
        masks[length] = masks[length - 1] << 8 | 0xFF;
        length += 1;
    }
    masks
};

#[inline(always)]
fn keyword(text: &[u8], length: usize) -> Option<Kind> {
    let (spelling, kind) = KEYWORDS[TABLE.find(key(text, length))?];
    (length < KEY_BYTES || text[..length].eq_ignore_ascii_case(spelling.as_bytes())).then_some(kind)
}

/// A hash table of [`KEYWORDS`], built at compile time so that a run on one file pays nothing.
struct Table {
    /// Indexes into the keywords; [`Table::EMPTY`] where there is none.
    slots: [u8; 1024],
    keys: [u128; KEYWORDS.len()],
}

static TABLE: Table = {
    let mut table = Table { slots: [Table::EMPTY; 1024], keys: [0; KEYWORDS.len()] };
    let mut index = 0;
    while index < KEYWORDS.len() {
        table.keys[index] = key(KEYWORDS[index].0.as_bytes(), KEYWORDS[index].0.len());
        let mut slot = Table::home(table.keys[index]);
        while table.slots[slot] != Table::EMPTY {
            slot = (slot + 1) % table.slots.len();
        }
        table.slots[slot] = index as u8;
        index += 1;
    }
    table
};

impl Table {
    const EMPTY: u8 = u8::MAX;

    #[inline]
    const fn home(key: u128) -> usize {
        ((key as u64 ^ (key >> 64) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 54) as usize
    }

    #[inline]
    fn find(&self, key: u128) -> Option<usize> {
        let mut slot = Self::home(key);
        while self.slots[slot] != Self::EMPTY {
            let index = self.slots[slot] as usize;
            if self.keys[index] == key {
                return Some(index);
            }
            slot = (slot + 1) % self.slots.len();
        }
        None
    }
}
