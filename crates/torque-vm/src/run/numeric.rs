//! Trees that give numbers. Each node is a closure made for its operator and for the kinds of its
//! operands, so that running it decides nothing. Of two operands the left is evaluated first.

use opsmith_base::Diagnostic;

use crate::Machine;
use crate::number::to_uint;
use crate::program::{Arithmetic, Bitwise, Code, Comparison, Float, Place, Text, Uint};

/// Expands `$body` for each kind of float operand, with `$get` a closure that gives its value.
macro_rules! with_float {
    ($get:ident = $tree:expr => $body:expr) => {
        match $tree {
            Float::Constant(value) => {
                let $get = move |_: &mut Machine| value;
                $body
            }
            Float::Local(slot) => {
                let $get = move |machine: &mut Machine| machine.local(slot).number();
                $body
            }
            Float::Computed(code) => {
                let $get = move |machine: &mut Machine| code(machine);
                $body
            }
        }
    };
}

fn code<T>(compute: impl Fn(&mut Machine) -> T + 'static) -> Code<T> {
    Box::new(compute)
}

fn of_floats<T>(left: Float, right: Float, apply: impl Fn(f64, f64) -> T + 'static) -> Code<T> {
    with_float!(left = left => with_float!(right = right => {
        code(move |machine| apply(left(machine), right(machine)))
    }))
}

fn of_uints(left: Uint, right: Uint, operator: impl Fn() -> Bitwise + 'static) -> Code<u32> {
    match (left, right) {
        (Uint::Local(slot), Uint::Constant(right)) => code(move |machine| {
            machine.bitwise(operator(), machine.local(slot).variable_uint(), right)
        }),
        (Uint::Truncated(left), Uint::Constant(right)) => code(move |machine| {
            let left = to_uint(left(machine));
            machine.bitwise(operator(), left, right)
        }),
        (left, right) => code(move |machine| {
            let (left, right) = (machine.uint(&left), machine.uint(&right));
            machine.bitwise(operator(), left, right)
        }),
    }
}

/// Two multiplications are quicker than a division: the first gives the fractional part of the
/// quotient, and the second scales it.
fn remainder_by(left: Uint, divisor: u32) -> Code<u32> {
    let inverse = (u64::MAX / u64::from(divisor)).wrapping_add(1);
    let remainder = move |left: u32| {
        ((u128::from(inverse.wrapping_mul(left.into())) * u128::from(divisor)) >> u64::BITS) as u32
    };
    match left {
        Uint::Local(slot) => code(move |machine| remainder(machine.local(slot).variable_uint())),
        Uint::Truncated(left) => code(move |machine| remainder(to_uint(left(machine)))),
        left => code(move |machine| remainder(machine.uint(&left))),
    }
}

impl Arithmetic {
    #[inline(always)]
    pub(super) fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
        }
    }
}

impl Float {
    /// Takes the top of the float stack.
    pub(crate) fn pop() -> Self {
        Self::Computed(code(|machine| machine.floats.pop().unwrap_or_default()))
    }

    pub(crate) fn read(place: Place) -> Self {
        Self::Computed(match place {
            Place::Global(name) => code(move |machine| machine.global_value(name).number()),
            _ => code(move |machine| machine.read(&place).number()),
        })
    }

    pub(crate) fn of_text(text: Text) -> Self {
        Self::Computed(code(move |machine| machine.text(&text).number()))
    }

    pub(crate) fn of_uint(uint: Uint) -> Self {
        Self::Computed(code(move |machine| machine.uint(&uint).into()))
    }

    pub(crate) fn negated(self) -> Self {
        match self {
            Self::Constant(value) => Self::Constant(-value),
            _ => Self::Computed(code(move |machine| -machine.float(&self))),
        }
    }

    pub(crate) fn binary(operator: Arithmetic, left: Self, right: Self) -> Self {
        use Arithmetic::*;
        Self::Computed(match operator {
            Add => of_floats(left, right, |left, right| Add.apply(left, right)),
            Subtract => of_floats(left, right, |left, right| Subtract.apply(left, right)),
            Multiply => of_floats(left, right, |left, right| Multiply.apply(left, right)),
            Divide => of_floats(left, right, |left, right| Divide.apply(left, right)),
        })
    }

    pub(crate) fn into_code(self) -> Code<f64> {
        match self {
            Self::Computed(code) => code,
            _ => code(move |machine| machine.float(&self)),
        }
    }
}

impl Uint {
    /// Takes the top of the integer stack.
    pub(crate) fn pop() -> Self {
        Self::Computed(code(|machine| machine.uints.pop().unwrap_or_default()))
    }

    pub(crate) fn read(place: Place) -> Self {
        Self::Computed(code(move |machine| place.uint_of(machine.read(&place))))
    }

    pub(crate) fn of_text(text: Text) -> Self {
        Self::Computed(code(move |machine| machine.text(&text).integer() as u32))
    }

    pub(crate) fn negated(self) -> Self {
        Self::Computed(code(move |machine| (machine.uint(&self) == 0).into()))
    }

    pub(crate) fn binary(operator: Bitwise, left: Self, right: Self) -> Self {
        if let (Bitwise::Remainder, &Self::Constant(divisor @ 1..)) = (operator, &right) {
            return Self::Computed(remainder_by(left, divisor));
        }
        Self::Computed(match operator {
            Bitwise::And => of_uints(left, right, || Bitwise::And),
            _ => of_uints(left, right, move || operator),
        })
    }

    pub(crate) fn compare(comparison: Comparison, left: Float, right: Float) -> Self {
        Self::Computed(match comparison {
            Comparison::Equal => of_floats(left, right, |left, right| (left == right).into()),
            Comparison::NotEqual => of_floats(left, right, |left, right| (left != right).into()),
            Comparison::Less => of_floats(left, right, |left, right| (left < right).into()),
            Comparison::LessOrEqual => of_floats(left, right, |left, right| (left <= right).into()),
            Comparison::Greater => of_floats(left, right, |left, right| (left > right).into()),
            Comparison::GreaterOrEqual => {
                of_floats(left, right, |left, right| (left >= right).into())
            }
        })
    }

    pub(crate) fn same_text(one: Text, other: Text) -> Self {
        Self::Computed(match (one, other) {
            (Text::Constant(literal), Text::Local(slot)) if literal.long_length() == 0 => {
                code(move |machine| machine.local(slot).is_same_text(&literal).into())
            }
            (one, other) => code(move |machine| {
                let (one, other) = (machine.text(&one), machine.text(&other));
                machine.budget.charge_bytes(one.long_length().min(other.long_length()));
                one.is_same_text(&other).into()
            }),
        })
    }

    /// `&&` or `||`: the left operand if its truth is `when`, else the right.
    pub(crate) fn either(when: bool, left: Self, right: Self) -> Self {
        Self::Computed(code(move |machine| match machine.uint(&left) {
            left if (left != 0) == when => left,
            _ => machine.uint(&right),
        }))
    }
}

impl Machine {
    #[inline(always)]
    pub(super) fn float(&mut self, tree: &Float) -> f64 {
        match tree {
            Float::Computed(code) => code(self),
            Float::Local(slot) => self.local(*slot).number(),
            Float::Constant(value) => *value,
        }
    }

    #[inline(always)]
    pub(super) fn uint(&mut self, tree: &Uint) -> u32 {
        if let Uint::Computed(code) = tree { code(self) } else { self.other_uint(tree) }
    }

    #[inline(never)]
    fn other_uint(&mut self, tree: &Uint) -> u32 {
        match tree {
            Uint::Constant(value) => *value,
            Uint::Local(slot) => self.local(*slot).variable_uint(),
            Uint::Truncated(code) => to_uint(code(self)),
            Uint::Computed(code) => code(self),
        }
    }

    #[inline(always)]
    pub(super) fn bitwise(&mut self, operator: Bitwise, left: u32, right: u32) -> u32 {
        match operator {
            Bitwise::Remainder => left.checked_rem(right).unwrap_or_else(|| self.fail_for_zero()),
            Bitwise::And => left & right,
            Bitwise::Or => left | right,
            Bitwise::Xor => left ^ right,
            Bitwise::ShiftLeft => left.wrapping_shl(right),
            Bitwise::ShiftRight => left.wrapping_shr(right),
            Bitwise::BothTrue => (left != 0 && right != 0).into(),
            Bitwise::AnyTrue => (left != 0 || right != 0).into(),
        }
    }

    #[cold]
    #[inline(never)]
    fn fail_for_zero(&mut self) -> u32 {
        let message = "a remainder by zero would crash the game";
        self.budget.fail(Diagnostic::error("zero-divisor", message));
        0
    }
}
