//! What stands between two words of code: a line end, a space or nothing.

use super::Role::{self, *};
use super::Style;
use super::nesting::Context;

/// Whether a word starts a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Break {
    /// It does not.
    Join,
    /// As the author had it.
    Keep,
    /// It does.
    Force,
    /// It does, and follows no blank line.
    Close,
}

/// What parts two words on a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Space {
    None,
    /// A space if the author had one.
    Keep,
    /// Nothing, unless the two words would then become one.
    UnlessMerging,
    One,
}

/// What the next word needs to know of the last.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Neighbours {
    pub last: Option<Role>,
    /// Whether the last word closed the condition of an `if` or the like.
    pub ends_header: bool,
    /// Whether the last word was in a block that stays on one line.
    pub was_short: bool,
}

/// Two words of code in a row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pair {
    pub last: Option<Role>,
    pub ends_header: bool,
    was_short: bool,
    /// Never [`Sign`] or [`Step`].
    pub next: Role,
}

impl Neighbours {
    /// Settles what `role` is after this word.
    pub fn then(self, role: Role) -> Pair {
        let Self { last, ends_header, was_short } = self;
        let follows_operand = matches!(last, Some(Operand | Close | Postfix)) && !ends_header;
        let next = match role {
            Sign if follows_operand => Binary,
            Step if follows_operand => Postfix,
            Sign | Step => Prefix,
            other => other,
        };
        Pair { last, ends_header, was_short, next }
    }
}

impl Pair {
    pub fn line_break(self, context: Context, style: Style) -> Break {
        let (Some(last), next) = (self.last, self.next) else { return Break::Keep };
        match (last, next) {
            _ if context == Context::ShortBlock => Break::Keep,
            (BraceAlone | BraceAttached, _) | (_, CloseBrace | BraceAlone) => Break::Close,
            (CloseBrace, Else) if self.was_short => Break::Keep,
            (CloseBrace, Else) if style.is_compact => Break::Join,
            (CloseBrace, Else) => Break::Close,
            (Else, If) | (CloseBrace, Semicolon) => Break::Join,
            (Else, Command) if style.lacks_semicolons => Break::Join,
            (Semicolon | CloseBrace, BraceAttached) => Break::Force,
            (_, BraceAttached) => Break::Join,
            _ if context == Context::Parentheses || next.carries_on() => Break::Keep,
            (Semicolon | CloseBrace, _) | (_, Case) => Break::Force,
            (_, Command) if style.lacks_semicolons => Break::Force,
            _ => Break::Keep,
        }
    }

    pub fn space(self) -> Space {
        let (Some(last), next) = (self.last, self.next) else { return Space::None };
        match (last, next) {
            (Fragile, _) | (_, Fragile) | (Binary, Binary) => Space::Keep,
            (Prefix | Tight, _) | (_, Tight) => Space::UnlessMerging,
            (Open, _) | (_, Close | Comma | Semicolon | Label | Postfix) => Space::None,
            (Operand | Close, Open) if !self.ends_header => Space::None,
            _ => Space::One,
        }
    }

    /// Whether a line that starts with the second word is in the middle of a statement. An operand
    /// after an operand is not: the first was a macro that holds its own semicolon.
    pub fn is_continuation(self) -> bool {
        let goes_on =
            matches!(self.last, Some(Command | Keyword | Comma | Binary | Prefix | Tight));
        let is_inner = matches!(self.next, Comma | Binary | Tight | Postfix);
        let is_mid_statement = matches!(self.last, Some(Operand | Close)) && !self.ends_header;
        goes_on && !matches!(self.next, Command | BraceAlone | BraceAttached)
            || is_inner
            || is_mid_statement && matches!(self.next, Keyword | Open)
    }
}
