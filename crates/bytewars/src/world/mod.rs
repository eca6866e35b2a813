//! The field and all that is on it. It knows nothing of programs: ships come with their orders.

mod combat;
mod enemy;
mod ship;

pub use enemy::{Enemy, EnemyInfo, EnemyKind};
pub use ship::Ship;

use crate::event::{Event, EventKind};
use crate::geometry::Vector;
use crate::level::Level;
use crate::random::Xorshift;
use crate::rules::{
    DUEL_DAMAGE, FIELD_WIDTH, POINTS_PER_HEALTH, POINTS_PER_SECOND, STORM_START, TICKS_PER_SECOND,
    TIME_LIMIT, WAVE_PAUSE,
};

/// How a match ended for the first ship.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It cleared the last wave, or beat its rival.
    Victory,
    /// It was destroyed, ran out of time in a level, or ended a duel with less health.
    Defeat,
    /// A duel ended with equal health.
    Draw,
}

impl Verdict {
    /// A stable name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Victory => "victory",
            Self::Defeat => "defeat",
            Self::Draw => "draw",
        }
    }
}

/// Where a bullet came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shooter {
    /// A program.
    Ship {
        /// The ship's place in [`World::ships`].
        ship: usize,
        /// The address of the `SHOOT`.
        address: usize,
    },
    /// An enemy of this kind.
    Enemy(EnemyKind),
    /// The meteor storm of a duel.
    Storm,
}

/// A bullet or a meteor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bullet {
    /// Where it is.
    pub position: Vector,
    /// How far it flies in a tick.
    pub velocity: Vector,
    /// Who fired it.
    pub shooter: Shooter,
    /// The value of [`World::tick`] while its `SHOOT` ran.
    pub tick: u32,
    /// The health that it takes from a ship.
    pub damage: u32,
}

impl Bullet {
    /// The ship that fired it, if one did.
    pub fn ship(&self) -> Option<usize> {
        match self.shooter {
            Shooter::Ship { ship, .. } => Some(ship),
            _ => None,
        }
    }
}

/// A repair kit, falling from a destroyed enemy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Repair {
    /// Where it is.
    pub position: Vector,
}

/// All that is on the field.
#[derive(Clone, Debug)]
pub struct World {
    /// The level; `None` in a duel.
    pub level: Option<&'static Level>,
    /// The ticks finished.
    pub tick: u32,
    /// The present wave, from 1.
    pub wave: u32,
    /// The player's ship at the bottom; in a duel, the rival's at the top too.
    pub ships: Vec<Ship>,
    /// The enemies. Those that are flying in are still above the field.
    pub enemies: Vec<Enemy>,
    /// The bullets and meteors.
    pub bullets: Vec<Bullet>,
    /// The repair kits.
    pub repairs: Vec<Repair>,
    /// What happened in the last finished tick.
    pub events: Vec<Event>,
    /// How the match ended, once it has.
    pub verdict: Option<Verdict>,
    /// The ticks until the present wave, or the next meteors, appear.
    countdown: u32,
    random: Xorshift,
}

impl World {
    pub(crate) fn new(level: Option<&'static Level>, seed: u64) -> Self {
        let mut random = Xorshift::new(seed, 0);
        let ships = match level {
            Some(_) => vec![Ship::new(1.0, Vector::CENTRE.x)],
            None => [1.0, -1.0]
                .map(|facing| Ship::new(facing, random.between(60.0, FIELD_WIDTH - 60.0).floor()))
                .into(),
        };
        Self {
            level,
            tick: 0,
            wave: 1,
            ships,
            enemies: Vec::new(),
            bullets: Vec::new(),
            repairs: Vec::new(),
            events: Vec::new(),
            verdict: None,
            countdown: if level.is_some() { 1 } else { STORM_START },
            random,
        }
    }

    /// Carries out the ships' orders, and moves everything on by one tick.
    pub(crate) fn advance(&mut self) {
        for (index, ship) in self.ships.iter_mut().enumerate() {
            ship.obey(index, self.tick, &mut self.bullets, &mut self.events);
        }
        match self.level {
            Some(level) => self.send_wave(level),
            None => self.send_meteors(),
        }
        self.move_enemies();
        self.move_bullets();
        self.move_repairs();
        self.ships.iter_mut().for_each(Ship::recover);
        self.tick += 1;
        self.verdict = self.judge();
        if let Some(verdict) = self.verdict {
            self.conclude(verdict);
        }
    }

    fn announce(&mut self, kind: EventKind) {
        self.events.push(Event { kind, ship: None, position: Vector::CENTRE });
    }

    fn send_wave(&mut self, level: &Level) {
        if !self.enemies.is_empty() {
            return;
        }
        if self.countdown == 0 {
            (self.wave, self.countdown) = (self.wave + 1, WAVE_PAUSE);
        }
        self.countdown -= 1;
        if self.countdown == 0 {
            for squad in level.waves[self.wave as usize - 1] {
                let heading = self.random.sign();
                let enlist = |post| Enemy::new(squad.kind, post, heading, &mut self.random);
                self.enemies.extend(squad.posts().map(enlist));
            }
            self.announce(EventKind::Wave(self.wave));
        }
    }

    /// Meteors come in mirrored pairs, so that neither side is favoured, and ever more often, so
    /// that two good dodgers do not draw.
    fn send_meteors(&mut self) {
        self.countdown -= 1;
        if self.countdown > 0 {
            return;
        }
        self.countdown = 3 + (TIME_LIMIT - self.tick) / 200;
        let start = Vector::new(self.random.between(-1.0, 1.0), -1.0) * Vector::CENTRE.y;
        let velocity = Vector::DOWN.veer(self.random.between(-0.5, 0.5)) * 3.5;
        self.bullets.extend([1.0, -1.0].map(|side| Bullet {
            position: Vector::CENTRE + start * side,
            velocity: velocity * side,
            shooter: Shooter::Storm,
            tick: self.tick,
            damage: DUEL_DAMAGE,
        }));
    }

    fn judge(&self) -> Option<Verdict> {
        let is_over = self.tick == TIME_LIMIT || self.ships.iter().any(|ship| ship.health == 0);
        let Some(level) = self.level else {
            return is_over.then(|| match self.ships[0].health.cmp(&self.ships[1].health) {
                std::cmp::Ordering::Greater => Verdict::Victory,
                std::cmp::Ordering::Less => Verdict::Defeat,
                std::cmp::Ordering::Equal => Verdict::Draw,
            });
        };
        let is_last_wave = self.wave as usize == level.waves.len() && self.countdown == 0;
        if is_last_wave && self.enemies.is_empty() && self.ships[0].health > 0 {
            return Some(Verdict::Victory);
        }
        is_over.then_some(Verdict::Defeat)
    }

    fn conclude(&mut self, verdict: Verdict) {
        let winner = match verdict {
            Verdict::Victory => self.ships.first_mut(),
            Verdict::Defeat => self.ships.get_mut(1),
            Verdict::Draw => None,
        };
        if let Some(ship) = winner {
            let seconds_left = (TIME_LIMIT - self.tick) / TICKS_PER_SECOND;
            ship.score += ship.health * POINTS_PER_HEALTH + seconds_left * POINTS_PER_SECOND;
        }
        self.announce(EventKind::End(verdict));
    }
}
