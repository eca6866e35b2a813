//! The checks of meaning, as lint rules.

use opsmith_base::lint::{Rule, Setting};

use crate::problem::ProblemKind;

/// A problem, then its summary, its advice, and a bad and a good example.
const EXPLAINED: &[(ProblemKind, [&str; 4])] = &[
    (
        ProblemKind::UnsetVariable,
        [
            "A variable is read further up in the text than its first `SET`.",
            "It has no value yet, or its name is misspelt.",
            "WAIT pause",
            "SET pause 5\nWAIT pause",
        ],
    ),
    (
        ProblemKind::ReadOnly,
        [
            "`SET` names a reserved variable.",
            "Only the game changes those, so choose another name.",
            "SET health 100",
            "SET full_health 100",
        ],
    ),
    (
        ProblemKind::MissingParentheses,
        [
            "A built-in is used as a variable.",
            "A call needs parentheses, even with nothing in them.",
            "IF enemy_ahead { SHOOT }",
            "IF enemy_ahead() { SHOOT }",
        ],
    ),
    (
        ProblemKind::NotCallable,
        [
            "A variable is called.",
            "Only built-ins take parentheses.",
            "IF health() < 20 { SHIELD }",
            "IF health < 20 { SHIELD }",
        ],
    ),
    (
        ProblemKind::UnknownBuiltin,
        [
            "A call names no built-in.",
            "BWL has no functions of your own, so the name is probably misspelt.",
            "IF enemy_in_front() { SHOOT }",
            "IF enemy_ahead() { SHOOT }",
        ],
    ),
    (
        ProblemKind::ArgumentCount,
        [
            "A call has too few or too many arguments.",
            "Each built-in takes a fixed number.",
            "SET step min(enemy_dx())",
            "SET step min(enemy_dx(), 3)",
        ],
    ),
    (
        ProblemKind::OutOfRange,
        [
            "A constant `WAIT` or `REPEAT` is out of range.",
            "The machine uses the nearest number in range. For more, put it inside a `REPEAT`.",
            "WAIT 1200",
            "REPEAT 2 { WAIT 600 }",
        ],
    ),
    (
        ProblemKind::DivisionByZero,
        [
            "The divisor is the constant 0.",
            "The machine stops there with an error.",
            "SET half health / 0",
            "SET half health / 2",
        ],
    ),
];

/// The rules, whose ids and severities are those of the compiler's problems.
pub static RULES: std::sync::LazyLock<Vec<Rule>> = std::sync::LazyLock::new(|| {
    let rule = |&(kind, [summary, advice, bad, good]): &(ProblemKind, [_; 4])| {
        let (id, severity) = (kind.info().code, Some(kind.info().severity));
        Rule { id, severity, summary, advice, bad, good, setting: Setting::Source }
    };
    EXPLAINED.iter().map(rule).collect()
});
