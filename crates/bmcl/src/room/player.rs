//! The player, who walks a fixed route, touches what is on it, and shoots at monsters.

use std::collections::BTreeSet;

use opsmith_base::Diagnostic;

use super::map::{self, DOORWAY, Point, point};
use super::{FULL_ENERGY, Room};
use crate::brain::Brain;

/// To the door and through it, back, then past the switches, the keys and the power-ups.
const ROUTE: [Point; 7] = [
    point(64, 320),
    point(400, 320),
    point(416, 192),
    point(560, 192),
    point(416, 192),
    point(400, 64),
    point(64, 64),
];
/// Distance in a tick.
const SPEED: i32 = 8;
/// Ticks between shots, and between knocks on a closed door.
const RHYTHM: u32 = 16;
/// Ticks before a closed door is given up on.
const PATIENCE: u32 = 24;
const TOUCH_RADIUS: i32 = 16;
/// How far monsters see, and the player shoots.
const RANGE: i32 = 224;

/// The player.
#[derive(Clone, Debug)]
pub struct Player {
    /// Where the player is.
    pub position: Point,
    /// Shots lower it and power-ups raise it. The player never dies.
    pub energy: i32,
    /// The keys that the player holds.
    pub keys: BTreeSet<i32>,
    /// The index in the route of the next goal.
    goal: usize,
    ticks_at_door: u32,
}

impl Default for Player {
    fn default() -> Self {
        Self {
            position: ROUTE[0],
            energy: FULL_ENERGY,
            keys: BTreeSet::new(),
            goal: 1,
            ticks_at_door: 0,
        }
    }
}

impl Player {
    /// Takes a step, and tells whether the player knocks on the door instead.
    fn walk(&mut self, is_door_open: bool) -> bool {
        let next = self.position.towards(ROUTE[self.goal], SPEED);
        let is_blocked = !map::is_free(next, is_door_open || DOORWAY.contains(self.position));
        if is_blocked {
            self.ticks_at_door += 1;
        } else {
            (self.position, self.ticks_at_door) = (next, 0);
        }
        let gives_up = self.ticks_at_door > PATIENCE && self.position.x < DOORWAY.0.x;
        if gives_up || self.position == ROUTE[self.goal] {
            self.goal = (self.goal + 1) % ROUTE.len();
        }
        self.ticks_at_door % RHYTHM == 1
    }
}

impl<B: Brain> Room<B> {
    pub(super) fn play_player(&mut self) -> Result<(), Diagnostic> {
        let is_door_open = self.world.is_door_open();
        if self.world.player.walk(is_door_open) {
            self.world
                .doors
                .clone()
                .into_iter()
                .try_for_each(|door| self.announce(door, "playerhit"))?;
        }
        let player = self.world.player.position;
        let mut nearest: Option<(i32, usize)> = None;
        for instance in 0..self.world.things.len() {
            let thing = &mut self.world.things[instance];
            if thing.is_removed || DOORWAY.contains(thing.position) && !thing.is_monster {
                continue;
            }
            let distance = thing.position.distance(player);
            let (senses, event) = if thing.is_monster {
                (
                    distance <= RANGE && map::is_in_sight(thing.position, player, is_door_open),
                    "seeplayer",
                )
            } else {
                (distance <= TOUCH_RADIUS, "playerhit")
            };
            if senses && thing.is_monster && nearest.is_none_or(|(least, _)| distance < least) {
                nearest = Some((distance, instance));
            }
            if !std::mem::replace(&mut thing.senses_player, senses) && senses {
                self.announce(instance, event)?;
            }
        }
        match nearest {
            Some((_, monster)) if self.world.tick.is_multiple_of(RHYTHM.into()) => {
                self.hit(monster, "playerhit")
            }
            _ => Ok(()),
        }
    }
}
