//! Expressions.

use std::ops::RangeInclusive;

use opsmith_base::Diagnostic;
use opsmith_base::precedence::{self, OperatorParser};

use super::{Parsed, Parser, Stop};
use crate::isa::Op;
use crate::scale::Measure;
use crate::syntax::operators;
use crate::syntax::token::Kind;
use crate::syntax::tree::{Expr, ExprKind};

impl<'a> OperatorParser for Parser<'a, '_> {
    type Expr = Expr<'a>;
    type Operator = Op;
    type Error = Stop;

    #[inline]
    fn operand(&mut self) -> Parsed<Expr<'a>> {
        self.term()
    }

    #[inline]
    fn peek_operator(&self) -> Option<(Op, u8)> {
        operators::binary(self.peek()).map(|op| (op, operators::level(op)))
    }

    #[inline]
    fn skip_operator(&mut self) {
        self.advance();
    }

    #[inline]
    fn combine(&mut self, left: Expr<'a>, op: Op, right: Expr<'a>) -> Expr<'a> {
        self.binary(left, op, right)
    }
}

impl<'a> Parser<'a, '_> {
    #[inline(always)]
    pub(super) fn expression(&mut self) -> Parsed<Expr<'a>> {
        let first = self.term()?;
        if !operators::is_binary(self.peek()) {
            return Ok(first);
        }
        if self.dialect.is_scriptor() {
            self.scriptor_operators(first)
        } else {
            precedence::extend(self, first, 0)
        }
    }

    pub(super) fn boxed_expression(&mut self) -> Parsed<&'a Expr<'a>> {
        Ok(self.arena.alloc(self.expression()?))
    }

    pub(super) fn binary(&self, left: Expr<'a>, op: Op, right: Expr<'a>) -> Expr<'a> {
        let [left, right] = self.arena.alloc([left, right]);
        Expr { place: left.place.to(right.place), kind: ExprKind::Binary(op, left, right) }
    }

    /// An operand. Names and literals are nearly all of them, and take the short way.
    #[inline(always)]
    pub(super) fn term(&mut self) -> Parsed<Expr<'a>> {
        let place = self.place();
        let kind = match self.peek() {
            kind if kind.is_name() => {
                let name = self.used_name();
                return Ok(Expr { kind: ExprKind::Name(name.text), place: name.place });
            }
            Kind::Angle => self.plain_scaled(Measure::Angle)?,
            Kind::Length => self.plain_scaled(Measure::Length)?,
            Kind::Number => self.integer(false)?,
            _ => return self.nested(Self::compound_term),
        };
        Ok(Expr { kind, place })
    }

    fn compound_term(&mut self) -> Parsed<Expr<'a>> {
        let (start, first) = (self.place(), self.peek());
        if first == Kind::Text {
            return Ok(Expr { kind: ExprKind::Text(self.quoted()?), place: start });
        }
        if first == Kind::End {
            return Err(self.expected("a value"));
        }
        self.advance();
        let kind = match first {
            Kind::OpenParen => {
                let inner = self.expression()?;
                self.expect(Kind::CloseParen, "`)`")?;
                inner.kind
            }
            Kind::True | Kind::False => ExprKind::Integer((first == Kind::True).into()),
            Kind::Less if self.has_raw_angles => {
                let inner = self.term()?;
                self.expect(Kind::Greater, "`>`")?;
                inner.kind
            }
            Kind::Less => self.spelled_scaled(Measure::Angle, Kind::Greater, "`>`")?,
            Kind::OpenBracket => self.spelled_scaled(Measure::Length, Kind::CloseBracket, "`]`")?,
            Kind::Minus if self.peek() == Kind::Number => self.integer(true)?,
            Kind::Minus => match self.term()? {
                Expr { kind: ExprKind::Scaled(measure, number), .. } => {
                    ExprKind::Scaled(measure, -number)
                }
                operand => {
                    self.binary(Expr { kind: ExprKind::Integer(0), place: start }, Op::Sub, operand)
                        .kind
                }
            },
            Kind::Plus => self.term()?.kind,
            Kind::Get => self.get()?,
            Kind::UnitValue => self.arguments(1..=1)?[0].kind,
            Kind::Const => ExprKind::Const(&self.arguments(1..=1)?[0]),
            Kind::Rand => ExprKind::Apply(Op::Rand, self.arguments(2..=2)?),
            Kind::MissionCommand => {
                ExprKind::Apply(Op::MissionCommand, self.arguments(1..=usize::MAX)?)
            }
            Kind::IsCarryingUnit => ExprKind::Apply(Op::IsCarryingUnit, self.arguments(1..=1)?),
            Kind::CarrierUnitId => ExprKind::Apply(Op::CarrierUnitId, self.arguments(0..=0)?),
            Kind::TakMath => {
                let op = match self.origins.text(start).last() {
                    Some(b'9') => Op::ShiftLeft,
                    Some(b'a' | b'A') => Op::ShiftRight,
                    _ => Op::KingdomsRemainder,
                };
                ExprKind::Apply(op, self.arguments(2..=2)?)
            }
            other => {
                let Some(op) = operators::prefix(other) else {
                    self.next -= 1;
                    return Err(self.expected("a value"));
                };
                ExprKind::Unary(op, self.arena.alloc(self.term()?))
            }
        };
        Ok(Expr { kind, place: self.since(start) })
    }

    /// `get port`, `get port(arguments)`, or kbot's `get(port, arguments)`.
    fn get(&mut self) -> Parsed<ExprKind<'a>> {
        let port = match self.peek() {
            _ if self.dialect.is_scriptor() => self.scriptor_port()?,
            Kind::OpenParen => match self.arguments(1..=5)? {
                [port] => *port,
                all => return Ok(ExprKind::Apply(Op::Get, all)),
            },
            _ => self.term()?,
        };
        if self.peek() != Kind::OpenParen {
            return Ok(ExprKind::Apply(Op::GetUnitValue, self.arena.alloc([port])));
        }
        let arguments = self.arguments(0..=4)?;
        let nth = |index: usize| index.checked_sub(1).map_or(port, |index| arguments[index]);
        Ok(ExprKind::Apply(Op::Get, self.arena.alloc_slice_fill_with(arguments.len() + 1, nth)))
    }

    /// Values in parentheses.
    pub(super) fn arguments(&mut self, count: RangeInclusive<usize>) -> Parsed<&'a [Expr<'a>]> {
        let start = self.place();
        let arguments = self.parenthesised(Self::expression)?;
        if count.contains(&arguments.len()) {
            return Ok(arguments);
        }
        let wanted = match count.into_inner() {
            (least, usize::MAX) => format!("at least {least}"),
            (least, most) if least == most => least.to_string(),
            (least, most) => format!("{least} to {most}"),
        };
        let message =
            format!("wrong number of arguments: expected {wanted}, found {}", arguments.len());
        Err(self.fail(Diagnostic::error("syntax", message), self.since(start)))
    }
}
