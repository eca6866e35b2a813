//! The comments that silence a rule: `opsmith: allow RULE` and `opsmith: allow-file RULE`.

use std::sync::Arc;

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};
use opsmith_base::fix::{Edit, Fix};
use opsmith_base::lint::Rule;
use opsmith_base::suggest::nearest;
use opsmith_base::{Diagnostic, SourceFile, Span};

use crate::{Job, Toolchain};

const MARKER: &str = "opsmith:";

/// What starts a comment in any of the languages and their listings.
const OPENERS: [&[u8]; 4] = [b"//", b"/*", b"#", b";"];

/// Stands for every line of a file.
const WHOLE_FILE: u32 = 0;

/// One rule that a comment names, and the line that it is silenced on.
struct Silence {
    rule: Span,
    line: u32,
}

/// The silenced rules and lines of each file that has had a finding.
#[derive(Default)]
pub(super) struct Silences(HashMap<*const SourceFile, Silenced>);

/// A file, held so that its address stays its own, and each rule and line that it silences.
type Silenced = (Arc<SourceFile>, HashSet<(Vec<u8>, u32)>);

impl Silences {
    /// Whether a comment at any of a finding's places silences it.
    pub fn cover(&mut self, finding: &Diagnostic) -> bool {
        finding.labels.iter().any(|label| {
            let file = &label.file;
            let (_, silenced) = self.0.entry(Arc::as_ptr(file)).or_insert_with(|| {
                let key = |Silence { rule, line }| (file.text()[rule.range()].to_vec(), line);
                (Arc::clone(file), silences_in(file).into_iter().map(key).collect())
            });
            let is_silenced = |line| silenced.contains(&(finding.code.into(), line));
            !silenced.is_empty()
                && (is_silenced(WHOLE_FILE) || is_silenced(first_line(file, label.span.start)))
        })
    }
}

fn line_text(file: &SourceFile, line: u32) -> &[u8] {
    &file.text()[file.line_span(line).range()]
}

/// The line of an offset, or the line that it continues, since no comment can go inside a macro.
fn first_line(file: &SourceFile, offset: u32) -> u32 {
    let is_continued = |line: &u32| line_text(file, *line).trim_ascii_end().ends_with(b"\\");
    let line = file.line(offset);
    line - (1..line).rev().take_while(is_continued).count() as u32
}

fn silences_in(file: &SourceFile) -> Vec<Silence> {
    let (text, mut silences, mut code_below) = (file.text(), Vec::new(), 0);
    let mut last_line = 0;
    for marker in text.find_iter(MARKER) {
        let line = file.line(marker as u32);
        if std::mem::replace(&mut last_line, line) == line {
            continue;
        }
        let whole = file.line_span(line).range();
        let before = text[whole.start..marker].trim_ascii();
        let Some(code) = OPENERS.iter().find_map(|opener| before.strip_suffix(*opener)) else {
            continue;
        };
        let after = Span::new(marker + MARKER.len(), whole.end);
        let mut words = words_of(text, after).into_iter();
        let lines = match (words.next().map(|verb| &text[verb.range()]), code.trim_ascii()) {
            (Some(b"allow-file"), _) => vec![WHOLE_FILE],
            (Some(b"allow"), b"") => {
                code_below = next_code(file, code_below.max(line + 1), before);
                vec![code_below]
            }
            // The formatter moves a brace, with its comment, under the head of its block.
            (Some(b"allow"), b"{") if line > 1 => vec![line - 1, line],
            (Some(b"allow"), _) => vec![first_line(file, marker as u32)],
            _ => continue,
        };
        silences
            .extend(words.flat_map(|rule| lines.iter().map(move |&line| Silence { rule, line })));
    }
    silences
}

/// The words of a comment, up to its end or to a reason after `:` or `--`.
fn words_of(text: &[u8], comment: Span) -> Vec<Span> {
    let (start, comment) = (comment.range().start, &text[comment.range()]);
    let end = [":", "--", "*/"].iter().filter_map(|stop| comment.find(stop)).min();
    let (mut words, mut at) = (Vec::new(), start);
    for word in comment[..end.unwrap_or(comment.len())].split(|byte| b", \t".contains(byte)) {
        words.extend((!word.is_empty()).then(|| Span::new(at, at + word.len())));
        at += word.len() + 1;
    }
    words
}

/// The first line from `line` on that is neither blank nor a comment that starts with `opener`.
fn next_code(file: &SourceFile, line: u32, opener: &[u8]) -> u32 {
    let is_aside = |line: &u32| {
        let text = line_text(file, *line).trim_ascii();
        text.is_empty() || text.starts_with(opener)
    };
    line + (line..=file.line_count()).take_while(is_aside).count() as u32
}

/// A warning for each name in a job's silencing comments that is no rule.
pub(super) fn unknown_rules(job: &Job, rules: &[&'static Rule]) -> Vec<Diagnostic> {
    // UTF-16 has a NUL in each of the marker's letters.
    if !job.bytes.contains_str(MARKER) && !job.bytes.contains(&0) {
        return Vec::new();
    }
    let file = job.source();
    let unknown = |Silence { rule, .. }| {
        let name = file.text()[rule.range()].as_bstr();
        let ids = rules.iter().map(|rule| rule.id);
        ids.clone().all(|id| id != name).then(|| {
            Diagnostic::warning("unknown-rule", format!("there is no rule `{name}` to silence"))
                .at(&file, rule)
                .suggest(nearest(name, ids))
        })
    };
    silences_in(&file).into_iter().filter_map(unknown).collect()
}

/// The edit that puts a silencing comment above a finding, if it is one of a rule and has a place.
pub fn silence(language: &dyn Toolchain, finding: &Diagnostic) -> Option<Fix> {
    let (rule, label) = (super::rule_of(language, finding)?, finding.labels.first()?);
    let (file, text) = (&label.file, label.file.text());
    let line = file.line_span(first_line(file, label.span.start)).range();
    let indent = text[line.clone()].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    let comment = format!("{} {MARKER} allow {}", language.line_comment(), rule.id);
    let line_end = opsmith_base::layout::line_end_of(text);
    let inserted = [&text[line.start..line.start + indent], comment.as_bytes(), line_end].concat();
    let edit = Edit::new(Span::new(line.start, line.start), inserted);
    Some(Fix::guess(format!("allow `{}` here", rule.id), [edit]))
}
