//! `opsmith run` for BWL: one match, win rates over many seeds, or a tournament.

mod series;
mod single;
mod tournament;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use opsmith::bytewars::replay::Replay;
use opsmith::bytewars::{Match, Tally};
use opsmith::inputs::Input;

use super::Run;
use crate::arguments::Shared;
use crate::lineup::{self, Lineup};
use crate::report::{Report, Reporter};

#[derive(clap::Args)]
#[command(next_help_heading = "For Byte Wars")]
#[group(id = "bwl")]
pub struct Flags {
    #[command(flatten)]
    lineup: Lineup,
    /// Play this many seeds, counting up from --seed, and print win rates [default for a folder: 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    seeds: Option<u32>,
    /// Save the match as a replay (.bwr)
    #[arg(long, value_name = "FILE", conflicts_with = "seeds")]
    record: Option<PathBuf>,
}

/// Plays what `verb` names; `inputs` are the programs in it if that is a folder.
pub fn run(verb: &Run, shared: &Shared, inputs: &[Input], reporter: &mut Reporter) -> Result<()> {
    ensure!(verb.call.is_empty(), "--call is not for BWL, which has no functions");
    let seeds = verb.bwl.seeds.map(u64::from);
    let seeds = seeds.or(Some(verb.units.get() as u64).filter(|&units| units > 1));
    let is_folder = shared.project().is_folder(verb.file());
    let is_one_match = seeds.is_none() && !is_folder;
    ensure!(is_one_match || !verb.trace, "--trace is for one match");
    ensure!(is_one_match || verb.bwl.record.is_none(), "--record is for one match");
    if is_folder {
        return tournament::run(verb, shared, inputs, seeds, reporter);
    }
    let mut report = Report::new(verb.file());
    if let Some(replay) = verb.bwl.lineup.load(verb.file(), verb.seed, shared, &mut report)? {
        match seeds {
            Some(seeds) => series::run(verb, shared, &replay, seeds, &mut report),
            None => single::run(verb, shared, &replay, &mut report)?,
        }
    }
    if shared.json || shared.quiet {
        report.text.clear();
    }
    reporter.add(report)
}

/// Plays until the match ends or `--ticks` is reached, and shows `watch` the end of each tick.
fn play(mut game: Match, verb: &Run, mut watch: impl FnMut(&Match)) -> Match {
    let most = verb.ticks.unwrap_or(u64::MAX);
    while game.world().verdict.is_none() && u64::from(game.world().tick) < most {
        game.tick();
        watch(&game);
    }
    game
}

/// Adds each program's first run-time error to the report.
fn report_faults(
    verb: &Run,
    shared: &Shared,
    replay: &Replay,
    tallies: &[Tally],
    report: &mut Report,
) {
    let paths = [verb.file(), verb.bwl.lineup.duel.as_deref().unwrap_or(verb.file())];
    for ((player, tally), path) in replay.players().zip(tallies).zip(paths) {
        report.diagnostics.extend(lineup::fault(path, player, tally, shared));
    }
}
