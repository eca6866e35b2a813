//! Corpus runs, benchmarks and builds for opsmith's developers: `cargo xtask --help`.

mod measure;
mod table;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Build the release binary and print its path
    Binary,
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Binary => println!("{}", measure::opsmith_binary()?.display()),
    }
    Ok(())
}
