//! Checks by geometry that a unit's first weapon points where it is told to.
//!
//! A barrel can be modelled in any direction, so the script first aims straight ahead. Whatever
//! then points ahead in the muzzle's piece is taken for the barrel's line.

use std::sync::Arc;

use opsmith::assets::model::vector::{Vector, between, dot};
use opsmith::cob_vm::{Cue, Program, Simulation, Skeleton, aim_direction};

/// A heading and pitch to each side: 40 and -70 degrees, 15 and 25 degrees up.
const BEARINGS: [[i32; 2]; 2] = [[7282, 2731], [-12743, 4551]];
const TOLERANCE_DEGREES: f32 = 3.0;

/// The ticks that a unit has to unfold, and to aim.
const UNFOLDING: u32 = 600;
const PATIENCE: u32 = 1800;

/// What a weapon does. Of the two bearings' verdicts, the later in this list counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    OnTarget,
    /// The heading is right, and the pitch does not change.
    HeadingOnly,
    /// The pitch is right, and the heading does not change.
    PitchOnly,
    /// The muzzle does not turn at all.
    Fixed,
    /// The script does not report that it has aimed, or names no muzzle in the model.
    Declines,
    Astray,
}

pub struct Aim {
    pub verdict: Verdict,
    /// Whether the muzzle lies on the target's side of the point that it turns around, if it swings.
    pub muzzle_leads: Option<bool>,
    /// The heading and pitch that the barrel reaches for each bearing, in degrees.
    pub reached: Vec<[f32; 2]>,
}

/// `None` for a script with no first weapon.
pub fn check(program: &Arc<Program>, skeleton: &Arc<Skeleton>) -> Option<Aim> {
    program.call_in("AimPrimary").and(program.call_in("QueryPrimary"))?;
    let mut simulation = Simulation::new(program, 0);
    simulation.set_skeleton(Arc::clone(skeleton));
    simulation.call("Create", &[]);
    simulation.call("SetMaxReloadTime", &[3000]);
    simulation.follow(&Cue::Switch(true));
    simulation.call("SetSpeed", &[100]);
    simulation.run_until(UNFOLDING);
    let declines = Aim { verdict: Verdict::Declines, muzzle_leads: None, reached: Vec::new() };
    Some(measure(&simulation, skeleton).unwrap_or(declines))
}

fn measure(idle: &Simulation, skeleton: &Skeleton) -> Option<Aim> {
    let mut ahead = aimed(idle, [0, 0])?;
    ahead.call("QueryPrimary", &[0]);
    let bone = skeleton.bone_of(*ahead.answer("QueryPrimary")?.parameters().first()? as usize)?;
    let muzzle = |it: &Simulation| skeleton.place_from(bone, |piece| it.unit.piece(piece));
    let axes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let barrel = axes.map(|axis| muzzle(&ahead).direction(axis)[2]);

    let [left, right] = BEARINGS.map(|bearing| aimed(&ahead, bearing).map(|it| muzzle(&it)));
    let (left, right) = (left?, right?);
    let lines = [left.direction(barrel), right.direction(barrel)];
    let verdict = lines.into_iter().zip(BEARINGS).map(|(line, it)| judge(line, it)).max()?;

    // From right to left, a muzzle in front of its pivot goes the way of the barrel's line.
    let (swing, turn) = (between(right.translation, left.translation), between(lines[1], lines[0]));
    let level = |[x, _, z]: Vector| [x, 0.0, z];
    let lead = dot(level(swing), level(turn));
    let muzzle_leads = (lead.abs() > 1.0).then_some(lead > 0.0);
    Some(Aim { verdict, muzzle_leads, reached: lines.map(angles).to_vec() })
}

/// The unit once it has reported that it aims along a bearing, and its turns have ended.
fn aimed(start: &Simulation, bearing: [i32; 2]) -> Option<Simulation> {
    let mut simulation = start.clone();
    let function = start.unit.program().call_in("AimPrimary")?.function;
    let is_aiming = |it: &Simulation| it.unit.threads().any(|thread| thread == function);
    for _ in 0..PATIENCE {
        if !is_aiming(&simulation) {
            simulation.call("AimPrimary", &bearing);
        }
        simulation.run_until(simulation.unit.now() + 1);
        let returned = simulation.answer("AimPrimary").and_then(|answer| answer.returned);
        if !is_aiming(&simulation) && returned.is_some_and(|value| value != 0) {
            return Some(settled(simulation, bearing));
        }
    }
    None
}

/// Many scripts answer before their turns end. The game goes on asking, twice a second.
fn settled(mut simulation: Simulation, bearing: [i32; 2]) -> Simulation {
    for _ in 0..12 {
        simulation.call("AimPrimary", &bearing);
        simulation.run_until(simulation.unit.now() + 15);
    }
    simulation
}

fn judge(line: Vector, [heading, pitch]: [i32; 2]) -> Verdict {
    let verdicts = [
        (heading, pitch, Verdict::OnTarget),
        (heading, 0, Verdict::HeadingOnly),
        (0, pitch, Verdict::PitchOnly),
        (0, 0, Verdict::Fixed),
    ];
    let fitting = verdicts.into_iter().find(|&(heading, pitch, _)| {
        dot(line, aim_direction(heading, pitch)) > TOLERANCE_DEGREES.to_radians().cos()
    });
    fitting.map_or(Verdict::Astray, |(.., verdict)| verdict)
}

fn angles([left, up, ahead]: Vector) -> [f32; 2] {
    [left.atan2(ahead), up.atan2(left.hypot(ahead))].map(|angle| angle.to_degrees().round())
}
