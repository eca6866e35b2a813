//! BOS, and the rules that hold for all verbs, through the command.

mod bos {
    mod lint;
}
mod support;

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::json;
use support::{folder_with, json_of, opsmith};
use tempfile::TempDir;

const UNIT: &str =
    "piece base;\nCreate() { move base to x-axis [0.1] now; turn base to y-axis <90> now; }\n";

fn read(folder: &TempDir, name: &str) -> Vec<u8> {
    fs::read(folder.path().join(name)).unwrap()
}

fn write(folder: &TempDir, name: &str, text: impl AsRef<[u8]>) {
    fs::write(folder.path().join(name), text).unwrap();
}

#[track_caller]
fn succeed(folder: &TempDir, arguments: &str) -> String {
    let (status, output, errors) = opsmith(folder, arguments);
    assert_eq!(status, 0, "{errors}");
    output + &errors
}

#[test]
fn a_tree_comes_back_through_source_and_through_listings() {
    let folder = folder_with(&[
        ("mod/modinfo.lua", ""),
        ("mod/scripts/A.BOS", UNIT),
        ("mod/b.bos", "F() { sleep 5 % 2; }"),
    ]);
    assert_eq!(succeed(&folder, "compile mod"), "2 of 2 files compiled (target recoil)\n");
    for (forth, back) in [("decompile", "compile"), ("disassemble", "assemble")] {
        succeed(&folder, &format!("{forth} mod -o {forth}"));
        succeed(&folder, &format!("{back} {forth} -o {back}"));
        for file in ["scripts/A.cob", "b.cob"] {
            assert_eq!(
                read(&folder, &format!("{back}/{file}")),
                read(&folder, &format!("mod/{file}"))
            );
        }
    }
    assert_eq!(succeed(&folder, "roundtrip mod -q"), "");
}

#[test]
fn the_compiled_example_is_its_source() {
    let folder = folder_with(&[
        ("tank.bos", include_str!("../../../examples/bos/tank.bos")),
        ("damage_smoke.h", include_str!("../../../examples/bos/damage_smoke.h")),
    ]);
    succeed(&folder, "compile tank.bos --strict");
    assert_eq!(read(&folder, "tank.cob"), include_bytes!("../../../examples/bos/tank.cob"));
}

#[test]
fn includes_are_found_in_any_letter_case_and_beneath_the_mod() {
    let folder = folder_with(&[
        (
            "mod/scripts/u.bos",
            "#INCLUDE \"..\\Scripts\\SmokeUnit.H\"\n#include \"GAME.H\"\n#include \"more.h\"\nF() { sleep A + B + C + D; }",
        ),
        ("mod/scripts/smokeunit.h", "#define A 1"),
        ("game/Scripts/game.h", "#define B 2"),
        ("extra/More.h", "#define C 3"),
        ("mod/opsmith.toml", "beneath = ['..\\game']\n[defines]\nD = 5\n"),
    ]);
    let listing = succeed(&folder, "disassemble mod/scripts/u.bos -I extra -D D=4 -q");
    let constants: Vec<_> = listing
        .lines()
        .filter_map(|line| line.split_once("PUSH_CONST"))
        .map(|(_, it)| it.trim())
        .collect();
    assert_eq!(constants, ["1", "2", "3", "4", "0"]);
}

#[test]
fn a_default_never_changes_the_scale_of_the_file_that_it_replaces() {
    let folder = folder_with(&[("u.bos", UNIT)]);
    succeed(&folder, "compile u.bos --linear 65536 -o U.COB");
    let shipped = read(&folder, "U.COB");
    let (status, _, errors) = opsmith(&folder, "compile u.bos");
    assert!(
        status == 1 && errors.contains("U.COB was evidently built with --linear 65536"),
        "{errors}"
    );
    succeed(&folder, "compile u.bos --like U.COB");
    assert_eq!(read(&folder, "U.COB"), shipped);
    assert!(!folder.path().join("u.cob").exists());
}

#[test]
fn init_writes_the_settings_that_rebuild_each_binary() {
    let quirk = "F() { sleep 1 - 2*3 + 4; sleep [1]; }";
    let folder = folder_with(&[("a.bos", UNIT), ("b.bos", UNIT), ("Odd one.bos", quirk)]);
    succeed(&folder, "compile . --dialect scriptor --linear 81920");
    succeed(&folder, "compile a.bos b.bos --linear 65536 --angular 182 --rounding nearest");
    let files = ["a.cob", "b.cob", "Odd one.cob"];
    let shipped = files.map(|name| read(&folder, name));
    assert!(succeed(&folder, "init").contains("sources that rebuild their binary: 3"));
    succeed(&folder, "compile .");
    assert_eq!(files.map(|name| read(&folder, name)), shipped);
    assert_eq!(opsmith(&folder, "init").0, 1);
}

#[test]
fn stored_settings_are_read_and_flags_win() {
    let settings = "target = 'recoil'\ndialect = 'none'\nversion = 4\nlinear = 40960\nangular = '65536/360'\nrounding = 'double'\n\
        optimize = false\ninclude = []\n[files.'Sub\\U.bos']\nlinear = 100\n";
    let folder = folder_with(&[("opsmith.toml", settings), ("u.bos", UNIT), ("sub/u.bos", UNIT)]);
    assert!(succeed(&folder, "disassemble u.bos").contains(" 4096\n"));
    assert!(succeed(&folder, "disassemble sub/u.bos").contains(" 10\n"));
    assert_eq!(json_of(&folder, "compile u.bos --target tak")["target"], "tak");
    write(&folder, "opsmith.toml", "\ndialect = 'scripter'");
    let error = &json_of(&folder, "compile u.bos")["diagnostics"][0];
    assert_eq!((&error["code"], &error["line"]), (&json!("settings"), &json!(2)));
}

#[test]
fn nothing_is_lost() {
    let folder = folder_with(&[("u.bos", UNIT), ("v.bos", "F() {} F() {}")]);
    succeed(&folder, "compile u.bos");
    let built = read(&folder, "u.cob");
    assert_eq!(opsmith(&folder, "decompile u.cob -o u.bos").0, 1);
    assert_eq!(opsmith(&folder, "compile u.bos -o u.bos").0, 1);
    assert_eq!(read(&folder, "u.bos"), UNIT.as_bytes());
    assert_eq!(opsmith(&folder, "compile v.bos --strict").0, 1);
    assert!(!folder.path().join("v.cob").exists());

    write(&folder, "u.bos", "broken(");
    assert_eq!(opsmith(&folder, "compile .").0, 1);
    assert_eq!(read(&folder, "u.cob"), built);
    assert!(folder.path().join("v.cob").exists());
    succeed(&folder, "decompile u.cob -o u.bos --force");
}

#[test]
fn wrong_calls_end_with_status_2_and_bad_files_with_1() {
    let folder = folder_with(&[("u.bos", UNIT), ("u.cob", UNIT), ("notes.txt", "")]);
    for arguments in [
        "compile gone.bos",
        "compile notes.txt",
        "decompile .",
        "decompile u.bos",
        "compile u.bos --target moon",
    ] {
        assert_eq!(opsmith(&folder, arguments).0, 2, "{arguments}");
    }
    let (status, _, errors) = opsmith(&folder, "decompile u.cob");
    assert!(
        status == 1 && errors.contains("is text, not COB") && errors.contains("u.cob"),
        "{errors}"
    );
}

#[test]
fn diff_names_what_is_stale_by_content() {
    let folder = folder_with(&[("a.bos", UNIT), ("b.bos", UNIT)]);
    succeed(&folder, "compile . --dialect scriptor");
    write(&folder, "a.bos", format!("// a comment\n\n{}", UNIT.replace("base", "BASE")));
    write(&folder, "b.bos", format!("New() {{ sleep 1; }}\n{}", UNIT.replace("x-axis", "z-axis")));
    let (status, output, _) = opsmith(&folder, "diff .");
    assert!(status == 1 && !output.contains("a.bos"), "{output}");
    for expected in
        ["--- ./b.bos", "removed: New", "changed: Create", "-\tmove base to z-axis [0.1] now;"]
    {
        assert!(output.contains(expected), "{output}");
    }
    assert_eq!(opsmith(&folder, "diff a.cob b.cob").0, 0);
}

#[test]
fn info_and_inspect_show_the_file() {
    let folder =
        folder_with(&[("u.bos", "piece base; static-var s; F(x) { if (x) s = -x + [1]; }")]);
    let facts = json_of(&folder, "info u.bos");
    assert_eq!((&facts["pieces"], &facts["functions"][0]["name"]), (&json!(["base"]), &json!("F")));
    let stage = |name| succeed(&folder, &format!("inspect u.bos -q --stage {name}"));
    assert!(stage("tokens").starts_with("u.bos:1:1\tPiece\tpiece\n"));
    assert!(stage("ast").contains(
        "      THEN\n        ASSIGN s\n          CHAIN\n            0\n            SUB\n"
    ));
    assert_eq!(stage("symbols"), "piece 0 base\nstatic 0 s\nfunction 0 F\n  local 0 x\n");
    assert!(stage("bytecode").contains("JUMP_IF_FALSE    L_"));
}

#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    let names: Vec<_> = (0..40).map(|index| format!("u{index}.bos")).collect();
    let texts = ["F() { x = 1; }", UNIT].into_iter().cycle();
    let folder = folder_with(&names.iter().map(String::as_str).zip(texts).collect::<Vec<_>>());
    assert_eq!(
        opsmith(&folder, "compile . --json -j 1"),
        opsmith(&folder, "compile . --json -j 4")
    );
}

#[test]
fn watching_compiles_what_a_changed_header_touches() {
    let folder = folder_with(&[
        ("a.bos", "#include \"h.h\"\nF() { sleep N; }"),
        ("b.bos", UNIT),
        ("h.h", "#define N 1"),
    ]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_opsmith"));
    let mut watcher = command
        .args(["compile", ".", "--watch"])
        .current_dir(&folder)
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(watcher.stderr.take().unwrap()).lines().map(Result::unwrap);
    let first = lines.find(|line| line.contains("compiled"));
    lines.find(|line| line.starts_with("watching"));
    write(&folder, "h.h", "#define N 77");
    let second = lines.find(|line| line.contains("compiled") && !line.starts_with('0'));
    watcher.kill().unwrap();
    watcher.wait().unwrap();
    assert_eq!(first.unwrap(), "2 of 2 files compiled (target ta)");
    assert_eq!(second.unwrap(), "1 of 1 file compiled (target ta)");
    assert!(succeed(&folder, "decompile a.cob").contains("sleep 77;"));
}
