//! Reads declarations and statements.

use std::sync::Arc;

use opsmith_base::{Diagnostic, Diagnostics, SourceFile};

use super::cursor::{Cursor, Parsed};
use super::lexer::{Keyword, Kind};
use super::tree::{
    Arm, Block, Constant, File, Function, Handler, Member, Object, Statement, StatementKind,
    Variables,
};
use crate::codes;
use crate::operator::BinaryOp;

/// Parses a script. The tree lacks the statements and members that had errors.
pub fn parse(source: &Arc<SourceFile>) -> (File, Diagnostics) {
    let mut cursor = Cursor::new(source);
    let file = cursor.file(Cursor::members);
    (file, cursor.diagnostics)
}

/// Parses a script but for the members of its objects. With [`members`], this lets a long file be
/// read with one object's tree in memory at a time. Both give `None` on any error.
pub(crate) fn outline(source: &Arc<SourceFile>) -> Option<File> {
    let mut cursor = Cursor::new(source);
    let file = cursor.file(|cursor| cursor.skip_block().map(|()| Vec::new()));
    cursor.diagnostics.is_empty().then_some(file)
}

/// Parses the members of an object of an [`outline`].
pub(crate) fn members(source: &Arc<SourceFile>, object: &Object) -> Option<Vec<Member>> {
    let mut cursor = Cursor::at_offset(source, object.name.end);
    cursor.members().ok().filter(|_| cursor.diagnostics.is_empty())
}

type MemberParser<'a> = fn(&mut Cursor<'a>) -> Parsed<Vec<Member>>;

impl<'a> Cursor<'a> {
    fn file(&mut self, members: MemberParser<'a>) -> File {
        let mut file = File::default();
        while !self.at_end() {
            let start = self.token.span;
            let parsed = match self.token.kind {
                Kind::Keyword(Keyword::Const) => {
                    self.constant().map(|item| file.constants.push(item))
                }
                Kind::Mark(b';') => self.semicolon(),
                _ => self.object(members).map(|item| file.objects.push(item)),
            };
            if parsed.is_err() {
                self.recover(start);
            }
        }
        file
    }

    fn object(&mut self, members: MemberParser<'a>) -> Parsed<Object> {
        let type_name = self.name("an object, such as `monster guard { }`")?;
        let name = self.name("the object's name")?;
        let members = members(self)?;
        Ok(Object { span: self.since(type_name), type_name, name, members })
    }

    fn members(&mut self) -> Parsed<Vec<Member>> {
        self.braced(|_| false, Self::member)
    }

    fn member(&mut self) -> Parsed<Member> {
        match self.token.kind {
            Kind::Keyword(Keyword::Var) => self.member_variables().map(Member::Variables),
            Kind::Keyword(Keyword::Const) => self.constant().map(Member::Constant),
            Kind::Keyword(Keyword::Function) => self.function().map(Member::Function),
            Kind::Keyword(Keyword::Event) => self.handler().map(Member::Handler),
            _ => Err(self.expected("`var`, `const`, `function` or `event`")),
        }
    }

    fn member_variables(&mut self) -> Parsed<Variables> {
        let variables = self.variables()?;
        if let Some(value) = variables.names.iter().find_map(|(_, value)| value.as_ref()) {
            let error = Diagnostic::error(codes::SYNTAX, "an object's variables always start at 0");
            self.report(error.at(self.file, value.span).help("set it in `event init`"));
        }
        Ok(variables)
    }

    fn variables(&mut self) -> Parsed<Variables> {
        let start = self.advance();
        let mut names = Vec::with_capacity(1);
        loop {
            let name = self.typed_name("a variable's name")?;
            let value = self.eat_kind(Kind::Assign(None)).then(|| self.expression()).transpose()?;
            names.push((name, value));
            if !self.eat(b',') {
                break;
            }
        }
        self.semicolon()?;
        Ok(Variables { span: self.since(start), names })
    }

    /// A name and its type, which may be left out because there is only one.
    fn typed_name(&mut self, what: &str) -> Parsed<opsmith_base::Span> {
        let name = self.name(what)?;
        if self.eat(b':') && !self.eat_keyword(Keyword::Integer) {
            return Err(self.expected("`integer`"));
        }
        Ok(name)
    }

    fn constant(&mut self) -> Parsed<Constant> {
        let start = self.advance();
        let name = self.typed_name("the constant's name")?;
        if !self.eat_kind(Kind::Assign(None)) {
            return Err(self.expected("`=`"));
        }
        let value = self.expression()?;
        self.semicolon()?;
        Ok(Constant { span: self.since(start), name, value })
    }

    fn function(&mut self) -> Parsed<Function> {
        let start = self.advance();
        let name = self.name("the function's name")?;
        let parameters = self.list(|cursor| cursor.typed_name("a parameter's name"))?;
        self.expect(b':')?;
        let has_result = self.eat_keyword(Keyword::Integer);
        let body = self.block()?;
        Ok(Function { span: self.since(start), name, parameters, has_result, body })
    }

    fn handler(&mut self) -> Parsed<Handler> {
        let start = self.advance();
        let event = self.name("the event's name")?;
        let context = (self.token.kind == Kind::Name).then(|| self.advance());
        self.expect(b':')?;
        let body = self.block()?;
        Ok(Handler { span: self.since(start), event, context, body })
    }

    fn block(&mut self) -> Parsed<Block> {
        let start = self.token.span;
        let statements = self.nested(|cursor| cursor.braced(Self::at_routine, Self::statement))?;
        Ok(Block { span: self.since(start), statements })
    }

    /// What `if`, `else` and `while` guard.
    fn body(&mut self) -> Parsed<Block> {
        if self.at(b'{') {
            return self.block();
        }
        let statement = self.nested(Self::statement)?;
        Ok(Block { span: statement.span, statements: vec![statement] })
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let start = self.token.span;
        let kind = match self.token.kind {
            Kind::Mark(b'{') => self.block().map(StatementKind::Block),
            Kind::Keyword(Keyword::If) => self.if_chain(),
            Kind::Keyword(Keyword::While) => self.arm().map(Box::new).map(StatementKind::While),
            Kind::Keyword(Keyword::Context) => self.context(),
            _ => self.simple_statement(),
        }?;
        Ok(Statement { span: self.since(start), kind })
    }

    fn simple_statement(&mut self) -> Parsed<StatementKind> {
        let first = self.token.kind;
        let kind = match first {
            Kind::Keyword(Keyword::Var) => return self.variables().map(StatementKind::Variables),
            Kind::Keyword(Keyword::Const) => {
                return self.constant().map(Box::new).map(StatementKind::Constant);
            }
            _ if self.eat_keyword(Keyword::Break) => StatementKind::Break,
            _ if self.eat_keyword(Keyword::Continue) => StatementKind::Continue,
            _ if self.eat_keyword(Keyword::Return) => {
                let has_value = !self.at(b';') && !self.at(b'}');
                StatementKind::Return(has_value.then(|| self.expression()).transpose()?)
            }
            _ if self.eat_keyword(Keyword::Wait) => {
                self.expect(b'(')?;
                let event = self.name("an event's name")?;
                self.expect(b')')?;
                StatementKind::Wait(event)
            }
            _ => StatementKind::Expr(self.expression()?),
        };
        self.semicolon()?;
        Ok(kind)
    }

    fn if_chain(&mut self) -> Parsed<StatementKind> {
        let mut arms = vec![self.arm()?];
        while self.eat_keyword(Keyword::Else) {
            if self.token.kind != Kind::Keyword(Keyword::If) {
                return Ok(StatementKind::If(arms, Some(self.body()?)));
            }
            arms.push(self.arm()?);
        }
        Ok(StatementKind::If(arms, None))
    }

    fn arm(&mut self) -> Parsed<Arm> {
        self.advance();
        self.expect(b'(')?;
        let condition = self.expression()?;
        self.expect(b')')?;
        Ok(Arm { condition, body: self.body()? })
    }

    fn context(&mut self) -> Parsed<StatementKind> {
        self.advance();
        let exclusive = self.eat_kind(Kind::Binary(BinaryOp::Multiply));
        let name = self.name("the context's name")?;
        Ok(StatementKind::Context { name, exclusive, body: self.block()? })
    }
}
