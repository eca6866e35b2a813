//! Turns a program back into source. Bytecode records the line of each instruction, so every word
//! is put back on the line that it came from.

mod expression;
mod layout;
mod structure;

use opsmith_base::{Diagnostic, Outcome, SourceFile};

use crate::compile::{NO_LINES_COMMENT, OPTIMIZE_COMMENT, Options, analyze};
use crate::limits::MAX_SOURCE_BYTES;
use crate::program::Program;

/// The address of the first instruction that no source can give.
struct Stuck(usize);

/// Source that compiles to exactly `program`, with no flag. Code that was written by hand may have
/// none, which is an error.
pub fn decompile(program: &Program) -> Outcome<String> {
    let text = attempt(program, false).or_else(|Stuck(plain)| {
        attempt(program, true).map_err(|Stuck(optimized)| plain.max(optimized))
    });
    Outcome::from(text.map_err(|address| {
        let message = format!("no BWL source gives the instruction at {address:04}");
        Diagnostic::error("no-source-form", message)
            .help("the compiler did not make this code; `opsmith disassemble` lists it")
    }))
}

/// Writes the source on the guess that the optimiser did or did not run, and proves it.
fn attempt(program: &Program, is_optimized: bool) -> Result<String, Stuck> {
    let code = &program.code;
    if let Some(address) = code.iter().position(|one| one.line as usize > MAX_SOURCE_BYTES) {
        return Err(Stuck(address));
    }
    let mut text = layout::lay_out(&structure::recover(program, is_optimized)?);
    let has_no_lines = code.iter().all(|instruction| instruction.line == 0);
    for (comment, is_needed) in [(OPTIMIZE_COMMENT, is_optimized), (NO_LINES_COMMENT, has_no_lines)]
    {
        text.extend([comment, "\n"].into_iter().filter(|_| is_needed));
    }
    let analysis = analyze(&SourceFile::new("", text.as_str()), Options::default());
    let rebuilt = analysis.compiled.ok_or(Stuck(0))?.program;
    if rebuilt != *program {
        let same = code.iter().zip(&rebuilt.code).take_while(|(old, new)| old == new).count();
        return Err(Stuck(same.min(code.len() - 1)));
    }
    Ok(text)
}
