//! What formatting needs from BWL.

use std::sync::Arc;

use opsmith_base::layout::Style;
use opsmith_base::{Outcome, SourceFile};
use opsmith_bwl::syntax::layout;
use opsmith_bwl::{Locale, Options, Phase, Program, analyze};

use crate::format::{Formatter, Reading};

pub(super) struct BwlFormatter(pub Locale);

impl Formatter for BwlFormatter {
    const STYLE: Style = layout::STYLE;

    type Code = Program;

    fn read(&self, source: &Arc<SourceFile>) -> Outcome<Reading<Self::Code>> {
        let mut analysis = analyze(source, Options::default());
        analysis.problems.retain(|problem| problem.phase() != Phase::Semantic);
        let code = analysis.compiled.take().map(|mut compiled| {
            compiled.program.strip_lines();
            compiled.program
        });
        let words = layout::words(source.text(), &analysis.tokens);
        analysis.diagnostics(source, self.0).finish(Reading { words, code })
    }
}
