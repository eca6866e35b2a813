//! The values of trees. The commonest leaves are handled where they are used, with no call.

use std::cell::Cell;

use opsmith_base::Diagnostic;
use opsmith_torque::number::truncate;

use crate::Machine;
use crate::program::{Arithmetic, Bitwise, Float, Place, Text, Uint};
use crate::tags::tag_value;
use crate::value::{MAX_TEXT_BYTES, Value};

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

impl Machine {
    #[inline(always)]
    pub(super) fn local(&self, slot: u32) -> &Value {
        &self.stack[self.base + slot as usize]
    }

    #[inline(always)]
    pub(super) fn float(&mut self, tree: &Float) -> f64 {
        if let Float::Local(slot) = tree {
            self.local(*slot).float().into()
        } else if let Float::Constant(value) = tree {
            *value
        } else if let Float::Binary(operator, operands) = tree {
            self.arithmetic(*operator, operands)
        } else {
            self.other_float(tree)
        }
    }

    #[inline(never)]
    fn arithmetic(&mut self, operator: Arithmetic, [left, right]: &[Float; 2]) -> f64 {
        operator.apply(self.float(left), self.float(right))
    }

    #[inline(never)]
    fn other_float(&mut self, tree: &Float) -> f64 {
        match tree {
            Float::Pop => self.floats.pop().unwrap_or_default(),
            Float::Read(place) => self.read(place).float().into(),
            Float::FromText(text) => self.text(text).float().into(),
            Float::FromUint(uint) => self.uint(uint).into(),
            Float::Negate(operand) => -self.float(operand),
            Float::Constant(_) | Float::Local(_) | Float::Binary(..) => self.float(tree),
        }
    }

    /// An integer that is most often a comparison.
    #[inline(always)]
    pub(super) fn test(&mut self, tree: &Uint) -> u32 {
        match tree {
            Uint::Compare(comparison, operands) => {
                comparison.holds(self.float(&operands[0]), self.float(&operands[1])).into()
            }
            _ => self.other_uint(tree),
        }
    }

    #[inline(always)]
    pub(super) fn uint(&mut self, tree: &Uint) -> u32 {
        if let Uint::Constant(value) = tree {
            *value
        } else if let Uint::Local(slot) = tree {
            self.local(*slot).variable_uint()
        } else if let Uint::FromFloat(float) = tree {
            truncate(self.float(float))
        } else {
            self.other_uint(tree)
        }
    }

    #[inline(never)]
    fn other_uint(&mut self, tree: &Uint) -> u32 {
        match tree {
            Uint::Binary(operator, operands) => {
                let (left, right) = (self.uint(&operands[0]), self.uint(&operands[1]));
                self.bitwise(*operator, left, right)
            }
            Uint::Compare(..) => self.test(tree),
            Uint::Either(when, operands) => match self.other_uint(&operands[0]) {
                left if (left != 0) == *when => left,
                _ => self.other_uint(&operands[1]),
            },
            Uint::Not(operand) => (self.other_uint(operand) == 0).into(),
            Uint::Pop => self.uints.pop().unwrap_or_default(),
            Uint::Read(place) => self.read_uint(place),
            Uint::FromText(text) => self.integer_of(text),
            Uint::SameText(texts) => self.is_same_text(texts).into(),
            Uint::Constant(_) | Uint::Local(_) | Uint::FromFloat(_) => self.uint(tree),
        }
    }

    #[inline(never)]
    fn read_uint(&mut self, place: &Place) -> u32 {
        place.uint_of(self.read(place))
    }

    #[inline(never)]
    fn integer_of(&mut self, text: &Text) -> u32 {
        self.text(text).integer() as u32
    }

    #[inline(never)]
    fn is_same_text(&mut self, texts: &[Text; 2]) -> bool {
        if let [Text::Constant(constant @ (Value::Short(..) | Value::Empty)), Text::Local(slot)] =
            texts
        {
            return self.local(*slot).is_same_text(constant);
        }
        let (left, right) = (self.text(&texts[0]), self.text(&texts[1]));
        self.budget.charge_bytes(left.long_length().min(right.long_length()));
        left.is_same_text(&right)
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
        self.budget
            .fail(Diagnostic::error("zero-divisor", "a remainder by zero would crash the game"));
        0
    }

    #[inline(always)]
    pub(super) fn text(&mut self, tree: &Text) -> Value {
        if let Text::Local(slot) = tree {
            self.local(*slot).loaded()
        } else if let Text::FromFloat(float) = tree {
            Value::of_float(self.float(float))
        } else {
            self.other_text(tree)
        }
    }

    #[inline(always)]
    pub(super) fn push_text(&mut self, tree: &Text) {
        let value = self.text(tree);
        self.stack.push(value);
    }

    #[inline(never)]
    fn other_text(&mut self, tree: &Text) -> Value {
        match tree {
            Text::Constant(value) => value.clone(),
            Text::Register => self.register.clone(),
            Text::Take if self.is_left_over => Value::Empty,
            Text::Take => std::mem::take(&mut self.register),
            Text::Pop => self.stack.pop().unwrap_or_default(),
            Text::Read(place) => self.read(place).loaded(),
            Text::FromUint(uint) => Value::Integer(self.other_uint(uint) as i32),
            Text::Join(_) => {
                let start = self.scratch.len();
                self.append(tree);
                self.take_scratch(start)
            }
            Text::Tag(tag) => self.tag(&tag.0, &tag.1),
            Text::Local(_) | Text::FromFloat(_) => self.text(tree),
        }
    }

    fn tag(&mut self, text: &[u8], number: &Cell<u32>) -> Value {
        if number.get() == 0 {
            number.set(self.tags.add(text));
        }
        tag_value(number.get())
    }

    /// Appends a tree's text to the scratch buffer.
    pub(super) fn append(&mut self, tree: &Text) {
        let parts = if let Text::Join(parts) = tree { parts } else { std::slice::from_ref(tree) };
        for part in parts {
            match part {
                Text::Constant(value) => value.append_to(&mut self.scratch),
                Text::Local(slot) => {
                    self.stack[self.base + *slot as usize].append_to(&mut self.scratch)
                }
                _ => self.text(part).append_to(&mut self.scratch),
            }
            if self.scratch.len() > MAX_TEXT_BYTES {
                return self.budget.fail_for_length();
            }
        }
    }

    /// Cuts the scratch buffer back to `start`, and gives what lay beyond.
    #[inline]
    fn take_scratch(&mut self, start: usize) -> Value {
        let value = Value::from(&self.scratch[start..]);
        self.budget.charge_bytes(value.long_length());
        self.scratch.truncate(start);
        value
    }

    #[inline(never)]
    pub(super) fn rejoin(&mut self) {
        let start = self.scratch.len();
        self.stack.pop().unwrap_or_default().append_to(&mut self.scratch);
        self.append(&Text::Register);
        let joined = self.take_scratch(start);
        self.set_register(joined);
    }

    #[inline(never)]
    pub(super) fn exchange(&mut self) {
        if let Some(held) = self.stack.last_mut() {
            std::mem::swap(held, &mut self.register);
        }
        self.is_left_over = false;
    }
}
