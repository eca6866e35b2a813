//! The comments that describe a declaration.

use bstr::ByteSlice;
use opsmith_base::SourceFile;

use super::index::Declaration;
use super::text::{decode, is_word_byte};

/// Longer comments are cut to their last lines.
const MAX_LINES: usize = 24;

/// What marks a comment as written for a program.
const FOR_TOOLS: [&str; 3] = ["opsmith:", "//@dso", "--- OBJECT WRITE"];

/// The comment at the end of a declaration's line, or else the one just above it, as plain text.
/// `marker` starts a line comment.
pub(super) fn about(declaration: &Declaration, file: &SourceFile, marker: &str) -> String {
    let lines = match after(declaration.head.end, file, marker) {
        Some(comment) => vec![comment],
        None => above(declaration.head.start, file, marker),
    };
    let is_decoration = |character: char| character.is_whitespace() || "/*#-=".contains(character);
    let lines = lines.into_iter().map(|line| decode(line).trim_matches(is_decoration).to_owned());
    lines.collect::<Vec<_>>().join("\n").trim().to_owned()
}

fn after<'a>(offset: u32, file: &'a SourceFile, marker: &str) -> Option<&'a [u8]> {
    let end = file.line_span(file.line(offset)).end;
    let rest = file
        .text()
        .get(offset as usize..end as usize)?
        .trim_start_with(|character| character.is_whitespace() || ";,:{".contains(character));
    (rest.starts_with_str(marker) || rest.starts_with_str("/*")).then_some(rest)
}

fn above<'a>(offset: u32, file: &'a SourceFile, marker: &str) -> Vec<&'a [u8]> {
    let own = file.line(offset);
    // A comment is about what starts the line below it: a keyword, and names with commas between.
    let before = &file.text()[file.line_span(own).start as usize..offset as usize];
    if !before.iter().rev().all(|&byte| is_word_byte(byte) || b" \t,-".contains(&byte)) {
        return Vec::new();
    }
    let (mut lines, mut is_in_block) = (Vec::new(), false);
    for line in (1..own).rev().take(MAX_LINES) {
        let text = file.text()[file.line_span(line).range()].trim();
        if is_in_block || text.ends_with_str("*/") && !text.starts_with_str(marker) {
            match text.find("/*") {
                Some(0) => is_in_block = false,
                Some(_) => return if is_in_block { Vec::new() } else { reversed(lines) },
                None => is_in_block = true,
            }
        } else if !text.starts_with_str(marker) {
            break;
        }
        if !FOR_TOOLS.iter().any(|mark| text.contains_str(mark)) {
            lines.push(text);
        }
    }
    reversed(lines)
}

fn reversed(mut lines: Vec<&[u8]>) -> Vec<&[u8]> {
    lines.reverse();
    lines
}
