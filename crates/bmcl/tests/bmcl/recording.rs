//! Recorded games: seeking, stopping at statements, and steering the player.

use opsmith_bmcl::brain::Brain;
use opsmith_bmcl::codes;
use opsmith_bmcl::room::map::Point;
use opsmith_bmcl::room::{Intervention, Order, Recording, Room, Setup};

use crate::support::{EXAMPLES, event, example, interpreter, program};

#[test]
fn a_recording_shows_what_plain_play_does_at_every_tick() {
    for name in EXAMPLES {
        let (program, setup) = (example(name), Setup { traces: true, ..Setup::default() });
        let recording = Recording::new(program.clone(), setup, Vec::new(), 200);
        let mut plain = Room::new(program.clone(), interpreter(&program), setup);
        plain.start().unwrap();
        for ticks in 1..=200 {
            let (room, records) = recording.room_at(ticks, None);
            assert_eq!(recording.tape.records[..records], plain.world.trace.as_ref().unwrap()[..]);
            assert_eq!(room.world.things[0].position, plain.world.things[0].position);
            assert_eq!(room.brain.state(0), plain.brain.state(0), "{name} after {ticks}");
            plain.tick().unwrap();
        }
    }
}

#[test]
fn only_statements_that_run_are_stops_and_each_shows_its_locals() {
    let program = program(
        "key k {
            function twice(n: integer): integer { return n * 2; }
            event init: {
                var i = 0;
                while (i < 2) {
                    i = twice(i) + 1;
                    if (i > 9) {
                        sound(1);
                    }
                }
            }
        }",
    );
    let recording = Recording::new(program.clone(), Setup::default(), Vec::new(), 2);
    let lines = recording.tape.statements.iter().map(|&offset| program.source.line(offset));
    assert_eq!(lines.collect::<Vec<_>>(), [4, 5, 6, 2, 7, 5, 6, 2, 7, 5]);
    let (room, _) = recording.room_at(0, Some(7));
    assert_eq!(room.brain.paused(), Some(0));
    let locals: Vec<_> = room.brain.instance(0).calls().map(|(_, locals)| locals).collect();
    assert_eq!(locals, [[1], [1]]);
}

#[test]
fn the_player_obeys_orders_and_knocks_only_on_the_door() {
    let at = |x, y| Point { x, y };
    let orders = [
        (0, Order::StandAt(at(200, 200))),
        (1, Order::StandAt(at(420, 100))),
        (2, Order::WalkTo(at(9999, 100))),
        (40, Order::StandAt(at(420, 192))),
        (40, Order::WalkTo(at(600, 192))),
        (50, Order::Patrol),
    ];
    let orders = orders.map(|(tick, order)| (tick, Intervention::Order(order)));
    let door = program("door d { var knocks: integer; event playerhit: { knocks++; } }");
    let recording = Recording::new(door, Setup::default(), orders.into(), 60);
    let seen = [1, 2, 40, 50, 51].map(|ticks| {
        let (room, _) = recording.room_at(ticks, None);
        (room.world.player.position, room.brain.variables(0)[0])
    });
    let start = at(64, 320);
    assert_eq!(
        seen,
        [(start, 0), (at(420, 100), 0), (at(444, 100), 0), (at(444, 192), 1), (start, 1)]
    );
}

#[test]
fn a_raised_event_is_the_last_transition_and_an_ignored_one_is_not() {
    let guard = example("guard");
    let raise = |tick, name| (tick, Intervention::Raise(0, event(&guard, name)));
    let mut raised = vec![raise(0, "playerhit"); 3];
    raised.push(raise(0, "seeplayer"));
    let (room, _) = Recording::new(guard.clone(), Setup::default(), raised, 1).room_at(1, None);
    let transition = room.brain.transition(0).unwrap();
    assert_eq!(transition.event, event(&guard, "playerhit"));
    assert!(transition.from.contexts().is_empty() && room.brain.state(0).starts_with("*fleeing"));
}

#[test]
fn a_runaway_ends_the_recording() {
    let spinner = program("key k { event init: { var i = 1; while (i) { i = 1; } } }");
    let tape = Recording::new(spinner, Setup::default(), Vec::new(), 100).tape;
    assert_eq!((tape.failure.unwrap().code, tape.tick_starts.len()), (codes::RUNAWAY, 2));
}
