//! The operators: their spelling, binding, types and instructions.

use crate::isa::{Opcode, Type};
use crate::target::Construct;

/// A prefix operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    /// `-`
    Negate,
    /// `!`
    Not,
    /// `~`
    Complement,
    /// `*`, a leftover that the engine accepts and compiles to nothing.
    Star,
}

impl UnaryOperator {
    /// How it is written.
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Negate => "-",
            Self::Not => "!",
            Self::Complement => "~",
            Self::Star => "*",
        }
    }

    /// The type that an operand which prefers `preferred` is compiled for.
    pub fn operand_type(self, preferred: Type) -> Type {
        match (self, preferred) {
            (Self::Star, _) => Type::None,
            (Self::Negate, _) | (Self::Not, Type::Float) | (_, Type::Text) => Type::Float,
            _ => Type::Uint,
        }
    }

    /// The type of the result.
    pub fn result_type(self) -> Type {
        match self {
            Self::Negate => Type::Float,
            Self::Not | Self::Complement => Type::Uint,
            Self::Star => Type::None,
        }
    }
}

struct Row {
    spelling: &'static str,
    level: u8,
    construct: Construct,
    operand_type: Type,
    opcode: Opcode,
}

macro_rules! operators {
    ($($name:ident $spelling:literal $level:literal $construct:ident $operand:ident $opcode:ident;)*) => {
        /// An operator between two operands. All group to the left.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum BinaryOperator {
            $(#[doc = concat!("`", $spelling, "`")] $name,)*
        }

        impl BinaryOperator {
            /// Every operator.
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }

        static ROWS: &[Row] = &[$(Row {
            spelling: $spelling,
            level: $level,
            construct: Construct::$construct,
            operand_type: Type::$operand,
            opcode: Opcode::$opcode,
        }),*];
    };
}

operators! {
    Or           "||"  1  Integer        Uint  JumpIfKeep;
    And          "&&"  2  Integer        Uint  JumpIfNotKeep;
    BitOr        "|"   3  Integer        Uint  BitOr;
    BitXor       "^"   4  Integer        Uint  Xor;
    BitAnd       "&"   5  Integer        Uint  BitAnd;
    Equal        "=="  6  Integer        Float CompareEqual;
    NotEqual     "!="  6  Integer        Float CompareNotEqual;
    Less         "<"   7  Integer        Float CompareLess;
    LessEqual    "<="  7  Integer        Float CompareLessEqual;
    Greater      ">"   7  Integer        Float CompareGreater;
    GreaterEqual ">="  7  Integer        Float CompareGreaterEqual;
    Join         "@"   8  Concatenation  Text  Advance;
    JoinSpace    "SPC" 8  Concatenation  Text  AdvanceAppend;
    JoinTab      "TAB" 8  Concatenation  Text  AdvanceAppend;
    JoinLine     "NL"  8  Concatenation  Text  AdvanceAppend;
    TextEqual    "$="  8  TextComparison Text  AdvanceNul;
    TextNotEqual "!$=" 8  TextComparison Text  AdvanceNul;
    ShiftLeft    "<<"  9  Integer        Uint  ShiftLeft;
    ShiftRight   ">>"  9  Integer        Uint  ShiftRight;
    Add          "+"   10 Arithmetic     Float Add;
    Subtract     "-"   10 Arithmetic     Float Sub;
    Multiply     "*"   11 Arithmetic     Float Mul;
    Divide       "/"   11 Arithmetic     Float Div;
    Remainder    "%"   11 Integer        Uint  Mod;
}

impl BinaryOperator {
    #[inline]
    fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    /// How it is written.
    #[inline]
    pub fn spelling(self) -> &'static str {
        self.row().spelling
    }

    /// How tightly it binds; higher is tighter.
    #[inline]
    pub fn level(self) -> u8 {
        self.row().level
    }

    /// The family that it belongs to.
    #[inline]
    pub fn construct(self) -> Construct {
        self.row().construct
    }

    /// The type that both operands are compiled for.
    #[inline]
    pub fn operand_type(self) -> Type {
        self.row().operand_type
    }

    /// The type of the result.
    #[inline]
    pub fn result_type(self) -> Type {
        match self.construct() {
            Construct::Arithmetic => Type::Float,
            Construct::Concatenation => Type::Text,
            _ => Type::Uint,
        }
    }

    /// The instruction that follows its left operand.
    #[inline]
    pub fn opcode(self) -> Opcode {
        self.row().opcode
    }

    /// Whether the right operand is evaluated before the left one.
    #[inline]
    pub fn evaluates_right_first(self) -> bool {
        self.operand_type() != Type::Text && !matches!(self, Self::And | Self::Or)
    }

    /// The byte that `SPC`, `TAB` or `NL` puts between its operands.
    #[inline]
    pub fn separator(self) -> Option<u8> {
        match self {
            Self::JoinSpace => Some(b' '),
            Self::JoinTab => Some(b'\t'),
            Self::JoinLine => Some(b'\n'),
            _ => None,
        }
    }

    /// Whether it has a form with `=`, such as `+=`.
    pub fn has_assignment(self) -> bool {
        self.evaluates_right_first() && self.operand_type() == self.result_type()
    }
}
