//! What stands outside functions.

use opsmith_base::Diagnostic;

use super::{Parsed, Parser};
use crate::syntax::token::Kind;
use crate::syntax::tree::{Declared, Function, Item, Name};
use crate::text::unquote;

impl<'a> Parser<'a, '_> {
    pub(super) fn file(&mut self) -> Vec<Item<'a>> {
        let mut items = Vec::new();
        while self.peek() != Kind::End && !self.diagnostics.is_full() {
            if self.accept(Kind::Semicolon) || self.skip_stray() {
                continue;
            }
            let start = self.next;
            match self.item() {
                Ok(item) => items.push(item),
                Err(_) if self.tokens[start].kind == Kind::Directive => {
                    self.next = self.next.max(start + 1);
                    while !self.tokens[self.next].starts_line {
                        self.advance();
                    }
                }
                Err(_) => {
                    self.recover();
                    self.accept(Kind::CloseBrace);
                }
            }
        }
        items
    }

    fn item(&mut self) -> Parsed<Item<'a>> {
        let kind = self.peek();
        if kind.is_word() && self.peek_at(1 + 2 * self.hyphens()) == Kind::OpenParen {
            return self.function().map(Item::Function);
        }
        let item = match kind {
            Kind::Directive => return self.directive(),
            Kind::NeverRun => {
                self.advance();
                return Ok(Item::NeverRun(self.braced()?.0));
            }
            Kind::Piece => Item::Pieces(self.declarations(|parser| {
                let name = parser.declared_name()?;
                parser.stored_name(name)
            })?),
            Kind::StaticVar => Item::Statics(self.declarations(Self::declared_name)?),
            Kind::Sound => Item::Sounds(self.declarations(Self::declared_name)?),
            _ if self.is_assignment() => return self.outside_functions(),
            _ => return Err(self.expected("`piece`, `static-var` or a function")),
        };
        self.semicolon()?;
        Ok(item)
    }

    fn declarations<T>(&mut self, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<&'a [T]> {
        self.advance();
        self.list(item)
    }

    fn outside_functions(&mut self) -> Parsed<Item<'a>> {
        const CAUSE: &str = "an assignment outside any function never runs";
        let place = self.place();
        if !self.dialect.is_scriptor() {
            let error = Diagnostic::error("outside-function", CAUSE).help(
                "move it into `Create()`, or pass --dialect scriptor to keep it as dead code",
            );
            return Err(self.fail(error, place));
        }
        self.warn("outside-function", CAUSE, place);
        self.body().map(Item::NeverRun)
    }

    fn function(&mut self) -> Parsed<Function<'a>> {
        let name = self.whole_name("a function")?;
        let parameters = self.parenthesised(Self::declared_name)?;
        let declared = self.stored_name(name)?;
        let (body, end) = self.braced()?;
        Ok(Function { declared, parameters, body, end })
    }

    fn stored_name(&mut self, name: Name<'a>) -> Parsed<Declared<'a>> {
        let stored = if self.accept(Kind::As) { Some(self.unquoted()?) } else { None };
        if stored.is_some_and(|stored| stored.contains(&0)) {
            let error = Diagnostic::error("syntax", "a stored name cannot hold a zero byte");
            return Err(self.fail(error, self.since(name.place)));
        }
        Ok(Declared { name, stored })
    }

    fn unquoted(&mut self) -> Parsed<&'a [u8]> {
        let place = self.place();
        match unquote(self.quoted()?) {
            Some(bytes) => Ok(self.arena.alloc_slice_copy(&bytes)),
            None => {
                Err(self.fail(Diagnostic::error("syntax", "this string has a bad escape"), place))
            }
        }
    }

    fn directive(&mut self) -> Parsed<Item<'a>> {
        let place = self.advance();
        let name = Name { text: &self.origins.text(place)[1..], place };
        let arguments = self.list(Self::directive_argument)?;
        self.has_raw_angles |=
            name.text.eq_ignore_ascii_case(b"angle_units") && arguments == [b"raw"];
        Ok(Item::Directive(name, arguments))
    }

    /// A string, a name, a number or a fraction.
    fn directive_argument(&mut self) -> Parsed<&'a [u8]> {
        match self.peek() {
            _ if self.tokens[self.next].starts_line => {
                let error = Diagnostic::error("syntax", "expected a value after this");
                Err(self.fail(error, self.tokens[self.next - 1].place))
            }
            Kind::Text => self.unquoted(),
            Kind::Number => {
                let start = self.advance();
                if self.accept(Kind::Slash) {
                    self.expect(Kind::Number, "a number")?;
                }
                Ok(self.origins.text(self.since(start)))
            }
            _ => Ok(self.whole_name("a value")?.text),
        }
    }
}
