//! Times the BMCL compiler on long scripts of several shapes.

mod scripts;

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::measure::{opsmith_binary, race};
use crate::table::Table;

const LINES: usize = 100_000;
const SECONDS_ALLOWED: f64 = 0.2;
/// Ten times the lines may take this many times as long, which leaves room for caches.
const GROWTH_ALLOWED: f64 = 14.0;

#[derive(clap::Args)]
pub struct Speed {
    /// How often to compile each script
    #[arg(long, default_value = "5")]
    rounds: usize,
    /// Keep the scripts in this folder
    #[arg(long, value_name = "DIR")]
    keep: Option<std::path::PathBuf>,
}

impl Speed {
    pub fn run(&self) -> Result<()> {
        let (binary, scratch) = (opsmith_binary()?, tempfile::tempdir()?);
        let folder = self.keep.as_deref().unwrap_or(scratch.path());
        let compile = |script: &Path, output: &Path| {
            let mut command = Command::new(&binary);
            command.args(["compile", "--quiet"]).arg(script).arg("-o").arg(output);
            command
        };
        let mut table = Table::start();
        for (index, (shape, make)) in scripts::SHAPES.iter().enumerate() {
            let [usual, tenfold] =
                [1, 10].map(|scale| folder.join(format!("shape{index}-{scale}.bmcl")));
            std::fs::write(&usual, make(LINES))?;
            std::fs::write(&tenfold, make(10 * LINES))?;
            ensure!(
                compile(&usual, scratch.path()).output()?.status.success(),
                "{shape} does not compile"
            );
            let [usual, tenfold] =
                race(self.rounds, [&|out| compile(&usual, out), &|out| compile(&tenfold, out)])?;
            let (seconds, growth) = (usual.cpu, tenfold.cpu / usual.cpu);
            table.row(
                shape,
                format!("{seconds:.3} s; ten times the lines take {growth:.1} times as long"),
                format!("{SECONDS_ALLOWED} s, linear"),
                seconds < SECONDS_ALLOWED && growth < GROWTH_ALLOWED,
            );
        }
        table.finish()
    }
}
