//! Lints a listing.

use std::sync::Arc;

use bumpalo::Bump;
use opsmith_base::SourceFile;

use super::finding::{Finding, Subject};
use super::unit::Unit;
use super::{Linted, Model, rules};
use crate::Options;
use crate::asm::{self, Draft};

/// Lints a listing. One that has errors gets only those, since every line moves the later ones.
pub fn listing(listing: &Arc<SourceFile>, options: &Options, models: &[Model]) -> Linted {
    let Draft { cob, target, places, declarations, diagnostics } = asm::draft(listing, options);
    let is_broken = diagnostics.has_errors();
    let mut diagnostics = Vec::from_iter(diagnostics);
    if is_broken {
        return Linted { diagnostics, target };
    }
    let refused = places.check(&cob, target).into_iter();
    diagnostics.extend(refused.map(|(found, span)| found.diagnostic().at(listing, span)));

    let span_of = |subject: Subject| match (subject, subject.in_code()) {
        (_, Some((script, address))) => places.of(script, address),
        (Subject::Piece(piece), _) => declarations.pieces[piece as usize],
        _ => declarations.statics,
    };
    let arena = Bump::new();
    let findings = rules::check(&Unit::new(&cob, target, models, None, &arena));
    diagnostics.extend(findings.into_iter().map(
        |Finding { diagnostic, subject, related, .. }| {
            let placed = diagnostic.at(listing, span_of(subject));
            related
                .into_iter()
                .fold(placed, |it, (other, words)| it.label(listing, span_of(other), words))
        },
    ));
    Linted { diagnostics, target }
}
