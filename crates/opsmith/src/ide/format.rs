//! Formatting, as an edit.

use std::path::Path;

use opsmith_base::fix::Edit;
use opsmith_base::{Outcome, Span};

use super::text::run_start;
use super::workspace::Workspace;

impl Workspace {
    /// The edit that puts a document into the standard layout; none if it is in it.
    pub fn format(&mut self, path: &Path) -> Outcome<Vec<Edit>> {
        let Some(language) = self.language(path) else { return Outcome::ok(Vec::new()) };
        Outcome::from(self.project.open(path)).and_then(|job| {
            language
                .format(&job)
                .map(|new| difference(job.source().text(), &new).into_iter().collect())
        })
    }
}

/// The edit from `old` to `new`. It replaces whole lines, from the first that differs to the last,
/// so that no character and no CRLF is cut in two.
pub fn difference(old: &[u8], new: &[u8]) -> Option<Edit> {
    let same_start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let start = run_start(&old[..same_start], |byte| byte != b'\n');
    let from_end = old[start..].iter().rev().zip(new[start..].iter().rev());
    let same_end = &old[old.len() - from_end.take_while(|(old, new)| old == new).count()..];
    let kept = same_end.iter().skip_while(|&&byte| byte != b'\n').skip(1).count();
    (old != new)
        .then(|| Edit::new(Span::new(start, old.len() - kept), &new[start..new.len() - kept]))
}
