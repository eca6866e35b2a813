//! A TorqueScript console. Names are expressions, and the output is all that scripts print.

use bstr::{BString, ByteSlice};
use opsmith_base::{Diagnostic, Severity};
use opsmith_torque_vm::{INPUT_NAME, Options, Stop, Stream, TICK_MILLISECONDS};

use super::{Driver, Launch, Log, Started, Value, mistake};
use crate::languages::torque::run::{Session, random_seed};
use crate::{Form, Job};

pub fn start(job: &Job, form: Form, launch: &mut Launch) -> Started {
    let defaults = Options::default();
    let options = Options {
        seed: launch.options.get("seed")?.map_or(defaults.seed, random_seed),
        stand_in_for_all: launch.options.get("stand_in")?.unwrap_or(false),
        ..defaults
    };
    let mut session = Session::new(job, form, None, options, Log::default())?;
    session.logged(launch.log, |session| session.run(job, form))?;
    Ok(Box::new(session))
}

impl opsmith_torque_vm::Host for Log {
    fn print(&mut self, _: Stream, text: &[u8]) {
        text.split_str("\n").for_each(|line| self.output.push(line.to_str_lossy().into_owned()));
    }

    fn warn(&mut self, warning: Diagnostic) {
        self.problems.push(placed(warning));
    }
}

/// A problem in the scenario's own text, such as a misspelt function, is an error at its step.
fn placed(mut problem: Diagnostic) -> Diagnostic {
    if problem.labels.first().is_some_and(|label| label.file.name() == INPUT_NAME) {
        problem.labels.clear();
        problem.severity = Severity::Error;
    }
    problem
}

impl Session<Log> {
    /// Lends the log to the machine for some work.
    fn logged<T>(
        &mut self,
        log: &mut Log,
        work: impl FnOnce(&mut Self) -> Result<T, Stop>,
    ) -> Result<T, Diagnostic> {
        std::mem::swap(log, &mut self.host.console);
        let result = work(self);
        std::mem::swap(log, &mut self.host.console);
        result.map_err(|stop| {
            let mut errors = match stop {
                Stop::Error(errors) => errors.into_iter().map(placed).collect(),
                Stop::Quit => Vec::new(),
            };
            let last = errors.pop();
            log.problems.extend(errors);
            last.unwrap_or_else(|| mistake("the script called `quit`"))
        })
    }

    fn execute(&mut self, statements: &str, log: &mut Log) -> Result<BString, Diagnostic> {
        self.logged(log, |Self { machine, host }| machine.execute(host, statements))
    }
}

impl Driver for Session<Log> {
    fn set(&mut self, name: &str, value: &Value, log: &mut Log) -> Result<(), Diagnostic> {
        let text = value.as_text().replace('\\', "\\\\").replace('"', "\\\"");
        let text = text.replace('\n', "\\n").replace('\r', "\\r");
        self.execute(&format!("{name} = \"{text}\";"), log).map(drop)
    }

    /// The last semicolon may be left out.
    fn call(&mut self, call: &str, log: &mut Log) -> Result<(), Diagnostic> {
        let end = if call.trim_end().ends_with([';', '}']) { "" } else { ";" };
        self.execute(&format!("{call}{end}"), log).map(drop)
    }

    fn advance(&mut self, ticks: u32, log: &mut Log) -> Result<(), Diagnostic> {
        let milliseconds = u64::from(ticks) * TICK_MILLISECONDS;
        self.logged(log, |Self { machine, host }| machine.advance(host, milliseconds))
    }

    fn read(&mut self, name: &str, log: &mut Log) -> Result<Value, Diagnostic> {
        let text = self.logged(log, |Self { machine, host }| machine.evaluate(host, name))?;
        Ok(Value::text(text.to_str_lossy()))
    }
}
