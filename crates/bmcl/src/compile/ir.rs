//! The code between the tree and the assembly: blocks of two-address steps on values that have no
//! register yet. What a block does to contexts is listed beside its steps, not among them.

use std::ops::Range;

use crate::interface::ServiceId;
use crate::isa::Branch;
use crate::program::{ActionSet, ContextId, RoutineId};
use crate::situation::Wait;

pub(super) type BlockId = u32;
pub(super) type ValueId = u32;
/// A label within one object. The first ones are those of its routines, by [`RoutineId`].
pub(super) type Label = u32;

/// Stands for any block that only gives control back.
pub(super) const EXIT: BlockId = BlockId::MAX;

/// A run of items in one of the lists of [`Code`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Run {
    pub start: u32,
    pub end: u32,
}

impl Run {
    /// From `start` to the end of `list`.
    pub fn since<T>(start: usize, list: &[T]) -> Self {
        Self { start: start as u32, end: list.len() as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn len(self) -> usize {
        self.range().len()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operand {
    None,
    /// Replaced by the value's home when instructions are chosen.
    Value(ValueId),
    Immediate(i32),
    Data(u8),
    Address(u8),
    /// At an offset from `a6`.
    Instance(u32),
    /// At an offset from `sp`.
    Stack(i32),
    StackPointer,
    Push,
    Pop,
    /// The data registers `first` to `last`.
    Registers(u8, u8),
    /// The remainder's register and the quotient's.
    Pair(u8, u8),
    /// `#label`
    AddressOf(Label),
    /// `(routine).l`
    Absolute(Target),
}

/// What a call goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Function(RoutineId),
    Service(ServiceId),
    Helper(Helper),
}

/// A routine of `divide.s` or `runtime.s`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Helper {
    Divide,
    Remainder,
    Run,
    Note,
    Enter,
    EnterExclusive,
    Start,
    Stop,
    Wait,
}

/// `destination = destination OPERATION source`, or what the name says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operation {
    Move,
    Add,
    Subtract,
    And,
    Or,
    Xor,
    Multiply,
    /// By a constant that cannot trap or overflow.
    Divide,
    /// By a constant that cannot trap or overflow.
    Remainder,
    ShiftLeft,
    ShiftRight,
    Negate,
    Complement,
    /// Compares the destination with the source, for this test.
    Compare(Branch),
    /// 1 if the comparison just made passed this test, else 0.
    Set(Branch),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    /// What follows comes from the source at this offset.
    Source(u32),
    /// A function takes its parameters, which are its first values.
    Receive(u32),
    Apply(Operation, Operand, Operand),
    /// The arguments are in [`Code::arguments`].
    Call {
        target: Target,
        arguments: Run,
        result: Option<ValueId>,
    },
    /// Gives a wait a position among the steps.
    Suspend,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Effect {
    Enter(ContextId, bool),
    Leave(ContextId),
    Start(ActionSet),
    Stop,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum End {
    Return,
    Jump(BlockId),
    /// To the first block if the last comparison passed the test, else to the second.
    Branch(Branch, [BlockId; 2]),
    /// The values to keep over the wait are in [`Code::saves`].
    Wait {
        wait: Wait,
        resume: BlockId,
        saves: Run,
    },
}

impl End {
    /// The blocks that may run next, before control goes back to the game.
    pub fn successors(&self) -> &[BlockId] {
        match self {
            Self::Jump(next) => std::slice::from_ref(next),
            Self::Branch(_, next) => next,
            Self::Return | Self::Wait { .. } => &[],
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    /// The first of the routines that share its frame.
    pub routine: RoutineId,
    /// Its index in [`Code::order`].
    pub rank: u32,
    pub steps: Run,
    pub effects: Run,
    pub end: End,
    /// Where a jump to it really goes, past blocks that need no instruction; may be [`EXIT`].
    pub landing: BlockId,
    /// Whether an effect or a wait can be reached from it.
    pub bears_on_state: bool,
}

/// How a value may be treated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Usage {
    /// Used once, and so free to be overwritten by its user.
    Temporary,
    /// A local variable that never changes.
    Fixed,
    /// A local variable that does.
    Changing,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Value {
    pub usage: Usage,
    /// The first and last steps at which it is needed.
    pub first: u32,
    pub last: u32,
    /// Whether it is needed after a call in that call's own block.
    pub follows_call: bool,
    /// The data register in which it is made or wanted.
    pub hint: Option<u8>,
    /// Uses, counted higher inside loops.
    pub weight: u32,
    /// No earlier wait is pending when it is made, so the instance's wait slots are free.
    pub may_live_in_instance: bool,
    pub home: Operand,
}

/// What a routine needs on the stack.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Frame {
    /// How many registers from `d2` on it saves.
    pub registers: u8,
    /// Bytes for values that got no register.
    pub bytes: u32,
}

/// A routine's share of [`Code`]. Handlers that share code have the same but for `entry`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Body {
    pub entry: BlockId,
    /// In [`Code::order`].
    pub blocks: Run,
    pub values: Run,
    pub frame: Frame,
}

/// The code of one object. Its lists are reused for the next.
#[derive(Default)]
pub(super) struct Code {
    /// By [`RoutineId`]; `None` until the routine is lowered.
    pub bodies: Vec<Option<Body>>,
    pub blocks: Vec<Block>,
    /// The blocks in the order of the source.
    pub order: Vec<BlockId>,
    pub steps: Vec<Step>,
    /// For each step, the scratch registers that hold a value: bit 0 for `d0`, bit 1 for `d1`.
    pub busy: Vec<u8>,
    pub effects: Vec<Effect>,
    pub arguments: Vec<Operand>,
    pub values: Vec<Value>,
    /// A value's home, and the offset in the instance where it is kept over a wait.
    pub saves: Vec<(Operand, u32)>,
    /// The most bytes that one wait keeps in the instance.
    pub wait_bytes: u32,
}

impl Code {
    pub fn reset(&mut self, routines: usize) {
        self.bodies.clear();
        self.bodies.resize(routines, None);
        self.blocks.clear();
        self.order.clear();
        self.steps.clear();
        self.busy.clear();
        self.effects.clear();
        self.arguments.clear();
        self.values.clear();
        self.saves.clear();
        self.wait_bytes = 0;
    }

    pub fn block(&self, block: BlockId) -> &Block {
        &self.blocks[block as usize]
    }

    pub fn body(&self, routine: RoutineId) -> Body {
        self.bodies[routine as usize].expect("a routine is lowered before it is used")
    }

    /// Whether a block's steps need no instruction.
    pub fn is_empty(&self, block: &Block) -> bool {
        let steps = &self.steps[block.steps.range()];
        steps.iter().all(|step| matches!(step, Step::Source(_) | Step::Suspend))
    }

    /// Fills in `landing` and `bears_on_state` for the blocks of a body.
    pub fn link(&mut self, body: Body) {
        for rank in body.blocks.range().rev() {
            let id = self.order[rank];
            let block = self.block(id);
            let landing = match block.end {
                _ if !self.is_empty(block) => id,
                End::Return => EXIT,
                End::Wait { saves, .. } if saves.len() == 0 => EXIT,
                End::Jump(next) => self.block(next).landing,
                End::Branch(..) | End::Wait { .. } => id,
            };
            self.blocks[id as usize].landing = landing;
        }
        // One pass is enough but for loops, each level of which may take another.
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for rank in body.blocks.range().rev() {
                let id = self.order[rank];
                let block = self.block(id);
                let bears = block.bears_on_state
                    || block.effects.len() > 0
                    || matches!(block.end, End::Wait { .. })
                    || block.end.successors().iter().any(|&next| self.block(next).bears_on_state);
                changed |= bears != block.bears_on_state;
                self.blocks[id as usize].bears_on_state = bears;
            }
        }
    }
}
