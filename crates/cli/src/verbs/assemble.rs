//! `opsmith assemble`.

use anyhow::Result;
use opsmith::Form;

use super::convert::{Conversion, Paths};
use crate::arguments::Shared;
use crate::report::Status;

#[derive(clap::Args)]
pub struct Assemble {
    #[command(flatten)]
    paths: Paths,
    /// Fail on warnings
    #[arg(long)]
    strict: bool,
}

impl Assemble {
    pub fn run(&self, shared: &Shared) -> Result<Status> {
        let found = shared.find(&self.paths.inputs, &[Form::Listing], &[]);
        let conversion = Conversion::to_compiled(&self.paths, self.strict, "assembled");
        conversion
            .run(shared, &shared.project(), found, |input, job, _| input.language.assemble(job))
    }
}
