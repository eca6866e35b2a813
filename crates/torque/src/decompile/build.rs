//! Makes the nodes of expressions, with the parentheses that the parser would need.

use opsmith_base::Span;

use super::names::Names;
use crate::isa::Type;
use crate::syntax::ast::{Assign, Chain, Change, Choice, Expr, ExprKind, Link, Owner, Place};
use crate::syntax::{Arena, BinaryOperator, UnaryOperator};
use crate::target::{Construct, Target};

/// A level above that of every binary operator.
const PREFIX_LEVEL: u8 = u8::MAX;

pub(super) fn node(kind: ExprKind) -> Expr {
    Expr { kind, span: Span::default() }
}

/// An expression that further operators can be appended to in constant time.
pub(super) struct OpenExpr<'a> {
    first: Expr<'a>,
    links: bumpalo::collections::Vec<'a, Link<'a>>,
}

pub(super) struct Builder<'pass, 'a> {
    pub arena: &'a Arena,
    pub names: &'pass mut Names<'a>,
    pub target: &'static Target,
    pub rounds_floats: bool,
}

impl<'a> Builder<'_, 'a> {
    #[inline]
    pub fn open(&self, kind: ExprKind<'a>) -> OpenExpr<'a> {
        OpenExpr { first: node(kind), links: bumpalo::vec![in self.arena] }
    }

    #[inline]
    pub fn close(&self, OpenExpr { first, links }: OpenExpr<'a>) -> Expr<'a> {
        if links.is_empty() {
            return first;
        }
        node(ExprKind::Chain(self.arena.alloc(Chain { first, links: links.into_bump_slice() })))
    }

    fn group(&self, expr: Expr<'a>) -> Expr<'a> {
        node(ExprKind::Group(self.arena.alloc(expr)))
    }

    /// `expr` where only operators of at least `level` can stand bare.
    fn operand(&self, expr: Expr<'a>, level: u8) -> Expr<'a> {
        let is_looser = match expr.kind {
            ExprKind::Chain(chain) => chain.last_operator().level() < level,
            ExprKind::Assign(assign) => !matches!(assign.change, Change::Step(_)),
            ExprKind::Choice(_) => true,
            _ => false,
        };
        if is_looser { self.group(expr) } else { expr }
    }

    /// `expr` before a `.`.
    pub fn receiver(&mut self, expr: Expr<'a>) -> Expr<'a> {
        match expr.kind {
            ExprKind::Integer(_) | ExprKind::Float(_) => {
                self.settle(expr, Type::Text, &[Type::Text])
            }
            ExprKind::Text(_)
            | ExprKind::Tag(_)
            | ExprKind::Word(_)
            | ExprKind::Place(_)
            | ExprKind::Call(_) => expr,
            _ => self.group(expr),
        }
    }

    /// `expr` after `new`.
    pub fn class(&self, expr: Expr<'a>) -> Expr<'a> {
        if let ExprKind::Word(_) = expr.kind { expr } else { self.group(expr) }
    }

    /// `expr` as a test that was compiled for `compiled`.
    pub fn test(&mut self, expr: Expr<'a>, compiled: Type) -> Expr<'a> {
        self.settle(expr, compiled, &[Type::Float, Type::Text])
    }

    pub fn binary(
        &mut self,
        mut left: OpenExpr<'a>,
        operator: BinaryOperator,
        mut right: Expr<'a>,
    ) -> OpenExpr<'a> {
        // `a @ b $= c` needs no parentheses, but few readers know that.
        let can_follow = |before: BinaryOperator| {
            let is_text = operator.operand_type() == Type::Text;
            before.level() > operator.level()
                || (before.level() == operator.level()
                    && (!is_text || before.construct() == operator.construct()))
        };
        if left.links.last().is_some_and(|link| !can_follow(link.operator)) {
            left = self.open(self.group(self.close(left)).kind);
        }
        if operator.construct() == Construct::Concatenation {
            right = self.quoted(right);
            if left.links.is_empty() {
                left.first = self.quoted(left.first);
            }
        }
        if left.links.is_empty() {
            left.first = self.operand(left.first, 0);
            left.links.reserve_exact(1);
        }
        left.links.push(Link {
            operator,
            span: Span::default(),
            operand: self.operand(right, operator.level() + 1),
        });
        left
    }

    /// A number that is joined to text reads better as text.
    fn quoted(&mut self, expr: Expr<'a>) -> Expr<'a> {
        match expr.kind {
            ExprKind::Integer(_) | ExprKind::Float(_) => {
                self.settle(expr, Type::Text, &[Type::Text])
            }
            _ => expr,
        }
    }

    /// `operator operand`, where the operand was compiled for `compiled`.
    pub fn unary(
        &mut self,
        operator: UnaryOperator,
        operand: Expr<'a>,
        compiled: Type,
    ) -> ExprKind<'a> {
        let operand = match (operator, operand.kind) {
            (UnaryOperator::Negate, ExprKind::Unary(UnaryOperator::Negate, _)) => {
                self.group(operand)
            }
            (UnaryOperator::Not, _) => self.test(operand, compiled),
            (UnaryOperator::Complement, _) => self.settle(operand, compiled, &[Type::Text]),
            _ => operand,
        };
        ExprKind::Unary(operator, self.arena.alloc(self.operand(operand, PREFIX_LEVEL)))
    }

    pub fn choice(&self, test: Expr<'a>, then: Expr<'a>, otherwise: Expr<'a>) -> ExprKind<'a> {
        let [test, then, otherwise] = [test, then, otherwise].map(|part| self.operand(part, 0));
        ExprKind::Choice(self.arena.alloc(Choice { test, then, otherwise }))
    }

    /// `place = value`, where the value is stored as `stored`.
    pub fn set(&mut self, place: Place<'a>, value: Expr<'a>, stored: Type) -> Assign<'a> {
        let value = if let Owner::Variable = place.owner {
            self.settle(value, stored, &[stored])
        } else {
            value
        };
        Assign { place, change: Change::Set, value }
    }

    /// `place operator= value`, or `place++` where that is the same.
    pub fn update(
        &self,
        place: Place<'a>,
        operator: BinaryOperator,
        value: Expr<'a>,
    ) -> Assign<'a> {
        match (operator, value.kind) {
            (BinaryOperator::Add | BinaryOperator::Subtract, ExprKind::Integer(1)) => {
                Assign { place, change: Change::Step(operator), value: node(ExprKind::Float(1.0)) }
            }
            _ => Assign { place, change: Change::Update(operator), value },
        }
    }
}
