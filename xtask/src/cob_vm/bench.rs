//! Whole processes on one core.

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
        let (army, mut table) = (army_binary()?, Table::start());
        for (name, file, units, ticks) in &workloads {
            let sized = |mut command: Command| {
                command.args([units.to_string(), ticks.to_string()]);
                command
            };
            let peers = [("kbot-engine", &self.kbot), ("rwe", &self.rwe)];
            for (rival, template) in &peers[..if *name == "loop" { 2 } else { 1 }] {
                let [our, in_step, their] = race(
                    self.rounds,
                    [
                        &|_| ours(&binary, file, *units, *ticks),
                        &|_| sized(in_step(&army, file)),
                        &|output| sized(peer(template, file, output)),
                    ],
                )?;
                let (ratio, in_step) = (their.cpu / our.cpu, their.cpu / in_step.cpu);
                table.row(
                    format!("{name}, {units} units, {ticks} ticks, against {rival}"),
                    format!(
                        "{:.3} s against {:.3} s: {ratio:.1}x ({in_step:.1}x in step)",
                        our.cpu, their.cpu
                    ),
                    format!("{BAR}x"),
                    ratio >= BAR,
                );
            }
        }
        let mut all_alive = in_step(&army, &commander);
        all_alive.args(["10000", "1800"]);
        for (how, command) in
            [("run", ours(&binary, &commander, 10_000, 1800)), ("in step", all_alive)]
        {
            let megabytes = measure::peak_megabytes(&command)?;
            let measure = format!("memory of 10,000 ARMCOM, {how}");
            table.row(measure, format!("{megabytes:.0} MB"), "64 MB", megabytes < 64.0);
        }
        table.finish()
    }
}

/// The example that keeps all units alive and ticks them together, as a game does.
fn army_binary() -> Result<PathBuf> {
    let mut build = Command::new(env!("CARGO"));
    build.current_dir(measure::root()).args(["build", "--quiet", "--release"]);
    build.args(["--package", "opsmith-cob-vm", "--example", "army"]);
    ensure!(build.status()?.success(), "the example `army` does not build");
    Ok(measure::root().join("target/release/examples/army"))
}

fn in_step(army: &Path, file: &Path) -> Command {
    let mut command = Command::new(army);
    command.arg(file);
    command
}

fn ours(binary: &Path, file: &Path, units: u32, ticks: u32) -> Command {
    let mut command = Command::new(binary);
    command.arg("run").arg(file).args(["--target", "ta"]);
    command.args(["--units", &units.to_string(), "--ticks", &ticks.to_string()]);
    command.args(CALLS.iter().flat_map(|call| ["--call", call]));
    command
}
