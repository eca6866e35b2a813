//! The enemies: how each kind flies and fires.

use opsmith_bwl::Text;

use super::Ship;
use crate::geometry::Vector;
use crate::random::Xorshift;
use crate::rules::{FIELD_HEIGHT, FIELD_WIDTH, MEND_TICKS};

/// A kind of enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EnemyKind {
    /// Marches in formation, and fires straight down.
    Drone,
    /// Sweeps from edge to edge, and fires at the ship.
    Weaver,
    /// Fires a fast shot at the ship, then changes its post.
    Sniper,
    /// Leaves its formation to ram the ship.
    Diver,
    /// Slow and armoured; fires fans.
    Bomber,
    /// The mothership. It fires more as it loses health.
    Boss,
}

/// The facts about a kind of enemy.
#[derive(Debug)]
pub struct EnemyInfo {
    /// A stable name.
    pub id: &'static str,
    /// Its name for a player.
    pub name: Text,
    /// The hits that destroy it.
    pub health: u32,
    /// Its radius.
    pub radius: f32,
    /// The points for destroying it.
    pub points: u32,
    /// The health that one of its bullets takes.
    pub damage: u32,
    /// How far it moves sideways in a tick.
    pub speed: f32,
    /// How far its bullets fly in a tick.
    pub bullet_speed: f32,
    /// The mean ticks from one attack to the next.
    pub reload: u32,
}

#[rustfmt::skip]
static ENEMIES: [EnemyInfo; 6] = [
    EnemyInfo { id: "drone",  name: Text::new("drone", "dron"),              health: 1,  radius: 13.0, points: 50,   damage: 8,  speed: 0.8, bullet_speed: 2.5, reload: 170 },
    EnemyInfo { id: "weaver", name: Text::new("weaver", "tejedor"),          health: 3,  radius: 14.0, points: 100,  damage: 10, speed: 1.2, bullet_speed: 3.0, reload: 150 },
    EnemyInfo { id: "sniper", name: Text::new("sniper", "francotirador"),    health: 3,  radius: 13.0, points: 150,  damage: 10, speed: 3.0, bullet_speed: 5.0, reload: 220 },
    EnemyInfo { id: "diver",  name: Text::new("diver", "kamikaze"),          health: 2,  radius: 12.0, points: 120,  damage: 0,  speed: 0.5, bullet_speed: 0.0, reload: 420 },
    EnemyInfo { id: "bomber", name: Text::new("bomber", "bombardero"),       health: 8,  radius: 20.0, points: 300,  damage: 12, speed: 0.6, bullet_speed: 2.8, reload: 130 },
    EnemyInfo { id: "boss",   name: Text::new("mothership", "nave nodriza"), health: 70, radius: 42.0, points: 3000, damage: 16, speed: 0.9, bullet_speed: 3.8, reload: 60 },
];

impl EnemyKind {
    /// Every kind.
    pub const ALL: [Self; 6] =
        [Self::Drone, Self::Weaver, Self::Sniper, Self::Diver, Self::Bomber, Self::Boss];

    /// The facts about it.
    #[inline]
    pub fn info(self) -> &'static EnemyInfo {
        &ENEMIES[self as usize]
    }
}

/// How far above its post an enemy appears.
const ENTRY_HEIGHT: f32 = 220.0;
const ENTRY_SPEED: f32 = 4.0;
/// How far a formation marches to each side of its posts.
const DRONE_MARCH: f32 = 120.0;
const DIVER_MARCH: f32 = 40.0;
const DIVE_SPEED: f32 = 3.6;
/// The most that a diver changes its sideways speed in a tick, and the most that this can be.
const DIVE_STEERING: f32 = 0.12;
const DIVE_DRIFT: f32 = 3.2;
/// A diver this near to the ship's row holds its course.
const DIVE_COMMITMENT: f32 = 70.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Flight {
    Entering,
    Patrolling,
    Diving,
}

/// An enemy.
#[derive(Clone, Debug, PartialEq)]
pub struct Enemy {
    /// Its kind.
    pub kind: EnemyKind,
    /// Where it is.
    pub position: Vector,
    /// How far it moved in the last tick.
    pub velocity: Vector,
    /// The hits that it can still take.
    pub health: u32,
    /// The ticks until its next attack.
    pub reload_ticks: u32,
    post: Vector,
    /// -1 on the way left, 1 on the way right.
    heading: f32,
    flight: Flight,
    attacks: u32,
    /// The ticks until its armour is whole again; 0 if it is not mending.
    mending_ticks: u32,
}

impl Enemy {
    pub(super) fn new(kind: EnemyKind, post: Vector, heading: f32, random: &mut Xorshift) -> Self {
        Self {
            kind,
            position: post - Vector::DOWN * ENTRY_HEIGHT,
            velocity: Vector::default(),
            health: kind.info().health,
            reload_ticks: 10 + random.below(kind.info().reload),
            post,
            heading,
            flight: Flight::Entering,
            attacks: 0,
            mending_ticks: 0,
        }
    }

    /// Whether it is on its way to ram the ship.
    pub fn is_diving(&self) -> bool {
        self.flight == Flight::Diving
    }

    /// Whether it has come far enough in to be seen and hit.
    pub fn is_on_field(&self) -> bool {
        self.position.y >= 0.0
    }

    /// Takes a hit. Armour mends unless the next comes soon, so stray hits add up to nothing.
    pub(super) fn suffer(&mut self) {
        self.health -= 1;
        self.mending_ticks = if self.kind == EnemyKind::Boss { 0 } else { MEND_TICKS };
    }

    /// Moves it by one tick, and tells whether it is time to [`Self::attack`].
    #[inline]
    pub(super) fn fly(&mut self, target: Vector) -> bool {
        self.velocity = match self.flight {
            Flight::Entering => self.enter(),
            Flight::Patrolling => Vector::new(self.patrol(), 0.0),
            Flight::Diving => self.dive(target),
        };
        self.position += self.velocity;
        if self.position.y > FIELD_HEIGHT + self.kind.info().radius {
            self.position = Vector::new(self.post.x, -self.kind.info().radius);
            self.flight = Flight::Entering;
        }
        if self.mending_ticks == 1 {
            self.health = self.kind.info().health;
        }
        self.mending_ticks = self.mending_ticks.saturating_sub(1);
        self.reload_ticks -= u32::from(self.flight == Flight::Patrolling);
        self.reload_ticks == 0
    }

    fn enter(&mut self) -> Vector {
        let left = self.post.y - self.position.y;
        if left <= ENTRY_SPEED {
            self.flight = Flight::Patrolling;
        }
        Vector::DOWN * left.min(ENTRY_SPEED)
    }

    /// The step sideways.
    fn patrol(&mut self) -> f32 {
        let EnemyInfo { speed, radius, .. } = *self.kind.info();
        let (centre, reach) = match self.kind {
            EnemyKind::Sniper => return (self.post.x - self.position.x).clamp(-speed, speed),
            EnemyKind::Drone => (self.post.x, DRONE_MARCH),
            EnemyKind::Diver => (self.post.x, DIVER_MARCH),
            _ => (Vector::CENTRE.x, Vector::CENTRE.x - radius - 10.0),
        };
        if (self.position.x - centre) * self.heading >= reach {
            self.heading = -self.heading;
        }
        self.heading * speed
    }

    fn dive(&self, target: Vector) -> Vector {
        let ahead = target - self.position;
        let mut drift = self.velocity.x;
        if ahead.y > DIVE_COMMITMENT {
            let wanted = (ahead.x * DIVE_SPEED / ahead.y).clamp(-DIVE_DRIFT, DIVE_DRIFT);
            drift += (wanted - drift).clamp(-DIVE_STEERING, DIVE_STEERING);
        }
        Vector::new(drift, DIVE_SPEED)
    }

    /// Starts a dive, or gives `fire` the direction of each bullet of a volley.
    pub(super) fn attack(
        &mut self,
        ship: &Ship,
        random: &mut Xorshift,
        mut fire: impl FnMut(Vector),
    ) {
        let info = self.kind.info();
        let toward = ship.position - self.position;
        let direct = toward.unit();
        let leading = self.lead(ship);
        // Any fixed aim has a blind dance that beats it.
        let guess = (direct + (leading - direct) * random.between(0.0, 1.0)).unit();
        let mut fan = |centre: Vector, wings: i32, spread: f32| {
            (-wings..=wings).for_each(|rib| fire(centre.veer(rib as f32 * spread)));
        };
        let mut reload = info.reload;
        self.attacks += 1;
        match self.kind {
            EnemyKind::Drone if self.attacks.is_multiple_of(4) => fan(direct, 0, 0.0),
            EnemyKind::Drone => fan(Vector::DOWN, 0, 0.0),
            EnemyKind::Weaver => fan(guess, 0, 0.0),
            EnemyKind::Sniper => {
                fan(guess, 0, 0.0);
                self.post.x = random.between(30.0, FIELD_WIDTH - 30.0);
            }
            EnemyKind::Diver => self.flight = Flight::Diving,
            EnemyKind::Bomber => fan(direct, 2, 0.2),
            EnemyKind::Boss => {
                let rage = (info.health - self.health) * 3 / info.health;
                reload -= rage * 12;
                match self.attacks % (2 + rage) {
                    0 => fan(Vector::DOWN.veer(random.between(-0.1, 0.1)), 5, 0.2),
                    1 => fan(direct, 1, 0.16),
                    // A curtain, with no gap as wide as a ship.
                    2 => fan(direct, 8, 0.055),
                    _ => fan(leading, 1, 0.05),
                }
            }
        }
        self.reload_ticks = reload * 3 / 4 + random.below(reload / 2);
    }

    /// The direction in which a bullet meets the ship if that holds its course, turning at the edge.
    fn lead(&self, ship: &Ship) -> Vector {
        let mut meeting = ship.position;
        for _ in 0..2 {
            let flight_ticks =
                (meeting - self.position).length() / self.kind.info().bullet_speed.max(1.0);
            meeting.x = (ship.position.x + ship.velocity.x * flight_ticks).clamp(0.0, FIELD_WIDTH);
        }
        (meeting - self.position).unit()
    }
}
