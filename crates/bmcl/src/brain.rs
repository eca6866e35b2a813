//! What runs the scripts of many instances: the interpreter here, or compiled code in `machine`.

use opsmith_base::Diagnostic;

use crate::interface::EventId;
use crate::vm::{Host, Instance, Script};

/// Runs instances, which are numbered from 0 in the order of their creation.
pub trait Brain {
    /// Creates an instance of the program's object with this index. It gets no event yet.
    fn spawn(&mut self, object: usize);

    /// Raises an event, and runs until control goes back to the game.
    fn raise(
        &mut self,
        instance: usize,
        event: EventId,
        host: &mut dyn Host,
    ) -> Result<(), Diagnostic>;

    /// The value of one of the interface's fields.
    fn field(&self, instance: usize, field: u32) -> i32;

    /// Changes one of the interface's fields.
    fn set_field(&mut self, instance: usize, field: u32, value: i32);

    /// The values of the object's variables.
    fn variables(&self, instance: usize) -> Vec<i32>;

    /// The instance's state, in words.
    fn state(&self, instance: usize) -> String;

    /// The steps or instructions that all events have taken.
    fn work(&self) -> u64;
}

/// The interpreter, as a [`Brain`].
#[derive(Clone, Debug)]
pub struct Interpreter {
    /// The instances.
    pub instances: Vec<Instance>,
    script: Script,
    steps: u64,
}

impl Interpreter {
    /// An interpreter with no instances.
    pub fn new(script: Script) -> Self {
        Self { instances: Vec::new(), script, steps: 0 }
    }
}

impl Brain for Interpreter {
    fn spawn(&mut self, object: usize) {
        self.instances.push(Instance::new(&self.script, object));
    }

    fn raise(
        &mut self,
        instance: usize,
        event: EventId,
        host: &mut dyn Host,
    ) -> Result<(), Diagnostic> {
        let outcome = self.instances[instance].raise(event, host);
        self.steps += self.instances[instance].steps();
        outcome
    }

    fn field(&self, instance: usize, field: u32) -> i32 {
        self.instances[instance].fields[field as usize]
    }

    fn set_field(&mut self, instance: usize, field: u32, value: i32) {
        self.instances[instance].fields[field as usize] = value;
    }

    fn variables(&self, instance: usize) -> Vec<i32> {
        self.instances[instance].variables.clone()
    }

    fn state(&self, instance: usize) -> String {
        let instance = &self.instances[instance];
        instance.situation().describe(self.script.program(), instance.object())
    }

    fn work(&self) -> u64 {
        self.steps
    }
}
