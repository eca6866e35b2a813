//! What holds for every generated program, and for every damaged one.

use fastrand::Rng;
use opsmith_base::SourceFile;
use opsmith_bwl::decompile::decompile;
use opsmith_bwl::vm::{Machine, Status};
use opsmith_bwl::{Locale, Options, Program, analyze, asm, format, generate, inspect};

use crate::{FalseHost, assembled, build, run};

/// `BWL_SEEDS` asks for a longer search.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("BWL_SEEDS").map_or(1000, |count| count.parse().unwrap())
}

fn source(seed: u64) -> String {
    generate::program(seed, (seed % 8) as u32)
}

#[test]
fn source_listing_and_file_each_give_the_program_back() {
    for (seed, optimize) in seeds().flat_map(|seed| [(seed, false), (seed, true)]) {
        let program = build(&source(seed), optimize);
        let text = decompile(&program).into_result();
        let text = text
            .unwrap_or_else(|error| panic!("{error}{}\n{}", source(seed), asm::listing(&program)));
        assert_eq!(build(&text, false), program, "seed {seed}");
        assert_eq!(assembled(&asm::disassemble(&program, seed % 2 == 0)), program, "seed {seed}");
        assert_eq!(format::read(&format::write(&program)).unwrap(), program, "seed {seed}");
    }
}

/// All that a program does up to its first rests, whichever ticks it needs for that.
fn behaviour(program: Program, reading: f64) -> Vec<String> {
    let mut machine = Machine::new(program.into());
    let mut host = FalseHost { reading, ..FalseHost::default() };
    let mut deeds = Vec::new();
    for _ in 0..1500 {
        let has_run = machine.step(&mut host).executed.is_some();
        deeds.extend(host.actions.drain(..).map(|action| format!("{action:?}")));
        deeds.extend(host.calls.drain(..).map(|call| format!("{call:?}")));
        match machine.status() {
            Status::Faulted(fault) if has_run => {
                deeds.push(format!("{:?} {}", fault.kind, fault.line))
            }
            Status::Running => {}
            rest => deeds.extend(has_run.then(|| format!("{rest:?} {:?}", machine.variables()))),
        }
    }
    deeds
}

#[test]
fn optimised_code_does_the_same_and_no_later() {
    for seed in seeds() {
        let (text, reading) = (source(seed), (seed % 3) as f64);
        let [plain, optimized] = [false, true].map(|on| behaviour(build(&text, on), reading));
        assert_eq!(Some(&plain[..]), optimized.get(..plain.len()), "seed {seed}\n{text}");
    }
}

#[test]
fn single_steps_reach_the_same_state_as_whole_ticks() {
    for seed in seeds() {
        let program = build(&source(seed), false);
        let (ticked, _) = run(program.clone(), 1.0, 5);
        let mut stepped = Machine::new(program.into());
        let mut host = FalseHost { reading: 1.0, ..FalseHost::default() };
        (0..5).for_each(|_| while !stepped.step(&mut host).ends_tick {});
        assert_eq!(format!("{stepped:?}"), format!("{ticked:?}"), "seed {seed}");
    }
}

fn damage(mut bytes: Vec<u8>, seed: u64) -> Vec<u8> {
    let mut random = Rng::with_seed(seed);
    for _ in 0..random.usize(1..4).min(bytes.len()) {
        let [place, other] = [(); 2].map(|()| random.usize(..bytes.len()));
        bytes[place] = if random.bool() { bytes[other] } else { random.u8(..) };
    }
    bytes
}

#[test]
fn damaged_source_has_either_an_error_or_a_program_and_always_its_stages() {
    for seed in seeds() {
        let file = SourceFile::new("", damage(source(seed).into_bytes(), seed));
        let stages = analyze(&file, Options { optimize: seed % 2 == 0 });
        assert_eq!(
            stages.diagnostics(&file, Locale::Spanish).has_errors(),
            stages.compiled.is_none()
        );
        assert!(inspect::tree(&file, &stages.tree, Locale::English).starts_with("Program\n"));
    }
}

#[test]
fn damaged_bytecode_that_loads_also_lists_and_runs() {
    for seed in seeds() {
        let file = damage(format::write(&build(&source(seed), false)), seed);
        let Ok(program) = format::read(&file) else { continue };
        assert_eq!(
            format::write(&assembled(&asm::disassemble(&program, true))),
            file,
            "seed {seed}"
        );
        if let Some(text) = decompile(&program).value {
            assert_eq!(build(&text, false), program, "seed {seed}");
        }
        assert_eq!(run(program, 1.0, 20).0.ticks(), 20);
    }
}
