//! What the 3D view draws at a moment. Everything is in the model's space, ready to apply.

use opsmith::cob::constants::{Family, name_of};
use opsmith::cob_vm::{Effect, Moment, Placement, Program, ThreadLife, aim_direction};
use serde::Serialize;
use tsify::Tsify;

use super::UnitRun;
use super::controls::UnitDial;
use super::inputs::is_aiming;

/// How long an effect shows.
const EFFECT_TICKS: u32 = 30;
const MAX_EFFECTS: usize = 64;

/// How long the direction shows after the call-in that was given it has ended.
const AIM_TICKS: u32 = 75;

/// A piece, from the unit's origin.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct UnitPlacement {
    pub position: [f32; 3],
    /// A quaternion.
    pub rotation: [f32; 4],
    pub scale: f32,
    pub is_shown: bool,
}

/// An effect that has just happened.
#[derive(Debug, Serialize, Tsify)]
pub struct UnitEffect {
    #[tsify(type = r#""smoke" | "spark" | "flash" | "explosion" | "other""#)]
    pub kind: &'static str,
    /// The statement, with its values.
    pub text: String,
    pub position: [f32; 3],
    /// From 0 when it happens to 1 when it has faded.
    pub age: f32,
}

/// Where a weapon was last told to point.
#[derive(Debug, Serialize, Tsify)]
pub struct UnitAim {
    /// The call-in.
    pub name: String,
    /// The heading and the pitch, in degrees.
    pub bearing: [f64; 2],
    /// Where the muzzle is.
    pub origin: [f32; 3],
    pub direction: [f32; 3],
}

/// A unit at a moment.
#[derive(Debug, Serialize, Tsify)]
pub struct UnitScene {
    /// One for each piece of the model.
    pub placements: Vec<UnitPlacement>,
    /// The latest first.
    pub effects: Vec<UnitEffect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aim: Option<UnitAim>,
}

impl UnitScene {
    pub fn of(run: &UnitRun, moment: Moment) -> Self {
        let placements = run.skeleton.world(run.recording.at(moment).unit());
        let pieces = run.recording.program().pieces().len();
        let position = |piece: Option<i32>| {
            let piece = piece.and_then(|it| usize::try_from(it).ok()).filter(|&it| it < pieces);
            let bone = piece.and_then(|piece| run.skeleton.bone_of(piece));
            bone.map_or([0.0; 3], |bone| placements[bone].translation)
        };
        let convert = |&Placement { translation, rotation, scale, is_shown }: &Placement| {
            UnitPlacement { position: translation, rotation, scale, is_shown }
        };
        Self {
            effects: effects(run, moment, position),
            aim: aim(run, moment.tick, position),
            placements: placements.iter().map(convert).collect(),
        }
    }
}

fn effects(
    run: &UnitRun,
    now: Moment,
    position: impl Fn(Option<i32>) -> [f32; 3],
) -> Vec<UnitEffect> {
    let (all, program) = (&run.recording.history.effects, run.recording.program());
    let past = all[..all.partition_point(|&(at, ..)| at < now)].iter().rev();
    let recent = past.take_while(|(at, ..)| now.tick - at.tick < EFFECT_TICKS).take(MAX_EFFECTS);
    let convert = |&(at, _, effect): &(Moment, usize, Effect)| {
        let (kind, piece) = kind_and_piece(effect, program);
        let age = (now.tick - at.tick) as f32 / EFFECT_TICKS as f32;
        UnitEffect { kind, text: effect.describe(program), position: position(piece), age }
    };
    recent.map(convert).collect()
}

fn kind_and_piece(effect: Effect, program: &Program) -> (&'static str, Option<i32>) {
    match effect {
        Effect::Emit { piece, kind } => {
            let name = name_of(Family::Effect, kind, program.target()).unwrap_or("");
            (if name.ends_with("SMOKE") { "smoke" } else { "spark" }, Some(piece as i32))
        }
        Effect::Flare { piece } => ("flash", Some(piece as i32)),
        Effect::Explode { piece, .. } => ("explosion", Some(piece as i32)),
        Effect::Attach { piece, .. } => ("other", Some(piece)),
        Effect::Sound { .. } | Effect::Drop { .. } => ("other", None),
    }
}

fn aim(run: &UnitRun, tick: u32, position: impl Fn(Option<i32>) -> [f32; 3]) -> Option<UnitAim> {
    let (program, threads) = (run.recording.program(), &run.recording.history.threads);
    let name_of = |thread: &ThreadLife| &program.functions()[thread.function as usize];
    let told = threads.iter().rfind(|thread| {
        thread.parent.is_none()
            && thread.start <= tick
            && thread.end.is_none_or(|(end, _)| tick < end + AIM_TICKS)
            && is_aiming(name_of(thread), program.target())
    })?;
    let &[heading, pitch, ref weapon @ ..] = &told.arguments[..] else { return None };
    // The query runs on a copy, so that it leaves no trace in the run.
    let mut copy = run.recording.before(tick);
    let query = name_of(told).replacen("Aim", "Query", 1);
    copy.call(&query, &[&[0], weapon].concat());
    let muzzle = copy.answer(&query).and_then(|answer| answer.parameters().first().copied());
    let degrees = UnitDial::angle(180, 0, program.target());
    Some(UnitAim {
        name: name_of(told).clone(),
        bearing: [heading, pitch].map(|angle| degrees.shown(angle)),
        origin: position(muzzle),
        direction: aim_direction(heading, pitch),
    })
}
