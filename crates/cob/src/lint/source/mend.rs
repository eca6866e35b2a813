//! Turns a rule's remedy into edits. Only plain text of the unit's own file is edited.

use std::cell::OnceCell;
use std::ops::RangeInclusive;

use bstr::ByteSlice;
use foldhash::HashSet;
use opsmith_base::Span;
use opsmith_base::fix::{Edit, Fix};

use super::Spelling;
use crate::Lexed;
use crate::lint::finding::{Mend, Subject};
use crate::syntax::token::{Kind, Place};
use crate::text::Caseless;

/// The most tokens searched for the start or end of a statement, so that time stays linear.
const MAX_SEARCH: usize = 1024;

pub struct Mender<'a> {
    source: &'a Lexed,
    spelling: &'a Spelling<'a>,
    /// The words of the file's directives.
    in_directives: OnceCell<HashSet<Caseless<'a>>>,
}

impl<'a> Mender<'a> {
    pub fn new(source: &'a Lexed, spelling: &'a Spelling<'a>) -> Self {
        Self { source, spelling, in_directives: OnceCell::new() }
    }

    pub fn fix(&self, mend: Mend, subject: Subject) -> Option<Fix> {
        let place = self.spelling.place_of(subject);
        let (first, name) = (self.token_at(place)?, self.spelling.origins().text(place));
        Some(match mend {
            Mend::Undeclare { is_safe } => {
                // A macro that this build does not use may need the name in another.
                let is_safe = is_safe && !self.is_in_directive(name);
                let title = format!("remove `{}`", name.as_bstr());
                Fix { is_safe, ..Fix::guess(title, self.undeclare(first)?) }
            }
            Mend::Remove => {
                let tokens = self.statement(first, subject).filter(|_| self.is_in_block(first))?;
                Fix::safe("remove this statement", [self.delete(tokens)])
            }
            Mend::Hoist => {
                let name = name.as_bstr();
                let mut edits = self.undeclare(first)?;
                edits.push(self.prepend(subject.in_code()?.0, &format!("var {name};"))?);
                Fix::guess(format!("declare `{name}` at the function's start"), edits)
            }
            Mend::Return(variable) => {
                let tokens =
                    self.statement(first, subject).filter(|_| self.kind(first) == Kind::Return)?;
                let text = format!("return {};", self.spelling.name(variable)?.text.as_bstr());
                Fix::guess(format!("change to `{text}`"), [Edit::new(self.span(tokens), text)])
            }
        })
    }

    fn token_at(&self, place: Place) -> Option<usize> {
        let tokens = &self.source.tokens;
        let found = tokens.binary_search_by_key(&place.span.start, |token| token.place.span.start);
        found.ok().filter(|&index| tokens[index].place == place)
    }

    fn kind(&self, index: usize) -> Kind {
        self.source.tokens.get(index).map_or(Kind::End, |token| token.kind)
    }

    fn span(&self, tokens: RangeInclusive<usize>) -> Span {
        let span = |index: &usize| self.source.tokens[*index].place.span;
        span(tokens.start()).to(span(tokens.end()))
    }

    /// Whether a statement is one of a block's, and not all that an `if` or a loop guards.
    fn is_in_block(&self, first: usize) -> bool {
        let before = self.kind(first.wrapping_sub(1));
        matches!(before, Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace)
    }

    /// A statement's tokens with its `;`, if they hold no directive and no other statement.
    fn statement(&self, first: usize, subject: Subject) -> Option<RangeInclusive<usize>> {
        let mut open = 0;
        let last = (first..first + MAX_SEARCH).find(|&index| {
            let kind = self.kind(index);
            open += i32::from(kind == Kind::OpenParen) - i32::from(kind == Kind::CloseParen);
            open < 0 || matches!(kind, Kind::Semicolon | Kind::Hash | Kind::CloseBrace | Kind::End)
        })?;
        let (places, span) = (&self.spelling.draft.places, self.span(first..=last));
        let next = places.marks.get(places.mark_after(subject.in_code()?.1?));
        let next = next.map(|&(_, place)| self.spelling.origins().outside_macros(place));
        let holds_next = next.is_some_and(|next| next.origin == 0 && span.to(next.span) == span);
        (self.kind(last) == Kind::Semicolon && open == 0 && !holds_next).then_some(first..=last)
    }

    /// Takes a name and one comma out of a list, or the whole declaration if it has no other name.
    fn undeclare(&self, name: usize) -> Option<Vec<Edit>> {
        let is_keyword = |kind| matches!(kind, Kind::Piece | Kind::StaticVar | Kind::Var);
        let mut before = (0..name).rev().take(MAX_SEARCH);
        let keyword = before.find(|&index| {
            let kind = self.kind(index);
            is_keyword(kind) || !kind.is_name() && kind != Kind::Comma
        });
        let keyword = keyword.filter(|&index| is_keyword(self.kind(index)))?;
        let (span, gap) = (|index| self.span(index..=index), |index| self.blanks_after(index));
        let cut = |span: Span| Edit::new(span, "");
        match (self.kind(name - 1), self.kind(name + 1)) {
            (_, Kind::Comma) if gap(name).end == span(name + 1).start => {
                Some(vec![self.delete_with(span(name).to(gap(name + 1)))])
            }
            (Kind::Comma, Kind::Semicolon) if self.is_blank_before(name) => {
                Some(vec![cut(self.span(name - 1..=name))])
            }
            (_, Kind::Comma) => Some(vec![cut(span(name)), cut(span(name + 1))]),
            (Kind::Comma, Kind::Semicolon) => Some(vec![cut(span(name - 1)), cut(span(name))]),
            (_, Kind::Semicolon) if keyword + 1 == name => {
                let stands_alone = self.kind(keyword) != Kind::Var || self.is_in_block(keyword);
                stands_alone.then(|| vec![self.delete(keyword..=name + 1)])
            }
            _ => None,
        }
    }

    /// Whether no comment stands between a token and the one before it.
    fn is_blank_before(&self, token: usize) -> bool {
        let [before, own] = [token - 1, token].map(|index| self.span(index..=index).range());
        self.source.file.text()[before.end..own.start].trim_ascii().is_empty()
    }

    /// The spaces and tabs that follow a token.
    fn blanks_after(&self, token: usize) -> Span {
        let end = self.span(token..=token).range().end;
        let rest = &self.source.file.text()[end..];
        Span::new(end, end + rest.find_not_byteset(b" \t").unwrap_or(rest.len()))
    }

    fn delete(&self, tokens: RangeInclusive<usize>) -> Edit {
        self.delete_with(self.span(tokens.clone()).to(self.blanks_after(*tokens.end())))
    }

    /// Deletes a span, and its line if nothing else is on it.
    fn delete_with(&self, span: Span) -> Edit {
        let (before, after) = self.source.file.text().split_at(span.range().start);
        let after = &after[span.range().len()..];
        let indent = before.rfind_not_byteset(b" \t").map_or(0, |last| last + 1);
        let starts_line = before[..indent].last().is_none_or(|last| b"\r\n".contains(last));
        let line_end = [&b"\r\n"[..], b"\n", b"\r"].into_iter().find(|end| after.starts_with(end));
        match line_end {
            Some(end) if starts_line => {
                Edit::new(Span::new(indent, span.range().end + end.len()), "")
            }
            Some(_) => Edit::new(Span::new(indent, span.range().end), ""),
            None => Edit::new(span, ""),
        }
    }

    /// Puts a statement first in a function, laid out like the one that is first now.
    fn prepend(&self, script: usize, statement: &str) -> Option<Edit> {
        let name = self.token_at(self.spelling.extent(script)[0])?;
        let open = (name..name + MAX_SEARCH).find(|&index| self.kind(index) == Kind::OpenBrace)?;
        let at = self.span(open..=open).range().end;
        let rest = &self.source.file.text()[at..];
        let blanks = &rest[..rest.len() - rest.trim_ascii_start().len()];
        Some(Edit::new(Span::new(at, at), [blanks, statement.as_bytes()].concat()))
    }

    fn is_in_directive(&self, name: &'a [u8]) -> bool {
        let words = self.in_directives.get_or_init(|| {
            let lines = self.source.tokens.chunk_by(|_, next| !next.starts_line);
            let tokens = lines.filter(|line| line[0].kind == Kind::Hash).flatten();
            tokens
                .map(|token| Caseless(&self.source.file.text()[token.place.span.range()]))
                .collect()
        });
        words.contains(&Caseless(name))
    }
}
