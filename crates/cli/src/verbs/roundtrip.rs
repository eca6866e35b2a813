//! `opsmith roundtrip`.

use std::path::PathBuf;

use anyhow::Result;
use opsmith::Form;

use crate::arguments::Shared;
use crate::report::{Reporter, Status};

#[derive(clap::Args)]
pub struct Roundtrip {
    /// Compiled files or folders; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

impl Roundtrip {
    pub fn run(&self, shared: &Shared) -> Result<Status> {
        let found = shared.find(&self.paths, &[Form::Compiled], &[]);
        let reporter = Reporter::new(shared, "rebuilt byte for byte from source and from listing");
        reporter.each_input(found, &shared.project(), |input, job, report| {
            let result = opsmith::roundtrip::check(input.language, job);
            report.fields.insert("source".into(), result.source.into());
            report.fields.insert("listing".into(), result.listing.into());
            report.counts = result.counts;
            report.diagnostics = result.diagnostics;
        })
    }
}
