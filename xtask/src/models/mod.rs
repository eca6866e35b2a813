//! Models: a survey of real ones, and the making of our own.

mod aim;
mod corpus;
mod example;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Task {
    /// Load every model, look up every script's, and check where its weapon points
    Corpus(corpus::Corpus),
    /// Write the example unit's models and textures from their description
    Example,
}

impl Task {
    pub fn run(&self) -> Result<()> {
        match self {
            Self::Corpus(task) => task.run(),
            Self::Example => example::write(),
        }
    }
}
