//! Chooses the steps for each operator, with cheaper ones for constant operands.

use super::Lowering;
use crate::compile::ir::Operand::{self, Immediate};
use crate::compile::ir::{Helper, Operation, Target, Usage};
use crate::isa::Branch;
use crate::operator::{BinaryOp, SHIFT_COUNT_MASK, UnaryOp};

/// The test that a comparison makes; `None` for other operators.
pub(super) fn test_of(operator: BinaryOp) -> Option<Branch> {
    match operator {
        BinaryOp::Equal => Some(Branch::Equal),
        BinaryOp::NotEqual => Some(Branch::NotEqual),
        BinaryOp::Less => Some(Branch::Less),
        BinaryOp::LessOrEqual => Some(Branch::LessOrEqual),
        BinaryOp::Greater => Some(Branch::Greater),
        BinaryOp::GreaterOrEqual => Some(Branch::GreaterOrEqual),
        _ => None,
    }
}

/// The step that does an operator in place, if one does it for every right operand.
fn operation_of(operator: BinaryOp) -> Option<Operation> {
    match operator {
        BinaryOp::Add => Some(Operation::Add),
        BinaryOp::Subtract => Some(Operation::Subtract),
        BinaryOp::Multiply => Some(Operation::Multiply),
        BinaryOp::BitAnd => Some(Operation::And),
        BinaryOp::BitOr => Some(Operation::Or),
        BinaryOp::BitXor => Some(Operation::Xor),
        BinaryOp::ShiftLeft => Some(Operation::ShiftLeft),
        BinaryOp::ShiftRight => Some(Operation::ShiftRight),
        _ => None,
    }
}

/// The result of `left OPERATOR constant`, where that takes no step.
fn without_work(operator: BinaryOp, left: Operand, constant: i32) -> Option<Operand> {
    use BinaryOp::{Add, BitAnd, BitOr, BitXor, Divide, Multiply, Remainder, Subtract};
    match (operator, constant) {
        _ if let Immediate(left) = left => Some(Immediate(operator.apply(left, constant))),
        (Add | Subtract | BitOr | BitXor | Remainder, 0)
        | (Multiply | Divide, 1)
        | (BitAnd, -1) => Some(left),
        (BinaryOp::ShiftLeft | BinaryOp::ShiftRight, _) if constant & SHIFT_COUNT_MASK == 0 => {
            Some(left)
        }
        (Multiply | Divide | BitAnd, 0) | (Remainder, 1 | -1) => Some(Immediate(0)),
        _ => None,
    }
}

impl Lowering<'_> {
    pub(super) fn unary(&mut self, operator: UnaryOp, operand: Operand) -> Operand {
        let operation = match (operator, operand) {
            (_, Immediate(value)) => return Immediate(operator.apply(value)),
            (UnaryOp::Plus, _) => return operand,
            (UnaryOp::Not, _) => return self.binary(BinaryOp::Equal, operand, Immediate(0)),
            (UnaryOp::Negate, _) => Operation::Negate,
            (UnaryOp::Complement, _) => Operation::Complement,
        };
        let result = self.owned(operand);
        self.apply(operation, Operand::None, result);
        result
    }

    /// Any operator but `&&` and `||`.
    pub(super) fn binary(
        &mut self,
        operator: BinaryOp,
        mut left: Operand,
        mut right: Operand,
    ) -> Operand {
        use BinaryOp::{Add, BitAnd, BitOr, BitXor, Multiply};
        let is_temporary = |operand| self.usage(operand) == Some(Usage::Temporary);
        let better_swapped =
            matches!(left, Immediate(_)) || (is_temporary(right) && !is_temporary(left));
        if better_swapped && matches!(operator, Add | Multiply | BitAnd | BitOr | BitXor) {
            std::mem::swap(&mut left, &mut right);
        }
        if let Immediate(constant) = right
            && let Some(result) = without_work(operator, left, constant)
        {
            return result;
        }
        if let Some(test) = test_of(operator) {
            let test = self.compare(test, left, right);
            let result = Operand::Value(self.new_value());
            self.apply(Operation::Set(test), Operand::None, result);
            return result;
        }
        match (operation_of(operator), right) {
            (_, Immediate(constant)) => {
                let result = self.owned(left);
                self.update_by_constant(operator, constant, result);
                result
            }
            (Some(operation), _) => {
                let result = self.owned(left);
                self.apply(operation, right, result);
                result
            }
            (None, _) => {
                let helper =
                    if operator == BinaryOp::Divide { Helper::Divide } else { Helper::Remainder };
                self.call_target(Target::Helper(helper), &[left, right], true)
            }
        }
    }

    /// `place = place OPERATOR right`, in place where the 68030 can do that.
    pub(super) fn update(&mut self, operator: BinaryOp, right: Operand, place: Operand) {
        match (operation_of(operator), right) {
            (Some(_), Immediate(constant)) if without_work(operator, place, constant).is_none() => {
                self.update_by_constant(operator, constant, place);
            }
            (Some(operation), Operand::Value(_) | Operand::Instance(_)) => {
                self.apply(operation, right, place)
            }
            _ => {
                let result = self.binary(operator, place, right);
                self.apply(Operation::Move, result, place);
            }
        }
    }

    fn update_by_constant(&mut self, operator: BinaryOp, constant: i32, place: Operand) {
        let is_power = constant > 1 && constant.count_ones() == 1;
        let bits = Immediate(constant.trailing_zeros() as i32);
        match (operator, operation_of(operator)) {
            (BinaryOp::Multiply | BinaryOp::Divide, _) if constant == -1 => {
                self.apply(Operation::Negate, Operand::None, place);
            }
            (BinaryOp::Multiply, _) if is_power => self.apply(Operation::ShiftLeft, bits, place),
            (BinaryOp::Divide, _) if is_power => {
                // A shift rounds down, and a quotient rounds towards zero.
                self.if_negative(place, &[(Operation::Add, constant - 1)]);
                self.apply(Operation::ShiftRight, bits, place);
            }
            (BinaryOp::Remainder, _) if is_power => {
                self.apply(Operation::And, Immediate(i32::MIN | (constant - 1)), place);
                let extend_sign =
                    [(Operation::Subtract, 1), (Operation::Or, -constant), (Operation::Add, 1)];
                self.if_negative(place, &extend_sign);
            }
            (_, Some(operation @ (Operation::ShiftLeft | Operation::ShiftRight))) => {
                self.apply(operation, Immediate(constant & SHIFT_COUNT_MASK), place);
            }
            (_, Some(operation)) => self.apply(operation, Immediate(constant), place),
            (BinaryOp::Divide, None) => self.apply(Operation::Divide, Immediate(constant), place),
            (_, None) => self.apply(Operation::Remainder, Immediate(constant), place),
        }
    }

    fn if_negative(&mut self, place: Operand, steps: &[(Operation, i32)]) {
        let (negative, after) = (self.new_block(), self.new_block());
        self.branch_on(BinaryOp::Less, place, Immediate(0), [negative, after]);
        self.start(negative);
        for &(operation, constant) in steps {
            self.apply(operation, Immediate(constant), place);
        }
        self.jump(after, after);
    }

    /// Compares two operands, of which at most one is a constant. Gives the test to make.
    pub(super) fn compare(&mut self, test: Branch, left: Operand, right: Operand) -> Branch {
        let (test, left, right) = match (left, right) {
            (Immediate(_), _) | (Operand::Instance(_), Operand::Value(_)) => {
                (test.mirrored(), right, left)
            }
            _ => (test, left, right),
        };
        // A comparison with 0 is the shortest.
        let (test, right) = match (test, right) {
            (Branch::Less, Immediate(1)) => (Branch::LessOrEqual, Immediate(0)),
            (Branch::GreaterOrEqual, Immediate(1)) => (Branch::Greater, Immediate(0)),
            other => other,
        };
        self.apply(Operation::Compare(test), right, left);
        test
    }
}
