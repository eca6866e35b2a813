//! `opsmith run`: the flags that all languages share, and the choice of a language's runner.

mod bmcl;
mod bos;
mod bwl;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, bail};
use opsmith::Form;
use opsmith::base::schedule::ScheduledCall;

use crate::arguments::Shared;
use crate::report::{Reporter, Status};

#[derive(clap::Args)]
pub struct Run {
    /// A source, a compiled file, a replay, or a folder of BWL programs; `-` is standard input
    file: PathBuf,
    /// The most ticks to run
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// The seed of all chance
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print what happens, tick by tick
    #[arg(long)]
    trace: bool,
    /// Run this many independent copies, each seeded with the seed plus its index
    #[arg(long, value_name = "N", default_value = "1")]
    units: NonZeroUsize,
    /// Call a function or raise an event
    #[arg(long, value_name = "NAME(ARGS)[@TICK[/PERIOD]]")]
    call: Vec<ScheduledCall>,
    #[command(flatten)]
    bos: bos::Flags,
    #[command(flatten)]
    bmcl: bmcl::Flags,
    #[command(flatten)]
    bwl: bwl::Flags,
}

impl Run {
    pub fn run(&self, shared: &Shared) -> Result<Status> {
        let mut reporter = Reporter::new(shared, "run");
        if crate::lineup::is_replay(&self.file) {
            return bwl::run(self, shared, &[], &mut reporter).map(|()| reporter.finish());
        }
        let named = [Form::Compiled, Form::Listing];
        let found = shared.find(std::slice::from_ref(&self.file), &[Form::Source], &named);
        let inputs = reporter.accept(found)?;
        let Some(first) = inputs.first() else { return Ok(reporter.finish()) };
        match first.language.name() {
            "bmcl" => reporter.add(bmcl::run(self, shared, first)?)?,
            "bos" => bos::run(self, shared, &inputs, &mut reporter)?,
            "bwl" => bwl::run(self, shared, &inputs, &mut reporter)?,
            other => bail!("{other} scripts cannot be run"),
        }
        Ok(reporter.finish())
    }
}
