//! The form in which code runs. Each run of DSO instructions that only computes a value is one
//! tree; calls, stores and jumps are operations. What no tree could take in stays on the engine's
//! stacks and in its string register, and the leaves named `Pop` and `Register` fetch it.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use opsmith_base::SourceFile;

use crate::names::Symbol;
use crate::namespaces::Binding;
use crate::value::Value;

/// A function's body, or the code of a file outside its functions.
#[derive(Clone, Debug)]
pub struct Function {
    pub operations: Vec<Operation>,
    /// The line of each operation, or 0 where the file does not record it.
    pub lines: Vec<u32>,
    pub parameter_count: usize,
    /// The number of locals that have a slot, parameters first.
    pub slot_count: usize,
    pub slots: HashMap<Symbol, u32>,
    pub origin: Rc<Origin>,
}

/// Where code came from.
#[derive(Debug)]
pub struct Origin {
    pub name: String,
    pub source: Option<Arc<SourceFile>>,
}

/// A tree that gives a float. Of two operands the left is evaluated first.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Float {
    Constant(f64),
    Local(u32),
    Pop,
    Read(Box<Place>),
    FromText(Box<Text>),
    FromUint(Box<Uint>),
    Negate(Box<Float>),
    Binary(Arithmetic, Box<[Float; 2]>),
}

/// A tree that gives an integer.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Uint {
    Constant(u32),
    Local(u32),
    Pop,
    Read(Box<Place>),
    FromText(Box<Text>),
    FromFloat(Box<Float>),
    Not(Box<Uint>),
    Binary(Bitwise, Box<[Uint; 2]>),
    Compare(Comparison, Box<[Float; 2]>),
    SameText(Box<[Text; 2]>),
    /// `&&` or `||`: the left operand if its truth is the given one, else the right.
    Either(bool, Box<[Uint; 2]>),
}

/// A tree that gives a text.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Text {
    Constant(Value),
    Local(u32),
    /// The string register.
    Register,
    /// Empties the string register, and gives its text unless that is left from before a call.
    Take,
    /// The last held string.
    Pop,
    Read(Box<Place>),
    FromFloat(Box<Float>),
    FromUint(Box<Uint>),
    Join(Vec<Text>),
    /// A tagged string, and its number once it has one.
    Tag(Box<(Vec<u8>, Cell<u32>)>),
}

/// A variable or a field.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Place {
    Local(u32),
    Global(Symbol),
    /// A local named outside any function, which belongs to whichever function is running.
    Borrowed(Symbol),
    /// The variable with a computed name.
    Element(Text),
    /// With no object, a field of the object under construction.
    Field {
        object: Option<Text>,
        name: Symbol,
        subscript: Option<Box<Text>>,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
}

#[derive(Clone, Copy, Debug)]
pub enum Bitwise {
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    BothTrue,
    AnyTrue,
}

/// The outcomes of comparing two floats that count as true, one bit each.
#[derive(Clone, Copy, Debug)]
pub struct Comparison(u8);

impl Comparison {
    pub const LESS: Self = Self(0b0010);
    pub const EQUAL: Self = Self(0b1000);
    pub const GREATER: Self = Self(0b0100);
    pub const LESS_OR_EQUAL: Self = Self(Self::LESS.0 | Self::EQUAL.0);
    pub const GREATER_OR_EQUAL: Self = Self(Self::GREATER.0 | Self::EQUAL.0);
    pub const NOT_EQUAL: Self = Self(!Self::EQUAL.0);

    #[inline(always)]
    pub fn holds(self, left: f64, right: f64) -> bool {
        let outcome = u8::from(left <= right) | u8::from(left >= right) << 1;
        self.0 >> outcome & 1 != 0
    }
}

/// One step. Where `keeps` is set, a store leaves its value on its stack or in the register.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Operation {
    PushFloat(Float),
    PushUint(Uint),
    DropFloat(Float),
    DropUint(Uint),
    SetText(Text),
    /// Holds a string and empties the register.
    Hold(Text),
    /// Puts the last held string in front of the register.
    Rejoin,
    /// Exchanges the register and the last held string.
    Exchange,
    /// Sets the register aside while a call's arguments are computed.
    SaveText,
    Argument(Text),
    StoreFloat {
        place: Place,
        value: Float,
        keeps: bool,
    },
    StoreUint {
        place: Place,
        value: Uint,
        keeps: bool,
    },
    StoreText {
        place: Place,
        value: Text,
        keeps: bool,
    },
    UpdateFloat {
        place: Place,
        operator: Arithmetic,
        operand: Float,
        keeps: bool,
    },
    UpdateUint {
        place: Place,
        operator: Bitwise,
        operand: Uint,
        keeps: bool,
    },
    Jump {
        target: usize,
    },
    /// Jumps if the test's truth is `when`, and then with `keeps` pushes the test.
    Branch {
        test: Uint,
        when: bool,
        keeps: bool,
        target: usize,
    },
    Call(Call),
    /// Leaves the function, with a text for the register or with what that holds.
    Return(Option<Text>),
    Define(Box<Definition>),
    /// Starts an object, or goes to `target` if it cannot be made.
    CreateObject {
        arguments: Arguments,
        parent: Symbol,
        is_datablock: bool,
        target: usize,
    },
    AddObject {
        is_root: bool,
    },
}

impl Operation {
    pub fn target_mut(&mut self) -> Option<&mut usize> {
        match self {
            Self::Jump { target }
            | Self::Branch { target, .. }
            | Self::CreateObject { target, .. } => Some(target),
            _ => None,
        }
    }
}

/// What a call finds on the stack of values.
#[derive(Clone, Copy, Debug)]
pub struct Arguments {
    pub count: usize,
    /// Whether the string register of before the call lies beneath them.
    pub is_text_saved: bool,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub name: Symbol,
    pub callee: Callee,
    pub arguments: Arguments,
    pub wanted: Wanted,
    /// What the call found last time.
    pub binding: Cell<Option<Binding>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    /// A function of this namespace, which is [`Symbol::NONE`] for the global one.
    Function(Symbol),
    Method,
    Parent,
}

/// Where a call's result goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Text,
    Float,
    Uint,
    Nothing,
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub package: Symbol,
    pub namespace: Symbol,
    pub name: Symbol,
    /// `None` for an empty body.
    pub function: Option<Rc<Function>>,
}
