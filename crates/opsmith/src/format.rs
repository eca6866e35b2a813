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

    /// A job's source in the standard layout. The compiler's warnings are left to `lint`.
    fn format(&self, job: &Job) -> Outcome<Vec<u8>> {
        let source = job.source();
        let old = match self.read(&source) {
            Outcome { value: Some(reading), .. } => reading,
            Outcome { diagnostics, .. } => return diagnostics.fail(),
        };
        let formatted =
            SourceFile::new(source.name(), lay_out(source.text(), &old.words, Self::STYLE));
        let is_kept = |new: Reading<Self::Code>| {
            let text = |file, word: &Word| &SourceFile::text(file)[word.span.range()];
            let old_words = old.words.iter().map(|word| text(&source, word));
            new.code == old.code
                && old_words.eq(new.words.iter().map(|word| text(&formatted, word)))
        };
        if formatted.text() == source.text() || self.read(&formatted).value.is_some_and(is_kept) {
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
