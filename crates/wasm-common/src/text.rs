//! Source text, between Rust's bytes and JavaScript's UTF-16.

use opsmith_base::{SourceFile, Span};

/// The text of a file as an editor saved it, with LF line ends.
pub fn decode_source(saved: &[u8]) -> String {
    let file = SourceFile::from_saved("", saved);
    String::from_utf8_lossy(file.text()).replace("\r\n", "\n").replace('\r', "\n")
}

/// Turns byte offsets into UTF-16 offsets, and back.
pub struct Offsets {
    /// For each character beyond ASCII: the byte offset of its end, and by how much bytes
    /// outnumber UTF-16 units from there on.
    surpluses: Vec<(u32, u32)>,
}

impl Offsets {
    /// The offsets of a text.
    pub fn new(text: &str) -> Self {
        let wide = text.char_indices().filter(|(_, character)| !character.is_ascii());
        let surpluses = wide.scan(0, |surplus, (start, character)| {
            *surplus += (character.len_utf8() - character.len_utf16()) as u32;
            Some(((start + character.len_utf8()) as u32, *surplus))
        });
        Self { surpluses: surpluses.collect() }
    }

    /// The UTF-16 offset of a byte offset.
    pub fn of(&self, byte: u32) -> u32 {
        let passed = self.surpluses.partition_point(|&(end, _)| end <= byte);
        byte - self.surpluses[..passed].last().map_or(0, |&(_, surplus)| surplus)
    }

    /// The byte offset of a UTF-16 offset.
    pub fn byte_at(&self, unit: u32) -> u32 {
        let passed = self.surpluses.partition_point(|&(end, surplus)| end - surplus <= unit);
        unit + self.surpluses[..passed].last().map_or(0, |&(_, surplus)| surplus)
    }

    /// Flat triples of row, start and end, which is how the page links its panels.
    pub fn triples(&self, spans: impl Iterator<Item = (usize, Span)>) -> Vec<u32> {
        spans.flat_map(|(row, span)| [row as u32, self.of(span.start), self.of(span.end)]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_count_as_javascript_does() {
        let text = "a ñ € 🚀 z";
        let offsets = Offsets::new(text);
        for (byte, _) in text.char_indices() {
            assert_eq!(offsets.of(byte as u32) as usize, text[..byte].encode_utf16().count());
            assert_eq!(offsets.byte_at(offsets.of(byte as u32)) as usize, byte);
        }
    }

    #[test]
    fn saved_forms_give_the_same_text() {
        for saved in [&b"a\r\nb"[..], b"a\rb\x1A", b"\xEF\xBB\xBFa\nb", b"\xFF\xFEa\0\n\0b\0"] {
            assert_eq!(decode_source(saved), "a\nb");
        }
    }
}
