//! BOS and COB: the table of results on real files, all through the command.

mod fidelity;
mod speed;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::measure;
use crate::table::Table;

#[derive(clap::Args)]
pub struct Task {
    /// The folder of real files, which holds `bos/`
    corpus: PathBuf,
    /// The list of sources with the binaries that they are known to give
    #[arg(long, value_name = "TSV")]
    pairs: PathBuf,
    /// Further folders of real sources
    #[arg(long, value_name = "DIR")]
    sources: Vec<PathBuf>,
    /// A command that compiles the folder {in} into {out} with coilbox
    #[arg(long, value_name = "COMMAND")]
    coilbox: Option<String>,
    /// A command that decompiles the folder {in} into {out} with kbot
    #[arg(long, value_name = "COMMAND")]
    kbot: Option<String>,
    /// How often each timed command runs
    #[arg(long, default_value = "9")]
    rounds: usize,
}

impl Task {
    pub fn run(&self) -> Result<()> {
        let opsmith = Opsmith(measure::opsmith_binary()?);
        let mut table = Table::start();
        self.round_trips(&opsmith, &mut table)?;
        self.known_pairs(&opsmith, &mut table)?;
        self.retail(&opsmith, &mut table)?;
        self.all_sources(&opsmith, &mut table)?;
        self.speeds(&opsmith, &mut table)?;
        table.finish()
    }
}

/// The binary being measured.
struct Opsmith(PathBuf);

impl Opsmith {
    fn command(&self, verb: &str, input: &Path, output: &Path) -> Command {
        let mut command = Command::new(&self.0);
        // The peers pass over archives.
        command.args([verb, "--no-archives"]).arg(input).arg("-o").arg(output);
        command
    }
}
