//! What the verbs that change a source in place have in common.

use opsmith::inputs::Input;
use opsmith::{Job, output, saved};

use crate::report::Report;

/// Replaces a job's source by `text`, in the form that it was saved in. Standard input goes to
/// standard output. Tells whether that worked.
pub fn rewrite(input: &Input, job: &Job, text: &[u8], report: &mut Report) -> bool {
    let Some(bytes) = report.absorb(saved::like(&job.bytes, text)) else { return false };
    if input.is_standard_input() {
        report.text = bytes;
        return true;
    }
    report.absorb(output::edit(&input.path, &job.bytes, &bytes)).is_some()
}
