//! Shows a diagnostic with its source lines.

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use bstr::ByteSlice;

use crate::diagnostic::{Diagnostic, Label, Severity};

/// The most bytes shown on each side of a label's start, so that a huge line costs little.
const MAX_CONTEXT_BYTES: usize = 400;

impl Diagnostic {
    /// The diagnostic as a person reads it. `path` names the file if no label does.
    pub fn render(&self, path: &str, colour: bool) -> String {
        let level = match self.severity {
            Severity::Info => Level::INFO,
            Severity::Warning => Level::WARNING,
            Severity::Error => Level::ERROR,
        };
        let title = level.primary_title(&self.message).id(self.code);
        let snippets = self.labels.iter().enumerate().map(|(index, label)| {
            let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            snippet(label, kind)
        });
        let group = title
            .elements(self.labels.is_empty().then(|| Origin::path(path)))
            .elements(snippets)
            .elements(self.help.iter().map(|advice| Level::HELP.message(advice)));
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group])
    }
}

/// The label's first line, with the label on it.
fn snippet(label: &Label, kind: AnnotationKind) -> Snippet<'_, annotate_snippets::Annotation<'_>> {
    let text = label.file.text();
    let line = label.file.line(label.span.start);
    let whole = label.file.line_span(line).range();
    let start = (label.span.start as usize).clamp(whole.start, whole.end);
    let shown = whole.start.max(start.saturating_sub(MAX_CONTEXT_BYTES))
        ..whole.end.min(start + MAX_CONTEXT_BYTES);
    let end = (label.span.end as usize).clamp(start, shown.end);
    let [before, marked, after] =
        [shown.start..start, start..end, end..shown.end].map(|part| text[part].to_str_lossy());
    let annotation = kind
        .span(before.len()..before.len() + marked.len())
        .label((!label.message.is_empty()).then_some(&label.message));
    Snippet::source([before, marked, after].concat())
        .path(label.file.name())
        .line_start(line as usize)
        .annotation(annotation)
}

#[cfg(test)]
mod tests {
    use crate::{Diagnostic, SourceFile, Span};

    #[test]
    fn marks_the_right_bytes_after_text_that_is_not_utf8() {
        let file = SourceFile::new("u.bos", &b"one\r\n\xE9 bad x\r\n"[..]);
        let error = Diagnostic::error("code", "wrong").at(&file, Span::new(7, 10)).help("mend it");
        let expected = "error[code]: wrong\n --> u.bos:2:3\n  |\n2 | \u{FFFD} bad x\n  |   ^^^\n  |\n  = help: mend it";
        assert_eq!(error.render("", false), expected);
    }

    #[test]
    fn names_the_file_when_there_is_no_place() {
        let shown = Diagnostic::error("code", "wrong").render("u.cob", false);
        assert_eq!(shown, "error[code]: wrong\n--> u.cob");
    }
}
