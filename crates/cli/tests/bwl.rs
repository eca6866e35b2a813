//! BWL and Byte Wars through the command.

mod support;

use std::fs;

use serde_json::{Value, json};
use support::{folder_with, json_of, opsmith};

const IDLE: &str = include_str!("../../../examples/bwl/0-idle.bwl");
const CHASER: &str = include_str!("../../../examples/bwl/2-chaser.bwl");
const REFERENCE: &str = include_str!("../../bwl/tests/fixtures/reference.bwl");

#[test]
fn inspect_shows_the_fixed_listing_and_the_tree_in_either_language() {
    let folder = folder_with(&[("a.BWL", REFERENCE)]);
    let listing = opsmith(&folder, "inspect a.BWL --stage bytecode").1;
    assert_eq!(listing, include_str!("../../bwl/tests/fixtures/reference.listing"));
    assert!(opsmith(&folder, "inspect a.BWL --stage ast --locale es").1.starts_with("Programa\n"));
    assert!(opsmith(&folder, "inspect a.BWL --optimize").1.contains("0015  JMP            0008"));
}

#[test]
fn a_stage_is_shown_unless_it_or_an_earlier_one_is_wrong() {
    let folder = folder_with(&[("a.bwl", "WAIT nothing")]);
    let status = |stage| opsmith(&folder, &format!("inspect a.bwl --stage {stage}")).0;
    assert_eq!(["tokens", "ast", "symbols", "bytecode"].map(status), [0, 0, 1, 1]);
}

#[test]
fn every_form_and_a_replay_play_the_same_match() {
    let folder = folder_with(&[("a.bwl", CHASER)]);
    for step in
        ["compile a.bwl", "roundtrip a.bwc", "disassemble a.bwc -o a.bwa", "diff a.bwl a.bwc"]
    {
        assert_eq!(opsmith(&folder, step).0, 0, "{step}");
    }
    let first = json_of(&folder, "run a.bwl --level 2 --seed 9 --record a.bwr");
    assert_eq!((&first["result"], &first["level"]), (&json!("victory"), &json!(2)));
    for again in ["a.bwc --level 2 --seed 9", "a.bwa --level 2 --seed 9", "a.bwr"] {
        assert_eq!(json_of(&folder, &format!("run {again}"))["digest"], first["digest"], "{again}");
    }
    assert_eq!(json_of(&folder, "run a.bwr --seed 10")["seed"], 10);
}

#[test]
fn a_replay_cannot_replace_a_source() {
    let folder = folder_with(&[("a.bwl", CHASER)]);
    assert_eq!(opsmith(&folder, "run a.bwl --record a.bwl").0, 2);
    assert_eq!(fs::read_to_string(folder.path().join("a.bwl")).unwrap(), CHASER);
}

#[test]
fn a_lost_match_is_no_failure_but_an_error_is_and_names_its_place() {
    let folder = folder_with(&[("idle.bwl", IDLE), ("bad.bwl", "SHOOT\nSET a 2 / score")]);
    let (status, output, _) = opsmith(&folder, "run idle.bwl");
    assert!(status == 0 && output.starts_with("defeat on level 1"), "{output}");
    for call in ["run bad.bwl", "run bad.bwl --seeds 2 --ticks 5", "run idle.bwl --duel bad.bwl"] {
        let (status, _, errors) = opsmith(&folder, call);
        assert_eq!(status, 1);
        assert!(errors.contains("division by zero") && errors.contains("bad.bwl:2:7"), "{errors}");
    }
}

#[test]
fn ticks_stop_a_match_early_and_a_trace_tells_its_events() {
    let folder = folder_with(&[("a.bwl", "SET n 4 WAIT 2 SHOOT")]);
    let report = json_of(&folder, "run a.bwl --ticks 3 --trace");
    assert_eq!(
        (&report["result"], &report["variables"]),
        (&json!("unfinished"), &json!({"n": 4.0}))
    );
    assert_eq!(
        (&report["trace"][1]["event"], &report["trace"][1]["tick"]),
        (&json!("shot"), &json!(2))
    );
}

#[test]
fn many_seeds_give_win_rates_whatever_the_threads() {
    let folder = folder_with(&[("a.bwl", CHASER)]);
    let report = json_of(&folder, "run a.bwl --seeds 3 -j 1");
    let rates: Vec<_> = (0..6).map(|level| report["results"][level]["win_rate"].as_f64()).collect();
    assert_eq!(rates, [100.0, 100.0, 0.0, 0.0, 0.0, 0.0].map(Some));
    assert_eq!(json_of(&folder, "run a.bwl --seeds 3 -j 4"), report);
}

#[test]
fn a_tournament_ranks_a_folder_and_goes_on_past_a_broken_program() {
    let files = [("al.bwl", IDLE), ("bo.bwl", CHASER), ("cy.bwl", "MOVE"), ("di.bwl", CHASER)];
    let (status, output, _) = opsmith(&folder_with(&files), "run . --seeds 2 --level 1 --json");
    let rows: Vec<Value> = output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let ranks: Vec<_> =
        rows.iter().map(|row| (row["path"].as_str().unwrap(), row["rank"].as_u64())).collect();
    let ranked = [("./bo.bwl", Some(1)), ("./di.bwl", Some(1)), ("./al.bwl", Some(3))];
    assert_eq!((status, ranks[0], &ranks[1..]), (1, ("./cy.bwl", None), &ranked[..]));
    assert_eq!(rows[1]["duels"]["matches"], 8);
}

#[test]
fn wrong_calls_say_why() {
    let folder = folder_with(&[("a.bwl", IDLE)]);
    let cases = [
        ("run a.bwl --level 7", "the levels are 1 to 6"),
        ("run a.bwl --duel none.bwl", "cannot read none.bwl"),
        ("run none.bwr", "cannot read none.bwr"),
        ("run . --trace", "--trace is for one match"),
        ("play a.bwl", "play needs a terminal"),
    ];
    for (call, cause) in cases {
        let (status, _, errors) = opsmith(&folder, call);
        assert!(status == 2 && errors.contains(cause), "{call}: {errors}");
    }
}
