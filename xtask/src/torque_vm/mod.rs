//! The TorqueScript machine: its speed against V12, and a run of the retail server.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::measure::{self, peer, race};
use crate::table::Table;

/// The workloads that the geometric mean is taken over; the others are in the style of real mods.
const CORE_WORKLOADS: [&str; 5] = ["fib", "loop", "strings", "arrays", "objects"];
const MOD_WORKLOADS: [&str; 6] = ["chat", "inventory", "physics", "ranking", "targeting", "timers"];
const EACH_BAR: f64 = 3.0;
const MEAN_BAR: f64 = 5.0;

/// What `retail-server.cs` must print as its results, by the rules in the game's scripts.
const RETAIL_RESULTS: &str = include_str!("retail-server.out");

#[derive(clap::Subcommand)]
pub enum Task {
    /// Time each workload against V12, and check what both print
    Bench {
        /// A command that runs the script {in} with the V12 console
        #[arg(long)]
        v12: String,
        /// How often to run each command
        #[arg(long, default_value_t = 5)]
        rounds: usize,
    },
    /// Start a Capture the Flag server from the retail scripts, and check its rules
    Retail {
        /// The folder that holds `torque/t2-retail`
        corpus: PathBuf,
    },
}

impl Task {
    pub fn run(&self) -> Result<()> {
        let binary = measure::opsmith_binary()?;
        match self {
            Self::Bench { v12, rounds } => bench(&binary, v12, *rounds),
            Self::Retail { corpus } => retail(&binary, corpus),
        }
    }
}

fn run_command(binary: &Path, script: &Path) -> Command {
    let mut command = Command::new(binary);
    command.arg("run").arg(script);
    command
}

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

fn retail(binary: &Path, corpus: &Path) -> Result<()> {
    let mut command =
        run_command(binary, &measure::root().join("examples/torque/retail-server.cs"));
    command
        .args(["--json", "--ticks", "1000", "--beneath"])
        .arg(corpus.join("torque/t2-retail/base"));
    let report: serde_json::Value = serde_json::from_slice(&command.output()?.stdout)?;
    let lines = report["text"].as_str().unwrap_or_default().lines();
    let results: Vec<_> = lines.filter_map(|line| line.strip_prefix("result: ")).collect();

    let mut table = Table::start();
    table.row("the server starts with no error", &report["ok"], true, report["ok"] == true);
    for (index, expected) in RETAIL_RESULTS.lines().enumerate() {
        let result = results.get(index).copied().unwrap_or_default();
        table.row("a rule of the game", result, expected, result == expected);
    }
    table.figure("warnings", report["diagnostics"].as_array().map_or(0, Vec::len));
    table.figure("stand-ins", &report["stand_ins"]);
    table.figure("CPU time", format!("{:.3} s", measure::cost(&mut command)?.cpu));
    table.finish()
}
