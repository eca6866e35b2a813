//! The noise and the speed of `lint`, in any language.

mod sample;
mod speed;

use std::path::PathBuf;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Task {
    /// Count each rule's findings, and print a seeded sample of them to judge
    Sample(sample::Sample),
    /// Time `lint` against `compile`
    Speed(speed::Speed),
}

impl Task {
    pub fn run(&self) -> Result<()> {
        match self {
            Self::Sample(task) => task.run(),
            Self::Speed(task) => task.run(),
        }
    }
}

/// Real files, with their target if they do not show it.
#[derive(Clone)]
struct Set {
    path: PathBuf,
    target: Option<String>,
}

impl From<&str> for Set {
    fn from(text: &str) -> Self {
        let (path, target) = text.rsplit_once('=').unzip();
        Self { path: path.unwrap_or(text).into(), target: target.map(str::to_owned) }
    }
}
