//! Splits the code into instructions and checks every operand.
//!
//! One loop notes the role of each word, and a second checks each word against its role. Neither
//! branches on the opcode, which no processor can predict.

use std::sync::LazyLock;

use opsmith_base::Diagnostic;

use super::{Code, Dso, Instruction, NO_NAME, Scope};
use crate::isa::{OPCODE_COUNT, Opcode, Operand};

/// What a word is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Opcode,
    Other,
    Name,
    Address,
    GlobalString,
    FunctionString,
    GlobalFloat,
    FunctionFloat,
}

/// More words than any instruction has, parameters aside.
const PATTERN_WORDS: usize = 8;

/// For each scope and opcode, the roles of an instruction's words.
static PATTERNS: LazyLock<[[[Role; PATTERN_WORDS]; OPCODE_COUNT]; 2]> = LazyLock::new(|| {
    let pattern = |scope: Scope, opcode: Opcode| {
        let mut roles = [Role::Opcode; PATTERN_WORDS];
        for (role, kind) in roles[1..].iter_mut().zip(opcode.operand_kinds()) {
            *role = match kind {
                Operand::Name => Role::Name,
                Operand::Address => Role::Address,
                Operand::Number | Operand::NameCount => Role::Other,
                Operand::Text | Operand::Tag => {
                    [Role::GlobalString, Role::FunctionString][scope as usize]
                }
                Operand::Float => [Role::GlobalFloat, Role::FunctionFloat][scope as usize],
            };
        }
        roles
    };
    Scope::ALL.map(|scope| Opcode::ALL.map(|opcode| pattern(scope, opcode)))
});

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
        let (instructions, mut roles) = self.split()?;
        self.check_operands(&roles)?;
        self.check_lines(|address| roles.get(address as usize) == Some(&Role::Opcode))?;
        let words = self.code.iter().zip(&roles);
        let words = words.map(|(&word, &role)| if role == Role::Name { NO_NAME } else { word });
        let mut code = Code { instructions, words: words.collect() };
        self.patch_names(&mut code, &mut roles)?;
        Ok(code)
    }

    fn split(&self) -> Result<(Vec<Instruction>, Vec<Role>), CodeFault> {
        let mut instructions: Vec<Instruction> = Vec::with_capacity(self.code.len() * 3 / 4);
        let mut roles = vec![Role::Name; self.code.len() + PATTERN_WORDS];
        let (patterns, mut address, mut function_end) = (&*PATTERNS, 0, 0);
        while let Some(&word) = self.code.get(address) {
            let Some(opcode) = self.target.numbering.opcode(word) else {
                return Err(fault(
                    address,
                    format_args!("{word} is no opcode of {}", self.target.games),
                ));
            };
            let scope = if address < function_end { Scope::Function } else { Scope::Global };
            let mut end = address + 1 + opcode.info().operands.len();
            roles[address..address + PATTERN_WORDS]
                .copy_from_slice(&patterns[scope as usize][opcode as usize]);
            if opcode == Opcode::FuncDecl {
                (end, function_end) = self.function_bounds(address, scope)?;
            }
            if end == function_end && opcode != Opcode::Return {
                return Err(fault(address, "a function ends without RETURN"));
            }
            instructions.push(Instruction {
                address: address as u32,
                end: end as u32,
                opcode,
                scope,
            });
            address = end;
        }
        if let Some(last) = instructions.last().filter(|last| last.opcode == Opcode::Return) {
            roles.truncate(last.end as usize);
            return Ok((instructions, roles));
        }
        Err(fault(
            instructions.last().map_or(0, |last| last.address as usize),
            "the code ends without RETURN",
        ))
    }

    /// Where the `FUNC_DECL` at `address` ends, and where its function does.
    fn function_bounds(&self, address: usize, scope: Scope) -> Result<(usize, usize), CodeFault> {
        let parameters = address + 1 + Opcode::FuncDecl.info().operands.len();
        let Some(&[function_end, count]) = self.code.get(parameters - 2..parameters) else {
            return Err(fault(address, "the code ends inside FUNC_DECL"));
        };
        let (end, function_end) =
            (parameters.saturating_add(count as usize), function_end as usize);
        if scope == Scope::Function || function_end <= end {
            return Err(fault(address, "a function lies in another, or ends before its code"));
        }
        Ok((end, function_end))
    }

    fn check_operands(&self, roles: &[Role]) -> Result<(), CodeFault> {
        let limits = [
            (u64::MAX, ""),
            (u64::MAX, ""),
            (1, "a name's operand, which is always zero"),
            (self.code.len() as u64, "an address"),
            (self.global.strings.len() as u64, "the global strings"),
            (self.function.strings.len() as u64, "the function strings"),
            (self.global.floats.len() as u64, "the global floats"),
            (self.function.floats.len() as u64, "the function floats"),
        ];
        for (address, (&word, &role)) in self.code.iter().zip(roles).enumerate() {
            let (limit, what) = limits[role as usize];
            if u64::from(word) >= limit {
                return Err(fault(address, format_args!("{word} is out of range for {what}")));
            }
            if role == Role::Address && roles[word as usize] != Role::Opcode {
                return Err(fault(address, format_args!("no instruction starts at {word}")));
            }
        }
        Ok(())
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
}
