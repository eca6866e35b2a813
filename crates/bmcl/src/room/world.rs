//! What the game knows, and the routines that scripts call.

use std::ops::Range;
use std::sync::Arc;

use super::actions::Action;
use super::map::{self, Point};
use super::{Fact, Player, Record, Setup};
use crate::interface::{EventId, ParameterKind, ServiceId, ServiceKind, event_offset};
use crate::program::Program;
use crate::vm::{Happening, Host};

/// An instance, as the game sees it.
#[derive(Clone, Debug, Default)]
pub struct Thing {
    /// The object's name, and a number if the object has several instances: `guard#2`.
    pub name: String,
    /// The index of its object in the program.
    pub object: usize,
    /// Where it is.
    pub position: Point,
    /// Where it faces, in degrees clockwise from the east.
    pub heading: i32,
    /// Whether its type is `monster`.
    pub is_monster: bool,
    /// Whether it is an open door or a lit switch.
    pub is_on: bool,
    /// Whether it has died or removed itself.
    pub is_removed: bool,
    /// Whether the player was in its sight, or touched it, in the last tick.
    pub senses_player: bool,
    /// The tick and the end of its last shot.
    pub last_shot: Option<(u64, Point)>,
    pub(super) actions: Vec<Action>,
}

impl Thing {
    /// The routines that started its actions that are under way.
    pub fn actions(&self) -> impl Iterator<Item = ServiceId> {
        self.actions.iter().map(|action| action.service)
    }
}

/// The state of the game, apart from that of the scripts.
#[derive(Clone, Debug)]
pub struct World {
    /// The program that is played.
    pub program: Arc<Program>,
    /// The number of ticks played.
    pub tick: u64,
    /// The player.
    pub player: Player,
    /// The instances, in the order of their objects.
    pub things: Vec<Thing>,
    /// What has happened since this was last emptied; `None` if no trace is kept.
    pub trace: Option<Vec<Record>>,
    /// The events that scripts have raised for the next tick, by object.
    pub(super) raised: Vec<(usize, EventId)>,
    pub(super) doors: Vec<usize>,
    pub(super) actions_started: u64,
    random: fastrand::Rng,
}

impl World {
    /// A room in which nothing has happened yet.
    pub fn new(program: Arc<Program>, setup: Setup) -> Self {
        let (mut things, mut doors) = (Vec::new(), Vec::new());
        let mut counts = vec![0; program.interface.types.len()];
        for (index, object) in program.objects.iter().enumerate() {
            let type_name = program.interface.types[object.object_type as usize].as_str();
            let is_monster = type_name == "monster";
            let instances = if is_monster { setup.monsters } else { 1 };
            for number in 1..=instances {
                let name = program.name(object.name);
                let name = if instances > 1 { format!("{name}#{number}") } else { name.to_owned() };
                let count = &mut counts[object.object_type as usize];
                let (position, heading) =
                    (map::start_of(type_name, *count), (*count % 4) as i32 * 90);
                *count += 1;
                doors.extend((type_name == "door").then_some(things.len()));
                things.push(Thing {
                    name,
                    object: index,
                    position,
                    heading,
                    is_monster,
                    ..Thing::default()
                });
            }
        }
        Self {
            program,
            tick: 0,
            player: Player::default(),
            things,
            trace: setup.traces.then(Vec::new),
            raised: Vec::new(),
            doors,
            actions_started: 0,
            random: fastrand::Rng::with_seed(setup.seed),
        }
    }

    /// The instances of the program's object with this index.
    pub fn instances_of(&self, object: usize) -> Range<usize> {
        let first_of = |object| self.things.partition_point(|thing| thing.object < object);
        first_of(object)..first_of(object + 1)
    }

    /// Whether the doorway can be passed: every door is open or gone.
    pub fn is_door_open(&self) -> bool {
        self.doors.iter().all(|&door| self.things[door].is_on || self.things[door].is_removed)
    }

    pub(super) fn record(&mut self, instance: usize, fact: impl FnOnce() -> Fact) {
        if let Some(trace) = &mut self.trace {
            trace.push(Record { tick: self.tick, instance, fact: fact() });
        }
    }

    /// The room knows the routines of the built-in interface by name. Any other action takes a
    /// fixed time, any other command does nothing, and any other query gives 0.
    fn serve(&mut self, instance: usize, service: ServiceId, arguments: &[i32]) -> i32 {
        let declared = &self.program.interface.services[service as usize];
        let (thing, player) = (&mut self.things[instance], &mut self.player);
        let first = arguments.first().copied().unwrap_or(0);
        let kinds = || declared.detail.parameters.iter().map(|(_, kind)| *kind);
        match (declared.detail.kind, declared.name.as_str()) {
            (ServiceKind::Action(end), name) => {
                self.actions_started += 1;
                thing.actions.retain(|action| action.service != service);
                thing.actions.push(Action::new(service, end, name, first, self.actions_started));
            }
            (_, "stop") => thing.actions.clear(),
            (_, "remove") => thing.is_removed = true,
            (_, "light") => thing.is_on = first != 0,
            (_, "heal") => player.energy = player.energy.saturating_add(first),
            (_, "givekey") => _ = player.keys.insert(first),
            (_, "raise") if kinds().eq([ParameterKind::Object, ParameterKind::Event]) => {
                self.raised.push((first as usize, arguments[1] as u32 / event_offset(1)));
            }
            (_, "haskey") => return player.keys.contains(&first).into(),
            (_, "random") if first > 0 => return self.random.i32(0..first),
            (_, "playerdistance") => return thing.position.distance(player.position),
            (_, "playerangle") => {
                return (thing.position.heading_to(player.position) - thing.heading + 180)
                    .rem_euclid(360)
                    - 180;
            }
            _ => {}
        }
        0
    }
}

/// The world, as the host of one instance.
pub(super) struct Caller<'a> {
    pub world: &'a mut World,
    pub instance: usize,
}

impl Host for Caller<'_> {
    fn call(&mut self, service: ServiceId, arguments: &[i32], _fields: &mut [i32]) -> i32 {
        let result = self.world.serve(self.instance, service, arguments);
        self.world.record(self.instance, || Fact::Call {
            service,
            arguments: arguments.to_vec(),
            result,
        });
        result
    }

    fn observe(&mut self, happening: Happening) {
        self.world.record(self.instance, || Fact::Script(happening));
    }
}
