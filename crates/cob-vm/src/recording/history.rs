//! The lives of a run's threads, and the signals and effects that they made.

use std::ops::Range;

use super::Moment;
use crate::{Answer, Effect, Event, Record};

/// How a thread ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It returned this.
    Returned(i32),
    /// The signal of this index killed it.
    Killed(usize),
    /// The engine ended it for a fault.
    Aborted,
}

/// One thread, from its start to its end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ThreadLife {
    /// The function that it began in.
    pub function: u32,
    /// Its arguments.
    pub arguments: Vec<i32>,
    /// The thread that started it; `None` for a call-in.
    pub parent: Option<usize>,
    /// The tick in which it was made.
    pub start: u32,
    /// The tick in which it ended, and how.
    pub end: Option<(u32, Fate)>,
    /// The ticks in which it waited for a piece. A wait that never ends lasts to `u32::MAX`.
    pub waits: Vec<Range<u32>>,
}

/// A signal that was sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signal {
    /// The statement that sent it.
    pub at: Moment,
    /// The index of the thread that sent it.
    pub thread: usize,
    /// Its bits.
    pub mask: i32,
}

/// What a run's threads did. Each list is in order of time.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// Every thread that was made.
    pub threads: Vec<ThreadLife>,
    /// Every signal.
    pub signals: Vec<Signal>,
    /// Every effect, with its statement and the index of its thread.
    pub effects: Vec<(Moment, usize, Effect)>,
    /// The latest thread of each slot.
    in_slot: Vec<usize>,
    waits: usize,
}

impl History {
    pub(super) fn size(&self) -> usize {
        self.threads.len() + self.signals.len() + self.effects.len() + self.waits
    }

    pub(super) fn add(&mut self, at: Moment, Record { tick, slot, function, event }: Record) {
        if let Event::Started { parent, arguments } = event {
            let parent = parent.and_then(|slot| self.in_slot.get(slot).copied());
            self.in_slot.resize(self.in_slot.len().max(slot + 1), 0);
            self.in_slot[slot] = self.threads.len();
            let (start, end, waits) = (tick, None, Vec::new());
            return self.threads.push(ThreadLife {
                function,
                arguments,
                parent,
                start,
                end,
                waits,
            });
        }
        let Some(&thread) = self.in_slot.get(slot) else { return };
        let life = &mut self.threads[thread];
        // Whatever a thread does next, be it only to end, shows that its wait is over.
        if let Some(wait) = life.waits.last_mut() {
            wait.end = wait.end.min(tick);
        }
        match event {
            Event::Ended(returned) | Event::Answered(Answer { returned, .. }) => {
                let is_signalled = self.signals.last().is_some_and(|signal| signal.at == at);
                let fate = match returned {
                    Some(value) => Fate::Returned(value),
                    None if is_signalled => Fate::Killed(self.signals.len() - 1),
                    None => Fate::Aborted,
                };
                // A queued call-in can be killed before the tick that it was made for.
                life.end = Some((tick.max(life.start), fate));
            }
            Event::Waited(_) => {
                life.waits.push(tick..u32::MAX);
                self.waits += 1;
            }
            Event::Signalled(mask) => self.signals.push(Signal { at, thread, mask }),
            Event::Effect(effect) => self.effects.push((at, thread, effect)),
            _ => {}
        }
    }
}
