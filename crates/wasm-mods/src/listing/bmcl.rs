//! The 68030 text of a BMCL source.

use std::collections::HashMap;
use std::path::Path;

use opsmith::languages::bmcl::Bmcl;
use opsmith::toolchain::Earlier;
use opsmith::{Job, Toolchain};

use super::{Line, plain};

/// The compiler heads the code of each line with `; LINE: TEXT`, and ends a routine with a gap.
pub fn lines(job: &Job, linked: &Path) -> Option<Vec<Line>> {
    let mut lines = plain(&Bmcl.compile(job, Earlier::default()).value?.bytes);
    let label = |(row, line): (usize, &Line)| Some((line.text.strip_suffix(':')?.to_owned(), row));
    let labels: HashMap<_, _> = lines.iter().enumerate().filter_map(label).collect();
    let quoted_line = |text: &str| text.strip_prefix("; ")?.split_once(':')?.0.parse().ok();
    let mut source_line = None;
    for line in &mut lines {
        source_line = quoted_line(&line.text).or(source_line).filter(|_| !line.text.is_empty());
        line.source_line = source_line.filter(|_| job.path == linked);
        line.target = branch_target(&line.text).and_then(|label| labels.get(label)).copied();
    }
    Some(lines)
}

/// The last operand of a branch that is no call.
fn branch_target(text: &str) -> Option<&str> {
    let mut fields = text.strip_prefix('\t')?.split('\t');
    let mnemonic = fields.next()?;
    let is_branch =
        mnemonic.trim_start_matches('d').starts_with('b') && !mnemonic.starts_with("bsr");
    fields.next().filter(|_| is_branch)?.rsplit(',').next()
}
