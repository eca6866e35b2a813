//! The engine's trips between numbers and text, with short cuts that give the same results.

use opsmith_torque::number::{FloatText, leading_number};

const POWERS: [f64; 16] =
    [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

/// `%g` prints a whole number below this with all its digits.
pub const PLAIN_BELOW: u32 = 1_000_000;

/// The text of a float: C's `%g`.
pub fn float_text(value: f64) -> FloatText {
    FloatText::new(value, 2)
}

/// The integer that prints as `value` does, if `value` is one that `%g` prints in full.
#[inline]
pub fn plain_integer(value: f64) -> Option<i32> {
    let whole = value as i32;
    let is_same = f64::from(whole).to_bits() == value.to_bits();
    (is_same && whole.unsigned_abs() < PLAIN_BELOW).then_some(whole)
}

/// What the text of `value` reads back as, if that text has no exponent and is not near a tie.
#[inline]
pub fn plain_decimal(value: f64) -> Option<f32> {
    let size = value.abs();
    let power = POWERS[..10].iter().find(|&power| size * power >= 1e5)?;
    let scaled = size * power;
    let digits = f64::from((scaled + 0.5) as i32);
    let is_clear = scaled < 999_999.0 && (scaled - digits).abs() < 0.499;
    is_clear.then(|| (digits / power).copysign(value) as f32)
}

/// What the text of `value` reads back as.
#[inline]
pub fn through_text(value: f32) -> f32 {
    if plain_integer(value.into()).is_some() {
        return value;
    }
    plain_decimal(value.into()).unwrap_or_else(|| to_float(float_text(value.into()).as_bytes()))
}

/// The number that `text` starts with, as the engine's `dAtof` reads it.
#[inline]
pub fn to_float(text: &[u8]) -> f32 {
    match simple_number(text) {
        Some((value, _)) => value,
        None => leading_number(text) as f32,
    }
}

/// A number of the form `[-]D[.D]` with few digits at the start of `text`, and its length.
#[inline]
pub fn simple_number(text: &[u8]) -> Option<(f32, usize)> {
    let start = usize::from(text.first() == Some(&b'-'));
    let (mut digits, mut point, mut end) = (0_i64, None, start);
    while let Some(&byte) = text.get(end) {
        match byte {
            b'0'..=b'9' if end < POWERS.len() - 1 => digits = digits * 10 + i64::from(byte - b'0'),
            b'.' if point.is_none() && end > start => point = Some(end),
            b'0'..=b'9' | b'e' | b'E' => return None,
            _ => break,
        }
        end += 1;
    }
    let size = point.map_or(digits as f64, |point| digits as f64 / POWERS[end - point - 1]);
    (end > start).then_some((if start == 1 { -size } else { size } as f32, end))
}

/// The integer that `text` starts with, clamped: C's `atoi`.
pub fn to_integer(text: &[u8]) -> i32 {
    let (sign, rest) = match text.trim_ascii_start() {
        [b'-', rest @ ..] => (-1, rest),
        [b'+', rest @ ..] | rest => (1, rest),
    };
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit());
    digits.fold(0_i32, |sum, digit| {
        sum.saturating_mul(10).saturating_add(sign * i32::from(digit - b'0'))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cuts_agree_with_printing_and_reading() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50_000 {
            let value = (f64::from(random.i32(..)) / POWERS[random.usize(..16)]) as f32;
            let text = float_text(value.into());
            let read = leading_number(text.as_bytes()) as f32;
            assert_eq!(to_float(text.as_bytes()), read, "{value}");
            assert_eq!(through_text(value), read, "{value}");
            assert_eq!(float_text(read.into()).as_bytes(), text.as_bytes(), "{value}");
        }
    }

    #[test]
    fn integers_are_clamped() {
        let texts = [" -12x", "+7", "3.9e2", "x", "99999999999", "-99999999999"];
        let integers = texts.map(|text| to_integer(text.as_bytes()));
        assert_eq!(integers, [-12, 7, 3, 0, i32::MAX, i32::MIN]);
    }
}
