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
