//! Limits. The interpreter only counts its fuel down; everything else is looked at when that runs
//! out. Work that takes memory costs fuel too, so memory cannot outgrow its limit by much.

use bstr::BString;
use opsmith_base::Diagnostic;

use super::Frame;
use crate::namespaces::{Body, Entry};
use crate::program::Operation;
use crate::value::{MAX_TEXT_BYTES, Value};
use crate::{Machine, Stop};

/// How deep `eval`, `exec`, `call` and callbacks may nest. Each takes room on the real stack.
const MAX_NESTING: usize = 200;
/// Handling this many bytes of text costs a step.
const BYTES_IN_A_STEP: usize = 16;
/// About the most memory that a step takes.
const MEMORY_OF_A_STEP: usize = 64;
/// The fewest steps between two counts of memory.
const MIN_RATION: u64 = 1 << 16;

#[derive(Clone, Debug, Default)]
pub struct Budget {
    /// The steps left of this ration; below zero also when the machine has to stop.
    pub fuel: i64,
    ration: i64,
    /// The steps until memory is counted again, at the start of this ration.
    until_count: u64,
    /// The steps of the present call into the machine, and of all, before this ration.
    used: u64,
    pub total: u64,
    pub nesting: usize,
    halt: Option<Halt>,
}

#[derive(Clone, Debug)]
enum Halt {
    /// An error that is still to be given its place.
    Unplaced(Diagnostic),
    Stopped(Stop),
}

impl Budget {
    #[inline]
    pub fn charge(&mut self, steps: usize) {
        self.fuel -= steps as i64;
    }

    #[inline]
    pub fn charge_bytes(&mut self, bytes: usize) {
        self.charge(bytes / BYTES_IN_A_STEP);
    }

    /// Books the steps taken, and leaves no fuel.
    fn settle(&mut self) {
        let taken = (self.ration - self.fuel).max(0) as u64;
        (self.used, self.total) = (self.used + taken, self.total + taken);
        self.until_count = self.until_count.saturating_sub(taken);
        (self.ration, self.fuel) = (-1, -1);
    }

    fn halt(&mut self, halt: Halt) {
        self.settle();
        self.halt.get_or_insert(halt);
    }

    /// Stops the machine with an error, before its next operation.
    #[cold]
    pub fn fail(&mut self, error: Diagnostic) {
        self.halt(Halt::Unplaced(error));
    }

    #[cold]
    pub fn fail_for_length(&mut self) {
        let message = format!("a text would be longer than {} MiB", MAX_TEXT_BYTES >> 20);
        self.fail(Diagnostic::error("text-limit", message));
    }

    pub fn quit(&mut self) {
        self.halt(Halt::Stopped(Stop::Quit));
    }

    pub fn is_halted(&self) -> bool {
        self.halt.is_some()
    }
}

impl Machine {
    /// Does one call from outside, with a fresh allowance of steps. One that a debugger makes
    /// between two statements shares the allowance of the paused code, and leaves that intact.
    pub(crate) fn enter(&mut self, work: impl FnOnce(&mut Self) -> Value) -> Result<BString, Stop> {
        self.budget.settle();
        if self.budget.nesting == 0 {
            self.budget.used = 0;
        }
        let (floats, uints) = (self.floats.len(), self.uints.len());
        let result = work(self);
        self.place_error();
        self.budget.settle();
        self.floats.truncate(floats);
        self.uints.truncate(uints);
        match self.budget.halt.take() {
            Some(Halt::Stopped(stop)) => Err(stop),
            _ => Ok(result.to_bstring()),
        }
    }

    #[cold]
    pub(super) fn refuel_at(&mut self, next: usize) -> bool {
        self.frame_mut().next = next;
        self.refuel()
    }

    /// Checks the limits and gives out more fuel; false if the machine has to stop.
    #[cold]
    pub(crate) fn refuel(&mut self) -> bool {
        self.budget.settle();
        let limits = self.options.limits;
        if self.budget.until_count == 0 {
            match limits.memory.checked_sub(self.memory()) {
                Some(room) => {
                    self.budget.until_count = MIN_RATION.max((room / MEMORY_OF_A_STEP) as u64)
                }
                None => {
                    let message = format!("scripts hold more than {} MiB", limits.memory >> 20);
                    self.budget.fail(Diagnostic::error("memory-limit", message));
                }
            }
        }
        if self.budget.used >= limits.steps {
            let message = format!("the script is still running after {} steps", limits.steps);
            let help = "a loop may never end, or an event may keep scheduling itself with no delay";
            self.budget.fail(Diagnostic::error("step-limit", message).help(help));
        }
        self.place_error();
        if !self.budget.is_halted() {
            let ration = self.budget.until_count.min(limits.steps - self.budget.used) as i64;
            (self.budget.ration, self.budget.fuel) = (ration, ration);
        }
        !self.budget.is_halted()
    }

    fn place_error(&mut self) {
        self.budget.halt = self.budget.halt.take().map(|halt| match halt {
            Halt::Unplaced(error) => Halt::Stopped(self.placed(error).into()),
            stopped => stopped,
        });
    }

    pub(super) fn begin_nesting(&mut self) -> bool {
        self.budget.nesting += 1;
        if self.budget.nesting > MAX_NESTING {
            let message =
                format!("`eval`, `exec`, `call` and callbacks nest more than {MAX_NESTING} deep");
            self.budget.fail(Diagnostic::error("depth-limit", message));
        }
        !self.budget.is_halted()
    }

    #[cold]
    pub(super) fn fail_for_depth(&mut self) {
        let message = format!("calls nest more than {} deep", self.options.limits.depth);
        self.budget
            .fail(Diagnostic::error("depth-limit", message).help("a recursion may never end"));
    }

    pub(crate) fn memory(&self) -> usize {
        let extras = self.frames.iter().filter_map(|frame| frame.extras.as_deref());
        let locals = extras.clone().flat_map(|extras| extras.locals.values());
        let values = self.stack.iter().chain(&self.globals).chain(locals).map(Value::memory);
        let new_objects = extras.filter_map(|extras| extras.new_object.as_ref());
        values.sum::<usize>()
            + new_objects.map(|object| object.memory()).sum::<usize>()
            + self.namespaces.entries().iter().map(entry_memory).sum::<usize>()
            + self.frames.len() * size_of::<Frame>()
            + (self.floats.len() + self.uints.len()) * size_of::<f64>()
            + self.stand_ins.keys().map(|stand_in| stand_in.name().len() + 64).sum::<usize>()
            + self.names.memory()
            + self.objects.memory()
            + self.events.memory()
            + self.tags.memory()
            + self.files.memory()
    }
}

fn entry_memory(entry: &Entry) -> usize {
    let Body::Script(function) = &entry.body else { return size_of::<Entry>() };
    let source = function.origin.source.as_ref().map_or(0, |source| source.text().len());
    let share = 2 * source / std::rc::Rc::strong_count(&function.origin);
    share + function.operations.len() * 2 * size_of::<Operation>()
}
