//! From text to tokens, and from tokens to a tree.

pub mod layout;
mod lexer;
mod operator;
mod parser;
mod rows;
mod tree;

use std::borrow::Cow;

use bstr::ByteSlice;
pub use lexer::{Token, TokenKind, is_name, tokenize};
pub use operator::{BinaryOperator, OperatorInfo, UnaryOperator};
use opsmith_base::Span;
pub use parser::parse;
pub use rows::Row;
pub use tree::{Arm, Block, Expr, ExprKind, Link, Statement, StatementKind, Tree};

/// The text that a span covers.
pub fn text_of(source: &[u8], span: Span) -> Cow<'_, str> {
    source[span.range()].to_str_lossy()
}

/// The start of the text that a span covers, short and printable enough to quote in a message.
fn quoted(source: &[u8], span: Span) -> String {
    const MAX_CHARACTERS: usize = 40;
    let printable = |character: char| match character.is_control() {
        true => character.escape_default().to_string(),
        false => character.to_string(),
    };
    source[span.range()].chars().take(MAX_CHARACTERS).map(printable).collect()
}
