//! Instructions that only compute a value.

use std::cell::Cell;

use opsmith_torque::format::Instruction;
use opsmith_torque::isa::Opcode::{self, *};

use super::Translator;
use crate::program::{Arithmetic, Bitwise, Comparison, Float, Operation, Text, Uint};
use crate::value::Value;

impl Translator<'_> {
    /// The operation for an instruction; `None` for one that belongs to a variable or a field.
    pub(super) fn tree_step(&mut self, instruction: Instruction) -> Option<Operation> {
        let opcode = instruction.opcode;
        let operand = self.operands(instruction).first().copied().unwrap_or_default();
        let tables = self.file.dso.tables(instruction.scope);
        Some(match opcode {
            LoadUint => Operation::PushUint(Uint::Constant(operand)),
            LoadFloat => Operation::PushFloat(Float::Constant(tables.floats[operand as usize])),
            LoadStr => {
                Operation::SetText(Text::Constant(Value::of_literal(tables.string(operand))))
            }
            LoadIdent => {
                let name = self.file.symbol(operand);
                Operation::SetText(Text::Constant(self.file.names.value(name)))
            }
            TagToStr => {
                let tag = (tables.string(operand).to_vec(), Cell::new(0));
                Operation::SetText(Text::Tag(Box::new(tag)))
            }
            FloatToStr => Operation::SetText(Text::FromFloat(Box::new(self.out.float()))),
            UintToStr => Operation::SetText(Text::FromUint(Box::new(self.out.uint()))),
            FloatToNone => Operation::DropFloat(self.out.float()),
            UintToNone => Operation::DropUint(self.out.uint()),
            Advance | AdvanceNul => Operation::Hold(self.out.taken_text()),
            AdvanceComma | AdvanceAppend => {
                let byte = if opcode == AdvanceComma { b'_' } else { operand as u8 };
                let left = self.out.taken_text();
                Operation::Hold(join(left, Text::Constant([byte][..].into())))
            }
            Rewind => self.rewind(),
            TerminateRewind => Operation::SetText(self.out.open(Text::Pop)),
            CompareStr => self.compare_texts(),
            _ => match self.float_tree(opcode) {
                Some(tree) => Operation::PushFloat(tree),
                None => Operation::PushUint(self.uint_tree(opcode)?),
            },
        })
    }

    fn float_tree(&mut self, opcode: Opcode) -> Option<Float> {
        Some(match opcode {
            StrToFloat => Float::FromText(Box::new(self.text(self.is_register_read(0)))),
            UintToFloat => Float::FromUint(Box::new(self.out.uint())),
            Neg => match self.out.float() {
                Float::Constant(value) => Float::Constant(-value),
                operand => Float::Negate(Box::new(operand)),
            },
            _ => Float::Binary(arithmetic(opcode)?, Box::new([self.out.float(), self.out.float()])),
        })
    }

    fn uint_tree(&mut self, opcode: Opcode) -> Option<Uint> {
        if let Some(comparison) = comparison(opcode) {
            return Some(Uint::Compare(comparison, Box::new([self.out.float(), self.out.float()])));
        }
        Some(match opcode {
            StrToUint => Uint::FromText(Box::new(self.text(self.is_register_read(0)))),
            FloatToUint => Uint::FromFloat(Box::new(self.out.float())),
            Not => Uint::Not(Box::new(self.out.uint())),
            NotFloat => {
                Uint::Compare(Comparison::EQUAL, Box::new([self.out.float(), Float::Constant(0.0)]))
            }
            OnesComplement => {
                Uint::Binary(Bitwise::Xor, Box::new([self.out.uint(), Uint::Constant(u32::MAX)]))
            }
            _ => Uint::Binary(bitwise(opcode)?, Box::new([self.out.uint(), self.out.uint()])),
        })
    }

    fn rewind(&mut self) -> Operation {
        match self.out.tail() {
            [.., left, right]
                if matches!(left.operation, Operation::Hold(_))
                    && matches!(right.operation, Operation::SetText(_))
                    && !right.shape.is_open
                    && self.out.can_take(2) =>
            {
                let (right, left) = (self.out.text(), self.out.held());
                Operation::SetText(join(left, right))
            }
            _ => Operation::Rejoin,
        }
    }

    fn compare_texts(&mut self) -> Operation {
        let texts = Box::new([self.out.text(), self.out.held()]);
        let comparison = Operation::PushUint(Uint::SameText(texts));
        if !self.is_register_read(0) {
            return comparison;
        }
        let empty = Operation::SetText(Text::Constant(Value::Empty));
        // Emptying the register first lets the comparison go on to be part of a larger tree.
        if self.out.shape.is_open {
            self.out.emit(comparison);
            return empty;
        }
        let shape = std::mem::take(&mut self.out.shape);
        self.out.emit(empty);
        self.out.shape = shape;
        comparison
    }
}

/// One flat list of parts, in which literals stay text.
fn join(left: Text, right: Text) -> Text {
    let as_text = |part| match part {
        Text::Constant(value) => Text::Constant(Value::from(&*value.bytes())),
        other => other,
    };
    let mut parts = match left {
        Text::Join(parts) => parts,
        left => vec![as_text(left)],
    };
    match right {
        Text::Join(more) => parts.extend(more),
        right => parts.push(as_text(right)),
    }
    Text::Join(parts)
}

pub fn arithmetic(opcode: Opcode) -> Option<Arithmetic> {
    Some(match opcode {
        Add => Arithmetic::Add,
        Sub => Arithmetic::Subtract,
        Mul => Arithmetic::Multiply,
        Div => Arithmetic::Divide,
        _ => return None,
    })
}

pub fn bitwise(opcode: Opcode) -> Option<Bitwise> {
    Some(match opcode {
        Mod => Bitwise::Remainder,
        BitAnd => Bitwise::And,
        BitOr => Bitwise::Or,
        Xor => Bitwise::Xor,
        ShiftLeft => Bitwise::ShiftLeft,
        ShiftRight => Bitwise::ShiftRight,
        And => Bitwise::BothTrue,
        Or => Bitwise::AnyTrue,
        _ => return None,
    })
}

fn comparison(opcode: Opcode) -> Option<Comparison> {
    Some(match opcode {
        CompareEqual => Comparison::EQUAL,
        CompareNotEqual => Comparison::NOT_EQUAL,
        CompareLess => Comparison::LESS,
        CompareLessEqual => Comparison::LESS_OR_EQUAL,
        CompareGreater => Comparison::GREATER,
        CompareGreaterEqual => Comparison::GREATER_OR_EQUAL,
        _ => return None,
    })
}
