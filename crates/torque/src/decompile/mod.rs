//! DSO to source, proven by compiling it.
//!
//! `lift` turns instructions into steps that hold whole expressions, `structure` turns the steps
//! into the compiler's own tree, `print` writes that, and `prove` compiles the text and compares.

mod build;
mod lift;
mod literals;
mod lost;
mod names;
mod outline;
mod print;
mod print_expression;
mod prove;
mod structure;
mod switch;
mod ties;

use opsmith_base::{Diagnostic, Outcome};

pub(crate) use self::literals::rounds_floats;
use self::names::Names;
pub(crate) use self::outline::mean_same;
pub use self::outline::outline;
use self::print::Writer;
use crate::format::{Code, Dso};
use crate::record::{FILE_SCOPE, Lines, Record};
use crate::syntax::Arena;
use crate::syntax::ast::Script;
use crate::target::Syntax;

/// Plain source that compiles, with no options, to exactly `bytes`.
pub fn decompile(bytes: &[u8]) -> Outcome<Vec<u8>> {
    Dso::read(bytes).and_then(|(dso, code)| decompile_read(&dso, &code)).into()
}

/// Like [`decompile`], for a file that has been read.
pub fn decompile_read(dso: &Dso, code: &Code) -> Result<Vec<u8>, Diagnostic> {
    let mut record = Record::of_tables(dso, code);
    let body = print(dso, code, &mut record)?;
    prove::prove(dso, code, &body, &mut record)
}

/// What [`Options::like`](crate::compile::Options::like) takes from an earlier build: its target,
/// spellings, padding and habits, and never its code or lines.
pub fn like(dso: &Dso, code: &Code) -> Record {
    let mut record = Record::of_tables(dso, code);
    let spellings = names::spellings(dso, code);
    // Tribes 2 has one build, so its tables seldom leave a doubt that only the code can settle.
    if (dso.target.syntax != Syntax::Tribes || names::has_rivals(dso, code, &spellings))
        && let Ok(body) = print(dso, code, &mut record)
    {
        _ = prove::prove(dso, code, &body, &mut record);
        record.lines.clear();
    }
    record.spellings.extend(spellings.into_iter().map(Vec::from));
    record
}

/// Why some code has no source.
#[cold]
fn no_source(address: u32, cause: impl std::fmt::Display) -> Diagnostic {
    refusal(format!("no TorqueScript gives the code at address {address}: {cause}"))
}

fn refusal(message: String) -> Diagnostic {
    Diagnostic::error("no-source", message)
        .help("`opsmith disassemble` gives a listing that can be edited and assembled")
}

/// The unproven tree of a file.
pub(crate) fn script<'a>(
    arena: &'a Arena,
    dso: &'a Dso,
    code: &'a Code,
) -> Result<Script<'a>, Diagnostic> {
    let mut names = Names::new(arena, dso, code)?;
    let steps = lift::lift(arena, dso, code, &mut names)?;
    let items = structure::items(arena, dso, code, &steps, &names.symbols)?;
    Ok(Script { items, symbols: names.symbols })
}

/// The unproven text of a file. What it needs besides goes into `record`.
fn print(dso: &Dso, code: &Code, record: &mut Record) -> Result<Vec<u8>, Diagnostic> {
    let arena = Arena::with_capacity(24 * dso.code.len());
    let script = script(&arena, dso, code)?;
    let mut writer = Writer::new(&script.symbols, dso.target, 5 * dso.code.len());
    record.write_target(&mut writer.out);
    writer.items(script.items);
    record.spellings =
        writer.keyword_names.iter().map(|&name| script.symbols.text(name).into()).collect();
    record.rounds_floats = Some(literals::rounds_floats(dso))
        .filter(|&rounds| rounds != dso.target.build.rounds_floats);
    record.lines = lines(dso, code);
    writer.finish()
}

fn lines(dso: &Dso, code: &Code) -> Vec<Lines> {
    let lines_in = |addresses| dso.pairs_in(addresses).iter().map(|pair| pair.line);
    let (mut records, mut outside, mut next) = (Vec::new(), Vec::new(), 0);
    for function in code.functions() {
        let body = function[0].end..function[function.len() - 1].end;
        outside.extend(lines_in(next..body.start));
        next = body.end;
        records.push(Lines::new(dso.function_name(code, function[0]), lines_in(body)));
    }
    outside.extend(lines_in(next..u32::MAX));
    records.push(Lines::new(FILE_SCOPE.into(), outside));
    records.retain(|lines| lines.count() > 0);
    records
}
