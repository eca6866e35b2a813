//! The editor services, on text that is seldom right.

use std::collections::BTreeMap;
use std::path::Path;

use opsmith::Settings;
use opsmith::base::Span;
use opsmith::ide::Workspace;

/// Every service answers in each language, at a place that depends on the input.
pub fn script(input: &[u8]) {
    let text = String::from_utf8_lossy(input).into_owned();
    let at = text.floor_char_boundary(
        input.iter().map(|&byte| usize::from(byte)).sum::<usize>() % (text.len() + 1),
    );
    for name in ["unit.bos", "script.cs", "imp.bmcl", "ship.bwl"] {
        let (path, offset) = (Path::new(name), at as u32);
        let mut workspace = Workspace::new(BTreeMap::new(), Settings::default());
        workspace.add_root(Path::new(""));
        workspace.open(path, text.clone(), None);
        let spans: Vec<_> = workspace.highlights(path).iter().map(|it| it.span).collect();
        assert!(spans.is_sorted_by(|one, next| one.end <= next.start), "highlights overlap");
        assert!(spans.last().is_none_or(|last| last.range().end <= text.len()));
        let _ = workspace.completions(path, offset);
        let _ = workspace.hover(path, offset);
        let _ = workspace.signature(path, offset);
        let _ = workspace.references(path, offset, true);
        let _ = workspace.rename(path, offset, "renamed");
        let _ = workspace.outline(path);
        let _ = workspace.fixes(path, Span::new(at, at));
    }
}
