//! A run laid out for the timeline: lanes of threads, with their signals, effects and faults.

use opsmith::cob_vm::{Effect, Ending, Fate, Fault, Moment, Program, Recording, ThreadLife};
use serde::Serialize;
use tsify::Tsify;

use super::run::UnitPlace;

/// Further threads of a function that live at the same time share its last lane.
const MAX_LANES_OF_A_FUNCTION: usize = 8;

/// A tick, and how many of its statements have run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
pub struct UnitMoment {
    pub tick: u32,
    pub step: u32,
}

/// The life of one thread.
#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct UnitBar {
    pub start: u32,
    pub end: u32,
    pub arguments: Vec<i32>,
    #[tsify(type = r#""alive" | "returned" | "killed" | "aborted""#)]
    pub fate: &'static str,
    /// What it returned, or the signal that killed it.
    pub value: i32,
    /// The first and the last tick of each wait for a piece.
    pub waits: Vec<(u32, u32)>,
}

/// Threads that began in one function, one after another.
#[derive(Debug, Serialize, Tsify)]
pub struct UnitLane {
    pub name: String,
    pub bars: Vec<UnitBar>,
}

/// A signal or an effect.
#[derive(Debug, Serialize, Tsify)]
pub struct UnitMark {
    pub at: UnitMoment,
    #[tsify(type = r#""signal" | "effect""#)]
    pub kind: &'static str,
    pub lane: usize,
    /// The statement, with its values.
    pub text: String,
    /// The lanes of the threads that it killed.
    pub victims: Vec<usize>,
}

/// An error or a warning of the run.
#[derive(Debug, Serialize, Tsify)]
pub struct UnitFault {
    pub at: UnitMoment,
    #[tsify(type = r#""error" | "warning""#)]
    pub severity: &'static str,
    pub message: String,
    pub help: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<UnitPlace>,
}

/// The last tick that ran, and why.
#[derive(Debug, Serialize, Tsify)]
pub struct UnitEnding {
    pub tick: u32,
    #[tsify(type = r#""killed" | "halted" | "cutShort""#)]
    pub cause: &'static str,
}

/// All that the timeline shows.
#[derive(Debug, Serialize, Tsify)]
pub struct UnitLanes {
    pub lanes: Vec<UnitLane>,
    pub marks: Vec<UnitMark>,
    pub faults: Vec<UnitFault>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ending: Option<UnitEnding>,
}

impl UnitLanes {
    pub fn of(recording: &Recording) -> Self {
        let (lanes, lane_of) = lay_out(recording);
        let fault = |&(at, fault): &(Moment, Fault)| UnitFault::of(at, fault, recording.program());
        let ending = recording.ending.map(|(tick, ending)| {
            let cause = match ending {
                Ending::Killed => "killed",
                Ending::Halted => "halted",
                Ending::CutShort => "cutShort",
            };
            UnitEnding { tick, cause }
        });
        let faults = recording.faults.iter().map(fault).collect();
        Self { lanes, marks: marks(recording, &lane_of), faults, ending }
    }
}

/// The lanes, in the order in which their functions first run, and the lane of each thread.
fn lay_out(recording: &Recording) -> (Vec<UnitLane>, Vec<usize>) {
    let (threads, names) = (&recording.history.threads, recording.program().functions());
    let mut order = Vec::new();
    let mut by_function = vec![Vec::new(); names.len()];
    for (index, thread) in threads.iter().enumerate() {
        let group = &mut by_function[thread.function as usize];
        order.extend(group.is_empty().then_some(thread.function as usize));
        group.push(index);
    }
    let (mut lanes, mut lane_of) = (Vec::<UnitLane>::new(), vec![0; threads.len()]);
    for function in order {
        let first = lanes.len();
        for &thread in &by_function[function] {
            let bar = UnitBar::of(&threads[thread], recording);
            let is_free = |lane: &UnitLane| lane.bars.last().is_some_and(|it| it.end <= bar.start);
            let free = lanes[first..].iter().position(is_free).unwrap_or(lanes.len() - first);
            let lane = first + free.min(MAX_LANES_OF_A_FUNCTION - 1);
            if lane == lanes.len() {
                lanes.push(UnitLane { name: names[function].clone(), bars: Vec::new() });
            }
            lanes[lane].bars.push(bar);
            lane_of[thread] = lane;
        }
    }
    (lanes, lane_of)
}

fn marks(recording: &Recording, lane_of: &[usize]) -> Vec<UnitMark> {
    let history = &recording.history;
    let mark = |at: Moment, kind, thread: usize, text| UnitMark {
        at: at.into(),
        kind,
        lane: lane_of[thread],
        text,
        victims: Vec::new(),
    };
    let signals = history.signals.iter();
    let mut marks: Vec<_> =
        signals.map(|it| mark(it.at, "signal", it.thread, format!("signal {}", it.mask))).collect();
    for (thread, &lane) in history.threads.iter().zip(lane_of) {
        if let Some((_, Fate::Killed(signal))) = thread.end {
            marks[signal].victims.push(lane);
        }
    }
    let effect = |&(at, thread, effect): &(Moment, usize, Effect)| {
        mark(at, "effect", thread, effect.describe(recording.program()))
    };
    marks.extend(history.effects.iter().map(effect));
    marks
}

impl From<Moment> for UnitMoment {
    fn from(Moment { tick, step }: Moment) -> Self {
        Self { tick, step }
    }
}

impl UnitBar {
    fn of(thread: &ThreadLife, recording: &Recording) -> Self {
        let last = recording.ending.map_or(recording.ticks(), |(tick, _)| tick).max(thread.start);
        let (end, fate, value) = match thread.end {
            None => (last, "alive", 0),
            Some((tick, Fate::Returned(value))) => (tick, "returned", value),
            Some((tick, Fate::Killed(by))) => (tick, "killed", recording.history.signals[by].mask),
            Some((tick, Fate::Aborted)) => (tick, "aborted", 0),
        };
        let waits = thread.waits.iter().map(|wait| (wait.start, wait.end.min(end))).collect();
        Self { start: thread.start, end, arguments: thread.arguments.clone(), fate, value, waits }
    }
}

impl UnitFault {
    fn of(at: Moment, fault: Fault, program: &Program) -> Self {
        let diagnostic = fault.diagnostic(program);
        Self {
            at: at.into(),
            severity: diagnostic.severity.name(),
            message: diagnostic.message,
            help: diagnostic.help,
            place: UnitPlace::of(fault.address, program),
        }
    }
}
