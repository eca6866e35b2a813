//! What the translation needs to know about the paths through one function.

use opsmith_torque::format::{Code, Instruction};
use opsmith_torque::isa::Opcode;

use super::Malformed;

/// How many instructions a search for a use of the string register looks at.
const SEARCH_LENGTH: usize = 64;

/// An instruction, and where it leads.
#[derive(Clone, Copy)]
pub struct Step {
    pub instruction: Instruction,
    /// The index of the step that it may jump to, or of the call that ends its `PUSH_FRAME`.
    pub partner: usize,
    /// How many jumps lead here.
    pub arrivals: u32,
}

/// Links jumps and frames, and checks that held strings and arguments balance on every path.
pub fn steps(code: &Code, instructions: &[Instruction]) -> Result<Vec<Step>, Malformed> {
    let step = |&instruction| Step { instruction, partner: 0, arrivals: 0 };
    let mut steps: Vec<Step> = instructions.iter().map(step).collect();
    // The steps that made what is on the stack; a state is known by its topmost one.
    let (mut stack, mut states) = (Vec::new(), Vec::with_capacity(steps.len() + 1));
    let mut jumps = Vec::new();
    for (index, &instruction) in instructions.iter().enumerate() {
        let unbalanced = Malformed(instruction.address, "strings and arguments do not balance");
        states.push(stack.last().copied());
        let opcode_at = |made: usize| instructions[made].opcode;
        let is_in_frame = stack
            .last()
            .is_some_and(|&made| matches!(opcode_at(made), Opcode::Push | Opcode::PushFrame));
        match instruction.opcode {
            Opcode::Push if !is_in_frame => return Err(unbalanced),
            Opcode::Push | Opcode::PushFrame => stack.push(index),
            opcode if holds_text(opcode) => stack.push(index),
            Opcode::Rewind | Opcode::TerminateRewind | Opcode::CompareStr => {
                stack.pop().filter(|_| !is_in_frame).ok_or(unbalanced)?;
            }
            Opcode::Call | Opcode::CallResolve | Opcode::CreateObject => {
                while stack.pop_if(|&mut made| opcode_at(made) == Opcode::Push).is_some() {}
                steps[stack.pop().filter(|_| is_in_frame).ok_or(unbalanced)?].partner = index;
            }
            _ => {}
        }
        if instruction.opcode != Opcode::FuncDecl
            && let Some(address) = code.jump_target(instruction)
        {
            let target = instructions.binary_search_by_key(&address, |found| found.address);
            let leaves = Malformed(instruction.address, "a jump leaves its function");
            steps[index].partner = target.map_err(|_| leaves)?;
            jumps.push((index, stack.last().copied()));
        }
    }
    for (index, state) in jumps {
        let Step { instruction, partner, .. } = steps[index];
        if states[partner] != state {
            return Err(Malformed(instruction.address, "a jump skips held strings or arguments"));
        }
        steps[partner].arrivals += 1;
    }
    Ok(steps)
}

fn holds_text(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode, Advance | AdvanceAppend | AdvanceComma | AdvanceNul)
}

/// Whether code from `start` on may see what the string register holds. A function's result does,
/// and so does a call's, since a call that fails leaves the register as it was.
pub fn reads_register(steps: &[Step], start: usize) -> bool {
    search(steps, start, &mut { SEARCH_LENGTH })
}

fn search(steps: &[Step], mut index: usize, allowance: &mut usize) -> bool {
    use Opcode::*;
    while let Some(step) = steps.get(index).filter(|_| *allowance > 0) {
        *allowance -= 1;
        index += 1;
        match step.instruction.opcode {
            LoadStr | LoadIdent | TagToStr | LoadVarStr | FloatToStr | UintToStr => return false,
            Return | Break | Invalid | Push | Rewind | CompareStr | SaveVarStr | SaveFieldStr
            | StrToUint | StrToFloat | SetObject | SetVarArray | SetVarArrayCreate => return true,
            opcode if holds_text(opcode) => return true,
            Jump => index = step.partner,
            PushFrame => index = step.partner + 1,
            JumpIf | JumpIfFloat | JumpIfNot | JumpIfNotFloat | JumpIfKeep | JumpIfNotKeep
                if search(steps, step.partner, allowance) =>
            {
                return true;
            }
            _ => {}
        }
    }
    true
}
