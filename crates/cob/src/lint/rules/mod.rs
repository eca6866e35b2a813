//! The rules. Each file describes and checks those of one topic.

mod checks;
mod compiler;
mod conditions;
mod engine;
mod flow;
mod motion;
mod pieces;
mod signals;
mod size;
mod variables;

use opsmith_base::lint::Rule;

pub(super) use self::checks::MALFORMED_COB;
pub use self::pieces::MISSING_PIECE;
use super::finding::Finding;
use super::unit::Unit;

/// Every rule, by topic.
pub const RULES: &[&[Rule]] = &[
    pieces::RULES,
    variables::RULES,
    conditions::RULES,
    flow::RULES,
    motion::RULES,
    signals::RULES,
    engine::RULES,
    size::RULES,
    checks::RULES,
    compiler::RULES,
];

/// The findings of all rules but the compiler's own.
pub(super) fn check(unit: &Unit) -> Vec<Finding> {
    let topics = [
        pieces::check,
        variables::check,
        conditions::check,
        flow::check,
        motion::check,
        signals::check,
        engine::check,
        size::check,
    ];
    let mut findings = Vec::new();
    topics.iter().for_each(|check| check(unit, &mut findings));
    findings
}
