//! What would crash or hang the game, or quietly go wrong in it.

use opsmith_base::{Diagnostic, Severity};
use opsmith_cob::isa::Operand;

use crate::rules::{Rules, Scheduler};
use crate::{Channel, Program};

/// What went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// Locals and temporaries outgrew the stack.
    StackOverflow,
    /// An instruction found too few values.
    StackUnderflow,
    /// This function found no slot for its thread.
    NoFreeSlot(u32),
    /// The unit has more threads than this machine holds.
    TooManyThreads,
    /// A division or remainder by zero.
    DivisionByZero,
    /// The lowest integer was divided by -1.
    DivisionOverflow,
    /// A piece, axis, static, function or sound that the file does not have.
    BadOperand(Operand, i32),
    /// A word that the engine does not run.
    UnknownOpcode(u32),
    /// A thread ran off the end of the code.
    EndOfCode,
    /// The budget of instructions ran out within one tick.
    Runaway,
    /// A thread began to wait for a motion of speed 0.
    StalledWait(Channel),
    /// At the end of the run a thread was waiting for a motion that never ends.
    EndlessWait(Channel),
    /// A query yielded, so the engine read its parameters too early.
    QueryYields,
    /// This static was read before any write, on an engine that does not clear statics.
    UnsetStatic(u32),
    /// This local was used without a word of the stack that is its own.
    LocalWithoutSlot(u32),
}

/// How bad a fault is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gravity {
    /// The script goes on.
    Warning,
    /// A thread is lost, and the game goes on.
    Error,
    /// The game would crash, freeze or corrupt its memory. The unit stops.
    Fatal,
}

/// A fault with its place and time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    /// What went wrong.
    pub kind: FaultKind,
    /// How bad that is on the unit's engine.
    pub gravity: Gravity,
    /// The word of the instruction.
    pub address: u32,
    /// The function in which the thread began.
    pub thread: u32,
    /// The tick in which it first happened.
    pub tick: u32,
}

impl FaultKind {
    /// The stable name of the kind.
    pub fn code(self) -> &'static str {
        match self {
            Self::StackOverflow => "stack-overflow",
            Self::StackUnderflow => "stack-underflow",
            Self::NoFreeSlot(_) => "no-free-slot",
            Self::TooManyThreads => "too-many-threads",
            Self::DivisionByZero => "division-by-zero",
            Self::DivisionOverflow => "division-overflow",
            Self::BadOperand(Operand::Piece, _) => "bad-piece",
            Self::BadOperand(..) => "bad-operand",
            Self::UnknownOpcode(_) => "unknown-opcode",
            Self::EndOfCode => "end-of-code",
            Self::Runaway => "never-yields",
            Self::StalledWait(_) => "stalled-wait",
            Self::EndlessWait(_) => "endless-wait",
            Self::QueryYields => "query-yields",
            Self::UnsetStatic(_) => "unset-static",
            Self::LocalWithoutSlot(_) => "local-without-slot",
        }
    }

    pub(crate) fn gravity(self, rules: &Rules) -> Gravity {
        match self {
            Self::DivisionByZero if rules.quotient_by_zero.is_some() => Gravity::Warning,
            Self::BadOperand(Operand::Piece | Operand::Static, _) if rules.checks_operands => {
                Gravity::Warning
            }
            Self::BadOperand(Operand::Sound, _)
            | Self::EndOfCode
            | Self::StalledWait(_)
            | Self::QueryYields
            | Self::UnsetStatic(_)
            | Self::LocalWithoutSlot(_) => Gravity::Warning,
            Self::NoFreeSlot(_) | Self::UnknownOpcode(_) | Self::EndlessWait(_) => Gravity::Error,
            _ => Gravity::Fatal,
        }
    }

    fn cause(self, program: &Program) -> String {
        let awaited = |Channel { piece, freedom }| {
            format!("the {} of `{}` ({freedom})", freedom.verb(), program.pieces()[piece as usize])
        };
        match self {
            Self::StackOverflow => match program.rules.stack_words {
                Some(words) => format!("the thread's stack of {words} words overflows"),
                None => "the thread's stack grows without end".into(),
            },
            Self::StackUnderflow => "a value is taken from an empty stack".into(),
            Self::NoFreeSlot(function) => {
                format!("no thread slot is free for `{}`", program.functions()[function as usize])
            }
            Self::TooManyThreads => "the unit's threads multiply without end".into(),
            Self::DivisionByZero => "division by zero".into(),
            Self::DivisionOverflow => format!("{} is divided by -1", i32::MIN),
            Self::BadOperand(kind, value) => format!("there is no {kind} {value}"),
            Self::UnknownOpcode(word) => format!("{} does not run {word:#010X}", program.target()),
            Self::EndOfCode => "the thread runs past the end of the code".into(),
            Self::Runaway => "a loop never yields".into(),
            Self::StalledWait(channel) => format!("{} has speed 0", awaited(channel)),
            Self::EndlessWait(channel) => format!("the wait for {} cannot end", awaited(channel)),
            Self::QueryYields => "a query yields before it has ended".into(),
            Self::UnsetStatic(index) => {
                format!("`{}` is read before any write", program.statics()[index as usize])
            }
            Self::LocalWithoutSlot(index) => format!("local {index} is not on the stack"),
        }
    }

    fn advice(self, rules: &Rules) -> Option<String> {
        let advice = match (self, rules.scheduler) {
            (Self::NoFreeSlot(_), Scheduler::Slots(slots)) => {
                return Some(format!(
                    "a unit has {slots}; the game drops a start, and blocks a caller for good"
                ));
            }
            (Self::DivisionByZero, _) if rules.quotient_by_zero.is_some() => {
                "the engine logs it, and gives 1000 for a quotient and 0 for a remainder"
            }
            (Self::DivisionByZero | Self::DivisionOverflow, _) => "this crashes the game",
            (Self::StackOverflow, _) => {
                "each `var` takes a new word whenever it runs, even in a loop"
            }
            (Self::UnknownOpcode(_) | Self::EndOfCode, _) => "the engine ends the thread there",
            (Self::Runaway, _) => "the game freezes until a thread sleeps, waits or returns",
            (Self::StalledWait(_), _) => "the wait lasts until another order or a signal",
            (Self::EndlessWait(_), _) if rules.polls_waits => "the piece is spinning on that axis",
            (Self::EndlessWait(_), _) => "a motion of speed 0 never arrives",
            (Self::QueryYields, _) => "the engine takes the parameters as they are at that moment",
            (Self::UnsetStatic(_), _) => "the game does not clear statics; here it is 0",
            (Self::LocalWithoutSlot(_), _) => "its `var` was skipped, or its word was popped",
            _ => return None,
        };
        Some(advice.into())
    }
}

impl Fault {
    /// Whether two faults are the same trouble in the same place, at whatever time.
    pub fn repeats(&self, other: &Self) -> bool {
        self.kind == other.kind
            && match self.kind {
                FaultKind::UnsetStatic(_) => true,
                FaultKind::LocalWithoutSlot(_) => self.thread == other.thread,
                _ => self.address == other.address,
            }
    }

    /// The fault with its function, tick and line. A program with no source map is decompiled.
    pub fn diagnostic(&self, program: &Program) -> Diagnostic {
        let Self { kind, gravity, address, thread, tick } = *self;
        let function = program.function_at(address).unwrap_or(thread);
        let name = |function: u32| &program.functions()[function as usize];
        let mut message =
            format!("{}, in `{}` at tick {tick}", kind.cause(program), name(function));
        if function != thread {
            message += &format!(" (reached from `{}`)", name(thread));
        }
        let severity =
            if gravity == Gravity::Warning { Severity::Warning } else { Severity::Error };
        let mut diagnostic = Diagnostic::new(severity, kind.code(), message);
        diagnostic.help.extend(kind.advice(program.rules));
        match program.source_map().and_then(|map| map.statement_at(address)) {
            Some((file, span)) => diagnostic.label(file, span, format!("word {address:#x}")),
            None => diagnostic.help(format!("the instruction is at word {address:#x} of the code")),
        }
    }
}
