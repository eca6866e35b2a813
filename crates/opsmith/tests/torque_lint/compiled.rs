//! Compiled files and listings.

use std::path::Path;

use opsmith::Form;
use opsmith::languages::torque::Torque;
use opsmith::torque::generate;
use opsmith::torque::lint::rules;
use opsmith::torque::target::TARGETS;
use opsmith::{Toolchain, lint};

use crate::{Tree, check_tree, compiled};

#[test]
fn a_compiled_file_is_stale_only_if_its_code_differs() {
    let built = ("a.cs.dso", "$Ammo = 20; function Fire(%gun, %spare) { return %gun @ 'tag'; }");
    let moved =
        "// A note.\n$ammo = 20;\nfunction fire(%GUN, %other)\n{\n   return %gun @ 'tag';\n}";
    check_tree(&[built, ("a.cs", moved)]);
    for edited in [
        moved.replace("20", "30"),
        moved.replace("tag", "Tag"),
        moved.replace("ammo", "fuel"),
        "$ammo = 20;".into(),
    ] {
        assert_eq!(Tree::new(&[built, ("a.cs", &edited)]).codes("a.cs"), ["stale-dso"], "{edited}");
    }
    check_tree(&[built, ("a.cs", "// A note.\nfunction fire(%gun) {} //! stale-dso")]);
    check_tree(&[built, ("a.cs", "//@dso target tge10\n$other = 1;")]);
    check_tree(&[("a.mis.dso", "$old = 1;"), ("a.mis", "$new = 1;")]);
}

#[test]
fn a_compiled_file_has_the_findings_of_its_decompiled_source() {
    let tree =
        Tree::new(&[("a.cs.dso", "function f(%lost) { %kept = f(); return strlen(%unset, 1); }")]);
    assert_eq!(tree.codes("a.cs.dso"), ["unused-local", "argument-count", "unset-local"]);
    let job = tree.project.open(Path::new("a.cs.dso")).unwrap();
    let source = Torque.decompile(&job).into_result().unwrap().bytes;
    for finding in tree.findings("a.cs.dso") {
        assert_eq!(finding.labels[0].file.text(), source);
        assert!(finding.fix.is_none());
    }
}

#[test]
fn a_compiled_file_is_not_blamed_for_what_only_its_text_could_show() {
    let cases: String = (0..90).map(|value| format!("case {value}: $b = {value}; ")).collect();
    let text = format!("function f(%a) {{ while (%a) switch (%a) {{ {cases} default: break; }} }}");
    let tree = Tree::new(&[("a.cs", &text), ("built/a.cs.dso", &text)]);
    assert_eq!(tree.codes("a.cs"), ["engine-limit", "break-in-switch"]);
    assert!(tree.codes("built/a.cs.dso").is_empty());
}

#[test]
fn no_generated_program_is_stale_beside_its_own_build() {
    for (seed, target) in (0..80).zip(TARGETS.iter().cycle()) {
        let text = format!("//@dso target {}\n{}", target.name, generate::program(seed, target));
        let tree = Tree::new(&[("a.cs", &text), ("a.cs.dso", &text)]);
        let known = rules::all();
        for code in tree.codes("a.cs") {
            assert!(code != "stale-dso" && known.iter().any(|it| it.id == code), "{seed}: {code}");
        }
    }
}

#[test]
fn the_described_examples_hold() {
    let example = |id: &str| {
        let rule = rules::all().into_iter().find(|rule| rule.id == id).unwrap();
        [(rule.bad, vec![rule.id]), (rule.good, Vec::new())]
    };
    for (id, form) in [
        ("early-end", Form::Source),
        ("bad-record", Form::Source),
        ("unbalanced-stack", Form::Listing),
    ] {
        for (text, codes) in example(id) {
            let tree = Tree::new(&[]);
            let job = tree.project.job(Path::new("a"), text.chars().map(|it| it as u8).collect());
            let findings = lint::check(&Torque, &job.unwrap(), form);
            assert_eq!(findings.iter().map(|it| it.code).collect::<Vec<_>>(), codes);
        }
    }
    // In these, a comment names the file that follows it.
    for (text, codes) in
        ["function-in-two-files", "missing-file", "stale-dso"].map(example).concat()
    {
        let files = text.split("// ").filter_map(|file| file.split_once('\n'));
        let mut files: Vec<_> =
            files.map(|(name, text)| (name.trim_end_matches(", decompiled"), text)).collect();
        files.push(("opsmith.toml", "beneath = ['.']"));
        assert_eq!(Tree::new(&files).codes(files[0].0), codes, "{text}");
    }
}

#[test]
fn a_damaged_compiled_file_is_an_error_of_its_own_alone() {
    let tree = Tree::new(&[("a.cs", "function f() {}")]);
    for path in ["a.cs.dso", "b.cs.dso"] {
        tree.files.insert(path.into(), &compiled("function f() {}")[..20]);
    }
    assert!(tree.codes("a.cs").is_empty());
    assert_eq!(tree.findings("b.cs.dso")[0].severity, opsmith::base::Severity::Error);
}
