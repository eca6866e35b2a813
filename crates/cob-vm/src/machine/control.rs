//! The life of a thread: starts, calls, returns and signals.

use std::ops::Range;

use opsmith_cob::check::TA_STACK_SLOTS;

use super::Machine;
use super::compute::Pause;
use crate::code::{Callee, Control};
use crate::rules::Scheduler;
use crate::thread::{Frame, Status, Thread};
use crate::{Answer, CallIn, Event, Fault, FaultKind, LUA_PORTS};

/// Where the engine sets no limit, these keep a faulty unit's memory bounded.
const MAX_THREADS: usize = 4096;
const MAX_GROWN_WORDS: usize = 1 << 22;

const FIRST_STACK_WORDS: usize = TA_STACK_SLOTS as usize;

/// How a thread's turn goes on after a pause.
enum Next {
    Resume,
    Yield,
    End(Option<i32>),
}

impl Machine<'_> {
    pub fn call_in(&mut self, call_in: CallIn, arguments: &[i32]) -> Option<Answer> {
        if self.state.is_halted {
            return None;
        }
        let function = call_in.function;
        let slot = self.spawn(function, self.rules.first_mask).map_err(|kind| {
            let entry = self.program.code.entries[function as usize];
            let address = self.program.code.sites[entry as usize].words.start;
            let (gravity, tick) = (kind.gravity(self.rules), self.state.now);
            self.state.report(Fault { kind, gravity, address, thread: function, tick });
        });
        self.slot = slot.ok()?;
        let count = arguments.len().max(call_in.parameters).min(FIRST_STACK_WORDS);
        let clears_locals = self.rules.clears_locals;
        let thread = self.thread();
        for (index, word) in thread.stack[..count].iter_mut().enumerate() {
            *word = arguments.get(index).copied().unwrap_or(0);
        }
        thread.call_in = Some(count);
        if clears_locals {
            (thread.top, thread.unclaimed) = (count, count as u32);
        }
        self.announce(self.slot, None, count, call_in.is_queued);
        if call_in.is_queued {
            self.make_ready(self.slot);
            return None;
        }
        let answer = self.run_thread();
        if call_in.is_query && answer.is_none() && !self.state.is_halted {
            self.fault(FaultKind::QueryYields);
        }
        if matches!(self.rules.scheduler, Scheduler::Slots(_)) && !self.state.is_halted {
            self.run_due();
        }
        answer
    }

    /// Gives the thread in `self.slot` its turn. Gives the answer of a call-in that ends in it.
    pub(super) fn run_thread(&mut self) -> Option<Answer> {
        self.thread().status = Status::Active;
        loop {
            let next = match self.compute() {
                Pause::Sleep(milliseconds) => {
                    self.sleep(milliseconds);
                    Next::Yield
                }
                Pause::Return(value) => self.leave(value),
                Pause::Signal(mask) => self.signal(mask),
                Pause::Control(control) => self.control(*control),
                Pause::Grow(words) => {
                    if self.grow(words) {
                        self.thread().next -= 1;
                    }
                    Next::Resume
                }
                Pause::Underflow(missing) => self.underflow(missing),
                Pause::Runaway => self.fail(FaultKind::Runaway),
                Pause::Halted => Next::Yield,
            };
            match next {
                Next::Resume if !self.state.is_halted => {}
                Next::Resume | Next::Yield => return None,
                Next::End(returned) => return self.end(self.slot, returned),
            }
        }
    }

    fn fail(&mut self, kind: FaultKind) -> Next {
        self.fault(kind);
        Next::Resume
    }

    fn control(&mut self, control: Control) -> Next {
        if self.state.instructions > self.deadline {
            return self.fail(FaultKind::Runaway);
        }
        match control {
            Control::Start(callee) => _ = self.start(callee),
            Control::Call(callee) if self.rules.calls_in_place => self.enter(callee),
            Control::Call(callee) => {
                let child = self.start(callee);
                self.thread().status =
                    child.map_or(Status::Stranded, |it| Status::Calling(it as u32));
                if let Some(child) = child {
                    self.state.threads[child].caller = Some(self.slot as u32);
                }
                return Next::Yield;
            }
            Control::Lua(callee) => self.call_lua(callee),
            Control::Mission { text, count } => self.run_mission(text, count),
            Control::Wait { track } if self.wait(track) => return Next::Yield,
            Control::Wait { .. } => {}
            Control::Fail(kind) => self.fault(kind),
            Control::Abort(kind) => {
                self.fault(kind);
                return Next::End(None);
            }
        }
        Next::Resume
    }

    /// Makes the running thread's stack this long, or reports that it cannot be.
    fn grow(&mut self, words: usize) -> bool {
        let (length, words) = (self.thread().stack.len(), words.next_power_of_two());
        let can_grow = words <= length || self.claim(words - length);
        if can_grow {
            self.thread().stack.resize(words.max(length), 0);
        }
        can_grow
    }

    fn claim(&mut self, words: usize) -> bool {
        self.state.grown_words += words;
        let is_free = self.rules.stack_words.is_none() && self.state.grown_words <= MAX_GROWN_WORDS;
        if !is_free {
            self.fault(FaultKind::StackOverflow);
        }
        is_free
    }

    /// Makes temporaries of all the stack's values, with zeros below them for those that it lacks.
    fn underflow(&mut self, missing: usize) -> Next {
        if !self.rules.checks_operands {
            return self.fail(FaultKind::StackUnderflow);
        }
        let Thread { stack, top, .. } = self.thread();
        stack.copy_within(..std::mem::take(top), missing);
        stack[..missing].fill(0);
        Next::Resume
    }

    /// Pops `count` values, or all that there are, and gives their words.
    fn pop(&mut self, count: u32) -> Range<usize> {
        let end = self.thread().top;
        if count as usize > end && !self.rules.checks_operands {
            self.fault(FaultKind::StackUnderflow);
        }
        self.thread().top = end.saturating_sub(count as usize);
        self.thread().top..end
    }

    /// Puts a thread in the lowest free slot. It has no turn yet.
    fn spawn(&mut self, function: u32, mask: i32) -> Result<usize, FaultKind> {
        self.charge_for_search();
        let state = &mut *self.state;
        let free = state.threads.iter().position(|thread| thread.status == Status::Free);
        let slot = free.unwrap_or(state.threads.len());
        match self.rules.scheduler {
            Scheduler::Slots(slots) if slot == slots => {
                return Err(FaultKind::NoFreeSlot(function));
            }
            Scheduler::Queues if slot == MAX_THREADS => return Err(FaultKind::TooManyThreads),
            _ if free.is_none() => {
                state
                    .threads
                    .push(Thread { stack: vec![0; FIRST_STACK_WORDS], ..Thread::default() });
            }
            _ => {}
        }
        state.threads[slot].begin(
            state.serial,
            function,
            mask,
            self.program.code.entries[function as usize],
        );
        state.serial = state.serial.wrapping_add(1);
        if let Some(profile) = &mut state.profile {
            profile.threads[function as usize] += 1;
        }
        Ok(slot)
    }

    /// Records that a thread has begun, with `count` arguments. A queued one is of the next tick.
    fn announce(&mut self, slot: usize, parent: Option<usize>, count: usize, is_queued: bool) {
        if self.state.trace.is_some() {
            let arguments = self.state.threads[slot].stack[..count].to_vec();
            let tick = self.state.now + u32::from(is_queued);
            self.record(tick, slot, Event::Started { parent, arguments });
        }
    }

    /// Starts a child of the running thread, and gives its slot.
    fn start(&mut self, Callee { function, count }: Callee) -> Option<usize> {
        let (parent, mask) = (self.slot, self.thread().mask);
        let child = self.spawn(function, mask).map_err(|kind| self.fault(kind)).ok()?;
        let words = self.pop(count);
        let count = words.len();
        let missing = count.saturating_sub(self.state.threads[child].stack.len());
        if missing > 0 && !self.claim(missing) {
            return None;
        }
        let [from, to] = self.state.threads.get_disjoint_mut([parent, child]).ok()?;
        to.stack.resize(to.stack.len() + missing, 0);
        to.stack[..count].copy_from_slice(&from.stack[words]);
        if self.rules.reverses_started_arguments {
            to.stack[..count].reverse();
        }
        if self.rules.clears_locals {
            to.top = count;
        }
        self.announce(child, Some(parent), count, false);
        self.make_ready(child);
        Some(child)
    }

    fn enter(&mut self, Callee { function, count }: Callee) {
        let frames = &self.thread().frames;
        let added = if frames.len() == frames.capacity() { frames.len() } else { 0 };
        if added > 0 && !self.claim(added * size_of::<Frame>() / size_of::<i32>()) {
            return;
        }
        self.note(|| Event::Called(function));
        let entry = self.program.code.entries[function as usize];
        let thread = self.thread();
        thread.frames.push(Frame { next: thread.next, base: thread.base });
        thread.base = thread.top.saturating_sub(count as usize);
        (thread.next, thread.unclaimed) = (entry as usize, count);
    }

    fn leave(&mut self, value: i32) -> Next {
        let thread = self.thread();
        let Some(Frame { next, base }) = thread.frames.pop() else { return Next::End(Some(value)) };
        (thread.top, thread.base, thread.next) = (thread.top.min(thread.base), base, next);
        Next::Resume
    }

    fn end(&mut self, slot: usize, returned: Option<i32>) -> Option<Answer> {
        let thread = &mut self.state.threads[slot];
        thread.status = Status::Free;
        let (function, caller) = (thread.function, thread.caller);
        let answer = thread.call_in.map(|count| {
            let values =
                std::array::from_fn(|index| if index < count { thread.stack[index] } else { 0 });
            Answer { function, returned, values, count: count.min(values.len()) }
        });
        if self.state.trace.is_some() {
            self.record(
                self.state.now,
                slot,
                answer.map_or(Event::Ended(returned), Event::Answered),
            );
        }
        if let Some(caller) = caller.map(|caller| caller as usize)
            && self.state.threads[caller].status == Status::Calling(slot as u32)
        {
            self.make_ready(caller);
        }
        answer.inspect(|&answer| self.host.answered(answer))
    }

    fn signal(&mut self, mask: i32) -> Next {
        self.note(|| Event::Signalled(mask));
        self.charge_for_search();
        let mut next = Next::Resume;
        for slot in 0..self.state.threads.len() {
            let thread = &self.state.threads[slot];
            let is_missed =
                self.rules.signal_misses_new_threads && thread.id >= self.first_unregistered;
            if thread.status == Status::Free || thread.mask & mask == 0 || is_missed {
                continue;
            }
            if slot == self.slot {
                next = Next::End(None);
            } else {
                self.state.agenda.cancel(slot);
                self.end(slot, None);
            }
        }
        next
    }

    fn call_lua(&mut self, Callee { function, count }: Callee) {
        let words = self.pop(count);
        let count = words.len().min(LUA_PORTS);
        let Thread { stack, lua, .. } = &mut self.state.threads[self.slot];
        lua[..count].copy_from_slice(&stack[words][..count]);
        let arguments = *lua;
        self.host.lua(&self.program.functions()[function as usize], lua, count);
        self.note(|| Event::Lua { function, arguments: arguments[..count].to_vec() });
    }

    fn run_mission(&mut self, text: u32, count: u32) {
        let words = self.pop(count);
        if self.state.is_halted || !self.grow(words.start + 1) {
            return;
        }
        let arguments = self.thread().stack[words.clone()].to_vec();
        let result = self.host.mission(&self.program.sounds()[text as usize], &arguments);
        self.note(|| Event::Mission { text, arguments });
        let thread = self.thread();
        (thread.stack[words.start], thread.top) = (result, words.start + 1);
    }
}
