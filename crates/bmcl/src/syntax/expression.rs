//! Reads expressions.

use opsmith_base::Diagnostic;
use opsmith_base::precedence::{self, OperatorParser};

use super::cursor::{Cursor, Parsed, Reported};
use super::lexer::Kind;
use super::tree::{Expr, ExprKind};
use crate::codes;
use crate::operator::{BinaryOp, UnaryOp};

impl Cursor<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        let left = precedence::parse(self, 0)?;
        match self.token.kind {
            Kind::Assign(operator) => self.assignment(left, operator),
            Kind::Mark(b'?') => self.choice(left),
            _ => Ok(left),
        }
    }

    fn assignment(&mut self, target: Expr, operator: Option<BinaryOp>) -> Parsed<Expr> {
        self.advance();
        let value = self.nested(Self::expression)?;
        let span = target.span.to(value.span);
        Ok(Expr { span, kind: ExprKind::Assign(operator, Box::new([target, value])) })
    }

    fn choice(&mut self, condition: Expr) -> Parsed<Expr> {
        self.advance();
        let then = self.nested(Self::expression)?;
        self.expect(b':')?;
        let otherwise = self.nested(Self::expression)?;
        let span = condition.span.to(otherwise.span);
        Ok(Expr { span, kind: ExprKind::Choice(Box::new([condition, then, otherwise])) })
    }

    fn prefixed(&mut self) -> Parsed<Box<Expr>> {
        self.advance();
        self.nested(Self::operand).map(Box::new)
    }

    fn unary(&mut self, operator: UnaryOp) -> Parsed<ExprKind> {
        Ok(ExprKind::Unary(operator, self.prefixed()?))
    }

    fn group(&mut self) -> Parsed<ExprKind> {
        self.advance();
        let inner = self.nested(Self::expression)?;
        self.expect(b')')?;
        Ok(ExprKind::Group(Box::new(inner)))
    }

    fn named(&mut self) -> Parsed<ExprKind> {
        let name = self.name("a value")?;
        match self.token.kind {
            Kind::Mark(b'(') => {
                let arguments = self.nested(|cursor| cursor.list(Self::expression))?;
                Ok(ExprKind::Call(name, arguments))
            }
            Kind::Step(operator) => {
                self.advance();
                let target = Box::new(Expr { span: name, kind: ExprKind::Name });
                Ok(ExprKind::Step { target, operator, postfix: true })
            }
            _ => Ok(ExprKind::Name),
        }
    }

    fn number(&mut self) -> ExprKind {
        let span = self.token.span;
        let value = number_value(self.text(span)).unwrap_or_else(|| {
            let error = Diagnostic::error(codes::BAD_NUMBER, "this is not a 32-bit number");
            let advice = "write up to 2147483648, or hexadecimal up to $ffffffff or 0xffffffff";
            self.report(error.at(self.file, span).help(advice));
            0
        });
        self.advance();
        ExprKind::Number(value)
    }
}

/// 2147483648 is allowed so that the smallest integer can be written with a minus sign.
fn number_value(spelling: &[u8]) -> Option<i32> {
    let (digits, radix, largest) = match spelling {
        [b'$', digits @ ..] | [b'0', b'x' | b'X', digits @ ..] => (digits, 16, u32::MAX),
        digits => (digits, 10, 1 << 31),
    };
    let value = u32::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()?;
    (value <= largest).then_some(value as i32)
}

impl OperatorParser for Cursor<'_> {
    type Expr = Expr;
    type Operator = BinaryOp;
    type Error = Reported;

    fn operand(&mut self) -> Parsed<Expr> {
        let start = self.token.span;
        let kind = match self.token.kind {
            Kind::Number => Ok(self.number()),
            Kind::Mark(b'(') => self.group(),
            Kind::Mark(b'!') => self.unary(UnaryOp::Not),
            Kind::Mark(b'~') => self.unary(UnaryOp::Complement),
            Kind::Binary(BinaryOp::Subtract) => self.unary(UnaryOp::Negate),
            Kind::Binary(BinaryOp::Add) => self.unary(UnaryOp::Plus),
            Kind::Step(operator) => {
                self.prefixed().map(|target| ExprKind::Step { target, operator, postfix: false })
            }
            _ => self.named(),
        }?;
        Ok(Expr { span: self.since(start), kind })
    }

    fn peek_operator(&self) -> Option<(BinaryOp, u8)> {
        match self.token.kind {
            Kind::Binary(operator) => Some((operator, operator.level())),
            _ => None,
        }
    }

    fn skip_operator(&mut self) {
        self.open_operators += 1;
        self.advance();
    }

    fn combine(&mut self, mut left: Expr, operator: BinaryOp, right: Expr) -> Expr {
        self.open_operators -= 1;
        let span = left.span.to(right.span);
        match &mut left.kind {
            ExprKind::Chain(_, rest) if rest[0].0.level() == operator.level() => {
                rest.push((operator, right));
                Expr { span, kind: left.kind }
            }
            _ => Expr { span, kind: ExprKind::Chain(Box::new(left), vec![(operator, right)]) },
        }
    }
}
