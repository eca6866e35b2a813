//! Splits the code into instructions and checks every operand.

use opsmith_base::Diagnostic;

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
    words: Vec<u32>,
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

/// What is known of each word while decoding.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Opcode,
    Name,
    Other,
}

/// Why code cannot be decoded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CodeFault {
    /// The address of the word at fault.
    pub address: u32,
    /// What is wrong there.
    pub cause: String,
}

impl From<CodeFault> for Diagnostic {
    fn from(CodeFault { address, cause }: CodeFault) -> Self {
        Self::error("malformed-file", format!("code at address {address}: {cause}"))
    }
}

#[cold]
fn fault(address: usize, cause: impl std::fmt::Display) -> CodeFault {
    CodeFault { address: address as u32, cause: cause.to_string() }
}

impl Dso {
    /// Decodes and checks the code.
    pub fn decode(&self) -> Result<Code, CodeFault> {
        let instructions = Vec::with_capacity(self.code.len() * 2 / 3);
        let mut code = Code { instructions, words: self.code.clone() };
        let mut roles = vec![Role::Other; self.code.len()];
        let mut jumps = Vec::new();
        let (mut address, mut function_end) = (0, 0);
        while address < self.code.len() {
            let scope = if address < function_end { Scope::Function } else { Scope::Global };
            let instruction = self.instruction_at(address, scope)?;
            roles[address] = Role::Opcode;
            for (at, kind) in
                (address + 1..instruction.end as usize).zip(instruction.opcode.operand_kinds())
            {
                self.check_operand(at, kind, scope)?;
                match kind {
                    Operand::Name => (roles[at], code.words[at]) = (Role::Name, NO_NAME),
                    Operand::Address => jumps.push(at),
                    _ => {}
                }
            }
            if instruction.opcode == Opcode::FuncDecl {
                function_end = code.operands(instruction)[4] as usize;
                if scope == Scope::Function || function_end <= instruction.end as usize {
                    return Err(fault(
                        address,
                        "a function lies in another, or ends before its code",
                    ));
                }
            }
            address = instruction.end as usize;
            if address == function_end && instruction.opcode != Opcode::Return {
                return Err(fault(address, "a function ends without RETURN"));
            }
            code.instructions.push(instruction);
        }
        if code.instructions.last().is_none_or(|last| last.opcode != Opcode::Return) {
            return Err(fault(address, "the code ends without RETURN"));
        }
        let is_start = |address: u32| roles.get(address as usize) == Some(&Role::Opcode);
        if let Some(&at) = jumps.iter().find(|&&at| !is_start(self.code[at])) {
            return Err(fault(at, format_args!("no instruction starts at {}", self.code[at])));
        }
        self.check_lines(is_start)?;
        self.patch_names(&mut code, &mut roles)?;
        Ok(code)
    }

    #[inline]
    fn instruction_at(&self, address: usize, scope: Scope) -> Result<Instruction, CodeFault> {
        let word = self.code[address];
        let Some(opcode) = self.target.numbering.opcode(word) else {
            return Err(fault(
                address,
                format_args!("{word} is no opcode of {}", self.target.games),
            ));
        };
        let mut end = address + 1 + opcode.info().operands.len();
        if opcode == Opcode::FuncDecl {
            end = end.saturating_add(self.code.get(end - 1).map_or(0, |&count| count as usize));
        }
        if end > self.code.len() {
            return Err(fault(
                address,
                format_args!("the code ends inside {}", opcode.info().mnemonic),
            ));
        }
        Ok(Instruction { address: address as u32, end: end as u32, opcode, scope })
    }

    #[inline]
    fn check_operand(&self, address: usize, kind: Operand, scope: Scope) -> Result<(), CodeFault> {
        let (word, tables) = (self.code[address] as usize, self.tables(scope));
        let table = match kind {
            Operand::Text | Operand::Tag if word >= tables.strings.len() => "strings",
            Operand::Float if word >= tables.floats.len() => "floats",
            Operand::Name if word != 0 => return Err(fault(address, "a name operand is not zero")),
            _ => return Ok(()),
        };
        Err(fault(address, format_args!("{word} is past the end of the {} {table}", scope.name())))
    }

    fn check_lines(&self, is_start: impl Fn(u32) -> bool) -> Result<(), CodeFault> {
        let mut previous = 0;
        for pair in &self.lines {
            if pair.address < previous || !is_start(pair.address) {
                let cause = "its line pair is out of order, or not at an instruction";
                return Err(fault(pair.address as usize, cause));
            }
            previous = pair.address;
        }
        Ok(())
    }

    fn patch_names(&self, code: &mut Code, roles: &mut [Role]) -> Result<(), CodeFault> {
        for (offset, addresses) in self.names.entries() {
            for address in addresses.iter().map(|&address| address as usize) {
                if roles.get(address) != Some(&Role::Name) || offset == NO_NAME {
                    return Err(fault(
                        address,
                        "the name table lists it, but no name can go there",
                    ));
                }
                (roles[address], code.words[address]) = (Role::Other, offset);
            }
        }
        Ok(())
    }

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
