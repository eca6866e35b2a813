//! Writes words, with the line ends that the source has.

use super::spacing::{Break, Space};
use super::{Role, Word};
use crate::Span;
use crate::limits::MAX_NESTING;

pub(super) struct Page<'a> {
    source: &'a [u8],
    out: Vec<u8>,
    /// Where the last word ends in the source.
    copied: usize,
    indent: &'static str,
    line_end: &'static [u8],
    depth: u32,
    follows_comment: bool,
}

impl<'a> Page<'a> {
    pub fn new(source: &'a [u8], indent: &'static str) -> Self {
        let line_end = line_end_of(source);
        let out = Vec::with_capacity(source.len() + source.len() / 8);
        Self { source, out, copied: 0, indent, line_end, depth: 0, follows_comment: false }
    }

    /// The depth of the present line.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    fn gap_before(&self, span: Span) -> &'a [u8] {
        &self.source[self.copied..span.range().start]
    }

    #[inline]
    fn copy(&mut self, span: Span) {
        self.out.extend_from_slice(&self.source[span.range()]);
        self.copied = span.range().end;
    }

    /// Ends the line as `gap` does, with at most `most` line ends.
    fn end_line(&mut self, gap: &[u8], most: usize) {
        if self.out.is_empty() {
            return;
        }
        // Lines that end with CR CR LF are common, and count once.
        let has_feed = gap.contains(&b'\n');
        let lines = gap.split_inclusive(|&byte| byte == if has_feed { b'\n' } else { b'\r' });
        let before = self.out.len();
        for line in lines.take(most) {
            let length = line.iter().rev().take_while(|&&byte| is_line_end(byte)).count();
            if !has_feed || line.ends_with(b"\n") {
                self.out.extend_from_slice(&line[line.len() - length..]);
            }
        }
        if self.out.len() == before {
            self.out.extend_from_slice(self.line_end);
        }
    }

    fn start_line(&mut self, gap: &[u8], wanted: Break, depth: u32) {
        self.end_line(gap, if wanted == Break::Close { 1 } else { 2 });
        self.depth = depth;
        for _ in 0..depth.min(MAX_NESTING as u32) {
            self.out.extend_from_slice(self.indent.as_bytes());
        }
    }

    /// Writes a word of code.
    #[inline]
    pub fn word(&mut self, span: Span, wanted: Break, space: Space, depth: u32) {
        let gap = self.gap_before(span);
        let starts_line = match wanted {
            Break::Join => false,
            Break::Keep => gap.iter().copied().any(is_line_end),
            Break::Force | Break::Close => true,
        };
        if starts_line {
            self.start_line(gap, wanted, depth);
        } else if self.has_space(span, gap, space) {
            self.out.push(b' ');
        }
        self.follows_comment = false;
        self.copy(span);
    }

    fn has_space(&self, span: Span, gap: &[u8], space: Space) -> bool {
        match space {
            _ if self.follows_comment => !gap.is_empty(),
            Space::None => false,
            Space::One => true,
            Space::Keep => !gap.is_empty(),
            Space::UnlessMerging => {
                let sides = (self.source[self.copied - 1], self.source[span.range().start]);
                !gap.is_empty()
                    && matches!(
                        sides,
                        (b'+', b'+')
                            | (b'-', b'-')
                            | (b':', b':')
                            | (b'.', b'0'..=b'9')
                            | (_, b'=')
                    )
            }
        }
    }

    /// Writes the comments and directives before a word that wants `wanted`, and tells what the
    /// word wants after them.
    pub fn asides(&mut self, asides: &[Word], depth: u32, wanted: Break) -> Break {
        let mut wanted = if wanted == Break::Join { Break::Keep } else { wanted };
        for &Word { role, span } in asides {
            let gap = self.gap_before(span);
            let line_start = gap.iter().rposition(|&byte| is_line_end(byte)).map(|at| at + 1);
            match line_start.or(self.out.is_empty().then_some(0)) {
                Some(start) if matches!(role, Role::Directive(_)) => {
                    self.end_line(gap, 2);
                    self.out.extend_from_slice(&gap[start..]);
                    wanted = Break::Force;
                }
                Some(_) => {
                    self.start_line(gap, Break::Keep, depth);
                    wanted = Break::Keep;
                }
                // Authors line up the comments at the ends of lines.
                None if gap.is_empty() && role == Role::LineComment => self.out.push(b' '),
                None => self.out.extend_from_slice(gap),
            }
            self.copy(span);
            self.follows_comment = true;
        }
        wanted
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.end_line(&self.source[self.copied..], 1);
        self.out
    }
}

/// What a new line in `text` should end with: the end of its first line.
pub fn line_end_of(text: &[u8]) -> &'static [u8] {
    match memchr::memchr(b'\n', text) {
        Some(at) if text[..at].ends_with(b"\r") => b"\r\n",
        None if text.contains(&b'\r') => b"\r",
        _ => b"\n",
    }
}

#[inline]
fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}
