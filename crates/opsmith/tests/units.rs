//! Finding, dressing and filming a script's model, on mods in memory.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use opsmith::assets::texture::Coat;
use opsmith::cob_vm::{Program, Simulation, aim_direction};
use opsmith::languages::bos::Bos;
use opsmith::units::{Animation, Figure, Lookup, find_models, piece_names};
use opsmith::{Form, Project, Settings};
use serde_json::{Value, json};

const SCRIPT: &[u8] = include_bytes!("../../../examples/mod/scripts/warden.bos");
const THREE_DO: &[u8] = include_bytes!("../../../examples/mod/objects3d/warden.3do");
const GAF: &[u8] = include_bytes!("../../../examples/mod/textures/warden.gaf");
const S3O: &[u8] = include_bytes!("../../assets/tests/fixtures/warden.s3o");
const TGA: &[u8] = include_bytes!("../../assets/tests/fixtures/warden.tga");

const RED: [u8; 3] = [255, 0, 0];

fn project(files: &[(&str, &[u8])]) -> Project {
    let files = files.iter().map(|&(name, bytes)| (PathBuf::from(name), bytes.to_vec()));
    Project::new(files.collect::<BTreeMap<_, _>>(), Settings::default())
}

fn fbi(unit: &str, model: &str) -> Vec<u8> {
    format!("[UNITINFO] {{ UnitName={unit}; Objectname={model}; }}").into_bytes()
}

/// The best model's path, and whether it is sure.
fn found(project: &Project, script: &str) -> Option<(PathBuf, bool)> {
    let lookup = find_models(project, Path::new(script));
    Some((lookup.best()?.path.clone()?, lookup.is_sure()))
}

fn warden(project: &Project) -> (Arc<Program>, Figure) {
    let job = project.job(Path::new("scripts/warden.bos"), SCRIPT.to_vec()).unwrap();
    let program = Bos::program(&job, Form::Source).value.unwrap();
    let figure = Figure::find(project, &job.path, &program).unwrap().unwrap();
    (program, figure)
}

#[test]
fn the_definition_outranks_the_name_in_any_letter_case() {
    let utf16 = fbi("TANK", "Hull").into_iter().flat_map(|byte| [byte, 0]);
    let utf16: Vec<_> = [0xFF, 0xFE].into_iter().chain(utf16).collect();
    let project = project(&[
        ("mod/UnitsM/any name.FBI", &utf16),
        ("mod/Objects3D/HULL.3DO", THREE_DO),
        ("mod/Objects3D/hull.s3o", S3O),
        ("mod/Objects3D/tank.3do", THREE_DO),
        ("mod/Objects3D/gun.s3o", S3O),
        ("loose/gun.3do", THREE_DO),
    ]);
    let hull = PathBuf::from("mod/Objects3D/HULL.3DO");
    assert_eq!(found(&project, "mod/SCRIPTS/Tank.COB"), Some((hull.clone(), true)));
    assert_eq!(found(&project, "mod/SCRIPTS/old/tank.bos"), Some((hull.clone(), false)));
    assert_eq!(
        found(&project, "mod/SCRIPTS/gun.bos"),
        Some(("mod/Objects3D/gun.s3o".into(), false))
    );
    assert_eq!(found(&project, "loose/gun.bos"), Some(("loose/gun.3do".into(), false)));
    assert_eq!(find_models(&project, Path::new("mod/SCRIPTS/none.bos")), Lookup::default());
    assert_eq!(piece_names(&project, &hull).unwrap()[2], "turret");
}

#[test]
fn a_script_that_units_share_says_so() {
    let units = br#"return {
        big = { objectname = "big.s3o", script = "Land/tank.cob" },
        tank = { objectname = "small", script = "land\\TANK.cob" },
        twin = { objectname = "objects3d/small.s3o", script = "land/tank.cob" },
        modern = { objectname = "big.s3o", script = "modern.lua" },
        mesh = { objectname = "mesh.dae" },
        spy = { objectname = "../secret.s3o" },
    }"#;
    let project = project(&[
        ("units/land/all.lua", units),
        ("objects3d/big.s3o", S3O),
        ("objects3d/small.s3o", S3O),
        ("objects3d/mesh.s3o", S3O),
        ("secret.s3o", S3O),
    ]);
    let lookup = find_models(&project, Path::new("scripts/land/tank.bos"));
    let users: Vec<_> = lookup.matches.iter().map(|it| it.units.join(" ")).collect();
    assert_eq!(users, ["tank twin", "big"]);
    assert!(lookup.is_shared() && !lookup.is_sure());
    for script in ["scripts/modern.bos", "scripts/mesh.bos", "scripts/spy.bos"] {
        assert_eq!(found(&project, script), None);
    }
    assert_eq!(find_models(&project, Path::new("scripts/mesh.bos")).matches[0].name, "mesh.dae");
}

#[test]
fn a_mod_lies_over_what_is_beneath_it() {
    let project = project(&[
        ("mod/opsmith.toml", b"beneath = ['../game']"),
        ("mod/units/tank.fbi", &fbi("tank", "new")),
        ("mod/objects3d/gun.3do", THREE_DO),
        ("game/units/TANK.FBI", &fbi("tank", "old")),
        ("game/units/gun.fbi", &fbi("gun", "gun")),
        ("game/objects3d/gun.3do", THREE_DO),
        ("game/objects3d/new.3do", THREE_DO),
        ("game/objects3d/old.3do", THREE_DO),
    ]);
    let [tank, gun] = ["tank", "gun"].map(|it| found(&project, &format!("mod/scripts/{it}.bos")));
    assert!(
        tank.is_some_and(|(path, is_sure)| is_sure && path.ends_with("game/objects3d/new.3do"))
    );
    assert_eq!(gun, Some(("mod/objects3d/gun.3do".into(), true)));
}

#[test]
fn the_barrel_points_at_the_target_in_both_formats() {
    let spring = project(&[("modinfo.lua", b""), ("objects3d/warden.s3o", S3O)]);
    for project in [project(&[("objects3d/warden.3do", THREE_DO)]), spring] {
        let (program, figure) = warden(&project);
        let mut simulation = Simulation::new(&program, 0);
        simulation.call("Create", &[]);
        simulation.call("AimPrimary", &[-11000, 4000]);
        simulation.run_until(40);
        let places = figure.skeleton.world(&simulation.unit);
        let [breech, muzzle] =
            ["sleeve", "flare"].map(|it| places[figure.model.piece(it).unwrap()].translation);
        for (axis, wanted) in aim_direction(-11000, 4000).into_iter().enumerate() {
            assert!(((muzzle[axis] - breech[axis]) / 21.0 - wanted).abs() < 1e-3);
        }
    }
}

#[test]
fn textures_come_from_where_each_game_keeps_them() {
    let coats = |files: &[(&str, &[u8])]| {
        let project = project(files);
        let coats = warden(&project).1.coats_or_errors(&project, RED).into_iter();
        coats
            .map(|coat| match coat {
                Ok(Coat::Image(image)) => {
                    format!("{} {:?}", image.height, image.rgba.last_chunk::<4>().unwrap())
                }
                other => other.unwrap_err().code.to_owned(),
            })
            .collect::<Vec<_>>()
    };
    let three_do = ("objects3d/warden.3do", THREE_DO);
    let ta = coats(&[three_do, ("Textures/ANY.GAF", GAF), ("palettes/PALETTE.PAL", &[7; 1024])]);
    assert_eq!(ta, ["32 [7, 7, 7, 255]"; 8]);
    assert_eq!(coats(&[three_do]), ["missing-texture"; 8]);

    let tiles = coats(&[
        three_do,
        ("unittextures/tatex/teamtex.txt", b"Warden_Team\r\n"),
        ("unittextures/tatex/warden_team.tga", TGA),
        ("unittextures/tatex/WARDEN_DARK00.TGA", TGA),
        ("unittextures/tatex/warden_glow00.bmp", b"BM"),
    ]);
    let count = |start| tiles.iter().filter(|coat| coat.starts_with(start)).count();
    assert_eq!([count("256 "), count("malformed-file"), count("missing-texture")], [2, 1, 5]);

    let skin = coats(&[("objects3d/warden.s3o", S3O), ("unittextures/Warden.tga", TGA)]);
    assert_eq!(skin, ["256 [157, 0, 0, 255]"]);
}

#[test]
fn an_animation_has_channels_for_what_moves_and_hides_only_faces() {
    let project = project(&[("objects3d/warden.3do", THREE_DO)]);
    let (program, figure) = warden(&project);
    let (mut simulation, mut animation) = (Simulation::new(&program, 0), Animation::new(&figure));
    simulation.call("Create", &[]);
    simulation.call("FirePrimary", &[]);
    for tick in 0..=30 {
        simulation.run_until(tick);
        animation.capture(&simulation.unit).unwrap();
    }
    let text = animation.to_gltf(&figure.coats(&project, RED)).to_text();
    let gltf: Value = serde_json::from_slice(&text).unwrap();
    let item = |list: &Value, index: &Value| list[index.as_u64().unwrap() as usize].clone();
    let channels = gltf["animations"][0]["channels"].as_array().unwrap().iter().map(|channel| {
        let sampler = item(&gltf["animations"][0]["samplers"], &channel["sampler"]);
        let times = item(&gltf["accessors"], &sampler["input"]);
        let node = item(&gltf["nodes"], &channel["target"]["node"]);
        assert_eq!(times["max"][0], 1.0);
        json!([node["name"], channel["target"]["path"], sampler["interpolation"]])
    });
    let expected = json!([
        ["barrel", "translation", "LINEAR"],
        ["flare-shape", "scale", "STEP"],
        ["radar", "rotation", "LINEAR"],
    ]);
    assert_eq!(channels.collect::<Value>(), expected);

    simulation.run_until(108_001);
    assert_eq!(animation.capture(&simulation.unit).unwrap_err().code, "limit");
}
