//! TorqueScript: runs over real files, and benchmarks.

mod bench;
mod corpus;
mod generated;
mod likeness;

use std::path::{Path, PathBuf};

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Task {
    /// Check the compiler and the decompiler against real files
    Corpus(corpus::Corpus),
    /// Time the compiler and the decompiler against their peers
    Bench(bench::Bench),
    /// Compare the compiler with V12's on generated programs
    Generated(generated::Generated),
    /// Compare decompiled functions with their authors' source
    Likeness(likeness::Likeness),
}

impl Task {
    pub fn run(&self) -> Result<()> {
        match self {
            Self::Corpus(task) => task.run(),
            Self::Bench(task) => task.run(),
            Self::Generated(task) => task.run(),
            Self::Likeness(task) => task.run(),
        }
    }
}

/// The files under a folder that have one of these extensions, in order.
fn files(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let mut paths = entries.map(|entry| Ok(entry?.into_path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| {
        path.extension().is_some_and(|extension| {
            extensions.iter().any(|wanted| extension.eq_ignore_ascii_case(wanted))
        })
    });
    Ok(paths)
}
