//! Lays words out as indented lines.

/// Deeper blocks get no more indentation, so that the text stays in proportion to the code.
const MAX_INDENT: usize = 32;

/// What a word means for the space around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// It has a space on each side.
    Plain,
    /// It starts a statement.
    Statement,
    /// It has no space after it, like `(`.
    Prefix,
    /// It has no space before it, like `)`.
    Suffix,
    /// `{`
    Open,
    /// `}`
    Close,
    /// The last `END`, which goes without saying unless it is on a line of its own.
    FinalEnd,
}

#[derive(Clone, Debug)]
pub(super) struct Word {
    pub(super) text: String,
    pub(super) role: Role,
    /// The line that it must be on; 0 if any will do.
    pub(super) line: u32,
}

impl Word {
    pub(super) fn new(text: impl Into<String>, role: Role, line: u32) -> Self {
        Self { text: text.into(), role, line }
    }
}

pub(super) fn lay_out(words: &[Word]) -> String {
    let mut text = String::new();
    let mut line = 1;
    // The line of each `{` that is open.
    let mut blocks = Vec::new();
    let mut previous: Option<&Word> = None;
    for (word, last_free) in words.iter().zip(last_free_lines(words)) {
        let opened_on = if word.role == Role::Close { blocks.pop() } else { None };
        let wants_own_line = match word.role {
            Role::Statement => previous.is_some(),
            Role::Close => opened_on != Some(line),
            _ => false,
        };
        let wanted = match word.line {
            0 => line + u32::from(wants_own_line && line < last_free),
            pinned => pinned.max(line),
        };
        let follows_statement = previous.is_some_and(|previous| previous.text != "END");
        if word.role == Role::FinalEnd && wanted == line && follows_statement {
            break;
        }
        if wanted > line {
            text += &"\n".repeat((wanted - line) as usize);
            text += &"  ".repeat(blocks.len().min(MAX_INDENT));
            line = wanted;
        } else if word.role != Role::Suffix && previous.is_some_and(|it| it.role != Role::Prefix) {
            text.push(' ');
        }
        text += &word.text;
        blocks.extend((word.role == Role::Open).then_some(line));
        previous = Some(word);
    }
    text + "\n"
}

/// For each word, the last line that it can move to without crowding a later, pinned word.
fn last_free_lines(words: &[Word]) -> Vec<u32> {
    let mut last_free = u32::MAX;
    let note = |word: &Word| {
        if word.line > 0 {
            last_free = word.line - u32::from(word.role != Role::FinalEnd);
        }
        last_free
    };
    let mut lines: Vec<u32> = words.iter().rev().map(note).collect();
    lines.reverse();
    lines
}
