//! What decompiled source looks like, and what survives an edit.

use opsmith_base::SourceFile;
use opsmith_torque::compile::{Options, compile};
use opsmith_torque::format::Scope;
use opsmith_torque::record::{Padding, Record};
use opsmith_torque::{Dso, Target, asm, decompile};

fn build(text: &str) -> Dso {
    compile(&SourceFile::new("a.cs", text), &Options::default()).into_result().unwrap()
}

fn decompiled(dso: &Dso) -> String {
    String::from_utf8(decompile::decompile(&dso.to_bytes()).into_result().unwrap()).unwrap()
}

/// Decompiled text without its record, on one line.
fn code_of(text: &str) -> String {
    let text = decompiled(&build(text));
    let lines =
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"));
    lines.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_script_in_the_usual_layout_comes_back_as_it_was() {
    let source = include_str!("samples/layout.cs");
    let text = decompiled(&build(source));
    assert_eq!(text.split("\n// With the comments").next().unwrap(), source);
}

#[test]
fn each_form_is_recovered() {
    let scripts = [
        "function f() { for (%i = 0; %i < 3; %i++) g(); }",
        "function f() { %i = 0; while (%i < 3) { g(); %i++; } }",
        "function f() { for (%i; %i < 3; %i++) g(); }",
        "function f() { while (%a) { if (%b) { g(); continue; } h(); } }",
        "function f() { while (%a) { if (%b) g(); else h(); } }",
        "for ($i = 0; $i < 3; $i++) { if ($a) continue; g(); }",
        "switch ($a) { case 1 or 2 or 3: g(); }",
        "$a = 5; $b = 5.0; $c = \"5\"; $d = -5; $e = \"-5\"; f(5, 0.5, \"05\");",
        "if (1.0) f(); $a = !0.0; $b = $c * \"0.1\" + 0.1; $d = $e & 0xFFFFFF00;",
        "$a = ($b + $c) * $d - ($e - $f) @ ($g ? 1 : 2); $h = !($i && $j) || $k !$= \"\";",
        "$a = ($b @ $c) $= $d; $e = -(-$f); ($g @ $h).x[1, 2] |= 4;",
        "f(\"\\c2a\\cr\\t\\xE9\u{E9}\", 'it\\'s');",
        "//@dso target tge15\ndo { f(); } while ($a) new A(B : C);",
    ];
    for script in scripts {
        assert_eq!(code_of(script), script.lines().last().unwrap());
    }
}

#[test]
fn lost_parameters_get_unused_names_of_their_length() {
    let text =
        code_of("function A::onSelect(%self, %nr, %x, %y, %last) { f(\"\"); } $a = \"%ID\";");
    assert_eq!(
        text,
        "function A::onSelect(%this, %ar, %a, %b, %unused) { f(\"\"); } $a = \"%ID\";"
    );
}

/// A file with all that a record can hold: lines far apart, a keyword's spelling, and padding.
fn odd_file() -> Dso {
    let source =
        "function f() {\n\n\n%a.DataBlock = 'hi';\n\n\ng(); }\nfunction g() {\n\n\nreturn 1; }";
    let padding =
        vec![Padding { scope: Scope::Function, text: b"hi".into(), bytes: vec![7, 0, 0xFE, 9] }];
    let like = Record { spellings: vec![b"datablock".into()], padding, ..Record::default() };
    compile(&SourceFile::new("a.cs", source), &Options { like: Some(&like), ..Options::default() })
        .into_result()
        .unwrap()
}

#[test]
fn layout_and_comments_can_change_without_changing_a_byte() {
    let text = decompiled(&odd_file());
    let (code, record) = text.split_at(text.find("// With").unwrap());
    for edited in [
        format!("// mine\n\n{text}"),
        text.replace('\n', " \r\n\r\n"),
        format!("{record}{}", code.replace(";\n", ";")),
    ] {
        assert_eq!(build(&edited), odd_file(), "{edited}");
    }
}

#[test]
fn an_edited_function_takes_its_own_lines_and_the_others_keep_theirs() {
    let edited =
        decompiled(&odd_file()).replace("   g();", "   h();\n   g();") + "function k() { h(); }\n";
    let line_of =
        |code: &str| edited.lines().position(|line| line.contains(code)).unwrap() as u32 + 1;
    let lines: Vec<u32> = build(&edited).lines.iter().map(|pair| pair.line).collect();
    assert_eq!(lines, [line_of("'hi'"), line_of("h();"), line_of("g();"), 11, line_of("k()")]);
}

#[test]
fn what_users_have_stored_still_gives_the_same_bytes() {
    let expected = include_bytes!("samples/stored.cs.dso");
    assert_eq!(build(include_str!("samples/stored.cs")).to_bytes(), expected);
    let listing = SourceFile::new("a.dsoa", include_str!("samples/stored.cs.dsoa"));
    assert_eq!(
        asm::assemble(&listing, Target::DEFAULT).into_result().unwrap().to_bytes(),
        expected
    );
}

#[test]
fn an_outline_ignores_lines_spellings_and_other_functions() {
    let meanings = |text: &str| {
        let dso = build(text);
        let parts = decompile::outline(&dso, &dso.decode().unwrap());
        parts.into_iter().map(|part| part.meaning).collect::<Vec<_>>()
    };
    let old = meanings("function g() { h(1); } function f(%a, %b) { if (%a) Echo(\"x\"); }");
    let new =
        meanings("function g() { h(%b, 2); }\n\nfunction F(%A, %b) {\nif (%a) echo(\"x\"); }");
    assert_eq!([old[0] == new[0], old[1] == new[1], old[2] == new[2]], [true, false, true]);
    assert_ne!(meanings("f(\"x\");"), meanings("f(\"X\");"));
}

#[test]
fn long_chains_are_not_nesting() {
    let repeat =
        |count: usize, part: &dyn Fn(usize) -> String| (0..count).map(part).collect::<String>();
    let scripts = [
        format!("$a = 1{};", repeat(20_000, &|index| format!(" + {index} @ $b"))),
        format!("$a = $b{};", repeat(20_000, &|index| format!(" - {index}"))),
        format!(
            "function f() {{ {} g(); }}",
            repeat(5_000, &|index| format!("if (%a < {index}) f(); else "))
        ),
        format!("switch ($a) {{ case 0{}: f(); }}", repeat(5_000, &|index| format!(" or {index}"))),
        format!("$a[0{}] = 1;", repeat(20_000, &|index| format!(", {index}"))),
    ];
    for script in scripts {
        let dso = build(&script);
        assert!(build(&decompiled(&dso)) == dso);
    }
}

#[test]
fn nesting_works_up_to_the_limit_and_is_refused_past_it() {
    // A debug build needs more stack than a test's thread has.
    std::thread::Builder::new().stack_size(8 << 20).spawn(try_nesting).unwrap().join().unwrap();
}

fn try_nesting() {
    let forms = [
        ["$a = ", "f(", "1", ")", ";"],
        ["$a = ", "$b[", "1", "] + 1", ";"],
        ["$a = ", "(", "$b ? 1 : 2", ").c * 2", ";"],
        ["", "$a = ", "1", "", ";"],
        ["$a", ".b", "", "", " = 1;"],
        ["", "if ($a) { f(); ", "", "}", ""],
        ["", "while ($a) { f(); ", "", "}", ""],
        ["", "new A() { ", "", "};", ""],
    ];
    for [before, open, middle, close, after] in forms {
        let nested =
            |depth| [before, &open.repeat(depth), middle, &close.repeat(depth), after].concat();
        let dso = build(&nested(250));
        assert!(build(&decompiled(&dso)) == dso, "{open}");
        let refusal =
            compile(&SourceFile::new("a.cs", nested(20_000)), &Options::default()).diagnostics;
        assert_eq!(
            refusal.iter().map(|error| error.code).collect::<Vec<_>>(),
            ["too-deep"],
            "{open}"
        );
    }
}
