//! Byte Wars from the outside: programs in, matches out.

mod ladder;
mod replays;
mod rules;
mod time_travel;

use std::sync::Arc;

use opsmith_base::SourceFile;
use opsmith_bwl::{Options, Program, compile};
use opsmith_bytewars::{LEVELS, Match};

fn build(source: &str) -> Arc<Program> {
    compile(&SourceFile::new("test.bwl", source), Options::default()).into_result().unwrap().into()
}

fn example(name: &str) -> Arc<Program> {
    let path = format!("{}/../../examples/bwl/{name}.bwl", env!("CARGO_MANIFEST_DIR"));
    build(&std::fs::read_to_string(path).unwrap())
}

fn after(mut game: Match, ticks: u32) -> Match {
    (0..ticks).for_each(|_| game.tick());
    game
}

fn first_level(source: &str, ticks: u32) -> Match {
    after(Match::solo(build(source), &LEVELS[0], 1), ticks)
}
