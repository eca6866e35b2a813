//! Lays source out, for `fmt`. Only the white space between words changes, so comments, macros and
//! code pages pass through. A language supplies its words, each with a [`Role`], and a [`Style`].

mod nesting;
mod page;
mod spacing;

use self::nesting::Nesting;
use self::page::Page;
pub use self::page::line_end_of;
use self::spacing::{Break, Neighbours};
use crate::Span;

/// A token, a comment or a directive: text that is copied as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word {
    /// What it does for the layout.
    pub role: Role,
    /// Where it is.
    pub span: Span,
}

/// What a word does for the layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A name or a literal.
    Operand,
    /// A keyword that starts a statement.
    Command,
    /// A keyword inside a statement.
    Keyword,
    /// `if`, before a condition in parentheses.
    If,
    /// Another keyword before parentheses and a body, such as `while`.
    Header,
    /// `else`.
    Else,
    /// `do`.
    Do,
    /// `case` or `default`.
    Case,
    /// The colon after a label or a case.
    Label,
    /// `(` or `[`.
    Open,
    /// `)` or `]`.
    Close,
    /// A `{` on a line of its own.
    BraceAlone,
    /// A `{` at the end of a line.
    BraceAttached,
    /// `}`.
    CloseBrace,
    /// A sign with a space only after it.
    Comma,
    /// `;`.
    Semicolon,
    /// An operator between two operands.
    Binary,
    /// An operator before its operand.
    Prefix,
    /// An operator after its operand.
    Postfix,
    /// Binary after an operand, and else prefix, like `-`.
    Sign,
    /// Postfix after an operand, and else prefix, like `++`.
    Step,
    /// A sign with no spaces, like `.`.
    Tight,
    /// Text whose meaning may depend on whether a space is beside it.
    Fragile,
    /// A comment that ends its line.
    LineComment,
    /// A comment that has its own end.
    BlockComment,
    /// A line that keeps its indentation.
    Directive(Branch),
}

/// What a directive does to conditional compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Branch {
    /// Nothing.
    None,
    /// It starts the first branch.
    First,
    /// It starts another branch.
    Next,
    /// It ends the last branch.
    End,
}

impl Role {
    /// Whether it is a comment.
    pub fn is_comment(self) -> bool {
        matches!(self, Self::LineComment | Self::BlockComment)
    }

    fn is_code(self) -> bool {
        !self.is_comment() && !matches!(self, Self::Directive(_))
    }

    fn opens_block(self) -> bool {
        matches!(self, Self::BraceAlone | Self::BraceAttached)
    }

    /// Whether it can only carry on what is before it.
    fn carries_on(self) -> bool {
        use Role::*;
        matches!(self, Semicolon | Comma | Close | Binary | Tight | Postfix)
    }
}

/// A language's habits.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// One level of indentation.
    pub indent: &'static str,
    /// Whether `else` follows `}` on its line, and a short block that is on one line stays so.
    pub is_compact: bool,
    /// Whether only its [`Role::Command`] shows that a statement starts.
    pub lacks_semicolons: bool,
}

/// The most bytes of words in a block that stays on one line.
const SHORT_BLOCK_BYTES: u32 = 80;

/// `text` laid out. `words` are all of it but white space, in order.
pub fn lay_out(text: &[u8], words: &[Word], style: Style) -> Vec<u8> {
    let mut page = Page::new(text, style.indent);
    let mut nesting = Nesting::new();
    let short_blocks = if style.is_compact { short_blocks(text, words) } else { Vec::new() };
    let mut before = Neighbours::default();
    let mut rest = words;
    while let Some(count) = rest.iter().position(|word| word.role.is_code()) {
        let (asides, Word { role, span }) = (&rest[..count], rest[count]);
        let is_short = short_blocks.get(words.len() - rest.len() + count) == Some(&true);
        rest = &rest[count + 1..];

        let pair = before.then(role);
        nesting.settle(pair);
        for aside in asides {
            if let Role::Directive(branch) = aside.role {
                nesting.branch(branch);
            }
        }
        let mut wanted = pair.line_break(nesting.context(), style);
        let (depth, aside_depth) = nesting.depths(pair);
        if !asides.is_empty() {
            wanted = page.asides(asides, aside_depth, wanted);
        }
        page.word(span, wanted, pair.space(), depth);
        before = nesting.enter(pair, is_short, page.depth());
    }
    page.asides(rest, 0, Break::Keep);
    page.finish()
}

/// For each word, whether it opens a short block that is on one line.
fn short_blocks(text: &[u8], words: &[Word]) -> Vec<bool> {
    let mut is_short = vec![false; words.len()];
    let (mut open, mut bytes, mut end) = (Vec::new(), 0, 0);
    for (index, word) in words.iter().enumerate() {
        if memchr::memchr2(b'\n', b'\r', &text[end..word.span.range().end]).is_some() {
            open.clear();
        }
        (bytes, end) = (bytes + word.span.end - word.span.start, word.span.range().end);
        if word.role.opens_block() {
            open.push((index, bytes));
        } else if word.role == Role::CloseBrace
            && let Some((first, bytes_before)) = open.pop()
        {
            is_short[first] = bytes - bytes_before <= SHORT_BLOCK_BYTES;
        }
    }
    is_short
}

/// A comment or a directive, without the blanks at its end.
pub fn trimmed(text: &[u8], span: Span) -> Span {
    let blanks = text[span.range()].iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t'));
    Span { end: span.end - blanks.count() as u32, ..span }
}
