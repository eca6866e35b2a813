//! The operators and what they compute. Constant folding and the interpreter both use this.

/// An operator before its operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    /// `+`
    Plus,
    /// `-`
    Negate,
    /// `!`
    Not,
    /// `~`
    Complement,
}

impl UnaryOp {
    /// The result for an operand.
    pub fn apply(self, value: i32) -> i32 {
        match self {
            Self::Plus => value,
            Self::Negate => value.wrapping_neg(),
            Self::Not => i32::from(value == 0),
            Self::Complement => !value,
        }
    }
}

macro_rules! binary_operators {
    ($($name:ident $text:literal $level:literal,)*) => {
        /// An operator between two operands.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum BinaryOp {
            $(#[doc = concat!("`", $text, "`")] $name,)*
        }

        impl BinaryOp {
            /// Every operator.
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            /// How it is written.
            pub fn text(self) -> &'static str {
                match self { $(Self::$name => $text,)* }
            }

            /// Its precedence, as in C: a higher level binds tighter.
            pub fn level(self) -> u8 {
                match self { $(Self::$name => $level,)* }
            }
        }
    };
}

binary_operators! {
    Or "||" 1,
    And "&&" 2,
    BitOr "|" 3,
    BitXor "^" 4,
    BitAnd "&" 5,
    Equal "==" 6,
    NotEqual "!=" 6,
    Less "<" 7,
    LessOrEqual "<=" 7,
    Greater ">" 7,
    GreaterOrEqual ">=" 7,
    ShiftLeft "<<" 8,
    ShiftRight ">>" 8,
    Add "+" 9,
    Subtract "-" 9,
    Multiply "*" 10,
    Divide "/" 10,
    Remainder "%" 10,
}

/// The 68030 takes a shift count modulo 64, and so does BMCL.
pub(crate) const SHIFT_COUNT_MASK: i32 = 63;

impl BinaryOp {
    /// The result for two operands. Every pair has one: arithmetic wraps, `x / 0` is 0 and
    /// `x % 0` is `x`.
    pub fn apply(self, left: i32, right: i32) -> i32 {
        match self {
            Self::Or => i32::from(left != 0 || right != 0),
            Self::And => i32::from(left != 0 && right != 0),
            Self::BitOr => left | right,
            Self::BitXor => left ^ right,
            Self::BitAnd => left & right,
            Self::Equal => i32::from(left == right),
            Self::NotEqual => i32::from(left != right),
            Self::Less => i32::from(left < right),
            Self::LessOrEqual => i32::from(left <= right),
            Self::Greater => i32::from(left > right),
            Self::GreaterOrEqual => i32::from(left >= right),
            Self::ShiftLeft => (i64::from(left) << (right & SHIFT_COUNT_MASK)) as i32,
            Self::ShiftRight => (i64::from(left) >> (right & SHIFT_COUNT_MASK)) as i32,
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::Multiply => left.wrapping_mul(right),
            Self::Divide if right == 0 => 0,
            Self::Divide => left.wrapping_div(right),
            Self::Remainder if right == 0 => left,
            Self::Remainder => left.wrapping_rem(right),
        }
    }

    /// For `&&` and `||`, the truth of the left operand that makes the right one needless.
    pub fn short_circuit(self) -> Option<bool> {
        match self {
            Self::Or => Some(true),
            Self::And => Some(false),
            _ => None,
        }
    }
}
