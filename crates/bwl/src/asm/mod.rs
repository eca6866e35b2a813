//! Programs as text, one instruction a line.

mod assemble;

use std::fmt::Write;

pub use assemble::assemble;
use opsmith_base::listing::{Jump, with_arrows};

use crate::format::VERSION;
use crate::program::Program;

/// The listing that a student reads: address, opcode and operand.
pub fn listing(program: &Program) -> String {
    (0..program.code.len()).map(|address| line(program, address) + "\n").collect()
}

/// One line of [`listing`], without its line end.
pub fn line(program: &Program, address: usize) -> String {
    let instruction = program.code[address];
    let operand = program.operand_text(instruction);
    let mut text = format!("{address:04}  {:<14} {operand}", instruction.opcode.name());
    text.truncate(text.trim_end().len());
    text
}

/// The listing file, `.bwa`: [`listing`] with all that [`assemble`] needs to give the same bytes,
/// and with `arrows` a margin that draws the jumps.
pub fn disassemble(program: &Program, arrows: bool) -> String {
    let mut text = format!(".version {VERSION}\n");
    text.extend(program.variables.iter().map(|name| format!(".variable {name}\n")));
    text.push('\n');
    let mut body = String::new();
    let mut previous_line = 0;
    for (address, instruction) in program.code.iter().enumerate() {
        let listed = line(program, address);
        let written = match instruction.line {
            same if same == previous_line => writeln!(body, "{listed}"),
            source_line => writeln!(body, "{listed:<38} @{source_line}"),
        };
        written.expect("a string takes any text");
        previous_line = instruction.line;
    }
    if !arrows {
        return text + &body;
    }
    text + &String::from_utf8_lossy(&with_arrows(body.as_bytes(), &jumps(program)))
}

/// Every jump that lands inside the program, by address.
pub fn jumps(program: &Program) -> Vec<Jump> {
    let targets = program.code.iter().map(|instruction| instruction.target()).enumerate();
    let jumps = targets.filter_map(|(from, to)| Some(Jump { from, to: to? }));
    jumps.filter(|jump| jump.to < program.code.len()).collect()
}
