//! TorqueScript through the command.

mod support;

use std::fs;

use serde_json::json;
use support::{folder_with, json_of, opsmith};
use tempfile::TempDir;

const BOUNTY: &str = include_str!("../../../examples/torque/bounty.cs");

fn read(folder: &TempDir, name: &str) -> Vec<u8> {
    fs::read(folder.path().join(name)).unwrap()
}

fn succeeds(folder: &TempDir, commands: &[&str]) {
    for command in commands {
        let (status, _, errors) = opsmith(folder, command);
        assert_eq!(status, 0, "{command}: {errors}");
    }
}

#[test]
fn a_tree_comes_back_with_no_flag_whatever_its_names_and_target() {
    let folder = folder_with(&[("bounty.cs", BOUNTY), ("Ranks.mis.saved", "$rank[1] = \"Ada\";")]);
    succeeds(
        &folder,
        &[
            "compile bounty.cs Ranks.mis.saved --lang torque --target blockland20 -o game",
            "decompile game -o source",
            "compile source -o from-source",
            "disassemble game -o listings",
            "assemble listings -o from-listing",
            "roundtrip game",
        ],
    );
    for name in ["bounty.cs.dso", "Ranks.mis.saved.dso"] {
        let original = read(&folder, &format!("game/{name}"));
        assert_eq!(original[0], 190);
        assert_eq!(read(&folder, &format!("from-source/{name}")), original);
        assert_eq!(read(&folder, &format!("from-listing/{name}")), original);
    }
}

#[test]
fn a_backup_of_decompiled_source_is_not_compiled() {
    let folder = folder_with(&["a.cs", "a.cs.BAK", "a.cs~"].map(|name| (name, "//@dso target t2")));
    succeeds(&folder, &["compile . -o out"]);
    assert_eq!(fs::read_dir(folder.path().join("out")).unwrap().count(), 1);
}

#[test]
fn a_mission_is_checked_and_gets_no_file() {
    let folder = folder_with(&[("good.mis", "new SimGroup(M);"), ("bad.MIS", "new SimGroup(")]);
    assert_eq!(
        [opsmith(&folder, "compile good.mis").0, opsmith(&folder, "compile bad.MIS").0],
        [0, 1]
    );
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn a_default_never_replaces_another_games_file() {
    let folder = folder_with(&[("a.cs", BOUNTY)]);
    succeeds(&folder, &["compile a.cs --target tge15"]);
    let (status, _, errors) = opsmith(&folder, "compile a.cs");
    assert!(status == 1 && errors.contains("--target tge15"), "{errors}");
    succeeds(&folder, &["init", "compile a.cs"]);
    assert_eq!(json_of(&folder, "info a.cs.dso")["target"], "tge15");
}

#[test]
fn a_flag_overrules_the_source_which_overrules_the_settings_file() {
    let folder = folder_with(&[
        ("a.cs", "//@dso target tge10\nf();"),
        ("opsmith.toml", "target = \"tge14\""),
    ]);
    for (command, version) in [("compile a.cs", 33), ("compile a.cs --target t2", 174)] {
        succeeds(&folder, &[command]);
        assert_eq!(read(&folder, "a.cs.dso")[0], version);
    }
}

#[test]
fn like_takes_spellings_and_never_code() {
    let folder =
        folder_with(&[("old.cs", "ECHO(1);"), ("new.cs", "echo(2);"), ("wanted.cs", "ECHO(2);")]);
    succeeds(
        &folder,
        &["compile old.cs wanted.cs --target tge10", "compile new.cs --like old.cs.dso"],
    );
    assert_eq!(read(&folder, "new.cs.dso"), read(&folder, "wanted.cs.dso"));
}

#[test]
fn diff_names_a_stale_file_and_its_function() {
    let folder = folder_with(&[("a.cs", BOUNTY), ("b.cs", BOUNTY)]);
    succeeds(&folder, &["compile ."]);
    fs::write(
        folder.path().join("a.cs"),
        format!("// new\n\n{}", BOUNTY.replace("%killer", "%KILLER")),
    )
    .unwrap();
    fs::write(folder.path().join("b.cs"), BOUNTY.replace("+= 10", "+= 20")).unwrap();
    let (status, shown, _) = opsmith(&folder, "diff .");
    assert!(status == 1 && !shown.contains("a.cs"), "{shown}");
    assert_eq!(shown.matches("changed: ").count(), 1);
    assert!(
        shown.contains("changed: Match::onKill") && shown.contains("-   %killer.score += 20;"),
        "{shown}"
    );
}

#[test]
fn an_unknown_version_is_named_and_leaves_no_file() {
    let folder = folder_with(&[("a.cs.dso", "\x26\0\0\0")]);
    let (status, _, errors) = opsmith(&folder, "decompile a.cs.dso -o a.cs");
    assert!(status == 1 && errors.contains("Torque Constructor"), "{errors}");
    assert!(!folder.path().join("a.cs").exists());
}

#[test]
fn info_and_inspect_show_the_parts() {
    let folder =
        folder_with(&[("a.cs", "function f(%a, %lost) {\n   return -%a.b[1] + 2; // sum\n}")]);
    let function =
        json!({ "name": "f", "address": 0, "words": 28, "line": 2, "parameters": ["%a", "?"] });
    assert_eq!(json_of(&folder, "info a.cs")["functions"], json!([function]));
    let stage = |stage| opsmith(&folder, &format!("inspect a.cs --stage {stage}")).1;
    assert!(stage("tokens").contains("2:25      comment  // sum"));
    assert!(stage("ast").contains("      chain\n        prefix -\n          field b\n"));
    assert_eq!(stage("symbols"), "defined       1  f\nfield         1  b\nlocal         2  %a\n");
    assert!(stage("bytecode").contains("FUNC_DECL              f, -, -, 1, L28, %a, ?0"));
}
