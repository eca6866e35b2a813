//! Splits text into tokens. Only white space is left out.

use opsmith_base::Span;

use crate::operator::BinaryOp;

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An identifier that is not a keyword.
    Name,
    /// A word that starts with a digit or `$`; the parser finds its value.
    Number,
    /// From `#` to the end of the line.
    Comment,
    /// A reserved word.
    Keyword(Keyword),
    /// An operator that can stand between two operands.
    Binary(BinaryOp),
    /// `=`, or `+=` and its like.
    Assign(Option<BinaryOp>),
    /// `++` or `--`, with the operator that it applies.
    Step(BinaryOp),
    /// One of `{ } ( ) , ; : ? ! ~`.
    Mark(u8),
    /// Bytes that belong to no token.
    Unknown,
    /// The end of the text.
    End,
}

macro_rules! keywords {
    ($($name:ident $text:literal,)*) => {
        /// A reserved word.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Keyword {
            $(#[doc = concat!("`", stringify!($name), "`, in lower case.")] $name,)*
        }

        impl Keyword {
            /// Every keyword with its spelling.
            pub const ALL: &[(Self, &[u8])] = &[$((Self::$name, $text),)*];

            fn from_word(word: &[u8]) -> Option<Self> {
                match word {
                    $($text => Some(Self::$name),)*
                    _ => None,
                }
            }
        }
    };
}

keywords! {
    Break b"break",
    Const b"const",
    Context b"context",
    Continue b"continue",
    Else b"else",
    Event b"event",
    Function b"function",
    If b"if",
    Integer b"integer",
    Return b"return",
    Var b"var",
    Wait b"wait",
    While b"while",
}

/// A token and its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// What it is.
    pub kind: Kind,
    /// Its bytes.
    pub span: Span,
}

/// The tokens of a text, comments included.
#[derive(Clone, Debug)]
pub struct Lexer<'a> {
    text: &'a [u8],
    offset: usize,
}

impl<'a> Lexer<'a> {
    /// Starts at the beginning of `text`.
    pub fn new(text: &'a [u8]) -> Self {
        Self::at_offset(text, 0)
    }

    pub(crate) fn at_offset(text: &'a [u8], offset: usize) -> Self {
        Self { text, offset }
    }

    /// Steps past the `}` that closes a `{` just read, without making tokens. False if none does.
    pub(crate) fn skip_block(&mut self) -> bool {
        let mut depth = 1_usize;
        while let Some(found) = memchr::memchr3(b'{', b'}', b'#', &self.text[self.offset..]) {
            self.offset += found + 1;
            match self.text[self.offset - 1] {
                b'{' => depth += 1,
                b'}' if depth == 1 => return true,
                b'}' => depth -= 1,
                _ => self.skip_comment(),
            }
        }
        false
    }

    fn skip_comment(&mut self) {
        let rest = &self.text[self.offset..];
        self.offset += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
    }

    /// The next token; at the end, [`Kind::End`] for ever.
    #[inline]
    pub fn token(&mut self) -> Token {
        self.skip_while(|byte| byte.is_ascii_whitespace());
        let start = self.offset;
        let kind = match self.text.get(start) {
            None => Kind::End,
            Some(&first) => {
                self.offset += 1;
                self.rest_of_token(first, start)
            }
        };
        Token { kind, span: Span::new(start, self.offset) }
    }

    #[inline]
    fn rest_of_token(&mut self, first: u8, start: usize) -> Kind {
        let in_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        match first {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
                self.skip_while(in_word);
                Keyword::from_word(&self.text[start..self.offset]).map_or(Kind::Name, Kind::Keyword)
            }
            b'0'..=b'9' | b'$' => {
                self.skip_while(in_word);
                Kind::Number
            }
            b'#' => {
                self.skip_comment();
                Kind::Comment
            }
            b'{' | b'}' | b'(' | b')' | b',' | b';' | b':' | b'?' | b'~' => Kind::Mark(first),
            _ => self.operator(first),
        }
    }

    fn operator(&mut self, first: u8) -> Kind {
        let operator = match first {
            b'=' if self.eat(b'=') => return Kind::Binary(BinaryOp::Equal),
            b'=' => return Kind::Assign(None),
            b'!' if self.eat(b'=') => return Kind::Binary(BinaryOp::NotEqual),
            b'!' => return Kind::Mark(first),
            b'&' if self.eat(b'&') => return Kind::Binary(BinaryOp::And),
            b'|' if self.eat(b'|') => return Kind::Binary(BinaryOp::Or),
            b'+' if self.eat(b'+') => return Kind::Step(BinaryOp::Add),
            b'-' if self.eat(b'-') => return Kind::Step(BinaryOp::Subtract),
            b'<' if self.eat(b'<') => BinaryOp::ShiftLeft,
            b'<' if self.eat(b'=') => return Kind::Binary(BinaryOp::LessOrEqual),
            b'<' => return Kind::Binary(BinaryOp::Less),
            b'>' if self.eat(b'>') => BinaryOp::ShiftRight,
            b'>' if self.eat(b'=') => return Kind::Binary(BinaryOp::GreaterOrEqual),
            b'>' => return Kind::Binary(BinaryOp::Greater),
            b'&' => BinaryOp::BitAnd,
            b'|' => BinaryOp::BitOr,
            b'^' => BinaryOp::BitXor,
            b'+' => BinaryOp::Add,
            b'-' => BinaryOp::Subtract,
            b'*' => BinaryOp::Multiply,
            b'/' => BinaryOp::Divide,
            b'%' => BinaryOp::Remainder,
            _ => {
                self.skip_while(|byte| !byte.is_ascii());
                return Kind::Unknown;
            }
        };
        if self.eat(b'=') { Kind::Assign(Some(operator)) } else { Kind::Binary(operator) }
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.text.get(self.offset) == Some(&byte);
        if found {
            self.offset += 1;
        }
        found
    }

    #[inline]
    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        let rest = &self.text[self.offset..];
        self.offset += rest.iter().position(|&byte| !wanted(byte)).unwrap_or(rest.len());
    }
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        Some(self.token()).filter(|token| token.kind != Kind::End)
    }
}
