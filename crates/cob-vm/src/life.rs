//! The default plan: a unit is built, switched on, moves, works, fights, is hit and dies.

use opsmith_cob::Target;

use crate::call_in::WEAPONS;
use crate::ports::{BUILD_PERCENT_LEFT, CURRENT_SPEED, HEALTH};
use crate::world::{HEIGHT, NEARBY, OTHER_UNIT, TOP_SPEED};
use crate::{Cue, Plan, Program};

const NOT_KINGDOMS: &[Target] = &[Target::Ta, Target::Recoil];

const SECOND: u32 = 30;
const RECOIL_WEAPONS: usize = 32;
const RELOAD_MILLISECONDS: i32 = 3000;

/// A heading and pitch to each side: 45 and -30 degrees, 10 and 5 degrees up.
const BEARINGS: [[i32; 2]; 2] = [[8192, 1820], [-5461, 910]];

/// The time that a unit is given to die in.
const DYING: u32 = 10 * SECOND;

impl Plan {
    /// A unit's whole life, and its last tick. Most stages take no time if the script has no
    /// function for them. With `lasting`, the unit stays alive until shortly before that tick.
    pub fn life(program: &Program, lasting: Option<u32>) -> (Self, u32) {
        let mut life = Life { program, plan: Self::default(), tick: 0, is_busy: false };
        life.build();
        life.travel();
        life.work();
        life.carry();
        life.fight();
        life.suffer();
        life.tick = life.tick.max(lasting.unwrap_or(0).saturating_sub(DYING));
        life.die();
        (life.plan, life.tick + DYING)
    }
}

struct Life<'a> {
    program: &'a Program,
    plan: Plan,
    tick: u32,
    /// Whether anything has been planned since the last pause.
    is_busy: bool,
}

impl Life<'_> {
    fn add(&mut self, cue: Cue) {
        self.plan.at(self.tick, cue);
        self.is_busy = true;
    }

    fn cue(&self, name: &str, arguments: &[i32]) -> Option<Cue> {
        self.program.call_in(name).map(|call_in| Cue::Call(call_in, arguments.to_vec()))
    }

    fn call(&mut self, name: &str, arguments: &[i32]) {
        self.cue(name, arguments).into_iter().for_each(|cue| self.add(cue));
    }

    /// A call that only some engines make.
    fn call_on(&mut self, targets: &[Target], name: &str, arguments: &[i32]) {
        if targets.contains(&self.program.target()) {
            self.call(name, arguments);
        }
    }

    fn pause(&mut self, seconds: u32) {
        if std::mem::take(&mut self.is_busy) {
            self.tick += seconds * SECOND;
        }
    }

    fn bearing(&self, index: usize) -> [i32; 2] {
        let is_signed = self.program.target() == Target::Recoil;
        BEARINGS[index].map(|angle| if is_signed { angle } else { angle & 0xFFFF })
    }

    fn build(&mut self) {
        self.add(Cue::Port(BUILD_PERCENT_LEFT, 100));
        self.call("Create", &[]);
        self.call("SetMaxReloadTime", &[RELOAD_MILLISECONDS]);
        self.call_on(&[Target::Tak], "Start", &[]);
        self.pause(1);
        self.add(Cue::Port(BUILD_PERCENT_LEFT, 0));
        self.pause(1);
        self.add(Cue::Switch(true));
        self.call_on(NOT_KINGDOMS, "SetDirection", &[8192]);
        self.call_on(NOT_KINGDOMS, "SetSpeed", &[1500]);
        self.call_on(&[Target::Tak], "WindChange", &[1500, 8192]);
        self.call_on(&[Target::Recoil], "Go", &[]);
        self.pause(4);
    }

    /// What a query's piece is until the script assigns it.
    fn no_piece(&self) -> i32 {
        if self.program.target() == Target::Recoil { -1 } else { 0 }
    }

    fn set_moving(&mut self, is_moving: bool) {
        self.add(Cue::Port(CURRENT_SPEED, if is_moving { TOP_SPEED } else { 0 }));
        self.call_on(NOT_KINGDOMS, if is_moving { "StartMoving" } else { "StopMoving" }, &[]);
    }

    fn travel(&mut self) {
        self.call("setSFXoccupy", &[4]);
        self.set_moving(true);
        self.call_on(&[Target::Tak], "TurnDirection", &[1]);
        for rate in 1..=3 {
            self.call_on(NOT_KINGDOMS, &format!("MoveRate{rate}"), &[]);
            self.call_on(&[Target::Tak], "MoveRate", &[rate]);
            self.pause(3);
        }
        self.set_moving(false);
        self.call_on(&[Target::Recoil], "MoveRate0", &[]);
        self.call_on(&[Target::Tak], "MoveRate", &[0]);
        self.pause(2);
    }

    fn work(&mut self) {
        self.call("QueryBuildInfo", &[self.no_piece()]);
        self.call("StartBuilding", &self.bearing(0));
        self.pause(4);
        self.call_on(NOT_KINGDOMS, "QueryNanoPiece", &[self.no_piece()]);
        self.pause(1);
        self.call("StopBuilding", &[]);
        self.pause(3);
    }

    fn carry(&mut self) {
        self.call_on(NOT_KINGDOMS, "QueryLandingPad", &[]);
        self.call_on(NOT_KINGDOMS, "QueryTransport", &[0, HEIGHT]);
        self.call_on(NOT_KINGDOMS, "BeginTransport", &[HEIGHT]);
        self.call_on(NOT_KINGDOMS, "TransportPickup", &[OTHER_UNIT]);
        self.pause(10);
        self.call_on(NOT_KINGDOMS, "TransportDrop", &[OTHER_UNIT, NEARBY]);
        self.call_on(NOT_KINGDOMS, "EndTransport", &[]);
        self.pause(10);
    }

    fn fight(&mut self) {
        let target = self.program.target();
        let weapons = if target == Target::Recoil { RECOIL_WEAPONS } else { WEAPONS.len() };
        for weapon in 0..weapons {
            let start = self.tick;
            self.attack(weapon, self.bearing(0));
            self.pause(4);
            if self.tick > start {
                self.set_moving(true);
                self.pause(1);
                self.attack(weapon, self.bearing(1));
                self.pause(4);
                self.set_moving(false);
                self.call_on(&[Target::Ta, Target::Tak], "TargetCleared", &[weapon as i32]);
                self.pause(1);
            }
        }
    }

    fn attack(&mut self, weapon: usize, [heading, pitch]: [i32; 2]) {
        let (target, number) = (self.program.target(), weapon + 1);
        let (suffix, extra) = match target {
            Target::Ta => (WEAPONS[weapon].to_owned(), None),
            Target::Tak => ("Weapon".to_owned(), Some(weapon as i32)),
            Target::Recoil => (format!("Weapon{number}"), None),
        };
        let with = |arguments: &[i32]| arguments.iter().copied().chain(extra).collect::<Vec<_>>();
        let aim = self.program.call_in(&format!("Aim{suffix}"));
        let fire = self.cue(&format!("Fire{suffix}"), &with(&[]));
        if aim.is_none() && fire.is_none() {
            return;
        }
        let only = |engines: &[Target], name: &str, arguments: &[i32]| {
            self.cue(name, arguments).filter(|_| engines.contains(&target))
        };
        let shot = [
            only(&[Target::Recoil], &format!("BlockShot{number}"), &[OTHER_UNIT]),
            self.cue(&format!("Query{suffix}"), &with(&[self.no_piece()])),
            fire,
            only(&[Target::Recoil], &format!("Shot{number}"), &[]),
            only(NOT_KINGDOMS, "RockUnit", &[300, -400]),
            only(&[Target::Recoil], &format!("EndBurst{number}"), &[]),
        ];
        let shot = shot.into_iter().flatten();
        self.call_on(&[Target::Recoil], &format!("TargetWeight{number}"), &[OTHER_UNIT, 1 << 16]);
        self.call_on(NOT_KINGDOMS, &format!("AimFrom{suffix}"), &[self.no_piece()]);
        match aim {
            Some(aim) => self.add(Cue::Aim(aim, with(&[heading, pitch]), shot.collect())),
            None => shot.for_each(|cue| self.add(cue)),
        }
    }

    fn suffer(&mut self) {
        for health in [60, 20] {
            self.add(Cue::Port(HEALTH, health));
            self.call_on(&[Target::Ta, Target::Tak], "SweetSpot", &[]);
            match (self.program.target(), self.cue("HitByWeaponId", &[240, -320, 1, 4000])) {
                (Target::Recoil, Some(cue)) => self.add(cue),
                (Target::Tak, _) => self.call("HitByWeapon", &[OTHER_UNIT, 240, -320, 40]),
                _ => self.call("HitByWeapon", &[240, -320]),
            }
            self.call_on(&[Target::Ta], "TakeDamage", &[health]);
            self.pause(5);
        }
        self.add(Cue::Switch(false));
        self.pause(8);
    }

    fn die(&mut self) {
        self.call_on(&[Target::Tak], "Dying", &[]);
        self.pause(5);
        if let Some(killed) = self.program.call_in("Killed") {
            self.add(Cue::Kill(killed));
        }
    }
}
