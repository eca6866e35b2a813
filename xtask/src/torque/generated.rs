//! The compiler against V12's, on generated programs.

use std::fs;

use anyhow::Result;
use opsmith::base::SourceFile;
use opsmith::torque::compile::{Options, compile};
use opsmith::torque::{Target, generate};

use crate::measure::{cost, peer};
use crate::table::Table;

#[derive(clap::Args)]
pub struct Generated {
    /// A command that compiles the .cs files of {in} into {out} with the V12 compiler, each from
    /// an empty name pool and with zeroed tag padding
    #[arg(long)]
    v12: String,
    /// How many programs to try
    #[arg(long, default_value_t = 5000)]
    count: u64,
}

impl Generated {
    pub fn run(&self) -> Result<()> {
        let (input, output) = (tempfile::tempdir()?, tempfile::tempdir()?);
        for seed in 0..self.count {
            fs::write(
                input.path().join(format!("{seed}.cs")),
                generate::program(seed, Target::DEFAULT),
            )?;
        }
        cost(&mut peer(&self.v12, input.path(), output.path()))?;
        let mut agreed = 0;
        for seed in 0..self.count {
            let source = SourceFile::new("", generate::program(seed, Target::DEFAULT));
            let ours = compile(&source, &Options::default()).value.map(|dso| dso.to_bytes());
            match ours == fs::read(output.path().join(format!("{seed}.cs.dso"))).ok() {
                true => agreed += 1,
                false => eprintln!("seed {seed} differs"),
            }
        }
        let mut table = Table::start();
        table.row(
            "generated programs with V12's bytes",
            format!("{agreed} of {}", self.count),
            "all",
            agreed == self.count,
        );
        table.finish()
    }
}
