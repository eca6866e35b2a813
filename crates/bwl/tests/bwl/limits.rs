//! Programs at the limits work in every stage.

use opsmith_base::SourceFile;
use opsmith_bwl::decompile::decompile;
use opsmith_bwl::limits::{MAX_INSTRUCTIONS, MAX_NESTING, MAX_VARIABLES};
use opsmith_bwl::{Locale, ProblemKind, inspect};

use crate::{analysis, build, run};

fn works(source: &str) {
    let tree = analysis(source).tree;
    assert!(inspect::tree(&SourceFile::new("", source), &tree, Locale::English).len() > 8);
    for optimize in [false, true] {
        let program = build(source, optimize);
        assert!(decompile(&program).value.is_some());
        assert_eq!(run(program, 1.0, 400).0.fault(), None);
    }
}

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + middle + &close.repeat(depth)
}

#[test]
fn the_deepest_nesting() {
    works(&nested("REPEAT 1 { ", "SHOOT", " }", MAX_NESTING));
    let hungriest = "0 || tick && tick == tick < tick + tick * clamp(tick, tick, ";
    works(&format!("SET a {}", nested(hungriest, "1", ")", MAX_NESTING)));
}

#[test]
fn deeper_nesting_of_any_kind_is_one_error() {
    for (open, close) in [("(", ")"), ("-", ""), ("abs(", ")"), ("1 IF 1 { WAIT ", "}")] {
        let problems = analysis(&format!("WAIT {}", nested(open, "1", close, 50_000))).problems;
        let kinds: Vec<_> = problems.iter().map(|problem| problem.kind).collect();
        assert_eq!(kinds, [ProblemKind::TooDeep], "{open}");
    }
}

#[test]
fn long_chains_are_not_nesting() {
    works(&format!("SET a tick{}", " + 1".repeat(10_000)));
    works(&format!("IF !tick {{ }}{} SHOOT", " ELSE IF !tick { SHIELD }".repeat(5000)));
}

#[test]
fn the_most_variables_and_instructions() {
    let variables: String = (0..MAX_VARIABLES).map(|n| format!("SET v{n} {n}\n")).collect();
    let source = variables + &"SHOOT\n".repeat(MAX_INSTRUCTIONS - 2 * MAX_VARIABLES - 1);
    assert_eq!(build(&source, false).code.len(), MAX_INSTRUCTIONS);
    works(&source);
}
