//! Moves enemies, bullets and repair kits, and settles what they run into.

use super::{Bullet, Enemy, Repair, Shooter, World};
use crate::event::{Event, EventKind};
use crate::geometry::Vector;
use crate::rules::*;

impl World {
    fn report(&mut self, kind: EventKind, ship: usize, position: Vector) {
        self.events.push(Event { kind, ship: Some(ship), position });
    }

    pub(super) fn move_enemies(&mut self) {
        let Self { ships, enemies, bullets, events, random, tick, .. } = self;
        let ship = &mut ships[0];
        enemies.retain_mut(|enemy| {
            let info = enemy.kind.info();
            if enemy.fly(ship.position) {
                let Enemy { kind, position, .. } = *enemy;
                let before = bullets.len();
                enemy.attack(ship, random, |direction| {
                    bullets.push(Bullet {
                        position: position + direction * info.radius,
                        velocity: direction * info.bullet_speed,
                        shooter: Shooter::Enemy(kind),
                        tick: *tick,
                        damage: info.damage,
                    });
                });
                if bullets.len() > before {
                    events.push(Event { kind: EventKind::EnemyShot, ship: None, position });
                }
            }
            let position = enemy.position;
            let rams =
                enemy.is_diving() && position.is_within(info.radius + SHIP_RADIUS, ship.position);
            if rams {
                ship.kills += 1;
                let kinds = [ship.suffer(RAM_DAMAGE), EventKind::Kill(enemy.kind)];
                events.extend(kinds.map(|kind| Event { kind, ship: Some(0), position }));
            }
            !rams
        });
    }

    pub(super) fn move_bullets(&mut self) {
        let mut bullets = std::mem::take(&mut self.bullets);
        bullets.retain_mut(|bullet| {
            bullet.position += bullet.velocity;
            bullet.position.is_on_field(BULLET_RADIUS)
                && !self.hits_ship(bullet)
                && !bullet.ship().is_some_and(|ship| self.hits_enemy(ship, bullet.position))
        });
        self.bullets = bullets;
    }

    fn hits_ship(&mut self, bullet: &Bullet) -> bool {
        let is_hit = |index: &usize| {
            self.ships[*index].position.is_within(SHIP_RADIUS + BULLET_RADIUS, bullet.position)
                && bullet.ship() != Some(*index)
        };
        let Some(index) = (0..self.ships.len()).find(is_hit) else {
            return false;
        };
        let blow = self.ships[index].suffer(bullet.damage);
        if let Some(rival) = bullet.ship().filter(|_| blow != EventKind::Blocked) {
            self.ships[rival].hits += 1;
            self.ships[rival].score += DUEL_HIT_POINTS;
        }
        self.report(blow, index, bullet.position);
        true
    }

    fn hits_enemy(&mut self, ship: usize, point: Vector) -> bool {
        let is_hit = |enemy: &Enemy| {
            enemy.position.is_within(enemy.kind.info().radius + BULLET_RADIUS, point)
                && enemy.is_on_field()
        };
        let Some(index) = self.enemies.iter().position(is_hit) else {
            return false;
        };
        self.ships[ship].hits += 1;
        self.enemies[index].suffer();
        if self.enemies[index].health > 0 {
            self.report(EventKind::EnemyHit, ship, point);
            return true;
        }
        let Enemy { kind, position, .. } = self.enemies.remove(index);
        self.ships[ship].kills += 1;
        self.ships[ship].score += kind.info().points;
        self.report(EventKind::Kill(kind), ship, position);
        if self.random.below(REPAIR_ODDS) == 0 {
            self.repairs.push(Repair { position });
        }
        true
    }

    pub(super) fn move_repairs(&mut self) {
        let ship = &mut self.ships[0];
        self.repairs.retain_mut(|Repair { position }| {
            position.y += REPAIR_SPEED;
            let is_taken = position.is_within(SHIP_RADIUS + REPAIR_RADIUS, ship.position);
            if is_taken && ship.health > 0 {
                ship.health = (ship.health + REPAIR_HEALTH).min(MAX_HEALTH);
                let kind = EventKind::Repaired;
                self.events.push(Event { kind, ship: Some(0), position: *position });
            }
            !is_taken && position.is_on_field(0.0)
        });
    }
}
