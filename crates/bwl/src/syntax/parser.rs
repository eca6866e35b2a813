//! Builds the tree by recursive descent, and goes on after an error.

use std::convert::Infallible;

use opsmith_base::precedence::{self, OperatorParser};
use opsmith_base::{Span, suggest};

use super::tree::{Arm, Block, Expr, ExprKind, Link, Statement, StatementKind, Tree};
use super::{BinaryOperator, Token, TokenKind, UnaryOperator, quoted};
use crate::limits::MAX_NESTING;
use crate::problem::{Problem, ProblemKind};
use crate::vocabulary::{Direction, Keyword};

/// Builds the tree of `tokens`, and adds the syntactic errors to `problems`.
pub fn parse(source: &[u8], tokens: &[Token], problems: &mut Vec<Problem>) -> Tree {
    let mut parser = Parser {
        source,
        rest: tokens,
        previous: Span::default(),
        depth: 0,
        is_recovering: false,
        problems,
    };
    parser.skip_comments();
    let start = parser.rest.first().map_or_else(Span::default, |token| token.span);
    let mut statements = parser.statements();
    while !parser.rest.is_empty() {
        let brace = parser.advance();
        parser.complain(Problem::new(ProblemKind::StrayBrace, brace));
        statements.extend(parser.statements());
    }
    Tree { statements, span: start.to(parser.previous) }
}

struct Parser<'a> {
    source: &'a [u8],
    rest: &'a [Token],
    previous: Span,
    depth: usize,
    /// Set from an error until the next statement, so that one slip gives one message.
    is_recovering: bool,
    problems: &'a mut Vec<Problem>,
}

const STATEMENT_KEYWORDS: [Keyword; 10] = {
    use Keyword::*;
    [Start, End, Set, Move, Shoot, Shield, Wait, Repeat, While, If]
};

impl Parser<'_> {
    fn peek(&self) -> Option<TokenKind> {
        self.rest.first().map(|token| token.kind)
    }

    fn advance(&mut self) -> Span {
        if let Some(token) = self.rest.split_off_first() {
            self.previous = token.span;
        }
        self.skip_comments();
        self.previous
    }

    fn skip_comments(&mut self) {
        while self.peek() == Some(TokenKind::Comment) {
            self.rest = &self.rest[1..];
        }
    }

    fn eat(&mut self, kind: TokenKind) -> Option<Span> {
        (self.peek() == Some(kind)).then(|| self.advance())
    }

    fn complain(&mut self, problem: Problem) {
        // The lexer has already spoken about an invalid token.
        if !self.is_recovering && self.peek() != Some(TokenKind::Invalid) {
            problem.report(self.problems);
        }
        self.is_recovering = true;
    }

    fn complain_after_previous(&mut self, kind: ProblemKind) {
        self.complain(Problem::new(kind, self.previous).detail(quoted(self.source, self.previous)));
    }

    /// Parses one level deeper. Past the limit it gives up on the rest of the file.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth == MAX_NESTING {
            let problem = Problem::new(ProblemKind::TooDeep, self.previous);
            problem.detail(MAX_NESTING).report(self.problems);
            (self.rest, self.is_recovering) = (&[], true);
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn statements(&mut self) -> Vec<Statement> {
        let mut statements = Vec::new();
        while let Some(token) = self.rest.first() {
            match token.kind {
                TokenKind::CloseBrace => break,
                TokenKind::Keyword(keyword) if STATEMENT_KEYWORDS.contains(&keyword) => {
                    self.is_recovering = false;
                    self.advance();
                    let kind = self.statement(keyword);
                    let span = token.span.to(self.previous);
                    statements.extend(kind.map(|kind| Statement { kind, span }));
                }
                _ => statements.extend(self.skip_stray(*token)),
            }
        }
        statements
    }

    /// Steps over a token that starts no statement. A block's statements are still of use.
    fn skip_stray(&mut self, token: Token) -> Vec<Statement> {
        if !self.is_recovering {
            let word = &self.source[token.span.range()];
            let words = STATEMENT_KEYWORDS.iter().chain(&[Keyword::Else]).map(|word| word.name());
            self.complain(match token.kind {
                TokenKind::Keyword(Keyword::Else) => {
                    Problem::new(ProblemKind::StrayElse, token.span)
                }
                kind => Problem::new(ProblemKind::ExpectedStatement, token.span)
                    .detail(quoted(self.source, token.span))
                    .suggest(suggest::nearest(word, words).filter(|_| kind == TokenKind::Name)),
            });
        }
        if token.kind != TokenKind::OpenBrace {
            self.advance();
            return Vec::new();
        }
        let statements = self.block().statements;
        // The block may be that of a misspelt `IF`, whose `ELSE` is no further mistake.
        self.is_recovering = true;
        statements
    }

    /// Parses what follows a statement's keyword.
    fn statement(&mut self, keyword: Keyword) -> Option<StatementKind> {
        Some(match keyword {
            Keyword::Start => StatementKind::Start,
            Keyword::End => StatementKind::End,
            Keyword::Shoot => StatementKind::Shoot,
            Keyword::Shield => StatementKind::Shield,
            Keyword::Set => StatementKind::Set(self.variable_name()?, self.expression()),
            Keyword::Move => StatementKind::Move(self.direction()?),
            Keyword::Wait => StatementKind::Wait(self.expression()),
            Keyword::Repeat => StatementKind::Repeat(self.arm()),
            Keyword::While => StatementKind::While(self.arm()),
            _ => self.choice(),
        })
    }

    fn variable_name(&mut self) -> Option<Span> {
        let name = self.eat(TokenKind::Name);
        if name.is_none() {
            self.complain(Problem::new(ProblemKind::ExpectedName, self.previous));
        }
        name
    }

    fn direction(&mut self) -> Option<Direction> {
        let mut directions = Direction::ALL.into_iter();
        let found = directions.find(|way| self.eat(TokenKind::Keyword(way.keyword())).is_some());
        if found.is_none() {
            let word = self.eat(TokenKind::Name);
            let names = Direction::ALL.map(|way| way.keyword().name());
            let near = word.and_then(|word| suggest::nearest(&self.source[word.range()], names));
            let problem = Problem::new(ProblemKind::ExpectedDirection, self.previous);
            self.complain(problem.suggest(near));
        }
        found
    }

    fn choice(&mut self) -> StatementKind {
        let mut arms = vec![self.arm()];
        while self.eat(TokenKind::Keyword(Keyword::Else)).is_some() {
            if self.eat(TokenKind::Keyword(Keyword::If)).is_none() {
                return StatementKind::If(arms, Some(self.block()));
            }
            arms.push(self.arm());
        }
        StatementKind::If(arms, None)
    }

    fn arm(&mut self) -> Arm {
        let keyword = self.previous;
        let value = self.expression();
        Arm { head: keyword.to(self.previous), value, body: self.block() }
    }

    fn block(&mut self) -> Block {
        let Some(open) = self.eat(TokenKind::OpenBrace) else {
            self.complain_after_previous(ProblemKind::ExpectedBlock);
            return Block { statements: Vec::new(), span: self.previous };
        };
        let statements = self.nested(Self::statements);
        if self.eat(TokenKind::CloseBrace).is_none() {
            self.complain(Problem::new(ProblemKind::UnclosedBlock, open));
        }
        Block { statements, span: open.to(self.previous) }
    }

    fn expression(&mut self) -> Expr {
        let Ok(operand) = precedence::parse(self, 0);
        operand.expr
    }

    fn unary(&mut self, operator: UnaryOperator) -> ExprKind {
        let Ok(operand) = self.nested(Self::operand);
        ExprKind::Unary(operator, Box::new(operand.expr))
    }

    fn variable_or_call(&mut self, name: Span) -> ExprKind {
        let Some(open) = self.eat(TokenKind::OpenParenthesis) else {
            return ExprKind::Variable;
        };
        let mut arguments = Vec::new();
        let mut has_more =
            !matches!(self.peek(), None | Some(TokenKind::CloseParenthesis | TokenKind::OpenBrace));
        while has_more {
            arguments.push(self.nested(Self::expression));
            has_more = self.eat(TokenKind::Comma).is_some();
        }
        self.close_parenthesis(open);
        ExprKind::Call(name, arguments)
    }

    fn close_parenthesis(&mut self, open: Span) {
        if self.eat(TokenKind::CloseParenthesis).is_none() {
            self.complain(Problem::new(ProblemKind::UnclosedParenthesis, open));
        }
    }

    fn missing_value(&mut self) -> Operand {
        self.complain_after_previous(ProblemKind::ExpectedValue);
        let span = Span { start: self.previous.end, end: self.previous.end };
        Operand { expr: Expr { kind: ExprKind::Missing, span }, outer: span }
    }
}

fn starts_value(kind: TokenKind) -> bool {
    matches!(
        kind,
        TokenKind::Number(_)
            | TokenKind::Name
            | TokenKind::Keyword(Keyword::True | Keyword::False)
            | TokenKind::OpenParenthesis
            | TokenKind::Not
            | TokenKind::Operator(BinaryOperator::Subtract)
    )
}

/// An expression, and its span with any parentheses around it.
struct Operand {
    expr: Expr,
    outer: Span,
}

impl OperatorParser for Parser<'_> {
    type Expr = Operand;
    type Operator = (BinaryOperator, Span);
    type Error = Infallible;

    fn operand(&mut self) -> Result<Operand, Infallible> {
        let Some(token) = self.rest.first().filter(|token| starts_value(token.kind)) else {
            return Ok(self.missing_value());
        };
        self.advance();
        let kind = match token.kind {
            TokenKind::OpenParenthesis => {
                let expr = self.nested(Self::expression);
                self.close_parenthesis(token.span);
                return Ok(Operand { expr, outer: token.span.to(self.previous) });
            }
            TokenKind::Number(value) => ExprKind::Number(value),
            TokenKind::Keyword(keyword) => ExprKind::Truth(keyword == Keyword::True),
            TokenKind::Name => self.variable_or_call(token.span),
            TokenKind::Not => self.unary(UnaryOperator::Not),
            _ => self.unary(UnaryOperator::Negate),
        };
        let span = token.span.to(self.previous);
        Ok(Operand { expr: Expr { kind, span }, outer: span })
    }

    fn peek_operator(&self) -> Option<(Self::Operator, u8)> {
        match *self.rest.first()? {
            Token { kind: TokenKind::Operator(operator), span } => {
                Some(((operator, span), operator.info().level))
            }
            _ => None,
        }
    }

    fn skip_operator(&mut self) {
        self.advance();
    }

    fn combine(&mut self, left: Operand, operator: Self::Operator, right: Operand) -> Operand {
        let (operator, operator_span) = operator;
        let span = left.outer.to(right.outer);
        let (first, mut links) = match left.expr.kind {
            ExprKind::Chain(first, links) => (first, links),
            _ => (Box::new(left.expr), Vec::new()),
        };
        links.push(Link { operator, operator_span, right: right.expr, span });
        Operand { expr: Expr { kind: ExprKind::Chain(first, links), span }, outer: span }
    }
}
