//! A compiled program.

use crate::isa::{Opcode, OperandKind};
use crate::vocabulary::{Builtin, Reserved};

/// The operand of `LOAD` for the first reserved variable. A program's own variables count from 0.
pub const FIRST_RESERVED: usize = 0x8000;

/// One instruction. Its address is its place in [`Program::code`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    /// What it does.
    pub opcode: Opcode,
    /// The bits of a constant, or else an index; 0 if the opcode has no operand.
    pub operand: u64,
    /// Its source line, counted from 1; 0 if it has none.
    pub line: u32,
}

impl Instruction {
    /// The operand as a constant.
    #[inline]
    pub fn number(self) -> f64 {
        f64::from_bits(self.operand)
    }

    /// The operand as an address, a variable or a built-in.
    #[inline]
    pub fn index(self) -> usize {
        self.operand as usize
    }

    /// The address that it may jump to.
    pub fn target(self) -> Option<usize> {
        (self.opcode.info().operand == OperandKind::Address).then_some(self.index())
    }

    /// The operand as a reserved variable.
    #[inline]
    pub fn reserved(self) -> Option<Reserved> {
        Reserved::ALL.get(self.index().wrapping_sub(FIRST_RESERVED)).copied()
    }

    /// The operand as a built-in.
    #[inline]
    pub fn builtin(self) -> Option<Builtin> {
        Builtin::ALL.get(self.index()).copied()
    }
}

/// Instructions, and the names of the variables that they use.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Program {
    /// The instructions. The machine starts at the first.
    pub code: Vec<Instruction>,
    /// The program's own variables, by slot.
    pub variables: Vec<String>,
}

impl Program {
    /// The name of the variable that a `LOAD` or `STORE` uses, if there is such a variable.
    pub fn variable_name(&self, instruction: Instruction) -> Option<&str> {
        let own = self.variables.get(instruction.index()).map(String::as_str);
        own.or_else(|| instruction.reserved().map(Reserved::name))
    }

    /// An instruction's operand as a listing shows it; empty if it has none.
    pub fn operand_text(&self, instruction: Instruction) -> String {
        let named = |name: Option<&str>| {
            name.map_or_else(|| format!("#{}", instruction.operand), str::to_owned)
        };
        match instruction.opcode.info().operand {
            OperandKind::None => String::new(),
            OperandKind::Number => instruction.number().to_string(),
            OperandKind::Variable => named(self.variable_name(instruction)),
            OperandKind::Address => format!("{:04}", instruction.operand),
            OperandKind::Builtin => named(instruction.builtin().map(Builtin::name)),
            OperandKind::Byte => instruction.operand.to_string(),
        }
    }

    /// Forgets the source line of every instruction.
    pub fn strip_lines(&mut self) {
        self.code.iter_mut().for_each(|instruction| instruction.line = 0);
    }
}
