//! Splits source into tokens, comments included.

use opsmith_base::Span;

use super::{BinaryOperator as Op, Token, TokenKind as Kind, scan};
use crate::target::Syntax;

/// The kind of each byte that is a whole token whatever follows it.
static SIGNS: [Option<Kind>; 256] = {
    let mut table = [None; 256];
    table[b'(' as usize] = Some(Kind::OpenParen);
    table[b')' as usize] = Some(Kind::CloseParen);
    table[b'{' as usize] = Some(Kind::OpenBrace);
    table[b'}' as usize] = Some(Kind::CloseBrace);
    table[b'[' as usize] = Some(Kind::OpenBracket);
    table[b']' as usize] = Some(Kind::CloseBracket);
    table[b',' as usize] = Some(Kind::Comma);
    table[b';' as usize] = Some(Kind::Semicolon);
    table
};

fn starts_word(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_'
}

/// Gives the tokens of a source in order. It never fails: what is no token is
/// [`Illegal`](Kind::Illegal). As an iterator it stops before [`End`](Kind::End).
#[derive(Clone, Debug)]
pub struct Lexer<'a> {
    text: &'a [u8],
    offset: usize,
    line: u32,
    syntax: Syntax,
}

impl<'a> Lexer<'a> {
    /// A lexer at the start of `text`. Like the engine, it stops at a NUL.
    pub fn new(text: &'a [u8], syntax: Syntax) -> Self {
        let text = &text[..memchr::memchr(0, text).unwrap_or(text.len())];
        Self { text, offset: 0, line: 1, syntax }
    }

    /// The text that will be read.
    pub fn text(&self) -> &'a [u8] {
        self.text
    }

    /// The next token; at the end, [`End`](Kind::End) for ever.
    #[inline(always)]
    pub fn token(&mut self) -> Token {
        let (start, byte) = self.skip_blanks();
        let line = self.line;
        let (kind, end) = match (SIGNS[byte as usize], byte) {
            (Some(kind), _) => (kind, start + 1),
            _ if starts_word(byte) => self.word(start, byte),
            (_, b'=') if self.at(start + 1) != b'=' => (Kind::Assign, start + 1),
            (_, b'$' | b'%') if starts_word(self.at(start + 1)) => {
                (Kind::Variable, self.variable_end(start))
            }
            (_, b'"') => self.string(start, b'"', Kind::Text),
            (_, b'.') if !self.at(start + 1).is_ascii_digit() => (Kind::Dot, start + 1),
            (_, b'0'..=b'9') => self.number(start),
            (_, b'/') if self.at(start + 1) == b'*' => self.block_comment(start),
            _ => self.other(start),
        };
        self.offset = end;
        Token { kind, span: Span::new(start, end), line }
    }

    /// Goes back to a token that it has given.
    pub(super) fn rewind_to(&mut self, token: Token) {
        (self.offset, self.line) = (token.span.start as usize, token.line);
    }

    /// The byte at an offset, or NUL past the end.
    #[inline]
    fn at(&self, offset: usize) -> u8 {
        self.text.get(offset).copied().unwrap_or(0)
    }

    #[inline]
    fn run_end(&self, mut offset: usize, accepts: impl Fn(u8) -> bool) -> usize {
        while offset < self.text.len() && accepts(self.text[offset]) {
            offset += 1;
        }
        offset
    }

    /// Where the next token starts, and its first byte.
    #[inline(always)]
    fn skip_blanks(&mut self) -> (usize, u8) {
        let mut offset = self.offset + usize::from(self.at(self.offset) == b' ');
        loop {
            match self.at(offset) {
                byte @ b'!'.. => return (offset, byte),
                byte @ (b' ' | b'\t'..=b'\r') => {
                    let is_crlf = byte == b'\r' && self.at(offset + 1) == b'\n';
                    self.line += u32::from(is_crlf || byte == b'\n');
                    offset = scan::indent_end(self.text, offset + 1 + usize::from(is_crlf));
                }
                byte => return (offset, byte),
            }
        }
    }

    #[inline]
    fn digits_end(&self, start: usize) -> usize {
        self.run_end(start, |byte| byte.is_ascii_digit())
    }

    #[inline(always)]
    fn word(&self, start: usize, first: u8) -> (Kind, usize) {
        let end = scan::word_end(self.text, start + 1);
        if !Kind::may_be_keyword(first, end - start) {
            return (Kind::Word, end);
        }
        match Kind::of_word(&self.text[start..end], self.syntax) {
            Kind::Switch if self.at(end) == b'$' => (Kind::SwitchText, end + 1),
            kind => (kind, end),
        }
    }

    /// A variable may hold colons anywhere but at its end.
    #[inline(always)]
    fn variable_end(&self, start: usize) -> usize {
        let mut end = scan::word_end(self.text, start + 2);
        while self.at(end) == b':' {
            let after = self.run_end(end, |byte| byte == b':');
            match scan::word_end(self.text, after) {
                longer if longer > after => end = longer,
                _ => break,
            }
        }
        end
    }

    fn number(&self, start: usize) -> (Kind, usize) {
        let is_hex = self.at(start) == b'0' && matches!(self.at(start + 1), b'x' | b'X');
        if is_hex && self.at(start + 2).is_ascii_hexdigit() {
            return (Kind::Integer, self.run_end(start + 2, |byte| byte.is_ascii_hexdigit()));
        }
        let whole_end = self.digits_end(start);
        let mut end = whole_end;
        if self.at(end) == b'.' && self.at(end + 1).is_ascii_digit() {
            end = self.digits_end(end + 1);
        }
        if matches!(self.at(end), b'e' | b'E') {
            let digits = end + 1 + usize::from(matches!(self.at(end + 1), b'+' | b'-'));
            if self.at(digits).is_ascii_digit() {
                end = self.digits_end(digits);
            }
        }
        (if end == whole_end { Kind::Integer } else { Kind::Float }, end)
    }

    #[inline(always)]
    fn string(&self, start: usize, quote: u8, kind: Kind) -> (Kind, usize) {
        let mut end = start + 1;
        loop {
            end = scan::plain_text_end(self.text, end, quote);
            if self.at(end) == quote {
                return (kind, end + 1);
            }
            match self.at(end) {
                0 | b'\n' | b'\r' => return (Kind::Illegal, end),
                b'\\' if !matches!(self.at(end + 1), 0 | b'\n') => end += 2,
                _ => end += 1,
            }
        }
    }

    fn block_comment(&mut self, start: usize) -> (Kind, usize) {
        let (kind, end) = match memchr::memmem::find(&self.text[start + 2..], b"*/") {
            Some(length) => (Kind::BlockComment, start + length + 4),
            None => (Kind::Illegal, self.text.len()),
        };
        self.line += memchr::memchr_iter(b'\n', &self.text[start..end]).count() as u32;
        (kind, end)
    }

    fn other(&self, start: usize) -> (Kind, usize) {
        let sign = |kind: Kind| (kind, start + kind.spelling().map_or(1, str::len));
        let operator = |operator: Op| {
            let end = start + operator.spelling().len();
            if self.at(end) == b'=' && operator.has_assignment() {
                (Kind::OperatorAssign(operator), end + 1)
            } else {
                (Kind::Operator(operator), end)
            }
        };
        match (self.at(start), self.at(start + 1)) {
            (b'/', b'/') => (Kind::LineComment, scan::line_end(self.text, start)),
            (b'\'', _) => self.string(start, b'\'', Kind::Tag),
            (0, _) => (Kind::End, start),
            (b'.', _) if self.syntax == Syntax::LateTorque => self.number(start),
            (b'$' | b'%', b'0'..=b'9') if starts_word(self.at(self.digits_end(start + 1))) => {
                (Kind::Illegal, self.variable_end(start))
            }
            (b'.', _) => sign(Kind::Dot),
            (b':', b':') => sign(Kind::DoubleColon),
            (b':', _) => sign(Kind::Colon),
            (b'?', _) => sign(Kind::Question),
            (b'~', _) => sign(Kind::Complement),
            (b'+', b'+') => sign(Kind::Increment),
            (b'-', b'-') => sign(Kind::Decrement),
            (b'!', b'=') => operator(Op::NotEqual),
            (b'!', b'$') if self.at(start + 2) == b'=' => operator(Op::TextNotEqual),
            (b'!', _) => sign(Kind::Not),
            (b'=', _) => operator(Op::Equal),
            (b'$', b'=') => operator(Op::TextEqual),
            (b'|', b'|') => operator(Op::Or),
            (b'|', _) => operator(Op::BitOr),
            (b'&', b'&') => operator(Op::And),
            (b'&', _) => operator(Op::BitAnd),
            (b'<', b'<') => operator(Op::ShiftLeft),
            (b'<', b'=') => operator(Op::LessEqual),
            (b'<', _) => operator(Op::Less),
            (b'>', b'>') => operator(Op::ShiftRight),
            (b'>', b'=') => operator(Op::GreaterEqual),
            (b'>', _) => operator(Op::Greater),
            (b'^', _) => operator(Op::BitXor),
            (b'@', _) => operator(Op::Join),
            (b'+', _) => operator(Op::Add),
            (b'-', _) => operator(Op::Subtract),
            (b'*', _) => operator(Op::Multiply),
            (b'/', _) => operator(Op::Divide),
            (b'%', _) => operator(Op::Remainder),
            _ => (Kind::Illegal, self.run_end(start + 1, |byte| !byte.is_ascii())),
        }
    }
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        Some(self.token()).filter(|token| token.kind != Kind::End)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(source: &str) -> Vec<&str> {
        Lexer::new(source.as_bytes(), Syntax::Tribes)
            .map(|token| &source[token.span.range()])
            .collect()
    }

    #[test]
    fn the_longest_match_wins() {
        assert_eq!(
            texts("$a::b: $x:y switch$ 7 %3 %3a"),
            ["$a::b", ":", "$x:y", "switch$", "7", "%", "3", "%3a"]
        );
        assert_eq!(texts("1.e5 1.5e-3 .5 0x1G"), ["1", ".", "e5", "1.5e-3", ".", "5", "0x1", "G"]);
        assert_eq!(
            texts("!$a!$=<<=&&=// c\r'\\''\0x"),
            ["!", "$a", "!$=", "<<=", "&&", "=", "// c", "'\\''"]
        );
    }

    #[test]
    fn only_a_line_feed_counts_as_a_line() {
        let lines = Lexer::new(b"a\rb\r\nc/*\n*/d", Syntax::LateTorque).map(|token| token.line);
        assert_eq!(lines.collect::<Vec<_>>(), [1, 1, 2, 2, 3]);
    }
}
