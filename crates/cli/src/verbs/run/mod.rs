//! `opsmith run`: the flags that all languages share, and the choice of a language's runner.

mod bmcl;
mod bos;
mod bwl;
mod torque;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use opsmith::Form;
use opsmith::base::schedule::ScheduledCall;

use crate::arguments::Shared;
use crate::report::{Reporter, Status};

#[derive(clap::Args)]
pub struct Run {
    /// A source, a compiled file, a replay, or a folder of BWL programs; `-` is standard input.
    /// With none, a TorqueScript console opens
    file: Option<PathBuf>,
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
    #[command(flatten)]
    torque: torque::Flags,
}

impl Run {
    /// The file; empty for the console.
    fn file(&self) -> &Path {
        self.file.as_deref().unwrap_or(Path::new(""))
    }

    pub fn run(&self, shared: &Shared) -> Result<Status> {
        let mut reporter = Reporter::new(shared, "run");
        let Some(file) = &self.file else {
            ensure!(
                shared.lang.is_none_or(|language| language.name() == "torque"),
                "name a file to run"
            );
            return reporter.add(torque::run(self, shared, None)?).map(|()| reporter.finish());
        };
        if crate::lineup::is_replay(file) {
            return bwl::run(self, shared, &[], &mut reporter).map(|()| reporter.finish());
        }
        let named = [Form::Compiled, Form::Listing];
        let find = |form| shared.find(std::slice::from_ref(file), &[form], &named);
        let mut found = find(Form::Source);
        // A downloaded unit seldom comes with its source.
        if found.inputs.is_empty() && found.problems.is_empty() {
            found = find(Form::Compiled);
        }
        let inputs = reporter.accept(found)?;
        let Some(first) = inputs.first() else { return Ok(reporter.finish()) };
        match first.language.name() {
            "bmcl" => reporter.add(bmcl::run(self, shared, first)?)?,
            "bos" => bos::run(self, shared, &inputs, &mut reporter)?,
            "bwl" => bwl::run(self, shared, &inputs, &mut reporter)?,
            "torque" if first.path != *file => bail!("name the TorqueScript file to start with"),
            "torque" => reporter.add(torque::run(self, shared, Some(first))?)?,
            other => bail!("{other} scripts cannot be run"),
        }
        Ok(reporter.finish())
    }
}
