//! Reads instructions as an engine does, and follows control to find those that can run.

use opsmith_cob::isa::{Op, Support};
use opsmith_cob::{Cob, Target};

use crate::rules::Rules;

/// The low bits of a push or pop, which say what it works on.
const MODE_BITS: u32 = 7;

/// An instruction that the engine runs.
pub struct Decoded {
    pub op: Op,
    /// Its inline words, then zeros. A jump's is within the code or just past it.
    pub operands: [u32; 2],
    pub next: u32,
}

impl Decoded {
    pub fn goes_on(&self) -> bool {
        !matches!(self.op, Op::Jump | Op::Return | Op::SignatureLua)
    }
}

pub struct Reader<'a> {
    pub cob: &'a Cob<'a>,
    pub target: Target,
}

impl Reader<'_> {
    /// All addresses outside the code count as its end.
    pub fn clamp(&self, address: u32) -> usize {
        self.cob.code.len().min(address as usize)
    }

    /// The instruction at an address, unless the engine would end the thread there.
    pub fn at(&self, address: u32) -> Option<Decoded> {
        let instruction = self.cob.instructions(address..self.cob.code.len() as u32).next()?;
        let op = instruction.op.filter(|op| op.support(self.target) != Support::Lacks)?;
        let compared = match op {
            _ if Rules::of(self.target).compares_whole_words => u32::MAX,
            Op::PushConst | Op::PushLocal | Op::PushStatic | Op::PopLocal | Op::PopStatic => {
                MODE_BITS
            }
            _ => 0,
        };
        let mut operands = [0; 2];
        operands[..instruction.operands.len()].copy_from_slice(instruction.operands);
        if let Some(target) = instruction.jump_target() {
            operands[0] = self.clamp(target) as u32;
        }
        let next = address + 1 + instruction.operands.len() as u32;
        ((instruction.word ^ op.word()) & compared == 0).then_some(Decoded { op, operands, next })
    }

    /// For each address, whether control can reach it other than from one instruction before it.
    pub fn labels(&self) -> Vec<bool> {
        let mut labels = vec![false; self.cob.code.len() + 1];
        let mut seen = labels.clone();
        let mut starts: Vec<_> = self.cob.scripts.iter().map(|it| self.clamp(it.entry)).collect();
        while let Some(mut address) = starts.pop() {
            labels[address] = true;
            while !std::mem::replace(&mut seen[address], true) {
                let Some(decoded) = self.at(address as u32) else { break };
                if matches!(decoded.op, Op::Jump | Op::JumpIfFalse) {
                    starts.push(decoded.operands[0] as usize);
                }
                if !decoded.goes_on() {
                    break;
                }
                address = decoded.next as usize;
                labels[address] |= seen[address];
            }
        }
        labels
    }
}
