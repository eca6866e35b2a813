//! Errors and warnings, and the result of a job that may have both.

use std::fmt;
use std::sync::Arc;

use crate::fix::{Edit, Fix};
use crate::limits::MAX_DIAGNOSTICS;
use crate::source::{Position, SourceFile, Span};

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Worth knowing; never fails a job.
    Info,
    /// Probably a mistake; fails a job under `--strict`.
    Warning,
    /// The job gives no result.
    Error,
}

impl Severity {
    /// The lower-case name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// A place in a source file, with a few words about it.
#[derive(Clone, Debug)]
pub struct Label {
    /// The file.
    pub file: Arc<SourceFile>,
    /// The bytes in it.
    pub span: Span,
    /// What to say there; may be empty.
    pub message: String,
}

impl Label {
    /// Where the label starts.
    pub fn position(&self) -> Position {
        self.file.position(self.span.start)
    }
}

/// One problem. It holds all that is needed to show it.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// A stable name for the kind of problem, such as `unknown-name`.
    pub code: &'static str,
    /// The cause, in lower case and with no full stop.
    pub message: String,
    /// The place of the problem, then related places. Empty for a binary file.
    pub labels: Vec<Label>,
    /// What to do about it.
    pub help: Vec<String>,
    /// Edits that mend it.
    pub fix: Option<Box<Fix>>,
}

impl Diagnostic {
    /// A diagnostic with no place yet.
    pub fn new(severity: Severity, code: &'static str, message: impl Into<String>) -> Self {
        Self {
            severity,
            code,
            message: message.into(),
            labels: Vec::new(),
            help: Vec::new(),
            fix: None,
        }
    }

    /// An error with no place yet.
    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    /// A warning with no place yet.
    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    /// Adds a place. The first one added is the place of the problem.
    #[must_use]
    pub fn at(self, file: &Arc<SourceFile>, span: Span) -> Self {
        self.label(file, span, "")
    }

    /// Adds a place with a few words about it.
    #[must_use]
    pub fn label(mut self, file: &Arc<SourceFile>, span: Span, message: impl Into<String>) -> Self {
        self.labels.push(Label { file: Arc::clone(file), span, message: message.into() });
        self
    }

    /// Adds advice.
    #[must_use]
    pub fn help(mut self, advice: impl Into<String>) -> Self {
        self.help.push(advice.into());
        self
    }

    /// Adds the edits that mend it.
    #[must_use]
    pub fn fix(self, fix: Fix) -> Self {
        Self { fix: Some(Box::new(fix)), ..self }
    }

    /// Adds "did you mean" advice, if there is a near name. An editor offers to put that name at
    /// the place of the problem, if it has one by now.
    #[must_use]
    pub fn suggest(self, near: Option<impl AsRef<[u8]>>) -> Self {
        let Some(name) = &near else { return self };
        let name = bstr::BStr::new(name);
        let edit = self.labels.first().map(|label| Edit::new(label.span, name.to_vec()));
        let fix = edit.map(|edit| Box::new(Fix::guess(format!("change to `{name}`"), [edit])));
        Self { fix, ..self }.help(format!("did you mean `{name}`?"))
    }
}

/// One line: `file:line:column: error[code]: message`.
impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(label) = self.labels.first() {
            let Position { line, column } = label.position();
            write!(out, "{}:{line}:{column}: ", label.file.name())?;
        }
        write!(out, "{}[{}]: {}", self.severity.name(), self.code, self.message)
    }
}

impl std::error::Error for Diagnostic {}

/// The diagnostics of one job, in the order found, up to [`MAX_DIAGNOSTICS`] errors and as many
/// lesser ones.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    errors: usize,
}

impl Diagnostics {
    /// Records a diagnostic, unless its allowance is spent.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        let is_error = diagnostic.severity == Severity::Error;
        let count = if is_error { self.errors } else { self.list.len() - self.errors };
        if count < MAX_DIAGNOSTICS {
            self.errors += usize::from(is_error);
            self.list.push(diagnostic);
        }
    }

    /// Whether an error was recorded.
    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether further errors would be dropped, so that the job may as well stop.
    pub fn is_full(&self) -> bool {
        self.errors >= MAX_DIAGNOSTICS
    }

    /// Ends a job: its value counts only if there was no error.
    pub fn finish<T>(self, value: T) -> Outcome<T> {
        Outcome { value: (!self.has_errors()).then_some(value), diagnostics: self }
    }

    /// Ends a job that met an error.
    pub fn fail<T>(self) -> Outcome<T> {
        debug_assert!(self.has_errors(), "a failure needs an error that explains it");
        Outcome { value: None, diagnostics: self }
    }

    /// Takes over the diagnostics of a part of the job, and gives its value.
    pub fn absorb<T>(&mut self, outcome: Outcome<T>) -> Option<T> {
        self.extend(outcome.diagnostics);
        outcome.value
    }
}

impl std::ops::Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.list
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        diagnostics.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }
}

/// Keeps all of them, whatever the allowance.
impl FromIterator<Diagnostic> for Diagnostics {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(diagnostics: I) -> Self {
        let list = Vec::from_iter(diagnostics);
        let errors = list.iter().filter(|found| found.severity == Severity::Error).count();
        Self { list, errors }
    }
}

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.into_iter()
    }
}

/// One line for each diagnostic.
impl fmt::Display for Diagnostics {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.list.iter().try_for_each(|diagnostic| writeln!(out, "{diagnostic}"))
    }
}

impl std::error::Error for Diagnostics {}

/// What a job gives: a value unless there was an error, and diagnostics either way.
#[derive(Clone, Debug)]
#[must_use]
pub struct Outcome<T> {
    /// The result; `None` exactly when `diagnostics` holds an error.
    pub value: Option<T>,
    /// Errors and warnings.
    pub diagnostics: Diagnostics,
}

impl<T> Outcome<T> {
    /// A result with nothing to report.
    pub fn ok(value: T) -> Self {
        Diagnostics::default().finish(value)
    }

    /// A failure with one error.
    pub fn error(error: Diagnostic) -> Self {
        let mut diagnostics = Diagnostics::default();
        diagnostics.push(error);
        diagnostics.fail()
    }

    /// Changes the value and keeps the diagnostics.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Outcome<U> {
        Outcome { value: self.value.map(change), diagnostics: self.diagnostics }
    }

    /// Goes on with a further job, and keeps the diagnostics of both.
    pub fn and_then<U>(self, next: impl FnOnce(T) -> Outcome<U>) -> Outcome<U> {
        let Self { value, mut diagnostics } = self;
        let value = value.and_then(|value| diagnostics.absorb(next(value)));
        Outcome { value, diagnostics }
    }

    /// The value without its warnings, or all the diagnostics of a failure.
    pub fn into_result(self) -> Result<T, Diagnostics> {
        self.value.ok_or(self.diagnostics)
    }
}

impl<T, E: Into<Diagnostic>> From<Result<T, E>> for Outcome<T> {
    fn from(result: Result<T, E>) -> Self {
        result.map_or_else(|error| Self::error(error.into()), Self::ok)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_warnings_cannot_hide_an_error() {
        let mut diagnostics = Diagnostics::default();
        diagnostics.extend((0..500).map(|_| Diagnostic::warning("w", "w")));
        diagnostics.push(Diagnostic::error("e", "e"));
        assert_eq!(diagnostics.len(), MAX_DIAGNOSTICS + 1);
        assert!(diagnostics.finish(()).value.is_none());
    }
}
