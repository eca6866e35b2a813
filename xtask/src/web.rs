//! Builds the workbench: `cargo xtask web`.

mod embed;
mod licenses;
mod matches;
mod packages;
mod wasm;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::measure::root;

#[derive(clap::Subcommand)]
pub enum Web {
    /// Build only the WebAssembly modules and their bindings, into web/generated
    Wasm(Care),
    /// Build the site (web/dist/site) and the single file (web/dist/single/index.html)
    Build(Care),
    /// Build, then replace the copy of the site that `opsmith serve` embeds
    Embed,
    /// Fail if the embedded copy was built from other sources than the present ones
    Check,
    /// Print how seeded matches end natively, for comparison with WebAssembly
    Matches { count: usize },
}

#[derive(clap::Args, Clone, Copy, Default)]
pub struct Care {
    /// Do not optimise, and leave out the single file: a quick build for development
    #[arg(long)]
    dev: bool,
}

impl Care {
    fn profile(self) -> &'static str {
        if self.dev { "wasm-dev" } else { "release" }
    }
}

impl Web {
    pub fn run(&self) -> Result<()> {
        match self {
            Self::Wasm(care) => wasm::build(care.profile()),
            Self::Build(care) => build(*care),
            Self::Embed => build(Care::default()).and_then(|()| embed::write()),
            Self::Check => embed::check(),
            Self::Matches { count } => matches::print(*count),
        }
    }
}

fn folder() -> PathBuf {
    root().join("web")
}

/// The files at or under `top`, in order of name.
fn files(top: &Path) -> Result<Vec<PathBuf>> {
    let entries = WalkDir::new(top).sort_by_file_name().into_iter();
    let paths = entries.map(|entry| Ok(entry?.into_path())).collect::<Result<Vec<_>>>()?;
    Ok(paths.into_iter().filter(|path| path.is_file()).collect())
}

fn build(care: Care) -> Result<()> {
    wasm::build(care.profile())?;
    if !folder().join("node_modules").exists() {
        npm(&["ci"])?;
    }
    npm(&["run", if care.dev { "build:site" } else { "build" }])?;
    let outputs: &[_] = if care.dev { &["dist/site"] } else { &["dist/site", "dist/single"] };
    let of_crates = licenses::of_rust_crates()?;
    outputs.iter().try_for_each(|output| {
        let path = folder().join(output).join("licenses.txt");
        Ok(fs::write(&path, fs::read_to_string(&path)? + &of_crates)?)
    })
}

fn npm(arguments: &[&str]) -> Result<()> {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    succeed(Command::new(program).args(arguments).current_dir(folder()))
}

fn succeed(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot run {program}"))?;
    ensure!(status.success(), "{program} ended with {status}");
    Ok(())
}
