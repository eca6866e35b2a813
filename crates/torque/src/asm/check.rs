//! Checks assembled code: it must load, and should keep the machine's stacks in balance.

use opsmith_base::Diagnostic;

use crate::format::{Code, Dso, Instruction};
use crate::isa::{Opcode, STACKS};

/// How many items each of the [`STACKS`] holds.
type Depths = [u32; STACKS.len()];

/// Each problem, with the address that it is at.
pub(super) fn problems(dso: &Dso) -> Vec<(u32, Diagnostic)> {
    match dso.decode() {
        Ok(code) => imbalances(&code),
        Err(fault) => vec![(fault.address, Diagnostic::error("listing", fault.cause))],
    }
}

/// Follows every path. A path ends at its first problem, since the rest would only repeat it.
fn imbalances(code: &Code) -> Vec<(u32, Diagnostic)> {
    let mut problems = Vec::new();
    let mut seen: Vec<Option<Depths>> = vec![None; code.instructions.len()];
    let mut paths = vec![(0, Depths::default())];
    while let Some((index, before)) = paths.pop() {
        let instruction = code.instructions[index];
        let outcome = match seen[index].replace(before) {
            Some(earlier) if earlier == before => continue,
            Some(_) => Err("paths meet here with stacks of different depths".to_owned()),
            None => depths_after(code, instruction, before),
        };
        let after = match outcome {
            Ok(after) => after,
            Err(message) => {
                problems
                    .push((instruction.address, Diagnostic::warning("unbalanced-stack", message)));
                continue;
            }
        };
        if let Some(target) = code.jump_target(instruction) {
            let keeps = matches!(instruction.opcode, Opcode::JumpIfKeep | Opcode::JumpIfNotKeep);
            paths.push((code.index_of(target), if keeps { before } else { after }));
        }
        if !matches!(instruction.opcode, Opcode::Jump | Opcode::Return | Opcode::Invalid) {
            paths.push((index + 1, after));
        }
    }
    problems
}

fn depths_after(
    code: &Code,
    instruction: Instruction,
    mut depths: Depths,
) -> Result<Depths, String> {
    let mut effect = instruction.opcode.info().effect;
    match (instruction.opcode, code.operands(instruction)) {
        (Opcode::AddObject, [0]) => effect.puts[0] += 1,
        (Opcode::EndObject, [0]) => effect.puts[0] -= 1,
        _ => {}
    }
    for (stack, depth) in depths.iter_mut().enumerate() {
        let Some(left) = depth.checked_sub(effect.takes[stack].into()) else {
            return Err(format!("this takes more from the {} stack than it holds", STACKS[stack]));
        };
        if instruction.opcode == Opcode::Return && left > 0 {
            return Err(format!("this leaves something on the {} stack", STACKS[stack]));
        }
        *depth = left + u32::from(effect.puts[stack]);
    }
    Ok(depths)
}
