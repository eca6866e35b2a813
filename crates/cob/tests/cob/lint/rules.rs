//! Where each rule of style fires, and where it must not.

use super::*;

const TURN: &str = "turn a to y-axis <90> speed <45>;";

fn in_function(id: &str, body: &str) -> usize {
    count(id, &format!("{NAMES}G() {{ sleep 1; }} F(p) {{ {} }}", body.replace("TURN", TURN)))
}

#[test]
fn a_piece_is_used_by_any_instruction_or_value() {
    let unused =
        |code: &str| count("unused-piece", &format!("piece a, b, c; static-var gun; {code}"));
    assert_eq!(unused("F() { hide a; }"), 2);
    assert_eq!(unused("F() { emit-sfx 1 from b; explode c type 1; }"), 1);
    assert_eq!(unused("QueryPrimary(p) { p = b; }"), 2);
    assert_eq!(unused("QueryPrimary(p) { p = gun; } F() { gun = b; } G() { gun = 2; }"), 1);
    assert_eq!(unused("QueryPrimary(p) { p = b + gun; }"), 1);
    assert_eq!(unused("QueryPrimary(p) { p = rand(a, b); }"), 1);
    assert_eq!(unused("QueryPrimary(p) { p = gun; } F() { gun = !gun; }"), 1);
    assert_eq!(unused("Y(p) { sleep get PIECE_Y(p); } F() { call-script Y(c); }"), 2);
    assert_eq!(unused("F(unit) { attach-unit unit to b; attach-unit unit to -1; }"), 2);
    assert_eq!(unused("F() { sleep 1; gun = 2; }"), 3);
    let for_lua = "piece a, b; lua_Mark() {} F() { call-script lua_Mark(b); }";
    assert_eq!(count_on(Target::Recoil, "unused-piece", for_lua), 1);
}

#[test]
fn parameters_and_slots_that_take_arguments_are_not_unused() {
    assert_eq!(count("unused-local", "Create() { var a, b; b = 1; }"), 1);
    assert_eq!(count("unused-local", "F(a, b) { sleep 1; }"), 0);
    assert_eq!(count("unused-local", "Killed() { var severity, corpse, spare; corpse = 1; }"), 1);
    assert_eq!(
        count("unused-local", "F() { var a, b, c; sleep b; } G() { call-script F(1, 2); }"),
        1
    );
    assert_eq!(count("unused-local", "Create() { sleep 1; return; }"), 0);
    assert_eq!(count("unused-static", "static-var a, b, c; F() { a = b; }"), 1);
}

#[test]
fn constant_tests_and_code_that_cannot_run() {
    assert_eq!(in_function("always-true", "if (1) { TURN } while (TRUE) { sleep 1; }"), 2);
    assert_eq!(in_function("always-true", "if (p) { TURN } else if (7) { TURN }"), 1);
    assert_eq!([3, 4].map(|it| in_function("always-true", &"if (1) { TURN }".repeat(it))), [3, 1]);
    assert_eq!(in_function("dead-code", "if (0) { TURN TURN } while (FALSE) { TURN } TURN"), 2);
    assert_eq!(in_function("dead-code", "return 1; TURN TURN"), 1);
    assert_eq!(in_function("dead-code", "while (1) { sleep 1; } TURN"), 1);
    assert_eq!(in_function("dead-code", "while (1) { sleep 1; } return 0;"), 0);
    assert_eq!(in_function("dead-code", "while (1) { if (p) { break; } sleep 1; } TURN"), 0);
    assert_eq!(in_function("dead-code", "if (p) { return 1; } else { return 2; }"), 0);
}

#[test]
fn a_test_of_a_macro_is_a_switch() {
    let text = "#define ON 1\n#define OFF (0)\n#define FALSE 0
        F() { if (ON) { return 1; } if (OFF) { sleep 1; sleep 1; } if (1 == (OFF)) { return 2; }
        sleep 2;\nif (FALSE) { return 3; } }";
    let findings = lint_with(text, &Options::default());
    assert_eq!(ids(&findings), ["dead-code"]);
    assert_eq!(findings[0].labels[0].position().line, 6);
}

#[test]
fn a_repeated_test_counts_only_if_its_answer_stands() {
    let count = |body| in_function("duplicate-if", body);
    assert_eq!(count("if (s) { TURN } if (s) { TURN } if (s) { TURN }"), 2);
    assert_eq!(count("if (s == 1) { TURN } else if (s == 1) { TURN }"), 1);
    assert_eq!(count("if (p) { sleep 1; s = 1; } if (p) { TURN }"), 1);
    assert_eq!(count("if (s) { if (b) { TURN } } if (s) { TURN }"), 1);
    assert_eq!(count("if (s) { if (b) { TURN } } if (b) { TURN }"), 0);
    assert_eq!(count("if (s) { TURN sleep 1; } if (s) { TURN }"), 0);
    assert_eq!(count("if (s) { call-script G(); } if (s) { TURN }"), 0);
    assert_eq!(count("if (p) { p = b; } if (p) { TURN }"), 0);
    assert_eq!(count("if (rand(0, 1)) { TURN } if (rand(0, 1)) { TURN }"), 0);
    assert_eq!(count("if (s) { TURN } while (s) { TURN }"), 0);
}

#[test]
fn only_an_if_with_a_lone_sleep_is_such_a_guard() {
    assert_eq!(in_function("sleep-only-guard", "if (s) { sleep b * 2; }"), 1);
    assert_eq!(
        in_function("sleep-only-guard", "while (s) { sleep 1; } if (s) { TURN sleep 1; }"),
        0
    );
    assert_eq!(in_function("sleep-only-guard", "if (s) { sleep 1; } else { sleep 2; }"), 0);
}

#[test]
fn motions_that_achieve_nothing() {
    assert_eq!(in_function("duplicate-animation", "TURN TURN TURN"), 2);
    assert_eq!(in_function("duplicate-animation", "TURN sleep 1; TURN if (s) { TURN } TURN"), 0);
    assert_eq!(in_function("duplicate-animation", "TURN turn a to x-axis <90> speed <45>;"), 0);
    let random = "move a to x-axis rand(0, 9) now;";
    assert_eq!(in_function("duplicate-animation", &random.repeat(2)), 0);

    let moving = |speed| format!("piece a; F(p) {{ move a to x-axis [1] speed {speed}; }}");
    let counts =
        |speed| [Target::Ta, Target::Recoil].map(|it| count_on(it, "speed-zero", &moving(speed)));
    assert_eq!(
        ["[0]", "1 / 2", "29", "30", "p"].map(counts),
        [[1, 1], [1, 1], [1, 0], [0, 0], [0, 0]]
    );
}

#[test]
fn masks_and_signals_meet_by_their_bits() {
    let count = |body| in_function("signal-never-signalled", body);
    assert_eq!(count("signal 4; set-signal-mask 2;"), 1);
    assert_eq!(count("signal 2 | 4; set-signal-mask 2;"), 0);
    assert_eq!(count("signal 2; set-signal-mask 6;"), 0);
    assert_eq!(count("signal p; set-signal-mask 2;"), 0);
    assert_eq!(count("set-signal-mask 0;"), 0);
}

#[test]
fn only_source_has_raw_signals_and_unnamed_statics() {
    let text = "#define SIG 2\nstatic-var global_0, Static_Var_2, global_x;
        F() { signal SIG; signal (SIG); signal 4 | 8; set-signal-mask 0; sleep global_0 + Static_Var_2 + global_x; }";
    assert_eq!(ids(&lint_with(text, &Options::default())), ["raw-signal", "unnamed-global"]);
    assert_eq!(ids(&lint_binary(&build(text), Target::Ta)), [""; 0]);
}

#[test]
fn only_calls_make_a_cycle() {
    let cycle = "A() { call-script B(); } B() { call-script C(); } C() { call-script A(); }";
    assert_eq!(count("recursive-call", cycle), 1);
    assert_eq!(count("recursive-call", &cycle.replacen("call", "start", 1)), 0);
    let diamond = "A() { call-script B(); call-script C(); } B() { call-script C(); } C() {}";
    assert_eq!(count("recursive-call", diamond), 0);
}

#[test]
fn size_has_exact_thresholds() {
    assert_eq!([99, 100].map(|it| in_function("long-function", &"sleep 1;".repeat(it))), [0, 1]);
    assert_eq!(in_function("long-function", &"explode a type FALL | SMOKE | FIRE;".repeat(99)), 0);
    assert_eq!(
        [14, 15].map(|it| in_function("high-complexity", &"if (s) { s = 0; }".repeat(it))),
        [0, 1]
    );

    let empty = "Create() {} StopMoving(a) { return; } AimPrimary() { return 0; } lua_F() {} G() { return 1; }";
    assert_eq!(count("empty-function", empty), 2);
}
