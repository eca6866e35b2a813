//! The values of literals, and the way back from a value to a literal.

use std::ops::Range;

use opsmith_base::printer::Printer;

use crate::target::Syntax;

/// What may follow `\c`.
const COLOUR_CODES: &[u8; 13] = b"0123456789rpo";

/// The byte of each colour code. They avoid tab, LF and CR.
fn colour_bytes(syntax: Syntax) -> &'static [u8; 13] {
    match syntax {
        Syntax::Tribes => &[2, 3, 4, 5, 6, 7, 8, 11, 12, 14, 15, 16, 17],
        Syntax::Torque | Syntax::LateTorque => &[1, 2, 3, 4, 5, 6, 7, 11, 12, 14, 15, 16, 17],
    }
}

/// A string that starts with this byte is a tag.
const TAG_MARK: u8 = 1;

/// What the engine puts before a leading colour that would look like a [`TAG_MARK`].
const TAG_GUARD: u8 = 2;

/// The byte that two hexadecimal digits stand for.
pub(crate) fn hex_byte(digits: &[u8]) -> Option<u8> {
    let digit = |index: usize| char::from(*digits.get(index)?).to_digit(16);
    Some((digit(0)? * 16 + digit(1)?) as u8)
}

/// Appends a byte as two hexadecimal digits.
pub(crate) fn put_hex(out: &mut Printer, byte: u8) {
    out.put([byte >> 4, byte & 15].map(|digit| b"0123456789ABCDEF"[digit as usize]));
}

/// Appends the bytes that the text between a string's quotes stands for, a `\x00` included. The
/// error is the place of a bad `\x` or `\c` in `body`.
pub fn unescape(body: &[u8], syntax: Syntax, out: &mut Vec<u8>) -> Result<(), Range<usize>> {
    let mut at = 0;
    while let Some(plain) = memchr::memchr(b'\\', &body[at..]) {
        out.extend_from_slice(&body[at..at + plain]);
        at += plain;
        let (byte, length) = match &body[at + 1..] {
            [b'x', digits @ ..] => (hex_byte(digits), 4),
            [b'c', rest @ ..] => {
                let index = COLOUR_CODES.iter().position(|code| rest.first() == Some(code));
                let byte = index.map(|index| colour_bytes(syntax)[index]);
                if at == 0 && byte == Some(TAG_MARK) {
                    out.push(TAG_GUARD);
                }
                (byte, 3)
            }
            [b'n', ..] => (Some(b'\n'), 2),
            [b'r', ..] => (Some(b'\r'), 2),
            [b't', ..] => (Some(b'\t'), 2),
            rest => (rest.first().copied(), 2),
        };
        out.push(byte.ok_or(at..body.len().min(at + length))?);
        at += length;
    }
    out.extend_from_slice(&body[at..]);
    Ok(())
}

/// Appends `text` as a literal between two `quote`s. The result is valid UTF-8: bytes of other
/// code pages become `\x` escapes, so that no editor can change them.
pub fn put_quoted(out: &mut Printer, text: &[u8], quote: u8, syntax: Syntax) {
    let is_plain = |&byte: &u8| matches!(byte, b' '..=b'~') && byte != quote && byte != b'\\';
    out.put([quote]);
    if text.iter().all(is_plain) {
        out.put(text).put([quote]);
        return;
    }
    let rest = match text {
        [TAG_GUARD, TAG_MARK, ..] if colour_bytes(syntax)[0] == TAG_MARK => &text[1..],
        [TAG_MARK, rest @ ..] => {
            put_hex(out.put("\\x"), TAG_MARK);
            rest
        }
        _ => text,
    };
    for chunk in rest.utf8_chunks() {
        chunk.valid().bytes().for_each(|byte| put_escaped(out, byte, quote, syntax));
        chunk.invalid().iter().for_each(|&byte| put_hex(out.put("\\x"), byte));
    }
    out.put([quote]);
}

fn put_escaped(out: &mut Printer, byte: u8, quote: u8, syntax: Syntax) {
    let escape: &[u8] = match byte {
        b'\n' => b"\\n",
        b'\r' => b"\\r",
        b'\t' => b"\\t",
        _ if byte == quote || byte == b'\\' => &[b'\\', byte],
        _ if !byte.is_ascii_control() => &[byte],
        _ => match colour_bytes(syntax).iter().position(|&colour| colour == byte) {
            Some(index) => &[b'\\', b'c', COLOUR_CODES[index]],
            None => return put_hex(out.put("\\x"), byte),
        },
    };
    out.put(escape);
}

/// The value of an integer token. A decimal one that is too large gives `None`; the engine clamps it.
#[inline]
pub fn integer(token: &[u8]) -> Option<i32> {
    match token {
        [b'0', b'x' | b'X', digits @ ..] => {
            let values = digits.iter().filter_map(|&digit| char::from(digit).to_digit(16));
            Some(values.fold(0, |sum: u32, digit| sum << 4 | digit) as i32)
        }
        digits => digits.iter().try_fold(0, |sum: i32, digit| {
            sum.checked_mul(10)?.checked_add(i32::from(digit - b'0'))
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pair_of_bytes_reads_back() {
        let bytes = || (0..=20).chain([b'"', b'\\', b'x', 0x7F, 0xA9, 0xC3, 0xFF]);
        for syntax in [Syntax::Tribes, Syntax::Torque] {
            for text in bytes().flat_map(|first| bytes().map(move |second| [first, second])) {
                let mut out = Printer::new("", 0);
                put_quoted(&mut out, &text, b'"', syntax);
                let literal = String::from_utf8(out.finish()).unwrap();
                let mut read = Vec::new();
                unescape(&literal.as_bytes()[1..literal.len() - 1], syntax, &mut read).unwrap();
                assert_eq!(read, text, "{literal}");
            }
        }
    }

    #[test]
    fn torque_guards_a_leading_first_colour() {
        let mut read = Vec::new();
        unescape(br"\c0a\c0\c6", Syntax::Torque, &mut read).unwrap();
        assert_eq!(read, [2, 1, b'a', 1, 7]);
    }
}
