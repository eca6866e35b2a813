//! What the stand-in game does to a unit, and when.

use crate::CallIn;

/// Something that the game does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cue {
    /// Calls a function with arguments.
    Call(CallIn, Vec<i32>),
    /// Makes a port read a value.
    Port(i32, i32),
    /// Switches the unit on or off, with `Activate` or `Deactivate` if that is a change.
    Switch(bool),
    /// Calls a function with arguments, and follows the cues if it answers that it has aimed.
    Aim(CallIn, Vec<i32>, Vec<Cue>),
    /// Calls `Killed` with a severity that the seed picks. The unit is gone when that has ended.
    Kill(CallIn),
    /// Like `Kill`, with these arguments.
    KillWith(CallIn, Vec<i32>),
}

impl Cue {
    /// Whether it comes before the threads of its tick. A call that runs at once comes after them,
    /// so that every call begins to run in the tick that it is planned for.
    fn is_early(&self) -> bool {
        match self {
            Self::Call(call_in, _)
            | Self::Aim(call_in, ..)
            | Self::Kill(call_in)
            | Self::KillWith(call_in, _) => call_in.is_queued,
            Self::Port(..) => true,
            Self::Switch(_) => false,
        }
    }
}

/// A cue with its times.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub cue: Cue,
    pub tick: u32,
    pub period: Option<u32>,
}

/// A time at which a cue is followed. The earliest is the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Occasion {
    /// The last tick that has run by then.
    pub after: u32,
    /// The tick that it is planned for.
    pub tick: u32,
    /// The index of the entry.
    pub entry: usize,
}

/// Cues with their ticks. Any number of simulations of one program can share a plan.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub(crate) entries: Vec<Entry>,
}

impl Plan {
    /// Adds a cue for one tick.
    pub fn at(&mut self, tick: u32, cue: Cue) {
        self.every(tick, None, cue);
    }

    /// Adds a cue for a tick, and again after each period if it has one above 0.
    pub fn every(&mut self, tick: u32, period: Option<u32>, cue: Cue) {
        self.entries.push(Entry { cue, tick, period: period.filter(|&period| period > 0) });
    }

    /// These cues, then those of another plan that do not set the same ports.
    #[must_use]
    pub fn over(mut self, mut other: Self) -> Self {
        let port = |entry: &Entry| match entry.cue {
            Cue::Port(port, _) => Some(port),
            _ => None,
        };
        let ports: Vec<_> = self.entries.iter().filter_map(port).collect();
        other.entries.retain(|entry| port(entry).is_none_or(|port| !ports.contains(&port)));
        self.entries.append(&mut other.entries);
        self
    }

    /// The cues, each with its first tick, in the order in which they were added.
    pub fn cues(&self) -> impl Iterator<Item = (u32, &Cue)> {
        self.entries.iter().map(|entry| (entry.tick, &entry.cue))
    }

    pub(crate) fn occasion(&self, entry: usize, tick: u32) -> Occasion {
        let after = tick.saturating_sub(self.entries[entry].cue.is_early().into());
        Occasion { after, tick, entry }
    }
}
