//! A match is the same however it is reached.

use opsmith_bwl::generate;
use opsmith_bytewars::{LEVELS, Match};

use crate::{after, build, example};

fn matches() -> impl Iterator<Item = Match> {
    (0..42).map(|seed| {
        let program = build(&generate::program(seed, 8));
        match LEVELS.get(seed as usize % 7) {
            Some(level) => Match::solo(program, level, seed),
            None => Match::duel(program, example("6-ace"), seed),
        }
    })
}

#[test]
fn steps_and_ticks_in_any_mix_reach_the_same_state() {
    for start in matches() {
        let mut stepped = start.clone();
        while stepped.world().tick < 150 && stepped.step().is_some() {}
        stepped.step().filter(|step| !step.ends_tick).inspect(|_| stepped.tick());
        assert_eq!(stepped.digest(), after(start, 151).digest());
    }
}

#[test]
fn a_copy_ends_as_its_original_does_and_nothing_moves_afterwards() {
    for mut original in matches() {
        let mut copy = after(original.clone(), 100).clone();
        assert_eq!(copy.finish(), original.finish());
        assert_eq!(copy.step(), None);
        assert_eq!(after(copy, 5).digest(), original.digest());
    }
}

#[test]
fn the_digest_sees_the_machine_and_the_seed_moves_the_enemies() {
    let game = |seed| after(Match::solo(example("6-ace"), &LEVELS[0], seed), 200);
    let mut stepped = game(1);
    stepped.step();
    assert_ne!(stepped.digest(), game(1).digest());
    assert_ne!(game(1).world().enemies, game(2).world().enemies);
}
