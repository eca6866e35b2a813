//! The binary operators and how tightly they bind.

use super::token::Kind;
use crate::isa::Op;

/// Tighter than every binary operator.
pub const PREFIX_LEVEL: u8 = 12;

/// The operator that a token stands for between two operands.
#[inline]
pub fn binary(kind: Kind) -> Option<Op> {
    Some(match kind {
        Kind::Star => Op::Mul,
        Kind::Slash => Op::Div,
        Kind::Percent => Op::Remainder,
        Kind::Plus => Op::Add,
        Kind::Minus => Op::Sub,
        Kind::Less => Op::Less,
        Kind::LessOrEqual => Op::LessOrEqual,
        Kind::Greater => Op::Greater,
        Kind::GreaterOrEqual => Op::GreaterOrEqual,
        Kind::Equal => Op::Equal,
        Kind::NotEqual => Op::NotEqual,
        Kind::Ampersand => Op::BitAnd,
        Kind::Caret => Op::BitXor,
        Kind::Bar => Op::BitOr,
        Kind::DoubleAmpersand | Kind::And => Op::And,
        Kind::DoubleBar | Kind::Or => Op::Or,
        Kind::DoubleCaret | Kind::Xor => Op::Xor,
        Kind::ShiftLeft => Op::ShiftLeft,
        Kind::ShiftRight => Op::ShiftRight,
        Kind::KingdomsRemainder => Op::KingdomsRemainder,
        _ => return None,
    })
}

/// Whether a token can stand between two operands.
#[inline]
pub fn is_binary(kind: Kind) -> bool {
    binary(kind).is_some()
}

/// The operator that a token stands for before an operand.
#[inline]
pub fn prefix(kind: Kind) -> Option<Op> {
    match kind {
        Kind::Bang | Kind::Not => Some(Op::Not),
        Kind::Tilde => Some(Op::BitNot),
        _ => None,
    }
}

/// How an operator is written, and its level: a higher one binds tighter.
#[inline]
pub fn notation(op: Op) -> Option<(&'static str, u8)> {
    Some(match op {
        Op::Not => ("!", PREFIX_LEVEL),
        Op::BitNot => ("~", PREFIX_LEVEL),
        Op::Mul => ("*", 11),
        Op::Div => ("/", 11),
        Op::Remainder => ("%", 11),
        Op::Add => ("+", 10),
        Op::Sub => ("-", 10),
        Op::Less => ("<", 9),
        Op::LessOrEqual => ("<=", 9),
        Op::Greater => (">", 9),
        Op::GreaterOrEqual => (">=", 9),
        Op::Equal => ("==", 8),
        Op::NotEqual => ("!=", 8),
        Op::BitAnd => ("&", 7),
        Op::BitXor => ("^", 6),
        Op::BitOr => ("|", 5),
        Op::And => ("&&", 4),
        Op::Or => ("||", 3),
        Op::Xor => ("^^", 2),
        Op::ShiftLeft => ("??", 1),
        Op::ShiftRight => ("???", 1),
        Op::KingdomsRemainder => ("????", 1),
        _ => return None,
    })
}

/// An operator's level.
#[inline]
pub fn level(op: Op) -> u8 {
    notation(op).map_or(0, |(_, level)| level)
}

/// An operator's level in Scriptor's original table, which has fewer of them.
pub fn original_scriptor_level(op: Op) -> u8 {
    match op {
        Op::Equal | Op::NotEqual => level(Op::Less),
        Op::BitAnd => level(Op::BitOr),
        Op::And => level(Op::Or),
        _ => level(op),
    }
}
