//! What the rules and their fixes claim, checked by running the scripts.

use std::path::Path;

use opsmith::base::{SourceFile, fix};
use opsmith::languages::torque::Torque;
use opsmith::lint;
use opsmith::torque_vm::{Machine, Transcript};

use crate::Tree;

/// What a script prints, with the codes of the machine's warnings.
fn run(text: &[u8]) -> String {
    let mut host = Transcript::default();
    Machine::default().run_source(&mut host, &SourceFile::new("a.cs", text)).unwrap();
    let warnings = host.warnings.iter().map(|it| it.code).filter(|&code| code != "outside-loop");
    warnings.fold(host.output.to_string().replace('\n', " "), |all, code| all + code)
}

#[test]
fn each_guess_turns_what_the_engine_does_into_what_was_meant() {
    let cases = [
        (r#"echo("sun" == "rain");"#, "1 ", "0 "),
        (r#"switch (sun) { case "rain": echo(1); default: echo(2); }"#, "1 ", "2 "),
        (r#"echo("a1" $= "a" @ 1);"#, "01 ", "1 "),
        ("echo(1 ? 5 : 0 ? 6 : 1 ? 7 : 8);", "7 ", "5 "),
        ("function f(%amount) { echo(%amonut); } f(3);", " ", "3 "),
        ("function f() { %result = echo(1); } f();", "1 ", "1 "),
        ("function f() { return; echo(1); } f();", "", ""),
    ];
    for (text, before, after) in cases {
        let finding = Tree::new(&[("a.cs", text)]).findings("a.cs").remove(0);
        let guess = finding.fix.filter(|fix| !fix.is_safe).unwrap();
        let mended = String::from_utf8(fix::apply(text.as_bytes(), &guess.edits)).unwrap();
        assert_eq!([run(text.as_bytes()), run(mended.as_bytes())], [before, after], "{mended}");
        assert!(Tree::new(&[("a.cs", &mended)]).codes("a.cs").is_empty(), "{mended}");
    }
}

#[test]
fn the_engine_does_what_the_other_findings_say() {
    let cases = [
        (
            "break-in-switch",
            "for ($n = 0; $n < 3; $n++) switch (1) { case 1: echo($n); break; }",
            "0 ",
        ),
        ("duplicate-function", "function f() { echo(1); } function f() { echo(2); } f();", "2 "),
        ("no-parent", "function f() { Parent::f(); } f();", "unknown-function"),
        ("argument-count", "getWord(1);", "argument-count"),
        ("unset-local", "function f() { echo((%a = 2) + %a); } f();", "2 "),
    ];
    for (code, text, output) in cases {
        assert_eq!(Tree::new(&[("a.cs", text)]).codes("a.cs"), [code]);
        assert_eq!(run(text.as_bytes()), output, "{text}");
    }
}

#[test]
fn safe_fixes_keep_what_a_script_does() {
    let text = "function f() { return 1; }\r\n\
        function g(%a) {\r\n\
        \x20  switch (%a) {\r\n\
        \x20  case 1: echo(one); break; // The first.\r\n\
        \x20  case 2: if (%a) break; echo(two);\r\n\
        \x20     break;\r\n\
        \x20  default: break;\r\n\
        \x20  }\r\n\
        }\r\n\
        function f() { return 1; }\r\n\
        echo(g(1), g(2), g(3), f());\r\n\
        function f() { return 1; }\r\n";
    let tree = Tree::new(&[("a.cs", text)]);
    let fixed = lint::fix(&Torque, &tree.project.open(Path::new("a.cs")).unwrap()).unwrap();
    let expected = text
        .replace(" break; //", " //")
        .replace("\n      break;\r", "")
        .replace("default: break;", "default:")
        .replace("function f() { return 1; }\r\necho", "echo");
    assert_eq!(String::from_utf8_lossy(&fixed.text), expected);
    assert_eq!(run(&fixed.text), run(text.as_bytes()));
}
