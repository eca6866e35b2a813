//! Lints a source: compiles it, and takes each finding back to where its code is written.

mod damage;
mod mend;
mod sharing;
mod spelling;

use std::sync::Arc;

use foldhash::HashSet;
use opsmith_base::{Diagnostic, Diagnostics, Label, SourceFile};

use self::damage::Damage;
use self::mend::Mender;
use self::sharing::Sharing;
pub(super) use self::spelling::Spelling;
use super::finding::Finding;
use super::unit::Unit;
use super::{Linted, Model, rules};
use crate::compile::{Draft, Front};
use crate::preprocess::{Arena, Includes};
use crate::{Lexed, Options};

/// The compiler's warnings of which a rule finds every case, and more.
const SUPERSEDED: [&str; 2] = ["runs-on", "division-by-zero"];

/// Codes that are about one slip when they share a line. The first says it better.
const SAME_SLIP: [(&str, &str); 3] = [
    ("scriptor-port", "unknown-port"),
    ("missing-piece", "implicit-piece"),
    ("outside-function", "dead-code"),
];

/// Lints a source. If it has errors, the functions without any are still linted.
pub fn source(
    source: &Lexed,
    options: &Options,
    includes: &dyn Includes,
    models: &[Model],
) -> Linted {
    let (arena, mut syntax) = (Arena::for_source(source), Diagnostics::default());
    let front = Front::read(source, options, includes, &arena, &mut syntax);
    // The rules judge what is written, and the checks what the game will get.
    let optimized = options.optimize.then(|| Draft::new(&front, options));
    let draft = Draft::new(&front, &Options { optimize: false, ..options.clone() });
    let spelling = Spelling::new(&front, &draft, Damage::new(&syntax, &draft.diagnostics));

    // After a syntax error, what the compiler makes of the names would only mislead.
    let generated = if syntax.has_errors() { &[][..] } else { &draft.diagnostics };
    let generated = generated.iter().filter(|found| !SUPERSEDED.contains(&found.code));
    let mut diagnostics: Vec<_> = syntax.iter().chain(generated).cloned().collect();

    let (origins, built) = (&front.preprocessed.origins, optimized.as_ref().unwrap_or(&draft));
    for (found, place) in built.places.check(&built.cob, built.target) {
        if spelling.is_sound(found.script) {
            diagnostics.push(origins.locate(found.diagnostic(), place));
        }
    }
    let unit = Unit::new(&draft.cob, draft.target, models, Some(&spelling), &arena.tree);
    add_findings(rules::check(&unit), source, &spelling, &mut diagnostics);
    drop_repeats(&mut diagnostics);
    Linted { diagnostics, target: draft.target }
}

fn add_findings<'a>(
    findings: Vec<Finding>,
    source: &'a Lexed,
    spelling: &'a Spelling<'a>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let (sharing, mender) = (Sharing::new(&source.file, spelling), Mender::new(source, spelling));
    let origins = spelling.origins();
    // The second of two equal names is unused, which the compiler's warning has said.
    let repeated = diagnostics.iter().filter(|found| found.code == "duplicate-name");
    let repeated: HashSet<_> = repeated
        .filter_map(|found| found.labels.first())
        .map(|it| (identity(&it.file), it.span))
        .collect();
    for Finding { diagnostic, subject, reach, related, mend } in findings {
        let place = spelling.place_of(subject);
        let written = (identity(origins.file(place)), place.span);
        if repeated.contains(&written) || !sharing.admits(reach, subject, place) {
            continue;
        }
        let mut diagnostic = origins.locate(diagnostic, place);
        if let Some((other, words)) = related {
            let (file, span) = origins.written(spelling.place_of(other));
            diagnostic = diagnostic.label(file, span, words);
        }
        diagnostic.fix = mend.and_then(|mend| mender.fix(mend, subject)).map(Box::new);
        diagnostics.push(diagnostic);
    }
}

fn drop_repeats(diagnostics: &mut Vec<Diagnostic>) {
    let line_of = |found: &Diagnostic| {
        found.labels.first().map(|Label { file, span, .. }| (identity(file), file.line(span.start)))
    };
    for (kept, dropped) in SAME_SLIP {
        let said: HashSet<_> =
            diagnostics.iter().filter(|found| found.code == kept).map(line_of).collect();
        diagnostics.retain(|found| found.code != dropped || !said.contains(&line_of(found)));
    }
}

/// Tells files apart, whatever their names.
fn identity(file: &Arc<SourceFile>) -> *const SourceFile {
    Arc::as_ptr(file)
}
