//! The form in which code runs. Each run of DSO instructions that only computes a value is one
//! tree; calls, stores and jumps are operations. What no tree could take in stays on the engine's
//! stacks and in its string register, and leaves fetch it from there.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use opsmith_base::SourceFile;

use crate::Machine;
use crate::names::Symbol;
use crate::namespaces::Binding;
use crate::value::Value;

/// A function's body, or the code of a file outside its functions.
#[derive(Clone)]
pub struct Function {
    pub operations: Rc<[Operation]>,
    /// What each call found last time.
    pub bindings: Vec<Cell<Option<Binding>>>,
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
    /// Whether each statement starts with [`Operation::Announce`].
    pub is_watched: bool,
}

impl Origin {
    pub fn compiled(name: &str) -> Self {
        Self { name: name.to_owned(), source: None, is_watched: false }
    }

    pub fn of_source(source: &Arc<SourceFile>, is_watched: bool) -> Self {
        Self { name: source.name().to_owned(), source: Some(Arc::clone(source)), is_watched }
    }
}

/// Code that computes a number.
pub type Code<T> = Box<dyn Fn(&mut Machine) -> T>;

/// A tree that gives a float. The commonest leaves are known to whatever uses them.
pub enum Float {
    Constant(f64),
    Local(u32),
    Computed(Code<f64>),
}

/// A tree that gives an integer.
pub enum Uint {
    Constant(u32),
    Local(u32),
    Truncated(Code<f64>),
    Computed(Code<u32>),
}

/// A tree that gives a text.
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
    FromFloat(Float),
    FromUint(Uint),
    Join(Vec<Text>),
    Tag(Value),
}

/// A variable or a field.
#[repr(u8)]
pub enum Place {
    Local(u32),
    Global(Symbol),
    /// A local named outside any function, which belongs to whichever function is running.
    Borrowed(Symbol),
    /// The variable whose whole name is computed.
    Named(Text),
    /// An element of an array. With `shows_name`, its name is left in the register.
    Element {
        stem: Symbol,
        is_global: bool,
        subscript: Box<Subscript>,
        shows_name: bool,
    },
    /// With no object, a field of the object under construction.
    Field {
        object: Option<Text>,
        name: Symbol,
        subscript: Option<Box<Subscript>>,
    },
}

/// One text, or two that `_` separates.
pub struct Subscript(pub Text, pub Option<Text>);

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

#[derive(Clone, Copy, Debug)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// One step. Where `keeps` is set, a store leaves its value on its stack or in the register.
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
    /// The commonest stores, to a local with no use of the value.
    SetFloat(u32, Float),
    SetUint(u32, Uint),
    SetLocal(u32, Text),
    AddConstant(u32, f64),
    /// The end of a counting loop: adds to a local, and jumps if that is still below the bound.
    Count {
        slot: u32,
        step: f64,
        bound: Float,
        target: usize,
    },
    /// `%local = %local @ …`, with no use of the value.
    Append(u32, Text),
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
    /// Tells the host that a statement starts. Only code under a debugger has it.
    Announce,
}

impl Operation {
    pub fn target_mut(&mut self) -> Option<&mut usize> {
        match self {
            Self::Jump { target }
            | Self::Count { target, .. }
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

pub struct Call {
    pub name: Symbol,
    pub callee: Callee,
    pub arguments: Arguments,
    pub wanted: Wanted,
    /// The index of its binding.
    pub site: usize,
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

pub struct Definition {
    pub package: Symbol,
    pub namespace: Symbol,
    pub name: Symbol,
    /// `None` for an empty body.
    pub function: Option<Rc<Function>>,
}
