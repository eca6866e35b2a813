//! Faults that modders have found only in the game.

use opsmith_base::Severity;
use opsmith_cob::Dialect;
use opsmith_cob::lint::Model;
use opsmith_cob::locate::{Logged, counterpart};

use super::*;

#[test]
fn a_binary_that_runs_on_is_reported() {
    let text = "static-var s; A(){ if(s){ return 1; } } B(){ return 7; }";
    assert_eq!(count("runs-on", text), 0);
    let cavedog = imitating(Dialect::Cavedog);
    assert_eq!(
        of_rule("runs-on", &lint_binary(&build_with(text, &cavedog), Target::Ta)),
        [
            "warning[runs-on]: `A` has a path with no return, which runs on into `B`; it starts at word 0x0"
        ]
    );
    assert_eq!(
        of_rule("runs-on", &lint_with(text, &cavedog)),
        ["u.bos:1:39: warning[runs-on]: `A` has a path with no return, which runs on into `B`"]
    );
}

#[test]
fn a_function_with_no_code_runs_on_only_if_it_is_entered() {
    let text = "Idle() { runs-on; } Spare() { runs-on; } StopMoving() { runs-on; }
        Create() { call-script Idle(); }";
    assert_eq!([count("runs-on", text), count("empty-function", text)], [2, 1]);
    assert_eq!(count_on(Target::Recoil, "runs-on", text), 1);
}

#[test]
fn a_var_in_a_loop_grows_the_stack() {
    let count = |body: &str| count("var-in-loop", &format!("F(c) {{ {body} }}"));
    assert_eq!(count("while(1){ var x; x = 1; sleep 33; }"), 1);
    assert_eq!(count("while (c) { if (c > 1) { var x, y; } while (c) { sleep 1; } }"), 2);
    assert_eq!(count("top: var x; sleep x; goto top;"), 1);
    assert_eq!(count("while (c) { sleep 1; } var x; while (c) { sleep x; }"), 0);
    assert_eq!(count("while (c) { if (c > 1) { var x; x = 1; return x; } sleep 1; }"), 0);
    // The compiler makes this slot at the function's start.
    assert_eq!(count("while (c) { var x; x = 1; } sleep x;"), 0);
}

#[test]
fn a_piece_that_the_model_lacks_is_an_error_at_its_first_use() {
    let text =
        "piece BASE, wakes, spare, muzzle;\nCreate() { hide base;\nhide wakes;\nshow wakes; }
        QueryPrimary(piecenum) { piecenum = muzzle; }";
    let pieces = ["base", "wake"].map(String::from);
    let models = [Model { name: "u.3do", pieces: &pieces }];
    let findings =
        lint::source(&lexed(text), &Options::default(), &Headers(&[]), &models).diagnostics;
    assert_eq!(
        of_rule("missing-piece", &findings),
        [
            "u.bos:3:1: error[missing-piece]: the model `u.3do` has no piece `wakes`",
            "u.bos:5:34: error[missing-piece]: the model `u.3do` has no piece `muzzle`"
        ]
    );
    assert_eq!(findings[0].help, ["did you mean `wake`?"]);
    let findings = lint::compiled(&Cob::read(&build(text)).unwrap(), Target::Ta, &models);
    assert!(of_rule("missing-piece", &findings)[0].ends_with("`wakes`, in `Create` at word 0x2"));
}

#[test]
fn a_piece_beyond_the_table_is_an_error_with_its_offset() {
    let file = assemble(
        ".piece base\n.script Create\n.allow invalid-operand\nPUSH_CONST 257\nEMIT_SFX 5\nPUSH_CONST 0\nRETURN",
    );
    let findings = lint_binary(&file, Target::Recoil);
    assert_eq!(findings[0].severity, Severity::Error);
    assert_eq!(
        of_rule("invalid-operand", &findings),
        ["error[invalid-operand]: there is no piece 5: there are 1, in `Create` at word 0x2"]
    );
}

#[test]
fn a_logged_place_is_read_in_every_spelling() {
    let read = |text| Logged::parse(text).map(|it| (it.function, it.address)).ok();
    for text in [
        "[f=0000321] Error: [COBThread::ShowError] division by zero (in scripts/u.cob:Create at 1f)\r\n",
        "this divides by zero, in `Create` at word 0x1f",
        "Create:1F",
        "Create 0x1f",
    ] {
        assert_eq!(read(text), Some((Some("Create"), 0x1f)), "{text}");
    }
    assert_eq!(read("1f"), Some((None, 0x1f)));
    assert_eq!(read("`F` does nothing; it starts at word 0x2"), Some((None, 2)));
    assert_eq!([read("Create"), read("")], [None; 2]);
}

#[test]
fn a_word_is_found_in_another_build_while_its_function_is_the_same() {
    let played = build("A() { sleep 1; } B() { sleep 2; sleep 3; }");
    let edited = build("A() { sleep 1; sleep 1; } B() { sleep 2; sleep 3; }");
    let [played, edited] = [&played, &edited].map(|file| Cob::read(file).unwrap());
    assert_eq!(counterpart(&played, 11, &edited), Some(14));
    assert_eq!(counterpart(&played, 2, &edited), None);
}

#[test]
fn a_port_must_be_the_targets() {
    let counts = |statement: &str| {
        let text = format!("static-var s; F() {{ {statement} }}");
        [Target::Ta, Target::Tak, Target::Recoil].map(|it| count_on(it, "unknown-port", &text))
    };
    assert_eq!(counts("s = get 0;"), [1, 1, 1]);
    assert_eq!(counts("s = get HEALTH + get s;"), [0, 0, 0]);
    assert_eq!(counts("set WEAPON_READY to 1;"), [1, 0, 1]);
    assert_eq!(counts("s = get ABS(s);"), [1, 1, 0]);
    assert_eq!(counts("s = get MIN_ID;"), [0, 1, 1]);
    assert_eq!(counts("s = get (2048 + 1);"), [1, 1, 0]);
}

#[test]
fn recoil_takes_the_wreck_from_the_return_value() {
    let killed = |body: &str| format!("Killed(severity, corpse) {{ {body} }}");
    let count = |body| count_on(Target::Recoil, "ignored-corpse", &killed(body));
    assert_eq!(count("corpse = 3; return 0;"), 1);
    assert_eq!(count("if (severity > 50) { corpse = 2; } else { corpse = 1; }"), 1);
    assert_eq!(count("corpse = severity / 25; return;"), 1);
    assert_eq!(count("corpse = 3; return corpse;"), 0);
    assert_eq!(count("if (severity < 25) { corpse = 1; return 0; } corpse = 2; return 2;"), 0);
    assert_eq!(count("return 3;"), 0);
    assert_eq!(count_on(Target::Ta, "ignored-corpse", &killed("corpse = 3; return 0;")), 0);
}

#[test]
fn a_restore_that_no_signal_reaches_swings_the_weapon_away() {
    const TURN: &str = "turn turret to y-axis 0 speed <90>;";
    let count_on = |target, restore: &str, before: &str, after: &str| {
        let text = format!(
            "piece turret; static-var aiming; Home() {{ {TURN} }} Restore() {{ {restore} }}
            Cancel() {{ signal 8; }} StopMoving() {{ signal 16; }}
            AimWeapon1(heading, pitch) {{
                {before} turn turret to y-axis heading speed <90>; start-script Restore(); {after}
                return 1;
            }}"
        );
        count_on(target, "unsignalled-restore", &text.replace("TURN", TURN))
    };
    let count = |restore, before, after| count_on(Target::Recoil, restore, before, after);
    let (restore, idiom) = ("sleep 3000; TURN", "signal 2; set-signal-mask 2;");
    assert_eq!(count(restore, "", ""), 1);
    assert_eq!(count(restore, "signal 2;", ""), 1);
    assert_eq!(count(restore, "", idiom), 1);
    assert_eq!(count("set-signal-mask 16; sleep 3000; TURN", idiom, ""), 1);
    assert_eq!(count("sleep 3000; set-signal-mask 2; TURN", "signal 2;", ""), 1);
    assert_eq!(count("sleep 3000; call-script Home();", "", ""), 1);
    assert_eq!(count(restore, idiom, ""), 0);
    assert_eq!(count("set-signal-mask 8; sleep 3000; TURN", "call-script Cancel();", ""), 0);
    assert_eq!(count("sleep 3000; if (!aiming) { TURN }", "", ""), 0);
    assert_eq!(count("TURN sleep 3000;", "", ""), 0);
    // TA starts a call-in with the mask 1.
    assert_eq!(
        [count(restore, "signal 1;", ""), count_on(Target::Ta, restore, "signal 1;", "")],
        [1, 0]
    );
}

#[test]
fn a_static_that_is_only_assigned_is_never_read() {
    let count = |body: &str| count("unread-static", &format!("static-var a; F() {{ {body} }}"));
    assert_eq!(count("a = 1; a = 2;"), 1);
    assert_eq!(count("++a;"), 1);
    assert_eq!(count("a = 1; sleep a;"), 0);
    assert_eq!(count("a = get HEALTH(a);"), 0);
    assert_eq!(count(""), 0);
}
