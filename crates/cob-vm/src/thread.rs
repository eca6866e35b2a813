//! One thread of a unit.

use crate::LUA_PORTS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    /// The slot holds no thread.
    #[default]
    Free,
    /// It is running, or has a turn on the agenda.
    Active,
    /// It waits for a track from the tick `since`. It has a turn if the track has an `arrival`.
    Waiting { track: u32, since: u32, arrival: Option<u32> },
    /// It waits for the thread in this slot to end.
    Calling(u32),
    /// Its call found no slot.
    Stranded,
}

/// What a call in place returns to.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub next: usize,
    pub base: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Thread {
    pub status: Status,
    /// Counts up through the unit's threads.
    pub id: u32,
    /// The function that it began in.
    pub function: u32,
    pub mask: i32,
    /// The step that it runs next.
    pub next: usize,
    /// The words outlast the thread: on TA they are the garbage in the next one's locals.
    pub stack: Vec<i32>,
    pub top: usize,
    /// Where the running function's locals begin.
    pub base: usize,
    pub frames: Vec<Frame>,
    /// The arguments on the stack that no local has claimed yet.
    pub unclaimed: u32,
    /// For a call-in, the number of its arguments.
    pub call_in: Option<usize>,
    /// The slot of the thread that may be waiting for this one to end.
    pub caller: Option<u32>,
    pub lua: [i32; LUA_PORTS],
}

impl Thread {
    /// Makes this a new thread that keeps the slot's memory.
    #[inline]
    pub fn begin(&mut self, id: u32, function: u32, mask: i32, entry: u32) {
        (self.status, self.id, self.function, self.mask) = (Status::Active, id, function, mask);
        (self.next, self.top, self.base, self.unclaimed) = (entry as usize, 0, 0, 0);
        (self.call_in, self.caller, self.lua) = (None, None, [0; LUA_PORTS]);
        self.frames.clear();
    }
}
