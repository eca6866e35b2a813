//! The stack machine. It is deterministic, cheap to copy, and reaches the game only through a
//! [`Host`].

mod execute;
mod fault;
mod stack;

use std::sync::Arc;

pub(crate) use fault::certain_fault;
pub use fault::{Fault, FaultInfo, FaultKind};

use self::stack::Stack;
use crate::limits::BUDGET;
use crate::locale::Text;
use crate::program::Program;
use crate::vocabulary::{Builtin, Direction, Reserved, SPEED};

/// Something that a program tells the ship to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// `MOVE`, with the value of the variable `speed` if the program has set it.
    Move(Direction, Option<f64>),
    /// `SHOOT`
    Shoot,
    /// `SHIELD`
    Shield,
}

/// The game, as the machine sees it.
pub trait Host {
    /// The value of a reserved variable.
    fn read(&self, variable: Reserved) -> f64;

    /// The result of a built-in that is not plain arithmetic.
    fn call(&mut self, builtin: Builtin, arguments: &[f64]) -> f64;

    /// Takes an order from the instruction at `address`.
    fn act(&mut self, action: Action, address: usize);
}

/// What the machine is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    /// It has instructions to run.
    Running,
    /// It met `WAIT`, and goes on in this many ticks.
    Waiting(u32),
    /// It met `HALT`, and starts again in this many ticks.
    Halted(u32),
    /// It met an error, and runs no more.
    Faulted(Fault),
}

impl Status {
    /// One word for the status.
    pub fn label(self) -> Text {
        match self {
            Self::Running => Text::new("running", "ejecutando"),
            Self::Waiting(_) => Text::new("waiting", "esperando"),
            Self::Halted(_) => Text::new("halted", "detenida"),
            Self::Faulted(_) => Text::new("error", "error"),
        }
    }
}

/// A `REPEAT` that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Loop {
    /// The turns left, the present one included.
    pub remaining: u32,
    /// The address of the body's first instruction.
    pub body: usize,
}

/// What one step did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// The address of the instruction that ran; `None` if the machine rested.
    pub executed: Option<usize>,
    /// Whether the machine has done all that it will do in this tick.
    pub ends_tick: bool,
}

/// A program and the state of its run.
#[derive(Clone, Debug)]
pub struct Machine {
    program: Arc<Program>,
    state: State,
}

#[derive(Clone, Debug)]
struct State {
    counter: usize,
    stack: Stack,
    variables: Vec<Option<f64>>,
    speed_slot: Option<usize>,
    loops: Vec<Loop>,
    status: Status,
    is_mid_tick: bool,
    budget_used: u32,
    budgets_spent: u64,
    steps: u64,
    ticks: u64,
}

impl Machine {
    /// A machine that is about to run the first instruction of `program`.
    pub fn new(program: Arc<Program>) -> Self {
        let state = State {
            counter: 0,
            stack: Stack::default(),
            variables: vec![None; program.variables.len()],
            speed_slot: program.variables.iter().position(|name| name == SPEED),
            loops: Vec::new(),
            status: Status::Running,
            is_mid_tick: false,
            budget_used: 0,
            budgets_spent: 0,
            steps: 0,
            ticks: 0,
        };
        Self { program, state }
    }

    /// Runs until `WAIT`, `HALT`, an error or the end of the budget. If [`Self::step`] has begun
    /// a tick, this finishes that one.
    pub fn tick(&mut self, host: &mut impl Host) {
        self.run(host, BUDGET);
    }

    /// Runs one instruction, or rests for one tick.
    pub fn step(&mut self, host: &mut impl Host) -> Step {
        let executed = self.run(host, 1);
        Step { executed, ends_tick: !self.state.is_mid_tick }
    }

    /// Runs at most `most` instructions of a tick, and gives the address of the first.
    fn run(&mut self, host: &mut impl Host, most: u32) -> Option<usize> {
        let state = &mut self.state;
        if !state.is_mid_tick {
            state.begin_tick();
        }
        if state.status != Status::Running {
            return None;
        }
        let first = state.counter;
        let count = state.execute(&self.program.code, host, most.min(BUDGET - state.budget_used));
        state.budget_used += count;
        state.steps += u64::from(count);
        let has_more = state.status == Status::Running;
        state.is_mid_tick = has_more && state.budget_used < BUDGET;
        state.budgets_spent += u64::from(has_more && !state.is_mid_tick);
        Some(first)
    }

    /// The program.
    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// The address of the next instruction to run. After an error, that of the failed one.
    pub fn program_counter(&self) -> usize {
        self.state.counter
    }

    /// The stack, with its top last.
    pub fn stack(&self) -> &[f64] {
        self.state.stack.values()
    }

    /// The value of each of [`Program::variables`]. One not yet set is `None`, and reads as 0.
    pub fn variables(&self) -> &[Option<f64>] {
        &self.state.variables
    }

    /// The stack of loops, with the innermost last.
    pub fn loops(&self) -> &[Loop] {
        &self.state.loops
    }

    /// What the machine is doing.
    pub fn status(&self) -> Status {
        self.state.status
    }

    /// The error that stopped the machine, if one did.
    pub fn fault(&self) -> Option<Fault> {
        match self.state.status {
            Status::Faulted(fault) => Some(fault),
            _ => None,
        }
    }

    /// Whether [`Self::step`] has begun a tick and not finished it.
    pub fn is_mid_tick(&self) -> bool {
        self.state.is_mid_tick
    }

    /// The instructions run in the present tick, or in the last if none is under way.
    pub fn budget_used(&self) -> u32 {
        self.state.budget_used
    }

    /// The number of ticks that ended because the budget ran out.
    pub fn budgets_spent(&self) -> u64 {
        self.state.budgets_spent
    }

    /// The instructions run in all.
    pub fn steps(&self) -> u64 {
        self.state.steps
    }

    /// The ticks begun.
    pub fn ticks(&self) -> u64 {
        self.state.ticks
    }
}

impl State {
    fn begin_tick(&mut self) {
        self.ticks += 1;
        self.budget_used = 0;
        self.status = match self.status {
            Status::Waiting(0 | 1) => Status::Running,
            Status::Waiting(ticks) => Status::Waiting(ticks - 1),
            Status::Halted(0 | 1) => {
                self.stack.depth = 0;
                self.loops.clear();
                self.variables.fill(None);
                Status::Running
            }
            Status::Halted(ticks) => Status::Halted(ticks - 1),
            unchanged => unchanged,
        };
    }
}
