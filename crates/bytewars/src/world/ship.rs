//! A ship, and what its program's orders do to it.

use opsmith_bwl::vm::Action;
use opsmith_bwl::vocabulary::Direction;

use super::{Bullet, Shooter};
use crate::event::{Event, EventKind};
use crate::geometry::Vector;
use crate::rules::*;

/// A ship that a program flies.
#[derive(Clone, Debug, PartialEq)]
pub struct Ship {
    /// Where it is.
    pub position: Vector,
    /// How far it moved in the last tick.
    pub velocity: Vector,
    /// 1 for the ship at the bottom. -1 for the one at the top, whose program sees the field turned
    /// half round, so that any program can fly either.
    pub facing: f32,
    /// From 0 to [`MAX_HEALTH`].
    pub health: u32,
    /// From 0 to [`MAX_ENERGY`].
    pub energy: f32,
    /// The ticks that the shield will stay up.
    pub shield_ticks: u32,
    /// The ticks until the gun can fire.
    pub reload_ticks: u32,
    /// The points won.
    pub score: u32,
    /// The bullets fired.
    pub shots: u32,
    /// The bullets that hit.
    pub hits: u32,
    /// The enemies destroyed.
    pub kills: u32,
    orders: Orders,
}

/// What the program asked for in this tick. Asking twice changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Orders {
    /// The last step asked for along each axis, as the program sees the field.
    step: Vector,
    /// The address of the first `SHOOT`.
    shoot: Option<usize>,
    shield: bool,
}

const LEAST_CORNER: Vector = Vector::new(SHIP_RADIUS, FRONT_LINE);
const MOST_CORNER: Vector = Vector::new(FIELD_WIDTH - SHIP_RADIUS, FIELD_HEIGHT - SHIP_RADIUS);

impl Ship {
    pub(super) fn new(facing: f32, x: f32) -> Self {
        let mut ship = Self {
            position: Vector::default(),
            velocity: Vector::default(),
            facing,
            health: MAX_HEALTH,
            energy: MAX_ENERGY,
            shield_ticks: 0,
            reload_ticks: 0,
            score: 0,
            shots: 0,
            hits: 0,
            kills: 0,
            orders: Orders::default(),
        };
        ship.position = ship.view(Vector::new(x, FIELD_HEIGHT - 50.0));
        ship
    }

    /// A point of the field as this ship's program sees it, and also the reverse.
    pub(crate) fn view(&self, point: Vector) -> Vector {
        if self.facing > 0.0 { point } else { Vector::CENTRE * 2.0 - point }
    }

    /// Whether a ship can be at a point, given as its program sees it.
    pub(crate) fn can_reach(point: Vector) -> bool {
        (LEAST_CORNER.x..=MOST_CORNER.x).contains(&point.x)
            && (LEAST_CORNER.y..=MOST_CORNER.y).contains(&point.y)
    }

    /// Notes an order, to be carried out when the tick ends.
    #[inline]
    pub(crate) fn order(&mut self, action: Action, address: usize) {
        let orders = &mut self.orders;
        match action {
            Action::Shoot => orders.shoot = orders.shoot.or(Some(address)),
            Action::Shield => orders.shield = true,
            Action::Move(direction, speed) => {
                let speed = speed.map_or(CRUISE_SPEED, |speed| speed as f32);
                let speed = if speed > 0.0 { speed.min(MAX_SPEED) } else { 0.0 };
                match direction {
                    Direction::Up => orders.step.y = -speed,
                    Direction::Down => orders.step.y = speed,
                    Direction::Left => orders.step.x = -speed,
                    Direction::Right => orders.step.x = speed,
                }
            }
        }
    }

    pub(super) fn obey(
        &mut self,
        index: usize,
        tick: u32,
        bullets: &mut Vec<Bullet>,
        events: &mut Vec<Event>,
    ) {
        let orders = std::mem::take(&mut self.orders);
        let mut report = |kind, position| events.push(Event { kind, ship: Some(index), position });
        // The shield has the first call on the energy, and then the gun.
        if orders.shield && self.shield_ticks == 0 && self.spend(SHIELD_COST) {
            self.shield_ticks = SHIELD_TICKS;
            report(EventKind::ShieldUp, self.position);
        }
        let is_ready = self.reload_ticks == 0 && self.shield_ticks == 0;
        if let Some(address) = orders.shoot.filter(|_| is_ready && self.spend(SHOT_COST)) {
            let forward = Vector::new(0.0, -self.facing);
            let position = self.position + forward * SHIP_RADIUS;
            let shooter = Shooter::Ship { ship: index, address };
            let velocity = forward * SHOT_SPEED;
            bullets.push(Bullet { position, velocity, shooter, tick, damage: DUEL_DAMAGE });
            (self.reload_ticks, self.shots) = (RELOAD_TICKS, self.shots + 1);
            report(EventKind::Shot, position);
        }
        self.fly(orders.step);
    }

    /// Lets a tick pass for the gun, the shield and the battery.
    pub(super) fn recover(&mut self) {
        self.reload_ticks = self.reload_ticks.saturating_sub(1);
        self.shield_ticks = self.shield_ticks.saturating_sub(1);
        self.energy = (self.energy + ENERGY_PER_TICK).min(MAX_ENERGY);
    }

    fn spend(&mut self, energy: f32) -> bool {
        let can_pay = self.energy >= energy;
        if can_pay {
            self.energy -= energy;
        }
        can_pay
    }

    fn fly(&mut self, mut step: Vector) {
        let boost = step.x.abs().max(step.y.abs()) - CRUISE_SPEED;
        if boost > 0.0 && !self.spend(boost * BOOST_COST) {
            step = clamp(
                step,
                Vector::new(-1.0, -1.0) * CRUISE_SPEED,
                Vector::new(1.0, 1.0) * CRUISE_SPEED,
            );
        }
        let position = self.view(clamp(self.view(self.position) + step, LEAST_CORNER, MOST_CORNER));
        (self.velocity, self.position) = (position - self.position, position);
    }

    /// Takes a blow, and tells what came of it.
    pub(super) fn suffer(&mut self, damage: u32) -> EventKind {
        if self.shield_ticks > 0 {
            return EventKind::Blocked;
        }
        self.health = self.health.saturating_sub(damage);
        EventKind::ShipHit(damage)
    }
}

fn clamp(point: Vector, least: Vector, most: Vector) -> Vector {
    Vector::new(point.x.clamp(least.x, most.x), point.y.clamp(least.y, most.y))
}
