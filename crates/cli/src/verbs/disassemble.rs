//! `opsmith disassemble`.

use anyhow::Result;
use opsmith::Form;
use opsmith::toolchain::ListingStyle;

use super::convert::{Conversion, Paths, on_compiled};
use crate::arguments::Shared;
use crate::report::Status;

#[derive(clap::Args)]
pub struct Disassemble {
    #[command(flatten)]
    paths: Paths,
    /// Draw an arrow for each jump
    #[arg(short, long)]
    arrows: bool,
    /// List only this function
    #[arg(short, long, value_name = "NAME")]
    script: Option<String>,
    /// Replace files that are already there
    #[arg(long)]
    force: bool,
}

impl Disassemble {
    pub fn run(&self, shared: &Shared) -> Result<Status> {
        let found = shared.find(&self.paths.inputs, &[Form::Compiled], &[Form::Source]);
        let style = ListingStyle { arrows: self.arrows, function: self.script.as_deref() };
        let conversion = Conversion::to_text(&self.paths, Form::Listing, self.force, "listed");
        conversion.run(shared, &shared.project(), found, |input, job, _| {
            on_compiled(input, job, |job| input.language.disassemble(job, style))
        })
    }
}
