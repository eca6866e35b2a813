//! `run` on unit scripts, through the command.

mod support;

use serde_json::json;
use support::{folder_with, json_of, opsmith};

const TURRET: &str = "piece turret;
static-var shots, luck, health;
Create() { shots = 0; luck = rand(1, 1000000); health = get HEALTH; }
AimPrimary(heading, pitch)
{
    turn turret to y-axis heading speed <90>;
    wait-for-turn turret around y-axis;
    return 1;
}
FirePrimary() { ++shots; }
Killed(severity, corpsetype) { corpsetype = 3; return 0; }
";

#[test]
fn every_form_of_a_script_lives_the_same_life() {
    let folder = folder_with(&[("u.bos", TURRET)]);
    assert_eq!(opsmith(&folder, "compile u.bos").0, 0);
    assert_eq!(opsmith(&folder, "disassemble u.cob -o u.coba").0, 0);
    let source = json_of(&folder, "run u.bos");
    assert_eq!((&source["statics"]["shots"], &source["state"]), (&json!(2), &json!("killed")));
    assert_eq!(source["results"]["Killed"]["parameters"][1], 3);
    for name in ["u.cob", "u.coba"] {
        let other = json_of(&folder, &format!("run {name}"));
        assert_eq!(other["statics"]["global_0"], 2);
        assert_eq!(
            (&other["instructions"], &other["pieces"]),
            (&source["instructions"], &source["pieces"])
        );
    }
    assert!(opsmith(&folder, "run u.cob").2.contains("assuming `ta`"));
    assert!(!opsmith(&folder, "run u.cob --target ta").2.contains("assuming"));
}

#[test]
fn calls_replace_the_life_and_ports_are_set_before_create() {
    let folder = folder_with(&[("u.bos", TURRET)]);
    let result =
        json_of(&folder, "run u.bos --ticks 30 --call FirePrimary()@10/10 --port health=7");
    assert_eq!((&result["statics"]["shots"], &result["statics"]["health"]), (&json!(3), &json!(7)));
    let (status, _, errors) = opsmith(&folder, "run u.bos --call FirePrimry");
    assert!(status == 0 && errors.contains("did you mean `FirePrimary`?"), "{errors}");
    assert_eq!(opsmith(&folder, "run u.bos --call FirePrimary(x)").0, 2);
}

#[test]
fn units_have_seeds_of_their_own_and_add_up() {
    let folder = folder_with(&[("u.bos", TURRET)]);
    let [first, third, all] = ["--seed 5", "--seed 7", "--seed 5 --units 3"]
        .map(|it| json_of(&folder, &format!("run u.bos {it}")));
    assert_eq!(all["statics"], third["statics"]);
    assert_ne!(all["statics"], first["statics"]);
    assert_eq!(all["instructions"], first["instructions"].as_u64().unwrap() * 3);
}

#[test]
fn a_variable_in_a_loop_overflows_on_ta_alone() {
    let folder = folder_with(&[("u.bos", "Create()\n{\n  while(1){ var x; x = 1; sleep 33; }\n}")]);
    let (status, _, errors) = opsmith(&folder, "run u.bos");
    assert!(
        status == 1 && errors.contains("in `Create` at tick 31") && errors.contains("u.bos:3:"),
        "{errors}"
    );
    assert_eq!(opsmith(&folder, "run u.bos --target recoil").0, 0);
}

#[test]
fn an_unset_static_is_a_warning_on_ta() {
    let folder = folder_with(&[("u.bos", "static-var a; Create() { a = a + 1; }")]);
    let (status, state, errors) = opsmith(&folder, "run u.bos");
    assert!(
        status == 0 && state.contains("a = 1") && errors.contains("warning[unset-static]"),
        "{errors}"
    );
}

#[test]
fn the_trace_shows_a_lua_call_on_recoil() {
    let folder =
        folder_with(&[("u.bos", "lua_F(a){ return 0; } Create() { call-script lua_F(4); }")]);
    let (_, trace, _) = opsmith(&folder, "run u.bos --target recoil --trace");
    assert!(trace.contains("    0  0 Create             call-script lua_F(4)\n"), "{trace}");
}

#[test]
fn profile_and_coverage_name_functions_and_lines() {
    let folder = folder_with(&[("u.bos", TURRET)]);
    let result =
        json_of(&folder, "run u.bos --call AimPrimary(9000,0) --ticks 2 --profile --coverage");
    assert_eq!(
        result["profile"][1],
        json!({ "function": "AimPrimary", "instructions": 6, "threads": 1 })
    );
    assert_eq!(result["coverage"]["never_run"][0]["first"], 8);
}

/// A mod in which `scripts/u.bos` has the example's model, by the definition of a unit.
fn mod_with_model(script: &str) -> tempfile::TempDir {
    let definition = "[UNITINFO] { UnitName=u; Objectname=hull; }";
    let files =
        [("scripts/u.bos", script), ("units/u.fbi", definition), ("objects3d/hull.3do", "")];
    let folder = folder_with(&files);
    let model = include_bytes!("../../../examples/mod/objects3d/warden.3do");
    std::fs::write(folder.path().join("objects3d/hull.3do"), model).unwrap();
    folder
}

const MEASURER: &str = "piece turret, flare; static-var height;
Create() { turn turret to y-axis <90> now; height = get PIECE_Y(flare) / 65536; }";

#[test]
fn a_model_gives_pieces_their_places() {
    let folder = mod_with_model(MEASURER);
    let run = json_of(&folder, "run scripts/u.bos");
    assert_eq!(run["pieces"]["flare"]["origin"], json!([25.0, 20.8, 0.0]));
    assert_eq!(run["statics"]["height"], 70);
    let (status, text, notes) = opsmith(&folder, "run scripts/u.bos");
    assert!(status == 0 && text.contains("piece flare: at [25, 20.8, 0]\n"), "{text}");
    assert!(text.contains("hull.3do") && !notes.contains("model"), "{notes}");

    let bare = json_of(&folder, "run scripts/u.bos --no-model");
    assert_eq!((&bare["statics"]["height"], &bare["model"]), (&json!(50), &json!(null)));
}

#[test]
fn a_doubtful_or_damaged_model_is_reported() {
    let folder = mod_with_model(MEASURER);
    std::fs::write(folder.path().join("scripts/hull.bos"), MEASURER).unwrap();
    assert!(opsmith(&folder, "run scripts/hull.bos").2.contains("assuming the model `hull`"));

    std::fs::write(folder.path().join("objects3d/hull.3do"), "text").unwrap();
    let (status, text, notes) = opsmith(&folder, "run scripts/u.bos");
    assert!(status == 0 && text.contains("height = 50"), "{text}");
    assert!(notes.contains("hull.3do: piece at byte 0x0"), "{notes}");
    let (status, text, _) = opsmith(&folder, "run scripts/u.bos --model objects3d/hull.3do");
    assert_eq!((status, &*text), (1, ""));
}

#[test]
fn an_export_is_written_whole_or_not_at_all() {
    let folder = mod_with_model(MEASURER);
    let (status, _, notes) = opsmith(&folder, "run scripts/u.bos --gltf out.GLB");
    assert!(status == 0 && notes.contains("the faces of 8 textures are grey"), "{notes}");
    assert!(std::fs::read(folder.path().join("out.GLB")).unwrap().starts_with(b"glTF"));

    assert!(opsmith(&folder, "run scripts/u.bos --gltf u.bos").2.contains(".glb or .gltf"));
    let long = "run scripts/u.bos --no-model --ticks 2000000000 --gltf long.glb";
    let (status, _, notes) = opsmith(&folder, long);
    assert!(status == 1 && notes.contains("limited to 108000 ticks"), "{notes}");
    assert!(!folder.path().join("long.glb").exists());
}

#[test]
fn a_folder_with_no_source_runs_its_compiled_files() {
    let folder = folder_with(&[("unit.bos", "Create() { sleep 1; }")]);
    assert_eq!(opsmith(&folder, "compile unit.bos -o built/").0, 0);
    let (status, _, errors) = opsmith(&folder, "run built --ticks 5");
    assert!(status == 0 && errors.contains("1 of 1 file run"), "{errors}");
}
