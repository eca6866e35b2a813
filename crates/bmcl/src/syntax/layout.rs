//! The words of a source, for the formatter.

use opsmith_base::layout::{Role, Style, Word, trimmed};

use super::lexer::{Keyword, Kind, Lexer, Token};
use crate::operator::BinaryOp;

/// The layout of the examples.
pub const STYLE: Style = Style { indent: "    ", is_compact: true, lacks_semicolons: false };

/// Every token and comment of a text.
pub fn words(text: &[u8]) -> Vec<Word> {
    let mut open_choices = 0_usize;
    let word = |Token { kind, span }| {
        let role = match kind {
            Kind::Comment => return Word { role: Role::LineComment, span: trimmed(text, span) },
            Kind::Mark(b'?') => {
                open_choices += 1;
                Role::Binary
            }
            Kind::Mark(b':') if open_choices > 0 => {
                open_choices -= 1;
                Role::Binary
            }
            Kind::Name | Kind::Number => Role::Operand,
            Kind::Keyword(Keyword::Wait | Keyword::Integer) => Role::Operand,
            Kind::Keyword(Keyword::If) => Role::If,
            Kind::Keyword(Keyword::While) => Role::Header,
            Kind::Keyword(Keyword::Else) => Role::Else,
            Kind::Keyword(_) => Role::Command,
            Kind::Binary(BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply) => Role::Sign,
            Kind::Binary(_) | Kind::Assign(_) => Role::Binary,
            Kind::Step(_) => Role::Step,
            Kind::Mark(b'{') => Role::BraceAttached,
            Kind::Mark(b'}') => Role::CloseBrace,
            Kind::Mark(b'(') => Role::Open,
            Kind::Mark(b')') => Role::Close,
            Kind::Mark(b',' | b':') => Role::Comma,
            Kind::Mark(b';') => Role::Semicolon,
            Kind::Mark(_) => Role::Prefix,
            Kind::Unknown | Kind::End => Role::Fragile,
        };
        Word { role, span }
    };
    Lexer::new(text).map(word).collect()
}
