//! A unit at one moment, with the stacks of its threads laid open.

use opsmith_cob::compile::SymbolKind;

use crate::code::Action;
use crate::thread::{Status, Thread};
use crate::{Channel, Simulation, Unit, World};

/// A unit and its world, frozen.
#[derive(Debug)]
pub struct View {
    pub(super) simulation: Simulation,
    /// The slot of the thread that is about to run a statement, and that statement's address.
    pub(super) running: Option<(usize, u32)>,
}

/// What a thread is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// Its statement is the next to run.
    Running,
    /// It runs in this tick.
    Ready(u32),
    /// It sleeps until this tick.
    Sleeping(u32),
    /// It waits for a piece.
    Waiting(Channel),
    /// It waits for the thread in this slot to end.
    Calling(usize),
    /// It will never run again.
    Stuck,
}

/// A function that a thread is in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StackFrame {
    /// The function's index.
    pub function: u32,
    /// A word of the statement that it is at.
    pub address: u32,
    /// The parameters and variables that have their slots by now.
    pub locals: Vec<(String, i32)>,
}

/// A living thread.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ThreadView {
    /// Its slot.
    pub slot: usize,
    /// The function that it began in.
    pub function: u32,
    /// Its signal mask.
    pub mask: i32,
    /// What it is doing.
    pub activity: Activity,
    /// Innermost first. Only Recoil has more than one.
    pub frames: Vec<StackFrame>,
}

impl View {
    /// A view in which no thread is running.
    pub fn between_ticks(simulation: Simulation) -> Self {
        Self { simulation, running: None }
    }

    /// The unit, for its pieces and statics.
    pub fn unit(&self) -> &Unit {
        &self.simulation.unit
    }

    /// The world, for its ports.
    pub fn world(&self) -> &World {
        &self.simulation.world
    }

    /// The address of the statement that runs next, unless the view is between ticks.
    pub fn statement(&self) -> Option<u32> {
        self.running.map(|(_, statement)| statement)
    }

    /// The living threads, in the order of their slots.
    pub fn threads(&self) -> impl Iterator<Item = ThreadView> {
        self.unit().state.living().map(|(slot, thread)| ThreadView {
            slot,
            function: thread.function,
            mask: thread.mask,
            activity: self.activity(slot, thread),
            frames: self.frames(slot, thread),
        })
    }

    fn statement_of(&self, slot: usize) -> Option<u32> {
        self.running.filter(|&(running, _)| running == slot).map(|(_, statement)| statement)
    }

    /// The step that a thread stopped after, unless it has yet to run.
    fn last_step(&self, thread: &Thread) -> Option<usize> {
        let entry = self.unit().program().code.entries[thread.function as usize];
        thread.next.checked_sub(1).filter(|_| thread.next != entry as usize)
    }

    fn activity(&self, slot: usize, thread: &Thread) -> Activity {
        let code = &self.unit().program().code;
        let is_sleep = |step: usize| matches!(code.steps[step].action, Action::Sleep(_));
        match (thread.status, self.unit().state.agenda.tick_of(slot)) {
            _ if self.statement_of(slot).is_some() => Activity::Running,
            (Status::Waiting { track, .. }, _) => Activity::Waiting(code.channels[track as usize]),
            (Status::Calling(callee), _) => Activity::Calling(callee as usize),
            (_, None) => Activity::Stuck,
            (_, Some(tick)) if self.last_step(thread).is_some_and(is_sleep) => {
                Activity::Sleeping(tick)
            }
            (_, Some(tick)) => Activity::Ready(tick),
        }
    }

    fn frames(&self, slot: usize, thread: &Thread) -> Vec<StackFrame> {
        /// Only a recursion without end has more.
        const MAX_FRAMES: usize = 32;
        let program = self.unit().program();
        let address_of = |step: usize| program.code.sites[step].address;
        let innermost = self
            .statement_of(slot)
            .unwrap_or_else(|| address_of(self.last_step(thread).unwrap_or(thread.next)));
        let callers = thread.frames.iter().rev().map(|it| (address_of(it.next - 1), it.base));
        let mut top = thread.top;
        let frame = |(address, base): (u32, usize)| {
            let words = thread.stack.get(base..std::mem::replace(&mut top, base));
            let function = program.function_at(address).unwrap_or(thread.function);
            StackFrame { function, address, locals: self.locals(function, words.unwrap_or(&[])) }
        };
        [(innermost, thread.base)].into_iter().chain(callers).take(MAX_FRAMES).map(frame).collect()
    }

    fn locals(&self, function: u32, words: &[i32]) -> Vec<(String, i32)> {
        let symbols = self.unit().program().source_map().into_iter().flat_map(|map| &map.symbols);
        symbols
            .filter(|it| it.kind == SymbolKind::Local && it.script == Some(function as usize))
            .filter_map(|local| Some((local.name.clone(), *words.get(local.index as usize)?)))
            .collect()
    }
}
