//! Follows blocks, parentheses and bodies, to tell how deep each line is.

use super::spacing::{Neighbours, Pair};
use super::{Branch, Role};

/// What directly holds a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Context {
    Statements,
    Parentheses,
    /// A block that stays on one line.
    ShortBlock,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    File,
    Block,
    /// With the keyword whose condition they hold, if any.
    Parentheses(Option<Role>),
    /// The one statement or block under this keyword.
    Body(Role),
    /// The statements under a case.
    Case,
}

/// Frames are never changed or dropped, so that a directive can note the whole state by one index.
#[derive(Clone, Copy, Debug)]
struct Frame {
    kind: Kind,
    parent: u32,
    /// The depth of the line that opened it; its own lines are one deeper.
    outer: u32,
    is_short: bool,
}

pub(super) struct Nesting {
    frames: Vec<Frame>,
    top: u32,
    /// The top frame at the start of each open conditional directive.
    branches: Vec<u32>,
    /// Whether the last `case` has not had its colon yet.
    is_in_case_head: bool,
}

impl Nesting {
    pub fn new() -> Self {
        let file = Frame { kind: Kind::File, parent: 0, outer: 0, is_short: false };
        Self { frames: vec![file], top: 0, branches: Vec::new(), is_in_case_head: false }
    }

    fn frame(&self) -> Frame {
        self.frames[self.top as usize]
    }

    fn inner(&self) -> u32 {
        self.frame().outer + u32::from(self.top != 0)
    }

    fn push(&mut self, kind: Kind, outer: u32, is_short: bool) {
        let is_short = is_short || self.frame().is_short;
        self.frames.push(Frame { kind, parent: self.top, outer, is_short });
        self.top = self.frames.len() as u32 - 1;
    }

    fn pop(&mut self) -> Kind {
        let Frame { kind, parent, .. } = self.frame();
        self.top = parent;
        kind
    }

    pub fn context(&self) -> Context {
        match self.frame() {
            Frame { is_short: true, .. } => Context::ShortBlock,
            Frame { kind: Kind::Parentheses(_), .. } => Context::Parentheses,
            _ => Context::Statements,
        }
    }

    /// Each branch of a conditional directive starts where the first did.
    pub fn branch(&mut self, branch: Branch) {
        match branch {
            Branch::None => {}
            Branch::First => self.branches.push(self.top),
            Branch::Next => self.top = self.branches.last().copied().unwrap_or(self.top),
            Branch::End => drop(self.branches.pop()),
        }
    }

    /// Leaves the frames that end between the two words.
    pub fn settle(&mut self, Pair { last, next, .. }: Pair) {
        let ends_statement = last == Some(Role::Semicolon)
            || last == Some(Role::CloseBrace) && !next.carries_on()
            || matches!(next, Role::CloseBrace | Role::Else);
        while ends_statement && let Kind::Body(keyword) = self.frame().kind {
            self.pop();
            if keyword == Role::Do || (keyword, next) == (Role::If, Role::Else) {
                break;
            }
        }
        let is_chain = last == Some(Role::Else) && next == Role::If;
        let ends_case =
            self.frame().kind == Kind::Case && matches!(next, Role::Case | Role::CloseBrace);
        if is_chain || ends_case {
            self.pop();
        }
    }

    /// The depth of a line that starts with the second word, and of comments above it.
    pub fn depths(&self, pair: Pair) -> (u32, u32) {
        let (Frame { kind, outer, .. }, inner) = (self.frame(), self.inner());
        let starts_body = pair.ends_header || matches!(pair.last, Some(Role::Else | Role::Do));
        match (kind, pair.next) {
            (Kind::Block, Role::CloseBrace) | (Kind::Parentheses(_), Role::Close) => (outer, inner),
            (Kind::Parentheses(_), _) => (inner, inner),
            (Kind::Body(_), next) if starts_body && next.opens_block() => (outer, outer),
            _ if pair.is_continuation() => (inner + 1, inner + 1),
            _ => (inner, inner),
        }
    }

    /// Takes in the second word, which is on a line of depth `line`.
    pub fn enter(&mut self, pair: Pair, is_short: bool, line: u32) -> Neighbours {
        let (mut ends_header, was_short) = (false, self.frame().is_short);
        match (pair.next, self.frame().kind) {
            (Role::Open, _) => {
                let keyword = pair.last.filter(|last| matches!(last, Role::If | Role::Header));
                self.push(Kind::Parentheses(keyword), line, false);
            }
            (Role::Close, Kind::Parentheses(keyword)) => {
                let outer = self.frame().outer;
                self.pop();
                if let Some(keyword) = keyword {
                    self.push(Kind::Body(keyword), outer, false);
                    ends_header = true;
                }
            }
            (Role::Else | Role::Do, _) => self.push(Kind::Body(pair.next), line, false),
            (Role::BraceAlone | Role::BraceAttached, kind) => {
                let outer = match kind {
                    Kind::Parentheses(_) => line,
                    _ => self.depths(pair).0.min(line),
                };
                self.push(Kind::Block, outer, is_short);
            }
            (Role::CloseBrace, Kind::Block) => drop(self.pop()),
            (Role::Case, _) => self.is_in_case_head = true,
            (Role::Label, _) if self.is_in_case_head => {
                self.is_in_case_head = false;
                self.push(Kind::Case, self.inner(), false);
            }
            _ => {}
        }
        Neighbours { last: Some(pair.next), ends_header, was_short }
    }
}
