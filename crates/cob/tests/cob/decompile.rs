use opsmith_cob::{Dialect, Target};

use crate::support::*;

/// Source in the form that every release must still compile to the same bytes.
#[test]
fn stored_source_reads_back_as_itself() {
    for (stored, target) in [
        (include_str!("stored/ta.bos"), None),
        (include_str!("stored/recoil.bos"), Some(Target::Recoil)),
    ] {
        let source = round_trip(&build(stored), target);
        assert_eq!(String::from_utf8(source.text).unwrap(), stored);
    }
    assert_eq!(build(include_str!("stored/ta.bos")), assemble(include_str!("stored/ta.coba")));
}

#[test]
fn an_else_is_kept() {
    let text =
        decompiled(&build(format!("{NAMES}F() {{ if (s) {{ hide a; }} else {{ show a; }} }}")));
    assert!(
        text.contains("\tif (global_0)\n\t{\n\t\thide a;\n\t}\n\telse\n\t{\n\t\tshow a;\n\t}\n"),
        "{text}"
    );
}

#[test]
fn the_scales_are_those_that_read_best() {
    let source = "piece a; F() { turn a to x-axis <90> speed <30>; turn a to y-axis <45> now; move a to x-axis [2.5] now; }";
    let text = decompiled(&build_with(source, &imitating(Dialect::Scriptor)));
    for expected in [".angular 182\n", "<90> speed <30>;", "[2.5] now;"] {
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn scriptors_oddities_get_markers_and_no_dialect() {
    let source = "static-var s; s = 1; A() { return 1; } s = 2; B() { if (s) return 1; } C() {} D() { if (s) { var x; } x = 1; }";
    insta::assert_snapshot!(decompiled(&build_with(source, &imitating(Dialect::Scriptor))));
}

#[test]
fn a_lua_stub_round_trips() {
    let text = decompiled(&build("lua_F(a){ return 0; } G() { call-script lua_F(1); }"));
    assert!(text.contains("lua_F(local_0)") && text.contains("call-script lua_F(1);"), "{text}");
}

#[test]
fn a_file_that_only_recoil_runs_is_taken_for_recoils() {
    let file = build_with("F() { sleep 5 % 3; }", &on(Target::Recoil));
    assert_eq!(round_trip(&file, None).target, Target::Recoil);
    assert!(
        String::from_utf8(round_trip(&file, Some(Target::Ta)).text)
            .unwrap()
            .contains(".allow ta-unknown-opcode")
    );
}

#[test]
fn fallbacks_are_counted() {
    let source = round_trip(&build(include_str!("stored/ta.bos")), None);
    assert_eq!((source.with_goto, source.with_asm), (1, 1));
}
