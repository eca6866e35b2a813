//! Listings: a file as text that assembles to the same bytes, and can be edited.
//!
//! ```text
//! .target t2
//!
//!     FUNC_DECL         greet, -, -, 1, L19, %name
//!     .line 3
//!     LOADIMMED_STR     "hello"
//!     RETURN
//! L19:
//!     RETURN
//!
//! .table global
//!     "greet"
//! ```
//!
//! Operands are written by value. The tables at the end keep the file's order, and the assembler
//! adds to them what they lack.

mod assemble;
mod check;
mod disassemble;
mod tables;
mod words;

pub use assemble::assemble;
pub(crate) use disassemble::excerpt;
pub use disassemble::{Style, disassemble};
