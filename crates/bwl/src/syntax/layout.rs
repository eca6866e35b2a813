//! The words of a source, for the formatter.

use opsmith_base::layout::{Role, Style, Word, trimmed};

use super::{BinaryOperator, Token, TokenKind};
use crate::vocabulary::Keyword;

/// The layout of the examples.
pub const STYLE: Style = Style { indent: "  ", is_compact: true, lacks_semicolons: true };

/// The words of a text that has these tokens.
pub fn words(text: &[u8], tokens: &[Token]) -> Vec<Word> {
    let mut last = None;
    let word = |token: &Token| {
        let names_variable = last == Some(TokenKind::Keyword(Keyword::Set));
        let role = match token.kind {
            TokenKind::Comment => {
                return Word { role: Role::LineComment, span: trimmed(text, token.span) };
            }
            // Its value comes next, and may start with `-` or `(`.
            TokenKind::Name if names_variable => Role::Keyword,
            kind => role(kind),
        };
        last = Some(token.kind);
        Word { role, span: token.span }
    };
    tokens.iter().map(word).collect()
}

fn role(kind: TokenKind) -> Role {
    use Keyword::{Down, Else, False, Left, Right, True, Up};
    match kind {
        TokenKind::Keyword(Else) => Role::Else,
        TokenKind::Keyword(True | False | Up | Down | Left | Right) => Role::Operand,
        TokenKind::Keyword(_) => Role::Command,
        TokenKind::Name | TokenKind::Number(_) => Role::Operand,
        TokenKind::Operator(BinaryOperator::Subtract) => Role::Sign,
        TokenKind::Operator(_) => Role::Binary,
        TokenKind::Not => Role::Prefix,
        TokenKind::OpenParenthesis => Role::Open,
        TokenKind::CloseParenthesis => Role::Close,
        TokenKind::OpenBrace => Role::BraceAttached,
        TokenKind::CloseBrace => Role::CloseBrace,
        TokenKind::Comma => Role::Comma,
        TokenKind::Comment => Role::LineComment,
        TokenKind::Invalid => Role::Fragile,
    }
}
