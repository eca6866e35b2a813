//! What the runner asks of each language's machine.

mod bmcl;
mod bos;
mod bwl;
mod torque;

use std::path::Path;

use opsmith_base::schedule::ScheduledCall;
use opsmith_base::suggest::nearest;
use opsmith_base::{Diagnostic, Outcome};

use super::mistake;
use super::options::Options;
use super::output::Output;
use super::value::Value;
use crate::settings::parse_target;
use crate::{Form, Job, Project, Toolchain, languages};

/// A running script. An error with no place is shown at the step that caused it.
pub trait Driver {
    /// Changes a part of the state.
    fn set(&mut self, name: &str, value: &Value, log: &mut Log) -> Result<(), Diagnostic>;

    /// Calls a function or raises an event.
    fn call(&mut self, call: &str, log: &mut Log) -> Result<(), Diagnostic>;

    /// Runs the clock.
    fn advance(&mut self, ticks: u32, log: &mut Log) -> Result<(), Diagnostic>;

    /// Reads a part of the state.
    fn read(&mut self, name: &str, log: &mut Log) -> Result<Value, Diagnostic>;

    /// Reports what shows only when a run is over.
    fn finish(&mut self, _log: &mut Log) {}
}

/// What a script has put out, and the problems that it has met.
#[derive(Default)]
pub struct Log {
    pub output: Output,
    pub problems: Vec<Diagnostic>,
}

/// All that a driver needs to start.
pub struct Launch<'a> {
    pub project: &'a Project,
    /// The scenario's folder.
    pub folder: &'a Path,
    pub options: Options<'a>,
    /// Whether the test looks at output; if not, a machine runs faster without a trace.
    pub wants_output: bool,
    pub log: &'a mut Log,
}

/// The errors that keep a script from starting.
pub struct Refusal(pub Vec<Diagnostic>);

impl From<Diagnostic> for Refusal {
    fn from(error: Diagnostic) -> Self {
        Self(vec![error])
    }
}

type Started = Result<Box<dyn Driver>, Refusal>;

/// Loads a script, and brings it to tick 0.
pub fn start(script: &str, mut launch: Launch) -> Started {
    let (mut job, language, form) = launch.open(script)?;
    if !language.targets().is_empty() {
        let target = launch.options.checked("target", |name: String| parse_target(&name))?;
        job.configured.target = target.or(job.configured.target);
    }
    let start = match language.name() {
        "bos" => bos::start,
        "bmcl" => bmcl::start,
        "bwl" => bwl::start,
        "torque" => torque::start,
        other => return Err(mistake(format!("{other} has no machine")).into()),
    };
    let driver = start(&job, form, &mut launch)?;
    launch.options.finish()?;
    Ok(driver)
}

impl<'a> Launch<'a> {
    /// A file that the scenario names.
    fn open(&self, name: &str) -> Result<(Job<'a>, &'static dyn Toolchain, Form), Diagnostic> {
        let written = self.folder.join(name);
        let found = Path::new(name).is_relative().then(|| self.project.find(self.folder, name));
        let path = found.flatten().unwrap_or(written);
        let (language, form) = languages::of_path(&path)
            .ok_or_else(|| mistake(format!("cannot tell the language of {name}")))?;
        Ok((self.project.open(&path)?, language, form))
    }
}

/// The result of compiling. Its warnings are left to `compile`.
fn built<T>(outcome: Outcome<T>) -> Result<T, Refusal> {
    outcome.into_result().map_err(|errors| Refusal(errors.to_vec()))
}

/// The parts of a machine's state, by name. Of two with one name the first counts.
type State = Vec<(String, Value)>;

fn look_up(name: &str, state: State) -> Result<Value, Diagnostic> {
    let found = state.iter().find(|(known, _)| known == name);
    found.map(|(_, value)| value.clone()).ok_or_else(|| {
        mistake(format!("the state has no `{name}`"))
            .suggest(nearest(name.as_bytes(), state.iter().map(|(known, _)| known)))
    })
}

fn integer(value: &Value) -> Result<i32, Diagnostic> {
    value.as_integer().ok_or_else(|| mistake(format!("{value} is not a 32-bit integer")))
}

/// Reads `NAME` or `NAME(ARGS)`, with integers for arguments.
fn parse_call(text: &str) -> Result<(String, Vec<i32>), Diagnostic> {
    let call = text.parse::<ScheduledCall>().ok().filter(|_| !text.contains('@'));
    let call = call.ok_or_else(|| mistake(format!("`{text}` is not of the form NAME(ARGS)")))?;
    let arguments = call.integers().map_err(mistake)?;
    Ok((call.name, arguments))
}
