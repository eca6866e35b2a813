//! Formats a source, and proves that it still means the same.

use std::sync::Arc;

use opsmith_base::layout::{Style, Word, lay_out};
use opsmith_base::{Diagnostic, Outcome, SourceFile};

use crate::Job;

/// What formatting needs from a language.
pub(crate) trait Formatter {
    const STYLE: Style;

    /// Compiled code.
    type Code: PartialEq;

    /// Reads a source. One that does not parse is an error.
    fn read(&self, source: &Arc<SourceFile>) -> Outcome<Reading<Self::Code>>;

    /// Whether `new` has all that was read from `source`.
    fn is_kept(
        &self,
        source: &SourceFile,
        old: &Reading<Self::Code>,
        new: &Arc<SourceFile>,
    ) -> bool {
        self.read(new).value.is_some_and(|Reading { words, code }| {
            let old_words = old.words.iter().map(|word| &source.text()[word.span.range()]);
            code == old.code
                && old_words.eq(words.iter().map(|word| &new.text()[word.span.range()]))
        })
    }

    /// A job's source in the standard layout. The compiler's warnings are left to `lint`.
    fn format(&self, job: &Job) -> Outcome<Vec<u8>> {
        let source = job.source();
        let old = match self.read(&source) {
            Outcome { value: Some(reading), .. } => reading,
            Outcome { diagnostics, .. } => return diagnostics.fail(),
        };
        let formatted =
            SourceFile::new(source.name(), lay_out(source.text(), &old.words, Self::STYLE));
        if formatted.text() == source.text() || self.is_kept(&source, &old, &formatted) {
            return Outcome::ok(SourceFile::into_text(formatted));
        }
        let message = "this file's meaning depends on its spacing, so it is left as it is";
        Outcome::error(Diagnostic::error("unproven", message))
    }
}

/// What formatting must keep.
pub(crate) struct Reading<Code> {
    /// Every token and comment. They cover what the code cannot, such as unused macros.
    pub words: Vec<Word>,
    /// The compiled code without its line numbers; `None` for a source that only parses, as a
    /// header may.
    pub code: Option<Code>,
}
