//! TorqueScript source: tokens, the tree, and the parser that serves every tool.

pub mod ast;
pub mod layout;
mod lexer;
pub mod literal;
mod operator;
mod parser;
mod scan;
mod symbols;
mod token;
pub mod walk;

pub use bumpalo::Bump as Arena;
pub use lexer::Lexer;
pub use operator::{BinaryOperator, UnaryOperator};
pub use parser::{Parsed, parse, parse_with};
pub use symbols::{Symbol, Symbols};
pub use token::{Token, TokenKind};
