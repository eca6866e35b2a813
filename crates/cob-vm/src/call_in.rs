//! Finds the function that an engine calls by a name, and how it calls it.

use opsmith_cob::{Target, call_ins};

use crate::Program;

/// TA's names for the first three weapons.
pub(crate) const WEAPONS: [&str; 3] = ["Primary", "Secondary", "Tertiary"];

/// The starts of the names of call-ins that answer in their parameters.
const QUERIES: &[&str] = &["Query", "AimFrom", "SweetSpot", "BlockShot", "TargetWeight"];

/// The starts of the names of the other call-ins that TA does not queue.
const URGENT: &[&str] = &[
    "Create",
    "StartMoving",
    "StopMoving",
    "MoveRate",
    "setSFXoccupy",
    "BeginTransport",
    "Transport",
];

/// A function as the game calls it. Look it up once, and call it on any unit of its program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallIn {
    /// The function's index.
    pub function: u32,
    /// Whether it waits for the next tick, and does not run at once.
    pub is_queued: bool,
    /// Whether it must answer without yielding.
    pub is_query: bool,
    /// How many arguments the engine passes. Those that a call leaves out are 0.
    pub parameters: usize,
}

impl Program {
    /// The function of exactly this name. On Recoil a weapon's two names stand for each other.
    pub fn call_in(&self, name: &str) -> Option<CallIn> {
        let target = self.target();
        let find = |name: &str| self.by_name.get(name).copied();
        let alias = || find(&other_name(name).filter(|_| target == Target::Recoil)?);
        let function = find(name).or_else(alias)?;
        let known = call_ins::find(name.as_bytes(), target);
        let is_among =
            |stems: &[&str]| known.is_some() && stems.iter().any(|it| name.starts_with(it));
        let is_query = is_among(QUERIES) || name == "Killed" && target != Target::Recoil;
        Some(CallIn {
            function,
            is_queued: self.rules.queues_call_ins && !is_query && !is_among(URGENT),
            is_query,
            parameters: known.map_or(0, |call_in| call_in.parameters.len()),
        })
    }
}

fn other_name(name: &str) -> Option<String> {
    WEAPONS.iter().zip(1..).find_map(|(word, number)| {
        let numbered = format!("Weapon{number}");
        let swap = |old: &str, new: &str| name.strip_suffix(old).map(|stem| format!("{stem}{new}"));
        swap(word, &numbered).or_else(|| swap(&numbered, word))
    })
}
