//! How `[length]` and `<angle>` literals become integers.

use std::fmt;
use std::str::FromStr;

/// The integer that `[1]` or `<1>` stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale(f64);

impl Scale {
    /// Cavedog's `[1]`: two and a half model units.
    pub const CAVEDOG_LINEAR: Self = Self(163_840.0);
    /// `[1]` as one model unit.
    pub const UNIT_LINEAR: Self = Self(65_536.0);
    /// `<1>` as an exact degree.
    pub const EXACT_ANGULAR: Self = Self(65_536.0 / 360.0);
    /// The `<1>` of Scriptor and BARScriptCompiler.
    pub const WHOLE_ANGULAR: Self = Self(182.0);
    /// No scaling.
    pub const RAW: Self = Self(1.0);

    /// The factor.
    pub fn factor(self) -> f64 {
        self.0
    }
}

/// Reads a number or a fraction such as `65536/360`.
impl FromStr for Scale {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (above, below) = text.split_once('/').unwrap_or((text, "1"));
        match (above.trim().parse::<f64>(), below.trim().parse::<f64>()) {
            (Ok(above), Ok(below)) if (above / below).is_normal() && above / below > 0.0 => {
                Ok(Self(above / below))
            }
            _ => Err(format!("`{text}` is not a positive number or a fraction such as 65536/360")),
        }
    }
}

impl fmt::Display for Scale {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::EXACT_ANGULAR { out.write_str("65536/360") } else { self.0.fmt(out) }
    }
}

/// How the product of a literal and its scale becomes an integer.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Rounding {
    /// Toward zero, from a single-precision product.
    Single,
    /// Toward zero, from a double-precision product.
    Double,
    /// To the nearest integer, ties to even.
    Nearest,
}

/// What a scaled literal measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    /// `[x]`: a length or a linear speed.
    Length,
    /// `<x>`: an angle or an angular speed.
    Angle,
}

/// All that decides the value of a scaled literal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scales {
    /// The value of `[1]`.
    pub linear: Scale,
    /// The value of `<1>`.
    pub angular: Scale,
    /// How products are rounded.
    pub rounding: Rounding,
}

/// The linear scales that real mods were built with, the most usual first.
pub const KNOWN_LINEAR: [Scale; 4] =
    [Scale::CAVEDOG_LINEAR, Scale::UNIT_LINEAR, Scale(81_920.0), Scale(40_960.0)];

/// The angular scales that real mods were built with.
pub const KNOWN_ANGULAR: [Scale; 3] = [Scale::EXACT_ANGULAR, Scale::WHOLE_ANGULAR, Scale(182.0444)];

/// A number as it is written: `digits` with the last `places` of them after the point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Decimal {
    /// All the digits, with the sign.
    pub digits: i64,
    /// How many are after the point, at most [`Decimal::MAX_PLACES`].
    pub places: u8,
}

const POWERS_OF_TEN: [f64; 19] = {
    let mut powers = [1.0; 19];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = powers[exponent - 1] * 10.0;
        exponent += 1;
    }
    powers
};

impl Decimal {
    /// Further places are dropped: they are beyond a double's precision.
    pub const MAX_PLACES: u8 = 18;

    /// The nearest double.
    #[inline]
    pub fn value(self) -> f64 {
        self.digits as f64 / POWERS_OF_TEN[usize::from(self.places)]
    }
}

impl std::ops::Neg for Decimal {
    type Output = Self;

    fn neg(self) -> Self {
        Self { digits: -self.digits, ..self }
    }
}

impl Rounding {
    /// The integer for `number` times `scale`. Earlier compilers keep its low 32 bits.
    #[inline]
    pub fn product(self, number: Decimal, scale: Scale) -> i64 {
        match self {
            Self::Single => (number.value() as f32 * scale.0 as f32) as i64,
            Self::Double => (number.value() * scale.0) as i64,
            Self::Nearest => (number.value() * scale.0).round_ties_even() as i64,
        }
    }

    /// The number with the fewest places that gives exactly `value`, if any does.
    pub fn shortest(self, value: i32, scale: Scale) -> Option<Decimal> {
        const MOST_PLACES: u8 = 8;
        let exact = f64::from(value.unsigned_abs()) / scale.0;
        // Rounding moves a product by less than one, so most places can be ruled out cheaply.
        let slack = 1.01 / scale.0;
        for places in 0..=MOST_PLACES {
            let power = POWERS_OF_TEN[usize::from(places)];
            let (shifted, slack) = (exact * power, slack * power);
            let below = shifted as i64;
            let gap = shifted - below as f64;
            for (digits, gap) in [(below, gap), (below.saturating_add(1), 1.0 - gap)] {
                let number = Decimal { digits: digits * i64::from(value.signum()), places };
                if gap <= slack && self.product(number, scale) == value.into() {
                    return Some(number);
                }
            }
        }
        None
    }
}

impl Scales {
    /// Cavedog's.
    pub const CAVEDOG: Self = Self {
        linear: Scale::CAVEDOG_LINEAR,
        angular: Scale::EXACT_ANGULAR,
        rounding: Rounding::Single,
    };

    /// The scale of a measure.
    #[inline]
    pub fn of(&self, measure: Measure) -> Scale {
        match measure {
            Measure::Length => self.linear,
            Measure::Angle => self.angular,
        }
    }

    /// The integer for a literal, which may not fit in 32 bits.
    #[inline]
    pub fn product(&self, measure: Measure, number: Decimal) -> i64 {
        self.rounding.product(number, self.of(measure))
    }
}
