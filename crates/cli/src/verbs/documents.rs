//! `opsmith completions` and `opsmith man`, both made from the definition of the command.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::CommandFactory;

use crate::Command;
use crate::report::Status;

#[derive(clap::Args)]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(&self) -> Result<Status> {
        // The generator panics if it cannot write, as on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Command::command(), "opsmith", &mut script);
        io::stdout().write_all(&script)?;
        Ok(Status::Fine)
    }
}

#[derive(clap::Args)]
pub struct Man {
    /// The folder for the pages
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Man {
    pub fn run(&self) -> Result<Status> {
        std::fs::create_dir_all(&self.folder)
            .and_then(|()| clap_mangen::generate_to(Command::command(), &self.folder))
            .with_context(|| format!("cannot write to {}", self.folder.display()))?;
        Ok(Status::Fine)
    }
}
