//! BOS text and its tree, in both directions.

pub mod layout;
pub mod lexer;
pub mod operators;
pub(crate) mod parser;
pub(crate) mod print;
pub mod token;
pub mod tree;

pub use parser::parse;
