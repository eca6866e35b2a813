//! Expressions.

use opsmith_base::Span;
use opsmith_base::precedence::{self, OperatorParser};

use super::{Parse, Parser, Reported, finish_list};
use crate::number::leading_number;
use crate::syntax::ast::{
    Assign, Call, Chain, Change, Choice, Expr, ExprKind, Link, Name, Owner, Place,
};
use crate::syntax::{
    BinaryOperator, Symbol, Token, TokenKind as Kind, UnaryOperator, literal, scan,
};
use crate::target::Syntax;

/// A chain being parsed: its first operand, and where its links start on the parser's stack.
pub(super) struct OpenChain<'a> {
    first: Expr<'a>,
    start: usize,
}

impl<'a> OperatorParser for Parser<'a> {
    type Expr = OpenChain<'a>;
    type Operator = (BinaryOperator, Span);
    type Error = Reported;

    fn operand(&mut self) -> Parse<OpenChain<'a>> {
        Ok(OpenChain { first: self.unary()?, start: self.links.len() })
    }

    #[inline]
    fn peek_operator(&self) -> Option<(Self::Operator, u8)> {
        match self.token.kind {
            Kind::Operator(operator) => Some(((operator, self.token.span), operator.level())),
            _ => None,
        }
    }

    /// A right operand is one level deeper, until it is combined.
    fn skip_operator(&mut self) {
        self.depth += 1;
        self.advance();
    }

    fn combine(
        &mut self,
        left: OpenChain<'a>,
        (operator, span): Self::Operator,
        right: OpenChain<'a>,
    ) -> OpenChain<'a> {
        self.depth -= 1;
        let operand = self.close_chain(right);
        self.links.push(Link { operator, span, operand });
        left
    }
}

impl<'a> Parser<'a> {
    #[inline(always)]
    pub(super) fn expr(&mut self) -> Parse<Expr<'a>> {
        let Token { kind, span, .. } = self.token;
        let ends = |next: &Token| {
            matches!(
                next.kind,
                Kind::Semicolon | Kind::Comma | Kind::CloseParen | Kind::CloseBracket
            )
        };
        // Most expressions are one token, and need none of the machinery for operators.
        let kind = match kind {
            _ if !self.ahead.get(self.next).is_some_and(ends) => return self.compound(),
            Kind::Text => ExprKind::Text(self.string()?),
            Kind::Integer => ExprKind::Integer(self.integer()),
            Kind::Variable => {
                let name = Name { symbol: self.symbols.name_in(self.text, span.range()), span };
                ExprKind::Place(self.arena.alloc(Place {
                    owner: Owner::Variable,
                    name,
                    subscripts: &[],
                }))
            }
            _ => return self.compound(),
        };
        self.advance();
        Ok(Expr { kind, span })
    }

    fn compound(&mut self) -> Parse<Expr<'a>> {
        let first = self.unary()?;
        match self.token.kind {
            Kind::Operator(_) | Kind::Question => self.operators_after(first),
            _ => Ok(first),
        }
    }

    fn operators_after(&mut self, first: Expr<'a>) -> Parse<Expr<'a>> {
        let chain = precedence::extend(self, OpenChain { first, start: self.links.len() }, 0)?;
        let mut expr = self.close_chain(chain);
        let depth = self.depth;
        while self.eat(Kind::Question) {
            self.descend()?;
            let then = self.expr()?;
            self.expect(Kind::Colon)?;
            let otherwise = precedence::parse(self, 0)?;
            let choice = Choice { test: expr, then, otherwise: self.close_chain(otherwise) };
            expr = self.node(expr.span, ExprKind::Choice(self.arena.alloc(choice)));
        }
        self.depth = depth;
        Ok(expr)
    }

    #[inline]
    fn close_chain(&mut self, OpenChain { first, start }: OpenChain<'a>) -> Expr<'a> {
        if start == self.links.len() {
            return first;
        }
        let links = finish_list(self.arena, &mut self.links, start);
        self.node(first.span, ExprKind::Chain(self.arena.alloc(Chain { first, links })))
    }

    /// An expression that runs from `start` to the last token used.
    #[inline(always)]
    pub(super) fn node(&self, start: Span, kind: ExprKind<'a>) -> Expr<'a> {
        Expr { kind, span: self.since(start) }
    }

    /// One or more expressions with `separator` between them.
    pub(super) fn list(&mut self, separator: Kind) -> Parse<&'a [Expr<'a>]> {
        let start = self.exprs.len();
        self.push_list(separator)?;
        Ok(finish_list(self.arena, &mut self.exprs, start))
    }

    #[inline]
    fn push_list(&mut self, separator: Kind) -> Parse<()> {
        loop {
            let expr = self.expr()?;
            self.exprs.push(expr);
            if !self.eat(separator) {
                return Ok(());
            }
        }
    }

    /// An operand, with its prefix operators and all that follows it by `.`.
    fn unary(&mut self) -> Parse<Expr<'a>> {
        let (start, depth) = (self.token.span, self.depth);
        self.descend()?;
        let mut kind = self.primary()?;
        while self.at(Kind::Dot) {
            let object = self.node(start, kind);
            self.advance();
            self.descend()?;
            let name = self.member_name(object)?;
            kind = if self.at(Kind::OpenParen) {
                self.call(None, name, Some(object))?
            } else {
                self.place_or_assignment(Owner::Object(self.arena.alloc(object)), name)?
            };
        }
        self.depth = depth;
        Ok(self.node(start, kind))
    }

    #[inline]
    fn member_name(&mut self, object: Expr<'a>) -> Parse<Name> {
        if matches!(object.kind, ExprKind::Integer(_)) && !self.at(Kind::Word) {
            return Err(self.fail(
                self.since(object.span),
                "a number cannot end in a point",
                "add a `0` after it",
            ));
        }
        self.word("the name of a field or method")
    }

    #[inline(always)]
    fn primary(&mut self) -> Parse<ExprKind<'a>> {
        let kind = match self.token.kind {
            Kind::Variable => {
                let name = self.take_name();
                return self.place_or_assignment(Owner::Variable, name);
            }
            Kind::Word => return self.word_or_call(),
            Kind::New => return Ok(ExprKind::Object(self.arena.alloc(self.new_object()?))),
            Kind::OpenParen => return self.group(),
            Kind::Operator(BinaryOperator::Subtract) => {
                return self.prefixed(UnaryOperator::Negate);
            }
            Kind::Operator(BinaryOperator::Multiply) => return self.prefixed(UnaryOperator::Star),
            Kind::Not => return self.prefixed(UnaryOperator::Not),
            Kind::Complement => return self.prefixed(UnaryOperator::Complement),
            Kind::Text => ExprKind::Text(self.string()?),
            Kind::Tag => ExprKind::Tag(self.string()?),
            Kind::Integer => ExprKind::Integer(self.integer()),
            Kind::Float => ExprKind::Float(leading_number(self.text_of(self.token))),
            Kind::True => ExprKind::Integer(1),
            Kind::False => ExprKind::Integer(0),
            Kind::Break => ExprKind::Word(self.symbols.name(b"break")),
            _ => self.no_expression()?,
        };
        self.advance();
        Ok(kind)
    }

    #[cold]
    fn no_expression(&mut self) -> Parse<ExprKind<'a>> {
        let (point, digits) = (self.token, self.peek());
        if point.kind != Kind::Dot
            || digits.kind != Kind::Integer
            || digits.span.start != point.span.end
        {
            return Err(self.unexpected("an expression"));
        }
        let span = point.span.to(digits.span);
        self.require(
            Syntax::LateTorque,
            span,
            "numbers that start with a point",
            "put a `0` before it",
        );
        self.advance();
        Ok(ExprKind::Float(leading_number(&self.text[span.range()])))
    }

    pub(super) fn group(&mut self) -> Parse<ExprKind<'a>> {
        self.advance();
        let inner = self.expr()?;
        self.expect(Kind::CloseParen)?;
        Ok(ExprKind::Group(self.arena.alloc(inner)))
    }

    fn prefixed(&mut self, operator: UnaryOperator) -> Parse<ExprKind<'a>> {
        self.advance();
        Ok(ExprKind::Unary(operator, self.arena.alloc(self.unary()?)))
    }

    fn integer(&mut self) -> i32 {
        literal::integer(self.text_of(self.token)).unwrap_or_else(|| {
            let message = format!("the engine clamps this integer to {}", i32::MAX);
            self.warn(
                "clamped-integer",
                self.token.span,
                message,
                "write it as a float or as a string",
            );
            i32::MAX
        })
    }

    #[inline]
    fn string(&mut self) -> Parse<Symbol> {
        let body = self.token.span.start as usize + 1..self.token.span.end as usize - 1;
        if scan::plain_text_end(self.text, body.start, self.text[body.end]) == body.end {
            return Ok(self.symbols.string_in(self.text, body));
        }
        self.unescape(&self.text[body]).map(|text| self.symbols.string(text))
    }

    fn unescape(&mut self, body: &[u8]) -> Parse<&'a [u8]> {
        self.unescaped.clear();
        if let Err(place) = literal::unescape(body, self.target.syntax, &mut self.unescaped) {
            let start = self.token.span.start as usize + 1;
            let help = "`\\x` takes two hex digits, and `\\c` a digit, `r`, `p` or `o`; for a backslash write `\\\\`";
            return Err(self.fail(
                Span::new(start + place.start, start + place.end),
                "this escape is not valid",
                help,
            ));
        }
        if let Some(length) = memchr::memchr(0, &self.unescaped) {
            self.unescaped.truncate(length);
            self.warn(
                "cut-string",
                self.token.span,
                "`\\x00` cuts this string short",
                "a string cannot hold that byte",
            );
        }
        Ok(self.arena.alloc_slice_copy(&self.unescaped))
    }

    #[inline(always)]
    fn word_or_call(&mut self) -> Parse<ExprKind<'a>> {
        let name = self.take_name();
        match self.token.kind {
            Kind::OpenParen => self.call(None, name, None),
            Kind::DoubleColon => {
                self.advance();
                let function = self.word("a function's name")?;
                self.call(Some(name), function, None)
            }
            _ => Ok(ExprKind::Word(name.symbol)),
        }
    }

    fn call(
        &mut self,
        namespace: Option<Name>,
        name: Name,
        object: Option<Expr<'a>>,
    ) -> Parse<ExprKind<'a>> {
        self.expect(Kind::OpenParen)?;
        let start = self.exprs.len();
        self.exprs.extend(object);
        if !self.at(Kind::CloseParen) {
            self.push_list(Kind::Comma)?;
        }
        self.expect(Kind::CloseParen)?;
        let arguments = finish_list(self.arena, &mut self.exprs, start);
        Ok(ExprKind::Call(self.arena.alloc(Call {
            namespace,
            name,
            is_method: object.is_some(),
            arguments,
        })))
    }

    #[inline(always)]
    pub(super) fn subscripts(&mut self) -> Parse<&'a [Expr<'a>]> {
        if !self.eat(Kind::OpenBracket) {
            return Ok(&[]);
        }
        let subscripts = self.list(Kind::Comma)?;
        self.expect(Kind::CloseBracket)?;
        Ok(subscripts)
    }

    /// An assignment can stand wherever an operand can, and takes all that it can to its right.
    fn place_or_assignment(&mut self, owner: Owner<'a>, name: Name) -> Parse<ExprKind<'a>> {
        let place = Place { owner, name, subscripts: self.subscripts()? };
        let mut change = match self.token.kind {
            Kind::Assign => Change::Set,
            Kind::OperatorAssign(operator) => Change::Update(operator),
            Kind::Increment => Change::Step(BinaryOperator::Add),
            Kind::Decrement => Change::Step(BinaryOperator::Subtract),
            _ => return Ok(ExprKind::Place(self.arena.alloc(place))),
        };
        self.advance();
        let value = match (change, owner) {
            (Change::Step(_), _) => Expr { kind: ExprKind::Float(1.0), span: self.previous.span },
            (Change::Set, Owner::Object(_)) if self.eat(Kind::OpenBrace) => {
                let values = self.list(Kind::Comma)?;
                self.expect(Kind::CloseBrace)?;
                change = Change::SetList(&values[1..]);
                values[0]
            }
            _ => self.expr()?,
        };
        Ok(ExprKind::Assign(self.arena.alloc(Assign { place, change, value })))
    }
}
