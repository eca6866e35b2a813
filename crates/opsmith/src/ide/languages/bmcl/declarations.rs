//! What a BMCL script declares, and where each name can be seen.

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use opsmith_base::{SourceFile, Span};
use opsmith_bmcl::syntax::lexer::{Kind as Lexeme, Lexer};
use opsmith_bmcl::syntax::tree::{
    Block, Constant, File, Function, Handler, Member, Object, StatementKind, Variables,
};

use crate::ide::builder::{Builder, Key};
use crate::ide::index::{Declaration, EntityId, Kind, Mention, Reach, Role, Spot};

/// A name, and whether it is a function's: functions and values do not hide each other.
type Name<'a> = (&'a [u8], bool);

/// The declarations of a script. Names must be looked up in the order of the source.
#[derive(Default)]
pub(super) struct Declared<'a> {
    /// The starts of the names that the tree explains.
    read: HashSet<u32>,
    /// The declarations whose scope has not begun, the next one last.
    waiting: Vec<(Span, Name<'a>, EntityId)>,
    /// For each name, its declarations with the ends of their scopes, the innermost last.
    open: HashMap<Name<'a>, Vec<(u32, EntityId)>>,
}

impl<'a> Declared<'a> {
    pub fn read(file: &File, text: &'a [u8], builder: &mut Builder) -> Self {
        let mut walk = Walk { declared: Self::default(), builder, text, object: Span::default() };
        let everywhere = Span { start: 0, end: u32::MAX };
        file.constants.iter().for_each(|constant| walk.constant(constant, everywhere));
        file.objects.iter().for_each(|object| walk.object(object));
        walk.declared.waiting.sort_by_key(|(scope, ..)| (Reverse(scope.start), scope.end));
        walk.declared
    }

    pub fn is_read(&self, name: Span) -> bool {
        self.read.contains(&name.start)
    }

    pub fn function(&mut self, name: &'a [u8], offset: u32) -> Option<EntityId> {
        self.visible((name, true), offset)
    }

    pub fn value(&mut self, name: &'a [u8], offset: u32) -> Option<EntityId> {
        self.visible((name, false), offset)
    }

    fn visible(&mut self, name: Name<'a>, offset: u32) -> Option<EntityId> {
        while let Some((scope, name, entity)) = self.waiting.pop_if(|it| it.0.start <= offset) {
            self.open.entry(name).or_default().push((scope.end, entity));
        }
        let open = self.open.get_mut(&name)?;
        while open.pop_if(|(end, _)| *end <= offset).is_some() {}
        open.last().map(|&(_, entity)| entity)
    }
}

struct Walk<'a, 'b> {
    declared: Declared<'a>,
    builder: &'b mut Builder,
    text: &'a [u8],
    object: Span,
}

impl Walk<'_, '_> {
    fn object(&mut self, object: &Object) {
        self.object = object.span;
        let class = self.outermost(Kind::Class, object.type_name);
        self.builder.mention(Spot::own(object.type_name), Role::Uses, class);
        let entity = self.outermost(Kind::Object, object.name);
        self.declare(object.name, entity).spread(object.type_name.to(object.name), object.span);
        for member in &object.members {
            match member {
                Member::Variables(variables) => {
                    self.variables(variables, Kind::Global, object.span)
                }
                Member::Constant(constant) => self.constant(constant, object.span),
                Member::Function(function) => self.function(function),
                Member::Handler(handler) => self.handler(handler),
            }
        }
    }

    fn function(&mut self, Function { span, name, parameters, body, .. }: &Function) {
        let head = Span { end: body.span.start, ..*span };
        self.bind(Kind::Function, *name, self.object).spread(head, *span);
        parameters.iter().for_each(|&name| _ = self.bind(Kind::Parameter, name, body.span));
        self.block(body);
    }

    fn handler(&mut self, Handler { span, event, context, body }: &Handler) {
        let entity = self.outermost(Kind::Event, *event);
        let head = Span { end: context.unwrap_or(*event).end, ..*span };
        self.declare(*event, entity).spread(head, *span);
        if let Some(context) = *context {
            let entity = self.within(Kind::State, context, self.object);
            self.builder.mention(Spot::own(context), Role::Uses, entity);
        }
        self.block(body);
    }

    fn block(&mut self, block: &Block) {
        for statement in &block.statements {
            let rest = Span { start: statement.span.end, end: block.span.end };
            match &statement.kind {
                StatementKind::Variables(variables) => self.variables(variables, Kind::Local, rest),
                StatementKind::Constant(constant) => self.constant(constant, rest),
                StatementKind::Block(inner) => self.block(inner),
                StatementKind::While(arm) => self.block(&arm.body),
                StatementKind::If(arms, otherwise) => {
                    arms.iter().map(|arm| &arm.body).chain(otherwise).for_each(|it| self.block(it));
                }
                StatementKind::Context { name, body, .. } => {
                    let entity = self.within(Kind::State, *name, self.object);
                    let head = Span { end: name.end, ..statement.span };
                    self.declare(*name, entity).spread(head, statement.span);
                    self.block(body);
                }
                _ => {}
            }
        }
    }

    /// A local can be seen from the end of its own value.
    fn variables(&mut self, variables: &Variables, kind: Kind, scope: Span) {
        for (name, value) in &variables.names {
            let end = value.as_ref().map_or(name.end, |value| value.span.end);
            let scope = Span { start: scope.start.min(end), ..scope };
            let declaration = self.bind(kind, *name, scope);
            declaration.keyword = "var ";
            if variables.names.len() == 1 {
                declaration.keyword = "";
                declaration.spread(variables.span, variables.span);
            }
        }
    }

    fn constant(&mut self, constant: &Constant, scope: Span) {
        self.bind(Kind::Constant, constant.name, scope).spread(constant.span, constant.span);
    }

    fn bind(&mut self, kind: Kind, name: Span, scope: Span) -> &mut Declaration {
        let entity = self.within(kind, name, scope);
        let key = (&self.text[name.range()], kind == Kind::Function);
        self.declared.waiting.push((scope, key, entity));
        self.declare(name, entity)
    }

    fn declare(&mut self, name: Span, entity: EntityId) -> &mut Declaration {
        self.builder.declare(Mention::new(Spot::own(name), Role::Declares, entity))
    }

    fn outermost(&mut self, kind: Kind, name: Span) -> EntityId {
        self.declared.read.insert(name.start);
        self.builder.entity(Key::outermost(kind, &self.text[name.range()]), Reach::Script)
    }

    fn within(&mut self, kind: Kind, name: Span, scope: Span) -> EntityId {
        self.declared.read.insert(name.start);
        let key = Key { kind, scope: scope.end, name: &self.text[name.range()] };
        self.builder.entity(key, Reach::Within(Spot::own(scope)))
    }
}

/// Adds the declarations of a game's own interface: each name that follows a word such as `action`.
pub(super) fn of_interface(source: &Arc<SourceFile>, builder: &mut Builder) {
    let (file, text) = (builder.add_file(source), source.text());
    let tokens: Vec<_> = Lexer::new(text).filter(|it| it.kind != Lexeme::Comment).collect();
    for (at, pair) in tokens.windows(2).enumerate().filter(|(_, it)| it[1].kind == Lexeme::Name) {
        let kind = match &text[pair[0].span.range()] {
            b"action" | b"command" | b"query" => Kind::Function,
            b"event" => Kind::Event,
            b"field" => Kind::Field,
            b"type" => Kind::Class,
            _ => continue,
        };
        let span = pair[1].span;
        let entity = builder.entity(Key::outermost(kind, &text[span.range()]), Reach::Script);
        let rest =
            tokens[at + 1..].iter().take_while(|it| !matches!(it.kind, Lexeme::Mark(b';' | b'{')));
        let head = pair[0].span.to(rest.last().map_or(span, |last| last.span));
        builder
            .declare(Mention::new(Spot { file, span }, Role::Declares, entity))
            .spread(head, head);
    }
}
