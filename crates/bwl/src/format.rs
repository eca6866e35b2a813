//! The bytecode file, `.bwc`. Integers are little-endian.
//!
//! | field | bytes |
//! |---|---|
//! | `BWC` and a zero | 4 |
//! | version | 4 |
//! | variable count, then for each a length and a name | 4, then 1 + length |
//! | instruction count, then for each an opcode, a line and an operand | 4, then 1 + 4 + (0, 4 or 8) |
//!
//! Bad jumps, variables and opcodes load, because the machine reports those when it meets them.

use std::collections::HashSet;

use opsmith_base::reader::{FormatError, Reader};

use crate::isa::{Opcode, OperandKind};
use crate::limits::{MAX_INSTRUCTIONS, MAX_VARIABLES};
use crate::program::{Instruction, Program};
use crate::syntax::is_name;
use crate::vocabulary::Reserved;

/// The first bytes of a bytecode file.
pub const MAGIC: &[u8; 4] = b"BWC\0";

/// The version of the file's layout, and of the listing's.
pub const VERSION: u32 = 1;

/// The file that holds `program`.
pub fn write(program: &Program) -> Vec<u8> {
    let mut file = MAGIC.to_vec();
    file.extend(VERSION.to_le_bytes());
    file.extend((program.variables.len() as u32).to_le_bytes());
    for name in &program.variables {
        file.push(name.len() as u8);
        file.extend(name.as_bytes());
    }
    file.extend((program.code.len() as u32).to_le_bytes());
    for &Instruction { opcode, operand, line } in &program.code {
        file.push(if opcode == Opcode::Unknown { operand as u8 } else { opcode as u8 });
        file.extend(line.to_le_bytes());
        file.extend(&operand.to_le_bytes()[..operand_bytes(opcode)]);
    }
    file
}

/// The program in a file.
pub fn read(file: &[u8]) -> Result<Program, FormatError> {
    let mut reader = Reader::new(file);
    if reader.bytes(MAGIC.len(), "signature")? != MAGIC {
        return Err(FormatError::new("signature", 0, "this is not a BWL bytecode file"));
    }
    let version = reader.u32("version")?;
    if version != VERSION {
        let cause = format!("is {version}, but this release reads only version {VERSION}");
        return Err(FormatError::new("version", MAGIC.len(), cause));
    }
    let variables = read_variables(&mut reader)?;
    let count = read_count(&mut reader, 5, 1, MAX_INSTRUCTIONS, "instruction count")?;
    let code = (0..count).map(|_| read_instruction(&mut reader)).collect::<Result<_, _>>()?;
    if !reader.rest().is_empty() {
        let cause = format!("{} bytes follow the last instruction", reader.rest().len());
        return Err(FormatError::new("end of file", reader.offset(), cause));
    }
    Ok(Program { code, variables })
}

/// Whether a program may have a variable of this name.
pub(crate) fn is_variable_name(name: &[u8]) -> bool {
    is_name(name) && Reserved::named(name).is_none()
}

fn operand_bytes(opcode: Opcode) -> usize {
    match opcode.info().operand {
        OperandKind::None | OperandKind::Byte => 0,
        OperandKind::Number => 8,
        OperandKind::Variable | OperandKind::Address | OperandKind::Builtin => 4,
    }
}

fn read_count(
    reader: &mut Reader,
    item_bytes: usize,
    least: usize,
    most: usize,
    field: &str,
) -> Result<usize, FormatError> {
    let offset = reader.offset();
    let count = reader.count(item_bytes, field)?;
    if !(least..=most).contains(&count) {
        let cause = format!("is {count}, but must be from {least} to {most}");
        return Err(FormatError::new(field, offset, cause));
    }
    Ok(count)
}

fn read_variables(reader: &mut Reader) -> Result<Vec<String>, FormatError> {
    let count = read_count(reader, 2, 0, MAX_VARIABLES, "variable count")?;
    let mut seen = HashSet::new();
    let read_name = |_| {
        let offset = reader.offset();
        let [length] = reader.array("variable name")?;
        let name = reader.bytes(length.into(), "variable name")?;
        if !is_variable_name(name) || !seen.insert(name) {
            let cause = format!("`{}` cannot name a new variable", name.escape_ascii());
            return Err(FormatError::new("variable name", offset, cause));
        }
        Ok(String::from_utf8_lossy(name).into_owned())
    };
    (0..count).map(read_name).collect()
}

fn read_instruction(reader: &mut Reader) -> Result<Instruction, FormatError> {
    let [byte] = reader.array("opcode")?;
    let opcode = Opcode::from_byte(byte);
    let line = reader.u32("line")?;
    let offset = reader.offset();
    let operand = match operand_bytes(opcode) {
        8 => u64::from_le_bytes(reader.array("operand")?),
        4 => reader.u32("operand")?.into(),
        _ if opcode == Opcode::Unknown => byte.into(),
        _ => 0,
    };
    let instruction = Instruction { opcode, operand, line };
    let cause = match opcode {
        Opcode::Push if !instruction.number().is_finite() => "is not a finite number",
        Opcode::Call if instruction.builtin().is_none() => "is no built-in of this release",
        _ => return Ok(instruction),
    };
    Err(FormatError::new("operand", offset, cause))
}
