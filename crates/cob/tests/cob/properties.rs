use opsmith_cob::generate::program;
use opsmith_cob::{Cob, Dialect, Options, Rounding, Scale, Target};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::support::*;

fn target() -> impl Strategy<Value = Target> {
    select(&[Target::Ta, Target::Tak, Target::Recoil][..])
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn programs_round_trip_with_no_fallback(seed: u64, target in target(), optimize: bool) {
        let file = build_with(program(seed, target, 4), &Options { optimize, ..Options::default() });
        let source = round_trip(&file, Some(target));
        prop_assert_eq!((source.with_goto, source.with_asm), (0, 0), "{}", String::from_utf8_lossy(&source.text));
    }

    #[test]
    fn every_dialects_code_round_trips(seed: u64, dialect in select(&[Dialect::Cavedog, Dialect::Scriptor, Dialect::Barsc][..])) {
        let source = ".version 6\n".to_owned() + &program(seed, Target::Tak, 4).replace("get HEALTH", "(get HEALTH)");
        round_trip(&build_with(source, &imitating(dialect)), None);
    }

    #[test]
    fn what_loads_round_trips(seed: u64, target in target(), damage in prop::collection::vec((any::<Index>(), any::<Index>(), 0..3), 1..6)) {
        let mut file = build(program(seed, target, 2));
        for (at, from, how) in damage {
            let (at, from) = (at.index(file.len() / 4) * 4, from.index(file.len() / 4) * 4);
            match how {
                0 => file.copy_within(from..from + 4, at),
                1 => file[at] = from as u8 / 4,
                _ => file[at + 1] ^= 0x10,
            }
        }
        if Cob::read(&file).is_ok() {
            round_trip(&file, Some(target));
        }
    }

    #[test]
    fn broken_source_gives_a_file_or_an_error_with_a_place(seed: u64, scriptor: bool, cuts in prop::collection::vec((any::<Index>(), any::<Index>(), 0..9usize), 1..6)) {
        let mut text = program(seed, Target::Tak, 2).into_bytes();
        for (at, from, length) in cuts {
            let (at, from) = (at.index(text.len() - 9), from.index(text.len() - 9));
            text.copy_within(from..from + length, at);
        }
        let outcome = compile(text, &imitating(if scriptor { Dialect::Scriptor } else { Dialect::None })).outcome;
        prop_assert!(outcome.diagnostics.iter().all(|found| !found.labels.is_empty() && !found.render("", false).is_empty()));
        prop_assert_eq!(outcome.value.is_none(), outcome.diagnostics.has_errors());
    }

    #[test]
    fn the_shortest_literal_has_no_spare_place(value in -4_000_000..4_000_000, rounding in select(&[Rounding::Single, Rounding::Double, Rounding::Nearest][..])) {
        let number = rounding.shortest(value, Scale::EXACT_ANGULAR).unwrap();
        prop_assert_eq!(rounding.product(number, Scale::EXACT_ANGULAR), value.into());
        for step in (-1..=1).filter(|_| number.places > 0) {
            let shorter = opsmith_cob::scale::Decimal { digits: number.digits / 10 + step, places: number.places - 1 };
            prop_assert_ne!(rounding.product(shorter, Scale::EXACT_ANGULAR), value.into());
        }
    }
}
