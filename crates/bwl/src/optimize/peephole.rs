//! Improves short runs of instructions.

use super::{Change, ChangeKind};
use crate::compile::Compiled;
use crate::isa::Opcode;
use crate::program::Instruction;

/// Improves the tests and jumps of freshly generated code.
pub(crate) fn tidy(mut compiled: Compiled) -> Compiled {
    let keep = simplify_tests(&mut compiled);
    retain(&mut compiled, &keep);
    thread_jumps(&mut compiled);
    compiled.changes.sort_by_key(|change| change.span);
    compiled
}

/// Rewrites each `JZ` that can be cheaper, and tells which instructions are still needed.
fn simplify_tests(Compiled { program, spans, changes }: &mut Compiled) -> Vec<bool> {
    let code = &mut program.code;
    let mut keep = vec![true; code.len()];
    for test in 1..code.len() {
        if code[test].opcode != Opcode::Jz {
            continue;
        }
        let kind = if code[test - 1].opcode == Opcode::Not {
            code[test].opcode = Opcode::Jnz;
            ChangeKind::InvertedJump
        } else if is_endless_loop(code, test) {
            keep[test] = false;
            ChangeKind::DecidedCondition
        } else {
            continue;
        };
        keep[test - 1] = false;
        changes.push(Change { kind, span: spans[test] });
    }
    keep
}

/// Whether the `JZ` at `test` is that of a `WHILE TRUE`.
fn is_endless_loop(code: &[Instruction], test: usize) -> bool {
    let (condition, last) = (code[test - 1], code[code[test].index() - 1]);
    let is_true = condition.opcode == Opcode::Push && condition.number() != 0.0;
    is_true && last.opcode == Opcode::Jmp && last.index() == test - 1
}

/// Removes instructions. A jump to a removed one goes to the next that stays.
fn retain(Compiled { program, spans, .. }: &mut Compiled, keep: &[bool]) {
    let mut new_addresses = Vec::with_capacity(keep.len());
    let mut length = 0;
    for (address, &stays) in keep.iter().enumerate() {
        new_addresses.push(length as u64);
        (program.code[length], spans[length]) = (program.code[address], spans[address]);
        length += usize::from(stays);
    }
    program.code.truncate(length);
    spans.truncate(length);
    for instruction in &mut program.code {
        if let Some(target) = instruction.target() {
            instruction.operand = new_addresses[target];
        }
    }
}

/// Goes backwards, so that the jump at a target has already been given its final destination.
fn thread_jumps(Compiled { program, spans, changes }: &mut Compiled) {
    let code = &mut program.code;
    for address in (0..code.len()).rev() {
        let jump = code[address];
        if jump.opcode != Opcode::Jmp || jump.index() <= address {
            continue;
        }
        let next = code[jump.index()];
        if next.opcode == Opcode::Jmp && next.operand != jump.operand {
            code[address].operand = next.operand;
            changes.push(Change { kind: ChangeKind::ThreadedJump, span: spans[address] });
        }
    }
}
