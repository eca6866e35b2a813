//! Follows one tick of the machine statement by statement, and can freeze it before any of them.

use std::sync::Arc;

use super::View;
use crate::code::Action;
use crate::{Fault, Program, Record, Simulation};

/// Bounds what a loop that never yields leaves behind.
const MAX_STATEMENTS_IN_A_TICK: usize = 50_000;

#[derive(Clone, Debug, Default)]
pub struct Watch {
    /// For each step, the address of the statement that it begins.
    starts: Arc<[Option<u32>]>,
    /// The number of statements after which the machine is frozen.
    limit: Option<usize>,
    /// The slot of the thread that was frozen, its statement, and the pieces' clock by then.
    frozen: Option<(usize, u32, u32)>,
    pub statements: Vec<u32>,
    pub records: Vec<Record>,
    /// For each record, the statement of the tick that made it.
    pub record_steps: Vec<u32>,
    pub faults: Vec<(u32, Fault)>,
}

impl Watch {
    pub fn new(program: &Program) -> Self {
        let mut starts = Vec::with_capacity(program.code.steps.len());
        let mut latest = None;
        for (step, site) in program.code.steps.iter().zip(&program.code.sites) {
            let start = program.statement_start(site.address);
            starts.push(match step.action {
                // Passing over declarations, a stop finds the parameters in their slots.
                Action::Allocate => None,
                // The loop's test has been moved here.
                Action::Repeat { body, .. } => starts[body as usize - 1],
                _ => start.filter(|_| std::mem::replace(&mut latest, start) != start),
            });
        }
        Self { starts: starts.into(), ..Self::default() }
    }

    pub fn stops(&self) -> Vec<u32> {
        let mut stops: Vec<_> = self.starts.iter().flatten().copied().collect();
        stops.sort_unstable();
        stops.dedup();
        stops
    }

    pub fn freezing_after(&self, statements: u32) -> Self {
        Self { limit: Some(statements as usize), ..self.clone() }
    }

    /// Watches a tick. The machine looks for a watch only while it traces, so plain runs pay nothing.
    pub fn run(self, simulation: &mut Simulation, tick: u32) -> Self {
        let state = &mut simulation.unit.state;
        (state.watch, state.trace) = (Some(Box::new(self)), Some(Vec::new()));
        simulation.run_until(tick);
        let state = &mut simulation.unit.state;
        let records = state.trace.take().unwrap_or_default();
        Self { records, ..*state.watch.take().unwrap_or_default() }
    }

    /// The view of a simulation that this has watched.
    pub fn view(self, mut simulation: Simulation) -> View {
        let Some((slot, statement, clock)) = self.frozen else {
            return View::between_ticks(simulation);
        };
        simulation.unit.state.clock = clock;
        View { simulation, running: Some((slot, statement)) }
    }

    /// Hears that a step is about to run. Tells whether the machine must freeze instead.
    pub fn freezes_before(&mut self, step: usize, slot: usize, clock: u32) -> bool {
        let Some(statement) = self.starts[step] else { return false };
        if self.limit == Some(self.statements.len()) {
            self.frozen = Some((slot, statement, clock));
        } else if self.statements.len() < MAX_STATEMENTS_IN_A_TICK {
            self.statements.push(statement);
        }
        self.frozen.is_some()
    }

    pub fn note_record(&mut self) {
        self.record_steps.push(self.present());
    }

    pub fn note_fault(&mut self, fault: Fault) {
        self.faults.push((self.present(), fault));
    }

    fn present(&self) -> u32 {
        self.statements.len().saturating_sub(1) as u32
    }
}
