//! Source files and places in them. Source is bytes: a literal keeps its code page.

use std::io::Read;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// Offset of the first byte.
    pub start: u32,
    /// Offset just past the last byte.
    pub end: u32,
}

impl Span {
    /// The span `start..end`. Files are far smaller than 4 GiB, so offsets fit.
    #[inline]
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// The smallest span that covers both.
    #[inline]
    pub fn to(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// The span as a slice index.
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A line and a column in characters, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
}

/// How many characters lie between two milestones.
const MILESTONE_CHARACTERS: usize = 1024;

/// A named text. Diagnostics share it, so that they can be shown without the file system.
#[derive(Debug)]
pub struct SourceFile {
    name: String,
    text: Vec<u8>,
    line_starts: OnceLock<Vec<u32>>,
    /// The offsets of evenly spaced characters, so that a column in a huge line costs little.
    milestones: OnceLock<Vec<u32>>,
}

impl SourceFile {
    /// A file with exactly this text.
    pub fn new(name: impl Into<String>, text: impl Into<Vec<u8>>) -> Arc<Self> {
        let (line_starts, milestones) = Default::default();
        Arc::new(Self { name: name.into(), text: text.into(), line_starts, milestones })
    }

    /// A file as an editor saved it. A byte-order mark is dropped, UTF-16 becomes UTF-8, and a
    /// final Ctrl-Z is dropped. Any other byte stays as it is.
    pub fn from_saved(name: impl Into<String>, saved: &[u8]) -> Arc<Self> {
        let mut text = Vec::with_capacity(saved.len());
        encoding_rs_io::DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build_with_buffer(saved, [0; 1024])
            .and_then(|mut decoder| decoder.read_to_end(&mut text))
            .expect("reading from memory cannot fail");
        text.pop_if(|byte| *byte == 0x1A);
        Self::new(name, text)
    }

    /// The name shown in diagnostics, usually a path.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text.
    #[inline]
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// Takes the text out of a file, which is copied only if it is still shared.
    pub fn into_text(file: Arc<Self>) -> Vec<u8> {
        Arc::try_unwrap(file).map_or_else(|shared| shared.text.clone(), |file| file.text)
    }

    /// The line and column of a byte offset. LF, CRLF and a lone CR each end a line.
    pub fn position(&self, offset: u32) -> Position {
        let offset = offset.min(self.text.len() as u32);
        let line = self.line(offset);
        let start = self.line_span(line).start;
        let before = match &self.text[start as usize..offset as usize] {
            short if short.len() <= MILESTONE_CHARACTERS => short.chars().count(),
            _ => self.characters_before(offset) - self.characters_before(start),
        };
        Position { line, column: before as u32 + 1 }
    }

    fn characters_before(&self, offset: u32) -> usize {
        let milestones = self.milestones.get_or_init(|| {
            let characters = self.text.char_indices().step_by(MILESTONE_CHARACTERS);
            characters.map(|(start, ..)| start as u32).collect()
        });
        let last = milestones.partition_point(|&start| start <= offset) - 1;
        let rest = &self.text[milestones[last] as usize..offset as usize];
        last * MILESTONE_CHARACTERS + rest.chars().count()
    }

    /// The line of a byte offset, counted from 1.
    pub fn line(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset) as u32
    }

    /// The number of lines; a final line end starts an empty last line.
    pub fn line_count(&self) -> u32 {
        self.line_starts().len() as u32
    }

    /// The span of a line (from 1 to [`Self::line_count`]) without its line end.
    pub fn line_span(&self, line: u32) -> Span {
        let starts = self.line_starts();
        let start = starts[line as usize - 1] as usize;
        let next = starts.get(line as usize).map_or(self.text.len(), |&next| next as usize);
        let text = &self.text[start..next];
        let text = text.strip_suffix(b"\n").unwrap_or(text);
        Span::new(start, start + text.strip_suffix(b"\r").unwrap_or(text).len())
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let ends = memchr::memchr2_iter(b'\n', b'\r', &self.text)
                .filter(|&at| !self.text[at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_end_counts_once() {
        let file = SourceFile::new("a", "a\r\nb\rc\n\u{e9}d");
        assert_eq!(file.position(3), Position { line: 2, column: 1 });
        assert_eq!(file.position(5), Position { line: 3, column: 1 });
        assert_eq!(file.position(9), Position { line: 4, column: 2 });
        assert_eq!(file.line_span(1), Span::new(0, 1));
    }

    #[test]
    fn columns_count_characters_far_into_a_line() {
        let piece = b"a\xC3\xA9\xE9 \xE2\x82\xAC";
        let first = [piece.repeat(300), b"\n".to_vec()].concat();
        let file = SourceFile::new("a", [first.clone(), piece.repeat(1000)].concat());
        for pieces in 0..=1000 {
            let position = file.position(first.len() as u32 + pieces * piece.len() as u32);
            assert_eq!(position, Position { line: 2, column: pieces * 5 + 1 });
        }
    }

    #[test]
    fn saved_forms_give_the_same_text() {
        for saved in [&b"a=1"[..], b"\xEF\xBB\xBFa=1", b"\xFF\xFEa\0=\x001\0", b"a=1\x1A"] {
            assert_eq!(SourceFile::from_saved("a", saved).text(), b"a=1");
        }
        assert_eq!(SourceFile::from_saved("a", b"caf\xE9").text(), b"caf\xE9");
    }
}
