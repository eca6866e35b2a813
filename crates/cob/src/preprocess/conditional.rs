//! `#if` and its kin.

use super::{Abort, Line, Preprocessor};
use crate::isa::Op;
use crate::syntax::parser::parse_condition;
use crate::syntax::token::{Kind, Place, Token};
use crate::syntax::tree::{Expr, ExprKind};

/// An open conditional.
pub(super) struct Branch {
    pub place: Place,
    state: State,
    has_else: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// No branch was taken yet.
    Seeking,
    Active,
    /// An earlier branch was taken, or the whole conditional is skipped.
    Done,
}

impl Branch {
    pub fn is_active(&self) -> bool {
        self.state == State::Active
    }
}

impl<'a> Preprocessor<'a, '_, '_> {
    pub(super) fn conditional(
        &mut self,
        name: &[u8],
        place: Place,
        line: Line<'a>,
        branches: &mut Vec<Branch>,
    ) -> Result<(), Abort> {
        if name.starts_with(b"if") {
            let is_live = branches.last().is_none_or(Branch::is_active);
            let state = if is_live { State::Seeking } else { State::Done };
            branches.push(Branch { place, state, has_else: false });
        }
        let Some(branch) = branches.last_mut() else {
            self.error("this has no `#if`", place);
            return Ok(());
        };
        if name == b"endif" {
            branches.pop();
            return Ok(());
        }
        if std::mem::replace(&mut branch.has_else, name == b"else") {
            self.error("this comes after the conditional's `#else`", place);
        }
        branch.state = match branch.state {
            State::Seeking if self.holds(name, line, place)? => State::Active,
            State::Seeking => State::Seeking,
            State::Active | State::Done => State::Done,
        };
        Ok(())
    }

    fn holds(&mut self, name: &[u8], line: Line<'a>, place: Place) -> Result<bool, Abort> {
        if name == b"else" {
            return Ok(true);
        }
        if name.ends_with(b"def") {
            let is_defined =
                self.macro_name(line, place).is_some_and(|name| self.macros.is_defined(name));
            return Ok(is_defined == (name == b"ifdef"));
        }
        let mut tokens = Vec::new();
        let resolved = self.resolve_defined(line);
        self.expand(&resolved, None, &mut tokens)?;
        tokens.push(Token::end(line.iter().last().map_or(place, |last| last.place)));
        let arena = &self.context.arena.tree;
        let Some(condition) = parse_condition(&tokens, &self.origins, arena, self.diagnostics)
        else {
            return Ok(false);
        };
        let value = evaluate(arena.alloc(condition));
        if value.is_none() {
            self.error("this condition is not a constant, or divides by zero", condition.place);
        }
        Ok(value.is_some_and(|value| value != 0))
    }

    /// Replaces `defined NAME` and `defined(NAME)` by true or false.
    fn resolve_defined(&mut self, line: Line<'a>) -> Vec<Token> {
        let (mut tokens, mut next) = (Vec::new(), 0);
        while let Some(token) = line.get(next) {
            next += 1;
            let is_enclosed = line.get(next).is_some_and(|it| it.kind == Kind::OpenParen);
            let operand = line.get(next + usize::from(is_enclosed)).filter(|it| it.kind.is_word());
            match operand.filter(|_| self.origins.text(token.place) == b"defined") {
                Some(name) => {
                    let is_defined = self.macros.is_defined(self.origins.text(name.place));
                    let kind = if is_defined { Kind::True } else { Kind::False };
                    tokens.push(Token { kind, is_painted: true, ..token });
                    next += if is_enclosed { 3 } else { 1 };
                }
                None => tokens.push(token),
            }
        }
        tokens
    }
}

/// As in C, a name that is no macro counts as 0.
fn evaluate<'a>(expression: &'a Expr<'a>) -> Option<i32> {
    let mut chain = Vec::new();
    let first = match expression.unchain(&mut chain).kind {
        ExprKind::Integer(value) => value,
        ExprKind::Name(_) => 0,
        ExprKind::Scaled(measure, number) => crate::Scales::CAVEDOG.product(measure, number) as i32,
        ExprKind::Unary(op, operand) => op.evaluate(0, evaluate(operand)?)?,
        _ => return None,
    };
    chain.into_iter().try_rfold(first, |left, (op, right, _)| match (op, left) {
        (Op::And, 0) => Some(0),
        (Op::Or, _) if left != 0 => Some(1),
        _ => op.evaluate(left, evaluate(right)?),
    })
}
