//! Edits, as the page's editor takes them.

use opsmith::base::Span;
use opsmith::base::fix::Edit;
use opsmith_wasm_common::text::Offsets;
use serde::Serialize;
use tsify::Tsify;

use crate::document::Document;

/// New text for a range of the editor's.
#[derive(Serialize, Tsify)]
pub struct Change {
    from: u32,
    to: u32,
    insert: String,
}

impl Change {
    pub fn new(offsets: &Offsets, edit: &Edit) -> Self {
        Self {
            from: offsets.of(edit.span.start),
            to: offsets.of(edit.span.end),
            insert: String::from_utf8_lossy(&edit.text).into_owned(),
        }
    }
}

/// An edit that changes only white space, as one change for each gap that differs, so that the
/// cursor and the breakpoints stay with their code. Any other edit stays whole.
pub fn changes_of_layout(document: &Document, edit: &Edit) -> Vec<Change> {
    let offsets = document.offsets();
    let edits =
        differing_gaps(document.text.as_bytes(), edit).unwrap_or_else(|| vec![edit.clone()]);
    edits.iter().map(|edit| Change::new(&offsets, edit)).collect()
}

fn differing_gaps(text: &[u8], edit: &Edit) -> Option<Vec<Edit>> {
    let (mut old, mut new) = (&text[edit.span.range()], &edit.text[..]);
    let mut edits = Vec::new();
    loop {
        let (old_rest, new_rest) = (old.trim_ascii_start(), new.trim_ascii_start());
        let gap = &new[..new.len() - new_rest.len()];
        if old[..old.len() - old_rest.len()] != *gap {
            let end = edit.span.range().end;
            edits.push(Edit::new(Span::new(end - old.len(), end - old_rest.len()), gap));
        }
        match (old_rest, new_rest) {
            ([], []) => return Some(edits),
            ([one, old_after @ ..], [other, new_after @ ..]) if one == other => {
                (old, new) = (old_after, new_after);
            }
            _ => return None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_layout_touches_only_the_gaps() {
        let gaps = |new| differing_gaps(b"x\nf(){a  =1;}", &Edit::new(Span::new(2, 13), new));
        let gap = |start, end, text| Edit::new(Span::new(start, end), text);
        assert_eq!(
            gaps("f() {a =1;}\n"),
            Some(vec![gap(5, 5, " "), gap(7, 9, " "), gap(13, 13, "\n")])
        );
        assert_eq!(gaps("f(){a=2;}"), None);
    }
}
