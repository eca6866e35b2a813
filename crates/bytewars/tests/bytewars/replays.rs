//! Saved matches.

use opsmith_base::{Outcome, SourceFile};
use opsmith_bytewars::replay::Replay;

const LEVEL: &str = include_str!("../fixtures/level-version-1.bwr");
const DUEL: &str = include_str!("../fixtures/duel-version-1.bwr");

fn open(text: &str) -> Outcome<Replay> {
    Replay::read(&SourceFile::new("saved.bwr", text))
}

/// If an ending changes, so must `RULES_VERSION`.
#[test]
fn replays_of_version_1_open_and_end_as_they_did() {
    let ending = |text| {
        let outcome = open(text);
        assert!(outcome.diagnostics.is_empty());
        let replay = outcome.value.unwrap();
        assert_eq!(replay.write(), text);
        assert!(replay.player.spans().is_some());
        let mut game = replay.start();
        format!(
            "{:?} at {}, score {}",
            game.finish(),
            game.world().tick,
            game.world().ships[0].score
        )
    };
    insta::assert_snapshot!([LEVEL, DUEL].map(ending).join("\n"));
}

#[test]
fn other_rules_are_a_warning() {
    let outcome = open(&LEVEL.replace("\"rules\": 1", "\"rules\": 0"));
    assert!(outcome.value.is_some());
    assert_eq!(outcome.diagnostics[0].code, "other-rules");
}

#[test]
fn source_that_no_longer_matches_the_code_is_not_linked_to_it() {
    let replay = open(&LEVEL.replace("WAIT 1", "WAIT 2")).value.unwrap();
    assert_eq!(replay.player.spans(), None);
}

#[test]
fn a_damaged_replay_says_why() {
    let cause = |old, new| open(&LEVEL.replace(old, new)).into_result().unwrap_err().to_string();
    assert!(cause("\"version\": 1", "\"version\": 2").contains("its version is 2"));
    assert!(cause("byte-wars-replay", "other").contains("its format is not"));
    assert!(cause("\"level\": 6", "\"level\": 99").contains("lacks its level"));
    assert!(cause("\"level\": 6", "\"level\": null").contains("a duel two"));
    assert!(cause("\"seed\"", "\"sead\"").contains("missing field `seed`"));
    assert!(cause("HALT", "STOP").contains("not an opcode"));
}
