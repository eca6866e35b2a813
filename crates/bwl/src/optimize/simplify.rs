//! Folds constants and prunes code that cannot run.

use opsmith_base::Span;

use super::{Change, ChangeKind};
use crate::check::Symbol;
use crate::syntax::{
    Arm, BinaryOperator, Block, Expr, ExprKind, Link, Statement, StatementKind, Tree,
};
use crate::vocabulary::Builtin;

/// A tree that does the same as `tree` with less work, and what was changed.
pub(crate) fn simplify(source: &[u8], tree: &Tree, symbols: &[Symbol]) -> (Tree, Vec<Change>) {
    let creations = symbols.iter().filter_map(|symbol| symbol.writes.first());
    let creations = creations.map(|name| name.start).collect();
    let mut simplifier = Simplifier { source, creations, changes: Vec::new() };
    let mut tree = tree.clone();
    simplifier.statements(&mut tree.statements);
    (tree, simplifier.changes)
}

struct Simplifier<'a> {
    source: &'a [u8],
    /// Where each variable is first set, in source order.
    creations: Vec<u32>,
    changes: Vec<Change>,
}

impl Simplifier<'_> {
    /// Notes a change, which takes the place of those inside it.
    fn note(&mut self, kind: ChangeKind, span: Span) {
        while self.changes.pop_if(|inner| span.to(inner.span) == span).is_some() {}
        self.changes.push(Change { kind, span });
    }

    /// Whether dead code may go, which is then noted. The first `SET` of a variable stays, so that
    /// the program still has a source form in which every variable is set before it is read.
    fn prune(&mut self, dead: Span) -> bool {
        let next = self.creations.partition_point(|&creation| creation < dead.start);
        let may_go = self.creations.get(next).is_none_or(|&creation| creation >= dead.end);
        if may_go {
            self.note(ChangeKind::RemovedUnreachable, dead);
        }
        may_go
    }

    fn statements(&mut self, statements: &mut Vec<Statement>) {
        let mut is_reachable = true;
        for statement in std::mem::take(statements) {
            if !is_reachable && self.prune_statement(&statement) {
                continue;
            }
            for statement in self.statement(statement) {
                if is_reachable || !self.prune_statement(&statement) {
                    is_reachable &= !never_finishes(&statement);
                    statements.push(statement);
                }
            }
        }
    }

    /// The markers go without a note: an `END` that is cut off comes back as the final `HALT`.
    fn prune_statement(&mut self, dead: &Statement) -> bool {
        matches!(dead.kind, StatementKind::Start | StatementKind::End) || self.prune(dead.span)
    }

    /// The statements that take this one's place.
    fn statement(&mut self, mut statement: Statement) -> Vec<Statement> {
        match &mut statement.kind {
            StatementKind::Set(_, value) | StatementKind::Wait(value) => self.fold(value),
            StatementKind::Repeat(arm) => {
                self.fold(&mut arm.value);
                if arm.value.literal().is_some_and(|turns| turns < 1.0) && self.prune_arm(arm) {
                    return Vec::new();
                }
                self.statements(&mut arm.body.statements);
            }
            StatementKind::While(arm) => {
                self.fold(&mut arm.value);
                if arm.value.literal() == Some(0.0) && self.prune_arm(arm) {
                    return Vec::new();
                }
                self.statements(&mut arm.body.statements);
            }
            StatementKind::If(arms, otherwise) => {
                self.choice(arms, otherwise, statement.span.end);
                if arms.is_empty() {
                    return otherwise.take().map_or_else(Vec::new, |block| block.statements);
                }
            }
            _ => {}
        }
        vec![statement]
    }

    fn prune_arm(&mut self, arm: &Arm) -> bool {
        self.prune(arm.head.to(arm.body.span))
    }

    /// Drops the arms that are never chosen; an arm that is always chosen becomes the `ELSE`.
    fn choice(&mut self, arms: &mut Vec<Arm>, otherwise: &mut Option<Block>, end: u32) {
        for mut arm in std::mem::take(arms) {
            self.fold(&mut arm.value);
            let rest = Span { start: arm.body.span.end, end };
            match arm.value.literal() {
                Some(0.0) if self.prune_arm(&arm) => continue,
                Some(value) if value != 0.0 && (rest.start == end || self.prune(rest)) => {
                    self.note(ChangeKind::DecidedCondition, arm.head);
                    *otherwise = Some(arm.body);
                    break;
                }
                _ => self.statements(&mut arm.body.statements),
            }
            arms.push(arm);
        }
        if let Some(block) = otherwise {
            self.statements(&mut block.statements);
        }
    }

    fn fold(&mut self, expr: &mut Expr) {
        let value = match &mut expr.kind {
            ExprKind::Unary(operator, operand) => {
                self.fold(operand);
                operand.literal().and_then(|value| operator.info().opcode.unary(value))
            }
            ExprKind::Call(name, arguments) => {
                arguments.iter_mut().for_each(|argument| self.fold(argument));
                let values: Option<Vec<f64>> = arguments.iter().map(Expr::literal).collect();
                let builtin = Builtin::named(&self.source[name.range()]);
                builtin.zip(values).and_then(|(builtin, values)| builtin.calculate(&values))
            }
            ExprKind::Chain(first, links) => self.fold_chain(first, links),
            _ => None,
        };
        if let Some(value) = value {
            expr.kind = ExprKind::Number(value);
            self.note(ChangeKind::FoldedConstant, expr.span);
        }
    }

    /// Folds the constant start of a chain, and gives its value if that is all of it. Later
    /// constants stay: with rounding, `x + 1 + 2` is not always `x + 3`.
    fn fold_chain(&mut self, first: &mut Expr, links: &mut Vec<Link>) -> Option<f64> {
        self.fold(first);
        for mut link in std::mem::take(links) {
            self.fold(&mut link.right);
            let left = first.literal().filter(|_| links.is_empty());
            match left.and_then(|left| apply(left, link.operator, link.right.literal())) {
                Some(value) => {
                    *first = Expr { kind: ExprKind::Number(value), span: link.span };
                    self.note(ChangeKind::FoldedConstant, link.span);
                }
                None => links.push(link),
            }
        }
        first.literal().filter(|_| links.is_empty())
    }
}

/// The operator's result, if it is known, is no error and can be written as a number.
fn apply(left: f64, operator: BinaryOperator, right: Option<f64>) -> Option<f64> {
    match operator {
        BinaryOperator::And if left == 0.0 => Some(0.0),
        BinaryOperator::Or if left != 0.0 => Some(1.0),
        BinaryOperator::And | BinaryOperator::Or => Some(f64::from(right? != 0.0)),
        _ => operator.info().opcode.binary(left, right?).filter(|value| value.is_finite()),
    }
}

fn never_finishes(statement: &Statement) -> bool {
    match &statement.kind {
        StatementKind::End => true,
        StatementKind::While(arm) => arm.value.literal().is_some_and(|value| value != 0.0),
        _ => false,
    }
}
