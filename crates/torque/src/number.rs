//! Numbers to text and back, as the engine's C library does it.

use std::io::{Cursor, Write};

/// How many significant digits C's `%g` keeps.
const DIGITS: usize = 6;

/// The powers of ten that an `f64` holds exactly and that [`quick_digits`] needs.
const POWERS: [f64; 10] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];

/// The text of a float, held without allocation.
#[derive(Clone, Copy, Debug, Default)]
pub struct FloatText {
    bytes: [u8; 16],
    length: usize,
}

impl FloatText {
    /// Formats as C's `%g` does, with at least `exponent_digits` (up to 3) in any exponent.
    pub fn new(value: f64, exponent_digits: usize) -> Self {
        let mut text = Self::default();
        if value.is_sign_negative() {
            text.put(b"-");
        }
        let size = value.abs();
        if size == 0.0 {
            text.put(b"0");
        } else if !size.is_finite() {
            text.put(if size.is_nan() { b"nan" } else { b"inf" });
        } else {
            let (digits, exponent) = quick_digits(size).unwrap_or_else(|| exact_digits(size));
            text.put_digits(digits, exponent, exponent_digits);
        }
        text
    }

    /// The text.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.length]
    }

    fn put(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.bytes[self.length] = byte;
            self.length += 1;
        }
    }

    fn put_digits(&mut self, digits: u32, exponent: i32, exponent_digits: usize) {
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(digits).as_bytes();
        let significant = digits.iter().rposition(|&digit| digit != b'0').unwrap_or(0) + 1;
        if (-4..0).contains(&exponent) {
            self.put(&b"0.000"[..(1 - exponent) as usize]);
            return self.put(&digits[..significant]);
        }
        let is_plain = (0..DIGITS as i32).contains(&exponent);
        let whole = if is_plain { exponent as usize + 1 } else { 1 };
        self.put(&digits[..whole]);
        if significant > whole {
            self.put(b".");
            self.put(&digits[whole..significant]);
        }
        if !is_plain {
            self.put(if exponent < 0 { b"e-" } else { b"e+" });
            let power = buffer.format(exponent.unsigned_abs()).as_bytes();
            self.put(&b"00"[..exponent_digits.saturating_sub(power.len())]);
            self.put(power);
        }
    }
}

/// Six digits and the power of ten of the first, for everyday values that are not near a tie.
fn quick_digits(size: f64) -> Option<(u32, i32)> {
    let scale = POWERS.iter().position(|power| size * power >= 1e5)?;
    let scaled = size * POWERS[scale];
    let digits = (scaled + 0.5) as u32;
    let is_clear = scaled < 999_999.0 && (scaled - f64::from(digits)).abs() < 0.499;
    is_clear.then_some((digits, 5 - scale as i32))
}

fn exact_digits(size: f64) -> (u32, i32) {
    let mut buffer = Cursor::new([0; 16]);
    write!(buffer, "{size:.5e}").expect("six digits and an exponent fit");
    let (mantissa, exponent) = buffer.get_ref()[..buffer.position() as usize].split_at(DIGITS + 1);
    let digits = mantissa.iter().filter(|byte| byte.is_ascii_digit());
    let digits = digits.fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0'));
    (digits, leading_number(&exponent[1..]) as i32)
}

/// The decimal number that `text` starts with, or 0: C's `atof`.
pub fn leading_number(text: &[u8]) -> f64 {
    let text = text.trim_ascii_start();
    let digits_from = |start: usize| {
        start + text[start..].iter().take_while(|byte| byte.is_ascii_digit()).count()
    };
    let sign_at = |start: usize| start + usize::from(matches!(text.get(start), Some(b'+' | b'-')));
    let mut end = digits_from(sign_at(0));
    if text.get(end) == Some(&b'.') {
        end = digits_from(end + 1);
    }
    if matches!(text.get(end), Some(b'e' | b'E')) {
        let start = sign_at(end + 1);
        if digits_from(start) > start {
            end = digits_from(start);
        }
    }
    str::from_utf8(&text[..end]).ok().and_then(|number| number.parse().ok()).unwrap_or(0.0)
}

/// What the compiler makes of a string or a bare word where a number is wanted.
pub fn literal_number(text: &[u8]) -> f64 {
    match leading_number(text) as f32 {
        0.0 => text.eq_ignore_ascii_case(b"true").into(),
        value => value.into(),
    }
}

/// A float as an integer, truncated and wrapped as x86 does it.
#[inline]
pub fn truncate(value: f64) -> u32 {
    if value.abs() < i64::MAX as f64 { value as i64 as u32 } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_print_as_percent_g() {
        let cases = [
            (1.5, "1.5"),
            (100.0, "100"),
            (0.0001, "0.0001"),
            (0.00001, "1e-05"),
            (1e6, "1e+06"),
            (999_999.5, "1e+06"),
            (123_456.7, "123457"),
            (-0.1, "-0.1"),
            (1.015625, "1.01562"),
            (4_294_967_295.0, "4.29497e+09"),
            (1.25e-300, "1.25e-300"),
            (99_999.96, "100000"),
        ];
        for (value, text) in cases {
            assert_eq!(FloatText::new(value, 2).as_bytes(), text.as_bytes(), "{text}");
        }
        assert_eq!(FloatText::new(1e9, 3).as_bytes(), b"1e+009");
    }

    #[test]
    fn the_quick_digits_are_the_exact_ones() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let size = f64::from(random.u32(1..20_000_000)) / POWERS[random.usize(..10)];
            assert!(quick_digits(size).is_none_or(|quick| quick == exact_digits(size)), "{size}");
        }
    }

    #[test]
    fn text_gives_its_leading_number() {
        let texts = [" -1.5x", "3e2e", "4e+", ".5", "1.", "x1", "-", "TRUE"];
        let numbers = texts.map(|text| literal_number(text.as_bytes()));
        assert_eq!(numbers, [-1.5, 300.0, 4.0, 0.5, 1.0, 0.0, 0.0, 1.0]);
    }
}
