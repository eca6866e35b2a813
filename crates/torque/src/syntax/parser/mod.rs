//! A recursive-descent parser that goes on after an error.

mod errors;
mod expression;
mod item;
mod object;
mod statement;

use std::sync::Arc;

use opsmith_base::limits::MAX_NESTING;
use opsmith_base::{Diagnostic, Diagnostics, SourceFile, Span};

use super::ast::{Assign, Expr, Link, Name, Script, Statement};
use super::{Arena, Lexer, Symbols, Token, TokenKind};
use crate::target::Target;

/// The engine's lexer has room for a token of less than this many bytes.
const ENGINE_TOKEN_BYTES: u32 = 4096;

/// How many tokens are lexed at a time: a tight loop is quicker than a call for each.
const BATCH_TOKENS: usize = 256;

/// A tree and what was wrong with its source.
#[derive(Debug)]
pub struct Parsed<'a> {
    /// The tree. A statement or slot with an error in it is left out.
    pub script: Script<'a>,
    /// Errors, and warnings about what the engine's own compiler would get wrong.
    pub diagnostics: Diagnostics,
}

/// Parses a file as `target` would, with an empty name pool.
pub fn parse<'a>(
    arena: &'a Arena,
    source: &'a Arc<SourceFile>,
    target: &'static Target,
) -> Parsed<'a> {
    parse_with(arena, source, target, Symbols::for_source(source.text().len()))
}

/// Parses a file whose names take their spellings from those already in `symbols`.
pub fn parse_with<'a>(
    arena: &'a Arena,
    source: &'a Arc<SourceFile>,
    target: &'static Target,
    symbols: Symbols<'a>,
) -> Parsed<'a> {
    let lexer = Lexer::new(source.text(), target.syntax);
    let start = Token { kind: TokenKind::End, span: Span::default(), line: 1 };
    let mut parser = Parser {
        arena,
        source,
        text: lexer.text(),
        target,
        lexer,
        ahead: Vec::with_capacity(BATCH_TOKENS),
        next: 0,
        token: start,
        previous: start,
        symbols,
        diagnostics: Diagnostics::default(),
        last_error: None,
        depth: 0,
        statements: Vec::new(),
        exprs: Vec::new(),
        links: Vec::new(),
        slots: Vec::new(),
        unescaped: Vec::new(),
    };
    parser.warn_of_end_bytes();
    parser.advance();
    let items = parser.items();
    Parsed { script: Script { items, symbols: parser.symbols }, diagnostics: parser.diagnostics }
}

/// An error that has been reported.
struct Reported;

type Parse<T> = Result<T, Reported>;

struct Parser<'a> {
    arena: &'a Arena,
    source: &'a Arc<SourceFile>,
    text: &'a [u8],
    target: &'static Target,
    lexer: Lexer<'a>,
    /// Tokens that the lexer has given, and the index of the one after [`Self::token`].
    ahead: Vec<Token>,
    next: usize,
    /// The next token to be used.
    token: Token,
    previous: Token,
    symbols: Symbols<'a>,
    diagnostics: Diagnostics,
    /// The token that was next at the last error, so that one slip gives one error.
    last_error: Option<Span>,
    depth: usize,
    // Lists grow on these stacks, and move to the arena once their length is known.
    statements: Vec<Statement<'a>>,
    exprs: Vec<Expr<'a>>,
    links: Vec<Link<'a>>,
    slots: Vec<Assign<'a>>,
    unescaped: Vec<u8>,
}

/// Moves the top of a stack, from `start` on, to the arena.
#[inline]
fn finish_list<'a, T: Copy>(arena: &'a Arena, stack: &mut Vec<T>, start: usize) -> &'a [T] {
    let list = arena.alloc_slice_copy(&stack[start..]);
    stack.truncate(start);
    list
}

impl<'a> Parser<'a> {
    /// Steps over the next token, which becomes [`Self::previous`].
    #[inline(always)]
    fn advance(&mut self) {
        self.previous = self.token;
        self.token = match self.ahead.get(self.next) {
            Some(&token) => token,
            None => self.read_ahead(),
        };
        self.next += 1;
    }

    /// Lexes a batch of tokens without their comments, and gives the first. One that deserves a
    /// remark starts a batch, so that remarks come in order.
    #[inline(never)]
    fn read_ahead(&mut self) -> Token {
        let (mut lexer, mut ahead) = (self.lexer.clone(), std::mem::take(&mut self.ahead));
        ahead.clear();
        while ahead.len() < BATCH_TOKENS {
            let token = lexer.token();
            let is_long = token.span.end - token.span.start >= ENGINE_TOKEN_BYTES;
            if is_long || matches!(token.kind, TokenKind::BlockComment | TokenKind::End) {
                if !ahead.is_empty() {
                    lexer.rewind_to(token);
                    break;
                }
                self.remark_on(token, is_long);
            }
            if !token.kind.is_comment() {
                ahead.push(token);
            }
        }
        (self.lexer, self.ahead, self.next) = (lexer, ahead, 0);
        self.ahead[0]
    }

    #[inline]
    fn at(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
    }

    #[inline(always)]
    fn eat(&mut self, kind: TokenKind) -> bool {
        let found = self.at(kind);
        if found {
            self.advance();
        }
        found
    }

    #[inline(always)]
    fn expect(&mut self, kind: TokenKind) -> Parse<()> {
        if self.eat(kind) { Ok(()) } else { Err(self.missing(kind)) }
    }

    /// The token after the next.
    fn peek(&self) -> Token {
        let mut rest = self.ahead[self.next..].iter().copied().chain(self.lexer.clone());
        rest.find(|token| !token.kind.is_comment()).unwrap_or(self.token)
    }

    #[inline]
    fn text_of(&self, token: Token) -> &'a [u8] {
        &self.text[token.span.range()]
    }

    /// From `start` to the last token used.
    #[inline]
    fn since(&self, start: Span) -> Span {
        Span { start: start.start, end: self.previous.span.end.max(start.start) }
    }

    /// Takes the next token as a name.
    #[inline(always)]
    fn take_name(&mut self) -> Name {
        let name = Name {
            symbol: self.symbols.name_in(self.text, self.token.span.range()),
            span: self.token.span,
        };
        self.advance();
        name
    }

    #[inline(always)]
    fn word(&mut self, what: &str) -> Parse<Name> {
        if self.at(TokenKind::Word) { Ok(self.take_name()) } else { Err(self.missing_name(what)) }
    }

    /// Goes one level deeper. The caller restores [`Self::depth`].
    #[inline]
    fn descend(&mut self) -> Parse<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING { Err(self.too_deep()) } else { Ok(()) }
    }

    /// Runs `part`. If it fails, drops what it left half built and skips to the next statement.
    #[inline(always)]
    fn recovering<T>(&mut self, part: impl FnOnce(&mut Self) -> Parse<T>) -> Option<T> {
        let (start, depth) = (self.token, self.depth);
        let lengths = (self.statements.len(), self.exprs.len(), self.links.len(), self.slots.len());
        let result = part(self).ok();
        if result.is_none() {
            self.depth = depth;
            self.statements.truncate(lengths.0);
            self.exprs.truncate(lengths.1);
            self.links.truncate(lengths.2);
            self.slots.truncate(lengths.3);
            self.skip_statement(start);
        }
        result
    }

    #[cold]
    fn warn(&mut self, code: &'static str, span: Span, message: impl Into<String>, help: &str) {
        self.diagnostics.push(Diagnostic::warning(code, message).at(self.source, span).help(help));
    }
}
