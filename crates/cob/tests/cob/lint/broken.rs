//! Sources with errors.

use super::*;

const SOUND: &str = "Sound(a) { sleep get 0; sleep a % 2; }\n";

#[track_caller]
fn beside_sound(broken: &str) -> Vec<&'static str> {
    let [before, after] = [format!("{broken}\n{SOUND}"), format!("{SOUND}{broken}")]
        .map(|text| ids(&lint_with(&text, &Options::default())));
    assert_eq!(before, after);
    before
}

#[test]
fn functions_without_errors_are_still_linted_and_checked() {
    for (broken, error) in [
        ("piece a; static-var b; F() { var c; c = b +; hide a now; }", &["syntax"; 2][..]),
        ("static-var count; F() { var c; c = cuont; }", &["unknown-name"]),
        ("F() { call-script Missing(); }", &["invalid-call"]),
        ("F() { var c; } c = 1; }", &["outside-function"]),
    ] {
        let mut expected = [error, &["ta-unknown-opcode", "unknown-port"]].concat();
        expected.sort_unstable();
        assert_eq!(beside_sound(broken), expected, "{broken}");
    }
}

#[test]
fn a_lost_declaration_casts_doubt_on_its_users() {
    let text = "static-var a b;\nG() { sleep 1; }\nF() { sleep 9 / a; }";
    assert_eq!(ids(&lint_with(text, &Options::default())), ["syntax"]);
}

#[test]
fn without_its_header_a_source_gets_only_that_error() {
    let text = "#include \"gone.h\"\npiece a; F() { sleep DELAY; }";
    assert_eq!(ids(&lint_with(text, &Options::default())), ["missing-include"]);
}

#[test]
fn an_error_that_leaves_the_code_whole_stops_no_rule() {
    let text = "piece a, spare; F() { move a to x-axis [99999] now; }";
    assert_eq!(ids(&lint_with(text, &Options::default())), ["overflow", "unused-piece"]);
}
