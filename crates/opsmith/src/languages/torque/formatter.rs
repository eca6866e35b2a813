//! What formatting needs from TorqueScript.

use std::sync::Arc;

use opsmith_base::layout::Style;
use opsmith_base::{Outcome, SourceFile};
use opsmith_torque::Dso;
use opsmith_torque::compile::{Options, compile};
use opsmith_torque::syntax::layout;

use crate::Job;
use crate::format::{Formatter, Reading};

pub(super) struct TorqueFormatter<'a>(pub &'a Job<'a>, pub Options<'static>);

impl Formatter for TorqueFormatter<'_> {
    const STYLE: Style = layout::STYLE;

    type Code = Dso;

    fn read(&self, source: &Arc<SourceFile>) -> Outcome<Reading<Dso>> {
        self.code(source).map(|dso| Reading {
            words: layout::words(source.text(), dso.target.syntax),
            code: Some(dso),
        })
    }

    /// With no preprocessor, every token shows in the code.
    fn is_kept(&self, _: &SourceFile, old: &Reading<Dso>, new: &Arc<SourceFile>) -> bool {
        self.code(new).value == old.code
    }
}

impl TorqueFormatter<'_> {
    fn code(&self, source: &Arc<SourceFile>) -> Outcome<Dso> {
        let Self(job, options) = self;
        compile(source, options).map(|dso| {
            job.note_target(dso.target.name);
            Dso { lines: Vec::new(), ..dso }
        })
    }
}
