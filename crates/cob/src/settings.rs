//! What a source does not say by itself: the engine, the compiler to imitate, the scales.

use crate::scale::{Rounding, Scale};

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
