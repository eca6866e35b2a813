//! The values of trees that give text.

use crate::Machine;
use crate::program::Text;
use crate::tags::tag_value;
use crate::value::{MAX_TEXT_BYTES, Value};

impl Machine {
    #[inline(always)]
    pub(super) fn text(&mut self, tree: &Text) -> Value {
        if let Text::Local(slot) = tree {
            self.local(*slot).loaded()
        } else if let Text::FromFloat(float) = tree {
            Value::of_float(self.float(float))
        } else if let Text::Constant(value) = tree {
            value.clone()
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
            Text::Register => self.register.clone(),
            Text::Take if self.is_left_over => Value::EMPTY,
            Text::Take => std::mem::take(&mut self.register),
            Text::Pop => self.stack.pop().unwrap_or_default(),
            Text::Read(place) => self.read(place).loaded(),
            Text::FromUint(uint) => Value::of_integer(self.uint(uint) as i32),
            Text::Join(_) => {
                let start = self.scratch.len();
                self.append(tree);
                self.take_scratch(start)
            }
            Text::Tag(text) => tag_value(self.tags.add(&text.bytes())),
            Text::Constant(_) | Text::Local(_) | Text::FromFloat(_) => self.text(tree),
        }
    }

    /// A long text grows where it is, so that building one takes linear time.
    #[inline(never)]
    pub(super) fn append_to_local(&mut self, slot: u32, more: &Text) {
        let start = self.scratch.len();
        self.append(more);
        let (local, more) = (&mut self.stack[self.base + slot as usize], &self.scratch[start..]);
        if local.long_length() + more.len() > MAX_TEXT_BYTES {
            self.budget.fail_for_length();
        } else if local.extend_in_place(more) {
            self.budget.charge_bytes(more.len());
        } else {
            *local = Value::of_parts(&[&local.bytes(), more]);
            self.budget.charge_bytes(local.long_length());
        }
        self.scratch.truncate(start);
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
