//! A run that has been played once, and can be shown at any point.

use std::ops::Range;

use opsmith_base::Diagnostic;

use super::replay::{Input, Progress, Purpose, Replay};
use super::{Builds, REST, Tape};
use crate::console::Entry;
use crate::{Host, Limits, Machine, Options, Script};

/// Limits under which no replay keeps a user waiting for long.
pub const LIMITS: Limits = Limits { steps: 20_000_000, depth: 10_000, memory: 128 << 20 };

/// A recording ends when it has taken the steps of this many calls.
const ALLOWANCES: u64 = 3;
/// The steps between two copies of the machine, and the most memory that the copies take.
const CHECKPOINT_STEPS: u64 = 500_000;
const CHECKPOINT_MEMORY: usize = 256 << 20;
/// The memory that any copy takes, beyond what scripts hold.
const MACHINE_MEMORY: usize = 1 << 20;

/// A machine before it loads the script, or at a rest.
#[derive(Clone)]
struct Checkpoint {
    machine: Machine,
    progress: Progress,
    /// The memory of this copy and of the earlier ones.
    held: usize,
}

/// A run of a script, with what was typed at its console. `H` serves the files and the calls of the
/// game, and must always give the same answers.
pub struct Recording<H> {
    script: Script,
    files: H,
    inputs: Vec<Input>,
    tape: Tape,
    /// In order of time. The first has not loaded the script.
    checkpoints: Vec<Checkpoint>,
    /// The machine that was last shown at a rest; playing forward starts from it.
    cursor: Checkpoint,
    /// The machine that was last shown at a statement.
    paused: Option<(usize, Machine)>,
    /// Whether it has run out of steps.
    is_full: bool,
}

impl<H: Host> Recording<H> {
    /// An empty recording. It fails if the script does not compile.
    pub fn new(
        script: Script,
        options: Options,
        files: H,
        builds: Builds,
    ) -> Result<Self, Vec<Diagnostic>> {
        if let Script::Source(source) = &script {
            builds.get(source, options.target)?;
        }
        let machine = Machine { builds: Some(builds), ..Machine::new(options) };
        let cursor = Checkpoint { machine, progress: Progress::default(), held: 0 };
        let mut tape = Tape::default();
        tape.tick_starts.push(0);
        let checkpoints = vec![cursor.clone()];
        let (inputs, paused) = (Vec::new(), None);
        Ok(Self { script, files, inputs, tape, checkpoints, cursor, paused, is_full: false })
    }

    /// Takes over what was typed at the rests of an earlier run, before this one is recorded.
    pub fn repeat_inputs<Other>(&mut self, earlier: &Recording<Other>) {
        let kept = earlier.inputs.iter().filter(|input| input.is_at_rest);
        let unplaced =
            |input: &Input| Input { start: usize::MAX, end: usize::MAX, ..input.clone() };
        self.inputs = kept.map(unplaced).collect();
    }

    /// What has been recorded.
    pub fn tape(&self) -> &Tape {
        &self.tape
    }

    /// The host of the files.
    pub fn files(&self) -> &H {
        &self.files
    }

    /// How many ticks have been recorded.
    pub fn ticks(&self) -> u32 {
        self.tape.tick_starts.len() as u32 - 1
    }

    /// Makes the recording at least this many ticks long, and long enough for all that was typed,
    /// unless it runs out of steps.
    pub fn record(&mut self, ticks: u32) {
        let ticks = self.inputs.last().map_or(ticks, |input| ticks.max(input.tick + 1));
        if ticks > self.ticks() && !self.is_full {
            self.record_from(self.tape.sites.len(), ticks);
        }
    }

    /// Runs code at a point, with the locals of the call that is paused there, and records the
    /// future anew. What was typed later is dropped. Gives the points that the code takes.
    pub fn enter(&mut self, point: usize, entry: Entry) -> Range<usize> {
        let point = point.min(self.tape.sites.len());
        let is_past_the_end = self.is_full && point == self.tape.sites.len();
        if is_past_the_end || matches!(entry, Entry::Blank | Entry::Wait(_)) {
            return point..point;
        }
        let tick = self.tape.tick_starts.partition_point(|&start| start as usize <= point) - 1;
        let is_at_rest = self.tape.sites.get(point).is_none_or(|&site| site == REST);
        self.inputs.retain(|input| input.start < point);
        self.inputs.push(Input { entry, tick: tick as u32, is_at_rest, start: point, end: point });
        self.record_from(point, self.ticks().max(tick as u32 + 1));
        self.inputs.last().map_or(point..point, |input| input.start..input.end)
    }

    /// The machine as it is at a point. Past the last, that is the end of the run.
    pub fn machine_at(&mut self, point: usize) -> &Machine {
        let point = point.min(self.tape.sites.len());
        if self.paused.as_ref().is_none_or(|(shown, _)| *shown != point) {
            self.move_cursor_before(point);
            if self.cursor.progress.is_loaded && self.cursor.progress.point == point {
                return &self.cursor.machine;
            }
            let (mut state, mut found) = (self.cursor.clone(), None);
            let Self { script, files, inputs, .. } = self;
            let purpose = Purpose::Find(point, &mut found);
            Replay { files, inputs, progress: &mut state.progress, purpose }
                .proceed(&mut state.machine, script);
            self.paused = Some((point, found.unwrap_or(state.machine)));
        }
        self.paused.as_ref().map_or(&self.cursor.machine, |(_, machine)| machine)
    }

    /// Puts the cursor at the last rest that is not after a point.
    fn move_cursor_before(&mut self, point: usize) {
        let rest = self.tape.rest_before(point).filter(|_| !self.tape.sites.is_empty());
        let place = |state: &Checkpoint| state.progress.is_loaded.then_some(state.progress.point);
        let nearest = self.checkpoints.partition_point(|state| place(state) <= rest) - 1;
        if !(place(&self.checkpoints[nearest])..=rest).contains(&place(&self.cursor)) {
            self.cursor = self.checkpoints[nearest].clone();
        }
        let Self { script, files, inputs, cursor, .. } = self;
        while place(cursor) < rest {
            Replay { files, inputs, progress: &mut cursor.progress, purpose: Purpose::Pass }
                .proceed(&mut cursor.machine, script);
        }
    }

    fn record_from(&mut self, point: usize, ticks: u32) {
        self.move_cursor_before(point);
        let Self { script, files, inputs, tape, checkpoints, cursor, .. } = self;
        let Checkpoint { mut machine, mut progress, .. } = cursor.clone();
        tape.cut(progress.point, progress.tick);
        if !progress.is_loaded {
            tape.lines.clear();
        }
        let kept = |state: &Checkpoint| {
            (state.progress.is_loaded, state.progress.point) <= (progress.is_loaded, progress.point)
        };
        checkpoints.retain(kept);
        (self.paused, self.is_full) = (None, false);
        let most_steps = machine.options.limits.steps.saturating_mul(ALLOWANCES);
        while progress.tick < ticks {
            let purpose = Purpose::Record(tape);
            Replay { files, inputs, progress: &mut progress, purpose }
                .proceed(&mut machine, script);
            keep_checkpoint(checkpoints, &machine, progress);
            if machine.steps() > most_steps {
                return self.cut_short(progress, most_steps);
            }
        }
    }

    /// Ends the tape where it is, which may be inside a tick.
    fn cut_short(&mut self, progress: Progress, most_steps: u64) {
        let message = format!("the recording ends here, after more than {most_steps} steps");
        self.tape.note_report(&Diagnostic::error("step-limit", message));
        if self.tape.tick_starts.last() != Some(&(progress.point as u32)) {
            self.tape.tick_starts.push(progress.point as u32);
        }
        self.is_full = true;
    }
}

/// Keeps a copy of the machine, if the last is far enough behind and there is room.
fn keep_checkpoint(checkpoints: &mut Vec<Checkpoint>, machine: &Machine, progress: Progress) {
    let Some(last) = checkpoints.last() else { return };
    if machine.steps() - last.machine.steps() >= CHECKPOINT_STEPS && last.held < CHECKPOINT_MEMORY {
        let held = last.held + machine.memory() + MACHINE_MEMORY;
        checkpoints.push(Checkpoint { machine: machine.clone(), progress, held });
    }
}
