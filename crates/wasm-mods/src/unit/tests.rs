//! Scripts of a few lines, played as the panel plays them.

use std::sync::Arc;

use opsmith::base::SourceFile;
use opsmith::cob::compile::compile_mapped;
use opsmith::cob::preprocess::NoIncludes;
use opsmith::cob::{Cob, Lexed, Options, Target};
use opsmith::cob_vm::{Moment, Plan, Program, Simulation};
use opsmith::units::Figure;

use super::UnitRun;
use super::controls::UnitControls;
use super::inputs::{self, UnitAction, UnitInput};
use super::lanes::UnitLanes;
use super::run::UnitPlace;
use super::scene::UnitScene;

const TURRET: &str = "piece base, gun; static-var told, shots;
    Watch() { set-signal-mask 2; while (get HEALTH > 0) sleep get PIECE_Y(gun) * 0 + 100; }
    Create() { told = 0; shots = 0; start-script Watch(); start-script Watch(); }

    AimPrimary(heading, pitch) {
        signal 2;
        told = heading; turn gun to y-axis heading speed <90>; wait-for-turn gun around y-axis;
        return 1;
    }
    QueryPrimary(muzzle) { muzzle = gun; }
    FirePrimary() { ++shots; emit-sfx SFXTYPE_WHITESMOKE from gun; }
    Killed(severity, corpse) { explode gun type 32; }";

fn compiled(target: Target, text: &str) -> Arc<Program> {
    let mut options = Options::default();
    options.stated.target = Some(target);
    let source = Lexed::new(SourceFile::new("unit.bos", text));
    let (compiled, map) = compile_mapped(&source, &options, &NoIncludes);
    let file = compiled.outcome.into_result().unwrap();
    Program::new(Cob::read(&file).unwrap(), target, Some(map))
}

fn play(program: &Arc<Program>, inputs: &[UnitInput], ticks: u32) -> UnitRun {
    UnitRun::play(program, &Figure::boxes(program), inputs, ticks)
}

fn toured() -> UnitRun {
    let program = compiled(Target::Ta, TURRET);
    play(&program, &inputs::tour(&program), 600)
}

#[test]
fn controls_are_the_call_ins_that_act_and_the_ports_that_are_the_units_state() {
    let controls = UnitControls::of(&compiled(Target::Ta, TURRET));
    let names: Vec<_> = controls.call_ins.iter().map(|it| &*it.name).collect();
    assert_eq!(names, ["AimPrimary", "FirePrimary", "Killed"]);
    let killed: Vec<_> =
        controls.call_ins[2].dials.iter().map(|it| (it.name, it.is_fixed)).collect();
    assert_eq!(killed, [("severity", false), ("corpsetype", true)]);
    assert_eq!(controls.ports.iter().map(|it| it.dial.name).collect::<Vec<_>>(), ["HEALTH"]);
}

#[test]
fn each_engine_gets_degrees_as_its_own_kind_of_angle() {
    let action =
        UnitAction::Call { name: "AimPrimary".into(), values: vec![-90.0, 0.0], then: vec![] };
    for (target, raw) in [(Target::Ta, 49152), (Target::Recoil, -16384)] {
        let run =
            play(&compiled(target, TURRET), &[UnitInput { tick: 1, action: action.clone() }], 9);
        assert_eq!(run.recording.before(9).unit.static_named("told"), Some(raw));
    }
}

#[test]
fn the_whole_life_is_the_one_that_the_command_plays() {
    for target in [Target::Ta, Target::Tak, Target::Recoil] {
        let program = compiled(target, TURRET);
        let (plan, last_tick) = Plan::life(&program, None);
        let mut plain = Simulation::with_plan(&program, 0, Arc::new(plan));
        plain.run_until(last_tick);
        let replayed =
            play(&program, &inputs::life(&program), last_tick).recording.before(last_tick);
        let outcome = |it: &Simulation| (it.unit.now(), it.unit.instructions(), it.unit.piece(1));
        assert_eq!(outcome(&replayed), outcome(&plain), "{target}");
    }
}

#[test]
fn inputs_outlast_an_edit_that_moves_or_removes_functions() {
    let tour = inputs::tour(&compiled(Target::Ta, TURRET));
    let edited =
        TURRET.replace("Watch() {", "Added() {} Watch() {").replace("QueryPrimary", "Gone");
    let run = play(&compiled(Target::Ta, &edited), &tour, 600);
    assert_eq!(run.recording.before(600).unit.static_named("shots"), Some(2));
}

#[test]
fn threads_that_live_at_once_have_lanes_of_their_own_and_a_signal_leads_to_them() {
    let UnitLanes { lanes, marks, .. } = UnitLanes::of(&toured().recording);
    let shown: Vec<_> = lanes.iter().map(|lane| (&*lane.name, lane.bars.len())).collect();
    let once = [("Create", 1), ("Watch", 1), ("Watch", 1)];
    assert_eq!(shown[..3], once);
    assert_eq!(shown[3..], [("AimPrimary", 2), ("QueryPrimary", 2), ("FirePrimary", 2)]);
    let watch = &lanes[2].bars[0];
    assert_eq!((watch.start, watch.end, watch.fate, watch.value), (0, 90, "killed", 2));
    assert_eq!((marks[0].at.tick, marks[0].lane, &marks[0].victims[..]), (90, 3, &[1, 2][..]));
    assert_eq!((marks[2].lane, &*marks[2].text), (5, "emit-sfx SFXTYPE_WHITESMOKE from gun"));
}

#[test]
fn a_breakpoint_on_a_line_without_a_statement_moves_on_to_the_next() {
    let run = toured();
    let line = |line| UnitPlace::of(run.stop_at("unit.bos", line)?, run.recording.program());
    let lines = [4, 5, 6, 7, 13].map(|wanted| line(wanted).map(|place| place.line));
    assert_eq!(lines, [Some(6), Some(6), Some(6), Some(7), None]);
    assert_eq!(run.stop_at("other.h", 1), None);
}

#[test]
fn an_effect_and_the_told_direction_show_at_their_piece_for_a_while() {
    let run = toured();
    let scene = |tick| UnitScene::of(&run, Moment { tick, step: 0 });
    let UnitScene { placements, effects, aim } = scene(110);
    let (gun, aim) = (placements[run.skeleton.bone_of(1).unwrap()].position, aim.unwrap());
    assert_eq!((effects[0].kind, effects[0].position, aim.origin), ("smoke", gun, gun));
    assert_eq!(aim.bearing.map(f64::round), [45.0, 10.0]);
    assert_eq!([80, 200].map(|tick| scene(tick).aim.is_some()), [false; 2]);
    assert_eq!([100, 140].map(|tick| scene(tick).effects.len()), [0; 2]);
}
