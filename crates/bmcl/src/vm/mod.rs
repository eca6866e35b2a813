//! The reference interpreter. It shares no code generation with the compiler, knows the game only
//! through [`Host`], and can be stepped and cloned at any point.

mod code;
mod instance;

use std::sync::Arc;

use crate::interface::{EventId, ServiceId};
use crate::program::{ContextId, Program};
use crate::situation::{Response, Wait};
pub use instance::Instance;

/// The steps that one event may take before its handler is stopped as a runaway.
pub const DEFAULT_STEP_LIMIT: u64 = 10_000_000;

/// The game, as a script sees it.
pub trait Host {
    /// Carries out a routine of the game for the running instance, whose shared `fields` it may
    /// change. The result counts only for a query.
    fn call(&mut self, service: ServiceId, arguments: &[i32], fields: &mut [i32]) -> i32;

    /// Hears what the instance does, for a trace.
    fn observe(&mut self, _happening: Happening) {}
}

/// Something that an instance does, other than calling the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Happening {
    /// An event comes, and this is what it does.
    Event(EventId, Response),
    /// A context becomes active; true if it is entered with `*`.
    Enters(ContextId, bool),
    /// A context is no longer active.
    Ends(ContextId),
    /// The running code waits.
    Waits(Wait),
    /// The pending wait will never go on.
    Cancels(Wait),
    /// An event comes to compiled code, which reports none of the above; false if its entry is 0.
    Entry(EventId, bool),
    /// Compiled code gives control back after this many instructions and estimated cycles.
    Returns(u64, u64),
}

/// A program, ready to run. Clones share it.
#[derive(Clone, Debug)]
pub struct Script {
    program: Arc<Program>,
    /// For each object, the code of each routine.
    code: Arc<Vec<Vec<code::Code>>>,
    /// The steps that one event may take.
    pub step_limit: u64,
}

impl Script {
    /// Prepares a program.
    pub fn new(program: Arc<Program>) -> Self {
        let objects = program.objects.iter();
        let code =
            objects.map(|object| object.routines.iter().map(code::translate).collect()).collect();
        Self { program, code: Arc::new(code), step_limit: DEFAULT_STEP_LIMIT }
    }

    /// The program.
    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }
}
