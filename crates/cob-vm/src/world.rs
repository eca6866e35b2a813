//! A stand-in for the game: a healthy, finished unit and one other, on flat ground.

use std::sync::Arc;

use foldhash::HashMap;
use opsmith_cob::Target;

use crate::ports::{self, *};
use crate::{Answer, Host, Pose, Skeleton};

/// The ports below this are kept in an array.
const LOW_PORTS: usize = 144;

/// A script can name any port, but cannot make the world keep more than this many.
const MAX_HIGH_PORTS: usize = 8192;

/// The id of the unit that is the target and the cargo.
pub(crate) const OTHER_UNIT: i32 = 2;
const LAST_ID: i32 = 500;
const GROUND: i32 = 50 << 16;
pub(crate) const HEIGHT: i32 = 20 << 16;

/// What `CURRENT_SPEED` reads while the stand-in game moves a unit.
pub const TOP_SPEED: i32 = 2 << 16;

/// The unit's packed place on the map, and the other unit's.
const HOME: i32 = 1000 << 16 | 1000;
pub(crate) const NEARBY: i32 = 1030 << 16 | 1040;

const TA_WRITABLE: [i32; 6] = [ACTIVATION, INBUILDSTANCE, BUSY, YARD_OPEN, BUGGER_OFF, ARMORED];
const READ_ONLY: [i32; 3] = [HEALTH, BUILD_PERCENT_LEFT, CURRENT_SPEED];

/// The host of a [`crate::Simulation`]. A port reads what was last written to it.
#[derive(Clone, Debug)]
pub struct World {
    target: Target,
    low: [Option<i32>; LOW_PORTS],
    high: HashMap<i32, i32>,
    /// The call-ins that have ended, and that the simulation has not seen yet.
    pub(crate) answers: Vec<Answer>,
    /// Whether the script has changed `ACTIVATION` since the simulation last looked.
    pub(crate) is_switched: bool,
    pub(crate) tick: u32,
    pub(crate) skeleton: Option<Arc<Skeleton>>,
}

impl World {
    /// The world at the start.
    pub fn new(target: Target) -> Self {
        let (low, high) = ([None; LOW_PORTS], HashMap::default());
        Self { target, low, high, answers: Vec::new(), is_switched: false, tick: 0, skeleton: None }
    }

    /// What a script reads from a port, with no arguments.
    pub fn port(&self, port: i32) -> i32 {
        self.read(port, [0; 4])
    }

    /// Makes a port read `value`, whatever the arguments.
    pub fn set_port(&mut self, port: i32, value: i32) {
        if let Some(kept) = self.low.get_mut(port as usize) {
            *kept = Some(value);
        } else if self.high.len() < MAX_HIGH_PORTS || self.high.contains_key(&port) {
            self.high.insert(port, value);
        }
    }

    /// To Recoil, 0 is the unit itself.
    fn has_unit(&self, id: i32) -> bool {
        (1..=OTHER_UNIT).contains(&id) || id == 0 && self.target == Target::Recoil
    }

    #[inline]
    fn kept(&self, port: i32) -> Option<i32> {
        self.low.get(port as usize).copied().unwrap_or_else(|| self.high.get(&port).copied())
    }

    /// What `PIECE_XZ` or `PIECE_Y` reads for a point of the model. At a heading of 0, a unit faces
    /// south (+z) in Recoil and north in Cavedog's games.
    fn place(&self, port: i32, [left, up, forward]: [f32; 3]) -> i32 {
        if port == PIECE_Y {
            let ground = self.read(UNIT_Y, [self.port(MY_ID), 0, 0, 0]);
            return ground.wrapping_add((up * 65536.0).round() as i32);
        }
        let home = self.read(UNIT_XZ, [self.port(MY_ID), 0, 0, 0]);
        let is_recoil = self.target == Target::Recoil;
        let whole = |start: i32, step: f32| {
            (start as f32 + if is_recoil { step } else { -step }).floor() as i32
        };
        let (x, z) = (whole(home >> 16, left), whole(home & 0xFFFF, forward));
        (x << 16).wrapping_add(if is_recoil { z & 0xFFFF } else { z })
    }

    #[inline]
    fn read(&self, port: i32, arguments: [i32; 4]) -> i32 {
        self.kept(port).unwrap_or_else(|| match port {
            HEALTH => 100,
            STANDINGMOVEORDERS | MIN_ID | MY_ID => 1,
            STANDINGFIREORDERS => 2,
            MAX_ID => LAST_ID,
            UNIT_XZ | UNIT_Y | UNIT_HEIGHT if !self.has_unit(arguments[0]) => 0,
            UNIT_XZ if arguments[0] == OTHER_UNIT => NEARBY,
            UNIT_XZ | PIECE_XZ => HOME,
            UNIT_Y | PIECE_Y | GROUND_HEIGHT => GROUND,
            UNIT_HEIGHT => HEIGHT,
            MAX_SPEED if self.target == Target::Recoil => TOP_SPEED,
            GAME_FRAME if self.target == Target::Recoil => self.tick as i32,
            _ => ports::compute(self.target, port, arguments).unwrap_or(0),
        })
    }
}

impl Host for World {
    fn get(&mut self, port: i32, arguments: [i32; 4]) -> i32 {
        self.read(port, arguments)
    }

    fn get_place(
        &mut self,
        port: i32,
        [piece, ..]: [i32; 4],
        poses: &dyn Fn(usize) -> Pose,
    ) -> i32 {
        let Some(skeleton) = self.skeleton.as_ref().filter(|_| self.kept(port).is_none()) else {
            return self.port(port);
        };
        match skeleton.bone_of(piece as usize) {
            Some(bone) => self.place(port, skeleton.place_from(bone, poses).translation),
            None if self.target == Target::Recoil => 0,
            None => self.place(port, [0.0; 3]),
        }
    }

    fn set(&mut self, port: i32, value: i32) {
        let is_switch = TA_WRITABLE.contains(&port);
        let value = if is_switch { (value != 0).into() } else { value };
        self.is_switched ^= port == ACTIVATION && value != self.port(ACTIVATION);
        if is_switch || self.target != Target::Ta && !READ_ONLY.contains(&port) {
            self.set_port(port, value);
        }
    }

    fn answered(&mut self, answer: Answer) {
        self.answers.push(answer);
    }
}
