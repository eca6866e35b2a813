//! A compiled file that is not made from the source beside it.

use std::sync::Arc;

use opsmith_base::{Diagnostic, SourceFile, Span};

use super::rules::STALE_DSO;
use crate::format::{Code, Dso};
use crate::record::Record;
use crate::syntax::ast::Script;
use crate::{Target, decompile};

/// The one habit of the build that made a file which can change what its code means.
pub(super) fn habits(found: &Dso, target: &'static Target) -> Record {
    let rounds_floats = Some(decompile::rounds_floats(found));
    Record { target: Some(target), rounds_floats, ..Record::default() }
}

/// Where a source shows each part of its code: file scope, and then each function.
pub(super) fn places(script: &Script) -> Vec<Span> {
    let functions = || script.functions().map(|(_, function)| function.name.span);
    let start = script.statements().next().map(|it| Span { end: it.span.start, ..it.span });
    [start.or(functions().next()).unwrap_or_default()].into_iter().chain(functions()).collect()
}

/// Compares as `diff` does, so lines, spellings and the order of the tables do not count.
pub(super) fn check(
    source: &Arc<SourceFile>,
    places: &[Span],
    built: &Dso,
    found: &Dso,
    found_code: &Code,
) -> Option<Diagnostic> {
    if built.code == found.code
        && (&built.global, &built.function, &built.names)
            == (&found.global, &found.function, &found.names)
    {
        return None;
    }
    let built_code = built.decode().ok()?;
    let (position, part) =
        decompile::first_difference([(built, &built_code), (found, found_code)])?;
    let finding = STALE_DSO
        .finding("the `.dso` beside this file was compiled from other code")
        .at(source, places[position.min(places.len() - 1)])
        .help(format!("the first difference is in {part}; `opsmith diff` shows each"))
        .help("compile the source again, or delete the `.dso`");
    Some(finding)
}
