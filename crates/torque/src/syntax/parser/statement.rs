//! Statements and blocks.

use bstr::ByteSlice;
use opsmith_base::{Diagnostic, Span};

use super::errors::ARROW_ADVICE;
use super::{Parse, Parser, Reported, finish_list};
use crate::syntax::ast::{
    Assign, Block, Branch, Case, Change, Expr, ExprKind, If, Loop, LoopForm, Statement,
    StatementKind, Switch,
};
use crate::syntax::{BinaryOperator, Token, TokenKind as Kind};
use crate::target::Syntax;

/// About how many `else if`s in a row, and how many cases, overflow Tribes 2's parser.
const ENGINE_BRANCHES: usize = 57;
const ENGINE_CASES: usize = 84;

impl<'a> Parser<'a> {
    pub(super) fn statement(&mut self) -> Parse<Statement<'a>> {
        let first = self.token;
        let mut line = first.line;
        let kind = match first.kind {
            Kind::If => self.if_statement()?,
            Kind::While | Kind::For => self.top_tested_loop()?,
            Kind::Do => self.do_loop(&mut line)?,
            Kind::Switch | Kind::SwitchText => self.switch()?,
            _ => self.simple_statement(&mut line)?,
        };
        Ok(Statement { kind, span: self.since(first.span), line })
    }

    /// A statement that ends in `;`.
    #[inline(always)]
    fn simple_statement(&mut self, line: &mut u32) -> Parse<StatementKind<'a>> {
        let first = self.token;
        let kind = match first.kind {
            Kind::Return => {
                self.advance();
                let value = if self.at(Kind::Semicolon) { None } else { Some(self.expr()?) };
                StatementKind::Return(value.map(|value| &*self.arena.alloc(value)))
            }
            Kind::Break | Kind::Continue => {
                self.advance();
                if first.kind == Kind::Break {
                    StatementKind::Break
                } else {
                    StatementKind::Continue
                }
            }
            Kind::Datablock => StatementKind::Expr(self.datablock()?),
            Kind::Semicolon
            | Kind::OpenBrace
            | Kind::CloseBrace
            | Kind::Else
            | Kind::Function
            | Kind::Package => {
                return Err(self.no_statement());
            }
            _ => StatementKind::Expr(self.action(first)?),
        };
        // The engine notes the line that its lexer is on when the statement's node is made.
        let is_made_early = match kind {
            StatementKind::Expr(expr) => match expr.kind {
                ExprKind::Call(_) => true,
                ExprKind::Object(object) => {
                    !object.is_datablock && self.previous.kind == Kind::CloseBrace
                }
                ExprKind::Assign(Assign { change, .. }) => {
                    matches!(change, Change::Step(_) | Change::SetList(_))
                }
                _ => false,
            },
            _ => false,
        };
        *line = if is_made_early { self.previous.line } else { self.token.line };
        self.semicolon()?;
        Ok(kind)
    }

    #[inline(always)]
    fn action(&mut self, first: Token) -> Parse<Expr<'a>> {
        let expr = self.expr()?;
        if expr.is_action() && self.at(Kind::Semicolon) {
            Ok(expr)
        } else {
            self.doubtful_action(first, expr)
        }
    }

    #[cold]
    fn doubtful_action(&mut self, first: Token, expr: Expr<'a>) -> Parse<Expr<'a>> {
        if let Some(advice) = self.miscased(first) {
            return Err(self.fail(first.span, "no statement starts with this word", &advice));
        }
        if expr.is_action() {
            return Ok(expr);
        }
        if !self.at(Kind::Semicolon) {
            return Err(self.unexpected("an assignment or a call"));
        }
        let help = match expr.kind {
            _ if self.text[expr.span.range()].contains_str("-->") => ARROW_ADVICE,
            ExprKind::Group(_) if expr.ungrouped().is_action() => "remove the parentheses",
            ExprKind::Chain(chain) if chain.last_operator() == BinaryOperator::Equal => {
                "to assign, write `=`"
            }
            _ => "only an assignment, a call or `new` can stand alone",
        };
        Err(self.fail(expr.span, "this expression is not a statement", help))
    }

    #[cold]
    fn no_statement(&mut self) -> Reported {
        let (message, help) = match self.token.kind {
            Kind::Semicolon => ("there is no empty statement", "remove this `;`"),
            Kind::OpenBrace => ("a block cannot stand alone", "remove the braces"),
            Kind::CloseBrace => {
                ("expected a statement, found `}`", "remove it, or look for a missing `{`")
            }
            Kind::Else => ("this `else` has no `if`", "put braces around the statements before it"),
            _ => (
                "functions and packages belong at file scope",
                "move it out of the statement around it",
            ),
        };
        self.fail(self.token.span, message, help)
    }

    /// Statements up to a token that cannot be in a block, or to the next case if `in_switch`.
    fn statement_list(&mut self, in_switch: bool) -> Parse<&'a [Statement<'a>]> {
        self.descend()?;
        let start = self.statements.len();
        loop {
            match self.token.kind {
                Kind::CloseBrace | Kind::Function | Kind::Package | Kind::End => break,
                Kind::Case | Kind::Default if in_switch => break,
                _ => {
                    if let Some(statement) = self.recovering(Self::statement) {
                        self.statements.push(statement);
                    }
                }
            }
        }
        self.depth -= 1;
        Ok(finish_list(self.arena, &mut self.statements, start))
    }

    pub(super) fn braces(&mut self) -> Parse<Block<'a>> {
        let open = self.token.span;
        self.expect(Kind::OpenBrace)?;
        let statements = self.statement_list(false)?;
        self.close_brace(open);
        Ok(Block { statements, span: self.since(open) })
    }

    /// Takes the `}` for `open`, or reports it and goes on as if it were there.
    pub(super) fn close_brace(&mut self, open: Span) -> bool {
        let found = self.eat(Kind::CloseBrace);
        if !found {
            let place = self
                .token
                .kind
                .spelling()
                .map_or("the end of the file".into(), |next| format!("`{next}`"));
            let error = Diagnostic::error("syntax", format!("expected `}}` before {place}"));
            self.report(error.at(self.source, self.token.span).label(
                self.source,
                open,
                "this is still open",
            ));
        }
        found
    }

    fn body(&mut self) -> Parse<Block<'a>> {
        if self.at(Kind::OpenBrace) {
            return self.braces();
        }
        self.descend()?;
        let statement = self.statement()?;
        self.depth -= 1;
        Ok(Block { statements: self.arena.alloc([statement]), span: statement.span })
    }

    /// A keyword and the expression in parentheses after it.
    fn header(&mut self) -> Parse<Expr<'a>> {
        self.advance();
        self.expect(Kind::OpenParen)?;
        let expr = self.expr()?;
        self.expect(Kind::CloseParen)?;
        Ok(expr)
    }

    fn if_statement(&mut self) -> Parse<StatementKind<'a>> {
        let mut branches = bumpalo::collections::Vec::with_capacity_in(1, self.arena);
        let otherwise = loop {
            if branches.len() == ENGINE_BRANCHES {
                self.warn_of_overflow(ENGINE_BRANCHES, "chained `else if`");
            }
            let line = self.token.line;
            branches.push(Branch { test: self.header()?, body: self.body()?, line });
            if !self.eat(Kind::Else) {
                break None;
            }
            if !self.at(Kind::If) {
                break Some(self.body()?);
            }
        };
        Ok(StatementKind::If(
            self.arena.alloc(If { branches: branches.into_bump_slice(), otherwise }),
        ))
    }

    #[cold]
    fn warn_of_overflow(&mut self, count: usize, what: &str) {
        if self.target.syntax == Syntax::Tribes {
            let message = format!("the game's parser overflows at about {count} {what}");
            self.warn(
                "engine-limit",
                self.token.span,
                message,
                "split the statement, or ship only the `.dso`",
            );
        }
    }

    fn top_tested_loop(&mut self) -> Parse<StatementKind<'a>> {
        let (form, init, test, step) = if self.at(Kind::While) {
            (LoopForm::While, None, self.header()?, None)
        } else {
            let start = self.token.span;
            self.advance();
            self.expect(Kind::OpenParen)?;
            let init = self.for_part(Kind::Semicolon)?;
            let span = Span { start: self.token.span.start, end: self.token.span.start };
            let test = self.for_part(Kind::Semicolon)?;
            let step = self.for_part(Kind::CloseParen)?;
            if init.is_none() || test.is_none() || step.is_none() {
                let instead = "write `0` for a start or step that does nothing, or use `while`";
                self.require(
                    Syntax::LateTorque,
                    self.since(start),
                    "`for` with a part left out",
                    instead,
                );
            }
            (LoopForm::For, init, test.unwrap_or(Expr { kind: ExprKind::Integer(1), span }), step)
        };
        let body = self.body()?;
        Ok(StatementKind::Loop(self.arena.alloc(Loop { form, init, test, step, body })))
    }

    fn for_part(&mut self, end: Kind) -> Parse<Option<Expr<'a>>> {
        let part = if self.at(end) { None } else { Some(self.expr()?) };
        self.expect(end)?;
        Ok(part)
    }

    fn do_loop(&mut self, line: &mut u32) -> Parse<StatementKind<'a>> {
        self.advance();
        let body = self.body()?;
        if !self.at(Kind::While) {
            return Err(self.missing(Kind::While));
        }
        *line = self.token.line;
        let parts = Loop { form: LoopForm::Do, init: None, test: self.header()?, step: None, body };
        Ok(StatementKind::Loop(self.arena.alloc(parts)))
    }

    fn switch(&mut self) -> Parse<StatementKind<'a>> {
        let comparison =
            if self.at(Kind::Switch) { BinaryOperator::Equal } else { BinaryOperator::TextEqual };
        let subject = self.header()?;
        let open = self.token.span;
        self.expect(Kind::OpenBrace)?;
        if !self.at(Kind::Case) {
            self.missing(Kind::Case);
            self.statement_list(true)?;
        }
        let mut cases = bumpalo::vec![in self.arena];
        let mut default = None;
        while matches!(self.token.kind, Kind::Case | Kind::Default) {
            if default.is_some() {
                self.fail(
                    self.token.span,
                    "nothing can follow `default`",
                    "make `default` the last case",
                );
            }
            if cases.len() == ENGINE_CASES && self.at(Kind::Case) {
                self.warn_of_overflow(ENGINE_CASES, "cases");
            }
            let Token { kind, span, line } = self.token;
            let values = self.recovering(Self::case_values);
            let (span, body_start) = (self.since(span), self.token.span);
            let body =
                Block { statements: self.statement_list(true)?, span: self.since(body_start) };
            match kind {
                Kind::Case => cases.extend(values.map(|values| Case { values, body, span, line })),
                _ => default = Some(body),
            }
        }
        self.close_brace(open);
        let cases = cases.into_bump_slice();
        Ok(StatementKind::Switch(self.arena.alloc(Switch { comparison, subject, cases, default })))
    }

    /// `case a or b:`, or `default:`, which has no values.
    fn case_values(&mut self) -> Parse<&'a [Expr<'a>]> {
        self.advance();
        let values = if self.previous.kind == Kind::Case { self.list(Kind::CaseOr)? } else { &[] };
        self.expect(Kind::Colon)?;
        Ok(values)
    }
}
