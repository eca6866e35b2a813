//! Plays seeded matches natively, for the test that plays them again in WebAssembly.

use std::fs;
use std::io::{self, Write};
use std::sync::Arc;

use anyhow::Result;
use opsmith::base::SourceFile;
use opsmith::bwl::{Options, Program, compile, generate};
use opsmith::bytewars::{LEVELS, Match};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::files;
use crate::measure::root;

/// Prints one JSON object a line: a match, its length and the digest of its final state.
pub fn print(count: usize) -> Result<()> {
    let examples = files(&root().join("examples/bwl"))?.into_iter();
    let examples = examples.filter(|path| path.extension().is_some_and(|found| found == "bwl"));
    let examples = examples.map(fs::read_to_string).collect::<io::Result<Vec<_>>>()?;
    let matches = (0..count).into_par_iter().map(|number| play(number, &examples));
    for line in matches.collect::<Result<Vec<_>>>()? {
        writeln!(io::stdout(), "{line}")?;
    }
    Ok(())
}

/// Examples and generated programs take turns, on every level and in duels.
fn play(number: usize, examples: &[String]) -> Result<Value> {
    let seed = (number as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let (round, level) = (number / (LEVELS.len() + 1), number % (LEVELS.len() + 1));
    let example = |index: usize| examples[index % examples.len()].clone();
    let source = match round % 2 {
        0 => example(round / 2),
        _ => generate::program(seed, 12),
    };
    let optimize = number.is_multiple_of(5);
    let program = compiled(&source, optimize)?;
    let rival = (level == 0).then(|| example(round / examples.len()));
    let mut game = match &rival {
        Some(rival) => Match::duel(program, compiled(rival, false)?, seed),
        None => Match::solo(program, &LEVELS[level - 1], seed),
    };
    game.finish();
    Ok(json!({
        "source": source, "optimize": optimize, "level": level, "rival": rival,
        "seed": seed.to_string(), "ticks": game.world().tick, "digest": game.digest().to_string(),
    }))
}

fn compiled(source: &str, optimize: bool) -> Result<Arc<Program>> {
    let file = SourceFile::new("match.bwl", source);
    Ok(compile(&file, Options { optimize }).into_result()?.into())
}
