//! The words of a source, for the formatter. They come from the text before preprocessing, so any
//! name may be a macro.

use opsmith_base::Span;
use opsmith_base::layout::{Branch, Role, Style, Word, trimmed};

use super::lexer::{Lexed, skipped};
use super::token::{Kind, Token};

/// The layout of Cavedog's scripts, and of decompiled source.
pub const STYLE: Style = Style { indent: "\t", is_compact: false, lacks_semicolons: false };

/// Every token, comment and directive of a file.
pub fn words(source: &Lexed) -> Vec<Word> {
    let words = Vec::with_capacity(source.tokens.len() + source.tokens.len() / 8);
    let mut reader = Reader {
        text: source.file.text(),
        words,
        read: 0,
        last: Kind::End,
        braces: 0,
        branches: Vec::new(),
    };
    let mut rest = &source.tokens[..];
    while let [token, _, ..] = rest {
        reader.asides_before(token.place.span.range().start);
        rest = &rest[reader.word(rest)..];
    }
    reader.asides_before(reader.text.len());
    reader.words
}

struct Reader<'a> {
    text: &'a [u8],
    words: Vec<Word>,
    /// Where the last word ends.
    read: usize,
    last: Kind,
    braces: usize,
    /// The open braces at the start of each open conditional directive.
    branches: Vec<usize>,
}

impl Reader<'_> {
    /// Reads the comments and line continuations up to an offset.
    #[inline]
    fn asides_before(&mut self, end: usize) {
        while self.read < end {
            let (start, rest) = (self.read, &self.text[self.read..end]);
            self.read += 1;
            let (role, length) = match rest {
                [b'/', b'*', ..] => (Role::BlockComment, skipped(rest)),
                [b'/', ..] => (Role::LineComment, skipped(rest)),
                [b'\\', ..] => (Role::LineComment, 1),
                _ => continue,
            };
            self.read = start + length;
            self.words.push(Word { role, span: trimmed(self.text, Span::new(start, self.read)) });
        }
    }

    /// Reads the word that starts `tokens`, which end with [`Kind::End`], and tells how many tokens
    /// it took.
    #[inline]
    fn word(&mut self, tokens: &[Token]) -> usize {
        let Token { kind, starts_line, place, .. } = tokens[0];
        let (role, count) = match kind {
            Kind::Hash | Kind::Directive if starts_line => return self.directive(tokens),
            Kind::Less => self.spelled_literal(tokens, Kind::Greater, Role::Binary),
            Kind::OpenBracket => self.spelled_literal(tokens, Kind::CloseBracket, Role::Open),
            _ if kind.is_word() && self.hyphenated(tokens) > 1 => {
                (Role::Operand, self.hyphenated(tokens))
            }
            _ if kind.is_name() && self.is_used_as_name(kind, &tokens[1..]) => (Role::Operand, 1),
            _ => (role(kind), 1),
        };
        match kind {
            Kind::OpenBrace => self.braces += 1,
            Kind::CloseBrace => self.braces = self.braces.saturating_sub(1),
            _ => {}
        }
        let span = place.span.to(tokens[count - 1].place.span);
        self.words.push(Word { role, span });
        self.read = span.range().end;
        self.last = match role {
            Role::Operand => Kind::Name,
            _ => kind,
        };
        count
    }

    /// A directive runs to the first line end that is neither continued nor in a comment.
    fn directive(&mut self, tokens: &[Token]) -> usize {
        let count = 1 + tokens[1..].iter().take_while(|token| !token.starts_line).count();
        let mut end = tokens[count - 1].place.span.range().end;
        while let rest @ [first, ..] = &self.text[end..]
            && !matches!(first, b'\r' | b'\n')
        {
            end += if matches!(first, b'/' | b'\\') { skipped(rest) } else { 1 };
        }
        // A continuation at the end of the file continues nothing.
        if end == self.text.len() {
            end = self.text.trim_ascii_end().len();
        }
        let name = if count > 1 { &self.text[tokens[1].place.span.range()] } else { &[] };
        let branch = match &*name.to_ascii_lowercase() {
            b"if" | b"ifdef" | b"ifndef" => Branch::First,
            b"elif" | b"else" => Branch::Next,
            b"endif" => Branch::End,
            _ => Branch::None,
        };
        match branch {
            Branch::None => {}
            Branch::First => self.branches.push(self.braces),
            Branch::Next => self.braces = self.branches.last().copied().unwrap_or(self.braces),
            Branch::End => drop(self.branches.pop()),
        }
        let span = trimmed(self.text, Span::new(tokens[0].place.span.range().start, end));
        self.words.push(Word { role: Role::Directive(branch), span });
        self.read = end;
        count
    }

    /// A scaled literal with spaces or a macro in it stays as it is written.
    fn spelled_literal(&self, tokens: &[Token], close: Kind, otherwise: Role) -> (Role, usize) {
        let run = |from: usize, holds: fn(Kind) -> bool| {
            from + tokens[from..].iter().take_while(|token| holds(token.kind)).count()
        };
        let value = run(1, |kind| matches!(kind, Kind::Minus | Kind::Plus | Kind::OpenParen));
        if !matches!(tokens[value].kind, Kind::Name | Kind::Number) {
            return (otherwise, 1);
        }
        let last = run(value + 1, |kind| kind == Kind::CloseParen);
        let is_compared = || {
            let after = tokens[last + 1];
            close == Kind::Greater && matches!(after.kind, Kind::Name | Kind::Number | Kind::Assign)
        };
        let is_one_line = || !tokens[1..=last].iter().any(|token| token.starts_line);
        match tokens[last].kind == close && !is_compared() && is_one_line() {
            true => (Role::Operand, last + 1),
            false => (otherwise, 1),
        }
    }

    /// The tokens of what may be one name, such as `Leg1-1`.
    #[inline]
    fn hyphenated(&self, tokens: &[Token]) -> usize {
        let mut count = 1;
        while let [before, hyphen, after, ..] = &tokens[count - 1..]
            && hyphen.kind == Kind::Minus
            && (after.kind.is_word() || after.kind == Kind::Number)
            && before.place.span.end + 1 == after.place.span.start
            && tokens[0].kind.is_name()
        {
            count += 2;
        }
        count
    }

    /// Most keywords can name a variable, a piece or a function.
    #[inline]
    fn is_used_as_name(&self, kind: Kind, after: &[Token]) -> bool {
        let next = after[0].kind;
        let is_declared = self.braces == 0
            && next == Kind::OpenParen
            && !matches!(kind, Kind::If | Kind::While | Kind::For | Kind::Return);
        kind == Kind::Name
            || is_declared
            || matches!(self.last, Kind::CallScript | Kind::StartScript)
            || matches!(role(self.last), Role::Binary | Role::Sign | Role::Comma | Role::Prefix)
            || self.last == Kind::OpenParen && kind != Kind::Var
    }
}

#[inline]
fn role(kind: Kind) -> Role {
    use Kind::*;
    match kind {
        Name | Number | Angle | Length | Text | True | False => Role::Operand,
        CarrierUnitId | Const | DiscardCall | IsCarryingUnit | MissionCommand | PieceOp09
        | PlaySound | Rand | TakMath | UnitValue => Role::Operand,
        Accelerate | Along | Around | As | Decelerate | From | Get | Not | Now | Speed | To
        | Type | Unless | XAxis | YAxis | ZAxis => Role::Keyword,
        If => Role::If,
        For | While => Role::Header,
        Else => Role::Else,
        And | Or | Xor => Role::Binary,
        _ if kind.is_word() => Role::Command,
        OpenParen | OpenBracket => Role::Open,
        CloseParen | CloseBracket => Role::Close,
        OpenBrace => Role::BraceAlone,
        CloseBrace => Role::CloseBrace,
        Comma => Role::Comma,
        Semicolon => Role::Semicolon,
        Colon => Role::Label,
        Increment | Decrement => Role::Step,
        Plus | Minus => Role::Sign,
        Bang | Tilde => Role::Prefix,
        Hash | Paste | Directive | OpenComment | Stray | End => Role::Fragile,
        _ => Role::Binary,
    }
}
