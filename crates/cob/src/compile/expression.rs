//! The code of expressions.

use opsmith_base::Diagnostic;

use super::Literal;
use super::generator::Generator;
use super::names::Value;
use crate::isa::{Op, Operand};
use crate::scale::{Decimal, Measure};
use crate::syntax::token::Place;
use crate::syntax::tree::{Expr, ExprKind, Name};
use crate::{Dialect, Target};

impl<'a> Generator<'a> {
    #[inline]
    pub fn expressions(&mut self, values: &'a [Expr<'a>]) {
        values.iter().for_each(|value| _ = self.expression(value));
    }

    /// Emits an expression, and gives its value if the code is one constant.
    #[inline]
    pub fn expression(&mut self, expression: &'a Expr<'a>) -> Option<i32> {
        let value = match expression.kind {
            ExprKind::Integer(value) => value,
            ExprKind::Scaled(measure, number) => self.scaled(measure, number, expression.place),
            _ => return self.compound(expression),
        };
        self.push_constant(value)
    }

    #[inline]
    fn push_constant(&mut self, value: i32) -> Option<i32> {
        self.emit_with(Op::PushConst, value as u32);
        Some(value)
    }

    #[inline]
    fn scaled(&mut self, measure: Measure, number: Decimal, place: Place) -> i32 {
        self.literals.push(Literal { address: self.here() + 1, measure, number });
        let product = self.scales.product(measure, number);
        if i32::try_from(product).is_err() {
            self.overflow(measure, product, place);
        }
        product as i32
    }

    #[cold]
    fn overflow(&mut self, measure: Measure, product: i64, place: Place) {
        let message = format!("times {}, this does not fit in 32 bits", self.scales.of(measure));
        let diagnostic = match self.dialect {
            Dialect::None => Diagnostic::error("overflow", message),
            _ => Diagnostic::warning(
                "overflow",
                format!("{message}, and wraps to {}", product as i32),
            ),
        };
        self.report(diagnostic, place);
    }

    fn compound(&mut self, expression: &'a Expr<'a>) -> Option<i32> {
        let (start, place) = (self.here(), expression.place);
        match expression.kind {
            ExprKind::Integer(_) | ExprKind::Scaled(..) => return self.expression(expression),
            ExprKind::Name(text) => match self.value_named(text) {
                Some(Value::Constant(value)) => return self.push_constant(value),
                Some(Value::Static(index)) => self.emit_with(Op::PushStatic, index),
                Some(Value::Local(slot)) => {
                    self.use_local(slot, text, place);
                    self.emit_with(Op::PushLocal, slot);
                }
                None => {
                    self.unknown_value(Name { text, place });
                    return self.push_constant(0);
                }
            },
            ExprKind::Text(_) => {
                self.report(
                    Diagnostic::error(
                        "syntax",
                        "a string can only name a sound or a mission command",
                    ),
                    place,
                );
            }
            ExprKind::Const(inner) => {
                let value = self.constant(inner);
                return self.push_constant(value);
            }
            ExprKind::Unary(op, operand) => {
                let operand = self.expression(operand);
                return self.operator(op, Some(0).zip(operand), start, place);
            }
            ExprKind::Binary(..) => return self.operators(expression),
            ExprKind::Apply(op, arguments) => self.apply(op, arguments, place),
        }
        None
    }

    fn operators(&mut self, expression: &'a Expr<'a>) -> Option<i32> {
        let (start, outer) = (self.here(), self.chain.len());
        let leftmost = expression.unchain(&mut self.chain);
        let mut left = self.expression(leftmost);
        while self.chain.len() > outer {
            let (op, right, place) = self.chain.pop().expect("the chain is longer than `outer`");
            let right = self.expression(right);
            if right == Some(0)
                && matches!(op, Op::Div | Op::Remainder)
                && !self.diagnostics.has_errors()
            {
                self.report(Diagnostic::warning("division-by-zero", "this divides by zero"), place);
            }
            left = self.operator(op, left.zip(right), start, place);
        }
        left
    }

    /// Emits an operator, or folds it with its constant operands, which begin at `start`.
    fn operator(
        &mut self,
        op: Op,
        operands: Option<(i32, i32)>,
        start: u32,
        place: Place,
    ) -> Option<i32> {
        let folded =
            operands.filter(|_| self.optimize).and_then(|(left, right)| op.evaluate(left, right));
        if let Some(value) = folded {
            self.rewind(start);
            return self.push_constant(value);
        }
        match op {
            Op::Remainder if self.target == Target::Tak => self.emit(Op::KingdomsRemainder),
            Op::Remainder | Op::ShiftLeft | Op::ShiftRight | Op::KingdomsRemainder => {
                self.mark(place);
                self.emit(op);
            }
            _ => self.emit(op),
        }
        None
    }

    fn apply(&mut self, op: Op, arguments: &'a [Expr<'a>], place: Place) {
        if op == Op::MissionCommand {
            let command = self.operand(Operand::Sound, &arguments[0]);
            self.expressions(&arguments[1..]);
            self.mark(place);
            return self.code.extend([op.word(), command, arguments.len() as u32 - 1]);
        }
        self.expressions(arguments);
        (arguments.len()..op.opcode().pops.into()).for_each(|_| self.emit_with(Op::PushConst, 0));
        self.emit(op);
    }

    /// The value of an expression that the compiler must know.
    pub fn constant(&mut self, expression: &'a Expr<'a>) -> i32 {
        let (start, optimize) = (self.here(), std::mem::replace(&mut self.optimize, true));
        let value = self.expression(expression);
        self.optimize = optimize;
        self.rewind(start);
        value.unwrap_or_else(|| self.not_constant(expression.place))
    }
}
