//! Lints a compiled file. A finding names its function and offset, as Recoil's log does.

use bumpalo::Bump;
use opsmith_base::reader::FormatError;
use opsmith_base::{Diagnostic, Severity};

use super::Model;
use super::finding::Finding;
use super::rules::{self, MALFORMED_COB};
use super::unit::{Unit, shown};
use crate::Target;
use crate::check::{self, check};
use crate::format::{Cob, KINGDOMS_VERSION, TA_VERSION};
use crate::isa::Op;

/// The finding for a file that [`Cob::read`] refuses.
pub fn unreadable(error: &FormatError) -> Diagnostic {
    MALFORMED_COB.finding(error.to_string())
}

/// Lints a compiled file.
pub fn compiled(cob: &Cob, target: Target, models: &[Model]) -> Vec<Diagnostic> {
    let mut diagnostics = damaged_tables(cob);
    diagnostics.extend(check(cob, target).iter().map(|found| {
        let diagnostic = cut_short(cob, found).unwrap_or_else(|| found.diagnostic());
        at_offset(cob, diagnostic, found.script, found.address)
    }));
    let arena = Bump::new();
    let findings = rules::check(&Unit::new(cob, target, models, None, &arena));
    diagnostics.extend(findings.into_iter().map(|Finding { diagnostic, subject, .. }| {
        match subject.in_code() {
            Some((script, address)) => at_offset(cob, diagnostic, script, address),
            None => diagnostic,
        }
    }));
    diagnostics
}

/// A finding about a whole function already has its name, and gets the offset of its entry.
fn at_offset(cob: &Cob, found: Diagnostic, script: usize, address: Option<u32>) -> Diagnostic {
    let (message, function) = (&found.message, &cob.scripts[script]);
    let message = match address {
        Some(address) => format!("{message}, in `{}` at word {address:#x}", shown(&function.name)),
        None => format!("{message}; it starts at word {:#x}", function.entry),
    };
    Diagnostic { message, ..found }
}

/// To the checks, an instruction that the code ends in the middle of is an unknown word.
fn cut_short(cob: &Cob, found: &check::Finding) -> Option<Diagnostic> {
    let address = found.address? as usize;
    let opcode = Op::decode(cob.code[address])?.opcode();
    (address + opcode.operands.len() >= cob.code.len())
        .then(|| MALFORMED_COB.finding(format!("the code ends inside a {}", opcode.mnemonic)))
}

fn damaged_tables(cob: &Cob) -> Vec<Diagnostic> {
    let mut causes = Vec::new();
    if ![TA_VERSION, KINGDOMS_VERSION].contains(&cob.version) {
        causes.push(format!("the version is {}, where compilers write 4 or 6", cob.version));
    }
    if let Some([earlier, later]) =
        cob.scripts.array_windows().find(|[earlier, later]| later.entry < earlier.entry)
    {
        let (earlier, later) = (shown(&earlier.name), shown(&later.name));
        causes.push(format!("`{later}` starts before `{earlier}`, which comes first in the table"));
    }
    let nameless = [
        ("function", cob.scripts.iter().position(|script| script.name.is_empty())),
        ("piece", cob.pieces.iter().position(|piece| piece.is_empty())),
    ];
    let nameless = nameless.into_iter().filter_map(|(kind, index)| Some((kind, index?)));
    causes.extend(nameless.map(|(kind, index)| format!("{kind} {index} has no name")));
    let warning =
        |cause| Diagnostic { severity: Severity::Warning, ..MALFORMED_COB.finding(cause) };
    causes.into_iter().map(warning).collect()
}
