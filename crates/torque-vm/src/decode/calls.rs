//! Frames of arguments, and the calls and objects that take them.

use opsmith_torque::format::Instruction;
use opsmith_torque::isa::Opcode;

use super::Translator;
use crate::program::{Arguments, Call, Callee, Operation, Wanted};

impl Translator<'_> {
    pub(super) fn call_step(&mut self, instruction: Instruction) -> Operation {
        let operands = self.operands(instruction);
        match instruction.opcode {
            Opcode::PushFrame => {
                self.frames.push(0);
                Operation::SaveText
            }
            Opcode::Push => {
                *self.frames.last_mut().expect("frames balance") += 1;
                Operation::Argument(self.out.taken_text())
            }
            Opcode::CreateObject => Operation::CreateObject {
                arguments: self.close_frame(),
                parent: self.file.symbol(operands[0]),
                is_datablock: operands[1] != 0,
                target: self.steps[self.next - 1].partner,
            },
            _ => Operation::Call(Call {
                name: self.file.symbol(operands[0]),
                callee: match operands[2] {
                    0 => Callee::Function(self.file.symbol(operands[1])),
                    1 => Callee::Method,
                    _ => Callee::Parent,
                },
                arguments: self.close_frame(),
                wanted: self.wanted(),
                site: self.new_site(),
            }),
        }
    }

    /// Arguments that are all trees leave the register alone, so it need not be saved.
    fn close_frame(&mut self) -> Arguments {
        let count = self.frames.pop().expect("frames balance");
        let tail = self.out.tail();
        let are_trees = tail.len().checked_sub(count + 1).is_some_and(|start| {
            matches!(tail[start].operation, Operation::SaveText)
                && tail[start + 1..].iter().all(|built| {
                    matches!(built.operation, Operation::Argument(_)) && !built.shape.is_open
                })
        });
        if are_trees {
            self.out.built.remove(self.out.built.len() - count - 1);
        }
        Arguments { count, is_text_saved: !are_trees }
    }

    fn new_site(&mut self) -> usize {
        self.call_count += 1;
        self.call_count - 1
    }

    fn wanted(&mut self) -> Wanted {
        let conversions = [
            (Opcode::StrToNone, Wanted::Nothing),
            (Opcode::StrToFloat, Wanted::Float),
            (Opcode::StrToUint, Wanted::Uint),
        ];
        let found = conversions.into_iter().find(|&(opcode, _)| self.accept(&[opcode]));
        found.map_or(Wanted::Text, |(_, wanted)| wanted)
    }
}
