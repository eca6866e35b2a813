//! Decoded code, and what it shows about the tables.

use super::{Dso, MIN_TAG_BYTES, Scope, StringEntry};
use crate::isa::{Opcode, Operand};
use crate::record::qualified_name;

/// The value of a name operand that the name table does not list.
pub const NO_NAME: u32 = u32::MAX;

/// One instruction. Its operands are in its [`Code`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// The address of its opcode.
    pub address: u32,
    /// The address of the next instruction.
    pub end: u32,
    /// What it does.
    pub opcode: Opcode,
    /// Which tables its literals are in.
    pub scope: Scope,
}

/// The decoded code of a file. Every address is that of an instruction, every literal is in its
/// table, functions do not nest, and each function and the file end in `RETURN`.
#[derive(Clone, Debug)]
pub struct Code {
    /// The instructions, in address order; never empty.
    pub instructions: Vec<Instruction>,
    pub(super) words: Vec<u32>,
}

impl Code {
    /// An instruction's operands. A name is its offset in the global strings, or [`NO_NAME`].
    #[inline]
    pub fn operands(&self, instruction: Instruction) -> &[u32] {
        &self.words[instruction.address as usize + 1..instruction.end as usize]
    }

    /// An instruction's operands, each with its meaning.
    pub fn typed_operands(&self, instruction: Instruction) -> impl Iterator<Item = (Operand, u32)> {
        instruction.opcode.operand_kinds().zip(self.operands(instruction).iter().copied())
    }

    /// The parameters of a `FUNC_DECL`; none for any other instruction.
    pub fn parameters(&self, instruction: Instruction) -> &[u32] {
        &self.operands(instruction)[instruction.opcode.info().operands.len()..]
    }

    /// The address that an instruction may go on at, other than the next.
    pub fn jump_target(&self, instruction: Instruction) -> Option<u32> {
        self.typed_operands(instruction)
            .find(|&(kind, _)| kind == Operand::Address)
            .map(|(_, to)| to)
    }

    /// The index of the instruction at an address, or of the first one after it.
    pub fn index_of(&self, address: u32) -> usize {
        self.instructions.partition_point(|instruction| instruction.address < address)
    }

    /// The instructions of each function, from its `FUNC_DECL` to its last `RETURN`.
    pub fn functions(&self) -> impl Iterator<Item = &[Instruction]> {
        let runs = self.instructions.chunk_by(|_, next| next.scope == Scope::Function);
        runs.filter(|run| run[0].opcode == Opcode::FuncDecl)
    }
}

impl Dso {
    /// The [qualified name](qualified_name) of the function that a `FUNC_DECL` defines.
    pub fn function_name(&self, code: &Code, declaration: Instruction) -> Vec<u8> {
        let [name, namespace, package] =
            [0, 1, 2].map(|index| self.name(code.operands(declaration)[index]));
        qualified_name(package, namespace, name.unwrap_or_default())
    }

    /// Splits a string table into its items. Only the code shows which are tagged, and so padded.
    /// A last item that lacks its NUL is left out.
    pub fn string_entries(&self, code: &Code, scope: Scope) -> Vec<StringEntry<'_>> {
        let strings = &self.tables(scope).strings;
        let mut loaded_by = vec![None; strings.len()];
        for &instruction in
            code.instructions.iter().filter(|instruction| instruction.scope == scope)
        {
            if matches!(instruction.opcode, Opcode::LoadStr | Opcode::TagToStr) {
                loaded_by[code.operands(instruction)[0] as usize] = Some(instruction.opcode);
            }
        }
        let mut entries = Vec::new();
        let mut offset = 0;
        while let Some(length) = memchr::memchr(0, &strings[offset..]) {
            let end = offset + length + 1;
            let padding = strings.get(end..end.max(offset + MIN_TAG_BYTES));
            let padding = padding.filter(|_| loaded_by[offset] == Some(Opcode::TagToStr));
            let (text, is_literal) = (&strings[offset..end - 1], loaded_by[offset].is_some());
            entries.push(StringEntry { offset: offset as u32, text, padding, is_literal });
            offset = end + padding.map_or(0, <[u8]>::len);
        }
        entries
    }
}
