//! `opsmith inspect`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use opsmith::settings::parse_choice;
use opsmith::toolchain::Stage;
use opsmith::{Form, Project, Settings};

use crate::arguments::Shared;
use crate::report::{Reporter, Status};

#[derive(clap::Args)]
pub struct Inspect {
    /// A source, or a compiled file to decompile first; `-` is standard input
    file: PathBuf,
    /// The stage: tokens, ast, symbols, bytecode, or for BMCL graph or dot
    #[arg(long, default_value = "bytecode", value_parser = parse_choice::<Stage>)]
    stage: Stage,
    /// Show the optimised code
    #[arg(long)]
    optimize: bool,
}

impl Inspect {
    pub fn run(&self, shared: &Shared) -> Result<Status> {
        let is_file = !shared.project().is_folder(&self.file);
        ensure!(is_file, "inspect takes one file, not a folder or an archive");
        let found =
            shared.find(std::slice::from_ref(&self.file), &[Form::Source], &[Form::Compiled]);
        let optimize = self.optimize.then_some(true);
        let project = Project::on_disk(Settings { optimize, ..shared.settings() });
        Reporter::new(shared, "inspected").each_input(found, &project, |input, job, report| {
            let language = input.language;
            let shown = match input.form {
                Form::Compiled => language
                    .decompile(job)
                    .and_then(|source| language.inspect(&job.with_bytes(source.bytes), self.stage)),
                _ => language.inspect(job, self.stage),
            };
            report.text = report.absorb(shown).unwrap_or_default();
        })
    }
}
