//! Better programs win more. `cargo xtask bwl` gives the same table over 100 seeds.

use std::sync::Arc;

use opsmith_bwl::Program;
use opsmith_bytewars::{LEVELS, Match, Verdict};

use crate::{build, example};

const SEEDS: u64 = 5;

fn wins(program: &Arc<Program>) -> [u64; 6] {
    LEVELS.each_ref().map(|level| {
        let verdicts = (1..=SEEDS).map(|seed| Match::solo(program.clone(), level, seed).finish());
        verdicts.filter(|&verdict| verdict == Verdict::Victory).count() as u64
    })
}

#[test]
fn each_example_wins_up_to_the_level_of_its_number_and_is_stopped_by_a_later_one() {
    let names = ["0-idle", "1-blind", "2-chaser", "3-hunter", "4-guardian", "5-dodger", "6-ace"];
    for (rung, name) in names.into_iter().enumerate() {
        let wins = wins(&example(name));
        assert!(wins[..rung].iter().all(|&won| won == SEEDS), "{name}: {wins:?}");
        assert!(wins[rung..].iter().all(|&won| won < SEEDS), "{name}: {wins:?}");
    }
}

#[test]
fn no_kind_of_blind_shooting_gets_past_the_first_level() {
    let still = "WHILE TRUE { SHOOT WAIT 1 }";
    let shielded = "WHILE TRUE { SHIELD REPEAT 200 { SHOOT WAIT 1 } }";
    let drunk = "WHILE TRUE { SET way random(2)
        REPEAT 25 { IF way { MOVE LEFT } ELSE { MOVE RIGHT } SHOOT WAIT 1 } }";
    for program in [example("1-blind"), build(still), build(shielded), build(drunk)] {
        assert_eq!(wins(&program)[1..], [0; 5]);
    }
}

#[test]
fn the_better_program_wins_a_duel_from_either_side() {
    let (ace, blind) = (example("6-ace"), example("1-blind"));
    for seed in 1..=SEEDS {
        assert_eq!(Match::duel(ace.clone(), blind.clone(), seed).finish(), Verdict::Victory);
        assert_eq!(Match::duel(blind.clone(), ace.clone(), seed).finish(), Verdict::Defeat);
    }
}
