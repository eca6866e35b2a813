//! What must hold for every program, checked on generated ones and on damaged files.

use opsmith_base::SourceFile;
use opsmith_torque::compile::{Options, compile};
use opsmith_torque::record::Record;
use opsmith_torque::target::{Constructs, Syntax, TARGETS};
use opsmith_torque::{Dso, Target, asm, decompile, generate};

/// How many programs each property sees. `TORQUE_SEEDS` asks for a longer run.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("TORQUE_SEEDS").map_or(240, |count| count.parse().unwrap())
}

/// A generated program as some build of some game would compile it.
fn built(seed: u64) -> (String, Dso) {
    let target = &TARGETS[seed as usize % TARGETS.len()];
    let is_odd_build = seed.is_multiple_of(3) && target.syntax != Syntax::Tribes;
    let right_first =
        Constructs::ALL.neighbours().nth(seed as usize % 131).filter(|_| is_odd_build);
    let spellings = if seed.is_multiple_of(5) {
        vec![b"default".into(), b"fIRE".into(), b"%A".into()]
    } else {
        Vec::new()
    };
    let like = Record { target: Some(target), right_first, spellings, ..Record::default() };
    let text = generate::program(seed, target);
    let dso = compile(
        &SourceFile::new("a.cs", &*text),
        &Options { like: Some(&like), ..Options::default() },
    );
    let dso = dso.into_result().unwrap_or_else(|errors| panic!("seed {seed}: {errors}\n{text}"));
    (text, dso)
}

fn through_listing(bytes: &[u8], style: asm::Style) -> Option<Vec<u8>> {
    let (dso, code) = Dso::read(bytes).ok()?;
    let listing = asm::disassemble(&dso, &code, style).unwrap();
    Some(
        asm::assemble(&SourceFile::new("a.dsoa", listing), Target::DEFAULT)
            .into_result()
            .unwrap()
            .to_bytes(),
    )
}

#[test]
fn decompiled_source_gives_the_same_bytes() {
    for seed in seeds() {
        let (text, dso) = built(seed);
        let source = decompile::decompile(&dso.to_bytes()).into_result();
        let source = source.unwrap_or_else(|errors| panic!("seed {seed}: {errors}\n{text}"));
        let rebuilt = compile(&SourceFile::from_saved("a.cs", &source), &Options::default());
        assert!(rebuilt.into_result().unwrap().to_bytes() == dso.to_bytes(), "seed {seed}");
    }
}

#[test]
fn a_listing_gives_the_same_bytes() {
    for seed in seeds() {
        let bytes = built(seed).1.to_bytes();
        let style = asm::Style { arrows: seed.is_multiple_of(7), function: None };
        assert!(through_listing(&bytes, style) == Some(bytes), "seed {seed}");
    }
}

#[test]
fn like_recovers_the_build() {
    for seed in seeds() {
        let (text, original) = built(seed);
        let (dso, code) = Dso::read(&original.to_bytes()).unwrap();
        let like = decompile::like(&dso, &code);
        let options =
            Options { like: Some(&like), target: Some(original.target), ..Options::default() };
        let rebuilt = compile(&SourceFile::new("a.cs", &*text), &options).into_result().unwrap();
        assert!(rebuilt == original, "seed {seed}\n{text}");
    }
}

#[test]
fn a_damaged_file_is_refused_or_comes_back_whole() {
    let mut loaded = 0;
    for seed in seeds() {
        let (original, mut random) = (built(seed).1.to_bytes(), fastrand::Rng::with_seed(seed));
        for _ in 0..6 {
            let mut bytes = original.clone();
            let at = random.usize(..bytes.len());
            match random.u8(..8) {
                0 => bytes.truncate(at),
                1 => bytes.push(7),
                2 => bytes[at] = random.u8(..),
                3 => bytes[at] = bytes[random.usize(..original.len())],
                _ => bytes[at] = bytes[at].wrapping_add_signed(random.i8(-2..=2)),
            }
            let Some(rebuilt) = through_listing(&bytes, asm::Style::default()) else { continue };
            assert!(rebuilt == bytes, "seed {seed}");
            loaded += 1;
            let (dso, code) = Dso::read(&bytes).unwrap();
            assert_eq!(decompile::outline(&dso, &code).len(), 1 + code.functions().count());
            if let Some(source) = decompile::decompile(&bytes).value {
                let rebuilt =
                    compile(&SourceFile::from_saved("a.cs", &source), &Options::default());
                assert!(rebuilt.into_result().unwrap().to_bytes() == bytes, "seed {seed}");
            }
        }
    }
    assert!(loaded > seeds().end);
}

#[test]
fn damaged_source_gives_a_file_or_an_error_with_a_place() {
    for seed in seeds() {
        let ((text, dso), mut random) = (built(seed), fastrand::Rng::with_seed(seed));
        let mut text = text.into_bytes();
        for _ in 0..4 {
            let at = random.usize(..text.len());
            text[at] = if random.bool() { text[random.usize(..text.len())] } else { random.u8(..) };
            let outcome = compile(
                &SourceFile::new("a.cs", &*text),
                &Options { target: Some(dso.target), ..Options::default() },
            );
            assert!(outcome.value.is_none_or(|dso| dso.decode().is_ok()), "seed {seed}");
            assert!(
                outcome
                    .diagnostics
                    .iter()
                    .all(|problem| problem.render("a.cs", false).contains("a.cs:")),
                "seed {seed}"
            );
        }
    }
}
