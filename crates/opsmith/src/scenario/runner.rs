//! Runs the steps of one test, in any language.

use std::time::{Duration, Instant};

use opsmith_base::{Diagnostic, Diagnostics, Severity, Span};

use super::drivers::{self, Driver, Launch, Log};
use super::format::{Action, Step, Test};
use super::options::Options;
use super::output::Output;
use super::{Scenario, span_of};
use crate::Project;
use crate::project::folder_of;

/// How a test went.
#[derive(Clone, Debug)]
pub struct TestResult {
    /// The test's name.
    pub name: String,
    /// The line of the scenario that names it.
    pub line: u32,
    /// Unmet expectations, and the script's errors and warnings.
    pub diagnostics: Diagnostics,
    /// How long it took.
    pub time: Duration,
}

impl TestResult {
    /// Whether every expectation was met, and the script met no error.
    pub fn has_passed(&self) -> bool {
        !self.diagnostics.has_errors()
    }
}

pub fn run(scenario: &Scenario, test: &Test, project: &Project) -> TestResult {
    let started = Instant::now();
    let mut run = Run { scenario, test, tick: 0, log: Log::default(), found: Default::default() };
    if let Some(mut driver) = run.start(project) {
        run.play(&mut *driver);
    }
    TestResult {
        name: test.name.get_ref().clone(),
        line: scenario.file.line(span_of(&test.name).start),
        diagnostics: run.found,
        time: started.elapsed(),
    }
}

struct Run<'a> {
    scenario: &'a Scenario,
    test: &'a Test,
    tick: u64,
    log: Log,
    found: Diagnostics,
}

impl<'a> Run<'a> {
    fn steps(&self) -> impl Iterator<Item = &'a Step> + use<'a> {
        self.scenario.document.setup.iter().chain(&self.test.steps)
    }

    fn start(&mut self, project: &Project) -> Option<Box<dyn Driver>> {
        let Scenario { path, file, document } = self.scenario;
        let launch = Launch {
            project,
            folder: folder_of(path),
            options: Options::new(file, [&self.test.options, &document.options]),
            wants_output: self.steps().any(Step::checks_output),
            log: &mut self.log,
        };
        let started = drivers::start(document.script.get_ref(), launch);
        let driver = started.map_err(|errors| self.log.problems.extend(errors.0)).ok();
        let script = span_of(&document.script);
        for problem in std::mem::take(&mut self.log.problems) {
            let has_place = !problem.labels.is_empty();
            self.found.push(if has_place { problem } else { problem.at(file, script) });
        }
        driver.filter(|_| !self.found.has_errors())
    }

    /// Stops after the first step that fails, as the later ones build on it.
    fn play(&mut self, driver: &mut dyn Driver) {
        for step in self.steps() {
            self.play_step(driver, step);
            if self.found.has_errors() {
                return;
            }
            if step.checks_output() {
                self.log.output = Output::default();
            }
        }
        driver.finish(&mut self.log);
        self.report(span_of(&self.test.name), "at the end of this test");
    }

    /// Unmet expectations that stand together are all reported; nothing else follows an error.
    fn play_step(&mut self, driver: &mut dyn Driver, step: &Step) {
        for (span, action) in &step.0 {
            let is_event = matches!(action, Action::Set(..) | Action::Call(_) | Action::Ticks(_));
            if is_event && self.found.has_errors() {
                return;
            }
            let failure = self.perform(driver, action).err();
            self.log.problems.extend(failure);
            self.report(*span, "during this step");
            if is_event && self.found.has_errors() {
                return;
            }
        }
    }

    fn perform(&mut self, driver: &mut dyn Driver, action: &Action) -> Result<(), Diagnostic> {
        let log = &mut self.log;
        match action {
            Action::Set(name, value) => driver.set(name, value, log),
            Action::Call(call) => driver.call(call, log),
            Action::Ticks(ticks) => {
                self.tick += u64::from(*ticks);
                driver.advance(*ticks, log)
            }
            Action::Expect(name, expected) => match driver.read(name, log)? {
                found if expected.is_met_by(&found) => Ok(()),
                found => {
                    let message = format!("`{name}`: expected {expected}, found {found}");
                    Err(Diagnostic::error("expectation", message))
                }
            },
            Action::Output(pattern) => log.output.expect(pattern),
            Action::NoOutput(pattern) => log.output.forbid(pattern),
        }
    }

    /// Gives the new problems a place in the scenario. A warning that has a place in the script is
    /// left as it is, so that it is the same in every test.
    fn report(&mut self, span: Span, when: &str) {
        let (file, name) = (&self.scenario.file, self.test.name.get_ref());
        for problem in std::mem::take(&mut self.log.problems) {
            self.found.push(match (problem.labels.is_empty(), problem.severity) {
                (true, _) => {
                    problem.label(file, span, format!("in {name:?}, at tick {}", self.tick))
                }
                (false, Severity::Error) => problem.label(file, span, when),
                (false, _) => problem,
            });
        }
    }
}
