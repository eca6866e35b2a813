//! The syntax tree. Names are spans of the source.

use opsmith_base::Span;

use super::{BinaryOperator, UnaryOperator};
use crate::vocabulary::Direction;

/// A whole program.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    /// Its statements.
    pub statements: Vec<Statement>,
    /// From its first token to its last.
    pub span: Span,
}

/// A statement.
#[derive(Clone, Debug)]
pub struct Statement {
    /// What it does.
    pub kind: StatementKind,
    /// All of its text, blocks included.
    pub span: Span,
}

/// What a statement does.
#[derive(Clone, Debug)]
pub enum StatementKind {
    /// `START`
    Start,
    /// `END`
    End,
    /// `SET`, with the variable's name and its new value.
    Set(Span, Expr),
    /// `MOVE`
    Move(Direction),
    /// `SHOOT`
    Shoot,
    /// `SHIELD`
    Shield,
    /// `WAIT`
    Wait(Expr),
    /// `REPEAT`
    Repeat(Arm),
    /// `WHILE`
    While(Arm),
    /// `IF` and each `ELSE IF`, then the last `ELSE`.
    If(Vec<Arm>, Option<Block>),
}

/// A keyword, a value and the block that the value governs.
#[derive(Clone, Debug)]
pub struct Arm {
    /// From the keyword to the end of the value.
    pub head: Span,
    /// The condition, or the number of turns.
    pub value: Expr,
    /// The block.
    pub body: Block,
}

/// Statements between braces.
#[derive(Clone, Debug)]
pub struct Block {
    /// The statements.
    pub statements: Vec<Statement>,
    /// From `{` to `}`.
    pub span: Span,
}

/// An expression.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it computes.
    pub kind: ExprKind,
    /// Its text, without parentheses around the whole.
    pub span: Span,
}

/// What an expression computes.
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// A number.
    Number(f64),
    /// `TRUE` or `FALSE`.
    Truth(bool),
    /// A variable, named by the expression's span.
    Variable,
    /// A call, with the built-in's name and the arguments.
    Call(Span, Vec<Expr>),
    /// An operator and its operand.
    Unary(UnaryOperator, Box<Expr>),
    /// A value, then operators that each take the result so far as their left side. A long
    /// `a + b + c` is thus wide, not deep, and walking it needs no recursion.
    Chain(Box<Expr>, Vec<Link>),
    /// The place of a value that a syntax error left out.
    Missing,
}

/// One binary operator of a chain.
#[derive(Clone, Debug)]
pub struct Link {
    /// The operator.
    pub operator: BinaryOperator,
    /// The operator's own text.
    pub operator_span: Span,
    /// Its right side.
    pub right: Expr,
    /// From the start of its left side to the end of its right side.
    pub span: Span,
}

impl Expr {
    /// The value of a number, `TRUE` or `FALSE`.
    pub fn literal(&self) -> Option<f64> {
        match self.kind {
            ExprKind::Number(value) => Some(value),
            ExprKind::Truth(truth) => Some(f64::from(truth)),
            _ => None,
        }
    }
}

impl Block {
    /// The `}`.
    pub fn closing(&self) -> Span {
        Span { start: self.span.end.saturating_sub(1), end: self.span.end }
    }
}
