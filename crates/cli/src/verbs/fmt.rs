//! `opsmith fmt`.

use std::path::PathBuf;

use anyhow::Result;
use opsmith::Form;

use super::rewrite::rewrite;
use crate::arguments::Shared;
use crate::report::{Reporter, Status};

#[derive(clap::Args)]
pub struct Fmt {
    /// Source files or folders; `-` is standard input, and goes to standard output
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write nothing; name the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub fn run(&self, shared: &Shared) -> Result<Status> {
        let found = shared.find(&self.paths, &[Form::Source], &[]);
        let reporter =
            Reporter::new(shared, if self.check { "already formatted" } else { "formatted" });
        reporter.each_input(found, &shared.project(), |input, job, report| {
            let Some(text) = report.absorb(input.language.format(job)) else { return };
            let is_changed = text != job.source().text();
            report.fields.insert("changed".into(), is_changed.into());
            if self.check && is_changed {
                report.failed = true;
                report.text = format!("{}\n", input.path.display()).into_bytes();
            } else if !self.check && (is_changed || input.is_standard_input()) {
                let is_saved = rewrite(input, job, &text, report);
                report.counts.push(("rewritten", usize::from(is_changed && is_saved)));
            }
        })
    }
}
