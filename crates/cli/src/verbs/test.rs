//! `opsmith test`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Result, ensure};
use opsmith::Project;
use opsmith::base::{Diagnostic, Diagnostics};
use opsmith::files::{Kind, UNSAFE_NAME, has_archive_name};
use opsmith::output::{self, Existing};
use opsmith::scenario::junit::{self, Suite};
use opsmith::scenario::{SUFFIX, Scenario, TestResult, is_scenario};
use serde_json::json;

use crate::arguments::Shared;
use crate::report::{Report, Reporter, Status};

#[derive(clap::Args)]
pub struct Test {
    /// Scenario files, or folders and archives to search for *.test.toml
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run only the tests whose names contain this
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE.xml")]
    junit: Option<PathBuf>,
}

/// A scenario file, or why a path cannot be searched.
type Entry = Result<PathBuf, (PathBuf, Diagnostic)>;

impl Test {
    pub fn run(&self, shared: &Shared) -> Result<Status> {
        // The name keeps a slip, such as `--junit *.test.toml`, from replacing someone's file.
        let is_xml =
            |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("xml"));
        ensure!(self.junit.as_deref().is_none_or(is_xml), "the name for --junit must end in .xml");
        let project = shared.project();
        let entries = self.find(&project);
        ensure!(!entries.is_empty(), "found no file whose name ends in {SUFFIX}");

        let (mut reporter, suites) = (Reporter::new(shared, "passed"), Mutex::new(BTreeMap::new()));
        reporter.each(&entries, |entry| {
            let (path, results) = self.results(entry, &project);
            let report = report(path, &results, shared);
            suites.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned(), results);
            report
        })?;

        let suites = suites.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter();
        let suites: Vec<_> = suites
            .filter(|(_, results)| !results.is_empty())
            .map(|(path, results)| Suite { path: path.display().to_string(), results })
            .collect();
        ensure!(!suites.is_empty(), "no test has a name that --filter matches");
        let status = reporter.finish();
        if let Some(path) = &self.junit {
            let written = output::write(path, &junit::write(&suites)?, Existing::Replace);
            written.map_err(|error| anyhow::anyhow!(error.message))?;
        }
        Ok(status)
    }

    fn find(&self, project: &Project) -> Vec<Entry> {
        let mut entries = Vec::new();
        for path in &self.paths {
            if project.files().kind(path).map_or(has_archive_name(path), Kind::is_folder) {
                let is_wanted = |entry: &Entry| match entry {
                    Err((_, problem)) if problem.code != UNSAFE_NAME => true,
                    Ok(path) | Err((path, _)) => is_scenario(path),
                };
                entries.extend(project.files().files_under(path).into_iter().filter(is_wanted));
            } else {
                entries.push(Ok(path.clone()));
            }
        }
        entries.sort_by(|left, right| left.as_ref().ok().cmp(&right.as_ref().ok()));
        entries
    }

    /// A file that cannot be read counts as one failed test, so that JUnit shows it too.
    fn results<'a>(&self, entry: &'a Entry, project: &Project) -> (&'a Path, Vec<TestResult>) {
        let (path, scenario) = match entry {
            Ok(path) => (path, Scenario::open(project, path)),
            Err((path, problem)) => (path, Err(problem.clone())),
        };
        let results = match scenario {
            Ok(scenario) => scenario.run(project, self.filter.as_deref().unwrap_or("")).collect(),
            Err(error) => {
                let (name, mut diagnostics) = ("the file is read".into(), Diagnostics::default());
                diagnostics.push(error);
                vec![TestResult { name, line: 1, diagnostics, time: Duration::ZERO }]
            }
        };
        (path, results)
    }
}

fn report(path: &Path, results: &[TestResult], shared: &Shared) -> Report {
    let (mut report, mut seen) = (Report::new(path), BTreeSet::new());
    for result in results {
        // Each test meets the problems of loading the script again.
        let is_new = |found: &&Diagnostic| seen.insert(found.render("", false));
        report.diagnostics.extend(result.diagnostics.iter().filter(is_new).cloned());
        let is_listed = !shared.json && (!shared.quiet || !result.has_passed());
        if is_listed {
            let verdict = if result.has_passed() { "ok" } else { "FAILED" };
            report
                .text
                .extend(format!("{verdict:<6} {}: {}\n", path.display(), result.name).bytes());
        }
    }
    let tests = results.iter().map(
        |result| json!({ "name": result.name, "line": result.line, "ok": result.has_passed() }),
    );
    report.fields.insert("tests".into(), tests.collect());
    let passed = results.iter().filter(|result| result.has_passed()).count();
    report.counts = vec![("tests passed", passed), ("tests failed", results.len() - passed)];
    report
}
