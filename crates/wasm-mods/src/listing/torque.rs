//! The listing of a TorqueScript source.

use std::path::Path;

use opsmith::Job;
use opsmith::base::SourceFile;
use opsmith::languages::torque::options;
use opsmith::torque::asm;
use opsmith::torque::compile::{Options, compile};
use opsmith::torque::isa::Opcode;
use opsmith_wasm_common::text::decode_source;

use super::{Instruction, Line, annotated};

pub fn lines(job: &Job, linked: &Path) -> Option<Vec<Line>> {
    let options = options(job).ok()?;
    let dso = compile(&job.source(), &options).value?;
    let code = dso.decode().ok()?;
    let listing = asm::disassemble(&dso, &code, asm::Style::default()).ok()?;

    // A file's own line pairs leave out the top level, and may be those of a source that is lost.
    let as_shown = SourceFile::new("", decode_source(&job.bytes));
    let every_line =
        Options { own_lines: true, marks_loop_ends: true, marks_top_level: true, ..options };
    let mapped = (job.path == linked).then(|| compile(&as_shown, &every_line).value).flatten();
    let pairs = mapped.map(|dso| dso.lines).unwrap_or_default();
    let source_line = |address| {
        let passed = pairs.partition_point(|pair| pair.address <= address);
        pairs[..passed].last().map(|pair| pair.line)
    };
    let instructions = code.instructions.iter().map(|&instruction| {
        let is_statement = instruction.opcode != Opcode::FuncDecl;
        Instruction {
            address: instruction.address,
            jump_target: code.jump_target(instruction).filter(|_| is_statement),
            source_line: source_line(instruction.address).filter(|_| is_statement),
        }
    });
    Some(annotated(&listing, |text| text.starts_with("    "), &instructions.collect::<Vec<_>>()))
}
