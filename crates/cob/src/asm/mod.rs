//! Listings: the code as one instruction a line, in both directions.

mod assemble;
mod list;
pub(crate) mod mnemonic;

pub use assemble::{Assembled, assemble};
pub(crate) use assemble::{Draft, draft};
pub use list::{Style, disassemble};
