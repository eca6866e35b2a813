//! The motion of a piece on one axis.
//!
//! A track holds its last order and works out its value for any tick, so moving pieces cost nothing
//! until someone looks. It counts in thirtieths, in which every engine's step is a whole number.

use std::fmt;

use opsmith_cob::isa::AXES;

use crate::rules::{Rules, TICKS_PER_SECOND};

const FINE: i64 = TICKS_PER_SECOND as i64;
const FULL_TURN: i64 = 65536 * FINE;

/// The size of a piece that has not been scaled.
pub const REST_SCALE: i32 = 65536;

/// A way in which a piece can change. An axis is 0, 1 or 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Freedom {
    /// Along an axis.
    Move(u8),
    /// Around an axis.
    Turn(u8),
    /// In size.
    Scale,
}

impl Freedom {
    /// The verb that orders it in BOS.
    pub fn verb(self) -> &'static str {
        match self {
            Self::Move(_) => "move",
            Self::Turn(_) => "turn",
            Self::Scale => "scale",
        }
    }
}

/// The axis, as BOS names it.
impl fmt::Display for Freedom {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Move(axis) | Self::Turn(axis) => out.write_str(AXES[usize::from(axis)]),
            Self::Scale => out.write_str("size"),
        }
    }
}

/// One freedom of one piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Channel {
    /// The piece's index.
    pub piece: u32,
    /// How it changes.
    pub freedom: Freedom,
}

#[derive(Clone, Copy, Debug)]
enum Motion {
    Rest,
    Toward { offset: i64, step: u32 },
    Spin { speed: i32, goal: i32, change: u32 },
}

/// `clock` in the methods is the number of times that pieces have stepped.
#[derive(Clone, Debug)]
pub struct Track {
    origin: i64,
    since: u32,
    motion: Motion,
    is_angle: bool,
    /// Whether a thread may be waiting for it.
    pub is_awaited: bool,
}

impl Track {
    pub fn new(freedom: Freedom) -> Self {
        let origin = if freedom == Freedom::Scale { i64::from(REST_SCALE) * FINE } else { 0 };
        let is_angle = matches!(freedom, Freedom::Turn(_));
        Self { origin, since: 0, motion: Motion::Rest, is_angle, is_awaited: false }
    }

    /// The value in the script's units. An angle is from -32768 to 32767.
    pub fn value(&self, clock: u32) -> i32 {
        (self.wrap(self.fine_value(clock)) / FINE) as i32
    }

    #[inline]
    fn wrap(&self, fine: i64) -> i64 {
        if self.is_angle && !(-FULL_TURN / 2..FULL_TURN / 2).contains(&fine) {
            (fine + FULL_TURN / 2).rem_euclid(FULL_TURN) - FULL_TURN / 2
        } else {
            fine
        }
    }

    #[inline]
    fn fine_value(&self, clock: u32) -> i64 {
        let elapsed = i64::from(clock - self.since);
        match self.motion {
            Motion::Rest => self.origin,
            Motion::Toward { offset, step } => {
                let covered = i64::from(step) * elapsed;
                self.origin + offset.max(-covered).min(covered)
            }
            Motion::Spin { speed, goal, change } => {
                self.origin + spun(speed.into(), goal.into(), change.into(), elapsed)
            }
        }
    }

    pub fn is_spinning(&self) -> bool {
        matches!(self.motion, Motion::Spin { .. })
    }

    /// The clock at which the motion is over, if it ever is.
    #[inline]
    pub fn arrival(&self) -> Option<u32> {
        let (distance, step) = match self.motion {
            Motion::Rest => return Some(0),
            Motion::Toward { offset, step } => (offset.unsigned_abs(), step),
            Motion::Spin { speed: 0, goal: 0, .. } => return Some(self.since),
            Motion::Spin { speed, goal: 0, change } => (speed.unsigned_abs().into(), change),
            Motion::Spin { .. } => return None,
        };
        let ticks = match (distance, step) {
            (0, _) => 1,
            (_, 0) => return None,
            _ => distance.div_ceil(step.into()),
        };
        Some(self.since.saturating_add(ticks.try_into().unwrap_or(u32::MAX)))
    }

    #[inline]
    fn restart(&mut self, clock: u32, origin: i64, motion: Motion) {
        (self.origin, self.since, self.motion) = (origin, clock, motion);
    }

    /// `move ... now` and its like.
    #[inline(always)]
    pub fn put(&mut self, rules: &Rules, clock: u32, value: i32) {
        let origin = i64::from(value) * FINE;
        let motion = match self.motion {
            Motion::Rest => Motion::Rest,
            _ if rules.orders_cancel_motion => Motion::Rest,
            _ => self.motion_from(clock, origin),
        };
        self.restart(clock, origin, motion);
    }

    /// What is left of the motion if the piece is put elsewhere.
    fn motion_from(&self, clock: u32, origin: i64) -> Motion {
        match self.motion {
            _ if self.arrival().is_some_and(|arrival| arrival <= clock) => Motion::Rest,
            Motion::Toward { offset, step } => {
                Motion::Toward { offset: self.wrap(self.origin + offset - origin), step }
            }
            Motion::Spin { goal, change, .. } => {
                Motion::Spin { speed: self.spin_speed(clock), goal, change }
            }
            Motion::Rest => Motion::Rest,
        }
    }

    /// `move ... speed` and its like.
    #[inline(always)]
    pub fn approach(&mut self, rules: &Rules, clock: u32, speed: i32, target: i32) {
        let origin = self.wrap(self.fine_value(clock));
        let motion = match per_tick(rules, speed).unsigned_abs() {
            0 if rules.has_whole_steps => Motion::Rest,
            step => Motion::Toward { offset: self.wrap(i64::from(target) * FINE - origin), step },
        };
        self.restart(clock, origin, motion);
    }

    pub fn spin(&mut self, rules: &Rules, clock: u32, speed: i32, acceleration: i32) {
        let goal = per_tick(rules, speed);
        let change = match rules.has_whole_steps {
            true => per_tick(rules, acceleration).unsigned_abs(),
            false => acceleration.max(0).unsigned_abs(),
        };
        let speed = if change == 0 { goal } else { self.spin_speed(clock) };
        let origin = self.wrap(self.fine_value(clock));
        self.restart(clock, origin, Motion::Spin { speed, goal, change });
    }

    pub fn stop_spin(&mut self, rules: &Rules, clock: u32, deceleration: i32) {
        if self.is_spinning() || rules.orders_cancel_motion {
            self.spin(rules, clock, 0, deceleration);
        }
    }

    fn spin_speed(&self, clock: u32) -> i32 {
        let Motion::Spin { speed, goal, change } = self.motion else { return 0 };
        let gained = i64::from(change) * i64::from(clock - self.since);
        (i64::from(speed) + (i64::from(goal) - i64::from(speed)).clamp(-gained, gained)) as i32
    }
}

/// The thirtieths that a speed for each second covers in a tick.
#[inline]
fn per_tick(rules: &Rules, speed: i32) -> i32 {
    if rules.has_whole_steps { speed - speed % TICKS_PER_SECOND } else { speed }
}

/// How far a spin gets in some ticks, less whole turns. In each tick its speed first changes.
fn spun(speed: i64, goal: i64, change: i64, ticks: i64) -> i64 {
    let ramp = (goal - speed).abs().checked_div(change).unwrap_or(0).min(ticks);
    let gained = (goal - speed).signum() * change * (ramp * (ramp + 1) / 2 % FULL_TURN);
    (speed * ramp % FULL_TURN + gained % FULL_TURN + goal * (ticks - ramp) % FULL_TURN) % FULL_TURN
}
