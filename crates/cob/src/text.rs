//! Names and quoted strings in source and listings.

use std::hash::{Hash, Hasher};

use bstr::ByteSlice;
use opsmith_base::printer::Printer;

/// Longer names are not repeated at every use, so that text stays in proportion to its file.
pub const MAX_REPEATED_NAME: usize = 128;

/// A name as a key that ignores letter case.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Caseless<'a>(pub &'a [u8]);

impl PartialEq for Caseless<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || self.0.eq_ignore_ascii_case(other.0)
    }
}

impl Hash for Caseless<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        const FOLD: u64 = u64::from_le_bytes([0x20; 8]);
        // The last word overlaps the one before it, so that no byte is read by itself.
        let last = match (self.0.last_chunk(), self.0.first_chunk(), self.0.last_chunk()) {
            (Some(&word), ..) => u64::from_le_bytes(word),
            (_, Some(&low), Some(&high)) => {
                u64::from(u32::from_le_bytes(low)) << 32 | u64::from(u32::from_le_bytes(high))
            }
            _ => self.0.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        state.write_u64(last | FOLD);
        if self.0.len() > 8 {
            self.0
                .as_chunks()
                .0
                .iter()
                .for_each(|&word| state.write_u64(u64::from_le_bytes(word) | FOLD));
        }
    }
}

/// Whether a stored name can stand in text as it is.
pub fn is_identifier(name: &[u8]) -> bool {
    name.len() <= MAX_REPEATED_NAME
        && name.first().is_some_and(|first| !first.is_ascii_digit())
        && name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// A name's stem, and the digits that it ends in.
pub fn split_number(name: &[u8]) -> (&[u8], &[u8]) {
    name.split_at(name.iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |last| last + 1))
}

/// Writes any bytes as a quoted string of ASCII.
pub fn quote(out: &mut Printer, bytes: &[u8]) {
    out.put("\"");
    for &byte in bytes {
        match byte {
            b'\'' => out.put("'"),
            _ => out.put(byte.escape_ascii().collect::<Vec<u8>>()),
        };
    }
    out.put("\"");
}

/// The bytes of a quoted string, given without its quotes. The escapes are Go's, as in kbot.
pub fn unquote(text: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text;
    while let Some(&byte) = rest.split_off_first() {
        if byte != b'\\' {
            bytes.push(byte);
            continue;
        }
        let escape = *rest.first()?;
        let (skipped, digits, radix) = match escape {
            b'x' => (1, 2, 16),
            b'u' => (1, 4, 16),
            b'U' => (1, 8, 16),
            b'0'..=b'7' => (0, 3, 8),
            _ => {
                let index = b"abfnrtv\\\"'".find_byte(*rest.split_off_first()?)?;
                bytes.push(b"\x07\x08\x0C\n\r\t\x0B\\\"'"[index]);
                continue;
            }
        };
        let digits = rest.split_off(..skipped + digits)?[skipped..].to_str().ok()?;
        let code = u32::from_str_radix(digits, radix).ok()?;
        match escape {
            b'u' | b'U' => bytes.extend(char::from_u32(code)?.encode_utf8(&mut [0; 4]).bytes()),
            _ => bytes.push(code.try_into().ok()?),
        }
    }
    Some(bytes)
}

/// A decimal or `0x` integer, signed or not, as its 32 bits.
pub fn parse_word(text: &[u8]) -> Option<u32> {
    let text = text.to_str().ok()?;
    let (sign, text) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let magnitude = match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => u32::from_str_radix(digits, 16),
        None => text.parse(),
    };
    let value = sign * i64::from(magnitude.ok()?);
    (value >= i32::MIN.into()).then_some(value as u32)
}
