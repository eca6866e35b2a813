//! BMCL through the command.

mod support;

use std::fs;

use serde_json::json;
use support::{folder_with, json_of, opsmith};

const GUARD: &str = include_str!("../../../examples/bmcl/guard.bmcl");

#[test]
fn compile_writes_assembly_and_a_header_and_spares_the_games_own_header() {
    let folder = folder_with(&[("guard.bmcl", GUARD), ("guard.h", "mine")]);
    assert_eq!(opsmith(&folder, "compile guard.bmcl").0, 0);
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(read("guard.s").contains("bmcl_toplevel:"));
    assert!(read("guard.bmcl.h").contains("#define bmcl_size_guard 12"));
    assert_eq!(read("guard.h"), "mine");
}

#[test]
fn calls_reach_one_instance_in_the_interpreter_and_in_compiled_code() {
    let folder = folder_with(&[("guard.bmcl", GUARD)]);
    let run = "run guard.bmcl --still --monsters 2 --ticks 9 --call guard#2.playerhit@1/1";
    let (interpreted, compiled) =
        (json_of(&folder, run), json_of(&folder, &format!("{run} --machine")));
    for result in [&interpreted, &compiled] {
        assert_eq!(result["instances"][0]["variables"], json!({ "wounds": 0 }));
        assert_eq!(result["instances"][1]["variables"], json!({ "wounds": 3 }));
    }
    assert_eq!(
        interpreted["instances"][1]["state"],
        "*fleeing (turn), waits for endturn at line 10"
    );
    assert_eq!(compiled["handlers"][0]["calls"], 3);

    let (status, _, errors) = opsmith(&folder, "run guard.bmcl --call playerhitt");
    assert!(status == 2 && errors.contains("did you mean `playerhit`?"), "{errors}");
}

#[test]
fn a_runaway_fails_the_run_after_its_trace() {
    let text = "key k { function f: { f(); sound(2); } event trigger: { sound(1); f(); } }";
    let (status, trace, errors) =
        opsmith(&folder_with(&[("k.bmcl", text)]), "run k.bmcl --trace --call trigger@3");
    assert!(status == 1 && trace.contains("sound(1)"), "{trace}");
    assert!(errors.contains("`event trigger` of `k`"), "{errors}");
}

#[test]
fn the_settings_file_names_the_interface() {
    let folder = folder_with(&[
        ("opsmith.toml", "interface = \"game.bmci\""),
        ("game.bmci", "field floor; type lift { action ride(to); }"),
        (
            "a.bmcl",
            "lift a { var trips; event init: { ride(floor + 2); wait(endride); trips++; } }",
        ),
    ]);
    for flags in ["", " --machine"] {
        let result = json_of(&folder, &format!("run a.bmcl{flags}"));
        assert_eq!(result["instances"][0]["variables"]["trips"], 1);
    }
    assert!(opsmith(&folder, "inspect a.bmcl --stage dot").1.contains("0 -> 1 [label=\"init\"];"));
    assert_eq!(opsmith(&folder, "compile a.bmcl --interface missing.bmci").0, 2);
}
