//! Parses preprocessed tokens. It always gives a tree: after an error it goes on at the next
//! statement.

mod command;
mod expression;
mod item;
mod literal;
mod scriptor;
mod statement;

use bstr::ByteSlice;
use bumpalo::Bump;
use foldhash::HashSet;
use opsmith_base::limits::MAX_NESTING;
use opsmith_base::{Diagnostic, Diagnostics};

use super::token::{Kind, Place, Token};
use super::tree::{Expr, Item, Name, Stmt};
use crate::Dialect;
use crate::preprocess::Origins;
use crate::text::Caseless;

/// Parses a file. `tokens` must end with [`Kind::End`].
pub fn parse<'a>(
    tokens: &[Token],
    origins: &Origins<'a>,
    arena: &'a Bump,
    dialect: Dialect,
    diagnostics: &mut Diagnostics,
) -> Vec<Item<'a>> {
    Parser::new(tokens, origins, arena, dialect, diagnostics).file()
}

/// Parses the expression of an `#if`. `tokens` must end with [`Kind::End`].
pub(crate) fn parse_condition<'a>(
    tokens: &[Token],
    origins: &Origins<'a>,
    arena: &'a Bump,
    diagnostics: &mut Diagnostics,
) -> Option<Expr<'a>> {
    let mut parser = Parser::new(tokens, origins, arena, Dialect::None, diagnostics);
    let condition = parser.expression().ok()?;
    parser.expect(Kind::End, "the end of the line").ok().map(|_| condition)
}

/// An error was reported, and the construct is given up.
struct Stop;

type Parsed<T> = Result<T, Stop>;

struct Parser<'a, 'p> {
    tokens: &'p [Token],
    next: usize,
    origins: &'p Origins<'a>,
    arena: &'a Bump,
    dialect: Dialect,
    diagnostics: &'p mut Diagnostics,
    depth: usize,
    /// The statements of all open blocks.
    statements: Vec<Stmt<'a>>,
    /// The declared names that contain `-`, as Scriptor allows.
    hyphenated: HashSet<Caseless<'a>>,
    /// Whether `< >` only encloses a value, as in what older versions of kbot decompiled.
    has_raw_angles: bool,
    /// The token at which a block was last found to lack its `}`.
    unclosed_at: usize,
}

/// The most hyphens that are looked through for a declared name.
const MAX_HYPHENS: usize = 8;

impl<'a, 'p> Parser<'a, 'p> {
    fn new(
        tokens: &'p [Token],
        origins: &'p Origins<'a>,
        arena: &'a Bump,
        dialect: Dialect,
        diagnostics: &'p mut Diagnostics,
    ) -> Self {
        let (statements, hyphenated) = Default::default();
        Self {
            tokens,
            next: 0,
            origins,
            arena,
            dialect,
            diagnostics,
            depth: 0,
            statements,
            hyphenated,
            has_raw_angles: false,
            unclosed_at: 0,
        }
    }

    #[inline]
    fn peek(&self) -> Kind {
        self.tokens[self.next].kind
    }

    #[inline]
    fn peek_at(&self, ahead: usize) -> Kind {
        self.tokens.get(self.next + ahead).map_or(Kind::End, |token| token.kind)
    }

    #[inline]
    fn place(&self) -> Place {
        self.tokens[self.next].place
    }

    /// The place from `start` to the last token taken.
    #[inline]
    fn since(&self, start: Place) -> Place {
        start.to(self.tokens[self.next - 1].place)
    }

    /// Takes the next token, which the caller knows is not the end.
    #[inline]
    fn advance(&mut self) -> Place {
        self.next += 1;
        self.tokens[self.next - 1].place
    }

    #[inline]
    fn accept(&mut self, kind: Kind) -> bool {
        let is_there = self.peek() == kind;
        // Not `+= usize::from(is_there)`: Rust 1.95 drops that store when it optimises a caller.
        if is_there {
            self.next += 1;
        }
        is_there
    }

    #[inline]
    fn expect(&mut self, kind: Kind, what: &str) -> Parsed<()> {
        if self.accept(kind) { Ok(()) } else { Err(self.expected(what)) }
    }

    #[cold]
    fn expected(&mut self, what: &str) -> Stop {
        let Token { kind, place, .. } = self.tokens[self.next];
        let found = match kind {
            Kind::End => "the end".to_owned(),
            Kind::OpenComment => "a comment that is never closed".to_owned(),
            Kind::Stray if self.origins.text(place).starts_with(b"\"") => {
                "a string that is never closed".to_owned()
            }
            _ => format!("`{}`", self.origins.text(place).chars().take(40).collect::<String>()),
        };
        self.fail(Diagnostic::error("syntax", format!("expected {what}, found {found}")), place)
    }

    #[cold]
    fn fail(&mut self, error: Diagnostic, place: Place) -> Stop {
        self.diagnostics.push(self.origins.locate(error, place));
        Stop
    }

    #[cold]
    fn warn(&mut self, code: &'static str, message: impl Into<String>, place: Place) {
        self.diagnostics.push(self.origins.locate(Diagnostic::warning(code, message), place));
    }

    /// Parses something one level deeper.
    #[inline]
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_NESTING {
            return Err(self.too_deep());
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Gives up the whole file, which would only repeat this error.
    #[cold]
    fn too_deep(&mut self) -> Stop {
        let error =
            Diagnostic::error("limit", format!("nesting is deeper than {MAX_NESTING} levels"));
        let place = self.place();
        self.next = self.tokens.len() - 1;
        self.fail(error, place)
    }

    /// Items with commas between them.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<&'a [T]> {
        let mut items = bumpalo::collections::Vec::with_capacity_in(2, self.arena);
        loop {
            items.push(item(self)?);
            if !self.accept(Kind::Comma) {
                return Ok(items.into_bump_slice());
            }
        }
    }

    /// A list in parentheses, which may be empty.
    fn parenthesised<T>(&mut self, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<&'a [T]> {
        self.expect(Kind::OpenParen, "`(`")?;
        let items = if self.peek() == Kind::CloseParen { &[] } else { self.list(item)? };
        self.expect(Kind::CloseParen, "`,` or `)`")?;
        Ok(items)
    }

    /// How many hyphens join the next word to further ones, with no space between.
    fn hyphens(&self) -> usize {
        let touches = |pair: &[Token]| {
            pair[0].place.origin == pair[1].place.origin
                && pair[0].place.span.end == pair[1].place.span.start
        };
        let links = self.tokens[self.next..].windows(3).step_by(2).take(MAX_HYPHENS);
        let is_link = |three: &&[Token]| {
            three[1].kind == Kind::Minus
                && (three[2].kind.is_word() || three[2].kind == Kind::Number)
                && three.windows(2).all(touches)
        };
        links.take_while(is_link).count()
    }

    /// The name from the next word over `hyphens` hyphens.
    #[inline]
    fn joined(&self, hyphens: usize) -> Name<'a> {
        let place = self.place().to(self.tokens[self.next + 2 * hyphens].place);
        Name { text: self.origins.text(place), place }
    }

    /// A name where no subtraction can stand, so that any hyphen is part of it.
    fn whole_name(&mut self, what: &str) -> Parsed<Name<'a>> {
        if !self.peek().is_word() {
            return Err(self.expected(what));
        }
        let hyphens = self.hyphens();
        let name = self.joined(hyphens);
        self.next += 1 + 2 * hyphens;
        if hyphens > 0 {
            self.hyphenated.insert(Caseless(name.text));
        }
        Ok(name)
    }

    /// A new piece or variable.
    fn declared_name(&mut self) -> Parsed<Name<'a>> {
        if self.peek().is_word() && !self.peek().is_name() && self.hyphens() == 0 {
            return Err(self.expected("a name that is not reserved"));
        }
        self.whole_name("a name")
    }

    /// The name at the next word: the longest that was declared with hyphens, or the word alone.
    #[inline]
    fn used_name(&mut self) -> Name<'a> {
        let is_declared =
            |&hyphens: &usize| self.hyphenated.contains(&Caseless(self.joined(hyphens).text));
        let hyphens = match self.hyphenated.is_empty() {
            true => 0,
            false => (1..=self.hyphens()).rfind(is_declared).unwrap_or(0),
        };
        let name = self.joined(hyphens);
        self.next += 1 + 2 * hyphens;
        name
    }

    /// A `;`. One that is missing at the end of a line is reported there, and parsing goes on.
    #[inline]
    fn semicolon(&mut self) -> Parsed<()> {
        if self.accept(Kind::Semicolon) {
            return Ok(());
        }
        if !self.tokens[self.next].starts_line && self.peek() != Kind::CloseBrace {
            return Err(self.expected("`;`"));
        }
        let last = self.tokens[self.next - 1].place;
        self.fail(Diagnostic::error("syntax", "expected `;` after this"), last);
        Ok(())
    }

    /// Skips the rest of a broken statement: to its `;`, over its block, or up to a `}`.
    #[cold]
    fn recover(&mut self) {
        let mut open = 0_usize;
        loop {
            match self.peek() {
                Kind::End => return,
                Kind::CloseBrace if open == 0 => return,
                Kind::OpenBrace => open += 1,
                Kind::CloseBrace => open -= 1,
                _ => {}
            }
            let ends = matches!(self.peek(), Kind::Semicolon | Kind::CloseBrace) && open == 0;
            self.advance();
            if ends && self.peek() != Kind::Else {
                return;
            }
        }
    }
}
