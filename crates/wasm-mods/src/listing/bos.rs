//! The listing of a BOS source.

use std::path::Path;

use opsmith::Job;
use opsmith::cob::{Cob, asm};
use opsmith::languages::bos::Bos;

use super::{Instruction, Line, annotated};

pub fn lines(job: &Job, linked: &Path) -> Option<Vec<Line>> {
    let (file, target, map) = Bos::compile_mapped(job).value?;
    let cob = Cob::read(&file).ok()?;
    let listing = asm::disassemble(&cob, target, asm::Style::default()).ok()?;
    let source_line = |address| {
        let (file, span) = map.statement_at(address)?;
        (Path::new(file.name()) == linked).then(|| file.line(span.start))
    };
    let listed = cob.regions().into_iter().flat_map(|region| cob.instructions(region.code));
    let instructions = listed.map(|instruction| Instruction {
        address: instruction.address,
        jump_target: instruction.jump_target(),
        source_line: source_line(instruction.address),
    });
    let starts_with_offset = |text: &str| text.starts_with(|it: char| it.is_ascii_hexdigit());
    Some(annotated(&listing, starts_with_offset, &instructions.collect::<Vec<_>>()))
}
