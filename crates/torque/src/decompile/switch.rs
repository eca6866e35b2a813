//! Finds `switch` statements. One compiles to the same code as a chain of `else if`, so the choice
//! rests on the shape of the tests and on the lines that the author gave them.

use opsmith_base::Span;

use super::print::Writer;
use crate::syntax::ast::{
    Block, Branch, Case, Chain, Expr, ExprKind, If, Link, Statement, StatementKind, Switch,
};
use crate::syntax::{Arena, BinaryOperator, Symbols};
use crate::target::Target;

/// From this many branches on, a `switch` reads better whatever the author wrote.
const LONG_CHAIN: usize = 8;

/// An `if` with its `else if`s.
pub(super) struct Conditional<'a> {
    pub branches: &'a [Branch<'a>],
    pub otherwise: Option<Block<'a>>,
    /// The line of the statement before it in its function.
    pub line_before: Option<u32>,
}

/// `subject == value` or `subject $= value`.
struct Comparison<'a> {
    subject: Expr<'a>,
    operator: BinaryOperator,
    value: Expr<'a>,
}

struct Finder<'pass, 'a> {
    arena: &'a Arena,
    symbols: &'pass Symbols<'a>,
    /// The comparison that all others must be like.
    model: Option<Comparison<'a>>,
}

/// The statement for a conditional: a `switch` for as many of its last branches as look like one.
pub(super) fn choose<'a>(
    arena: &'a Arena,
    symbols: &Symbols<'a>,
    chain: Conditional<'a>,
) -> StatementKind<'a> {
    let Conditional { branches, otherwise, line_before } = chain;
    let plain = |branches, otherwise| StatementKind::If(arena.alloc(If { branches, otherwise }));
    if branches.len() == 1 && !has_three_alternatives(&branches[0].test) {
        return plain(branches, otherwise);
    }
    let mut finder = Finder { arena, symbols, model: None };
    let mut cases: Vec<Case> =
        branches.iter().rev().map_while(|branch| finder.case(branch)).collect();
    cases.reverse();
    let before = &branches[..branches.len() - cases.len()];
    let Some(model) = finder.model.filter(|_| is_switch(&cases, line_before, before.is_empty()))
    else {
        return plain(branches, otherwise);
    };
    let (line, cases) = (cases[0].line, arena.alloc_slice_copy(&cases));
    let kind = StatementKind::Switch(arena.alloc(Switch {
        comparison: model.operator,
        subject: model.subject,
        cases,
        default: otherwise,
    }));
    if before.is_empty() {
        return kind;
    }
    let span = Span::default();
    plain(before, Some(Block { statements: arena.alloc([Statement { kind, span, line }]), span }))
}

/// Whether cases that could be either were more likely written as a `switch`.
fn is_switch(cases: &[Case], line_before: Option<u32>, is_whole: bool) -> bool {
    // `a || b || c` groups to the left, but `case a or b or c` to the right.
    if cases.iter().any(|case| case.values.len() > 2) || cases.len() >= LONG_CHAIN {
        return true;
    }
    let count =
        |holds: &dyn Fn(&[Case]) -> bool| cases.windows(2).filter(|pair| holds(pair)).count();
    // A `switch` takes a line before its first case, and a case has no brace to open or to close.
    let lacks_header = cases
        .first()
        .zip(line_before)
        .is_some_and(|(first, line)| first.line == line.wrapping_add(1));
    let opened = count(&|pair| {
        pair[0]
            .body
            .statements
            .first()
            .is_some_and(|first| first.line > pair[0].line.wrapping_add(1))
    });
    let unclosed = count(&|pair| {
        pair[0].body.statements.len() > 1
            && last_line(&pair[0].body).is_some_and(|line| pair[1].line == line.wrapping_add(1))
    });
    is_whole && !lacks_header && 2 * opened < cases.len() && (cases.len() > 2 || unclosed > 0)
}

/// The line of a block's last statement, if that is a simple one.
fn last_line(block: &Block) -> Option<u32> {
    let last = block.statements.last()?;
    let is_simple = !matches!(
        last.kind,
        StatementKind::If(_) | StatementKind::Switch(_) | StatementKind::Loop(_)
    );
    Some(last.line).filter(|&line| is_simple && line > 0)
}

fn has_three_alternatives(test: &Expr) -> bool {
    fn right_of_or<'a>(expr: &Expr<'a>) -> Option<&'a Expr<'a>> {
        let ExprKind::Chain(chain) = expr.ungrouped().kind else { return None };
        chain
            .links
            .last()
            .filter(|link| link.operator == BinaryOperator::Or)
            .map(|link| &link.operand)
    }
    right_of_or(test).and_then(right_of_or).is_some()
}

impl<'a> Finder<'_, 'a> {
    /// An expression as what stands left of its last operator, and that operator's link.
    fn split(&self, expr: &Expr<'a>) -> Option<(Expr<'a>, Link<'a>)> {
        let ExprKind::Chain(&chain) = expr.ungrouped().kind else { return None };
        let (&last, links) = chain.links.split_last()?;
        let kind = match links {
            [] => chain.first.ungrouped().kind,
            _ => ExprKind::Chain(self.arena.alloc(Chain { links, ..chain })),
        };
        Some((Expr { kind, ..*expr }, last))
    }

    fn case(&mut self, branch: &Branch<'a>) -> Option<Case<'a>> {
        let mut values = bumpalo::vec![in self.arena];
        let mut rest = branch.test;
        while let Some((left, Link { operator: BinaryOperator::Or, operand, .. })) =
            self.split(&rest)
        {
            values.push(self.value(&left)?);
            rest = operand;
        }
        values.push(self.value(&rest)?);
        Some(Case {
            values: values.into_bump_slice(),
            body: branch.body,
            span: Span::default(),
            line: branch.line,
        })
    }

    /// What a test compares the subject with, if it is like the others.
    fn value(&mut self, test: &Expr<'a>) -> Option<Expr<'a>> {
        let (subject, Link { operator, operand, .. }) = self.split(test)?;
        let comparison = Comparison { subject, operator, value: *operand.ungrouped() };
        let value = comparison.value;
        match &self.model {
            None if matches!(operator, BinaryOperator::Equal | BinaryOperator::TextEqual) => {
                self.model = Some(comparison)
            }
            Some(model)
                if model.operator == operator
                    && self.text(&model.subject) == self.text(&subject) => {}
            _ => return None,
        }
        Some(value)
    }

    fn text(&self, expr: &Expr<'a>) -> Vec<u8> {
        let mut writer = Writer::new(self.symbols, Target::DEFAULT, 32);
        writer.expr(expr);
        writer.out.finish()
    }
}
