//! What orders do, and what sensors say.

use opsmith_bwl::vm::FaultKind;
use opsmith_bwl::vocabulary::{Builtin, Reserved};
use opsmith_bytewars::rules::*;
use opsmith_bytewars::{EventKind, LEVELS, Match, Shooter, Vector, Verdict};

use crate::{after, build, example, first_level};

fn events(mut game: Match) -> Vec<(u32, EventKind)> {
    let mut events = Vec::new();
    while game.world().verdict.is_none() {
        game.tick();
        events.extend(game.world().events.iter().map(|event| (game.world().tick, event.kind)));
    }
    events
}

#[test]
fn an_action_repeated_within_a_tick_gives_no_advantage() {
    for action in ["MOVE LEFT", "SHOOT", "SHIELD"] {
        let [once, often] = [1, 20].map(|times| {
            first_level(&format!("WHILE TRUE {{ REPEAT {times} {{ {action} }} WAIT 1 }}"), 300)
        });
        assert_eq!(format!("{:?}", once.world()), format!("{:?}", often.world()), "{action}");
    }
}

#[test]
fn speed_sets_the_step_within_its_range_and_only_boost_takes_energy() {
    let step = |speed: &str| {
        let game = first_level(&format!("{speed} MOVE RIGHT MOVE UP"), 1);
        (game.world().ships[0].velocity, game.world().ships[0].energy < MAX_ENERGY)
    };
    assert_eq!(step(""), (Vector::new(3.0, -3.0), false));
    assert_eq!(step("SET speed 0.5"), (Vector::new(0.5, -0.5), false));
    assert_eq!(step("SET speed 1000"), (Vector::new(6.0, -6.0), true));
    assert_eq!(step("SET speed -4"), (Vector::default(), false));
    let infinite = "SET big 10 REPEAT 10 { SET big big * big }";
    assert_eq!(step(&format!("{infinite} SET speed big - big")), (Vector::default(), false));
}

#[test]
fn the_ship_stays_in_its_part_of_the_field() {
    let game = first_level("WHILE TRUE { MOVE LEFT MOVE UP WAIT 1 }", 100);
    assert_eq!(game.world().ships[0].position, Vector::new(SHIP_RADIUS, FRONT_LINE));
}

#[test]
fn the_gun_reloads_and_is_silent_under_the_shield() {
    let shots = |source, ticks| first_level(source, ticks).world().ships[0].shots;
    assert_eq!(shots("WHILE TRUE { SHOOT WAIT 1 }", 3 * RELOAD_TICKS), 3);
    assert_eq!(shots("SHIELD WHILE TRUE { SHOOT WAIT 1 }", SHIELD_TICKS), 0);
    assert_eq!(shots("SHIELD WHILE TRUE { SHOOT WAIT 1 }", SHIELD_TICKS + 1), 1);
}

#[test]
fn a_bullet_remembers_the_instruction_and_tick_that_fired_it() {
    let bullet = first_level("WAIT 3 SHOOT SHOOT", 9).world().bullets[0];
    assert_eq!((bullet.shooter, bullet.tick), (Shooter::Ship { ship: 0, address: 2 }, 3));
}

#[test]
fn time_to_hit_foretells_the_blow_that_a_shield_then_blocks() {
    let source = "WHILE TRUE { IF time_to_hit(0, 0) < 2 { SHIELD } WAIT 1 }";
    let events = events(Match::solo(build(source), &LEVELS[1], 1));
    let is_blow = |kind: &EventKind| matches!(kind, EventKind::Blocked | EventKind::ShipHit(_));
    let blows = events.into_iter().map(|(_, kind)| kind).filter(is_blow);
    assert_eq!(blows.take(3).collect::<Vec<_>>(), [EventKind::Blocked; 3]);
}

#[test]
fn every_sensor_answers_on_an_empty_field() {
    for builtin in Builtin::ALL {
        let arguments = vec!["0"; builtin.arity()].join(", ");
        let game = first_level(&format!("SET a {}({arguments})", builtin.name()), 1);
        let is_measure = builtin.name().ends_with("distance") || *builtin == Builtin::TimeToHit;
        let expected = if is_measure { NOTHING.into() } else { 0.0 };
        assert_eq!(game.machine(0).variables(), [Some(expected)], "{builtin:?}");
    }
}

#[test]
fn random_covers_its_range_and_leaves_the_enemies_alone() {
    let dice = "SET low 9 SET high 0
        WHILE TRUE { SET die random(6) SET low min(low, die) SET high max(high, die) WAIT 1 }";
    let (rolling, idle) = (first_level(dice, 300), first_level("", 300));
    assert_eq!(rolling.machine(0).variables()[..2], [Some(0.0), Some(5.0)]);
    assert_eq!(rolling.world().bullets, idle.world().bullets);
}

#[test]
fn a_level_has_three_waves_and_one_ending() {
    let events = events(Match::solo(example("6-ace"), &LEVELS[0], 1));
    let kinds = events.iter().map(|&(_, kind)| kind);
    let kills = kinds.clone().filter(|kind| matches!(kind, EventKind::Kill(_))).count();
    let turns: Vec<_> =
        kinds.filter(|it| matches!(it, EventKind::Wave(_) | EventKind::End(_))).collect();
    let waves = [1, 2, 3].map(EventKind::Wave);
    assert_eq!(
        (kills, &turns[..3], &turns[3..]),
        (18, &waves[..], &[EventKind::End(Verdict::Victory)][..])
    );
}

#[test]
fn an_error_is_told_once_and_the_match_goes_on() {
    let events = events(Match::solo(build("WAIT 4\nWAIT 1 / score"), &LEVELS[0], 1));
    let errors = events.iter().filter_map(|&(tick, kind)| match kind {
        EventKind::Error(fault) => Some((tick, fault.kind, fault.line)),
        _ => None,
    });
    assert_eq!(errors.collect::<Vec<_>>(), [(5, FaultKind::DivisionByZero, 2)]);
    assert_eq!(events.last().unwrap().1, EventKind::End(Verdict::Defeat));
}

#[test]
fn both_duellists_see_themselves_at_the_bottom() {
    let program = build("MOVE UP WAIT 1 SET dx enemy_dx() SET dy enemy_dy() SET vy enemy_vy()");
    let game = after(Match::duel(program.clone(), program, 3), 2);
    assert_eq!(game.machine(0).variables(), game.machine(1).variables());
    assert_eq!(game.machine(1).variables()[1..], [Some(-374.0), Some(3.0)]);
    assert_eq!([0, 1].map(|ship| game.reserved(ship, Reserved::ShipY)), [427.0; 2]);
}
