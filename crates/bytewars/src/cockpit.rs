//! The game as one ship's program sees it. The world stands still while programs run, so every
//! program reads the same instant, and each search is done at most once a tick.

use opsmith_bwl::vm::{Action, Host};
use opsmith_bwl::vocabulary::{Builtin, Reserved};

use crate::geometry::Vector;
use crate::random::Xorshift;
use crate::rules::{BULLET_RADIUS, NEAR, NOTHING, SHIP_RADIUS};
use crate::world::{Ship, World};

/// The value of a reserved variable for one ship.
#[inline]
pub(crate) fn reserved(world: &World, index: usize, variable: Reserved) -> f64 {
    let ship = &world.ships[index];
    match variable {
        Reserved::Health => ship.health.into(),
        Reserved::Score => ship.score.into(),
        Reserved::Wave => world.wave.into(),
        Reserved::Tick => world.tick.into(),
        Reserved::ShipX => tidy(ship.view(ship.position).x),
        Reserved::ShipY => tidy(ship.view(ship.position).y),
        Reserved::ShipEnergy => tidy(ship.energy),
        Reserved::ShieldTicks => ship.shield_ticks.into(),
        Reserved::ReloadTicks => ship.reload_ticks.into(),
        Reserved::EnemyCount => targets(world, index).count() as f64,
    }
}

/// A measure cut to two decimals, which is what a student wants to see on the stack.
#[inline]
fn tidy(measure: f32) -> f64 {
    let hundredths = measure * 100.0 + 0.5_f32.copysign(measure);
    f64::from(hundredths as i32) / 100.0
}

/// Something on the field.
#[derive(Clone, Copy)]
struct Body {
    position: Vector,
    velocity: Vector,
    radius: f32,
}

/// What a ship can shoot at: the enemies, or its rival.
#[inline]
fn targets(world: &World, index: usize) -> impl Iterator<Item = Body> {
    let enemies = world.enemies.iter().filter(|enemy| enemy.is_on_field()).map(|enemy| Body {
        position: enemy.position,
        velocity: enemy.velocity,
        radius: enemy.kind.info().radius,
    });
    let rival = world.ships.get(1 - index);
    enemies.chain(rival.map(|&Ship { position, velocity, .. }| Body {
        position,
        velocity,
        radius: SHIP_RADIUS,
    }))
}

/// The nearest thing of some kind, as seen from the ship.
#[derive(Clone, Copy)]
struct Contact {
    offset: Vector,
    velocity: Vector,
    distance: f32,
}

pub(crate) struct Cockpit<'a> {
    world: &'a mut World,
    index: usize,
    random: &'a mut Xorshift,
    enemy: Option<Contact>,
    bullet: Option<Contact>,
    is_enemy_ahead: Option<bool>,
}

impl<'a> Cockpit<'a> {
    pub(crate) fn new(world: &'a mut World, index: usize, random: &'a mut Xorshift) -> Self {
        Self { world, index, random, enemy: None, bullet: None, is_enemy_ahead: None }
    }

    fn ship(&self) -> &Ship {
        &self.world.ships[self.index]
    }

    fn hostile_bullets(&self) -> impl Iterator<Item = Body> {
        let hostile = self.world.bullets.iter().filter(|bullet| bullet.ship() != Some(self.index));
        hostile.map(|bullet| Body {
            position: bullet.position,
            velocity: bullet.velocity,
            radius: BULLET_RADIUS,
        })
    }

    fn nearest(&self, bodies: impl Iterator<Item = Body>) -> Contact {
        let &Ship { position, facing, .. } = self.ship();
        let zero = Vector::default();
        let none = (NOTHING * NOTHING, zero, zero);
        let (square, offset, velocity) = bodies.fold(none, |best, body| {
            let offset = body.position - position;
            let square = offset.dot(offset);
            if square < best.0 { (square, offset, body.velocity) } else { best }
        });
        Contact { offset: offset * facing, velocity: velocity * facing, distance: square.sqrt() }
    }

    fn enemy(&mut self) -> Contact {
        let found = self.enemy.unwrap_or_else(|| self.nearest(targets(self.world, self.index)));
        *self.enemy.insert(found)
    }

    fn bullet(&mut self) -> Contact {
        let here = self.ship().position;
        let is_incoming = |bullet: &Body| (here - bullet.position).dot(bullet.velocity) > 0.0;
        let search = || self.nearest(self.hostile_bullets().filter(is_incoming));
        let found = self.bullet.unwrap_or_else(search);
        *self.bullet.insert(found)
    }

    fn repair(&self) -> Contact {
        let positions = self.world.repairs.iter().map(|repair| repair.position);
        self.nearest(positions.map(|position| Body {
            position,
            velocity: Vector::default(),
            radius: 0.0,
        }))
    }

    fn is_enemy_ahead(&mut self) -> bool {
        let &Ship { position, facing, .. } = self.ship();
        *self.is_enemy_ahead.get_or_insert_with(|| {
            targets(self.world, self.index).any(|target| {
                let offset = (target.position - position) * facing;
                offset.x.abs() <= target.radius + BULLET_RADIUS && offset.y < 0.0
            })
        })
    }

    fn time_to_hit(&self, offset: Vector) -> f32 {
        let spot = self.ship().view(self.ship().position) + offset;
        if !Ship::can_reach(spot) {
            return 0.0;
        }
        let spot = self.ship().view(spot);
        let divers =
            self.world.enemies.iter().filter(|enemy| enemy.is_diving()).map(|enemy| Body {
                position: enemy.position,
                velocity: enemy.velocity,
                radius: enemy.kind.info().radius,
            });
        let threats = self.hostile_bullets().chain(divers);
        threats.filter_map(|threat| time_to_reach(threat, spot)).fold(NOTHING, f32::min)
    }
}

/// The ticks until a body on a straight course touches a ship at `spot`, if it ever does.
#[inline]
fn time_to_reach(body: Body, spot: Vector) -> Option<f32> {
    let gap = spot - body.position;
    // One more, so that rounding never turns a course called safe into a graze.
    let reach = body.radius + SHIP_RADIUS + 1.0;
    let clearance = gap.dot(gap) - reach * reach;
    let (closing, speed_squared) = (gap.dot(body.velocity), body.velocity.dot(body.velocity));
    let discriminant = closing * closing - speed_squared * clearance;
    if discriminant < 0.0 {
        return None;
    }
    if clearance <= 0.0 {
        return Some(0.0);
    }
    (closing > 0.0).then(|| (closing - discriminant.sqrt()) / speed_squared)
}

impl Host for Cockpit<'_> {
    #[inline]
    fn read(&self, variable: Reserved) -> f64 {
        reserved(self.world, self.index, variable)
    }

    fn call(&mut self, builtin: Builtin, arguments: &[f64]) -> f64 {
        tidy(match (builtin, arguments) {
            (Builtin::EnemyAhead, _) => return self.is_enemy_ahead().into(),
            (Builtin::BulletNear, _) => return (self.bullet().distance <= NEAR).into(),
            (Builtin::Random, &[count]) => return self.random.below(count as u32).into(),
            (Builtin::EnemyDx, _) => self.enemy().offset.x,
            (Builtin::EnemyDy, _) => self.enemy().offset.y,
            (Builtin::EnemyVx, _) => self.enemy().velocity.x,
            (Builtin::EnemyVy, _) => self.enemy().velocity.y,
            (Builtin::EnemyDistance, _) => self.enemy().distance,
            (Builtin::BulletDx, _) => self.bullet().offset.x,
            (Builtin::BulletDy, _) => self.bullet().offset.y,
            (Builtin::BulletVx, _) => self.bullet().velocity.x,
            (Builtin::BulletVy, _) => self.bullet().velocity.y,
            (Builtin::BulletDistance, _) => self.bullet().distance,
            (Builtin::RepairDx, _) => self.repair().offset.x,
            (Builtin::RepairDy, _) => self.repair().offset.y,
            (Builtin::RepairDistance, _) => self.repair().distance,
            (Builtin::TimeToHit, &[dx, dy]) => self.time_to_hit(Vector::new(dx as f32, dy as f32)),
            _ => unreachable!("the machine works out `{}` itself", builtin.name()),
        })
    }

    #[inline]
    fn act(&mut self, action: Action, address: usize) {
        self.world.ships[self.index].order(action, address);
    }
}
