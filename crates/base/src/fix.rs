//! Changes to source text that mend a diagnostic.

use crate::Span;

/// New text for a span. An empty span inserts, and empty text deletes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// The bytes to replace.
    pub span: Span,
    /// What to put there.
    pub text: Vec<u8>,
}

impl Edit {
    /// Replaces `span` by `text`.
    pub fn new(span: Span, text: impl Into<Vec<u8>>) -> Self {
        Self { span, text: text.into() }
    }
}

/// Edits that belong together, all in the file of their diagnostic's first label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// What it does, such as "remove `flare`".
    pub title: String,
    /// The edits, which do not overlap.
    pub edits: Vec<Edit>,
    /// Whether the script is sure to act as before. `lint --fix` makes only these; an editor
    /// offers all.
    pub is_safe: bool,
}

impl Fix {
    /// A fix that leaves the script acting as before.
    pub fn safe(title: impl Into<String>, edits: impl Into<Vec<Edit>>) -> Self {
        Self { title: title.into(), edits: edits.into(), is_safe: true }
    }

    /// A fix that guesses what was meant.
    pub fn guess(title: impl Into<String>, edits: impl Into<Vec<Edit>>) -> Self {
        Self { is_safe: false, ..Self::safe(title, edits) }
    }
}

/// `text` after `edits`, which do not overlap.
pub fn apply<'a>(text: &[u8], edits: impl IntoIterator<Item = &'a Edit>) -> Vec<u8> {
    let mut edits: Vec<_> = edits.into_iter().collect();
    edits.sort_by_key(|edit| edit.span);
    let (mut edited, mut copied) = (Vec::with_capacity(text.len()), 0);
    for edit in edits {
        edited.extend_from_slice(&text[copied..edit.span.range().start]);
        edited.extend_from_slice(&edit.text);
        copied = edit.span.range().end;
    }
    edited.extend_from_slice(&text[copied..]);
    edited
}
