//! The operators, with the opcode that each compiles to.

use crate::isa::Opcode;
use crate::table::table;

/// The facts about an operator.
#[derive(Debug)]
pub struct OperatorInfo {
    /// The operator as it is typed.
    pub symbol: &'static str,
    /// A higher level binds tighter.
    pub level: u8,
    /// The instruction that does its work.
    pub opcode: Opcode,
}

const fn row(symbol: &'static str, level: u8, opcode: Opcode) -> OperatorInfo {
    OperatorInfo { symbol, level, opcode }
}

table! {
    /// An operator between two values.
    pub enum BinaryOperator: OperatorInfo {
        Or => row("||", 1, Opcode::OrElse),
        And => row("&&", 2, Opcode::AndThen),
        Equal => row("==", 3, Opcode::Eq),
        NotEqual => row("!=", 3, Opcode::Ne),
        // The lexer takes the first row that fits, so `<=` comes before `<`.
        LessOrEqual => row("<=", 4, Opcode::Le),
        GreaterOrEqual => row(">=", 4, Opcode::Ge),
        Less => row("<", 4, Opcode::Lt),
        Greater => row(">", 4, Opcode::Gt),
        Add => row("+", 5, Opcode::Add),
        Subtract => row("-", 5, Opcode::Sub),
        Multiply => row("*", 6, Opcode::Mul),
        Divide => row("/", 6, Opcode::Div),
        Remainder => row("%", 6, Opcode::Mod),
    }
}

table! {
    /// An operator before a value.
    pub enum UnaryOperator: OperatorInfo {
        Negate => row("-", 7, Opcode::Neg),
        Not => row("!", 7, Opcode::Not),
    }
}

impl BinaryOperator {
    /// Whether the right side runs only if the left side leaves the answer open.
    pub fn short_circuits(self) -> bool {
        matches!(self, Self::And | Self::Or)
    }
}
