//! What happened in a tick, for sound, effects and timelines.

use opsmith_bwl::vm::Fault;

use crate::geometry::Vector;
use crate::world::{EnemyKind, Verdict};

/// Something that happened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    /// What.
    pub kind: EventKind,
    /// The ship that did it or suffered it, if one did.
    pub ship: Option<usize>,
    /// Where.
    pub position: Vector,
}

impl Event {
    /// The event in words; `names` has a name for each ship.
    pub fn describe(&self, names: &[&str]) -> String {
        let deed = match self.kind {
            EventKind::Wave(wave) => return format!("wave {wave} begins"),
            EventKind::End(verdict) => return verdict.name().into(),
            EventKind::Shot | EventKind::EnemyShot => "fires".into(),
            EventKind::EnemyHit => "hits an enemy".into(),
            EventKind::Kill(kind) => format!("destroys a {}", kind.info().name.english),
            EventKind::ShipHit(damage) => format!("loses {damage} health"),
            EventKind::ShieldUp => "raises its shield".into(),
            EventKind::Blocked => "blocks a blow".into(),
            EventKind::Repaired => "picks up a repair kit".into(),
            EventKind::Error(fault) => format!("stops: {}", fault.kind.info().message.english),
        };
        let actor = self.ship.map_or("an enemy", |ship| names[ship]);
        format!("{actor} {deed} at ({:.0}, {:.0})", self.position.x, self.position.y)
    }
}

/// A kind of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EventKind {
    /// A ship fired.
    Shot,
    /// An enemy fired.
    EnemyShot,
    /// A ship's bullet hit an enemy, which survived.
    EnemyHit,
    /// A ship destroyed an enemy of this kind.
    Kill(EnemyKind),
    /// A ship lost this much health.
    ShipHit(u32),
    /// A ship raised its shield.
    ShieldUp,
    /// A ship's shield stopped a blow.
    Blocked,
    /// A ship picked up a repair kit.
    Repaired,
    /// A ship's machine stopped with an error.
    Error(Fault),
    /// The wave of this number, from 1, began.
    Wave(u32),
    /// The match ended.
    End(Verdict),
}

impl EventKind {
    /// A stable name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Shot => "shot",
            Self::EnemyShot => "enemy-shot",
            Self::EnemyHit => "enemy-hit",
            Self::Kill(_) => "kill",
            Self::ShipHit(_) => "ship-hit",
            Self::ShieldUp => "shield-up",
            Self::Blocked => "blocked",
            Self::Repaired => "repaired",
            Self::Error(_) => "error",
            Self::Wave(_) => "wave",
            Self::End(verdict) => verdict.name(),
        }
    }
}
