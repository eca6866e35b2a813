//! The CPU time of `lint`, as a multiple of that of `compile` on the same sources.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use opsmith::Form;
use opsmith::inputs::Selection;

use super::Set;
use crate::measure::{opsmith_binary, race};
use crate::table::Table;

const BAR: f64 = 3.0;

#[derive(clap::Args)]
pub struct Speed {
    /// Sources or folders
    #[arg(required = true, value_name = "PATH[=TARGET]")]
    sets: Vec<Set>,
    /// How often each command runs
    #[arg(long, default_value = "7")]
    rounds: usize,
}

impl Speed {
    pub fn run(&self) -> Result<()> {
        let binary = opsmith_binary()?;
        let mut table = Table::start();
        for Set { path, target } in &self.sets {
            let command = |verb: &str, inputs: &[PathBuf]| {
                let mut command = Command::new(&binary);
                command.args([verb, "-j", "1"]).args(inputs);
                command.args(target.iter().flat_map(|target| ["--target", target]));
                command
            };
            let tree = std::slice::from_ref(path);
            // `lint` of the folder would also take binaries that have no source.
            let found =
                Selection { language: None, searched: &[Form::Source], named: &[] }.find(tree);
            let sources: Vec<_> = found.inputs.into_iter().map(|input| input.path).collect();
            let [lint, compile] = race(
                self.rounds,
                [&|_| command("lint", &sources), &|out| {
                    let mut compile = command("compile", tree);
                    compile.arg("-o").arg(out);
                    compile
                }],
            )?;
            let ratio = lint.cpu / compile.cpu;
            table.row(
                format!("`lint` of {} (sources: {})", path.display(), sources.len()),
                format!("{ratio:.2}x ({:.3} s against {:.3} s)", lint.cpu, compile.cpu),
                format!("{BAR}x `compile`"),
                ratio <= BAR,
            );
        }
        table.finish()
    }
}
