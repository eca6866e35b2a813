//! `opsmith decompile`.

use anyhow::Result;
use opsmith::Form;

use super::convert::{Conversion, Paths};
use crate::arguments::Shared;
use crate::report::Status;

#[derive(clap::Args)]
pub struct Decompile {
    #[command(flatten)]
    paths: Paths,
    /// Replace files that are already there
    #[arg(long)]
    force: bool,
}

impl Decompile {
    pub fn run(&self, shared: &Shared) -> Result<Status> {
        let found = shared.find(&self.paths.inputs, &[Form::Compiled], &[]);
        let conversion = Conversion::to_text(&self.paths, Form::Source, self.force, "decompiled");
        conversion
            .run(shared, &shared.project(), found, |input, job, _| input.language.decompile(job))
    }
}
