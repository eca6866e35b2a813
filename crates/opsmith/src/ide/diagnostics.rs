//! What is wrong with a document, and how to mend it.

use std::path::Path;
use std::sync::Arc;

use opsmith_base::fix::Fix;
use opsmith_base::{Diagnostic, Label, Severity, SourceFile, Span};
use opsmith_bmcl::interface::Interface;
use opsmith_torque::lint::rules::STALE_DSO;

use super::workspace::Workspace;
use crate::lint::Level;
use crate::project::normal;
use crate::settings::is_settings_file;
use crate::{Form, Settings, Toolchain, lint};

/// One way to be rid of a diagnostic.
#[derive(Clone, Debug)]
pub struct QuickFix {
    /// The diagnostic.
    pub diagnostic: Diagnostic,
    /// Edits to the document.
    pub fix: Fix,
    /// Whether it only silences the rule.
    pub is_silencing: bool,
}

impl Workspace {
    /// The errors and findings of a document. The first label of each is in the document.
    pub fn diagnostics(&mut self, path: &Path) -> Vec<Diagnostic> {
        let path = normal(path);
        let Some(source) = self.source(&path) else { return Vec::new() };
        if let Some(known) = &self.documents[&path].diagnostics {
            return known.clone();
        }
        let found = self.check(&path, &source).into_iter();
        let found: Vec<_> = found.map(|it| place_in(it, &path, &source)).collect();
        self.documents.entry(path).or_default().diagnostics = Some(found.clone());
        found
    }

    /// The fixes for the diagnostics that touch a span, and then the comments that silence them.
    pub fn fixes(&mut self, path: &Path, span: Span) -> Vec<QuickFix> {
        let mut diagnostics = self.diagnostics(path);
        diagnostics.retain(|it| {
            it.labels[0].span.start <= span.end && span.start <= it.labels[0].span.end
        });
        let language = self.language(path);
        let offer = |is_silencing| {
            diagnostics.iter().filter_map(move |diagnostic| {
                let fix = match is_silencing {
                    true => lint::silence(language?, diagnostic)?,
                    false => *diagnostic.fix.clone()?,
                };
                Some(QuickFix { diagnostic: diagnostic.clone(), fix, is_silencing })
            })
        };
        offer(false).chain(offer(true)).collect()
    }

    fn check(&mut self, path: &Path, source: &Arc<SourceFile>) -> Vec<Diagnostic> {
        if is_settings_file(path) {
            return Settings::parse(path, source.text()).err().into_iter().collect();
        }
        if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("bmci")) {
            return Interface::parse(source).diagnostics.into_iter().collect();
        }
        let Some(language) = self.services(path) else { return Vec::new() };
        // What a header means depends on what stands before its `#include`.
        match self.includer(path, language) {
            Some(script) => {
                let mut found = self.lint(&script, language.toolchain());
                found.retain(|it| is_about_header(it, path));
                found
            }
            None if super::languages::of_header(path).is_some() => Vec::new(),
            None => self.lint(path, language.toolchain()),
        }
    }

    fn lint(&self, script: &Path, language: &dyn Toolchain) -> Vec<Diagnostic> {
        let mut job = match self.project.open(script) {
            Ok(job) => job.with_source(self.source(script)),
            Err(error) => return vec![error],
        };
        // A text that is not even saved cannot have been compiled.
        if !self.files.is_saved(script) {
            job.configured.lint.insert(STALE_DSO.id.to_owned(), Level::Off);
        }
        lint::check(language, &job, Form::Source)
    }
}

fn is_in(label: &Label, path: &Path) -> bool {
    normal(Path::new(label.file.name())) == path
}

/// What one script leaves unused in a header, another may need.
fn is_about_header(diagnostic: &Diagnostic, header: &Path) -> bool {
    match diagnostic.severity {
        Severity::Error => diagnostic.labels.iter().any(|label| is_in(label, header)),
        _ if diagnostic.code.starts_with("unused-") => false,
        _ => diagnostic.labels.first().is_some_and(|label| is_in(label, header)),
    }
}

/// Moves a diagnostic of another file to the include or macro that leads there, or to the start.
fn place_in(mut diagnostic: Diagnostic, path: &Path, source: &Arc<SourceFile>) -> Diagnostic {
    let span = match diagnostic.labels.iter().position(|label| is_in(label, path)) {
        Some(0) => return diagnostic,
        Some(later) => diagnostic.labels.remove(later).span,
        None => Span::default(),
    };
    if let Some(cause) = diagnostic.labels.first() {
        let name = Path::new(cause.file.name()).file_name().unwrap_or_default().display();
        diagnostic.message += &format!(" (in {name}, line {})", cause.position().line);
    }
    diagnostic.labels.insert(0, Label { file: Arc::clone(source), span, message: String::new() });
    Diagnostic { fix: None, ..diagnostic }
}
