//! The player, who walks a fixed route, touches what is on it, and shoots at monsters.

use std::collections::BTreeSet;

use opsmith_base::Diagnostic;

use super::map::{self, DOORWAY, FLOOR, Point, point};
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
pub const SIGHT_RANGE: i32 = 224;

/// What a user can make the player do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Leave the route, walk straight to a point, and stay. A wall ends the walk.
    WalkTo(Point),
    /// Leave the route, and stand at a point at once. Nothing happens if it is in a wall.
    StandAt(Point),
    /// Start the route again.
    Patrol,
    /// Shoot at monsters, or hold fire.
    Shoot(bool),
}

/// The player.
#[derive(Clone, Debug)]
pub struct Player {
    /// Where the player is.
    pub position: Point,
    /// Shots lower it and power-ups raise it. The player never dies.
    pub energy: i32,
    /// The keys that the player holds.
    pub keys: BTreeSet<i32>,
    /// Where the player has been sent; `None` on the route.
    pub errand: Option<Point>,
    /// Whether the player shoots at the nearest monster in sight.
    pub shoots: bool,
    /// The tick and the end of the last shot.
    pub last_shot: Option<(u64, Point)>,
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
            errand: None,
            shoots: true,
            last_shot: None,
            goal: 1,
            ticks_at_door: 0,
        }
    }
}

impl Player {
    pub(super) fn obey(&mut self, order: Order, is_door_open: bool) {
        match order {
            Order::WalkTo(goal) => self.errand = Some(FLOOR.nearest(goal)),
            Order::StandAt(place) if map::is_free(place, is_door_open) => {
                (self.position, self.errand) = (place, Some(place));
            }
            Order::StandAt(_) => {}
            Order::Patrol => (self.position, self.goal, self.errand) = (ROUTE[0], 1, None),
            Order::Shoot(shoots) => self.shoots = shoots,
        }
    }

    /// Takes a step, and tells whether the player knocks on the door instead.
    fn walk(&mut self, is_door_open: bool) -> bool {
        let next = self.position.towards(self.errand.unwrap_or(ROUTE[self.goal]), SPEED);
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
        self.ticks_at_door % RHYTHM == 1 && DOORWAY.contains(next)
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
                    distance <= SIGHT_RANGE
                        && map::is_in_sight(thing.position, player, is_door_open),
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
        match nearest.filter(|_| self.world.player.shoots) {
            Some((_, monster)) if self.world.tick.is_multiple_of(RHYTHM.into()) => {
                let target = self.world.things[monster].position;
                self.world.player.last_shot = Some((self.world.tick, target));
                self.hit(monster, "playerhit")
            }
            _ => Ok(()),
        }
    }
}
