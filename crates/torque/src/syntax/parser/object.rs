//! `new` and `datablock`.

use super::{Parse, Parser, finish_list};
use crate::syntax::TokenKind as Kind;
use crate::syntax::ast::{Assign, Change, Expr, ExprKind, Name, Object, Owner, Place};
use crate::target::Syntax;

impl<'a> Parser<'a> {
    /// A datablock, up to its `;`.
    pub(super) fn datablock(&mut self) -> Parse<Expr<'a>> {
        let start = self.token.span;
        self.advance();
        let class = self.bare_word("the datablock's class")?;
        self.expect(Kind::OpenParen)?;
        let name = Some(self.bare_word("the datablock's name")?);
        let mut parent = self.parent()?;
        if let (Some(parent), Syntax::Tribes) = (parent, self.target.syntax) {
            let instead = "write `datablock Class(Name) : Parent`";
            self.require(Syntax::Torque, parent.span, "a parent inside the parentheses", instead);
        }
        self.expect(Kind::CloseParen)?;
        if self.at(Kind::Colon) && self.target.syntax != Syntax::Tribes {
            self.fail(
                self.token.span,
                "only Tribes 2 puts the parent here",
                "write `datablock Class(Name : Parent)`",
            );
        }
        parent = self.parent()?.or(parent);
        let mut object = Object {
            is_datablock: true,
            class,
            name,
            parent,
            arguments: &[],
            slots: &[],
            children: &[],
            span: start,
        };
        self.object_body(&mut object)?;
        Ok(self.node(start, ExprKind::Object(self.arena.alloc(object))))
    }

    pub(super) fn new_object(&mut self) -> Parse<Object<'a>> {
        let start = self.token.span;
        self.advance();
        let class = if self.at(Kind::OpenParen) {
            let open = self.token.span;
            let group = self.group()?;
            self.node(open, group)
        } else {
            self.bare_word("a class")?
        };
        self.expect(Kind::OpenParen)?;
        let is_unnamed = matches!(self.token.kind, Kind::CloseParen | Kind::Comma | Kind::Colon);
        let name = if is_unnamed { None } else { Some(self.expr()?) };
        let parent = self.parent()?;
        if let Some(parent) = parent {
            self.require(
                Syntax::Torque,
                parent.span,
                "a parent for `new`",
                "set the fields one by one",
            );
        }
        let arguments = if self.eat(Kind::Comma) { self.list(Kind::Comma)? } else { &[] };
        self.expect(Kind::CloseParen)?;
        let span = self.since(start);
        let mut object = Object {
            is_datablock: false,
            class,
            name,
            parent,
            arguments,
            slots: &[],
            children: &[],
            span,
        };
        if self.at(Kind::OpenBrace) {
            self.object_body(&mut object)?;
        }
        Ok(object)
    }

    fn bare_word(&mut self, what: &str) -> Parse<Expr<'a>> {
        self.word(what).map(|name| Expr { kind: ExprKind::Word(name.symbol), span: name.span })
    }

    fn parent(&mut self) -> Parse<Option<Name>> {
        if self.eat(Kind::Colon) { self.word("the parent's name").map(Some) } else { Ok(None) }
    }

    fn object_body(&mut self, object: &mut Object<'a>) -> Parse<()> {
        let open = self.token.span;
        self.expect(Kind::OpenBrace)?;
        self.descend()?;
        if object.is_datablock && self.at(Kind::CloseBrace) {
            self.fail(self.token.span, "a datablock needs at least one field", "add one");
        }
        let start = self.slots.len();
        let mut children = bumpalo::vec![in self.arena];
        while !matches!(
            self.token.kind,
            Kind::CloseBrace | Kind::Function | Kind::Package | Kind::End
        ) {
            if self.at(Kind::New) && !object.is_datablock {
                children.extend(self.recovering(|parser| {
                    let child = parser.new_object()?;
                    parser.semicolon().map(|()| child)
                }));
                continue;
            }
            if !children.is_empty() && self.at(Kind::Word) {
                self.fail(
                    self.token.span,
                    "a field cannot follow an inner object",
                    "move it above the first `new`",
                );
            }
            self.recovering(Self::slot);
        }
        self.depth -= 1;
        self.close_brace(open);
        object.slots = finish_list(self.arena, &mut self.slots, start);
        object.children = children.into_bump_slice();
        object.span = self.since(object.span);
        Ok(())
    }

    #[inline(always)]
    fn slot(&mut self) -> Parse<()> {
        let first = self.token;
        let (name, subscripts) = if self.eat(Kind::Datablock) {
            (None, &[][..])
        } else {
            (Some(self.word("a field's name")?), self.subscripts()?)
        };
        self.expect(Kind::Assign)?;
        let value = self.expr()?;
        // The keyword joins the name pool only once its slot has been read.
        let name = name
            .unwrap_or_else(|| Name { symbol: self.symbols.name(b"datablock"), span: first.span });
        self.semicolon()?;
        self.slots.push(Assign {
            place: Place { owner: Owner::Declared, name, subscripts },
            change: Change::Set,
            value,
        });
        Ok(())
    }
}
