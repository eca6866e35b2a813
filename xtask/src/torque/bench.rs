//! Whole processes on one core, files read and written.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::measure::{self, peer, race};
use crate::table::Table;

#[derive(clap::Args)]
pub struct Bench {
    /// The folder that holds `torque/`
    corpus: PathBuf,
    /// A command that compiles the .cs and .gui files of {in} into {out} with the V12 compiler
    #[arg(long)]
    v12: String,
    /// A command that decompiles {in} into {out} with turd
    #[arg(long)]
    turd: String,
    /// How often to run each command
    #[arg(long, default_value_t = 9)]
    rounds: usize,
}

impl Bench {
    pub fn run(&self) -> Result<()> {
        let (binary, mut table) = (measure::opsmith_binary()?, Table::start());
        let ours = |verb: &str, input: &Path, output: &Path| {
            let mut command = Command::new(&binary);
            command.args([verb, "-j", "1", "-o"]).arg(output).arg(input);
            command
        };
        let (retail, construction) =
            (self.corpus.join("torque/t2-retail"), self.corpus.join("torque/t2-construction"));
        // V12 passes over the missions, which opsmith would check.
        let scripts = tempfile::tempdir()?;
        copy_scripts(&retail, scripts.path())?;
        let races = [
            (
                "compile",
                "`.cs` and `.gui` of `t2-retail`, against V12",
                scripts.path(),
                &self.v12,
                10.0,
            ),
            ("decompile", "`t2-construction`, against turd", &construction, &self.turd, 8.0),
        ];
        for (verb, what, input, template, bar) in races {
            let [our, their] = race(
                self.rounds,
                [&|output| ours(verb, input, output), &|output| peer(template, input, output)],
            )?;
            let ratio = their.cpu / our.cpu;
            let result = format!("{:.3} s against {:.3} s: {ratio:.1}x", our.cpu, their.cpu);
            table.row(format!("`{verb}` of {what}"), result, format!("{bar}x"), ratio >= bar);
        }
        let [copy, whole, listing] = race(
            self.rounds,
            [
                &|output| peer("cp -r {in} {out}", scripts.path(), output),
                &|output| ours("compile", &retail, output),
                &|output| ours("disassemble", &construction, output),
            ],
        )?;
        table.figure("`cp -r` of the same `.cs` and `.gui`", format!("{:.3} s", copy.cpu));
        table.figure("`compile` of `t2-retail` with its missions", format!("{:.3} s", whole.cpu));
        table.figure("`disassemble` of `t2-construction`", format!("{:.3} s", listing.cpu));
        for verb in ["compile", "decompile", "disassemble"] {
            let output = tempfile::tempdir()?;
            let mut command = Command::new(&binary);
            command.args([verb, "-o"]).arg(output.path()).arg(self.corpus.join("torque"));
            let megabytes = measure::peak_megabytes(&command)?;
            table.row(
                format!("memory of `{verb}` on every set, all cores"),
                format!("{megabytes:.0} MB"),
                "64 MB",
                megabytes < 64.0,
            );
        }
        table.finish()
    }
}

fn copy_scripts(from: &Path, to: &Path) -> Result<()> {
    for path in super::files(from, &["cs", "gui"])? {
        let copy = to.join(path.strip_prefix(from)?);
        std::fs::create_dir_all(copy.parent().unwrap_or(to))?;
        std::fs::copy(path, copy)?;
    }
    Ok(())
}
