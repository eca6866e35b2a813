//! What formatting needs from BOS.

use std::sync::Arc;

use opsmith_base::layout::Style;
use opsmith_base::{Diagnostics, Outcome, SourceFile};
use opsmith_cob::compile::Front;
use opsmith_cob::preprocess::Arena;
use opsmith_cob::syntax::layout;
use opsmith_cob::{Lexed, Options};

use super::includes::Search;
use crate::Job;
use crate::format::{Formatter, Reading};

pub(super) struct BosFormatter<'a>(pub &'a Job<'a>, pub Options);

impl Formatter for BosFormatter<'_> {
    const STYLE: Style = layout::STYLE;

    type Code = Vec<u8>;

    fn read(&self, source: &Arc<SourceFile>) -> Outcome<Reading<Self::Code>> {
        let (Self(job, options), source) = (self, Lexed::new(Arc::clone(source)));
        let compiled = opsmith_cob::compile(&source, options, &Search(job));
        job.note_target(compiled.target.into());
        let (code, mut diagnostics) = (compiled.outcome.value, Diagnostics::default());
        if code.is_none() {
            Front::read(&source, options, &Search(job), &Arena::default(), &mut diagnostics);
        }
        diagnostics.finish(Reading { words: layout::words(&source), code })
    }
}
