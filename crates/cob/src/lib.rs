//! BOS and COB, the unit scripts of Total Annihilation, TA: Kingdoms and Spring/Recoil.

pub mod scale;
pub mod settings;

pub use scale::{Rounding, Scale, Scales};
pub use settings::{Dialect, Settings, Target};
