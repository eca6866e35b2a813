//! A compiled file that is not made from the source beside it.

use opsmith_base::{Diagnostic, Span};

use super::rules::STALE_DSO;
use crate::decompile;
use crate::format::{Code, Dso, Instruction, Scope};
use crate::isa::Opcode;
use crate::record::Record;
use crate::syntax::ast::{Item, Script};

pub(super) fn finding() -> Diagnostic {
    STALE_DSO
        .finding("the `.dso` beside this file was compiled from other code")
        .help("compile the source again, or delete the `.dso`; `opsmith diff` compares the two")
}

/// The start of the code, so that a comment above it can silence the finding.
pub(super) fn place(script: &Script) -> Span {
    let first = script.items.first().map(Item::span).unwrap_or_default();
    Span { end: first.start, ..first }
}

/// The one habit of the build that made a file which can change what its code means.
pub(super) fn habits(found: &Dso) -> Record {
    let rounds_floats = Some(decompile::rounds_floats(found));
    Record { target: Some(found.target), rounds_floats, ..Record::default() }
}

/// Compares as `diff` does, so lines, spellings and the order of the tables do not count.
pub(super) fn differs(built: &Dso, found: &Dso) -> bool {
    if built.code.len() != found.code.len() {
        return true;
    }
    let Ok(found_code) = found.decode() else { return true };
    !is_plainly_same(built, found, &found_code)
        && built
            .decode()
            .is_ok_and(|code| !decompile::mean_same([(built, &code), (found, &found_code)]))
}

/// A quick test that most current files pass: the same words, with the same texts behind them.
fn is_plainly_same(built: &Dso, found: &Dso, found_code: &Code) -> bool {
    let has_same_floats = |&scope: &Scope| built.tables(scope).floats == found.tables(scope).floats;
    let is_same_name =
        |(offset, _)| built.global.string(offset).eq_ignore_ascii_case(found.global.string(offset));
    let loads_same = |&instruction: &Instruction| {
        let text =
            |dso| Dso::tables(dso, instruction.scope).string(found_code.operands(instruction)[0]);
        !matches!(instruction.opcode, Opcode::LoadStr | Opcode::TagToStr)
            || text(built) == text(found)
    };
    built.code == found.code
        && built.names == found.names
        && Scope::ALL.iter().all(has_same_floats)
        && found.names.entries().all(is_same_name)
        && found_code.instructions.iter().all(loads_same)
}
