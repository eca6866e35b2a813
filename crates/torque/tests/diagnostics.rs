//! What the compiler, the reader, the decompiler and the assembler say about bad input.

use opsmith_base::{Diagnostics, SourceFile};
use opsmith_torque::compile::{Options, compile};
use opsmith_torque::syntax::ast::Item;
use opsmith_torque::syntax::{Arena, parse};
use opsmith_torque::{Dso, Target, asm, decompile};

fn show(input: &str, diagnostics: &Diagnostics) -> String {
    let helps =
        |help: &Vec<String>| help.iter().map(|help| format!("    {help}\n")).collect::<String>();
    let lines = diagnostics.iter().map(|problem| format!("  {problem}\n{}", helps(&problem.help)));
    format!("{input}\n{}", lines.collect::<String>())
}

fn compiled(text: &str) -> String {
    show(text, &compile(&SourceFile::new("a.cs", text), &Options::default()).diagnostics)
}

fn built(text: &str, target: &str) -> Dso {
    let options = Options { target: Target::named(target.as_bytes()), ..Options::default() };
    compile(&SourceFile::new("a.cs", text), &options).into_result().unwrap()
}

#[test]
fn rejects() {
    insta::assert_snapshot!(
        include_str!("cases/rejects.txt").lines().map(compiled).collect::<String>()
    );
}

#[test]
fn later_syntax() {
    let scripts = [
        "foreach (%a in %b) { f(); }",
        "foreach$ (%a in \"1 2\") f();",
        "singleton Material(Rock) { a = 1; };",
        "%gui->button.hide();",
        "%gui-->button.hide();",
        "//@dso target tge10\ndatablock A(B) : C { x = 1; };",
        "//@dso target t3d",
    ];
    insta::assert_snapshot!(scripts.map(compiled).concat());
}

#[test]
fn what_the_engine_gets_wrong() {
    let scripts = [
        "$a = ~\"1\";",
        "$a = $b ** 2;",
        "for ($i @ 1; $i; $i--) f();",
        "$a.b = { 1, 2 };",
        "switch ($a) { case 1: f(); break; }",
        "$a = 4294967295;",
        "$a = \"a\\x00b\";",
        "f(1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20);",
        "//@dso lines f one",
    ];
    insta::assert_snapshot!(scripts.map(compiled).concat());
}

#[test]
fn the_engines_limits_are_warnings() {
    let codes = |text: Vec<u8>| {
        let outcome = compile(&SourceFile::new("a.cs", text), &Options::default());
        assert!(outcome.value.is_some());
        outcome.diagnostics.iter().map(|warning| warning.code).collect::<Vec<_>>()
    };
    let chain = |count| ("if ($a) f(); else ".repeat(count) + "f();").into_bytes();
    assert_eq!((codes(chain(57)), codes(chain(58))), (vec![], vec!["engine-limit"]));
    assert_eq!(
        codes(format!("switch ($a) {{ {} }}", "case 1: ".repeat(85)).into()),
        ["engine-limit"]
    );
    assert_eq!(codes(format!("f(); f(\"{}\");", "x".repeat(5000)).into()), ["engine-limit"]);
    assert_eq!(codes(b"f(); // \xFF".into()), ["early-end"]);
    assert_eq!(codes(b"f();\0 g(".into()), ["early-end"]);
}

#[test]
fn parsing_goes_on_after_errors() {
    let text = "function a() {\n  %x = 1\n  %y = (2;\n  f();\n}\nfunction b() {\n  if (%x) {\nfunction c() {}\n$z = \"open;\ng();";
    let (arena, source) = (Arena::new(), SourceFile::new("a.cs", text));
    let parsed = parse(&arena, &source, Target::DEFAULT);
    let statements = |item: &Item| match item {
        Item::Function(function) => function.body.statements.len(),
        _ => 1,
    };
    assert_eq!(parsed.script.items.iter().map(statements).collect::<Vec<_>>(), [2, 1, 0, 1]);
    insta::assert_snapshot!(show(text, &parsed.diagnostics));
}

#[test]
fn version_140_is_told_apart_by_content() {
    let script = "function f(%a) { echo(%a); }";
    assert_eq!(Dso::read(&built(script, "t2-24834").to_bytes()).unwrap().0.target.name, "t2-24834");
    for script in [script, ""] {
        let mut blockland = built(script, "blockland20").to_bytes();
        blockland[0] = 140;
        assert!(Dso::read(&blockland).unwrap_err().message.contains("Blockland v13"));
    }
}

#[test]
fn unreadable_files() {
    let good = built("f(\"x\");", "t2").to_bytes();
    let changed = |at: usize, byte: u8| [&good[..at], &[byte], &good[at + 1..]].concat();
    let files = [
        ("empty", Vec::new()),
        ("text", b"function f() {}".to_vec()),
        ("version 38", changed(0, 38)),
        ("version 41", changed(0, 41)),
        ("cut short", good[..20].to_vec()),
        ("huge table", changed(7, 0x7F)),
        ("bad opcode", changed(32, 99)),
        ("bad string", changed(34, 99)),
        ("stray instruction", changed(35, 29)),
        ("trailing bytes", [&good[..], b"!"].concat()),
    ];
    insta::assert_snapshot!(
        files.map(|(name, bytes)| show(name, &decompile::decompile(&bytes).diagnostics)).concat()
    );
}

#[test]
fn bad_listings() {
    let listings = [
        "RETRUN",
        "JMP nowhere\nLOADIMMED_STR word\nLOADIMMED_FLT\nRETURN",
        ".target tge14\nPROCESS_ARGS\nRETURN",
        "LOADIMMED_UINT 1",
        "LOADIMMED_STR @9\nRETURN",
        "LOADIMMED_FLT 1\nADD\nRETURN",
        "PUSH_FRAME\nRETURN",
    ];
    let assembled = |text| {
        show(text, &asm::assemble(&SourceFile::new("a.dsoa", text), Target::DEFAULT).diagnostics)
    };
    insta::assert_snapshot!(listings.map(assembled).concat());
}
