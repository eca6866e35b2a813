//! Splits the lines of a listing into words.

use bstr::ByteSlice;
use opsmith_base::Span;
use opsmith_base::listing::is_margin;

/// A run of bytes without a blank or a comma, or a string with its quotes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Word<'a> {
    pub text: &'a [u8],
    pub span: Span,
}

/// Whether a name can be written without quotes.
pub(super) fn is_bare(name: &[u8]) -> bool {
    !name.is_empty()
        && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_$%:".contains(byte))
}

/// Replaces `words` by those of a line, without its margin of arrows and its `;` comment.
pub(super) fn split<'a>(text: &'a [u8], line: Span, words: &mut Vec<Word<'a>>) {
    words.clear();
    let is_gap = |byte: u8| byte.is_ascii_whitespace() || byte == b',';
    let end = line.end as usize;
    let mut at = end
        - text[line.range()]
            .trim_start_with(|character| character == ' ' || is_margin(character))
            .len();
    while at < end && text[at] != b';' {
        let start = at;
        at += 1;
        match text[start] {
            byte if is_gap(byte) => continue,
            quote @ (b'"' | b'\'') => {
                while at < end && text[at] != quote {
                    at += if text[at] == b'\\' { 2 } else { 1 };
                }
                at = end.min(at + 1);
            }
            _ => {
                at +=
                    text[at..end].iter().take_while(|&&byte| !is_gap(byte) && byte != b';').count()
            }
        }
        words.push(Word { text: &text[start..at], span: Span::new(start, at) });
    }
}
