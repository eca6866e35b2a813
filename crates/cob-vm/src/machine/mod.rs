//! The interpreter: `compute` runs steps, `control` and `schedule` run threads.

mod compute;
mod control;
mod schedule;
mod service;

use opsmith_base::limits::MAX_DIAGNOSTICS;

use crate::agenda::Agenda;
use crate::recording::Watch;
use crate::rules::Rules;
use crate::thread::{Status, Thread};
use crate::track::Track;
use crate::{DEFAULT_BUDGET, Event, Fault, FaultKind, Gravity, Host, Profile, Program, Record};

/// Bounds the trace of a loop that never yields.
const MAX_RECORDS_IN_A_TICK: usize = 50_000;

/// While other threads run, a wait must have stalled for this many ticks to count as endless.
const PATIENCE: u32 = 60;

/// Everything about a unit that changes.
#[derive(Clone, Debug)]
pub struct State {
    pub now: u32,
    /// The times that pieces have stepped: one less than `now` while a tick's threads run.
    pub clock: u32,
    pub is_halted: bool,
    pub agenda: Agenda,
    /// `None` is garbage.
    pub statics: Vec<Option<i32>>,
    pub tracks: Vec<Track>,
    pub looks: Vec<[bool; 4]>,
    pub instructions: u64,
    pub budget: u64,
    pub faults: Vec<Fault>,
    pub trace: Option<Vec<Record>>,
    pub profile: Option<Box<Profile>>,
    pub watch: Option<Box<Watch>>,
    threads: Vec<Thread>,
    /// The source of threads' ids and of the ranks of ready threads.
    serial: u32,
    /// The words by which stacks and lists of frames have grown.
    grown_words: usize,
    random: fastrand::Rng,
}

impl State {
    pub fn new(program: &Program, seed: u64) -> Self {
        Self {
            now: 0,
            clock: 0,
            is_halted: false,
            agenda: Agenda::default(),
            statics: vec![program.rules.clears_statics.then_some(0); program.statics().len()],
            tracks: program.code.channels.iter().map(|it| Track::new(it.freedom)).collect(),
            looks: vec![[true; 4]; program.pieces().len()],
            instructions: 0,
            budget: DEFAULT_BUDGET,
            faults: Vec::new(),
            trace: None,
            profile: None,
            watch: None,
            threads: Vec::new(),
            serial: 0,
            grown_words: 0,
            random: fastrand::Rng::with_seed(seed),
        }
    }

    pub fn living(&self) -> impl Iterator<Item = (usize, &Thread)> {
        self.threads.iter().enumerate().filter(|(_, thread)| thread.status != Status::Free)
    }

    pub fn check_waits(&mut self, program: &Program) {
        let is_idle = self.agenda.next_tick().is_none();
        let endless = |(_, thread): (_, &Thread)| match thread.status {
            Status::Waiting { track, since, arrival: None }
                if is_idle || self.now - since >= PATIENCE =>
            {
                let kind = FaultKind::EndlessWait(program.code.channels[track as usize]);
                let address = program.code.sites[thread.next - 1].address;
                let gravity = kind.gravity(program.rules);
                Some(Fault { kind, gravity, address, thread: thread.function, tick: since })
            }
            _ => None,
        };
        let faults: Vec<_> =
            self.living().filter(|_| !self.is_halted).filter_map(endless).collect();
        for fault in faults {
            self.faults.retain(|earlier| {
                earlier.address != fault.address
                    || !matches!(earlier.kind, FaultKind::StalledWait(_))
            });
            self.report(fault);
        }
    }

    fn report(&mut self, fault: Fault) {
        if fault.gravity == Gravity::Fatal {
            self.is_halted = true;
            self.agenda.clear();
        }
        let peers = || self.faults.iter().filter(|known| known.gravity == fault.gravity);
        if !peers().any(|known| known.repeats(&fault)) && peers().count() < MAX_DIAGNOSTICS {
            self.faults.push(fault);
            self.watch.iter_mut().for_each(|watch| watch.note_fault(fault));
        }
    }
}

/// A unit at work, for one tick or one call-in.
pub struct Machine<'a> {
    program: &'a Program,
    rules: &'static Rules,
    state: &'a mut State,
    host: &'a mut dyn Host,
    /// The slot of the running thread.
    slot: usize,
    /// The count of instructions at which the budget is spent.
    deadline: u64,
    /// Whether Recoil is running its ready threads, and has yet to fix the next tick's.
    is_in_ready_phase: bool,
    /// Recoil has not registered the threads with this id or a later one.
    first_unregistered: u32,
}

impl<'a> Machine<'a> {
    #[inline]
    pub fn new(program: &'a Program, state: &'a mut State, host: &'a mut dyn Host) -> Self {
        Self {
            program,
            rules: program.rules,
            host,
            slot: 0,
            deadline: state.instructions.saturating_add(state.budget),
            is_in_ready_phase: false,
            first_unregistered: state.serial,
            state,
        }
    }

    #[inline]
    fn thread(&mut self) -> &mut Thread {
        &mut self.state.threads[self.slot]
    }

    /// Reports a fault of the running thread, in the step before `next`.
    #[cold]
    fn fault_before(&mut self, next: usize, kind: FaultKind) {
        let (address, thread) = (self.program.code.sites[next - 1].address, self.thread().function);
        let (gravity, tick) = (kind.gravity(self.rules), self.state.now);
        self.state.report(Fault { kind, gravity, address, thread, tick });
    }

    /// Reports a fault in the step that the running thread has stopped after.
    #[cold]
    fn fault(&mut self, kind: FaultKind) {
        let next = self.thread().next;
        self.fault_before(next, kind);
    }

    /// Spends budget on a search through the threads, so that no script can make a tick slow.
    fn charge_for_search(&mut self) {
        self.deadline = self.deadline.saturating_sub(self.state.threads.len() as u64);
    }

    /// Records what the running thread does, if there is a trace.
    #[inline(always)]
    fn note(&mut self, event: impl FnOnce() -> Event) {
        if self.state.trace.is_some() {
            self.record(self.state.now, self.slot, event());
        }
    }

    #[cold]
    fn record(&mut self, tick: u32, slot: usize, event: Event) {
        let State { trace, threads, watch, .. } = &mut *self.state;
        let Some(trace) = trace else { return };
        let far_back = trace.len().checked_sub(MAX_RECORDS_IN_A_TICK);
        if far_back.is_none_or(|index| trace[index].tick != tick) {
            trace.push(Record { tick, slot, function: threads[slot].function, event });
            watch.iter_mut().for_each(|watch| watch.note_record());
        }
    }
}
