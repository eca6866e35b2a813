//! The decoded form of a script: steps that name their operands, each worth several instructions.

use std::ops::Range;

use opsmith_cob::isa::Op;

use crate::{FaultKind, Look};

/// Where a step gets a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Constant(i32),
    /// A word above the top of the stack.
    Temporary(u32),
    Local(u32),
    Static(u32),
}

/// Where a step puts a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Temporary(u32),
    Local(u32),
    Static(u32),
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
    /// Reads a port with no arguments.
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
            _ => None,
        }
    }
}
