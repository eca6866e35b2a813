//! The threads, variables, ports and pieces of a unit at a moment.

use opsmith::cob_vm::{Activity, Channel, Look, Pose, Program, Skeleton, ThreadView, Unit, View};
use serde::Serialize;
use tsify::Tsify;

use super::controls::{ONE, port_dial};
use super::run::UnitPlace;

/// Only threads that multiply without end are more.
const MAX_THREADS: usize = 100;

/// What a thread is doing.
#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum UnitActivity {
    Running,
    Ready { tick: u32 },
    Sleeping { tick: u32 },
    Waiting { motion: String },
    Calling { slot: usize },
    Stuck,
}

/// A function that a thread is in.
#[derive(Debug, Serialize, Tsify)]
pub struct UnitFrame {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<UnitPlace>,
    pub locals: Vec<(String, i32)>,
}

/// A living thread.
#[derive(Debug, Serialize, Tsify)]
pub struct UnitThread {
    pub slot: usize,
    /// The function that it began in.
    pub name: String,
    pub mask: i32,
    pub activity: UnitActivity,
    /// Innermost first.
    pub frames: Vec<UnitFrame>,
}

/// The machine at a moment.
#[derive(Debug, Serialize, Tsify)]
pub struct UnitState {
    pub threads: Vec<UnitThread>,
    pub statics: Vec<(String, i32)>,
    /// The number and the value of each port that has a control, in the units of its dial.
    pub ports: Vec<(i32, f64)>,
}

/// What a script has done to a piece, along its own axes.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct UnitPose {
    /// Whether the script has a piece of this name.
    pub is_scripted: bool,
    pub is_shown: bool,
    /// In model units.
    pub moved: [f64; 3],
    /// In degrees.
    pub turned: [f64; 3],
}

impl UnitState {
    pub fn of(view: &View) -> Self {
        let program = view.unit().program();
        let port = |port| (port, port_dial(port, program.target()).shown(view.world().port(port)));
        let threads = view.threads().take(MAX_THREADS);
        Self {
            threads: threads.map(|thread| UnitThread::of(thread, program)).collect(),
            statics: program.statics().iter().cloned().zip(view.unit().statics()).collect(),
            ports: program.state_ports().into_iter().map(port).collect(),
        }
    }
}

impl UnitThread {
    fn of(thread: ThreadView, program: &Program) -> Self {
        let name = |function: u32| program.functions()[function as usize].clone();
        let activity = match thread.activity {
            Activity::Running => UnitActivity::Running,
            Activity::Ready(tick) => UnitActivity::Ready { tick },
            Activity::Sleeping(tick) => UnitActivity::Sleeping { tick },
            Activity::Waiting(Channel { piece, freedom }) => {
                let piece = &program.pieces()[piece as usize];
                UnitActivity::Waiting { motion: format!("{} {piece} {freedom}", freedom.verb()) }
            }
            Activity::Calling(slot) => UnitActivity::Calling { slot },
            Activity::Stuck => UnitActivity::Stuck,
        };
        let frames = thread.frames.into_iter().map(|frame| UnitFrame {
            name: name(frame.function),
            place: UnitPlace::of(frame.address, program),
            locals: frame.locals,
        });
        let ThreadView { slot, function, mask, .. } = thread;
        Self { slot, name: name(function), mask, activity, frames: frames.collect() }
    }
}

impl UnitPose {
    /// One for each piece of the model.
    pub fn all(skeleton: &Skeleton, unit: &Unit) -> Vec<Self> {
        let pose = |bone| {
            let piece = skeleton.piece_of(bone);
            let pose = piece.map_or_else(Pose::default, |piece| unit.piece(piece));
            Self {
                is_scripted: piece.is_some(),
                is_shown: pose.is(Look::Shown),
                moved: pose.position.map(|length| f64::from(length) / ONE),
                turned: pose.rotation.map(|angle| f64::from(angle) * 360.0 / ONE),
            }
        };
        (0..skeleton.local(unit).len()).map(pose).collect()
    }
}
