//! The stack of values.

use std::fmt;

use super::FaultKind;
use crate::limits::{BUDGET, MAX_STACK};

/// The stack between runs. Its room grows only as needed, which keeps a copy of the machine small.
#[derive(Clone, Default)]
pub(super) struct Stack {
    room: Vec<f64>,
    pub(super) depth: usize,
}

impl Stack {
    pub(super) fn values(&self) -> &[f64] {
        &self.room[..self.depth]
    }

    /// The stack with room for a whole tick, in which each instruction adds at most one value. The
    /// caller puts the depth back.
    #[inline(always)]
    pub(super) fn open(&mut self) -> OpenStack<'_> {
        let needed = (self.depth + BUDGET as usize).min(MAX_STACK);
        if self.room.len() < needed {
            self.room.resize(needed, 0.0);
        }
        OpenStack { room: &mut self.room, depth: self.depth }
    }
}

/// What lies above the top is no part of the machine's state.
impl fmt::Debug for Stack {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.values().fmt(out)
    }
}

/// The stack during a run. It cannot grow, so its depth can stay in a register.
pub(super) struct OpenStack<'a> {
    room: &'a mut [f64],
    pub(super) depth: usize,
}

impl OpenStack<'_> {
    #[inline(always)]
    pub(super) fn push(&mut self, value: f64) -> Result<(), FaultKind> {
        *self.room.get_mut(self.depth).ok_or(FaultKind::FullStack)? = value;
        self.depth += 1;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Result<f64, FaultKind> {
        let value = *self.peek(0)?;
        self.depth -= 1;
        Ok(value)
    }

    /// The value that has this many above it.
    #[inline(always)]
    pub(super) fn peek(&mut self, above: usize) -> Result<&mut f64, FaultKind> {
        self.room.get_mut(self.depth.wrapping_sub(above + 1)).ok_or(FaultKind::EmptyStack)
    }

    /// Pops this many values, and gives them in the order pushed.
    #[inline(always)]
    pub(super) fn pop_many(&mut self, count: usize) -> Result<&[f64], FaultKind> {
        self.depth = self.depth.checked_sub(count).ok_or(FaultKind::EmptyStack)?;
        Ok(&self.room[self.depth..self.depth + count])
    }
}
