//! The text of fixes, and when they are safe.

use opsmith_base::fix::apply;
use opsmith_cob::Dialect;

use super::*;

/// The text after the fix of a rule's first finding, and whether that fix is safe.
#[track_caller]
fn fixed_with(id: &str, text: &str, options: &Options) -> Option<(String, bool)> {
    let finding = lint_with(text, options).into_iter().find(|finding| finding.code == id).unwrap();
    let fix = finding.fix?;
    let text = String::from_utf8(apply(text.as_bytes(), &fix.edits)).unwrap();
    build_with(&text, options);
    Some((text, fix.is_safe))
}

#[track_caller]
fn fixed(id: &str, text: &str) -> Option<(String, bool)> {
    fixed_with(id, text, &on(Target::Recoil))
}

#[test]
fn a_name_goes_with_one_comma_and_comments_stay() {
    for (before, after) in [
        ("static-var spare, a, b;", "static-var a, b;"),
        ("static-var a, spare, b;", "static-var a, b;"),
        ("static-var a, b,\n  spare;", "static-var a, b;"),
        ("static-var a, b, spare;", "static-var a, b;"),
        ("static-var a,\r\n  spare,\r\n  b;", "static-var a,\r\n  b;"),
        ("static-var a, spare,\n  b;", "static-var a,\n  b;"),
        ("static-var a, b, // two\n  spare;", "static-var a, b // two\n  ;"),
        ("\tstatic-var spare;\nstatic-var a, b;", "static-var a, b;"),
        ("static-var spare; // old\nstatic-var a, b;", "// old\nstatic-var a, b;"),
    ] {
        let whole = |declarations| format!("{declarations}\nF() {{ sleep a + b; }}");
        assert_eq!(fixed("unused-static", &whole(before)), Some((whole(after), true)));
    }
}

#[test]
fn a_removal_is_only_a_guess_where_it_could_change_something() {
    let is_safe = |id, text| fixed(id, text).unwrap().1;
    assert!(is_safe("unused-local", "Create() { var spare, a; a = 1; }"));
    assert!(!is_safe("unused-local", "FromLua() { var spare, a; sleep a; }"));
    assert!(!is_safe(
        "unused-local",
        "Create(c) { if (c) { var spare; } while (c) { var a; sleep a; } }"
    ));
    assert!(!is_safe(
        "unused-static",
        "static-var spare, a, b; F() { asm { PUSH_STATIC 1; SLEEP; } }"
    ));
    assert!(!is_safe("unused-static", "#define LOG ++spare\nstatic-var spare; F() { sleep 1; }"));
    assert!(!is_safe("unused-piece", "piece spare, a; F() { hide a; }"));
    let emptied =
        fixed_with("unused-local", "Create() { var spare; }", &imitating(Dialect::Scriptor));
    assert!(!emptied.unwrap().1);
}

#[test]
fn text_that_is_not_a_plain_statement_or_list_is_left_alone() {
    let turn = "turn a to x-axis 0 now";
    for (id, text) in [
        ("unused-local", "Create(c) { if (c) var spare; sleep 1; }".to_owned()),
        (
            "unused-static",
            "#define THREE(a, b, c) static-var a, b, c;\nTHREE(x, y, z) F() { x = z; }".into(),
        ),
        (
            "duplicate-animation",
            format!("piece a; F(c) {{ for (; c; {turn}) {{ sleep 1; {turn}; }} }}"),
        ),
        (
            "duplicate-animation",
            format!("#define END now; hide a\npiece a; F() {{ {turn}; turn a to x-axis 0 END; }}"),
        ),
    ] {
        assert_eq!(fixed(id, &text), None, "{text}");
    }
}

#[test]
fn statements_are_removed_moved_and_rewritten() {
    let turn = "  turn a to x-axis 0 now;\n";
    assert_eq!(
        fixed("duplicate-animation", &format!("piece a; F() {{\n{turn}{turn}}}")),
        Some((format!("piece a; F() {{\n{turn}}}"), true))
    );
    assert_eq!(
        fixed("var-in-loop", "F(c) {\n  while (c) {\n    var a;\n    sleep a;\n  }\n}"),
        Some(("F(c) {\n  var a;\n  while (c) {\n    sleep a;\n  }\n}".into(), false))
    );
    assert_eq!(
        fixed("ignored-corpse", "Killed(severity, corpse) { corpse = 3; return (0); }"),
        Some(("Killed(severity, corpse) { corpse = 3; return corpse; }".into(), false))
    );
}
