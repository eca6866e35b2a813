//! The COB machine: runs over real files, and benchmarks.

mod bench;
mod corpus;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Task {
    /// Play the default life of every compiled script, and count the faults
    Corpus(corpus::Corpus),
    /// Time the machine against its peers
    Bench(bench::Bench),
}

impl Task {
    pub fn run(&self) -> Result<()> {
        match self {
            Self::Corpus(task) => task.run(),
            Self::Bench(task) => task.run(),
        }
    }
}
