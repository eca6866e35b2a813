//! Instructions that only compute a value.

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
            TagToStr => Operation::SetText(Text::Tag(tables.string(operand).into())),
            FloatToStr => Operation::SetText(Text::FromFloat(self.out.float())),
            UintToStr => Operation::SetText(Text::FromUint(self.out.uint())),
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
            StrToFloat => Float::of_text(self.text(self.is_register_read(0))),
            UintToFloat => Float::of_uint(self.out.uint()),
            Neg => self.out.float().negated(),
            _ => Float::binary(arithmetic(opcode)?, self.out.float(), self.out.float()),
        })
    }

    fn uint_tree(&mut self, opcode: Opcode) -> Option<Uint> {
        if let Some(comparison) = comparison(opcode) {
            return Some(Uint::compare(comparison, self.out.float(), self.out.float()));
        }
        Some(match opcode {
            StrToUint => Uint::of_text(self.text(self.is_register_read(0))),
            FloatToUint => Uint::Truncated(self.out.float().into_code()),
            Not => self.out.uint().negated(),
            NotFloat => Uint::compare(Comparison::Equal, self.out.float(), Float::Constant(0.0)),
            OnesComplement => Uint::binary(Bitwise::Xor, self.out.uint(), Uint::Constant(u32::MAX)),
            _ => Uint::binary(bitwise(opcode)?, self.out.uint(), self.out.uint()),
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
        let comparison = Operation::PushUint(Uint::same_text(self.out.text(), self.out.held()));
        if !self.is_register_read(0) {
            return comparison;
        }
        let empty = Operation::SetText(Text::Constant(Value::EMPTY));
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

/// One flat list of parts, in which no literal needs printing as a float.
fn join(left: Text, right: Text) -> Text {
    let as_text = |part| match part {
        Text::Constant(value) if value.as_integer().is_none() => {
            Text::Constant(Value::from(&*value.bytes()))
        }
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
        CompareEqual => Comparison::Equal,
        CompareNotEqual => Comparison::NotEqual,
        CompareLess => Comparison::Less,
        CompareLessEqual => Comparison::LessOrEqual,
        CompareGreater => Comparison::Greater,
        CompareGreaterEqual => Comparison::GreaterOrEqual,
        _ => return None,
    })
}
