//! A place in a stream of tokens, with error reporting and recovery. Scripts and interfaces are
//! both read through it.

use std::sync::Arc;

use bstr::ByteSlice;
use opsmith_base::limits::{MAX_FILE_BYTES, MAX_NESTING};
use opsmith_base::{Diagnostic, Diagnostics, SourceFile, Span};

use super::lexer::{Keyword, Kind, Lexer, Token};
use crate::codes;

/// The longest name. Labels are made of names, and assemblers limit the length of a line.
const MAX_NAME_BYTES: usize = 64;

/// Parsing stopped at an error, which has been reported.
pub(crate) struct Reported;

pub(crate) type Parsed<T> = Result<T, Reported>;

pub(crate) struct Cursor<'a> {
    pub file: &'a Arc<SourceFile>,
    pub token: Token,
    pub diagnostics: Diagnostics,
    /// Binary operators whose right operand is being read.
    pub open_operators: usize,
    lexer: Lexer<'a>,
    previous: Span,
    depth: usize,
    /// The token of the last error: one error for each token is enough.
    blamed: Option<Span>,
}

impl<'a> Cursor<'a> {
    pub fn new(file: &'a Arc<SourceFile>) -> Self {
        Self::at_offset(file, 0)
    }

    pub fn at_offset(file: &'a Arc<SourceFile>, offset: u32) -> Self {
        let mut cursor = Self {
            file,
            token: Token { kind: Kind::End, span: Span::default() },
            diagnostics: Diagnostics::default(),
            open_operators: 0,
            lexer: Lexer::at_offset(file.text(), offset as usize),
            previous: Span::default(),
            depth: 0,
            blamed: None,
        };
        if file.text().len() > MAX_FILE_BYTES {
            cursor.give_up(format!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20));
        }
        cursor.advance();
        cursor
    }

    pub fn text(&self, span: Span) -> &'a [u8] {
        &self.file.text()[span.range()]
    }

    /// Steps over the present token and gives its span.
    pub fn advance(&mut self) -> Span {
        self.previous = self.token.span;
        loop {
            self.token = self.lexer.token();
            if self.token.kind != Kind::Comment {
                return self.previous;
            }
        }
    }

    /// Steps over `{ }` and all that is in it.
    pub fn skip_block(&mut self) -> Parsed<()> {
        if !(self.at(b'{') && self.lexer.skip_block()) {
            return Err(self.expected("a block"));
        }
        self.advance();
        Ok(())
    }

    /// From `start` to the end of the last token that was stepped over.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.previous)
    }

    pub fn at_end(&self) -> bool {
        self.token.kind == Kind::End
    }

    pub fn at(&self, mark: u8) -> bool {
        self.token.kind == Kind::Mark(mark)
    }

    pub fn eat_kind(&mut self, kind: Kind) -> bool {
        let found = self.token.kind == kind;
        if found {
            self.advance();
        }
        found
    }

    pub fn eat(&mut self, mark: u8) -> bool {
        self.eat_kind(Kind::Mark(mark))
    }

    pub fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        self.eat_kind(Kind::Keyword(keyword))
    }

    pub fn expect(&mut self, mark: u8) -> Parsed<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.expected(&format!("`{}`", char::from(mark)))) }
    }

    /// Ends a statement. A `;` forgotten at the end of a line costs nothing that follows.
    pub fn semicolon(&mut self) -> Parsed<()> {
        if self.eat(b';') {
            return Ok(());
        }
        let gap =
            Span { start: self.previous.end, end: self.token.span.start.max(self.previous.end) };
        if self.at(b'}') || self.text(gap).find_byteset(b"\r\n").is_some() {
            let error = Diagnostic::error(codes::SYNTAX, "expected `;`");
            self.report(error.label(self.file, self.previous, "after this"));
            return Ok(());
        }
        Err(self.expected("`;`"))
    }

    pub fn name(&mut self, what: &str) -> Parsed<Span> {
        if self.token.kind != Kind::Name {
            return Err(self.expected(what));
        }
        if self.token.span.range().len() > MAX_NAME_BYTES {
            let message = format!("a name has at most {MAX_NAME_BYTES} characters");
            self.report(Diagnostic::error(codes::LIMIT, message).at(self.file, self.token.span));
        }
        Ok(self.advance())
    }

    /// Reads `(ITEM, ITEM)`, or nothing if there is no `(`.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        if self.eat(b'(') && !self.eat(b')') {
            items = vec![item(self)?];
            while self.eat(b',') {
                items.push(item(self)?);
            }
            self.expect(b')')?;
        }
        Ok(items)
    }

    #[cold]
    pub fn expected(&mut self, what: &str) -> Reported {
        let spelling = self.text(self.token.span);
        let shown = spelling[..spelling.len().min(MAX_NAME_BYTES)].to_str_lossy();
        let found = match self.token.kind {
            Kind::End => "the end of the file".to_owned(),
            Kind::Keyword(_) => format!("the keyword `{shown}`"),
            _ => format!("`{}`", shown.escape_debug()),
        };
        let mut error = Diagnostic::error(codes::SYNTAX, format!("expected {what}, found {found}"));
        let opens_c_comment =
            |span: Span| matches!(self.file.text()[span.start as usize..], [b'/', b'/' | b'*', ..]);
        if opens_c_comment(self.token.span) || opens_c_comment(self.previous) {
            error = error.help("a comment starts with `#`");
        }
        self.report(error.at(self.file, self.token.span))
    }

    pub fn report(&mut self, error: Diagnostic) -> Reported {
        if self.blamed.replace(self.token.span) != Some(self.token.span) {
            self.diagnostics.push(error);
        }
        if self.diagnostics.is_full() {
            self.skip_to_end();
        }
        Reported
    }

    /// Runs `parse` one level deeper.
    #[inline]
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        // The margin leaves room for a handler's own block and a statement at the deepest level.
        if self.depth > MAX_NESTING + 4 || self.open_operators > 2 * MAX_NESTING {
            return Err(self.give_up(format!("code is nested more than {MAX_NESTING} deep")));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    #[cold]
    fn give_up(&mut self, message: String) -> Reported {
        self.diagnostics
            .push(Diagnostic::error(codes::LIMIT, message).at(self.file, self.token.span));
        self.skip_to_end();
        Reported
    }

    fn skip_to_end(&mut self) {
        self.lexer = Lexer::new(&[]);
        self.token = self.lexer.token();
        self.blamed = Some(self.token.span);
    }

    /// Whether the token starts a function or a handler, which no block can hold.
    pub fn at_routine(&self) -> bool {
        matches!(self.token.kind, Kind::Keyword(Keyword::Function | Keyword::Event))
    }

    /// After an error in what began at `start`, skips to where the next thing may begin.
    pub fn recover(&mut self, start: Span) {
        self.open_operators = 0;
        let mut braces = 0_usize;
        while !self.at_end() {
            let has_moved = self.token.span != start;
            if has_moved && braces == 0 && (self.at(b'}') || self.at_routine()) {
                return;
            }
            let kind = self.token.kind;
            self.advance();
            match kind {
                Kind::Mark(b'{') => braces += 1,
                Kind::Mark(b'}') if braces > 1 => braces -= 1,
                Kind::Mark(b'}') if self.eat_keyword(Keyword::Else) => braces = 0,
                Kind::Mark(b'}') => return,
                Kind::Mark(b';') if braces == 0 => return,
                _ => {}
            }
        }
    }

    /// Reads `{ ITEMS }`, going on after an error in an item. The list also ends, with an error,
    /// where `ends_early` holds.
    pub fn braced<T>(
        &mut self,
        ends_early: impl Fn(&Self) -> bool,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let opening = self.token.span;
        self.expect(b'{')?;
        let mut items = Vec::new();
        while !self.eat(b'}') {
            if self.at_end() || ends_early(self) {
                let error = Diagnostic::error(codes::SYNTAX, "this `{` is never closed");
                self.report(error.at(self.file, opening));
                break;
            }
            let start = self.token.span;
            if !self.eat(b';') {
                match item(self) {
                    // Most blocks hold one statement, and a first push would make room for four.
                    Ok(parsed) if items.is_empty() => items = vec![parsed],
                    Ok(parsed) => items.push(parsed),
                    Err(Reported) => self.recover(start),
                }
            }
        }
        Ok(items)
    }
}
