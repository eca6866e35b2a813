//! Blocks and control flow.

use bstr::ByteSlice;
use bumpalo::collections::Vec as ArenaVec;
use opsmith_base::Diagnostic;
use opsmith_base::suggest::nearest;

use super::{Parsed, Parser, Stop};
use crate::asm::mnemonic;
use crate::isa::Op;
use crate::syntax::token::{Kind, Place};
use crate::syntax::tree::{Arm, AsmLine, Expr, ExprKind, Loop, Stmt, StmtKind};

/// The words that start a statement, for suggestions.
const KEYWORDS: &str = "attach-unit break cache call-script continue dont-cache dont-shade \
    dont-shadow drop-unit else emit-sfx explode for get hide if move play-sound return scale set \
    set-signal-mask show signal sleep spin start-script stop-spin turn var wait-for-move \
    wait-for-scale wait-for-turn while";

impl<'a> Parser<'a, '_> {
    /// `{ statements }`, and the place of the closing brace.
    pub(super) fn braced(&mut self) -> Parsed<(&'a [Stmt<'a>], Place)> {
        if self.peek() != Kind::OpenBrace {
            return Err(self.expected("`{`"));
        }
        let body = self.body()?;
        Ok((body, self.tokens[self.next - 1].place))
    }

    /// One statement or block, as a list.
    pub(super) fn body(&mut self) -> Parsed<&'a [Stmt<'a>]> {
        while self.skip_stray() {}
        let first = self.statements.len();
        let parsed = self.nested(Self::statement);
        let body = &*self.arena.alloc_slice_copy(&self.statements[first..]);
        self.statements.truncate(first);
        parsed.map(|()| body)
    }

    fn block(&mut self) -> Parsed<()> {
        let open = self.advance();
        while !self.accept(Kind::CloseBrace) {
            if self.peek() == Kind::End || self.diagnostics.is_full() || self.is_at_function() {
                // The blocks around this one end here too, and what they hold is kept.
                if std::mem::replace(&mut self.unclosed_at, self.next) != self.next {
                    self.fail(Diagnostic::error("syntax", "this `{` is never closed"), open);
                }
                break;
            }
            let parsed = match self.peek() {
                Kind::OpenBrace => self.nested(Self::block),
                _ if self.skip_stray() => continue,
                _ => self.statement(),
            };
            if parsed.is_err() {
                self.recover();
                if self.peek() == Kind::End {
                    self.unclosed_at = self.next;
                }
            }
        }
        Ok(())
    }

    /// Whether `name(names) {` comes next, and is no misspelt `if` or `while`.
    #[inline]
    fn is_at_function(&self) -> bool {
        self.peek() == Kind::Name && self.peek_at(1) == Kind::OpenParen && {
            let inside = (2..).map(|ahead| self.peek_at(ahead));
            let close = 2 + inside.take_while(|&it| it.is_name() || it == Kind::Comma).count();
            [self.peek_at(close), self.peek_at(close + 1)] == [Kind::CloseParen, Kind::OpenBrace]
                && nearest(self.origins.text(self.place()), KEYWORDS.split_whitespace()).is_none()
        }
    }

    /// Parses a statement onto `self.statements`.
    fn statement(&mut self) -> Parsed<()> {
        let place = self.place();
        let kind = match (self.peek(), self.peek_at(1)) {
            (Kind::OpenBrace, _) => return self.block(),
            (Kind::If, Kind::OpenParen) => self.conditional()?,
            (Kind::While, Kind::OpenParen) => self.while_loop()?,
            (Kind::For, Kind::OpenParen) => self.for_loop()?,
            (Kind::Asm, Kind::OpenBrace) => self.asm_block()?,
            (kind, Kind::Colon) if kind.is_name() => {
                let label = self.whole_name("a label")?;
                self.advance();
                StmtKind::Label(self.arena.alloc(label))
            }
            (Kind::Semicolon, _) | (Kind::StopSound, Kind::Semicolon) => {
                self.accept(Kind::StopSound);
                return self.semicolon();
            }
            _ => {
                let kind = self.simple()?;
                self.semicolon()?;
                kind
            }
        };
        self.statements.push(Stmt { kind, place });
        Ok(())
    }

    fn condition(&mut self) -> Parsed<Expr<'a>> {
        self.expect(Kind::OpenParen, "`(`")?;
        let condition = self.expression()?;
        self.expect(Kind::CloseParen, "`)`")?;
        Ok(condition)
    }

    fn conditional(&mut self) -> Parsed<StmtKind<'a>> {
        let mut arms = ArenaVec::with_capacity_in(1, self.arena);
        loop {
            self.advance();
            arms.push(Arm { condition: self.condition()?, body: self.body()? });
            if !self.accept(Kind::Else) {
                return Ok(StmtKind::If(arms.into_bump_slice(), None));
            }
            if self.peek() != Kind::If {
                return Ok(StmtKind::If(arms.into_bump_slice(), Some(self.body()?)));
            }
        }
    }

    fn while_loop(&mut self) -> Parsed<StmtKind<'a>> {
        self.advance();
        let (condition, body) = (self.condition()?, self.body()?);
        Ok(StmtKind::Loop(self.arena.alloc(Loop { start: None, condition, step: None, body })))
    }

    fn for_loop(&mut self) -> Parsed<StmtKind<'a>> {
        self.next += 2;
        let start = self.loop_clause(Kind::Semicolon, "`;`")?;
        let condition = match self.peek() {
            Kind::Semicolon => Expr { kind: ExprKind::Integer(1), place: self.place() },
            _ => self.expression()?,
        };
        self.expect(Kind::Semicolon, "`;`")?;
        let (step, body) = (self.loop_clause(Kind::CloseParen, "`)`")?, self.body()?);
        Ok(StmtKind::Loop(self.arena.alloc(Loop { start, condition, step, body })))
    }

    fn loop_clause(&mut self, end: Kind, what: &str) -> Parsed<Option<Stmt<'a>>> {
        let place = self.place();
        let kind = if self.peek() == end { None } else { Some(self.simple()?) };
        self.expect(end, what)?;
        Ok(kind.map(|kind| Stmt { kind, place }))
    }

    fn asm_block(&mut self) -> Parsed<StmtKind<'a>> {
        self.next += 2;
        let mut lines = ArenaVec::new_in(self.arena);
        while !self.accept(Kind::CloseBrace) {
            let mut place = self.whole_name("a mnemonic or `}`")?.place;
            if self.origins.text(self.place()) == b"@" && self.peek_at(1) == Kind::Number {
                self.next += 2;
                place = self.since(place);
            }
            let word =
                mnemonic::parse(self.origins.text(place)).map_err(|it| self.fail(it, place))?;
            let operands =
                if self.peek() == Kind::Semicolon { &[] } else { self.list(Self::asm_operand)? };
            self.semicolon()?;
            word.check_count(operands.len()).map_err(|error| self.fail(error, place))?;
            lines.push(AsmLine { word: word.word, operands, place });
        }
        Ok(StmtKind::Asm(lines.into_bump_slice()))
    }

    fn asm_operand(&mut self) -> Parsed<Expr<'a>> {
        if !matches!(self.peek(), Kind::XAxis | Kind::YAxis | Kind::ZAxis) {
            return self.expression();
        }
        let place = self.place();
        Ok(Expr { kind: ExprKind::Integer(self.axis()?.into()), place })
    }

    #[inline]
    pub(super) fn is_assignment(&self) -> bool {
        let hyphens = if self.peek_at(1) == Kind::Minus { self.hyphens() } else { 0 };
        self.peek().is_name() && self.peek_at(1 + 2 * hyphens) == Kind::Assign
    }

    /// A statement that ends with `;`, without it.
    #[inline]
    fn simple(&mut self) -> Parsed<StmtKind<'a>> {
        if self.is_assignment() {
            let name = self.arena.alloc(self.used_name());
            self.expect(Kind::Assign, "`=`")?;
            return Ok(StmtKind::Assign(name, self.boxed_expression()?));
        }
        match self.peek() {
            Kind::Get | Kind::Rand | Kind::MissionCommand | Kind::TakMath | Kind::OpenParen => {
                Ok(StmtKind::Discard(self.boxed_expression()?))
            }
            Kind::IsCarryingUnit | Kind::CarrierUnitId => {
                Ok(StmtKind::Discard(self.boxed_expression()?))
            }
            Kind::Increment | Kind::Decrement => self.step(),
            kind if kind.is_name()
                && matches!(self.peek_at(1), Kind::Increment | Kind::Decrement) =>
            {
                self.step()
            }
            Kind::Name => Err(self.unknown_statement()),
            kind if kind.is_word() => {
                self.advance();
                self.after_keyword(kind)
            }
            _ => Err(self.expected("a statement")),
        }
    }

    #[inline]
    fn after_keyword(&mut self, keyword: Kind) -> Parsed<StmtKind<'a>> {
        Ok(match keyword {
            Kind::Var => StmtKind::Var(self.list(Self::declared_name)?),
            Kind::Break => StmtKind::Break,
            Kind::Continue => StmtKind::Continue,
            Kind::RunsOn => StmtKind::RunsOn,
            Kind::Return if self.peek() == Kind::Semicolon => StmtKind::Return(None),
            Kind::Return => StmtKind::Return(Some(self.boxed_expression()?)),
            Kind::Goto => {
                let label = self.arena.alloc(self.whole_name("a label")?);
                let unless = self.accept(Kind::Unless).then(|| self.boxed_expression());
                StmtKind::Goto(label, unless.transpose()?)
            }
            Kind::CallScript | Kind::StartScript => {
                let op = if keyword == Kind::CallScript { Op::CallScript } else { Op::StartScript };
                let callee = self.arena.alloc(self.whole_name("a function")?);
                let has_arguments = self.peek() != Kind::Semicolon;
                let arguments = has_arguments.then(|| self.parenthesised(Self::expression));
                StmtKind::Call(op, callee, arguments.transpose()?.unwrap_or_default())
            }
            _ => StmtKind::Command(self.command(keyword)?),
        })
    }

    /// `++name` or `name++`, and the same with `--`.
    fn step(&mut self) -> Parsed<StmtKind<'a>> {
        let postfix = self.peek().is_name().then(|| self.used_name());
        let op = if self.peek() == Kind::Increment { Op::Add } else { Op::Sub };
        let sign = self.advance();
        let name = match postfix {
            Some(name) => name,
            None if self.peek().is_name() => self.used_name(),
            None => return Err(self.expected("a variable")),
        };
        let variable = Expr { kind: ExprKind::Name(name.text), place: name.place };
        let value = self.binary(variable, op, Expr { kind: ExprKind::Integer(1), place: sign });
        Ok(StmtKind::Assign(self.arena.alloc(name), self.arena.alloc(value)))
    }

    #[cold]
    fn unknown_statement(&mut self) -> Stop {
        let name = self.joined(self.hyphens());
        let word = name.text.as_bstr();
        let error = Diagnostic::error("syntax", format!("`{word}` starts no statement"));
        let near = nearest(name.text, KEYWORDS.split_whitespace());
        let error = match near {
            None if self.peek_at(1) == Kind::OpenParen => {
                error.help(format!("to call a function, write `call-script {word}(...)`"))
            }
            None if self.peek_at(1) == Kind::Semicolon => {
                error.help("if it is a macro, it is not defined here")
            }
            _ => error,
        };
        self.diagnostics.push(self.origins.locate_misspelt(error, name, near.map(str::as_bytes)));
        Stop
    }
}
