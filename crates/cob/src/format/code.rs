//! Splits the code into functions and instructions.

use std::ops::Range;

use super::Cob;
use crate::isa::{Op, Operand};

/// An opcode word with its inline words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction<'a> {
    /// The index of the opcode word.
    pub address: u32,
    /// The opcode word.
    pub word: u32,
    /// Its operation; `None` if it has none, or if the function ends before its operands do.
    pub op: Option<Op>,
    /// The inline words.
    pub operands: &'a [u32],
}

impl Instruction<'_> {
    /// The operation, if the word has no spare bits.
    #[inline]
    pub fn plain_op(&self) -> Option<Op> {
        self.op.filter(|op| op.word() == self.word)
    }

    /// The address that it may jump to.
    #[inline]
    pub fn jump_target(&self) -> Option<u32> {
        matches!(self.op, Some(Op::Jump | Op::JumpIfFalse)).then(|| self.operands[0])
    }

    /// Each inline word with its meaning.
    #[inline]
    pub fn typed_operands(&self) -> impl Iterator<Item = (Operand, u32)> {
        let kinds = self.op.map_or(&[][..], |op| op.opcode().operands);
        kinds.iter().copied().zip(self.operands.iter().copied())
    }
}

/// The instructions of a stretch of code, in order.
#[derive(Clone, Debug)]
pub struct Instructions<'a> {
    rest: &'a [u32],
    address: u32,
}

impl<'a> Iterator for Instructions<'a> {
    type Item = Instruction<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Instruction<'a>> {
        let (&word, rest) = self.rest.split_first()?;
        let op = Op::decode(word).filter(|op| op.opcode().operands.len() <= rest.len());
        let (operands, rest) = rest.split_at(op.map_or(0, |op| op.opcode().operands.len()));
        let address = self.address;
        *self = Self { rest, address: address + 1 + operands.len() as u32 };
        Some(Instruction { address, word, op, operands })
    }
}

/// The words from one entry point to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    /// The function; `None` for words ahead of the first one.
    pub script: Option<usize>,
    /// The addresses of its instructions.
    pub code: Range<u32>,
    /// The addresses of text after its last `RETURN`, such as Cobbler's signature.
    pub text: Range<u32>,
}

impl Cob<'_> {
    /// The instructions at a range of addresses.
    #[inline]
    pub fn instructions(&self, addresses: Range<u32>) -> Instructions<'_> {
        let rest = &self.code[addresses.start as usize..addresses.end as usize];
        Instructions { rest, address: addresses.start }
    }

    /// The code, divided at the entry points. A function whose entry lies before that of an earlier
    /// one gets the place after it.
    pub fn regions(&self) -> Vec<Region> {
        let mut regions = Vec::with_capacity(self.scripts.len() + 1);
        let (mut script, mut start) = (None, 0);
        let entries = self.scripts.iter().map(|script| script.entry);
        for (next, entry) in entries.chain([self.code.len() as u32]).enumerate() {
            let end = entry.clamp(start, self.code.len() as u32);
            if script.is_some() || end > start {
                let text = self.text_start(start..end);
                regions.push(Region { script, code: start..text, text: text..end });
            }
            (script, start) = (Some(next), end);
        }
        regions
    }

    /// Where the words at the end that hold no opcode begin, if a `RETURN` comes before them.
    fn text_start(&self, region: Range<u32>) -> u32 {
        let words = &self.code[region.start as usize..region.end as usize];
        let is_opcode =
            |&word: &u32| Op::decode(word).is_some_and(|op| word >> 20 == op.word() >> 20);
        match words.iter().rposition(is_opcode) {
            Some(last) if words[last] == Op::Return.word() && last + 1 < words.len() => {
                let address = region.start + last as u32;
                let is_instruction =
                    self.instructions(region.clone()).any(|it| it.address == address);
                if is_instruction { address + 1 } else { region.end }
            }
            _ => region.end,
        }
    }

    /// The bytes of the words at a range of addresses.
    pub fn bytes_at(&self, addresses: Range<u32>) -> Vec<u8> {
        addresses.flat_map(|address| self.code[address as usize].to_le_bytes()).collect()
    }
}
