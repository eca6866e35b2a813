//! What a rule found, before it has a place.

use opsmith_base::Diagnostic;
use opsmith_base::lint::Rule;

use super::code::{Function, Variable};

/// What a finding is about.
#[derive(Clone, Copy, Debug)]
pub enum Subject {
    Piece(u32),
    Static(u32),
    /// A slot, and the instruction that makes it.
    Local {
        script: usize,
        slot: u32,
        address: u32,
    },
    Function(usize),
    /// The end of a function.
    End(usize),
    Instruction {
        script: usize,
        address: u32,
    },
}

impl Subject {
    pub fn instruction(function: &Function, address: u32) -> Self {
        Self::Instruction { script: function.script, address }
    }

    /// The function that it is in, and its instruction if it is one.
    pub fn in_code(self) -> Option<(usize, Option<u32>)> {
        match self {
            Self::Piece(_) | Self::Static(_) => None,
            Self::Function(script) | Self::End(script) => Some((script, None)),
            Self::Local { script, address, .. } | Self::Instruction { script, address } => {
                Some((script, Some(address)))
            }
        }
    }
}

/// Where a finding is worth reporting, given that many units share a header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Anywhere: the unit goes wrong in the game.
    Fault,
    /// In a header only if the function is the same for every unit.
    Function,
    /// Only in the unit's own file, since it depends on all of the unit.
    Unit,
}

/// A change to the source at a finding's subject.
#[derive(Clone, Copy, Debug)]
pub enum Mend {
    /// Takes the name out of its declaration.
    Undeclare { is_safe: bool },
    /// Takes out the statement, which does nothing.
    Remove,
    /// Moves the declaration to the start of its function.
    Hoist,
    /// Returns this variable instead.
    Return(Variable),
}

/// A broken rule.
pub struct Finding {
    /// It has no labels yet.
    pub diagnostic: Diagnostic,
    pub subject: Subject,
    pub reach: Reach,
    /// Another place that explains it, with a few words about that.
    pub related: Option<(Subject, &'static str)>,
    pub mend: Option<Mend>,
}

impl Finding {
    pub fn new(rule: &Rule, reach: Reach, subject: Subject, message: impl Into<String>) -> Self {
        Self { diagnostic: rule.finding(message), subject, reach, related: None, mend: None }
    }

    pub fn help(self, advice: impl Into<String>) -> Self {
        Self { diagnostic: self.diagnostic.help(advice), ..self }
    }

    pub fn related(self, subject: Subject, words: &'static str) -> Self {
        Self { related: Some((subject, words)), ..self }
    }

    pub fn mend(self, mend: Mend) -> Self {
        Self { mend: Some(mend), ..self }
    }
}
