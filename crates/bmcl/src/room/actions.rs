//! Plays the actions that scripts have started.

use opsmith_base::Diagnostic;

use super::Room;
use super::map::{self, Point};
use crate::brain::Brain;
use crate::interface::{EventId, ServiceId};

/// The energy that a shot takes.
pub(super) const DAMAGE: i32 = 10;
/// Degrees in a tick.
const TURN_SPEED: i32 = 15;
/// Distance in a tick.
const WALK_SPEED: i32 = 8;
/// The ticks that an action takes unless its argument decides.
const USUAL_TICKS: i32 = 8;
/// A shot hits what it passes this near.
const HIT_RADIUS: i32 = 24;

#[derive(Clone, Copy, Debug)]
enum Kind {
    Turn,
    Forward,
    Fire,
    /// Leaves a door open or closed.
    Slide(bool),
    Pause,
}

/// An action that is under way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Action {
    pub service: ServiceId,
    end: EventId,
    kind: Kind,
    /// The degrees, distance or ticks that are left.
    left: i32,
    /// Tells it from a later action of its kind.
    serial: u64,
}

impl Action {
    pub fn new(service: ServiceId, end: EventId, name: &str, argument: i32, serial: u64) -> Self {
        let (kind, left) = match name {
            "turn" => (Kind::Turn, argument),
            "forward" => (Kind::Forward, if argument == 0 { i32::MAX } else { argument }),
            "pause" => (Kind::Pause, argument.max(0)),
            "fire" => (Kind::Fire, USUAL_TICKS),
            "open" | "close" => (Kind::Slide(name == "open"), USUAL_TICKS),
            _ => (Kind::Pause, USUAL_TICKS),
        };
        Self { service, end, kind, left, serial }
    }
}

impl<B: Brain> Room<B> {
    /// Gives a tick to each of the instance's actions, oldest first, up to the serial `newest`.
    pub(super) fn play_actions(&mut self, instance: usize, newest: u64) -> Result<(), Diagnostic> {
        let mut played = 0;
        loop {
            let thing = &self.world.things[instance];
            let next = thing
                .actions
                .iter()
                .position(|action| (played + 1..=newest).contains(&action.serial));
            let Some(index) = next.filter(|_| !thing.is_removed) else { return Ok(()) };
            let Action { serial, end, .. } = thing.actions[index];
            played = serial;
            // A handler that ran meanwhile may have stopped or replaced the action.
            if self.advance(instance, index)?
                && self.world.things[instance].actions.iter().any(|action| action.serial == serial)
            {
                self.raise(instance, end)?;
            }
        }
    }

    /// Plays one tick of an action, and tells whether it is done.
    fn advance(&mut self, instance: usize, index: usize) -> Result<bool, Diagnostic> {
        let is_door_open = self.world.is_door_open();
        let thing = &mut self.world.things[instance];
        let action = &mut thing.actions[index];
        let speed = match action.kind {
            Kind::Turn => TURN_SPEED,
            Kind::Forward => WALK_SPEED,
            Kind::Fire | Kind::Slide(_) | Kind::Pause => 1,
        };
        let step = action.left.clamp(-speed, speed);
        action.left -= step;
        let is_done = action.left == 0;
        match action.kind {
            Kind::Turn => thing.heading = (thing.heading + step).rem_euclid(360),
            Kind::Forward => {
                let next = thing.position.moved(thing.heading, step);
                if !map::is_free(next, is_door_open || map::DOORWAY.contains(thing.position)) {
                    return self.announce(instance, "moveobstruct").map(|()| true);
                }
                thing.position = next;
            }
            Kind::Fire if is_done => self.shoot(instance)?,
            Kind::Slide(opens) if is_done => thing.is_on = opens,
            Kind::Fire | Kind::Slide(_) | Kind::Pause => {}
        }
        Ok(is_done)
    }

    /// The shot hits the nearest of the player and the monsters that are in its way.
    fn shoot(&mut self, shooter: usize) -> Result<(), Diagnostic> {
        let world = &self.world;
        let (from, heading) = (world.things[shooter].position, world.things[shooter].heading);
        let is_in_the_way = |target: Point| {
            from.moved(heading, from.distance(target)).distance(target) <= HIT_RADIUS
                && map::is_in_sight(from, target, world.is_door_open())
        };
        let others = world.things.iter().enumerate();
        let monsters = others
            .filter(|(index, thing)| *index != shooter && thing.is_monster && !thing.is_removed);
        let targets = monsters.map(|(index, thing)| (Some(index), thing.position));
        let targets = std::iter::once((None, world.player.position)).chain(targets);
        let struck =
            targets.filter(|(_, at)| is_in_the_way(*at)).min_by_key(|(_, at)| from.distance(*at));
        let end = struck
            .map_or_else(|| map::wall_ahead(from, heading, world.is_door_open()), |(_, at)| at);
        self.world.things[shooter].last_shot = Some((self.world.tick, end));
        match struck {
            Some((Some(monster), _)) => {
                self.hit(monster, "monsterhit")?;
                self.announce(shooter, "hitmonster")
            }
            Some((None, _)) => {
                self.world.player.energy = self.world.player.energy.saturating_sub(DAMAGE);
                self.announce(shooter, "hitplayer")
            }
            None => Ok(()),
        }
    }
}
