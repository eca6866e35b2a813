//! From text to a tree. Parsing never fails: it gives what it understood, and errors for the rest.

pub(crate) mod cursor;
mod dump;
mod expression;
pub mod layout;
pub mod lexer;
mod parser;
pub mod tree;

pub use dump::dump;
pub use parser::parse;
pub(crate) use parser::{members, outline};
