//! Runs and times whole processes.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// The workspace's root.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

/// The `opsmith` to measure: the one that `OPSMITH` names, else a fresh release build.
pub fn opsmith_binary() -> Result<PathBuf> {
    if let Some(binary) = std::env::var_os("OPSMITH") {
        return Ok(std::path::absolute(binary)?);
    }
    let mut build = Command::new(env!("CARGO"));
    build.current_dir(root()).args(["build", "--quiet", "--release", "--package", "opsmith-cli"]);
    ensure!(build.status()?.success(), "the release build failed");
    Ok(root().join("target/release/opsmith"))
}

/// What one run of a process cost.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// User and system time, in seconds.
    pub cpu: f64,
    /// Time on the clock, in seconds.
    pub wall: f64,
}

/// Runs a command with its output discarded. Exit status 1, which means that some files had
/// errors, is allowed.
pub fn cost(command: &mut Command) -> Result<Cost> {
    let (before, start) = (children_cpu()?, Instant::now());
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status();
    let wall = start.elapsed().as_secs_f64();
    let status = status.with_context(|| format!("cannot run {command:?}"))?;
    ensure!(matches!(status.code(), Some(0 | 1)), "{command:?} ended with {status}");
    Ok(Cost { cpu: children_cpu()? - before, wall })
}

/// Runs a command of opsmith, and gives its report on each file.
pub fn reports(command: &mut Command) -> Result<Vec<Value>> {
    let output = command.arg("--json").stderr(Stdio::null()).output()?;
    Ok(serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter()
        .collect::<Result<_, _>>()?)
}

/// Runs each contender in turn, `rounds` times over, and gives the median cost of each. Every run
/// gets a new empty folder for its output.
pub fn race<const N: usize>(
    rounds: usize,
    contenders: [&dyn Fn(&Path) -> Command; N],
) -> Result<[Cost; N]> {
    let mut costs = [(); N].map(|()| Vec::new());
    let scratch = tempfile::tempdir()?;
    for _ in 0..rounds {
        for (contender, costs) in contenders.iter().zip(&mut costs) {
            let output = tempfile::tempdir_in(&scratch)?.keep();
            costs.push(cost(&mut contender(&output))?);
        }
    }
    Ok(costs.map(|costs| Cost {
        cpu: median(costs.iter().map(|cost| cost.cpu)),
        wall: median(costs.iter().map(|cost| cost.wall)),
    }))
}

/// The most memory that a command holds, in megabytes, as GNU time reports it.
pub fn peak_megabytes(command: &Command) -> Result<f64> {
    let report = tempfile::NamedTempFile::new()?;
    let mut timed = Command::new("/usr/bin/time");
    timed.args(["--quiet", "--format=%M", "--output"]).arg(report.path());
    cost(timed.arg(command.get_program()).args(command.get_args()))?;
    Ok(std::fs::read_to_string(report.path())?.trim().parse::<f64>()? * 1024.0 / 1e6)
}

/// A peer's command: the words of `template`, with `{in}` and `{out}` filled in.
pub fn peer(template: &str, input: &Path, output: &Path) -> Command {
    let mut words = template.split_whitespace().map(|word| {
        word.replace("{in}", &input.to_string_lossy()).replace("{out}", &output.to_string_lossy())
    });
    let mut command = Command::new(words.next().unwrap_or_default());
    command.args(words);
    command
}

/// The middle one of some values.
pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn children_cpu() -> Result<f64> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    Ok((usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6)
}
