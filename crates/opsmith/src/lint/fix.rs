//! Makes the safe fixes of a source.

use std::collections::BTreeMap;

use opsmith_base::fix::{Edit, apply};
use opsmith_base::{Diagnostic, Severity, SourceFile};

use super::check;
use crate::{Form, Job, Toolchain};

/// One fix can bring out another, and overlapping ones wait for the next round.
const MAX_ROUNDS: usize = 16;

/// A source after its fixes.
pub struct Fixed {
    /// The new text of [`Job::source`].
    pub text: Vec<u8>,
    /// How many fixes were made.
    pub count: usize,
}

/// Makes the safe fixes that lie in a job's own file. `None` if there are none.
pub fn fix(language: &dyn Toolchain, job: &Job) -> Option<Fixed> {
    let (own, mut findings) = (job.path.to_string_lossy(), check(language, job, Form::Source));
    let mut fixed = Fixed { text: SourceFile::into_text(job.source()), count: 0 };
    for _ in 0..MAX_ROUNDS {
        let (edits, count) = separate_fixes(&findings, &own);
        if count == 0 {
            break;
        }
        let edited = job.with_bytes(apply(&fixed.text, edits));
        let remaining = check(language, &edited, Form::Source);
        if errors(&remaining) > errors(&findings) {
            break;
        }
        (fixed, findings) = (Fixed { text: edited.bytes, count: fixed.count + count }, remaining);
    }
    (fixed.count > 0).then_some(fixed)
}

fn errors(findings: &[Diagnostic]) -> usize {
    findings.iter().filter(|finding| finding.severity == Severity::Error).count()
}

/// The edits of those safe fixes that do not touch an earlier one, and the number of these fixes.
fn separate_fixes<'a>(findings: &'a [Diagnostic], own: &str) -> (Vec<&'a Edit>, usize) {
    let is_own =
        |finding: &&Diagnostic| finding.labels.first().is_some_and(|it| it.file.name() == own);
    let fixes = findings.iter().filter(is_own).filter_map(|finding| finding.fix.as_deref());
    let (mut taken, mut count) = (BTreeMap::<_, &Edit>::new(), 0);
    for fix in fixes.filter(|fix| fix.is_safe) {
        let collides = |Edit { span, .. }: &Edit| {
            let before = taken.range(..(span.end.max(span.start + 1), 0)).next_back();
            before.is_some_and(|(_, other)| {
                other.span.end > span.start || other.span.start == span.start
            })
        };
        if !fix.edits.iter().any(collides) {
            taken.extend(fix.edits.iter().map(|edit| ((edit.span.start, edit.span.end), edit)));
            count += 1;
        }
    }
    (taken.into_values().collect(), count)
}
