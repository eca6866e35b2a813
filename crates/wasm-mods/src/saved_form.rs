//! Between a file's bytes and the editor's text, which is Unicode with LF line ends.

use std::collections::HashMap;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use opsmith::base::{Diagnostic, SourceFile};
use opsmith::saved;

/// How a file was saved: its byte-order mark, its code page, and the end of each line.
pub struct SavedForm {
    original: Vec<u8>,
    /// Windows-1252 stands for any 8-bit code page, since it gives every byte back unchanged.
    code_page: &'static Encoding,
    lines: Vec<(String, &'static str)>,
    /// What new lines end with.
    usual_end: &'static str,
}

impl SavedForm {
    /// The form of a file, and its text.
    pub fn read(original: Vec<u8>) -> (Self, String) {
        let file = SourceFile::from_saved("", &original);
        let code_page = if str::from_utf8(file.text()).is_ok() { UTF_8 } else { WINDOWS_1252 };
        let line = |number| {
            let span = file.line_span(number).range();
            let after = &file.text()[span.end..];
            let end = ["\r\n", "\n", "\r"].into_iter().find(|it| after.starts_with(it.as_bytes()));
            let content = code_page.decode_without_bom_handling(&file.text()[span]).0;
            (content.into_owned(), end.unwrap_or_default())
        };
        let lines: Vec<_> = (1..=file.line_count()).map(line).collect();
        let uses = |end: &&str| lines.iter().filter(|line| line.1 == *end).count();
        let usual_end = ["\r", "\r\n", "\n"].into_iter().max_by_key(uses).unwrap_or("\n");
        let text = lines.iter().map(|line| &*line.0).collect::<Vec<_>>().join("\n");
        (Self { original, code_page, lines, usual_end }, text)
    }

    /// Such as `Windows-1252 · CRLF`.
    pub fn describe(&self) -> String {
        let encoding = match Encoding::for_bom(&self.original) {
            Some((encoding, _)) => format!("{} BOM", encoding.name()),
            None if self.code_page == UTF_8 => "UTF-8".to_owned(),
            None => "Windows-1252".to_owned(),
        };
        format!("{encoding} · {}", self.usual_end.replace('\r', "CR").replace('\n', "LF"))
    }

    /// `text` as a file in this form. Fails rather than lose a character.
    pub fn write(&self, text: &str) -> Result<Vec<u8>, Diagnostic> {
        if let Some((_, error)) = self.unwritable(text) {
            return Err(error);
        }
        saved::like(&self.original, &self.code_page.encode(&self.with_line_ends(text)).0)
    }

    /// The offset of the first character that the code page lacks, and the error for it.
    pub fn unwritable(&self, text: &str) -> Option<(usize, Diagnostic)> {
        let is_lacking = |&(_, character): &(usize, char)| {
            !character.is_ascii() && self.code_page.encode(character.encode_utf8(&mut [0; 4])).2
        };
        let (offset, character) = text.char_indices().find(is_lacking)?;
        let message = format!("`{character}` cannot be saved in this file, which is Windows-1252");
        Some((offset, Diagnostic::error("encoding", message)))
    }

    /// A line that the file had keeps its end, even where the file mixes them.
    fn with_line_ends(&self, text: &str) -> String {
        if self.lines.iter().all(|line| ["", self.usual_end].contains(&line.1)) {
            return text.replace('\n', self.usual_end);
        }
        let mut ends: HashMap<&str, Vec<&str>> = HashMap::new();
        for (content, end) in self.lines.iter().rev().skip(1) {
            ends.entry(content).or_default().push(end);
        }
        let mut joined = String::with_capacity(text.len() + self.lines.len());
        for line in text.split_inclusive('\n') {
            let content = line.trim_end_matches('\n');
            joined.push_str(content);
            if content.len() < line.len() {
                let end = ends.get_mut(content).and_then(Vec::pop).unwrap_or(self.usual_end);
                // After a lone CR, an LF would not make a line of its own.
                joined.push_str(if end == "\n" && joined.ends_with('\r') { "\r" } else { end });
            }
        }
        joined
    }
}

#[cfg(test)]
mod tests {
    use super::SavedForm;

    fn edited(saved: &[u8], old: &str, new: &str) -> Vec<u8> {
        let (form, text) = SavedForm::read(saved.to_vec());
        assert_eq!(form.write(&text).unwrap(), saved);
        form.write(&text.replace(old, new)).unwrap()
    }

    #[test]
    fn an_edit_changes_only_its_own_bytes() {
        assert_eq!(edited(b"a\r\nb\r\n\x1A", "b", "b\nc"), b"a\r\nb\r\nc\r\n\x1A");
        assert_eq!(edited(b"a\rb", "b", "b\nc"), b"a\rb\rc");
        assert_eq!(edited(b"\xEF\xBB\xBFa\n", "a", "é"), b"\xEF\xBB\xBF\xC3\xA9\n");
        assert_eq!(edited(b"\xFF\xFEa\0\r\0\n\0", "a", "é"), b"\xFF\xFE\xE9\0\r\0\n\0");
        assert_eq!(edited(b"caf\xE9 \x81 a", " a", " €"), b"caf\xE9 \x81 \x80");
    }

    #[test]
    fn every_byte_of_any_code_page_survives() {
        let saved: Vec<u8> = (1..=255).collect();
        assert_eq!(edited(&saved, "!", "!"), saved);
    }

    #[test]
    fn mixed_line_ends_stay_with_their_lines() {
        assert_eq!(edited(b"a\r\nb\nc\r\nd", "a", "x\na"), b"x\r\na\r\nb\nc\r\nd");
        assert_eq!(edited(b"a\rb\n\nc\n", "b\n", ""), b"a\r\rc\n");
    }

    #[test]
    fn a_character_outside_the_code_page_is_refused() {
        let (form, _) = SavedForm::read(b"caf\xE9".to_vec());
        assert_eq!(form.write("café →").unwrap_err().code, "encoding");
    }
}
