//! What a source does not say by itself: the engine, the compiler to imitate, the scales.

use crate::scale::{Rounding, Scale, Scales};

/// The engine that will run the code.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Target {
    /// Total Annihilation 3.1c.
    Ta,
    /// Total Annihilation: Kingdoms.
    Tak,
    /// Spring and Recoil.
    Recoil,
}

/// An earlier compiler to imitate, faults included.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Dialect {
    /// No imitation: the code does what the source says.
    #[default]
    None,
    /// Cavedog's in-house compiler.
    Cavedog,
    /// Scriptor, with the operator table that came with the Spring tools.
    Scriptor,
    /// Scriptor, with its original operator table.
    ScriptorOriginal,
    /// BARScriptCompiler, without its constant folding.
    Barsc,
}

/// Settings from one place, such as flags or a file's directives. `None` leaves one open.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Settings {
    /// The engine.
    pub target: Option<Target>,
    /// The compiler to imitate.
    pub dialect: Option<Dialect>,
    /// The version to write into the header.
    pub version: Option<u32>,
    /// The value of `[1]`.
    pub linear: Option<Scale>,
    /// The value of `<1>`.
    pub angular: Option<Scale>,
    /// How scaled literals are rounded.
    pub rounding: Option<Rounding>,
}

impl Settings {
    /// These settings, with the open ones taken from `other`.
    #[must_use]
    pub fn over(self, other: Self) -> Self {
        Self {
            target: self.target.or(other.target),
            dialect: self.dialect.or(other.dialect),
            version: self.version.or(other.version),
            linear: self.linear.or(other.linear),
            angular: self.angular.or(other.angular),
            rounding: self.rounding.or(other.rounding),
        }
    }

    /// These settings with all three scales stated.
    #[must_use]
    pub fn with_scales(self, Scales { linear, angular, rounding }: Scales) -> Self {
        Self { linear: Some(linear), angular: Some(angular), rounding: Some(rounding), ..self }
    }

    /// The stated scales, with the open ones as the dialect or else the target has them.
    pub fn scales(&self, target: Target) -> Scales {
        let spring = |linear, rounding| Scales { linear, angular: Scale::WHOLE_ANGULAR, rounding };
        let usual = match (self.dialect.unwrap_or_default(), target) {
            (Dialect::Barsc, _) => spring(Scale::UNIT_LINEAR, Rounding::Nearest),
            (dialect, _) if dialect.is_scriptor() => {
                spring(Scale::CAVEDOG_LINEAR, Rounding::Double)
            }
            (Dialect::None, Target::Recoil) => spring(Scale::UNIT_LINEAR, Rounding::Double),
            _ => Scales::CAVEDOG,
        };
        Scales {
            linear: self.linear.unwrap_or(usual.linear),
            angular: self.angular.unwrap_or(usual.angular),
            rounding: self.rounding.unwrap_or(usual.rounding),
        }
    }
}

impl Target {
    /// The engine that a version suggests when nothing else does.
    pub fn of_version(version: u32) -> Self {
        if version == crate::format::KINGDOMS_VERSION { Self::Tak } else { Self::Ta }
    }
}

impl Dialect {
    /// Whether this is Scriptor, with either operator table.
    #[inline]
    pub fn is_scriptor(self) -> bool {
        matches!(self, Self::Scriptor | Self::ScriptorOriginal)
    }
}

/// Everything outside a file that bears on it.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Settings that win over the file's directives, such as flags.
    pub stated: Settings,
    /// Settings that yield to the file's directives, such as those of `opsmith.toml`.
    pub configured: Settings,
    /// Macros to define first, as names and bodies.
    pub defines: Vec<(String, String)>,
    /// Whether to fold constants and drop branches that cannot be taken.
    pub optimize: bool,
}

impl Options {
    /// The settings for a file whose directives say `own`.
    pub fn around(&self, own: Settings) -> Settings {
        self.stated.over(own).over(self.configured)
    }
}
