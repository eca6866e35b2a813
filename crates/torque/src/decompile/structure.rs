//! Nests steps into statements. Where a scope has line pairs, they tell `for` from `while` and
//! `continue` from `else`; elsewhere the likelier reading is chosen among those of equal bytes.

use std::ops::Range;

use opsmith_base::limits::MAX_NESTING;
use opsmith_base::{Diagnostic, Span};

use super::build::node;
use super::lift::{Action, Header, Step};
use super::ties::{Ties, ties};
use super::{no_source, switch};
use crate::format::{Code, Dso};
use crate::syntax::ast::{
    Block, Branch, Expr, ExprKind, Function, Item, Loop, LoopForm, Owner, Package, Place,
    Statement, StatementKind,
};
use crate::syntax::{Arena, Symbol, Symbols};
use crate::target::Syntax;

type Nest<T> = Result<T, Diagnostic>;

/// The loop around the steps being nested.
#[derive(Clone, Copy)]
struct Enclosing {
    /// The step that repeats it.
    repeat: usize,
    /// Where `continue` goes: there, or to the step of a `for`.
    next: usize,
}

struct Nester<'pass, 'a> {
    arena: &'a Arena,
    steps: &'pass [Step<'a>],
    symbols: &'pass Symbols<'a>,
    ties: Vec<Ties>,
    syntax: Syntax,
    /// Whether the statements of this scope have line pairs.
    is_paired: bool,
    enclosing: Option<Enclosing>,
    /// Finished statements of the blocks that are open.
    statements: Vec<Statement<'a>>,
    depth: usize,
}

pub(super) fn items<'a>(
    arena: &'a Arena,
    dso: &Dso,
    code: &Code,
    steps: &[Step<'a>],
    symbols: &Symbols<'a>,
) -> Nest<&'a [Item<'a>]> {
    let (ties, syntax) = (ties(steps, dso, code)?, dso.target.syntax);
    let mut nester = Nester {
        arena,
        steps,
        symbols,
        ties,
        syntax,
        is_paired: true,
        enclosing: None,
        statements: Vec::new(),
        depth: 0,
    };
    let mut items = bumpalo::vec![in arena];
    let (mut index, end) = (0, steps.len() - 1);
    while index < end {
        if let Action::Declare(header) = steps[index].action {
            nester.is_paired = true;
            items.push(nester.functions(&mut index, header)?);
        } else {
            nester.is_paired = dso.target.lines_everywhere;
            let count = steps[index..end]
                .iter()
                .take_while(|step| !matches!(step.action, Action::Declare(_)))
                .count();
            items.extend(
                nester.block(index..index + count)?.statements.iter().copied().map(Item::Statement),
            );
            index += count;
        }
    }
    Ok(items.into_bump_slice())
}

/// The plain variable that an expression assigns to.
fn assigned_variable(expr: &Expr) -> Option<Symbol> {
    let ExprKind::Assign(assign) = expr.kind else { return None };
    matches!(assign.place, Place { owner: Owner::Variable, subscripts: [], .. })
        .then_some(assign.place.name.symbol)
}

impl<'a> Nester<'_, 'a> {
    #[cold]
    fn unstructured(&self, index: usize) -> Diagnostic {
        no_source(self.steps[index].address, "its jump belongs to no `if` or loop")
    }

    /// One function, or all those in a row that are in the same package.
    fn functions(&mut self, index: &mut usize, first: &Header<'a>) -> Nest<Item<'a>> {
        let Some(name) = first.package else {
            return Ok(Item::Function(self.arena.alloc(self.function(index, first)?)));
        };
        let mut functions = bumpalo::vec![in self.arena];
        while let Action::Declare(header) = self.steps[*index].action
            && header.package.is_some_and(|package| package.symbol == name.symbol)
        {
            functions.push(self.function(index, header)?);
        }
        Ok(Item::Package(self.arena.alloc(Package {
            name,
            functions: functions.into_bump_slice(),
            span: name.span,
        })))
    }

    fn function(&mut self, index: &mut usize, header: &Header<'a>) -> Nest<Function<'a>> {
        let start = std::mem::replace(index, self.ties[*index].target);
        let mut body = self.block(start + 1..*index - 1)?;
        if header.has_body && body.statements.is_empty() {
            body = self.codeless_block();
        }
        let &Header { namespace, name, parameters, .. } = header;
        Ok(Function { namespace, name, parameters, body, span: name.span, end_line: 0 })
    }

    /// A block that counts as one but has no code: a `break` outside every loop.
    fn codeless_block(&self) -> Block<'a> {
        let statement = Statement { kind: StatementKind::Break, span: Span::default(), line: 0 };
        Block { statements: self.arena.alloc([statement]), span: statement.span }
    }

    fn block(&mut self, range: Range<usize>) -> Nest<Block<'a>> {
        let start = self.statements.len();
        self.push_statements(range)?;
        Ok(self.finish_block(start))
    }

    fn finish_block(&mut self, start: usize) -> Block<'a> {
        let statements = self.arena.alloc_slice_copy(&self.statements[start..]);
        self.statements.truncate(start);
        Block { statements, span: Span::default() }
    }

    fn push_statements(&mut self, Range { start: mut index, end }: Range<usize>) -> Nest<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(no_source(
                self.steps[index].address,
                format_args!("it is nested more than {MAX_NESTING} levels deep"),
            ));
        }
        let block_start = self.statements.len();
        while index < end {
            let (step, ties) = (self.steps[index], self.ties[index]);
            let mut line = step.line;
            let (kind, next) = match (step.action, ties.do_end, ties.loop_end) {
                (_, Some(repeat), _) if repeat < end => (self.do_loop(index, repeat)?, repeat + 1),
                (Action::Unless(&test, _), _, Some(repeat)) if repeat < end => {
                    let parts = self.guarded_loop(test, index..repeat, block_start, &mut line)?;
                    (StatementKind::Loop(self.arena.alloc(parts)), repeat + 1)
                }
                (Action::Unless(..), ..) => self.conditional(index..end)?,
                (Action::Evaluate(expr), ..) => (StatementKind::Expr(expr), index + 1),
                (Action::Return(value), ..) => (StatementKind::Return(value), index + 1),
                (Action::Jump(_), ..) => (self.exit(index)?, index + 1),
                (Action::Repeat(..) | Action::Declare(_), ..) => {
                    return Err(self.unstructured(index));
                }
            };
            self.statements.push(Statement {
                kind,
                span: Span::default(),
                line: line.unwrap_or(0),
            });
            index = next;
        }
        self.depth -= 1;
        Ok(())
    }

    /// `break` or `continue`. A jump to the statement before the loop's test shows that to be a step.
    fn exit(&mut self, index: usize) -> Nest<StatementKind<'a>> {
        let target = self.ties[index].target;
        match &mut self.enclosing {
            Some(around) if target == around.repeat + 1 => Ok(StatementKind::Break),
            Some(around) if target == around.next || target + 1 == around.repeat => {
                around.next = target;
                Ok(StatementKind::Continue)
            }
            _ => Err(self.unstructured(index)),
        }
    }

    /// Where the `else` of the test at `index` ends, if it has one that ends by `end`.
    fn else_end(&self, index: usize, end: usize) -> Option<usize> {
        let start = self.ties[index].target;
        let (jump, else_end) = (start - 1, self.ties[start - 1].target);
        // Of several tests that fail to the same place, only the innermost can own a jump before it.
        let is_own = matches!(self.steps[jump].action, Action::Jump(_))
            && self.ties[start].last_source == Some(index);
        let is_statement = match self.enclosing {
            _ if self.is_paired => self.steps[jump].line.is_some(),
            Some(around) => else_end == start || (else_end == around.next && jump == index + 1),
            None => false,
        };
        (is_own && !is_statement && else_end <= end).then_some(else_end)
    }

    /// An `if` with its `else if`s, and the index after it.
    fn conditional(
        &mut self,
        Range { start: mut index, mut end }: Range<usize>,
    ) -> Nest<(StatementKind<'a>, usize)> {
        let line_before =
            self.steps[..index].iter().rev().take(4).map_while(|step| match step.action {
                Action::Declare(_) => None,
                _ => Some(step.line),
            });
        let line_before = line_before.flatten().next();
        let mut branches = bumpalo::collections::Vec::with_capacity_in(1, self.arena);
        let otherwise = loop {
            let (step, start) = (self.steps[index], self.ties[index].target);
            let (Action::Unless(&test, _), true) = (step.action, start <= end) else {
                return Err(self.unstructured(index));
            };
            let else_end = self.else_end(index, end);
            let body = self.block(index + 1..start - usize::from(else_end.is_some()))?;
            branches.push(Branch { test, body, line: step.line.unwrap_or(0) });
            end = else_end.unwrap_or(start);
            match else_end {
                None => break None,
                Some(_) if start == end => break Some(self.codeless_block()),
                Some(_) if self.is_one_conditional(start..end) => index = start,
                Some(_) => break Some(self.block(start..end)?),
            }
        };
        let chain =
            switch::Conditional { branches: branches.into_bump_slice(), otherwise, line_before };
        Ok((switch::choose(self.arena, self.symbols, chain), end))
    }

    fn is_one_conditional(&self, Range { start, end }: Range<usize>) -> bool {
        let ties = self.ties[start];
        matches!(self.steps[start].action, Action::Unless(..))
            && ties.loop_end.or(ties.do_end).is_none()
            && self.else_end(start, end).unwrap_or(ties.target) == end
    }

    /// Nests a loop's body, leaving its statements on the stack, and tells where `continue` went.
    fn push_body(&mut self, body: Range<usize>, repeat: usize) -> Nest<usize> {
        let outer = self.enclosing.replace(Enclosing { repeat, next: body.end });
        self.push_statements(body)?;
        Ok(std::mem::replace(&mut self.enclosing, outer).map_or(repeat, |around| around.next))
    }

    fn do_loop(&mut self, top: usize, repeat: usize) -> Nest<StatementKind<'a>> {
        let Action::Repeat(&test, _) = self.steps[repeat].action else {
            return Err(self.unstructured(repeat));
        };
        self.ties[top].do_end = self.ties[repeat].inner_do_end;
        let start = self.statements.len();
        self.push_body(top..repeat, repeat)?;
        let body = self.finish_block(start);
        Ok(StatementKind::Loop(self.arena.alloc(Loop {
            form: LoopForm::Do,
            init: None,
            test,
            step: None,
            body,
        })))
    }

    fn evaluated(&self, index: usize) -> Option<Expr<'a>> {
        match self.steps[index].action {
            Action::Evaluate(expr) => Some(expr),
            _ => None,
        }
    }

    /// A `while` or a `for`, from its guard to the step that repeats it. A `for` takes its start
    /// and its line from the statement before it.
    fn guarded_loop(
        &mut self,
        test: Expr<'a>,
        span: Range<usize>,
        block_start: usize,
        line: &mut Option<u32>,
    ) -> Nest<Loop<'a>> {
        let (guard, repeat) = (span.start, span.end);
        let before = match self.statements[block_start..].last() {
            Some(&Statement { kind: StatementKind::Expr(expr), .. }) => Some(expr),
            _ => None,
        };
        let last = self.evaluated(repeat - 1).filter(|_| !self.ties[repeat].is_target);
        let counter = before.as_ref().and_then(assigned_variable);
        let counts = counter.is_some() && counter == last.as_ref().and_then(assigned_variable);
        let (has_init, has_step) = match self.is_paired {
            true => (self.steps[guard].line.is_none(), self.steps[repeat - 1].line.is_none()),
            false => (
                counts || before.is_some_and(|expr| !expr.is_action()),
                counts || last.is_some_and(|expr| !expr.is_action()),
            ),
        };
        let init = before.filter(|_| has_init);
        if init.is_some() {
            *line = self.statements.pop().map(|statement| statement.line);
        }
        let mut step = last.filter(|_| has_step);
        let start = self.statements.len();
        let next = self.push_body(guard + 1..repeat - usize::from(step.is_some()), repeat)?;
        if step.is_none() && next < repeat {
            step = last;
            self.statements.truncate(start.max(self.statements.len() - 1));
        }
        let body = self.finish_block(start);
        if init.is_none() && step.is_none() {
            return Ok(Loop { form: LoopForm::While, init, test, step, body });
        }
        let (init, step) =
            (init.or_else(|| self.idle_part(step)), step.or_else(|| self.idle_part(init)));
        Ok(Loop { form: LoopForm::For, init, test, step, body })
    }

    /// A part of `for` that has no code, for engines that let none be left out: the variable of the
    /// `other` part, as authors write it, or else 0.
    fn idle_part(&self, other: Option<Expr<'a>>) -> Option<Expr<'a>> {
        let kind = match other?.kind {
            _ if self.syntax == Syntax::LateTorque => return None,
            ExprKind::Assign(assign) => ExprKind::Place(&assign.place),
            _ => ExprKind::Integer(0),
        };
        Some(node(kind))
    }
}
