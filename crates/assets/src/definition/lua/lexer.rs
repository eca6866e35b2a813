//! Splits Lua into the tokens that a table of data needs.

use crate::definition::{after, after_line};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Token<'a> {
    /// A name, a keyword or a part of a number.
    Name(&'a [u8]),
    String(Literal<'a>),
    /// `..`
    Join,
    /// `==` and its like.
    Compare,
    Mark(u8),
}

/// What stands between a string's quotes or long brackets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Literal<'a> {
    text: &'a [u8],
    has_escapes: bool,
}

/// A string's value. The only escapes in a path are of backslashes and quotes.
pub fn unescape(literal: Literal) -> impl Iterator<Item = u8> {
    let mut bytes = literal.text.iter().copied();
    std::iter::from_fn(move || match bytes.next()? {
        b'\\' if literal.has_escapes => bytes.next(),
        byte => Some(byte),
    })
}

#[derive(Default)]
pub struct Lexer<'a> {
    rest: &'a [u8],
    ahead: Option<Token<'a>>,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let mut lexer = Self { rest: text, ahead: None };
        lexer.next();
        lexer
    }

    pub fn peek(&self) -> Option<Token<'a>> {
        self.ahead
    }

    pub fn next(&mut self) -> Option<Token<'a>> {
        let following = self.scan();
        std::mem::replace(&mut self.ahead, following)
    }

    /// Takes the next token if it is this one.
    pub fn eat(&mut self, token: Token) -> bool {
        self.ahead == Some(token) && self.next().is_some()
    }

    /// Takes the next token if it is a name.
    pub fn name(&mut self) -> Option<&'a [u8]> {
        let Token::Name(name) = self.ahead? else { return None };
        self.next().map(|_| name)
    }

    fn scan(&mut self) -> Option<Token<'a>> {
        let mut text = self.rest.trim_ascii_start();
        while let Some(comment) = text.strip_prefix(b"--") {
            text = long_bracket(comment).map_or_else(|| after_line(comment), |(_, rest)| rest);
            text = text.trim_ascii_start();
        }
        let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let token;
        (token, self.rest) = match text {
            [] => return None,
            [first, ..] if is_in_name(first) => {
                let (name, rest) =
                    text.split_at(text.iter().take_while(|it| is_in_name(it)).count());
                (Token::Name(name), rest)
            }
            [quote @ (b'"' | b'\''), rest @ ..] => quoted(rest, *quote),
            [b'.', b'.', rest @ ..] => (Token::Join, rest),
            [b'=' | b'~' | b'<' | b'>', b'=', rest @ ..] => (Token::Compare, rest),
            [mark, rest @ ..] => match long_bracket(text) {
                Some((text, rest)) => (Token::String(Literal { text, has_escapes: false }), rest),
                None => (Token::Mark(*mark), rest),
            },
        };
        Some(token)
    }
}

fn quoted(text: &[u8], quote: u8) -> (Token<'_>, &[u8]) {
    let mut end = 0;
    while let Some(&byte) = text.get(end).filter(|&&byte| byte != quote) {
        end += if byte == b'\\' { 2 } else { 1 };
    }
    let literal = Literal { text: text.get(..end).unwrap_or(text), has_escapes: true };
    (Token::String(literal), text.get(end + 1..).unwrap_or_default())
}

/// What is in the `[[ ]]` or `[==[ ]==]` that starts a text, and what follows it.
fn long_bracket(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let text = text.strip_prefix(b"[")?;
    let (level, text) = text.split_at(text.iter().take_while(|&&byte| byte == b'=').count());
    let text = text.strip_prefix(b"[")?;
    let close = [b"]", level, b"]"].concat();
    let rest = after(text, &close);
    Some((&text[..(text.len() - rest.len()).saturating_sub(close.len())], rest))
}
