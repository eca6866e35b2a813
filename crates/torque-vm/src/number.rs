//! The engine's trips between numbers and text, with short cuts that give the same results.

use opsmith_torque::number::{FloatText, leading_number, truncate};

const POWERS: [f64; 16] =
    [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

/// `%g` prints a whole number below this with all its digits.
pub const PLAIN_BELOW: u32 = 1_000_000;

/// The text of a float: C's `%g`.
pub fn float_text(value: f64) -> FloatText {
    FloatText::new(value, 2)
}

/// Adding this to a whole float leaves the integer in the low bits of the sum. That takes fewer
/// cycles than a conversion, which has to saturate.
const SHIFTER: f64 = (3_u64 << 51) as f64;

/// The integer that a float is, bit for bit; for one of 2^51 or more, some other large integer.
#[inline(always)]
fn exact_integer(value: f64) -> Option<i64> {
    let shifted = value + SHIFTER;
    let is_same = (shifted - SHIFTER).to_bits() == value.to_bits();
    is_same.then_some(shifted.to_bits().wrapping_sub(SHIFTER.to_bits()) as i64)
}

/// The integer that prints as `value` does, if `value` is one that `%g` prints in full.
#[inline(always)]
pub fn plain_integer(value: f64) -> Option<i32> {
    exact_integer(value)
        .filter(|whole| whole.unsigned_abs() < PLAIN_BELOW.into())
        .map(|whole| whole as i32)
}

/// A float as an integer, truncated and wrapped.
#[inline(always)]
pub fn to_uint(value: f64) -> u32 {
    #[cold]
    #[inline(never)]
    fn slowly(value: f64) -> u32 {
        truncate(value)
    }
    let whole = exact_integer(value).filter(|whole| whole.unsigned_abs() < 1 << 51);
    whole.map_or_else(|| slowly(value), |whole| whole as u32)
}

/// An integer as the engine reads it: rounded to 32 bits.
#[inline(always)]
pub fn rounded(value: i64) -> f64 {
    #[cold]
    #[inline(never)]
    fn slowly(value: i64) -> f64 {
        (value as f32).into()
    }
    if value.unsigned_abs() > 1 << f32::MANTISSA_DIGITS {
        return slowly(value);
    }
    f64::from_bits(SHIFTER.to_bits().wrapping_add_signed(value)) - SHIFTER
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
            let whole = f64::from(random.i32(..)) * 2_f64.powi(random.i32(-4..40));
            assert_eq!(to_uint(whole), truncate(whole), "{whole}");
            let integer = i64::from(random.i32(..) >> random.u32(..16));
            assert_eq!(rounded(integer), f64::from(integer as f32), "{integer}");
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
