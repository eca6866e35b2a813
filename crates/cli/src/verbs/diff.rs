//! `opsmith diff`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use opsmith::diff::{self, Difference, Pair};
use opsmith::inputs::Input;
use opsmith::{Form, Project};
use serde_json::json;

use crate::arguments::Shared;
use crate::report::{Report, Reporter, Status};

#[derive(clap::Args)]
pub struct Diff {
    /// A file or a tree. Alone, its sources are compared with their compiled files
    #[arg(value_name = "A")]
    first: PathBuf,
    /// The file or tree to compare it with
    #[arg(value_name = "B")]
    second: Option<PathBuf>,
}

impl Diff {
    pub fn run(&self, shared: &Shared) -> Result<Status> {
        let project = shared.project();
        let mut reporter = Reporter::new(shared, "found equal");
        let pairs = self.pairs(shared, &project, &mut reporter)?;
        reporter.each(&pairs, |pair| match pair {
            [Some(old), Some(new)] => compare(old, new, &project, shared.json),
            [old, new] => unpaired(old.as_ref().or(new.as_ref()).expect("a pair is never empty")),
        })?;
        Ok(reporter.finish())
    }

    fn pairs(
        &self,
        shared: &Shared,
        project: &Project,
        reporter: &mut Reporter,
    ) -> Result<Vec<Pair>> {
        let mut find = |path: &Path| {
            let forms = [Form::Compiled, Form::Source];
            reporter.accept(shared.find(&[path.to_owned()], &forms, &[Form::Listing]))
        };
        let first = find(&self.first)?;
        let second = match (&self.second, &first[..]) {
            (None, _) if project.is_folder(&self.first) => return Ok(diff::pairs_within(first)),
            (None, [only]) => counterpart(only, project)?,
            (None, _) => return Ok(Vec::new()),
            (Some(second), _) => second.clone(),
        };
        let is_same = project.canonical(&self.first) == project.canonical(&second);
        Ok(match (project.is_folder(&self.first), project.is_folder(&second)) {
            (true, true) if is_same => diff::pairs_within(first),
            (true, true) => diff::pairs_between([first, find(&second)?]),
            (false, false) => {
                let both = first.into_iter().zip(find(&second)?);
                both.map(|(old, new)| [Some(old), Some(new)]).collect()
            }
            _ if project.files().kind(&second).is_err() => find(&second).map(|_| Vec::new())?,
            _ if project.files().kind(&self.first).is_err() => Vec::new(),
            _ => bail!("diff takes two files, or two folders or archives"),
        })
    }
}

/// A source's compiled file, or a compiled file's source.
fn counterpart(input: &Input, project: &Project) -> Result<PathBuf> {
    let form = if input.form == Form::Compiled { Form::Source } else { Form::Compiled };
    match input.language.path_as(&input.path, form).and_then(|path| project.find_file(&path)) {
        Some(path) => Ok(path),
        None => bail!("{} has no {form} file beside it", input.path.display()),
    }
}

fn unpaired(input: &Input) -> Report {
    let text = format!("only on one side: {}\n", input.path.display()).into_bytes();
    Report { failed: true, text, ..Report::new(&input.path) }
}

fn compare(old: &Input, new: &Input, project: &Project, as_json: bool) -> Report {
    Report::of(old, project, |old_job, report| {
        report.fields.insert("other".into(), new.path.to_string_lossy().into());
        let Some(new_job) = report.absorb(new.open(project)) else { return };
        let compared = diff::compare(old.language, [(old_job, old.form), (&new_job, new.form)]);
        report.target = new_job.target();
        let Some(differences) = report.absorb(compared) else { return };
        report.failed = !differences.is_empty();
        if as_json {
            report.fields.insert("differences".into(), differences.iter().map(to_json).collect());
        } else if report.failed {
            let mut text = format!("--- {}\n+++ {}\n", old.path.display(), new.path.display());
            for Difference { name, change, hunks } in differences {
                text += &format!("{change}: {name}\n{hunks}");
            }
            report.text = text.into_bytes();
        }
    })
}

fn to_json(difference: &Difference) -> serde_json::Value {
    let Difference { name, change, hunks } = difference;
    json!({ "name": name, "change": change.to_string(), "hunks": hunks })
}
