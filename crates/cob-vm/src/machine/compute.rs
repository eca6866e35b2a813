//! The inner loop: runs a thread's steps until one concerns the thread as a whole.

use super::Machine;
use crate::code::{Action, Control, Operands, Place, Service, Source, Word};
use crate::{FaultKind, Order};

/// Why the inner loop stopped.
pub enum Pause<'a> {
    Sleep(i32),
    Return(i32),
    Signal(i32),
    Control(&'a Control),
    /// The last step has not run, because it needs this many words of stack.
    Grow(usize),
    /// The last step has not run, because the stack lacks this many values.
    Underflow(usize),
    Runaway,
    Halted,
}

/// The running thread's stack and place, kept in the processor's registers.
struct Window<'a> {
    stack: &'a mut [i32],
    top: usize,
    base: usize,
    next: usize,
}

impl<'a> Machine<'a> {
    #[inline]
    pub(super) fn compute(&mut self) -> Pause<'a> {
        match self.state.trace.is_some() || self.state.profile.is_some() {
            true => self.compute_steps::<true>(),
            false => self.compute_steps::<false>(),
        }
    }

    #[inline(never)]
    fn compute_steps<const IS_WATCHED: bool>(&mut self) -> Pause<'a> {
        let steps = &self.program.code.steps[..];
        let thread = self.thread();
        let mut stack = std::mem::take(&mut thread.stack);
        let (top, base, next) = (thread.top, thread.base, thread.next);
        let mut window = Window { stack: &mut stack, top, base, next };
        let mut instructions = self.state.instructions;
        let pause = loop {
            let step = &steps[window.next];
            window.next += 1;
            let needed = window.top + step.reach as usize;
            if needed > window.stack.len() {
                break Pause::Grow(needed);
            }
            if IS_WATCHED
                && let Some(watch) = &mut self.state.watch
                && watch.freezes_before(window.next - 1, self.slot, self.state.clock)
            {
                self.state.is_halted = true;
                break Pause::Halted;
            }
            instructions += u64::from(step.weight);
            if IS_WATCHED && let Some(profile) = &mut self.state.profile {
                profile.runs[window.next - 1] += 1;
            }
            if let Some(pause) = self.act::<IS_WATCHED>(&mut window, &step.action, instructions) {
                break pause;
            }
        };
        self.state.instructions = instructions;
        let Window { top, next, .. } = window;
        let thread = self.thread();
        (thread.top, thread.next) = (top, next);
        std::mem::swap(&mut thread.stack, &mut stack);
        pause
    }

    #[inline(always)]
    fn act<const IS_WATCHED: bool>(
        &mut self,
        window: &mut Window,
        action: &'a Action,
        instructions: u64,
    ) -> Option<Pause<'a>> {
        match action {
            Action::Pass => {}
            Action::Copy { from, to } => {
                let value = self.read(window, from);
                self.write(window, to, value);
            }
            Action::Raise(count) => window.top += *count as usize,
            Action::Lower(count) => match window.top.checked_sub(*count as usize) {
                Some(top) => window.top = top,
                None => return Some(Pause::Underflow(*count as usize - window.top)),
            },
            Action::Allocate => self.allocate(window),
            Action::Add(operands) => self.apply(window, operands, i32::wrapping_add),
            Action::Subtract(operands) => self.apply(window, operands, i32::wrapping_sub),
            Action::Multiply(operands) => self.apply(window, operands, i32::wrapping_mul),
            Action::Divide(operands) => return self.divide::<false>(window, operands),
            Action::DivideBy { divisor, value, to } => {
                let quotient = divisor.divide(self.read(window, value));
                self.write(window, to, quotient);
            }
            Action::Remainder(operands) => return self.divide::<true>(window, operands),
            Action::Compare(relation, operands) => {
                self.apply(window, operands, |left, right| relation.holds(left, right).into());
            }
            Action::Compute(op, operands) => {
                self.apply(window, operands, |left, right| op.evaluate(left, right).unwrap_or(0));
            }
            Action::Jump(target) => return self.jump(window, *target, instructions),
            Action::JumpUnless { relation, left, right, target } => {
                if !relation.holds(self.read(window, left), self.read(window, right)) {
                    return self.jump(window, *target, instructions);
                }
            }
            Action::Repeat { relation, left, right, body, exit } => {
                if relation.holds(self.read(window, left), self.read(window, right)) {
                    return self.jump(window, *body, instructions);
                }
                return self.jump(window, *exit, instructions);
            }
            Action::Put { track, value } => {
                let value = self.read(window, value);
                self.order::<IS_WATCHED>(*track, Order::Put(value));
            }
            Action::Approach { track, speed, target } => {
                let (speed, target) = (self.read(window, speed), self.read(window, target));
                self.order::<IS_WATCHED>(*track, Order::Approach { target, speed });
            }
            Action::Service(service, operands) => {
                return self.use_service(window, service, operands);
            }
            Action::Sleep(time) => return Some(Pause::Sleep(self.read(window, time))),
            Action::Return(value) => return Some(Pause::Return(self.read(window, value))),
            Action::Signal(mask) => return Some(Pause::Signal(self.read(window, mask))),
            Action::Control(control) => return Some(Pause::Control(control)),
        }
        None
    }

    #[inline(always)]
    fn read(&mut self, window: &mut Window, source: &Source) -> i32 {
        match *source {
            Source::Constant(value) => value,
            Source::Stack(word) => self.word(window, word).map_or(0, |word| *word),
            Source::Static(index) => match self.state.statics[index as usize] {
                Some(value) => value,
                None => self.unset_static(window.next, index),
            },
        }
    }

    #[inline(always)]
    fn write(&mut self, window: &mut Window, place: &Place, value: i32) {
        match *place {
            Place::Stack(word) => {
                if let Some(word) = self.word(window, word) {
                    *word = value;
                }
            }
            Place::Static(index) => self.state.statics[index as usize] = Some(value),
        }
    }

    #[inline(always)]
    fn word<'w>(&mut self, window: &'w mut Window, word: Word) -> Option<&'w mut i32> {
        match word {
            Word::Temporary(index) => Some(&mut window.stack[window.top + index as usize]),
            Word::Local(index) => {
                let word = window.base as u64 + u64::from(index);
                if word >= window.top as u64 {
                    self.fault_before(window.next, FaultKind::LocalWithoutSlot(index));
                }
                window.stack.get_mut(usize::try_from(word).ok()?)
            }
        }
    }

    #[cold]
    fn unset_static(&mut self, next: usize, index: u32) -> i32 {
        self.fault_before(next, FaultKind::UnsetStatic(index));
        *self.state.statics[index as usize].insert(0)
    }

    #[inline(always)]
    fn allocate(&mut self, window: &mut Window) {
        if self.rules.clears_locals {
            let thread = self.thread();
            if thread.unclaimed > 0 {
                thread.unclaimed -= 1;
                return;
            }
            window.stack[window.top] = 0;
        }
        window.top += 1;
    }

    #[inline(always)]
    fn apply(&mut self, window: &mut Window, operands: &Operands, work: impl Fn(i32, i32) -> i32) {
        let value = work(self.read(window, &operands.left), self.read(window, &operands.right));
        self.write(window, &operands.to, value);
    }

    #[inline(always)]
    fn divide<const IS_REMAINDER: bool>(
        &mut self,
        window: &mut Window,
        operands: &Operands,
    ) -> Option<Pause<'a>> {
        let (left, right) = (self.read(window, &operands.left), self.read(window, &operands.right));
        let value =
            match if IS_REMAINDER { left.checked_rem(right) } else { left.checked_div(right) } {
                Some(value) => value,
                None => {
                    let kind = if right == 0 {
                        FaultKind::DivisionByZero
                    } else {
                        FaultKind::DivisionOverflow
                    };
                    self.fault_before(window.next, kind);
                    match self.rules.quotient_by_zero.filter(|_| right == 0) {
                        Some(_) if IS_REMAINDER => 0,
                        Some(quotient) => quotient,
                        None => return Some(Pause::Halted),
                    }
                }
            };
        self.write(window, &operands.to, value);
        None
    }

    #[inline(always)]
    fn jump(&mut self, window: &mut Window, target: u32, instructions: u64) -> Option<Pause<'a>> {
        // Only a jump back can close a loop, so that is where a runaway is reported.
        if instructions > self.deadline && (target as usize) < window.next {
            return Some(Pause::Runaway);
        }
        window.next = target as usize;
        None
    }

    #[inline(always)]
    fn use_service(
        &mut self,
        window: &mut Window,
        service: &Service,
        operands: &Operands,
    ) -> Option<Pause<'a>> {
        let (left, right) = (self.read(window, &operands.left), self.read(window, &operands.right));
        let temporaries = &window.stack[window.top..];
        match self.serve(*service, left, right, temporaries, window.next) {
            Some(value) => self.write(window, &operands.to, value),
            None if self.state.is_halted => return Some(Pause::Halted),
            None => {}
        }
        None
    }
}
