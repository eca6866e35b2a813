//! `opsmith lint`.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use opsmith::base::{Diagnostic, Severity, Span};
use opsmith::inputs::Input;
use opsmith::lint::{self, sarif};
use opsmith::toolchain::ASSUMED_TARGET;
use opsmith::{Form, Job, Project};

use super::rewrite::rewrite;
use crate::arguments::Shared;
use crate::console::{self, Output};
use crate::report::{Report, Reporter, Status};

#[derive(clap::Args)]
pub struct Lint {
    /// Source or compiled files, or folders; `-` is standard input
    #[arg(required_unless_present = "explain", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write SARIF 2.1.0 to standard output
    #[arg(long, conflicts_with = "json")]
    ci: bool,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// First make the fixes that cannot change what a script does
    #[arg(long)]
    fix: bool,
    /// Say what a rule finds, with a bad and a good example
    #[arg(long, value_name = "RULE", conflicts_with_all = ["paths", "ci", "strict", "fix"])]
    explain: Option<String>,
}

impl Lint {
    pub fn run(&self, shared: &Shared) -> Result<Status> {
        if let Some(id) = &self.explain {
            return explain(id, shared);
        }
        anyhow::ensure!(
            !(self.fix && self.ci && self.paths.iter().any(|path| path.as_os_str() == "-")),
            "the fixed source and the SARIF cannot both go to standard output"
        );
        let found = shared.find(&self.paths, &[Form::Source, Form::Compiled], &[Form::Listing]);
        let mut log = self.ci.then(|| std::env::current_dir().map(sarif::Log::new)).transpose()?;
        for (path, problem) in &found.problems {
            log.iter_mut().for_each(|log| log.add(None, path, problem));
        }
        let (mut reporter, project) = (Reporter::new(shared, "passed"), shared.project());
        let inputs = without_built(reporter.accept(found)?, &self.paths, &project);

        // A header's findings come with every file that includes it, and are shown with the first.
        let mut shown = HashSet::new();
        let work = |input: &Input| self.lint(input, &project, shared);
        let settle = |input: &Input, report: &mut Report| {
            let findings = std::mem::take(&mut report.diagnostics).into_iter();
            let is_new =
                |finding: &Diagnostic| key(finding, input).is_none_or(|key| shown.insert(key));
            report.diagnostics = findings.filter(is_new).collect();
            for finding in report.diagnostics.iter().filter(|it| it.code != ASSUMED_TARGET) {
                log.iter_mut().for_each(|log| log.add(Some(input.language), &input.path, finding));
            }
        };
        reporter.each_settled(&inputs, work, settle)?;
        log.map(print_sarif).transpose()?;
        Ok(reporter.finish())
    }

    fn lint(&self, input: &Input, project: &Project, shared: &Shared) -> Report {
        Report::of(input, project, |job, report| {
            let fixed = (self.fix && input.form == Form::Source).then(|| fix(input, job, report));
            let job = fixed.as_ref().and_then(Option::as_ref).unwrap_or(job);
            let mut findings = lint::check(input.language, job, input.form);
            if input.form == Form::Compiled {
                findings.extend(input.language.assumption(job));
            }
            findings.retain(|finding| !shared.quiet || finding.severity > Severity::Info);
            let failing = if self.strict { Severity::Warning } else { Severity::Error };
            report.failed = findings.iter().any(|finding| finding.severity >= failing);
            report.diagnostics =
                std::mem::take(&mut report.diagnostics).into_iter().chain(findings).collect();
            report.target = job.target();
        })
    }
}

/// Saves a source with its safe fixes, and gives the job on what was saved.
fn fix<'a>(input: &Input, job: &Job<'a>, report: &mut Report) -> Option<Job<'a>> {
    let Some(lint::Fixed { text, count }) = lint::fix(input.language, job) else {
        report.text = if input.is_standard_input() { job.bytes.clone() } else { Vec::new() };
        return None;
    };
    rewrite(input, job, &text, report).then(|| {
        report.counts.push(("fixed", count));
        job.with_bytes(text)
    })
}

/// Leaves out the compiled files of a folder whose source is beside them, since the source has the
/// same findings at better places.
fn without_built(mut inputs: Vec<Input>, named: &[PathBuf], project: &Project) -> Vec<Input> {
    let sources = inputs.iter().filter(|input| input.form == Form::Source);
    let built =
        |input: &Input| project.find_file(&input.language.path_as(&input.path, Form::Compiled)?);
    let mut built: HashSet<PathBuf> = sources.filter_map(built).collect();
    for path in named {
        built.remove(path);
    }
    inputs.retain(|input| !built.contains(&input.path));
    inputs
}

/// What tells a finding from the rest, if several inputs can have it.
fn key(finding: &Diagnostic, input: &Input) -> Option<(String, Span, String)> {
    if finding.code == ASSUMED_TARGET {
        return Some((String::new(), Span::default(), finding.message.clone()));
    }
    let label =
        finding.labels.first().filter(|label| *label.file.name() != *input.path.as_os_str())?;
    Some((label.file.name().to_owned(), label.span, finding.message.clone()))
}

fn print_sarif(log: sarif::Log) -> Result<()> {
    if log.left_out() > 0 {
        let (most, rest) = (sarif::MAX_RESULTS, log.left_out());
        console::note(format_args!(
            "GitHub takes {most} results, so the {rest} least severe are left out"
        ));
    }
    Ok(Output::new(true).print(format!("{:#}\n", log.finish()).as_bytes())?)
}

fn explain(id: &str, shared: &Shared) -> Result<Status> {
    let mut rules = lint::rules_named(id).map_err(|message| anyhow!(message))?;
    rules.retain(|(language, _)| shared.lang.is_none_or(|named| named.name() == language.name()));
    anyhow::ensure!(!rules.is_empty(), "`{id}` is a rule of another language");
    let texts: Vec<_> =
        rules.into_iter().map(|(language, rule)| lint::explain(language, rule)).collect();
    Output::default().print(texts.join("\n").as_bytes())?;
    Ok(Status::Fine)
}
