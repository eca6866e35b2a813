//! Plays a run from one rest to the next, to record it or to find a point in it.

use std::sync::Arc;
use std::time::Duration;

use bstr::BString;
use opsmith_base::{Diagnostic, SourceFile};

use super::tape::{LineKind, Tape};
use crate::console::Entry;
use crate::{GameCall, Host, Machine, Script, Stop, Stream, TICK_MILLISECONDS};

/// What the user typed, which is part of the run from then on.
#[derive(Clone, Debug)]
pub struct Input {
    pub entry: Entry,
    pub tick: u32,
    /// Whether it was typed at a rest, where it stays when an edit shifts the points.
    pub is_at_rest: bool,
    /// The point at which it runs.
    pub start: usize,
    /// The point at which it is done.
    pub end: usize,
}

/// How far a run has got.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    pub is_loaded: bool,
    pub tick: u32,
    /// The next point.
    pub point: usize,
    /// The index of the next input.
    pub input: usize,
}

pub enum Purpose<'a> {
    Record(&'a mut Tape),
    /// Only to move on.
    Pass,
    /// To copy the machine at a point, and stop.
    Find(usize, &'a mut Option<Machine>),
}

/// The host of a recording's machine.
pub struct Replay<'a> {
    pub files: &'a mut dyn Host,
    pub inputs: &'a mut [Input],
    pub progress: &'a mut Progress,
    pub purpose: Purpose<'a>,
}

impl Replay<'_> {
    /// Does the next thing from outside: it loads the script, runs an input, or plays a tick.
    pub fn proceed(&mut self, machine: &mut Machine, script: &Script) {
        if !std::mem::replace(&mut self.progress.is_loaded, true) {
            let outcome = machine.run(self, script);
            return self.report(machine, outcome);
        }
        self.pass_point(machine);
        let tick = self.progress.tick;
        if !self.run_input_if(machine, |input| input.is_at_rest && input.tick == tick) {
            self.progress.tick += 1;
            let end = u64::from(self.progress.tick) * TICK_MILLISECONDS;
            let outcome = machine.advance(self, end.saturating_sub(machine.time()));
            self.report(machine, outcome);
            if let Purpose::Record(tape) = &mut self.purpose {
                tape.tick_starts.push(self.progress.point as u32);
            }
        }
    }

    fn pass_point(&mut self, machine: &mut Machine) {
        match &mut self.purpose {
            Purpose::Record(tape) => tape.note_point(machine),
            Purpose::Find(point, found) if *point == self.progress.point => {
                **found = Some(machine.clone());
            }
            Purpose::Find(..) | Purpose::Pass => {}
        }
        self.progress.point += 1;
    }

    fn is_found(&self) -> bool {
        matches!(self.purpose, Purpose::Find(_, Some(_)))
    }

    fn run_input_if(&mut self, machine: &mut Machine, is_due: impl Fn(&Input) -> bool) -> bool {
        let index = self.progress.input;
        let Some(input) = self.inputs.get_mut(index).filter(|input| is_due(input)) else {
            return false;
        };
        self.progress.input += 1;
        input.start = self.progress.point - 1;
        let entry = input.entry.clone();
        if let (Purpose::Record(tape), Entry::Statements(code) | Entry::Expression(code)) =
            (&mut self.purpose, &entry)
        {
            tape.note_line(LineKind::Typed, code.as_bytes());
        }
        let outcome = entry.run(machine, self);
        self.report(machine, outcome);
        if !self.is_found() {
            self.inputs[index].end = self.progress.point;
        }
        true
    }

    /// The run goes on after an error, as a console does. After `quit`, no event is left to run.
    fn report(&mut self, machine: &mut Machine, outcome: Result<(), Stop>) {
        match outcome {
            Ok(()) => {}
            Err(Stop::Quit) => machine.events.retain_owners(|_| false),
            Err(Stop::Error(errors)) => errors.into_iter().for_each(|error| self.warn(error)),
        }
    }
}

impl Host for Replay<'_> {
    fn print(&mut self, stream: Stream, line: &[u8]) {
        if let Purpose::Record(tape) = &mut self.purpose {
            tape.note_line(LineKind::Printed(stream), line);
        }
    }

    fn warn(&mut self, warning: Diagnostic) {
        if let Purpose::Record(tape) = &mut self.purpose {
            tape.note_report(&warning);
        }
    }

    fn call(&mut self, call: &GameCall) -> Option<BString> {
        self.files.call(call)
    }

    fn read_file(&mut self, path: &str) -> Option<Vec<u8>> {
        self.files.read_file(path)
    }

    fn file_time(&mut self, path: &str) -> Option<Duration> {
        self.files.file_time(path)
    }

    fn file_paths(&mut self) -> Vec<String> {
        self.files.file_paths()
    }

    fn shown_source(&mut self, path: &str) -> Option<Arc<SourceFile>> {
        self.files.shown_source(path)
    }

    /// After an input, the same statement is a point again.
    fn before_statement(&mut self, machine: &mut Machine) {
        loop {
            let point = self.progress.point;
            self.pass_point(machine);
            if self.is_found() {
                return machine.budget.quit();
            }
            if !self.run_input_if(machine, |input| !input.is_at_rest && input.start == point) {
                return;
            }
        }
    }
}
