//! Byte Wars: the win rates of the example strategies, and the speed of headless play.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use opsmith::bwl::generate;
use serde_json::Value;

use crate::measure::{opsmith_binary, race, root};
use crate::table::Table;

/// Each wins the levels up to its place in this list.
const LADDER: [&str; 7] =
    ["0-idle", "1-blind", "2-chaser", "3-hunter", "4-guardian", "5-dodger", "6-ace"];
/// The win rate, in percent, that counts as winning a level.
const MASTERY: f64 = 95.0;
const TICKS_PER_SECOND_WANTED: f64 = 2e6;
const GENERATED_PROGRAMS: u64 = 20;

#[derive(clap::Args)]
pub struct Task {
    /// The seeds to play on each level
    #[arg(long, default_value = "100")]
    seeds: u32,
    /// How often to time each program
    #[arg(long, default_value = "3")]
    rounds: usize,
}

/// How a program did on all the levels.
struct Series {
    win_rates: Vec<f64>,
    ticks: f64,
    instructions: f64,
    seconds: f64,
}

impl Series {
    fn speed(&self) -> String {
        let (millions, work) = (self.ticks / self.seconds / 1e6, self.instructions / self.ticks);
        format!("{millions:.1} million ticks a second, at {work:.0} instructions a tick")
    }

    fn speed_row(&self, table: &mut Table, name: &str) {
        let is_met = self.ticks / self.seconds >= TICKS_PER_SECOND_WANTED;
        table.row(format!("{name}: speed"), self.speed(), "2 million", is_met);
    }
}

impl Task {
    pub fn run(&self) -> Result<()> {
        let (binary, scratch) = (opsmith_binary()?, tempfile::tempdir()?);
        let example = |name| root().join(format!("examples/bwl/{name}.bwl"));
        let mut table = Table::start();
        for (rung, name) in LADDER.into_iter().enumerate() {
            let series = self.play(&binary, &example(name), self.seeds)?;
            let (won, rest) = series.win_rates.split_at(rung);
            // Doing nothing and shooting blind must never get further, even by luck.
            let most = if rung <= 1 { 1.0 } else { MASTERY };
            let is_met = won.iter().all(|&it| it >= MASTERY) && rest.iter().all(|&it| it < most);
            let rates: Vec<_> = series.win_rates.iter().map(|rate| format!("{rate:.0}%")).collect();
            let bar = format!("wins {rung} of the levels");
            table.row(format!("{name}: levels 1 to 6"), rates.join(" "), bar, is_met);
            series.speed_row(&mut table, name);
        }

        let save = |name: &str, text: String| -> Result<PathBuf> {
            let path = scratch.path().join(name);
            std::fs::write(&path, text).map(|()| path).context("cannot save a program")
        };
        let reference = root().join("crates/bwl/tests/fixtures/reference.bwl");
        self.play(&binary, &reference, self.seeds)?.speed_row(&mut table, "the manual's program");
        let mut sum = Series { win_rates: Vec::new(), ticks: 0.0, instructions: 0.0, seconds: 0.0 };
        for seed in 0..GENERATED_PROGRAMS {
            let program = save("generated.bwl", generate::program(seed, 12))?;
            let series = self.play(&binary, &program, self.seeds / 4 + 1)?;
            sum.ticks += series.ticks;
            sum.instructions += series.instructions;
            sum.seconds += series.seconds;
        }
        sum.speed_row(&mut table, &format!("{GENERATED_PROGRAMS} generated programs"));
        let restless = std::fs::read_to_string(example("6-ace"))?.replace("WAIT 1", "");
        let series = self.play(&binary, &save("restless.bwl", restless)?, self.seeds)?;
        table.figure("6-ace without its `WAIT`: speed", series.speed());
        table.finish()
    }

    fn play(&self, binary: &Path, program: &Path, seeds: u32) -> Result<Series> {
        let command = |_: &Path| {
            let mut command = Command::new(binary);
            command.args(["run", "--json", "--jobs=1", &format!("--seeds={seeds}")]).arg(program);
            command
        };
        let report: Value = serde_json::from_slice(&command(program).output()?.stdout)?;
        let number =
            |value: &Value| value.as_f64().with_context(|| format!("no figure in {report}"));
        let levels = report["results"].as_array().into_iter().flatten();
        let [cost] = race(self.rounds, [&command])?;
        Ok(Series {
            win_rates: levels.map(|level| number(&level["win_rate"])).collect::<Result<_>>()?,
            ticks: number(&report["ticks"])?,
            instructions: number(&report["instructions"])?,
            seconds: cost.cpu,
        })
    }
}
