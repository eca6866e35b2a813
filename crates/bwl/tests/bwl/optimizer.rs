//! What `--optimize` changes, and what it must leave alone.

use opsmith_base::SourceFile;
use opsmith_bwl::vm::FaultKind;
use opsmith_bwl::{Locale, Options, analyze, inspect};

use crate::{build, run};

#[test]
fn each_change_is_listed_with_its_line() {
    let source = "SET pause 2 * (3 + 1)
IF FALSE { SHIELD }
WHILE TRUE {
  WAIT pause
  IF !enemy_ahead() { MOVE LEFT } ELSE { SHOOT }
}
SHOOT
";
    let file = SourceFile::new("", source);
    let compiled = analyze(&file, Options { optimize: true }).compiled.unwrap();
    insta::assert_snapshot!(inspect::bytecode(&file, &compiled, Locale::English));
}

#[test]
fn a_division_by_zero_still_fails_on_its_line() {
    let fault = run(build("SHOOT\nWAIT 1 / (2 - 2)", true), 0.0, 1).0.fault().unwrap();
    assert_eq!((fault.kind, fault.line), (FaultKind::DivisionByZero, 2));
}

#[test]
fn a_call_to_the_game_is_never_folded_away() {
    assert_eq!(
        run(build("SET a random(4) * 0 SET b random(4) && 0", true), 1.0, 1).1.calls.len(),
        2
    );
}
