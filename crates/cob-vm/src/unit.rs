//! One unit: its statics, pieces and threads.

use std::sync::Arc;

use crate::machine::{Machine, State};
use crate::track::REST_SCALE;
use crate::{Answer, CallIn, Fault, Freedom, Host, Profile, Program, Record};

/// How many instructions a unit may run in one tick or call-in before that counts as a freeze.
pub const DEFAULT_BUDGET: u64 = 20_000_000;

/// A switch of a piece. All begin on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// `show` and `hide`.
    Shown,
    /// `cache` and `dont-cache`.
    Cached,
    /// `shade` and `dont-shade`.
    Shaded,
    /// `dont-shadow`.
    Shadowed,
}

/// A piece's offset from its rest pose, in the script's own axes and units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pose {
    /// Along x, y and z; 65536 is one unit of the model.
    pub position: [i32; 3],
    /// Around x, y and z, from -32768 to 32767.
    pub rotation: [i32; 3],
    /// 65536 is the model's size.
    pub scale: i32,
    looks: [bool; 4],
}

impl Pose {
    /// Whether a switch is on.
    pub fn is(&self, look: Look) -> bool {
        self.looks[look as usize]
    }
}

impl Default for Pose {
    fn default() -> Self {
        Self { position: [0; 3], rotation: [0; 3], scale: REST_SCALE, looks: [true; 4] }
    }
}

impl State {
    pub(crate) fn pose(&self, program: &Program, index: usize) -> Pose {
        let mut pose = Pose { looks: self.looks[index], ..Pose::default() };
        for &track in &program.tracks_of_pieces[index] {
            let value = self.tracks[track as usize].value(self.clock);
            match program.code.channels[track as usize].freedom {
                Freedom::Move(axis) => pose.position[usize::from(axis)] = value,
                Freedom::Turn(axis) => pose.rotation[usize::from(axis)] = value,
                Freedom::Scale => pose.scale = value,
            }
        }
        pose
    }
}

/// A running script. A clone goes on exactly as the original would.
#[derive(Clone, Debug)]
pub struct Unit {
    program: Arc<Program>,
    pub(crate) state: State,
}

impl Unit {
    /// The last tick that a unit can reach: more than two years of play.
    pub const LAST_TICK: u32 = i32::MAX as u32;

    /// A unit at tick 0, before `Create`. The seed decides `rand`.
    pub fn new(program: &Arc<Program>, seed: u64) -> Self {
        Self { state: State::new(program, seed), program: Arc::clone(program) }
    }

    /// Calls a function between two ticks, as the engine would. Gives its answer if it has ended
    /// by then; [`Host::answered`] gets the answer in any case.
    pub fn call(
        &mut self,
        call_in: CallIn,
        arguments: &[i32],
        host: &mut dyn Host,
    ) -> Option<Answer> {
        Machine::new(&self.program, &mut self.state, host).call_in(call_in, arguments)
    }

    /// Runs the next tick: first the threads that are due, then the pieces.
    #[inline]
    pub fn tick(&mut self, host: &mut dyn Host) {
        self.advance(self.state.now + 1, host);
    }

    /// Goes on to the next tick in which a thread runs, but no further than `limit`.
    #[inline]
    pub fn advance(&mut self, limit: u32, host: &mut dyn Host) {
        let (due, state, limit) = (self.next_due(), &mut self.state, limit.min(Self::LAST_TICK));
        if state.is_halted || limit <= state.now {
            return;
        }
        match due.filter(|&due| due <= limit) {
            Some(due) => {
                (state.now, state.clock) = (due, due - 1);
                Machine::new(&self.program, state, host).run_due();
            }
            None => state.now = limit,
        }
        state.clock = state.now;
    }

    /// The next tick in which a thread runs, if nothing is called before then.
    #[inline]
    pub fn next_due(&self) -> Option<u32> {
        self.state.agenda.next_tick().map(|due| due.max(self.state.now + 1))
    }

    /// Reports the threads that wait for a motion that never ends. Call it when a run is over.
    pub fn check_waits(&mut self) {
        self.state.check_waits(&self.program);
    }

    /// The script.
    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// The number of ticks that have run.
    pub fn now(&self) -> u32 {
        self.state.now
    }

    /// The number of the file's instructions that have run.
    pub fn instructions(&self) -> u64 {
        self.state.instructions
    }

    /// Whether a fatal fault has stopped the unit.
    pub fn is_halted(&self) -> bool {
        self.state.is_halted
    }

    /// The faults so far, each at its first time.
    pub fn faults(&self) -> &[Fault] {
        &self.state.faults
    }

    /// The function in which each living thread began.
    pub fn threads(&self) -> impl Iterator<Item = u32> {
        self.state.living().map(|(_, thread)| thread.function)
    }

    /// The values of the statics, in the order of [`Program::statics`].
    pub fn statics(&self) -> impl Iterator<Item = i32> {
        self.state.statics.iter().map(|value| value.unwrap_or(0))
    }

    /// The value of a static.
    pub fn static_named(&self, name: &str) -> Option<i32> {
        Some(self.state.statics[self.program.static_index(name)?].unwrap_or(0))
    }

    /// Writes a static. Panics if there is none of that index.
    pub fn set_static(&mut self, index: usize, value: i32) {
        self.state.statics[index] = Some(value);
    }

    /// The pose of a piece. Panics if there is none of that index.
    pub fn piece(&self, index: usize) -> Pose {
        self.state.pose(&self.program, index)
    }

    /// The pose of a piece.
    pub fn piece_named(&self, name: &str) -> Option<Pose> {
        self.program.piece(name).map(|index| self.piece(index))
    }

    /// Replaces [`DEFAULT_BUDGET`].
    pub fn set_budget(&mut self, instructions: u64) {
        self.state.budget = instructions;
    }

    /// Begins to record what happens.
    pub fn start_trace(&mut self) {
        self.state.trace.get_or_insert_default();
    }

    /// Takes what was recorded since the last call. A tick has at most 50,000 records.
    pub fn take_trace(&mut self) -> Vec<Record> {
        self.state.trace.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Begins to count what runs, on top of the counts in `profile`, which is of the same program.
    pub fn start_profile(&mut self, profile: Profile) {
        self.state.profile = Some(Box::new(profile));
    }

    /// Ends the counting, and gives the counts.
    pub fn take_profile(&mut self) -> Option<Profile> {
        self.state.profile.take().map(|profile| *profile)
    }
}
