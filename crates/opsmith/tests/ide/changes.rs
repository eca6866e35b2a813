//! What one file's change does to the answers about another.

use std::path::Path;

use opsmith::base::Span;
use opsmith::base::fix::apply;

use crate::support::editor;

#[test]
fn an_open_header_counts_until_it_is_closed() {
    let mut unit = editor(&[
        ("scripts/a.bos", "#include \"delay.h\"\nGo() { sleep ‸DELAY; }"),
        ("scripts/opsmith.toml", "include = [\"../shared\"]"),
        ("shared/delay.h", "#define DELAY 1"),
    ]);
    let header = Path::new("shared/delay.h");
    assert_eq!((unit.errors(), unit.hover()), (vec![], "#define DELAY 1 | ".to_owned()));
    unit.workspace.open(header, "#define DELAY 1".to_owned(), None);
    unit.workspace.edit(header, Span::new(8, 13), "PAUSE");
    assert_eq!(
        (unit.errors(), unit.hover()),
        (vec!["unknown-name:DELAY".to_owned()], String::new())
    );
    unit.workspace.close(header);
    assert_eq!(unit.errors(), [""; 0]);
}

#[test]
fn files_that_appear_and_vanish_are_noticed() {
    let mut unit = editor(&[("a.bos", "#include \"new.h\"\nGo() { sleep ‸DELAY; }")]);
    assert_eq!((unit.errors().len(), unit.definitions()), (1, String::new()));
    unit.files.insert("NEW.H".into(), b"#define DELAY 1".to_vec());
    unit.workspace.file_changed(Path::new("NEW.H"));
    assert_eq!((unit.errors().len(), unit.definitions()), (0, "NEW.H:1".to_owned()));

    let mut script = editor(&[("scripts/a.cs", "‸pay();")]);
    assert_eq!(script.definitions(), "");
    script.files.insert("scripts/more/b.cs".into(), b"function pay() {}".to_vec());
    script.workspace.file_changed(Path::new("scripts/more"));
    assert_eq!(script.definitions(), "scripts/more/b.cs:1");
    script.files.remove(Path::new("scripts/more/b.cs"));
    script.workspace.file_changed(Path::new("scripts/more"));
    assert_eq!(script.definitions(), "");
}

#[test]
fn open_settings_count_and_broken_ones_stop_only_the_checks() {
    let mut unit = editor(&[("a.bos", "static-var ‸a; Create() { sleep DELAY + a; }")]);
    let settings = Path::new("opsmith.toml");
    assert_eq!(unit.errors(), ["unknown-name:DELAY"]);
    unit.workspace.open(settings, "defines = { DELAY = 1 }".to_owned(), None);
    assert_eq!(unit.errors(), [""; 0]);
    unit.workspace.edit(settings, Span::new(0, 1), "");
    assert_eq!(unit.errors(), ["settings:"]);
    assert_eq!(unit.workspace.diagnostics(settings)[0].labels[0].span, Span::new(0, 6));
    assert_eq!(unit.references(), "a.bos:1 a.bos:1");
}

#[test]
fn formatting_edits_only_the_lines_that_change() {
    let mut unit = editor(&[("a.bos", "// é\r\nGo()\r\n{\r\nsleep  1;\r\n}\r\n")]);
    let edits = unit.workspace.format(&unit.path).into_result().unwrap();
    assert_eq!(&unit.text()[edits[0].span.range()], "sleep  1;\r\n");
    let formatted = String::from_utf8(apply(unit.text().as_bytes(), &edits)).unwrap();
    assert_eq!(formatted, "// é\r\nGo()\r\n{\r\n\tsleep 1;\r\n}\r\n");
    assert_eq!(unit.type_in(&formatted).workspace.format(Path::new("a.bos")).value, Some(vec![]));
    assert_eq!(unit.type_in("Go( {").workspace.format(Path::new("a.bos")).value, None);
}

#[test]
fn rename_never_edits_a_text_that_has_changed_unnoticed() {
    let mut script = editor(&[("a.cs", "function ‸pay() {}"), ("b.cs", "pay();")]);
    assert_eq!(script.references(), "a.cs:1 b.cs:1");
    script.files.insert("b.cs".into(), b"  pay();".to_vec());
    script.refuses("give", "b.cs has just changed");
    assert_eq!(script.rename("give").unwrap()[1], "  give();");
}

#[test]
fn a_compiled_file_is_stale_only_beside_a_saved_source() {
    let mut script = editor(&[("a.cs", "echo(1);")]);
    let source = script.workspace.source(&script.path).unwrap();
    let compiled = opsmith::torque::compile::compile(&source, &Default::default());
    script.files.insert("a.cs.dso".into(), compiled.value.unwrap().to_bytes());
    script.workspace.file_changed(Path::new("a.cs.dso"));
    script.type_in("echo(2);");
    assert!(script.workspace.diagnostics(&script.path).is_empty());
    script.files.insert("a.cs".into(), b"echo(2);".to_vec());
    script.workspace.file_changed(&script.path);
    assert_eq!(script.workspace.diagnostics(&script.path)[0].code, "stale-dso");
}

#[test]
fn lint_sees_an_unsaved_change_to_another_script() {
    let mut script = editor(&[
        ("scripts/a.cs", "exec(\"scripts/b.cs\"); function pay() { }"),
        ("scripts/b.cs", "function give() { }"),
    ]);
    assert!(script.workspace.diagnostics(&script.path).is_empty());
    script.workspace.open(Path::new("scripts/b.cs"), "function pay() { }".to_owned(), None);
    assert_eq!(script.workspace.diagnostics(&script.path).len(), 1);
}
