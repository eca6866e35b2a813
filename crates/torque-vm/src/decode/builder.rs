//! The operations of one function so far. An instruction takes its operands from the end of the
//! list, so that trees grow from neighbours only and nothing is moved past a side effect.

use crate::program::{Float, Operation, Text, Uint};

/// Deeper trees are split, so that evaluating and dropping one takes little stack.
const MAX_DEPTH: u8 = 24;

/// What is known of the trees that an operation is being made of.
#[derive(Clone, Copy, Default)]
pub struct Shape {
    /// Whether one of them uses a stack or the register, so that no earlier operation can join.
    pub is_open: bool,
    pub depth: u8,
}

pub struct Built {
    pub operation: Operation,
    pub shape: Shape,
    pub line: u32,
}

#[derive(Default)]
pub struct Builder {
    pub built: Vec<Built>,
    /// Jumps arrive here, so the operations before this one are final.
    pub barrier: usize,
    /// The shape of the operands that have been taken for the next operation.
    pub shape: Shape,
    pub line: u32,
}

macro_rules! take_operand {
    ($(#[$doc:meta] $name:ident: $operation:ident -> $tree:ident, or $leaf:expr;)*) => {$(
        #[$doc]
        pub fn $name(&mut self) -> $tree {
            match self.take_if(|operation| matches!(operation, Operation::$operation(_))) {
                Some(Operation::$operation(tree)) => tree,
                _ => self.open($leaf),
            }
        }
    )*};
}

impl Builder {
    take_operand! {
        /// The top of the float stack.
        float: PushFloat -> Float, or Float::pop();
        /// The top of the integer stack.
        uint: PushUint -> Uint, or Uint::pop();
        /// The string register, for an instruction after which nothing sees what it held.
        text: SetText -> Text, or Text::Register;
        /// The string register, for an instruction that holds it or passes it.
        taken_text: SetText -> Text, or Text::Take;
        /// The last held string.
        held: Hold -> Text, or Text::Pop;
    }

    /// Notes that a leaf uses a stack or the register.
    pub fn open<T>(&mut self, leaf: T) -> T {
        self.shape.is_open = true;
        leaf
    }

    /// The operations that no jump arrives among.
    pub fn tail(&self) -> &[Built] {
        &self.built[self.barrier..]
    }

    /// Whether the last `count` operations are there, and shallow enough to be operands.
    pub fn can_take(&self, count: usize) -> bool {
        let last = self.tail().iter().rev().take(count);
        last.filter(|built| built.shape.depth < MAX_DEPTH).count() == count
    }

    /// Removes the last operation to be an operand, if that is safe and it is of the right kind.
    pub fn take_if(&mut self, is_wanted: impl Fn(&Operation) -> bool) -> Option<Operation> {
        let last = self.tail().last()?;
        if self.shape.is_open || !self.can_take(1) || !is_wanted(&last.operation) {
            return None;
        }
        let Built { operation, shape, .. } = self.built.pop()?;
        self.shape = Shape { is_open: shape.is_open, depth: self.shape.depth.max(shape.depth) };
        Some(operation)
    }

    pub fn emit(&mut self, operation: Operation) {
        let mut shape = std::mem::take(&mut self.shape);
        shape.depth += 1;
        self.built.push(Built { operation, shape, line: self.line });
    }
}
