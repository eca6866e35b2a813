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

/// What the tests of a `switch` share: `subject ==` or `subject $=`.
struct Comparison<'a> {
    subject: Expr<'a>,
    operator: BinaryOperator,
}

struct Finder<'pass, 'a> {
    arena: &'a Arena,
    symbols: &'pass Symbols<'a>,
    /// The comparison that all others must be like.
    model: Option<Comparison<'a>>,
}

/// The statement for a conditional: a `switch` for its first or its last branches if they look like
/// one, and `if` for the rest.
pub(super) fn choose<'a>(
    arena: &'a Arena,
    symbols: &Symbols<'a>,
    chain: Conditional<'a>,
) -> StatementKind<'a> {
    let Conditional { branches, otherwise, line_before } = chain;
    let plain = |branches, otherwise| StatementKind::If(arena.alloc(If { branches, otherwise }));
    let alone = |kind, line| {
        let statement = Statement { kind, span: Span::default(), line };
        Some(Block { statements: arena.alloc([statement]), span: statement.span })
    };
    if branches.len() == 1 && !has_three_alternatives(&branches[0].test) {
        return plain(branches, otherwise);
    }

    let mut finder = Finder { arena, symbols, model: None };
    let cases: Vec<Case> = branches.iter().map_while(|branch| finder.case(branch)).collect();
    let rest = &branches[cases.len()..];
    if must_be_switch(&cases) || looks_like_switch(&cases, line_before) {
        let default =
            rest.first().map_or(otherwise, |first| alone(plain(rest, otherwise), first.line));
        return finder.switch(&cases, default);
    }

    finder.model = None;
    let mut cases: Vec<Case> = rest.iter().rev().map_while(|branch| finder.case(branch)).collect();
    cases.reverse();
    if !must_be_switch(&cases) {
        return plain(branches, otherwise);
    }
    plain(
        &branches[..branches.len() - cases.len()],
        alone(finder.switch(&cases, otherwise), cases[0].line),
    )
}

/// `a || b || c` groups to the left, but `case a or b or c` to the right.
fn must_be_switch(cases: &[Case]) -> bool {
    cases.iter().any(|case| case.values.len() > 2) || cases.len() >= LONG_CHAIN
}

/// Whether cases that could be either were more likely written as a `switch`.
fn looks_like_switch(cases: &[Case], line_before: Option<u32>) -> bool {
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
    !lacks_header && 2 * opened < cases.len() && (cases.len() > 2 || unclosed > 0)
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
    fn switch(&self, cases: &[Case<'a>], default: Option<Block<'a>>) -> StatementKind<'a> {
        let &Comparison { subject, operator } = self.model.as_ref().expect("a case sets the model");
        let cases = self.arena.alloc_slice_copy(cases);
        StatementKind::Switch(self.arena.alloc(Switch {
            comparison: operator,
            subject,
            cases,
            default,
        }))
    }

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
        match &self.model {
            None if matches!(operator, BinaryOperator::Equal | BinaryOperator::TextEqual) => {
                self.model = Some(Comparison { subject, operator })
            }
            Some(model)
                if model.operator == operator
                    && self.text(&model.subject) == self.text(&subject) => {}
            _ => return None,
        }
        Some(*operand.ungrouped())
    }

    fn text(&self, expr: &Expr<'a>) -> Vec<u8> {
        let mut writer = Writer::new(self.symbols, Target::DEFAULT, 32);
        writer.expr(expr);
        writer.out.finish()
    }
}
