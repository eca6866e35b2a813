//! The decoded form of a script: steps that name their operands, each worth several instructions.

use std::ops::Range;

use opsmith_cob::isa::Op;

use crate::{FaultKind, Look};

/// A word of the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    /// One above the top.
    Temporary(u32),
    Local(u32),
}

/// Where a step gets a value. The explicit tag keeps this and [`Word`] two small choices, which
/// compile to plain tests; one choice of four would be a second jump table for every operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Source {
    Constant(i32),
    Stack(Word),
    Static(u32),
}

/// Where a step puts a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Place {
    Stack(Word),
    Static(u32),
}

impl Source {
    pub fn temporary(word: u32) -> Self {
        Self::Stack(Word::Temporary(word))
    }
}

impl Place {
    pub fn temporary(word: u32) -> Self {
        Self::Stack(Word::Temporary(word))
    }
}

/// A constant divisor of 2 or more, as its reciprocal in 64 bits, which is exact for 32-bit values.
#[derive(Clone, Copy, Debug)]
pub struct Divisor(u64);

impl Divisor {
    pub fn of(source: Source) -> Option<Self> {
        match source {
            Source::Constant(divisor @ 2..) => Some(Self(u64::MAX / divisor as u64 + 1)),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn divide(self, value: i32) -> i32 {
        let quotient = ((u128::from(value.unsigned_abs()) * u128::from(self.0)) >> 64) as i32;
        if value < 0 { -quotient } else { quotient }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Operands {
    pub left: Source,
    pub right: Source,
    pub to: Place,
}

/// A comparison, as a bit for each of less, equal and greater that satisfies it.
#[derive(Clone, Copy, Debug)]
pub struct Relation(u8);

impl Relation {
    pub const UNEQUAL: Self = Self(0b101);

    pub fn of(op: Op) -> Option<Self> {
        Some(match op {
            Op::Less => Self(0b001),
            Op::LessOrEqual => Self(0b011),
            Op::Greater => Self(0b100),
            Op::GreaterOrEqual => Self(0b110),
            Op::Equal => Self(0b010),
            Op::NotEqual => Self::UNEQUAL,
            _ => return None,
        })
    }

    #[inline(always)]
    pub fn holds(self, left: i32, right: i32) -> bool {
        self.0 >> (left.cmp(&right) as i8 + 1) & 1 != 0
    }
}

/// A function, and how many words on the stack are its arguments.
#[derive(Clone, Copy, Debug)]
pub struct Callee {
    pub function: u32,
    pub count: u32,
}

/// What a step does.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub enum Action {
    /// Nothing; it stands for instructions that were folded away.
    Pass,
    Copy {
        from: Source,
        to: Place,
    },
    /// Makes temporaries part of the stack.
    Raise(u32),
    /// Makes words of the stack temporaries.
    Lower(u32),
    Allocate,
    Add(Operands),
    Subtract(Operands),
    Multiply(Operands),
    Divide(Operands),
    DivideBy {
        divisor: Divisor,
        value: Source,
        to: Place,
    },
    Remainder(Operands),
    Compare(Relation, Operands),
    /// Any other operator, which cannot fail.
    Compute(Op, Operands),
    Jump(u32),
    JumpUnless {
        relation: Relation,
        left: Source,
        right: Source,
        target: u32,
    },
    /// The jump at the end of a loop, with the test at its top: goes to `body` or to `exit`.
    Repeat {
        relation: Relation,
        left: Source,
        right: Source,
        body: u32,
        exit: u32,
    },
    Put {
        track: u32,
        value: Source,
    },
    Approach {
        track: u32,
        speed: Source,
        target: Source,
    },
    /// Something that the unit or its host does, with up to two values, and where its result goes.
    Service(Service, Operands),
    Sleep(Source),
    Return(Source),
    Signal(Source),
    Control(Control),
}

/// A step that is too rare or too slow to gain from a place in the inner loop.
#[derive(Clone, Copy, Debug)]
pub enum Service {
    Random,
    LogicalXor,
    Spin {
        track: u32,
    },
    StopSpin {
        track: u32,
    },
    Look {
        piece: u32,
        look: Look,
        is_on: bool,
    },
    Flare {
        piece: u32,
    },
    Emit {
        piece: u32,
    },
    Explode {
        piece: u32,
    },
    Sound {
        sound: u32,
    },
    Mask,
    /// Reads a port with at most one argument.
    Get,
    /// Reads a port with the four temporaries from this one as arguments.
    GetWith {
        first: u32,
    },
    Set,
    Attach,
    Drop,
    Carries,
    Carrier,
}

/// A step that works on the thread as a whole, and takes no operands but from its stack.
#[derive(Clone, Copy, Debug)]
pub enum Control {
    Start(Callee),
    Call(Callee),
    Lua(Callee),
    Mission {
        text: u32,
        count: u32,
    },
    Wait {
        track: u32,
    },
    /// Reports a fault; the thread goes on if the engine does.
    Fail(FaultKind),
    /// Reports a fault, and ends the thread.
    Abort(FaultKind),
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub action: Action,
    /// How many of the file's instructions it stands for.
    pub weight: u32,
    /// How many words above the top of the stack those instructions use.
    pub reach: u32,
}

/// What a step was made from.
#[derive(Clone, Debug)]
pub struct Site {
    /// The instruction that a fault is laid to.
    pub address: u32,
    /// All the instructions that it stands for.
    pub words: Range<u32>,
}

impl Action {
    /// Where the action puts its result, if it has one.
    pub fn destination(&mut self) -> Option<&mut Place> {
        match self {
            Self::Add(operands)
            | Self::Subtract(operands)
            | Self::Multiply(operands)
            | Self::Divide(operands)
            | Self::Remainder(operands)
            | Self::Compare(_, operands)
            | Self::Compute(_, operands)
            | Self::Service(_, operands) => Some(&mut operands.to),
            Self::DivideBy { to, .. } => Some(to),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Divisor, Source};

    #[test]
    fn a_reciprocal_divides_exactly() {
        let mut random = fastrand::Rng::with_seed(0);
        for _ in 0..20_000 {
            let divisor = (random.i32(2..) >> random.u32(..31)).max(2);
            let reciprocal = Divisor::of(Source::Constant(divisor)).unwrap();
            for value in [i32::MIN, i32::MAX, -divisor, divisor - 1, divisor, random.i32(..)] {
                assert_eq!(reciprocal.divide(value), value / divisor, "{value} / {divisor}");
            }
        }
    }
}
