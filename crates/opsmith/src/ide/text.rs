//! Text as an editor shows it: characters, lines and columns.

use std::borrow::Cow;

use opsmith_base::SourceFile;

/// What a column counts. Lines and columns start at 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Columns {
    /// Bytes of UTF-8.
    Utf8,
    /// Units of UTF-16, as JavaScript does.
    #[default]
    Utf16,
}

impl Columns {
    /// How many columns a piece of source takes.
    pub fn width(self, source: &[u8]) -> u32 {
        match self {
            _ if source.is_ascii() => source.len() as u32,
            Self::Utf8 => decode(source).len() as u32,
            Self::Utf16 => decode(source).encode_utf16().count() as u32,
        }
    }

    /// The line and column of an offset.
    pub fn of(self, file: &SourceFile, offset: u32) -> (u32, u32) {
        let line = file.line(offset);
        let span = file.line_span(line);
        (line - 1, self.width(&file.text()[span.start as usize..offset.min(span.end) as usize]))
    }

    /// The offset of a line and column in a text of UTF-8. A place beyond its line or its text
    /// means the end of that, and one inside a character means its start.
    pub fn offset(self, file: &SourceFile, line: u32, column: u32) -> u32 {
        if line >= file.line_count() {
            return file.text().len() as u32;
        }
        let (span, mut passed) = (file.line_span(line + 1), 0);
        let mut characters = bstr::ByteSlice::char_indices(&file.text()[span.range()]);
        let found = characters.find(|(.., character)| {
            passed += if self == Self::Utf8 { character.len_utf8() } else { character.len_utf16() };
            passed > column as usize
        });
        found.map_or(span.end, |(start, ..)| span.start + start as u32)
    }
}

/// Source as characters. What is not UTF-8 is Windows-1252, the code page of the games.
pub fn decode(source: &[u8]) -> Cow<'_, str> {
    str::from_utf8(source)
        .map_or_else(|_| encoding_rs::WINDOWS_1252.decode_without_bom_handling(source).0, Cow::from)
}

/// The start of a piece of source, on one line.
pub(super) fn excerpt(source: &[u8]) -> String {
    const MAX_CHARACTERS: usize = 240;
    let text = decode(source);
    let words = text.split_whitespace().filter(|word| *word != "\\");
    let mut characters = words.flat_map(|word| [" ", word]).skip(1).flat_map(str::chars);
    let mut excerpt: String = characters.by_ref().take(MAX_CHARACTERS).collect();
    excerpt.extend(characters.next().map(|_| '…'));
    excerpt
}

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Where the run of bytes that ends `text` starts.
pub(super) fn run_start(text: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    text.iter().rposition(|&byte| !belongs(byte)).map_or(0, |last| last + 1)
}

pub(super) fn starts_in_any_case(text: &[u8], start: &[u8]) -> bool {
    text.get(..start.len()).is_some_and(|first| first.eq_ignore_ascii_case(start))
}

/// How well a name answers what was typed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    Starts,
    /// It has those letters in that order.
    Scattered,
}

pub(super) fn likeness(name: &[u8], typed: &[u8]) -> Option<Likeness> {
    if starts_in_any_case(name, typed) {
        return Some(Likeness::Starts);
    }
    let mut rest = name.iter();
    let has_all = typed.iter().all(|wanted| rest.any(|byte| byte.eq_ignore_ascii_case(wanted)));
    has_all.then_some(Likeness::Scattered)
}
