//! Finds loops that neither end nor wait, which would freeze the game.

use foldhash::HashSet;
use opsmith_base::{Diagnostic, Diagnostics};

use crate::codes;
use crate::program::{Arm, Callee, Expr, Object, Place, Program, Statement, StatementKind};

pub(super) fn check(program: &Program, object: &Object, diagnostics: &mut Diagnostics) {
    for (index, routine) in (0..).zip(&object.routines) {
        let mut check_statement = |statement: &Statement| {
            let StatementKind::While(arm) = &statement.kind else { return };
            if escapes(object, &arm.body, true) || object.conduct_of_expr(&arm.condition).waits {
                return;
            }
            let message = || {
                let (title, name) = (program.title(object, index), program.name(object.name));
                format!("a loop in `{title}` of `{name}` neither ends nor waits")
            };
            let (problem, cause) = match arm.condition {
                Expr::Number(0) => return,
                Expr::Number(_) => {
                    (Diagnostic::error(codes::ENDLESS_LOOP, message()), "always true")
                }
                _ if may_change(arm) => return,
                _ => (
                    Diagnostic::warning(codes::ENDLESS_LOOP, message()),
                    "nothing in the loop changes this",
                ),
            };
            let advice = "the game stands still while a handler runs; add a `wait` or a way out";
            diagnostics.push(problem.label(&program.source, arm.span, cause).help(advice));
        };
        routine.body.iter().for_each(|statement| statement.visit(&mut check_statement));
    }
}

/// Whether a loop's body can wait, return or, if `break_counts`, break.
fn escapes(object: &Object, body: &[Statement], break_counts: bool) -> bool {
    let is_live = |arm: &Arm| !matches!(arm.condition, Expr::Number(0));
    for statement in body {
        let mut found = match &statement.kind {
            StatementKind::Wait(_) | StatementKind::Return(_) => true,
            StatementKind::Break => return break_counts,
            StatementKind::Continue => return false,
            StatementKind::If(arms, otherwise) => {
                arms.iter().any(|arm| is_live(arm) && escapes(object, &arm.body, break_counts))
                    || escapes(object, otherwise, break_counts)
            }
            StatementKind::While(arm) => is_live(arm) && escapes(object, &arm.body, false),
            StatementKind::Context { body, .. } => escapes(object, body, break_counts),
            StatementKind::Evaluate(_) | StatementKind::Declare(..) => false,
        };
        statement.expressions(|expr| found |= object.conduct_of_expr(expr).waits);
        if found {
            return true;
        }
    }
    false
}

/// Whether a loop's condition can have another value in the next round.
fn may_change(arm: &Arm) -> bool {
    if arm.condition.has_effects() {
        return true;
    }
    let mut read = HashSet::default();
    arm.condition.visit(|part| {
        if let Expr::Read(place) = part {
            read.insert(*place);
        }
    });
    let reads_field = read.iter().any(|place| matches!(place, Place::Field(_)));
    let reads_instance = read.iter().any(|place| !matches!(place, Place::Local(_)));
    let mut changes = |part: &Expr| match part {
        Expr::Assign(assignment) => read.contains(&assignment.place),
        Expr::Call(Callee::Function(_), _) => reads_instance,
        Expr::Call(Callee::Service(..), _) => reads_field,
        _ => false,
    };
    let mut found = false;
    for statement in &arm.body {
        statement
            .visit(&mut |inner| inner.expressions(|expr| found = found || expr.any(&mut changes)));
    }
    found
}
