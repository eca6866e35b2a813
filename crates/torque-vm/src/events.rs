//! Scheduled calls, on a simulated clock.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::names::Symbol;
use crate::objects::ObjectId;
use crate::value::Value;

#[derive(Clone, Debug)]
pub struct Event {
    /// The event is void once this object is gone.
    pub owner: ObjectId,
    pub name: Symbol,
    /// Whether it calls a method of its owner, which is then the first argument.
    pub is_method: bool,
    pub arguments: Vec<Value>,
}

#[derive(Clone, Debug, Default)]
pub struct Events {
    /// The time, in milliseconds.
    pub now: u64,
    /// By time and id: of events that are due together, the later-posted runs first.
    queue: BTreeMap<(u64, Reverse<u32>), ()>,
    pending: HashMap<u32, (u64, Event)>,
    last_id: u32,
}

impl Events {
    pub fn post(&mut self, delay: u32, event: Event) -> u32 {
        let time = self.now.saturating_add(delay.into());
        self.last_id = self.last_id.wrapping_add(1);
        self.queue.insert((time, Reverse(self.last_id)), ());
        self.pending.insert(self.last_id, (time, event));
        self.last_id
    }

    pub fn get(&self, id: u32) -> Option<&Event> {
        self.pending.get(&id).map(|(_, event)| event)
    }

    pub fn cancel(&mut self, id: u32) -> Option<Event> {
        let (time, event) = self.pending.remove(&id)?;
        self.queue.remove(&(time, Reverse(id)));
        Some(event)
    }

    /// Cancels the events whose owners fail a test.
    pub fn retain_owners(&mut self, is_kept: impl Fn(ObjectId) -> bool) {
        self.pending.retain(|_, (_, event)| is_kept(event.owner));
        self.queue.retain(|(_, Reverse(id)), ()| self.pending.contains_key(id));
    }

    /// Takes the next event that is due by `end`, and moves the clock to its time.
    pub fn next_until(&mut self, end: u64) -> Option<Event> {
        let first = self.queue.first_entry().filter(|first| first.key().0 <= end)?;
        let ((time, Reverse(id)), ()) = first.remove_entry();
        self.now = time;
        self.pending.remove(&id).map(|(_, event)| event)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Event> {
        self.pending.values().map(|(_, event)| event)
    }

    /// The id and time of each event, in the order in which they will run.
    pub fn in_order(&self) -> impl Iterator<Item = (u32, u64, &Event)> {
        self.queue.keys().filter_map(|&(time, Reverse(id))| Some((id, time, self.get(id)?)))
    }

    pub fn memory(&self) -> usize {
        let arguments = self.iter().flat_map(|event| &event.arguments).map(Value::memory);
        arguments.sum::<usize>() + self.pending.len() * 2 * size_of::<(u64, Event)>()
    }
}
