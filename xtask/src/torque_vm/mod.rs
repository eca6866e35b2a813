//! The TorqueScript machine against the V12 console: whole processes, on one core.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::measure::{self, peer, race};
use crate::table::Table;

/// The workloads that the geometric mean is taken over; the others are in the style of real mods.
const CORE_WORKLOADS: [&str; 5] = ["fib", "loop", "strings", "arrays", "objects"];
const MOD_WORKLOADS: [&str; 6] = ["chat", "inventory", "physics", "ranking", "targeting", "timers"];
const EACH_BAR: f64 = 3.0;
const MEAN_BAR: f64 = 5.0;

#[derive(clap::Args)]
pub struct Bench {
    /// A command that runs the script {in} with the V12 console
    #[arg(long)]
    v12: String,
    /// How often to run each command
    #[arg(long, default_value_t = 5)]
    rounds: usize,
}

impl Bench {
    pub fn run(&self) -> Result<()> {
        bench(&measure::opsmith_binary()?, &self.v12, self.rounds)
    }
}

fn run_command(binary: &Path, script: &Path) -> Command {
    let mut command = Command::new(binary);
    command.arg("run").arg(script);
    command
}

/// Checks what both print for each workload, and then times them.
fn bench(binary: &Path, v12: &str, rounds: usize) -> Result<()> {
    let (folder, mut table) =
        (measure::root().join("xtask/src/torque_vm/workloads"), Table::start());
    for workloads in [&CORE_WORKLOADS[..], &MOD_WORKLOADS] {
        let mut product = 1.0;
        for name in workloads {
            let script = folder.join(name).with_extension("cs");
            let ours = |_: &Path| run_command(binary, &script);
            let theirs = |output: &Path| peer(v12, &script, output);
            let expected = fs::read(script.with_extension("out"))?;
            for mut command in [ours(&folder), theirs(&folder)] {
                ensure!(command.output()?.stdout == expected, "{command:?} prints something else");
            }
            let [our, their] = race(rounds, [&ours, &theirs])?;
            let ratio = their.cpu / our.cpu;
            let result = format!("{:.3} s against {:.3} s: {ratio:.1}x", our.cpu, their.cpu);
            table.row(name, result, format!("{EACH_BAR}x"), ratio >= EACH_BAR);
            product *= ratio;
        }
        let mean = product.powf(1.0 / workloads.len() as f64);
        let measure = format!("geometric mean of those {}", workloads.len());
        table.row(measure, format!("{mean:.1}x"), format!("{MEAN_BAR}x"), mean >= MEAN_BAR);
    }
    table.finish()
}
