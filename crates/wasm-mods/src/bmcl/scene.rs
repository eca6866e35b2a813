//! The room and its instances at one moment.

use opsmith::bmcl::brain::Brain;
use opsmith::bmcl::compile::graph::Graph;
use opsmith::bmcl::interface::{ENERGY, INIT};
use opsmith::bmcl::program::Program;
use opsmith::bmcl::room::map::{Area, DOORWAY, FLOOR, Point, WALLS};
use opsmith::bmcl::room::{Room, SIGHT_RANGE, Watcher};
use opsmith::bmcl::vm::Instance;
use serde::Serialize;
use tsify::Tsify;

/// The most instances that are drawn, and the most calls that are listed.
const MAX_THINGS: usize = 200;
const MAX_CALLS: usize = 50;
/// How many ticks a shot stays in the picture.
const SHOT_TICKS: u64 = 4;

/// A rectangle of the room.
#[derive(Serialize, Tsify)]
pub struct BmclArea {
    x: i32,
    y: i32,
    width: i32,
    height: i32,
}

/// What never moves.
#[derive(Serialize, Tsify)]
pub struct BmclMap {
    floor: BmclArea,
    walls: Vec<BmclArea>,
    doorway: BmclArea,
    /// How far monsters see.
    sight: i32,
}

/// All that is drawn.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct BmclScene {
    player: BmclPlayer,
    things: Vec<BmclThing>,
    shots: Vec<BmclShot>,
    is_door_open: bool,
    /// The instance that is stopped in the middle of an event.
    paused: Option<usize>,
    /// How many items the log has by now.
    records: usize,
}

/// The player.
#[derive(Serialize, Tsify)]
pub struct BmclPlayer {
    at: [i32; 2],
    energy: i32,
    keys: Vec<i32>,
    /// Where the player has been sent; missing on the route.
    errand: Option<[i32; 2]>,
    shoots: bool,
}

/// An instance, as it is drawn.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct BmclThing {
    name: String,
    /// The name of its type.
    kind: String,
    at: [i32; 2],
    heading: i32,
    energy: i32,
    is_on: bool,
    is_removed: bool,
    senses_player: bool,
}

/// A recent shot.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct BmclShot {
    from: [i32; 2],
    to: [i32; 2],
    /// From 1, when it is new, down to 0.
    strength: f32,
    is_players: bool,
}

/// What an instance's script knows.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct BmclInstance {
    /// In words.
    state: String,
    /// Its node in the graph; while an event is handled, the one that it is leaving.
    node: Option<usize>,
    /// The last event that it did not ignore, and the node that this found it in.
    last: Option<(String, Option<usize>)>,
    is_paused: bool,
    is_removed: bool,
    /// The line of the pending wait.
    waits_at: Option<u32>,
    /// The fields and variables.
    variables: Vec<(String, i32)>,
    /// The title and locals of each call that runs or waits, innermost first.
    calls: Vec<(String, Vec<(String, i32)>)>,
    /// The actions that are under way.
    actions: Vec<String>,
    /// The events that a user can raise on it.
    events: Vec<String>,
}

fn pair(Point { x, y }: Point) -> [i32; 2] {
    [x, y]
}

impl BmclMap {
    pub fn new() -> Self {
        let area = |Area(Point { x, y }, end): Area| BmclArea {
            x,
            y,
            width: end.x - x,
            height: end.y - y,
        };
        let walls = WALLS.map(area).into();
        Self { floor: area(FLOOR), walls, doorway: area(DOORWAY), sight: SIGHT_RANGE }
    }
}

impl BmclScene {
    pub fn of(Room { brain, world, .. }: &Room<Watcher>, records: usize) -> Self {
        let (program, player) = (&world.program, &world.player);
        let drawn = &world.things[..world.things.len().min(MAX_THINGS)];
        let things = drawn.iter().enumerate().map(|(index, thing)| BmclThing {
            name: thing.name.clone(),
            kind: program.interface.types[program.objects[thing.object].object_type as usize]
                .clone(),
            at: pair(thing.position),
            heading: thing.heading,
            energy: brain.field(index, ENERGY),
            is_on: thing.is_on,
            is_removed: thing.is_removed,
            senses_player: thing.senses_player,
        });
        let shooters = drawn.iter().map(|thing| (thing.position, thing.last_shot, false));
        let shooters = shooters.chain([(player.position, player.last_shot, true)]);
        let shots = shooters.filter_map(|(from, shot, is_players)| {
            let (tick, to) = shot.filter(|(tick, _)| world.tick - tick < SHOT_TICKS)?;
            let strength = 1.0 - (world.tick - tick) as f32 / SHOT_TICKS as f32;
            Some(BmclShot { from: pair(from), to: pair(to), strength, is_players })
        });
        Self {
            player: BmclPlayer {
                at: pair(player.position),
                energy: player.energy,
                keys: player.keys.iter().copied().collect(),
                errand: player.errand.map(pair),
                shoots: player.shoots,
            },
            things: things.collect(),
            shots: shots.collect(),
            is_door_open: world.is_door_open(),
            paused: brain.paused(),
            records,
        }
    }
}

impl BmclInstance {
    pub fn of(Room { brain, world, .. }: &Room<Watcher>, index: usize, graph: &Graph) -> Self {
        let (program, thing, instance) =
            (&*world.program, &world.things[index], brain.instance(index));
        let (interface, object) = (&program.interface, instance.object());
        let is_paused = brain.paused() == Some(index);
        let last = brain.transition(index).map(|transition| {
            let event = interface.event_name(transition.event).to_owned();
            (event, graph.locate(program, object, &transition.from))
        });
        let fields = interface.fields.iter().zip(&instance.fields);
        let fields = fields.filter(|(field, _)| field.belongs_to(object.object_type));
        let fields = fields.map(|(field, &value)| (field.name.clone(), value));
        let names = object.variables.iter().map(|&name| program.name(name).to_owned());
        let events = (0..).zip(&interface.events);
        let events =
            events.filter(|(id, event)| *id != INIT && event.belongs_to(object.object_type));
        Self {
            state: brain.state(index),
            node: match &last {
                Some((_, from)) if is_paused => *from,
                _ => graph.locate(program, object, instance.situation()),
            },
            last,
            is_paused,
            is_removed: thing.is_removed,
            waits_at: instance.situation().wait().map(|wait| program.source.line(wait.offset)),
            variables: fields.chain(names.zip(instance.variables.iter().copied())).collect(),
            calls: calls(program, instance),
            actions: thing
                .actions()
                .map(|id| interface.services[id as usize].name.clone())
                .collect(),
            events: events.map(|(_, event)| event.name.clone()).collect(),
        }
    }
}

fn calls(program: &Program, instance: &Instance) -> Vec<(String, Vec<(String, i32)>)> {
    let object = instance.object();
    let calls = instance.calls().rev().take(MAX_CALLS).map(|(routine, values)| {
        let locals = object.routines[routine as usize].locals.iter();
        let names = locals.map(|local| program.name(local.name).to_owned());
        (program.title(object, routine), names.zip(values.iter().copied()).collect())
    });
    calls.collect()
}
