//! A run played once to its end, which a debugger can then show at any moment.

mod history;
mod view;
mod watch;

use std::sync::Arc;

pub use self::history::{Fate, History, Signal, ThreadLife};
pub use self::view::{Activity, StackFrame, ThreadView, View};
pub(crate) use self::watch::Watch;
use crate::{Fault, Program, Simulation};

/// A seek starts from a copy of the simulation that is fewer than this many ticks earlier.
const CHECKPOINT_TICKS: u32 = 32;

/// A recording is cut short after the tick in which it passes one of these.
const MAX_INSTRUCTIONS: u64 = 100_000_000;
const MAX_STATEMENTS: usize = 4_000_000;
const MAX_HISTORY: usize = 100_000;

/// A point in a run: just before a statement of a tick, both counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    /// The tick.
    pub tick: u32,
    /// How many of the tick's statements have run.
    pub step: u32,
}

/// Why nothing runs after some tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The unit was killed.
    Killed,
    /// A fatal fault stopped the unit.
    Halted,
    /// The run is too busy to record any further.
    CutShort,
}

/// Every statement that a run began, what its threads did, and copies of its state to seek from.
#[derive(Debug)]
pub struct Recording {
    /// The address of each statement that began, in order. A tick has at most 50,000.
    pub statements: Vec<u32>,
    /// Where each tick starts in `statements`, and then their total.
    pub tick_starts: Vec<u32>,
    /// The threads, signals and effects.
    pub history: History,
    /// Each fault, with the statement that first met it.
    pub faults: Vec<(Moment, Fault)>,
    /// The last tick that ran, if the run ended early.
    pub ending: Option<(u32, Ending)>,
    watch: Watch,
    /// The state before every [`CHECKPOINT_TICKS`]th tick.
    checkpoints: Vec<Simulation>,
    last: Simulation,
}

impl Recording {
    /// Plays the first `ticks` ticks of a simulation that has not run yet.
    pub fn new(simulation: Simulation, ticks: u32) -> Self {
        let mut recording = Self {
            statements: Vec::new(),
            tick_starts: vec![0],
            history: History::default(),
            faults: Vec::new(),
            ending: None,
            watch: Watch::new(simulation.unit.program()),
            checkpoints: Vec::new(),
            last: simulation,
        };
        for tick in 0..ticks {
            if recording.ending.is_none() {
                recording.play(tick);
            }
            recording.tick_starts.push(recording.statements.len() as u32);
        }
        recording.settle_faults();
        recording
    }

    /// The script.
    pub fn program(&self) -> &Arc<Program> {
        self.last.unit.program()
    }

    /// How many ticks it covers.
    pub fn ticks(&self) -> u32 {
        self.tick_starts.len() as u32 - 1
    }

    /// The addresses of the statements that a run can stop before, in order.
    pub fn stops(&self) -> Vec<u32> {
        self.watch.stops()
    }

    /// The simulation when all ticks before this one have run. It can be run on.
    pub fn before(&self, tick: u32) -> Simulation {
        if tick >= self.ending.map_or(self.ticks(), |(last, _)| last + 1) {
            return self.last.clone();
        }
        let mut simulation = self.checkpoints[(tick / CHECKPOINT_TICKS) as usize].clone();
        if let Some(previous) = tick.checked_sub(1) {
            simulation.run_until(previous);
        }
        simulation
    }

    /// The unit at a moment. If the tick has no such statement, that is the unit before the tick.
    pub fn at(&self, Moment { tick, step }: Moment) -> View {
        let mut simulation = self.before(tick);
        if (step as usize) < self.statements_of(tick).len() {
            self.watch.freezing_after(step).run(&mut simulation, tick).view(simulation)
        } else {
            View::between_ticks(simulation)
        }
    }

    fn statements_of(&self, tick: u32) -> &[u32] {
        match self.tick_starts.get(tick as usize..) {
            Some(&[start, end, ..]) => &self.statements[start as usize..end as usize],
            _ => &[],
        }
    }

    fn play(&mut self, tick: u32) {
        if tick.is_multiple_of(CHECKPOINT_TICKS) {
            self.checkpoints.push(self.last.clone());
        }
        let seen = self.watch.clone().run(&mut self.last, tick);
        let moment = |step| Moment { tick, step };
        self.statements.extend(seen.statements);
        self.faults.extend(seen.faults.into_iter().map(|(step, fault)| (moment(step), fault)));
        for (step, record) in seen.record_steps.into_iter().zip(seen.records) {
            self.history.add(moment(step), record);
        }
        let is_full = self.last.unit.instructions() > MAX_INSTRUCTIONS
            || self.statements.len() > MAX_STATEMENTS
            || self.history.size() > MAX_HISTORY;
        let ending = match self.last.is_over() {
            true if self.last.unit.is_halted() => Some(Ending::Halted),
            true => Some(Ending::Killed),
            false => is_full.then_some(Ending::CutShort),
        };
        self.ending = ending.map(|ending| (tick, ending));
    }

    /// Adds the waits that never end, which only the end of a run shows.
    fn settle_faults(&mut self) {
        self.last.unit.check_waits();
        let moment = |fault: &Fault| {
            let met = self.faults.iter().find(|(_, met)| met == fault);
            met.map_or_else(|| self.last_run_of(fault), |&(moment, _)| moment)
        };
        let faults = self.last.unit.faults().iter().map(|fault| (moment(fault), *fault));
        self.faults = faults.collect();
    }

    fn last_run_of(&self, &Fault { tick, address, .. }: &Fault) -> Moment {
        let start = self.program().statement_start(address);
        let step = self.statements_of(tick).iter().rposition(|&begun| Some(begun) == start);
        Moment { tick, step: step.unwrap_or(0) as u32 }
    }
}
