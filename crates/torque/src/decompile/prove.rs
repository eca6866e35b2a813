//! Compiles decompiled text and compares the result with the original.

use bstr::ByteSlice;
use opsmith_base::printer::Printer;
use opsmith_base::{Diagnostic, SourceFile};

use super::{no_source, refusal};
use crate::compile::{self, Options};
use crate::format::{Code, Dso, Scope, Tables};
use crate::record::Record;
use crate::syntax::{Arena, parse_with};
use crate::target::{Build, Constructs};

/// How many names with several spellings are tried in another one.
const MAX_RESPELLINGS: usize = 8;

/// How many operand orders that fill the tables right are compiled.
const MAX_ORDERS: usize = 32;

/// `body` and its record as one text, if that compiles to the original's bytes.
pub(super) fn prove(
    dso: &Dso,
    code: &Code,
    body: &[u8],
    record: &mut Record,
) -> Result<Vec<u8>, Diagnostic> {
    attempt(dso, code, body, record)
        .or_else(|failure| search(dso, code, body, record).ok_or(failure))
}

fn attempt(dso: &Dso, code: &Code, body: &[u8], record: &Record) -> Result<Vec<u8>, Diagnostic> {
    let mut text = Printer::new("", body.len() + 4 * dso.lines.len() + 512);
    record.write_rest(text.put(body));
    let source = SourceFile::new("the decompiled text", text.finish());
    let rebuilt =
        compile::compile(&source, &Options::default()).into_result().map_err(|errors| {
            let error = errors.iter().find(|error| error.severity == opsmith_base::Severity::Error);
            unproven(format_args!(
                "it does not compile: {}",
                error.map_or("", |error| &error.message)
            ))
        })?;
    match difference(dso, code, &rebuilt) {
        None => Ok(source.text().to_vec()),
        Some(error) => Err(error),
    }
}

fn unproven(cause: impl std::fmt::Display) -> Diagnostic {
    refusal(format!("the source for this file cannot be proven: {cause}"))
}

/// How much of the start of each table is the same.
fn agreement(wanted: &Tables, got: &Tables) -> [usize; 2] {
    let strings = wanted.strings.iter().zip(&got.strings).take_while(|(one, other)| one == other);
    let floats = wanted
        .floats
        .iter()
        .zip(&got.floats)
        .take_while(|(one, other)| one.to_bits() == other.to_bits());
    [strings.count(), floats.count()]
}

fn is_same(wanted: &Tables, got: &Tables) -> bool {
    wanted == got
        && wanted
            .floats
            .iter()
            .zip(&got.floats)
            .all(|(one, other)| one.to_bits() == other.to_bits())
}

/// The first way in which a rebuilt file is not the original. It covers every field of a [`Dso`].
fn difference(dso: &Dso, code: &Code, rebuilt: &Dso) -> Option<Diagnostic> {
    let Dso { target, global, function, code: words, lines, names, trailer } = dso;
    let table = [(Scope::Global, global), (Scope::Function, function)]
        .into_iter()
        .find(|&(scope, tables)| !is_same(tables, rebuilt.tables(scope)));
    if let Some((scope, tables)) = table {
        let [offset, index] = agreement(tables, rebuilt.tables(scope));
        let start = tables.strings[..offset].rfind_byte(0).map_or(0, |nul| nul + 1);
        let item = match tables.strings == rebuilt.tables(scope).strings {
            true => format!("float {index}"),
            false => format!("string {:?}", tables.string(start as u32).as_bstr()),
        };
        return Some(unproven(format_args!(
            "no known compiler fills the tables so, from {} {item} on",
            scope.name()
        )));
    }
    if *words != rebuilt.code {
        let address =
            words.iter().zip(&rebuilt.code).take_while(|(one, other)| one == other).count();
        let instruction = code.instructions[code.index_of(address as u32 + 1) - 1];
        let mnemonic = instruction.opcode.info().mnemonic;
        return Some(no_source(
            instruction.address,
            format_args!("the nearest source does not give this {mnemonic}"),
        ));
    }
    let checks = [
        (
            *lines == rebuilt.lines,
            "its line pairs are not at the statements that the compiler marks",
        ),
        (*names == rebuilt.names, "its name table is not the one that the compiler writes"),
        (*trailer == rebuilt.trailer, "bytes follow its name table"),
        (*target == rebuilt.target, "it is for another target"),
    ];
    checks.into_iter().find(|(holds, _)| !holds).map(|(_, cause)| unproven(cause))
}

/// Tries other operand orders and spellings. Filling the tables is quick, so only the orders that
/// fill them right are compiled.
fn search(dso: &Dso, code: &Code, body: &[u8], record: &mut Record) -> Option<Vec<u8>> {
    let source = SourceFile::new("", body);
    for _ in 0..=MAX_RESPELLINGS {
        let (arena, usual) = (Arena::new(), record.clone());
        let script = parse_with(&arena, &source, dso.target, compile::pool(&usual, &source)).script;
        let mut furthest = 0;
        let fits = |&right_first: &Constructs| {
            let build = Build { right_first, ..usual.build(dso.target) };
            let [global, function] =
                compile::tables(&arena, &script, &source, (dso.target, build), &usual);
            furthest = furthest.max(agreement(&dso.global, &global)[0]);
            is_same(&dso.global, &global) && is_same(&dso.function, &function)
        };
        for right_first in dso.target.build.right_first.neighbours().filter(fits).take(MAX_ORDERS) {
            record.right_first =
                Some(right_first).filter(|&order| order != dso.target.build.right_first);
            if let Ok(text) = attempt(dso, code, body, record) {
                return Some(text);
            }
        }
        let spelling = rival_at(dso, code, furthest)
            .filter(|text| script.symbols.find_name(text).is_some())?;
        record.spellings.retain(|other| !other.eq_ignore_ascii_case(spelling));
        record.spellings.push(spelling.to_vec());
    }
    None
}

/// The global string that covers `offset`, if it is a literal and an earlier string differs from it
/// only in letter case. Either may then be the pool's spelling, and only the order shows which.
fn rival_at<'a>(dso: &'a Dso, code: &Code, offset: usize) -> Option<&'a [u8]> {
    let entries = dso.string_entries(code, Scope::Global);
    let index = entries.partition_point(|entry| entry.offset as usize + entry.text.len() < offset);
    let rival = entries.get(index).filter(|entry| entry.is_literal)?.text;
    entries[..index].iter().any(|entry| entry.text.eq_ignore_ascii_case(rival)).then_some(rival)
}
