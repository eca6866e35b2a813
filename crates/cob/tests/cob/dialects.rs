//! A dialect gives its compiler's bytes, and warns where they are not what the source says.

use opsmith_cob::{Cob, Dialect};

use crate::support::*;

#[test]
fn every_dialect_runs_on_and_warns() {
    let source = format!("{NAMES}A(){{ if(s){{ return 1; }} }} B(){{ return 7; }}");
    for dialect in [Dialect::Cavedog, Dialect::Scriptor, Dialect::Barsc] {
        assert_eq!(
            summary(&build_with(&source, &imitating(dialect))),
            "PUSH_STATIC:0 JUMP_IF_FALSE:7 1 RETURN 7 RETURN"
        );
        assert_eq!(codes(&source, &imitating(dialect)), ["runs-on"]);
    }
}

#[test]
fn scriptors_faults_are_kept_and_named() {
    for (source, expected, warning) in [
        ("sleep 1 - 2*3 + 4;", "1 2 3 MUL 4 ADD SUB SLEEP", "scriptor-grouping"),
        ("sleep get CURRENT_SPEED > 5;", "29 5 GREATER_THAN GET_UNIT_VALUE SLEEP", "scriptor-port"),
        ("sleep 010;", "8 SLEEP", "scriptor-octal"),
        (
            "for (;;hide a) continue;",
            "1 JUMP_IF_FALSE:10 JUMP:0 HIDE:1 JUMP:0",
            "scriptor-continue",
        ),
        ("if (1)) { hide a; }", "1 JUMP_IF_FALSE:6 HIDE:1", "scriptor-stray"),
        ("hide a;`", "HIDE:1", "scriptor-stray"),
        ("sleep [32000];", "947912704 SLEEP", "overflow"),
        ("if (1) { var x; } x = 2;", "1 JUMP_IF_FALSE:5 STACK_ALLOC 2 POP_LOCAL:0", "skipped-var"),
    ] {
        let options = imitating(Dialect::Scriptor);
        assert_eq!(code_with(source, &options), expected);
        assert_eq!(codes(&format!("{NAMES}F() {{ {source} }}"), &options), [warning]);
    }
}

#[test]
fn scriptor_applies_a_prefix_at_once() {
    let code = code_with("sleep !1 && !2 && 3;", &imitating(Dialect::Scriptor));
    assert_eq!(code, "1 LOGICAL_NOT 2 LOGICAL_NOT LOGICAL_AND 3 LOGICAL_AND SLEEP");
}

#[test]
fn scriptors_original_table_has_fewer_levels() {
    let code = code_with("sleep 1 || 2 && 3;", &imitating(Dialect::ScriptorOriginal));
    assert_eq!(code, "1 2 LOGICAL_OR 3 LOGICAL_AND SLEEP");
}

#[test]
fn empty_functions_differ_by_compiler() {
    let code =
        |dialect| summary(&build_with("A() { return 1; } B() {} C(x) {}", &imitating(dialect)));
    assert_eq!(code(Dialect::Cavedog), "1 RETURN 0 RETURN STACK_ALLOC 0 RETURN");
    assert_eq!(code(Dialect::Scriptor), "1 RETURN STACK_ALLOC 0 RETURN");
    assert_eq!(code(Dialect::Barsc), "1 RETURN 0 RETURN 0 RETURN");
}

#[test]
fn barsc_rounds_to_nearest_and_does_not_fold() {
    let code = code_with("sleep [0.1] + 1.6; return; dont-shadow a;", &imitating(Dialect::Barsc));
    assert_eq!(code, "6554 2 ADD SLEEP 0 RETURN DONT_SHADE:1");
}

#[test]
fn a_macro_selects_the_version_except_for_barsc() {
    let version = |dialect| {
        Cob::read(&build_with("#define TAK\nF() {}", &imitating(dialect))).unwrap().version
    };
    assert_eq!([Dialect::None, Dialect::Scriptor, Dialect::Barsc].map(version), [6, 6, 4]);
}

#[test]
fn a_configured_dialect_does_not_touch_decompiled_source() {
    let options = opsmith_cob::Options {
        configured: imitating(Dialect::Scriptor).stated,
        ..Default::default()
    };
    let source = ".version 4\nF() { sleep 1 - 2*3 + 4; }";
    assert_eq!(build_with(source, &options), build(source));
}
