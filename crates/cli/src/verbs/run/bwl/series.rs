//! Win rates over many seeds.

use std::convert::Infallible;

use opsmith::bytewars::replay::{Opponent, Replay};
use opsmith::bytewars::rules::TICKS_PER_SECOND;
use opsmith::bytewars::{LEVELS, Level, Match, Tally};
use serde_json::{Value, json};

use super::{Run, play, report_faults};
use crate::arguments::Shared;
use crate::report::Report;

/// How many matches wait for a thread at once, which bounds the memory of a long series.
const MATCHES_AT_ONCE: usize = 4096;

/// Plays a match for each seed of each pairing, on all threads, and gives both ships' sums for
/// each pairing. Against a level the second sum stays empty.
pub fn play_all<P: Sync>(
    verb: &Run,
    shared: &Shared,
    pairings: &[P],
    (first_seed, seeds): (u64, u64),
    start: impl Fn(&P, u64) -> Match + Sync,
) -> Vec<[Tally; 2]> {
    let mut sums = vec![[Tally::default(); 2]; pairings.len()];
    let with_seeds = |pairing| (0..seeds).map(move |nth| (pairing, first_seed.wrapping_add(nth)));
    let mut matches = (0..pairings.len()).flat_map(with_seeds).peekable();
    while matches.peek().is_some() {
        let batch: Vec<_> = matches.by_ref().take(MATCHES_AT_ONCE).collect();
        let work = |&(pairing, seed): &(usize, u64)| {
            let game = play(start(&pairings[pairing], seed), verb, |_| {});
            let ships = 0..game.world().ships.len();
            (pairing, ships.map(|ship| Tally::of(&game, ship)).collect::<Vec<_>>())
        };
        let Ok(()) = opsmith::batch::run(&batch, shared.jobs, work, |(pairing, tallies)| {
            sums[pairing].iter_mut().zip(tallies).for_each(|(sum, tally)| *sum = *sum + tally);
            Ok::<_, Infallible>(())
        });
    }
    sums
}

/// The level that `--level` names, or else all.
pub fn levels(verb: &Run) -> Vec<&'static Level> {
    verb.bwl.lineup.level.map_or_else(|| LEVELS.iter().collect(), |level| vec![level])
}

pub fn tally_json(level: Option<&Level>, tally: &Tally) -> Value {
    json!({
        "level": level.map(|level| level.number),
        "matches": tally.matches,
        "wins": tally.wins,
        "draws": tally.draws,
        "losses": tally.losses,
        "win_rate": tally.win_rate(),
        "mean_score": tally.mean_score(),
    })
}

pub fn run(verb: &Run, shared: &Shared, replay: &Replay, seeds: u64, report: &mut Report) {
    let opponents = match &replay.opponent {
        Opponent::Level(_) => levels(verb).into_iter().map(Opponent::Level).collect(),
        rival => vec![rival.clone()],
    };
    let sums = play_all(verb, shared, &opponents, (replay.seed, seeds), |opponent, seed| {
        Replay { player: replay.player.clone(), opponent: opponent.clone(), seed }.start()
    });
    let totals = [0, 1].map(|ship| sums.iter().map(|sum| sum[ship]).sum::<Tally>());
    report_faults(verb, shared, replay, &totals, report);

    let mut text = format!("{:<22}   won  drawn   lost  win rate  mean score  mean time\n", "");
    let mut results = Vec::new();
    for (opponent, [tally, _]) in opponents.iter().zip(&sums) {
        let (level, name) = match opponent {
            Opponent::Level(it) => (Some(*it), format!("level {} {}", it.number, it.name.english)),
            Opponent::Rival(rival) => (None, format!("against {}", rival.name)),
        };
        let Tally { wins, draws, losses, .. } = tally;
        let (rate, score) = (tally.win_rate(), tally.mean_score());
        let seconds = tally.ticks as f64 / seeds as f64 / f64::from(TICKS_PER_SECOND);
        text += &format!(
            "{name:<22} {wins:>5} {draws:>6} {losses:>6} {rate:>8.0}% {score:>11} {seconds:>8.1} s\n"
        );
        results.push(tally_json(level, tally));
    }
    report.text = text.into_bytes();
    report.fields.extend([
        ("seed".into(), replay.seed.into()),
        ("seeds".into(), seeds.into()),
        ("results".into(), results.into()),
        ("ticks".into(), totals[0].ticks.into()),
        ("instructions".into(), (totals[0].instructions + totals[1].instructions).into()),
    ]);
}
