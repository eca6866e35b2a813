//! Cuts source text into tokens.

use bstr::ByteSlice;
use opsmith_base::Span;

use super::{BinaryOperator, quoted};
use crate::limits::{MAX_NAME_BYTES, MAX_SOURCE_BYTES};
use crate::locale::Text;
use crate::problem::{Problem, ProblemKind};
use crate::vocabulary::Keyword;

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    /// A word of the grammar.
    Keyword(Keyword),
    /// The name of a variable or a built-in.
    Name,
    /// A number, with its value.
    Number(f64),
    /// An operator between two values; `-` also stands before one.
    Operator(BinaryOperator),
    /// `!`
    Not,
    /// `(`
    OpenParenthesis,
    /// `)`
    CloseParenthesis,
    /// `{`
    OpenBrace,
    /// `}`
    CloseBrace,
    /// `,`
    Comma,
    /// From `//` to the end of the line.
    Comment,
    /// Text that has a lexical error.
    Invalid,
}

impl TokenKind {
    /// The name of the token's class.
    pub fn label(self) -> Text {
        match self {
            Self::Keyword(_) => Text::new("KEYWORD", "CLAVE"),
            Self::Name => Text::new("NAME", "NOMBRE"),
            Self::Number(_) => Text::new("NUMBER", "NÚMERO"),
            Self::Operator(_) | Self::Not => Text::new("OPERATOR", "OPERADOR"),
            Self::OpenParenthesis | Self::CloseParenthesis => Text::new("PAREN", "PARÉNTESIS"),
            Self::OpenBrace | Self::CloseBrace => Text::new("BRACE", "LLAVE"),
            Self::Comma => Text::new("COMMA", "COMA"),
            Self::Comment => Text::new("COMMENT", "COMENTARIO"),
            Self::Invalid => Text::new("INVALID", "INVÁLIDO"),
        }
    }
}

/// A word, number, sign or comment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token {
    /// What it is.
    pub kind: TokenKind,
    /// Its text.
    pub span: Span,
}

/// Cuts `source` into tokens, comments included, and adds its lexical errors to `problems`.
pub fn tokenize(source: &[u8], problems: &mut Vec<Problem>) -> Vec<Token> {
    if source.len() > MAX_SOURCE_BYTES {
        let span = Span::new(MAX_SOURCE_BYTES, MAX_SOURCE_BYTES);
        Problem::new(ProblemKind::SourceTooLarge, span).detail(MAX_SOURCE_BYTES).report(problems);
        return Vec::new();
    }
    let mut tokens = Vec::with_capacity(source.len() / 4);
    let mut rest = source.trim_start();
    while !rest.is_empty() {
        let (length, kind) = first_token(rest);
        let start = source.len() - rest.len();
        let span = Span::new(start, start + length);
        let kind = kind.unwrap_or_else(|kind| {
            let problem = Problem::new(kind, span);
            match kind {
                ProblemKind::NameTooLong => problem.detail(MAX_NAME_BYTES).report(problems),
                _ => problem.detail(quoted(source, span)).report(problems),
            }
            TokenKind::Invalid
        });
        tokens.push(Token { kind, span });
        rest = rest[length..].trim_start();
    }
    tokens
}

/// Whether `text` can name a variable or a built-in.
pub fn is_name(text: &[u8]) -> bool {
    !text.is_empty() && first_token(text) == (text.len(), Ok(TokenKind::Name))
}

/// The length and kind of the token that starts `text`, which is not empty.
fn first_token(text: &[u8]) -> (usize, Result<TokenKind, ProblemKind>) {
    let run = |belongs: fn(u8) -> bool| text.iter().take_while(|&&byte| belongs(byte)).count();
    match text {
        [b'/', b'/', ..] => (run(|byte| !matches!(byte, b'\n' | b'\r')), Ok(TokenKind::Comment)),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            let length = run(|byte| is_word_byte(byte) || byte == b'.');
            (length, number(&text[..length]).map(TokenKind::Number).ok_or(ProblemKind::BadNumber))
        }
        [first, ..] if is_word_byte(*first) => match run(is_word_byte) {
            length if length > MAX_NAME_BYTES => (length, Err(ProblemKind::NameTooLong)),
            length => {
                let keyword = Keyword::named(&text[..length]);
                (length, Ok(keyword.map_or(TokenKind::Name, TokenKind::Keyword)))
            }
        },
        _ => first_sign(text),
    }
}

fn first_sign(text: &[u8]) -> (usize, Result<TokenKind, ProblemKind>) {
    let fits = |operator: &&BinaryOperator| text.starts_with(operator.info().symbol.as_bytes());
    if let Some(&operator) = BinaryOperator::ALL.iter().find(fits) {
        return (operator.info().symbol.len(), Ok(TokenKind::Operator(operator)));
    }
    let kind = match text[0] {
        b'!' => Ok(TokenKind::Not),
        b'(' => Ok(TokenKind::OpenParenthesis),
        b')' => Ok(TokenKind::CloseParenthesis),
        b'{' => Ok(TokenKind::OpenBrace),
        b'}' => Ok(TokenKind::CloseBrace),
        b',' => Ok(TokenKind::Comma),
        b'=' => Err(ProblemKind::SingleEquals),
        b'&' | b'|' => Err(ProblemKind::HalfOperator),
        b';' => Err(ProblemKind::Semicolon),
        _ => Err(ProblemKind::UnknownCharacter),
    };
    (bstr::decode_utf8(text).1, kind)
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn number(text: &[u8]) -> Option<f64> {
    let is_decimal = text.iter().all(|&byte| byte.is_ascii_digit() || byte == b'.');
    let value: f64 = text.to_str().ok()?.parse().ok()?;
    (is_decimal && value.is_finite()).then_some(value)
}
