//! When threads get their turns.

use super::Machine;
use crate::agenda::Turn;
use crate::rules::{RECOIL_TICK_MILLISECONDS, Scheduler, TICKS_PER_SECOND};
use crate::thread::Status;
use crate::{Event, FaultKind};

impl Machine<'_> {
    /// Runs the threads whose turn has come, including any whose turn comes meanwhile.
    pub fn run_due(&mut self) {
        self.is_in_ready_phase = true;
        while let Some(turn) = self.state.agenda.take_due(self.state.now) {
            if turn.phase > 0 && self.is_in_ready_phase {
                (self.is_in_ready_phase, self.first_unregistered) = (false, self.state.serial);
            }
            self.slot = turn.slot as usize;
            self.run_thread();
            if self.state.is_halted {
                return;
            }
        }
    }

    /// Gives a thread a turn among those that are not woken by Recoil's clock.
    #[inline]
    fn book(&mut self, slot: usize, tick: u32) {
        let rank = match self.rules.scheduler {
            Scheduler::Slots(_) => 0,
            Scheduler::Queues => {
                self.state.serial = self.state.serial.wrapping_add(1);
                self.state.serial
            }
        };
        self.state.agenda.add(Turn { tick, phase: 0, rank, slot: slot as u32 });
    }

    /// The first tick in which a thread that became ready now could run.
    #[inline]
    fn soonest(&self, slot: usize) -> u32 {
        self.state.now
            + match self.rules.scheduler {
                Scheduler::Slots(_) => u32::from(slot <= self.slot),
                Scheduler::Queues if self.is_in_ready_phase => 1,
                Scheduler::Queues => 2,
            }
    }

    pub(super) fn make_ready(&mut self, slot: usize) {
        self.state.threads[slot].status = Status::Active;
        self.book(slot, self.soonest(slot));
    }

    #[inline]
    pub(super) fn sleep(&mut self, milliseconds: i32) {
        let (now, time) = (i64::from(self.state.now), i64::from(milliseconds));
        let (tick, phase, rank) = match self.rules.scheduler {
            Scheduler::Slots(_) => (now + (time * i64::from(TICKS_PER_SECOND) / 1000).max(1), 0, 0),
            Scheduler::Queues if time >= 0 => {
                let phase = 1 + time % RECOIL_TICK_MILLISECONDS;
                (now + time / RECOIL_TICK_MILLISECONDS + 1, phase, self.thread().id)
            }
            // The clock has already passed that time, so the thread runs again in this tick.
            Scheduler::Queues if self.state.clock < self.state.now => (now, 1, 0),
            Scheduler::Queues => (now + 1, 1, 0),
        };
        let (tick, phase) = (tick as u32, phase as u32);
        self.state.agenda.add(Turn { tick, phase, rank, slot: self.slot as u32 });
        self.note(|| Event::Slept { milliseconds, until: tick });
    }

    /// Lets the running thread wait for a track. Tells whether it yields.
    pub(super) fn wait(&mut self, index: u32) -> bool {
        let (clock, track) = (self.state.clock, &mut self.state.tracks[index as usize]);
        let arrival = track.arrival();
        let is_over = track.is_spinning() || arrival.is_some_and(|arrival| arrival <= clock);
        if is_over && !self.rules.polls_waits {
            return false;
        }
        track.is_awaited = true;
        let channel = self.program.code.channels[index as usize];
        self.note(|| Event::Waited(channel));
        if arrival.is_none() && !self.rules.polls_waits {
            self.fault(FaultKind::StalledWait(channel));
        }
        self.await_arrival(self.slot, index, arrival);
        true
    }

    fn await_arrival(&mut self, slot: usize, track: u32, arrival: Option<u32>) {
        self.state.threads[slot].status = Status::Waiting { track, since: self.state.now, arrival };
        if let Some(arrival) = arrival {
            let delay = if self.rules.polls_waits { 1 } else { 2 };
            self.book(slot, arrival.saturating_add(delay).max(self.soonest(slot)));
        }
    }

    /// Moves the turns of the threads that wait for a track that has had a new order.
    #[inline(never)]
    pub(super) fn review_waiters(&mut self, index: u32) {
        self.charge_for_search();
        let mut is_awaited = false;
        for slot in 0..self.state.threads.len() {
            let Status::Waiting { track, arrival, .. } = self.state.threads[slot].status else {
                continue;
            };
            let has_arrived = arrival.is_some_and(|arrival| arrival <= self.state.clock);
            if track != index || has_arrived && !self.rules.polls_waits {
                continue;
            }
            self.charge_for_search();
            self.state.agenda.cancel(slot);
            let track = &self.state.tracks[index as usize];
            if track.is_spinning() && !self.rules.polls_waits {
                self.make_ready(slot);
            } else {
                is_awaited = true;
                self.await_arrival(slot, index, track.arrival());
            }
        }
        self.state.tracks[index as usize].is_awaited = is_awaited;
    }
}
