//! What a verb says about each file, and about the batch.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use bstr::ByteSlice;
use indicatif::ProgressBar;
use opsmith::base::{Diagnostic, Diagnostics, Outcome, Severity};
use opsmith::files::UNREADABLE;
use opsmith::inputs::{Found, Input};
use opsmith::{Job, Project};
use serde_json::{Map, Value, json};

use crate::arguments::Shared;
use crate::console::{self, Output};

/// The exit status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Fine = 0,
    Problems = 1,
    WrongCall = 2,
}

/// The result for one file.
#[derive(Default)]
pub struct Report {
    pub path: PathBuf,
    pub target: Option<&'static str>,
    pub diagnostics: Diagnostics,
    /// Set when the file fails with no error, as when it differs from another.
    pub failed: bool,
    /// What goes to standard output; with `--json` it is the field `text`.
    pub text: Vec<u8>,
    /// Further fields for `--json`.
    pub fields: Map<String, Value>,
    /// Figures that the summary adds up.
    pub counts: Vec<(&'static str, usize)>,
}

impl Report {
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), ..Self::default() }
    }

    /// Reads an input and lets `work` fill in its report.
    pub fn of(input: &Input, project: &Project, work: impl FnOnce(&Job, &mut Self)) -> Self {
        let mut report = Self::new(&input.path);
        if let Some(job) = report.absorb(input.open(project)) {
            work(&job, &mut report);
            report.target = report.target.or(job.target());
        }
        report
    }

    /// Keeps the diagnostics of a step, and gives its value.
    pub fn absorb<T>(&mut self, step: impl Into<Outcome<T>>) -> Option<T> {
        self.diagnostics.absorb(step.into())
    }

    pub fn warnings(&self) -> usize {
        self.diagnostics.iter().filter(|found| found.severity == Severity::Warning).count()
    }

    pub fn status(&self) -> Status {
        if self.diagnostics.iter().any(|found| found.code == UNREADABLE) {
            Status::WrongCall
        } else if self.failed || self.diagnostics.has_errors() {
            Status::Problems
        } else {
            Status::Fine
        }
    }

    /// Lays the report out, on the thread that made it, and lets go of its sources.
    fn into_printed(self, shared: &Shared) -> Printed {
        let (status, warnings) = (self.status(), self.warnings());
        let errors = console::render(&self.path.to_string_lossy(), &self.diagnostics);
        let output = if shared.json { self.json_line() } else { self.text };
        Printed { status, warnings, target: self.target, counts: self.counts, output, errors }
    }

    fn json_line(&self) -> Vec<u8> {
        let mut line = json!({
            "path": self.path.to_string_lossy(),
            "ok": self.status() == Status::Fine,
        });
        if let Some(target) = self.target {
            line["target"] = target.into();
        }
        self.fields.iter().for_each(|(name, value)| line[name] = value.clone());
        self.counts.iter().for_each(|&(name, count)| line[name.replace(' ', "_")] = count.into());
        if !self.text.is_empty() {
            line["text"] = self.text.to_str_lossy().into();
        }
        line["diagnostics"] = self.diagnostics.iter().map(diagnostic_json).collect();
        format!("{line}\n").into_bytes()
    }
}

fn diagnostic_json(diagnostic: &Diagnostic) -> Value {
    let mut object = json!({
        "severity": diagnostic.severity.name(),
        "code": diagnostic.code,
        "message": diagnostic.message,
        "help": diagnostic.help,
    });
    if let Some(label) = diagnostic.labels.first() {
        object["file"] = label.file.name().into();
        object["line"] = label.position().line.into();
        object["column"] = label.position().column.into();
    }
    object
}

struct Printed {
    status: Status,
    warnings: usize,
    target: Option<&'static str>,
    counts: Vec<(&'static str, usize)>,
    output: Vec<u8>,
    errors: String,
}

/// Prints reports in order, and then the summary line.
pub struct Reporter<'a> {
    shared: &'a Shared,
    /// What the summary says of a file that is fine, such as "compiled".
    done: &'static str,
    status: Status,
    files: usize,
    fine: usize,
    warnings: usize,
    targets: BTreeSet<&'static str>,
    counts: Vec<(&'static str, usize)>,
    progress: Option<ProgressBar>,
    output: Output,
}

impl<'a> Reporter<'a> {
    pub fn new(shared: &'a Shared, done: &'static str) -> Self {
        Self {
            shared,
            done,
            status: Status::Fine,
            files: 0,
            fine: 0,
            warnings: 0,
            targets: BTreeSet::new(),
            counts: Vec::new(),
            progress: None,
            output: Output::new(true),
        }
    }

    /// Reports the paths that a search could not use, and gives the files that it found.
    pub fn accept(&mut self, found: Found) -> Result<Vec<Input>> {
        if found.inputs.is_empty() && found.problems.is_empty() {
            bail!("found no file that can be {}", self.done);
        }
        for (path, problem) in found.problems {
            let mut report = Report::new(&path);
            report.diagnostics.push(problem);
            self.add(report)?;
        }
        Ok(found.inputs)
    }

    /// Does `work` on every input that a search found, and ends the run.
    pub fn each_input(
        mut self,
        found: Found,
        project: &Project,
        work: impl Fn(&Input, &Job, &mut Report) + Sync,
    ) -> Result<Status> {
        let inputs = self.accept(found)?;
        self.each(&inputs, |input| Report::of(input, project, |job, out| work(input, job, out)))?;
        Ok(self.finish())
    }

    /// Does `work` on every item, on several threads, and prints the reports in order.
    pub fn each<T: Sync>(&mut self, items: &[T], work: impl Fn(&T) -> Report + Sync) -> Result<()> {
        let shared = self.shared;
        self.spread(items, |item| work(item).into_printed(shared), Self::print)
    }

    /// The same for items that each give several reports.
    pub fn each_group<T: Sync>(
        &mut self,
        items: &[T],
        work: impl Fn(&T) -> Vec<Report> + Sync,
    ) -> Result<()> {
        self.spread(items, work, |this, reports| {
            reports.into_iter().try_for_each(|one| this.add(one))
        })
    }

    /// As [`Self::each`], but `settle` first sees each report, in order.
    pub fn each_settled<T: Sync>(
        &mut self,
        items: &[T],
        work: impl Fn(&T) -> Report + Sync,
        mut settle: impl FnMut(&T, &mut Report),
    ) -> Result<()> {
        let mut in_order = items.iter();
        self.spread(items, work, |reporter, mut report| {
            in_order.next().inspect(|item| settle(item, &mut report));
            reporter.add(report)
        })
    }

    fn spread<T: Sync, R: Send>(
        &mut self,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
        mut take: impl FnMut(&mut Self, R) -> Result<()>,
    ) -> Result<()> {
        let is_watched = items.len() > 1 && !self.shared.quiet && io::stderr().is_terminal();
        let progress = is_watched.then(|| ProgressBar::new(items.len() as u64));
        self.progress = progress.clone();
        let work = |item: &T| {
            let result = work(item);
            progress.iter().for_each(|bar| bar.inc(1));
            result
        };
        let result =
            opsmith::batch::run(items, self.shared.jobs, work, |result| take(self, result));
        self.progress.take().inspect(ProgressBar::finish_and_clear);
        result
    }

    /// Prints one report.
    pub fn add(&mut self, report: Report) -> Result<()> {
        self.print(report.into_printed(self.shared))
    }

    fn print(&mut self, printed: Printed) -> Result<()> {
        self.tally(&printed);
        if printed.errors.is_empty() && printed.output.is_empty() {
            return Ok(());
        }
        let mut write = || {
            if !printed.errors.is_empty() {
                console::note(&printed.errors);
            }
            self.output.print(&printed.output)
        };
        Ok(match &self.progress {
            Some(bar) => bar.suspend(write),
            None => write(),
        }?)
    }

    fn tally(&mut self, printed: &Printed) {
        self.files += 1;
        self.fine += usize::from(printed.status == Status::Fine);
        self.warnings += printed.warnings;
        self.status = self.status.max(printed.status);
        self.targets.extend(printed.target);
        for &(name, count) in &printed.counts {
            match self.counts.iter_mut().find(|(known, _)| *known == name) {
                Some((_, total)) => *total += count,
                None => self.counts.push((name, count)),
            }
        }
    }

    /// Prints the summary line and gives the exit status.
    pub fn finish(self) -> Status {
        if self.shared.quiet {
            return self.status;
        }
        let plural = |count: usize| if count == 1 { "" } else { "s" };
        let Self { done, files, fine, warnings, .. } = self;
        let mut line = format!("{fine} of {files} file{} {done}", plural(files));
        if !self.targets.is_empty() {
            let targets = Vec::from_iter(self.targets);
            line += &format!(" (target{} {})", plural(targets.len()), targets.join(", "));
        }
        if warnings > 0 {
            line += &format!("; {warnings} warning{}", plural(warnings));
        }
        for (name, count) in self.counts.iter().filter(|(_, count)| *count > 0) {
            line += &format!("; {name}: {count}");
        }
        console::note(line);
        self.status
    }
}
