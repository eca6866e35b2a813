//! Whole processes on one core.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::measure::{self, peer, race};
use crate::table::Table;

const BAR: f64 = 3.0;

/// The events of every workload. A script that lacks one skips it.
const CALLS: [&str; 4] =
    ["Activate()@1", "StartMoving()@1", "AimPrimary(8192,1820)@30/60", "FirePrimary()@59/60"];

/// Our own scripts, with their units and ticks.
const SCRIPTS: [(&str, u32, u32); 4] =
    [("loop", 100, 1800), ("walker", 1000, 1800), ("turret", 4000, 1800), ("scanner", 300, 1800)];

#[derive(clap::Args)]
pub struct Bench {
    /// The folder that holds `bos/`
    corpus: PathBuf,
    /// A command that plays {in} with kbot-engine; the units and the ticks are appended
    #[arg(long)]
    kbot: String,
    /// The same with rwe, for the one workload that has no pieces to move
    #[arg(long)]
    rwe: String,
    /// How often to run each command
    #[arg(long, default_value_t = 5)]
    rounds: usize,
}

impl Bench {
    pub fn run(&self) -> Result<()> {
        let (binary, scratch) = (measure::opsmith_binary()?, tempfile::tempdir()?);
        let commander = self.corpus.join("bos/ta/ota/scripts/ARMCOM.COB");
        let mut workloads = vec![("ARMCOM", commander.clone(), 1000, 1800)];
        for (name, units, ticks) in SCRIPTS {
            let source = measure::root().join(format!("xtask/src/cob_vm/workloads/{name}.bos"));
            let file = scratch.path().join(name).with_extension("cob");
            let mut compile = Command::new(&binary);
            compile.args(["compile", "-q", "-o"]).arg(&file).arg(source);
            ensure!(compile.status()?.success(), "{name} does not compile");
            workloads.push((name, file, units, ticks));
        }
        let mut table = Table::start();
        for (name, file, units, ticks) in &workloads {
            let peers = [("kbot-engine", &self.kbot), ("rwe", &self.rwe)];
            for (rival, template) in &peers[..if *name == "loop" { 2 } else { 1 }] {
                let theirs = |output: &Path| {
                    let mut command = peer(template, file, output);
                    command.args([units.to_string(), ticks.to_string()]);
                    command
                };
                let [our, their] =
                    race(self.rounds, [&|_| ours(&binary, file, *units, *ticks), &theirs])?;
                let ratio = their.cpu / our.cpu;
                table.row(
                    format!("{name}, {units} units, {ticks} ticks, against {rival}"),
                    format!("{:.3} s against {:.3} s: {ratio:.1}x", our.cpu, their.cpu),
                    format!("{BAR}x"),
                    ratio >= BAR,
                );
            }
        }
        let megabytes = measure::peak_megabytes(&ours(&binary, &commander, 10_000, 1800))?;
        table.row(
            "memory of 10,000 ARMCOM",
            format!("{megabytes:.0} MB"),
            "64 MB",
            megabytes < 64.0,
        );
        table.finish()
    }
}

fn ours(binary: impl AsRef<OsStr>, file: &Path, units: u32, ticks: u32) -> Command {
    let mut command = Command::new(binary);
    command.arg("run").arg(file).args(["--target", "ta"]);
    command.args(["--units", &units.to_string(), "--ticks", &ticks.to_string()]);
    command.args(CALLS.iter().flat_map(|call| ["--call", call]));
    command
}
