//! Where Scriptor reads a source otherwise than it is written. Each such place gets a warning.

use bstr::ByteSlice;
use opsmith_base::limits::MAX_NESTING;

use super::{Parsed, Parser};
use crate::Dialect;
use crate::syntax::operators::{self, level, original_scriptor_level};
use crate::syntax::token::Kind;
use crate::syntax::tree::Expr;

impl<'a> Parser<'a, '_> {
    /// On meeting an operator, Scriptor applies at most one of those that are waiting.
    pub(super) fn scriptor_operators(&mut self, mut operand: Expr<'a>) -> Parsed<Expr<'a>> {
        let own_level =
            if self.dialect == Dialect::ScriptorOriginal { original_scriptor_level } else { level };
        let (mut pending, mut is_reported) = (Vec::new(), false);
        loop {
            let Some(op) = operators::binary(self.peek()) else {
                return Ok(pending
                    .into_iter()
                    .rfold(operand, |right, (left, op)| self.binary(left, op, right)));
            };
            let place = self.advance();
            let due = pending
                .iter()
                .rev()
                .take_while(|(_, waiting)| level(*waiting) >= level(op))
                .count();
            let applied = pending.pop_if(|(_, waiting)| own_level(*waiting) >= own_level(op));
            if due != usize::from(applied.is_some()) && !std::mem::replace(&mut is_reported, true) {
                let message =
                    "Scriptor groups the operands of this operator against the usual precedence";
                self.warn("scriptor-grouping", message, place);
            }
            if let Some((left, waiting)) = applied {
                operand = self.binary(left, waiting, operand);
            }
            pending.push((operand, op));
            if pending.len() > MAX_NESTING - self.depth {
                return Err(self.too_deep());
            }
            self.depth += pending.len();
            let right = self.term();
            self.depth -= pending.len();
            operand = right?;
        }
    }

    /// After `get`, Scriptor takes a whole expression for the port.
    pub(super) fn scriptor_port(&mut self) -> Parsed<Expr<'a>> {
        if self.peek() == Kind::UnitValue {
            return self.term();
        }
        let first = self.next;
        let port = self.expression()?;
        let mut open = 0;
        let is_outer_operator = |kind| {
            open += i32::from(kind == Kind::OpenParen) - i32::from(kind == Kind::CloseParen);
            open == 0 && operators::binary(kind).is_some()
        };
        if self.tokens[first..self.next].iter().map(|token| token.kind).any(is_outer_operator) {
            self.warn(
                "scriptor-port",
                "Scriptor takes all of this for the port to read",
                port.place,
            );
        }
        Ok(port)
    }

    /// Scriptor passes over punctuation between statements.
    #[inline(always)]
    pub(super) fn skip_stray(&mut self) -> bool {
        self.dialect.is_scriptor() && !self.peek().is_word() && self.skip_sign()
    }

    fn skip_sign(&mut self) -> bool {
        let is_stray = match self.peek() {
            Kind::Stray | Kind::OpenParen | Kind::CloseParen | Kind::Comma | Kind::Colon => true,
            kind => operators::binary(kind).or(operators::prefix(kind)).is_some(),
        };
        if is_stray {
            let place = self.advance();
            let message =
                format!("Scriptor passes over this `{}`", self.origins.text(place).as_bstr());
            self.warn("scriptor-stray", message, place);
        }
        is_stray
    }
}
