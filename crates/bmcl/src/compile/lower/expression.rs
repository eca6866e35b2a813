//! Lowers expressions, for their value, their truth or their effects alone.

use super::Lowering;
use super::arithmetic::test_of;
use crate::compile::ir::{BlockId, End, Operand, Operation};
use crate::compile::layout::field_offset;
use crate::operator::{BinaryOp, UnaryOp};
use crate::program::{Assignment, Expr, Place};

impl Lowering<'_> {
    fn place(&self, place: Place) -> Operand {
        match place {
            Place::Field(field) => Operand::Instance(field_offset(field)),
            Place::Variable(variable) => {
                Operand::Instance(self.unit.layout.variable_offset(variable))
            }
            Place::Local(local) => self.locals[self.call.first_local + local as usize],
        }
    }

    pub(super) fn evaluate(&mut self, expr: &Expr) {
        match expr {
            Expr::Call(callee, arguments) => _ = self.call(*callee, arguments, false),
            Expr::Assign(assignment) => _ = self.assign(assignment, false),
            _ if expr.has_effects() => _ = self.value(expr),
            _ => {}
        }
    }

    /// The operand may be a variable itself; see [`Self::stable`].
    pub(super) fn value(&mut self, expr: &Expr) -> Operand {
        self.depth += 1;
        let operand = match expr {
            Expr::Number(value) => Operand::Immediate(*value),
            Expr::Read(place) => self.place(*place),
            Expr::Unary(operator, operand) => {
                let operand = self.value(operand);
                self.unary(*operator, operand)
            }
            Expr::Chain(_, rest) if rest[0].0.short_circuit().is_some() => {
                self.choice(expr, [&Expr::Number(1), &Expr::Number(0)])
            }
            Expr::Chain(first, rest) => self.chain(first, rest),
            Expr::Choice(parts) => self.choice(&parts[0], [&parts[1], &parts[2]]),
            Expr::Assign(assignment) => self.assign(assignment, true),
            Expr::Call(callee, arguments) => self.call(*callee, arguments, true),
        };
        self.depth -= 1;
        operand
    }

    fn chain(&mut self, first: &Expr, rest: &[(BinaryOp, Expr)]) -> Operand {
        let mut left = self.value(first);
        for (operator, right) in rest {
            let (kept, right) = self.operands(left, right);
            left = self.binary(*operator, kept, right);
        }
        left
    }

    /// Evaluates a right operand without losing the left one.
    fn operands(&mut self, left: Operand, right: &Expr) -> (Operand, Operand) {
        let left = if right.has_effects() { self.stable(left) } else { left };
        (left, self.value(right))
    }

    fn choice(&mut self, condition: &Expr, alternatives: [&Expr; 2]) -> Operand {
        let result = Operand::Value(self.new_value());
        let (then, otherwise, after) = (self.new_block(), self.new_block(), self.new_block());
        self.branch(condition, then, otherwise);
        self.start(then);
        for (alternative, next) in alternatives.into_iter().zip([otherwise, after]) {
            let value = self.value(alternative);
            self.apply(Operation::Move, value, result);
            self.jump(after, next);
        }
        result
    }

    fn assign(&mut self, assignment: &Assignment, wants_value: bool) -> Operand {
        let place = self.place(assignment.place);
        let (operator, value) = match (assignment.operator, &assignment.value) {
            // `x = x + y` is done in place, like `x += y`.
            (None, Expr::Chain(first, rest))
                if matches!(**first, Expr::Read(read) if read == assignment.place)
                    && let [(operator, right)] = &rest[..]
                    && operator.short_circuit().is_none()
                    && !right.has_effects() =>
            {
                (Some(*operator), right)
            }
            other => other,
        };
        let value = self.value(value);
        let result = if assignment.gives_old && wants_value { self.copy_of(place) } else { place };
        match operator {
            Some(operator) => self.update(operator, value, place),
            None => self.apply(Operation::Move, value, place),
        }
        result
    }

    /// Ends the present block with a jump to `yes` if the condition holds, and else to `no`.
    pub(super) fn branch(&mut self, condition: &Expr, yes: BlockId, no: BlockId) {
        self.depth += 1;
        match condition {
            Expr::Unary(UnaryOp::Not, inner) => self.branch(inner, no, yes),
            Expr::Chain(first, rest) if let Some(decisive) = rest[0].0.short_circuit() => {
                let mut operand = &**first;
                for (_, following) in rest {
                    let next = self.new_block();
                    let (if_true, if_false) = if decisive { (yes, next) } else { (next, no) };
                    self.branch(operand, if_true, if_false);
                    self.start(next);
                    operand = following;
                }
                self.branch(operand, yes, no);
            }
            Expr::Chain(first, rest)
                if let [before @ .., (operator, last)] = &rest[..]
                    && test_of(*operator).is_some() =>
            {
                let left = self.chain(first, before);
                let (left, right) = self.operands(left, last);
                self.branch_on(*operator, left, right, [yes, no]);
            }
            Expr::Call(callee, arguments)
                if let Some((function, result)) = self.formula(*callee) =>
            {
                self.in_copy(function, arguments, None, |lowering| {
                    lowering.branch(result, yes, no)
                });
            }
            _ => {
                let value = self.value(condition);
                self.branch_on(BinaryOp::NotEqual, value, Operand::Immediate(0), [yes, no]);
            }
        }
        self.depth -= 1;
    }

    pub(super) fn branch_on(
        &mut self,
        operator: BinaryOp,
        left: Operand,
        right: Operand,
        next: [BlockId; 2],
    ) {
        let end = match (left, right, test_of(operator)) {
            (Operand::Immediate(left), Operand::Immediate(right), _) => {
                End::Jump(next[usize::from(operator.apply(left, right) == 0)])
            }
            (_, _, test) => {
                let test = test.expect("only a comparison is branched on");
                End::Branch(self.compare(test, left, right), next)
            }
        };
        self.finish(end);
    }
}
