//! A folder of programs, ranked: each plays the levels, and duels every other from both sides.

use std::cmp::Reverse;
use std::sync::Arc;

use anyhow::{Result, ensure};
use opsmith::bytewars::replay::Player;
use opsmith::bytewars::{Level, Match, Tally};
use opsmith::inputs::Input;

use super::Run;
use super::series::{levels, play_all, tally_json};
use crate::arguments::Shared;
use crate::lineup::{self, DEFAULT_SEED};
use crate::report::{Report, Reporter};

const DEFAULT_SEEDS: u64 = 10;

struct Entrant {
    /// Its path within the folder, since a class may have many a `NAME/main.bwl`.
    name: String,
    player: Player,
    report: Report,
    levels: Vec<Tally>,
    duels: Tally,
}

impl Entrant {
    fn on_levels(&self) -> Tally {
        self.levels.iter().copied().sum()
    }

    /// What decides the rank: levels won, then duels (a draw is half a win), then score.
    fn merit(&self) -> (u64, u64, u64) {
        let on_levels = self.on_levels();
        (on_levels.wins, 2 * self.duels.wins + self.duels.draws, on_levels.score)
    }
}

/// A program that does not compile is reported, and the rest play without it.
pub fn run(
    verb: &Run,
    shared: &Shared,
    inputs: &[Input],
    seeds: Option<u64>,
    reporter: &mut Reporter,
) -> Result<()> {
    ensure!(verb.bwl.lineup.duel.is_none(), "--duel takes two programs; a folder duels itself");
    let project = verb.bwl.lineup.project(shared);
    let mut entrants = Vec::new();
    for input in inputs.iter().filter(|input| input.language.name() == "bwl") {
        let mut report = Report::new(&input.path);
        let Some(player) = lineup::player(input, &project, &mut report) else {
            reporter.add(report)?;
            continue;
        };
        let name = input.relative.with_extension("");
        let name = name.to_string_lossy().replace(char::is_control, " ");
        let (levels, duels) = (Vec::new(), Tally::default());
        entrants.push(Entrant { name, player, report, levels, duels });
    }
    let levels = levels(verb);
    let seeds = (verb.seed.unwrap_or(DEFAULT_SEED), seeds.unwrap_or(DEFAULT_SEEDS));
    compete(verb, shared, &mut entrants, &levels, seeds);
    entrants.sort_by_key(|entrant| Reverse(entrant.merit()));
    publish(entrants, &levels, shared, reporter)
}

fn compete(
    verb: &Run,
    shared: &Shared,
    entrants: &mut [Entrant],
    levels: &[&'static Level],
    seeds: (u64, u64),
) {
    let programs: Vec<_> = entrants.iter().map(|it| Arc::clone(&it.player.program)).collect();
    let program = |index: usize| Arc::clone(&programs[index]);
    let everyone = || 0..programs.len();

    let solos: Vec<_> =
        everyone().flat_map(|one| levels.iter().map(move |&on| (one, on))).collect();
    let start = |&(one, level): &(usize, _), seed| Match::solo(program(one), level, seed);
    for (&(one, _), [tally, _]) in solos.iter().zip(play_all(verb, shared, &solos, seeds, start)) {
        entrants[one].levels.push(tally);
    }

    let pairs = everyone().flat_map(|first| everyone().map(move |second| [first, second]));
    let pairs: Vec<_> = pairs.filter(|[first, second]| first != second).collect();
    let start =
        |&[first, second]: &[usize; 2], seed| Match::duel(program(first), program(second), seed);
    for (pair, tallies) in pairs.iter().zip(play_all(verb, shared, &pairs, seeds, start)) {
        for (&one, tally) in pair.iter().zip(tallies) {
            entrants[one].duels = entrants[one].duels + tally;
        }
    }
}

/// Prints one row of the table, or one JSON object, for each entrant. Equals share a rank.
fn publish(
    entrants: Vec<Entrant>,
    levels: &[&'static Level],
    shared: &Shared,
    reporter: &mut Reporter,
) -> Result<()> {
    let widths = entrants.iter().map(|entrant| entrant.name.chars().count());
    let width = widths.fold("program".len(), usize::max);
    let columns: String = levels.iter().map(|level| format!("    L{}", level.number)).collect();
    let mut heading =
        format!("rank  {:<width$}{columns}   all  mean score  duels won-drawn-lost\n", "program");
    let merits: Vec<_> = entrants.iter().map(Entrant::merit).collect();
    for entrant in entrants {
        let rank = 1 + merits.partition_point(|&merit| merit > entrant.merit());
        let total = entrant.on_levels();
        let Entrant { name, player, mut report, levels: tallies, duels } = entrant;
        report.diagnostics.extend(lineup::fault(&report.path, &player, &(total + duels), shared));
        if !shared.json && !shared.quiet {
            let rates = tallies.iter().chain([&total]).map(|it| format!("{:>5.0}%", it.win_rate()));
            let (rates, score) = (rates.collect::<String>(), total.mean_score());
            let Tally { wins, draws, losses, .. } = duels;
            let row =
                format!("{rank:>4}  {name:<width$}{rates} {score:>11}  {wins}-{draws}-{losses}\n");
            report.text = (std::mem::take(&mut heading) + &row).into_bytes();
        }
        let results = levels.iter().zip(&tallies).map(|(level, it)| tally_json(Some(level), it));
        report.fields.extend([
            ("rank".into(), rank.into()),
            ("results".into(), results.collect()),
            ("duels".into(), tally_json(None, &duels)),
        ]);
        reporter.add(report)?;
    }
    Ok(())
}
