//! The room, and stepping and cloning in it.

use std::sync::Arc;

use opsmith_bmcl::brain::Brain;
use opsmith_bmcl::codes;
use opsmith_bmcl::compile::Tables;
use opsmith_bmcl::compile::graph::Graph;
use opsmith_bmcl::room::{Room, Setup};
use opsmith_bmcl::vm::{Instance, Script};

use crate::support::recording::{Dice, assert_same_turns, in_room};
use crate::support::{EXAMPLES, event, example, interpreter, machine, program};

const CROWD: Setup =
    Setup { seed: 3, monsters: 4, activity: opsmith_bmcl::room::Activity::Full, traces: false };

#[test]
fn the_room_plays_the_same_with_compiled_code() {
    for name in EXAMPLES {
        let program = example(name);
        let interpreted = in_room(&program, interpreter(&program), CROWD, 600);
        let compiled = in_room(&program, machine(&program, Tables::Constant), CROWD, 600);
        assert_same_turns(
            &interpreted.brain.recording.turns,
            &compiled.brain.recording.turns,
            name,
        );
        assert!(
            compiled
                .brain
                .inner
                .profile()
                .all(|called| called.cost.cycles > called.cost.instructions)
        );
        assert!(compiled.brain.work() > 50, "{name}");
    }
}

#[test]
fn the_player_solves_the_puzzle() {
    let puzzle = example("puzzle");
    let mut room = Room::new(Arc::clone(&puzzle), interpreter(&puzzle), Setup::default());
    room.start().unwrap();
    while room.world.player.position.x < 500 {
        assert!(room.world.tick < 400, "the player never passed the door");
        room.tick().unwrap();
    }
    assert!(room.world.player.keys.contains(&1) && room.world.things[0].is_removed);
}

#[test]
fn a_trace_shows_events_handlers_contexts_waits_and_actions() {
    let guard = example("guard");
    let mut room = Room::new(
        Arc::clone(&guard),
        interpreter(&guard),
        Setup { traces: true, ..Setup::default() },
    );
    room.start().unwrap();
    (0..100).for_each(|_| room.tick().unwrap());
    let records = room.world.trace.iter().flatten();
    insta::assert_snapshot!(
        records
            .map(|record| format!("{} {}\n", record.tick, record.describe(&room.world)))
            .collect::<String>()
    );
}

#[test]
fn a_cloned_room_goes_on_as_the_original_and_the_graph_knows_each_state() {
    let boss = example("boss");
    let graph = Graph::new(&boss, &boss.objects[0]);
    let mut room = Room::new(Arc::clone(&boss), interpreter(&boss), CROWD);
    room.start().unwrap();
    (0..60).for_each(|_| room.tick().unwrap());
    let mut copy = room.clone();
    let mut visited = std::collections::BTreeSet::new();
    for room in [&mut room, &mut copy] {
        for _ in 0..300 {
            room.tick().unwrap();
            let instances = room.brain.instances.iter();
            visited.extend(instances.map(|instance| {
                graph.locate(&boss, instance.object(), instance.situation()).unwrap()
            }));
        }
    }
    assert_eq!(format!("{:?}", room.world.things), format!("{:?}", copy.world.things));
    assert!(visited.len() >= 5, "{visited:?}");
}

#[test]
fn an_instance_can_be_stepped_and_cloned_inside_a_handler() {
    let program = program("monster m { var x;\nevent trigger: {\nx = 1;\nx = x + 10;\n} }");
    let mut dice = Dice(fastrand::Rng::with_seed(0));
    let mut instance = Instance::new(&Script::new(Arc::clone(&program)), 0);
    instance.begin(event(&program, "trigger"), &mut dice);
    while instance.position().map(|offset| program.source.line(offset)) != Some(4) {
        assert!(instance.step(&mut dice).unwrap());
    }
    let mut copy = instance.clone();
    copy.variables[0] = 5;
    for instance in [&mut instance, &mut copy] {
        while instance.step(&mut dice).unwrap() {}
    }
    assert_eq!((instance.variables[0], copy.variables[0], copy.position()), (11, 15, None));
}

#[test]
fn events_that_breed_are_stopped() {
    let program = program(
        "key k { event init: { raise(k, trigger); } event trigger: { raise(k, trigger); raise(k, trigger); } }",
    );
    let mut room = Room::new(Arc::clone(&program), interpreter(&program), Setup::default());
    room.start().unwrap();
    assert_eq!((0..30).try_for_each(|_| room.tick()).unwrap_err().code, codes::RUNAWAY);
}
