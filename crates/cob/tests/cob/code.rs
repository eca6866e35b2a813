//! With no dialect, the code does what the source says.

use opsmith_cob::{Cob, Options, Target};

use crate::support::*;

#[test]
fn statements_have_the_shapes_of_the_reference() {
    for (source, expected) in [
        ("var x, y; y = x;", "STACK_ALLOC STACK_ALLOC PUSH_LOCAL:0 POP_LOCAL:1"),
        ("++s; s--;", "PUSH_STATIC:0 1 ADD POP_STATIC:0 PUSH_STATIC:0 1 SUB POP_STATIC:0"),
        ("if (1) hide a;", "1 JUMP_IF_FALSE:6 HIDE:1"),
        ("if (1) return; else show a;", "1 JUMP_IF_FALSE:8 STACK_ALLOC RETURN JUMP:10 SHOW:1"),
        ("while (1) { break; continue; }", "1 JUMP_IF_FALSE:10 JUMP:10 JUMP:0 JUMP:0"),
        ("for (hide a; ; show a) continue;", "HIDE:1 1 JUMP_IF_FALSE:12 JUMP:8 SHOW:1 JUMP:2"),
        ("get HEALTH; get 7(a);", "4 GET_UNIT_VALUE POP_STACK 7 1 0 0 0 GET POP_STACK"),
        ("s = get(7, 1, 2, 3, 4);", "7 1 2 3 4 GET POP_STATIC:0"),
        ("set UNKNOWN_UNIT_VALUE(75) to TRUE;", "75 1 SET_VALUE"),
        ("MOVE a TO Y-Axis 1 Speed 2;", "2 1 MOVE:1:1"),
        (
            "spin a around z-axis speed 5; stop-spin a around x-axis;",
            "0 5 SPIN:1:2 0 STOP_SPIN:1:0",
        ),
        ("attach-unit s to 0 - 1;", "PUSH_STATIC:0 0 1 SUB 0 ATTACH_UNIT"),
        ("explode a type SHATTER | BITMAP1;", "1 256 BITWISE_OR EXPLODE:1"),
        ("emit-sfx 1024 from flare1 + 1;", "1024 EMIT_SFX:3"),
        ("attach-unit 1 to 2 3;", "1 2 3 ATTACH_UNIT"),
        ("dont-shadow(a);", "DONT_SHADOW:1"),
        (
            "s = -b; s = -5; s = 0xFFFFFFFF;",
            "0 PUSH_STATIC:1 SUB POP_STATIC:0 -5 POP_STATIC:0 -1 POP_STATIC:0",
        ),
        ("sleep b<1>c;", "PUSH_STATIC:1 1 LESS_THAN PUSH_STATIC:2 GREATER_THAN SLEEP"),
        ("sleep 010;", "10 SLEEP"),
    ] {
        assert_eq!(code(source), expected, "{source}");
    }
}

#[test]
fn a_function_that_can_pass_its_last_return_gets_another() {
    let source = format!("{NAMES}A(){{ if(s){{ return 1; }} }} B(){{ return 7; }}");
    assert_eq!(summary(&build(source)), "PUSH_STATIC:0 JUMP_IF_FALSE:7 1 RETURN 0 RETURN 7 RETURN");
    let closed = format!("{NAMES}A(){{ if(s) return 1; else return 2; }}");
    assert!(summary(&build(closed)).ends_with("JUMP:12 2 RETURN"));
}

#[test]
fn arithmetic_keeps_its_meaning_when_optimised() {
    let optimised = Options { optimize: true, ..Options::default() };
    for (source, plain, folded) in [
        ("sleep 7/2;", "7 2 DIV SLEEP", "3 SLEEP"),
        ("sleep 2+1*2;", "2 1 2 MUL ADD SLEEP", "4 SLEEP"),
        ("sleep 1+2*s;", "1 2 PUSH_STATIC:0 MUL ADD SLEEP", "1 2 PUSH_STATIC:0 MUL ADD SLEEP"),
        ("sleep 1/0;", "1 0 DIV SLEEP", "1 0 DIV SLEEP"),
        ("if (0) hide a; else show a;", "0 JUMP_IF_FALSE:8 HIDE:1 JUMP:10 SHOW:1", "SHOW:1"),
        ("if (!0) hide a;", "0 LOGICAL_NOT JUMP_IF_FALSE:7 HIDE:1", "HIDE:1"),
    ] {
        assert_eq!((code(source), code_with(source, &optimised)), (plain.into(), folded.into()));
    }
}

#[test]
fn precedence_is_the_ordinary_one() {
    assert_eq!(code("sleep 1 - 2*3 + 4;"), "1 2 3 MUL SUB 4 ADD SLEEP");
    assert_eq!(code("sleep get CURRENT_SPEED > 5;"), "29 GET_UNIT_VALUE 5 GREATER_THAN SLEEP");
    assert_eq!(code("sleep 1 OR 2 and 3;"), "1 2 3 LOGICAL_AND LOGICAL_OR SLEEP");
}

#[test]
fn the_remainder_is_the_targets_own() {
    assert_eq!(
        codes(&format!("{NAMES}F() {{ s = s % 3; }}"), &on(Target::Ta)),
        ["ta-unknown-opcode"]
    );
    assert_eq!(code_with("sleep 5 % 3;", &on(Target::Tak)), "5 3 TAK_MATH_0B SLEEP");
    assert_eq!(code_with("sleep 5 % 3;", &on(Target::Recoil)), "5 3 REMAINDER SLEEP");
}

#[test]
fn scales_follow_the_target() {
    let source = "move base to x-axis [0.1] now; sleep <90>; sleep <105>; sleep -< 1 >;";
    assert_eq!(code(source), "16384 MOVE_NOW:0:0 16384 SLEEP 19114 SLEEP -182 SLEEP");
    assert_eq!(
        code_with(source, &on(Target::Recoil)),
        "6553 MOVE_NOW:0:0 16380 SLEEP 19110 SLEEP -182 SLEEP"
    );
}

#[test]
fn a_call_may_come_before_its_function_and_binds_to_the_first() {
    let file = build("A() { call-script b(1, 2); } B(x, y) {} B() {}");
    assert!(summary(&file).starts_with("1 2 CALL_SCRIPT:1:2"));
}

#[test]
fn undeclared_pieces_join_the_table_in_order_of_use() {
    let file = build("piece base; F() { hide zed; show abc; hide ZED; }");
    assert_eq!(Cob::read(&file).unwrap().pieces, [&b"base"[..], b"zed", b"abc"]);
}

#[test]
fn keywords_and_hyphens_can_be_in_names() {
    let file = build(
        "piece turn, Leg1-1; static-var speed, u, u-2; F() { turn leg1-1 to x-axis u-2 speed speed; speed = u-3; }",
    );
    assert!(
        summary(&file)
            .starts_with("PUSH_STATIC:0 PUSH_STATIC:2 TURN:1:0 PUSH_STATIC:1 3 SUB POP_STATIC:0")
    );
}

#[test]
fn a_constant_is_not_hidden_by_a_piece_in_another_case() {
    assert!(
        summary(&build("piece fire; F() { explode FIRE type FIRE; sleep fire; }"))
            .starts_with("16 EXPLODE:0 0 SLEEP")
    );
}

#[test]
fn a_var_that_a_branch_can_skip_is_made_first() {
    let hoisted = "STACK_ALLOC STACK_ALLOC 1 JUMP_IF_FALSE:6 2 POP_LOCAL:1";
    assert_eq!(code("if (1) { var x; } var y; y = 2;"), hoisted);
    assert_eq!(code("if (1) { var x; x = 2; }"), "1 JUMP_IF_FALSE:9 STACK_ALLOC 2 POP_LOCAL:0");
}

#[test]
fn kingdoms_forms_make_version_6() {
    let file = build(
        ".version 6\n.sound_name \"first\"\nF() { play-sound(\"a\\b\", 4); Mission-Command(\"go\", 1); sleep __tak_math_0a(8, 1); }",
    );
    let cob = Cob::read(&file).unwrap();
    assert_eq!(cob.sounds, [&b"first"[..], b"a\\b", b"go"]);
    let expected = "4 PLAY_SOUND:1 POP_STACK 1 MISSION_COMMAND:2:1 POP_STACK 8 1 TAK_MATH_0A SLEEP STACK_ALLOC RETURN";
    assert_eq!(summary(&file), expected);
}

#[test]
fn kbots_raw_angles_are_not_taken_for_degrees() {
    let source = ".version 4\nF() { turn a to x-axis <16384> speed <910>; }";
    assert_eq!(codes(source, &Options::default()), ["raw-angle"]);
    assert!(summary(&build(format!(".angle_units raw\n{source}"))).starts_with("910 16384 TURN"));
    let enclosed =
        build(".angle_units raw\nF(pitch) { turn a to x-axis <(0 - pitch)> speed <-90111>; }");
    assert!(summary(&enclosed).starts_with("STACK_ALLOC -90111 0 PUSH_LOCAL:0 SUB TURN"));
}

#[test]
fn on_recoil_a_sound_drops_no_local_and_gets_its_table() {
    let file = build_with("F() { play-sound(\"a\", 4); return 1; }", &on(Target::Recoil));
    assert_eq!(
        (Cob::read(&file).unwrap().version, summary(&file)),
        (6, "4 PLAY_SOUND:0 1 RETURN".into())
    );
}

#[test]
fn a_file_as_people_save_it_compiles_like_a_clean_one() {
    let clean = "#define A \\\n 5 // \u{e9}\npiece a;\nF() { sleep A; } // end\n";
    let utf16: Vec<u8> =
        [0xFEFF].into_iter().chain(clean.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = clean.chars().map(|character| character as u8).collect();
    let others =
        [clean.replace('\n', "\r\n"), clean.replace('\n', "\r"), format!("\u{FEFF}{clean}\x1A")];
    for saved in others.map(String::into_bytes).into_iter().chain([utf16, latin1]) {
        assert_eq!(build(saved), build(clean));
    }
}
