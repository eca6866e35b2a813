//! What the verbs that turn one form into another have in common.

use std::path::{Path, PathBuf};

use anyhow::Result;
use opsmith::base::Outcome;
use opsmith::inputs::{Found, Input};
use opsmith::output::Existing;
use opsmith::toolchain::Earlier;
use opsmith::{Form, Job, Product, Project};

use crate::arguments::Shared;
use crate::destination::{Destination, Sink};
use crate::report::{Reporter, Status};

#[derive(clap::Args)]
pub struct Paths {
    /// Files, folders or archives; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    pub inputs: Vec<PathBuf>,
    /// The output file for one input, else a folder that mirrors the input tree
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
}

/// One verb's way of converting files.
pub struct Conversion<'a> {
    paths: &'a Paths,
    to: Form,
    existing: Existing,
    /// Whether a warning keeps the output from being written.
    strict: bool,
    /// What the summary says of a converted file.
    done: &'static str,
}

impl<'a> Conversion<'a> {
    /// Compiled files replace earlier ones.
    pub fn to_compiled(paths: &'a Paths, strict: bool, done: &'static str) -> Self {
        Self { paths, to: Form::Compiled, existing: Existing::Replace, strict, done }
    }

    /// Text replaces a file only by `force`.
    pub fn to_text(paths: &'a Paths, to: Form, force: bool, done: &'static str) -> Self {
        let existing = if force { Existing::Replace } else { Existing::Keep };
        Self { paths, to, existing, strict: false, done }
    }

    /// Converts what a search found. `convert` is also told which file its product will replace.
    pub fn run(
        &self,
        shared: &Shared,
        project: &Project,
        found: Found,
        convert: impl Fn(&Input, &Job, Option<&Path>) -> Outcome<Product> + Sync,
    ) -> Result<Status> {
        let Paths { inputs, output } = self.paths;
        let destination = Destination::new(
            project,
            inputs,
            &found.inputs,
            output.as_deref(),
            self.to,
            self.existing,
        )?;
        Reporter::new(shared, self.done).each_input(found, project, |input, job, report| {
            let Some(sink) = report.absorb(destination.sink(input, project)) else { return };
            let replaced = match &sink {
                Sink::File(path, true) => Some(path.as_path()),
                _ => None,
            };
            let product = report.absorb(convert(input, job, replaced));
            report.failed = self.strict && report.warnings() > 0;
            if let Some(product) = product.filter(|_| !report.failed) {
                destination.deliver(sink, product, report);
            }
        })
    }
}

/// Does `work` on the compiled form of an input, which is built first if need be.
pub fn on_compiled<T>(
    input: &Input,
    job: &Job,
    work: impl FnOnce(&Job) -> Outcome<T>,
) -> Outcome<T> {
    let built = match input.form {
        Form::Compiled => return work(job),
        Form::Source => input.language.compile(job, Earlier::default()),
        Form::Listing => input.language.assemble(job),
    };
    built.and_then(|built| work(&job.with_bytes(built.bytes)))
}
