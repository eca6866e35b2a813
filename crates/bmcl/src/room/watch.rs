//! The interpreter under a debugger: it counts statements, and can stop before any.

use opsmith_base::Diagnostic;

use crate::brain::{Brain, Interpreter};
use crate::codes;
use crate::interface::EventId;
use crate::situation::{Response, Situation};
use crate::vm::{Host, Instance, Script};

/// The steps after which a run is given up, so that none keeps a user waiting for long.
const MAX_STEPS: u64 = 4_000_000;

/// The last event that an instance did not ignore.
#[derive(Clone, Debug)]
pub struct Transition {
    /// The event.
    pub event: EventId,
    /// The instance's state when it came.
    pub from: Situation,
}

/// A [`Brain`] that a debugger can look into.
#[derive(Clone, Debug)]
pub struct Watcher {
    interpreter: Interpreter,
    /// By instance.
    transitions: Vec<Option<Transition>>,
    steps: u64,
    /// The source offset of each statement that has started since this was emptied.
    pub(super) statements: Vec<u32>,
    /// The length of `statements` at which to stop. The room's play then ends with an error, and
    /// leaves everything as it is.
    pub(super) stop_at: Option<usize>,
    paused: Option<usize>,
}

impl Watcher {
    pub(super) fn new(mut script: Script) -> Self {
        script.step_limit = script.step_limit.min(MAX_STEPS / 2);
        Self {
            interpreter: Interpreter::new(script),
            transitions: Vec::new(),
            steps: 0,
            statements: Vec::new(),
            stop_at: None,
            paused: None,
        }
    }

    /// An instance's script.
    pub fn instance(&self, instance: usize) -> &Instance {
        &self.interpreter.instances[instance]
    }

    /// The instance that is stopped in the middle of an event.
    pub fn paused(&self) -> Option<usize> {
        self.paused
    }

    /// The event that an instance is handling, or else the last that it handled.
    pub fn transition(&self, instance: usize) -> Option<&Transition> {
        self.transitions[instance].as_ref()
    }
}

impl Brain for Watcher {
    fn spawn(&mut self, object: usize) {
        self.interpreter.spawn(object);
        self.transitions.push(None);
    }

    fn raise(
        &mut self,
        instance: usize,
        event: EventId,
        host: &mut dyn Host,
    ) -> Result<(), Diagnostic> {
        let running = &mut self.interpreter.instances[instance];
        if running.situation().response(running.object(), event) != Response::Ignore {
            let from = running.situation().clone();
            self.transitions[instance] = Some(Transition { event, from });
        }
        running.begin(event, host);
        loop {
            if let Some(offset) = running.starting_statement() {
                if self.stop_at == Some(self.statements.len()) {
                    self.paused = Some(instance);
                    return Err(Diagnostic::error(codes::RUNAWAY, "stopped by the debugger"));
                }
                self.statements.push(offset);
            }
            if !running.step(host)? {
                break;
            }
        }
        self.steps += running.steps() + 1;
        if self.steps > MAX_STEPS {
            let message = format!("the recording ends here, after more than {MAX_STEPS} steps");
            return Err(Diagnostic::error(codes::RUNAWAY, message));
        }
        Ok(())
    }

    fn field(&self, instance: usize, field: u32) -> i32 {
        self.interpreter.field(instance, field)
    }

    fn set_field(&mut self, instance: usize, field: u32, value: i32) {
        self.interpreter.set_field(instance, field, value);
    }

    fn variables(&self, instance: usize) -> Vec<i32> {
        self.interpreter.variables(instance)
    }

    fn state(&self, instance: usize) -> String {
        self.interpreter.state(instance)
    }

    fn work(&self) -> u64 {
        self.steps
    }
}
