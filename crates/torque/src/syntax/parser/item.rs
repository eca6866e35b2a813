//! Functions, packages and the file as a whole.

use super::{Parse, Parser};
use crate::syntax::TokenKind as Kind;
use crate::syntax::ast::{Function, Item, Name, Package};

impl<'a> Parser<'a> {
    pub(super) fn items(&mut self) -> &'a [Item<'a>] {
        let mut items = bumpalo::vec![in self.arena];
        while !self.at(Kind::End) {
            items.extend(self.recovering(Self::item));
        }
        items.into_bump_slice()
    }

    fn item(&mut self) -> Parse<Item<'a>> {
        Ok(match self.token.kind {
            Kind::Function => Item::Function(self.arena.alloc(self.function()?)),
            Kind::Package => Item::Package(self.arena.alloc(self.package()?)),
            _ => Item::Statement(self.statement()?),
        })
    }

    fn package(&mut self) -> Parse<Package<'a>> {
        let start = self.token.span;
        self.advance();
        let name = self.word("the package's name")?;
        let open = self.token.span;
        self.expect(Kind::OpenBrace)?;
        if self.at(Kind::CloseBrace) {
            self.fail(
                self.token.span,
                "a package needs at least one function",
                "add one, or remove the package",
            );
        }
        let mut functions = bumpalo::vec![in self.arena];
        while !matches!(self.token.kind, Kind::CloseBrace | Kind::Package | Kind::End) {
            functions.extend(self.recovering(|parser| match parser.token.kind {
                Kind::Function => parser.function(),
                _ => Err(parser.unexpected("`function`, since a package holds nothing else")),
            }));
        }
        if self.close_brace(open) {
            self.semicolon()?;
        }
        Ok(Package { name, functions: functions.into_bump_slice(), span: self.since(start) })
    }

    fn function(&mut self) -> Parse<Function<'a>> {
        let start = self.token.span;
        self.advance();
        let (mut namespace, mut name) = (None, self.word("the function's name")?);
        if self.eat(Kind::DoubleColon) {
            (namespace, name) = (Some(name), self.word("the function's name")?);
        }
        let parameters = self.parameters()?;
        let body = self.braces()?;
        let (span, end_line) = (self.since(start), self.previous.line);
        Ok(Function { namespace, name, parameters, body, span, end_line })
    }

    fn parameters(&mut self) -> Parse<&'a [Name]> {
        self.expect(Kind::OpenParen)?;
        let mut parameters = bumpalo::vec![in self.arena];
        let mut has_more = !self.at(Kind::CloseParen);
        while has_more {
            if !self.at(Kind::Variable) {
                return Err(self.unexpected("a parameter such as `%name`"));
            }
            parameters.push(self.take_name());
            has_more = self.eat(Kind::Comma);
        }
        self.expect(Kind::CloseParen)?;
        Ok(parameters.into_bump_slice())
    }
}
