//! The names in the tree of a script, bound as the compiler binds them.

use std::sync::Arc;

use opsmith_base::Span;
use opsmith_cob::compile::Front;
use opsmith_cob::preprocess::Origins;
use opsmith_cob::scale::Measure;
use opsmith_cob::syntax::token::Place;
use opsmith_cob::syntax::tree::{Expr, ExprKind, Function, Item, Name, Stmt, StmtKind};
use opsmith_cob::{Scales, constants};

use super::{span_in, words};
use crate::ide::builder::{Builder, Key};
use crate::ide::index::{Declaration, EntityId, Kind, Literal, Mention, Reach, Role, Spot};

/// What the walk leaves for the search of the tokens.
#[derive(Default)]
pub(super) struct Walked {
    /// Where each function is written, with the scope of its locals.
    pub functions: Vec<(Spot, u32)>,
    /// Words that are no names, such as mnemonics.
    pub plain_words: Vec<Spot>,
}

/// Adds the declarations, uses and scaled literals of a script.
pub(super) fn walk(front: &Front, scales: Scales, builder: &mut Builder) -> Walked {
    let meanings = [
        format!("A length. `[1]` is {} here.", scales.linear),
        format!("An angle. `<1>` is {} here, and a full turn is 65536.", scales.angular),
    ];
    let mut walk = Walk {
        builder,
        origins: &front.preprocessed.origins,
        scales,
        meanings: meanings.map(Arc::from),
        scope: 0,
        function: Spot::own(Span::default()),
        jumps: Vec::new(),
        walked: Walked::default(),
    };
    front.items.iter().for_each(|item| walk.declare_item(item));
    for item in &front.items {
        match item {
            Item::Function(function) => {
                walk.enter(walk.extent(function));
                function
                    .parameters
                    .iter()
                    .for_each(|&it| walk.declare_local(Kind::Parameter, it, ""));
                walk.body(function.body);
            }
            Item::NeverRun(body) => {
                walk.enter(Spot::own(Span::default()));
                walk.body(body);
            }
            _ => {}
        }
    }
    walk.walked
}

/// A variable, a piece or a built-in constant. As in the compiler, `FIRE` is not the piece `fire`.
pub(super) fn value_named(builder: &mut Builder, scope: u32, name: &[u8]) -> Option<EntityId> {
    let declared = (builder.find(Key { kind: Kind::Local, scope, name }))
        .or_else(|| builder.find(Key::outermost(Kind::Global, name)))
        .or_else(|| builder.find(Key::outermost(Kind::Piece, name)));
    if declared.is_some_and(|it| builder.index.entity(it).name.as_bytes() == name) {
        return declared;
    }
    let constant = constants::named(name).map(|it| Key::outermost(words::kind_of(it), name));
    constant.map(|key| builder.entity(key, Reach::Mod)).or(declared)
}

struct Walk<'a, 'b> {
    builder: &'b mut Builder,
    origins: &'a Origins<'a>,
    scales: Scales,
    /// Of a length, and of an angle.
    meanings: [Arc<str>; 2],
    scope: u32,
    function: Spot,
    /// The names that may be labels further down.
    jumps: Vec<Name<'a>>,
    walked: Walked,
}

impl<'a> Walk<'a, '_> {
    fn declare_item(&mut self, item: &Item<'a>) {
        let mut declare_all = |kind, keyword, names: &mut dyn Iterator<Item = Name<'a>>| {
            for name in names {
                if let Some(declaration) =
                    self.declare(Key::outermost(kind, name.text), name, Reach::Script)
                {
                    declaration.keyword = keyword;
                }
            }
        };
        match item {
            Item::Pieces(pieces) => {
                declare_all(Kind::Piece, "piece ", &mut pieces.iter().map(|it| it.name))
            }
            Item::Statics(names) => {
                declare_all(Kind::Global, "static-var ", &mut names.iter().copied())
            }
            Item::Sounds(names) => names.iter().for_each(|name| self.plain_word(name.place)),
            Item::Function(function) => self.declare_function(function),
            Item::Directive(..) | Item::NeverRun(_) => {}
        }
    }

    fn declare_function(&mut self, function: &Function<'a>) {
        let (name, extent) = (function.declared.name, self.extent(function));
        let close = self.builder.index.text(extent).iter().position(|&byte| byte == b')');
        let key = Key::outermost(Kind::Function, name.text);
        if let Some(declaration) = self.declare(key, name, Reach::Script)
            && let Some(close) =
                close.filter(|_| declaration.mention.spot.touches(extent.file, extent.span.start))
        {
            let head = Span { end: extent.span.start + close as u32 + 1, ..extent.span };
            declaration.spread(head, extent.span);
        }
    }

    /// Where a function is written.
    fn extent(&self, function: &Function) -> Spot {
        let whole = function.declared.name.place.to(function.end);
        self.spot(whole).unwrap_or(Spot::own(Span::default()))
    }

    fn enter(&mut self, function: Spot) {
        (self.scope, self.function) = (self.scope + 1, function);
        self.walked.functions.push((function, self.scope));
    }

    fn body(&mut self, body: &'a [Stmt<'a>]) {
        self.statements(body);
        for name in std::mem::take(&mut self.jumps) {
            let label =
                self.builder.find(Key { kind: Kind::Label, scope: self.scope, name: name.text });
            let entity =
                label.or_else(|| self.builder.find(Key::outermost(Kind::Function, name.text)));
            self.mention(name, entity);
        }
    }

    fn statements(&mut self, statements: impl IntoIterator<Item = &'a Stmt<'a>>) {
        statements.into_iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &'a Stmt<'a>) {
        match statement.kind {
            StmtKind::Var(names) => {
                names.iter().for_each(|&it| self.declare_local(Kind::Local, it, "var "))
            }
            StmtKind::Label(&name) => self.declare_local(Kind::Label, name, ""),
            StmtKind::Assign(&name, value) => {
                self.value(name);
                self.expressions([value]);
            }
            StmtKind::Command(command) => {
                self.operands(command.subject, Kind::Piece);
                self.expressions(command.values);
            }
            StmtKind::Call(_, &name, arguments) => {
                let function = self.builder.find(Key::outermost(Kind::Function, name.text));
                self.mention(name, function);
                self.expressions(arguments);
            }
            StmtKind::Discard(value) => self.expressions([value]),
            StmtKind::Return(value) => self.expressions(value),
            StmtKind::Goto(&label, unless) => {
                self.jumps.push(label);
                self.expressions(unless);
            }
            StmtKind::If(arms, otherwise) => {
                for arm in arms {
                    self.expressions([&arm.condition]);
                    self.statements(arm.body);
                }
                self.statements(otherwise.unwrap_or_default());
            }
            StmtKind::Loop(repeated) => {
                self.statements(&repeated.start);
                self.expressions([&repeated.condition]);
                self.statements(repeated.body.iter().chain(&repeated.step));
            }
            StmtKind::Asm(lines) => lines.iter().for_each(|line| {
                self.plain_word(line.place);
                self.operands(line.operands, Kind::Function);
            }),
            StmtKind::Break | StmtKind::Continue | StmtKind::RunsOn => {}
        }
    }

    /// Inline words, where a name of the `preferred` kind wins over a variable.
    fn operands(&mut self, operands: impl IntoIterator<Item = &'a Expr<'a>>, preferred: Kind) {
        for operand in operands {
            let ExprKind::Name(text) = operand.kind else {
                self.expressions([operand]);
                continue;
            };
            let name = Name { text, place: operand.place };
            let found = self.builder.find(Key::outermost(preferred, text));
            match found.or_else(|| value_named(self.builder, self.scope, text)) {
                None => self.jumps.push(name),
                entity => self.mention(name, entity),
            }
        }
    }

    /// Chains may be too long to recurse on.
    fn expressions(&mut self, expressions: impl IntoIterator<Item = &'a Expr<'a>>) {
        let (mut expressions, mut waiting) = (expressions.into_iter(), Vec::new());
        while let Some(&Expr { kind, place }) = waiting.pop().or_else(|| expressions.next()) {
            match kind {
                ExprKind::Name(text) => self.value(Name { text, place }),
                ExprKind::Scaled(measure, number) => {
                    let meaning =
                        Arc::clone(&self.meanings[usize::from(measure == Measure::Angle)]);
                    let value = self.scales.product(measure, number);
                    let literal = self.spot(place).map(|spot| Literal { spot, value, meaning });
                    self.builder.index.literals.extend(literal);
                }
                ExprKind::Text(_) => self.plain_word(place),
                ExprKind::Unary(_, inner) | ExprKind::Const(inner) => waiting.push(inner),
                ExprKind::Binary(_, left, right) => waiting.extend([right, left]),
                ExprKind::Apply(_, arguments) => waiting.extend(arguments),
                ExprKind::Integer(_) => {}
            }
        }
    }

    fn value(&mut self, name: Name) {
        let entity = value_named(self.builder, self.scope, name.text);
        self.mention(name, entity);
    }

    fn mention(&mut self, name: Name, entity: Option<EntityId>) {
        match (entity, self.locate(name, Role::Uses)) {
            (Some(entity), Some((spot, role))) => self.builder.mention(spot, role, entity),
            (None, Some((spot, Role::Uses))) => self.walked.plain_words.push(spot),
            _ => {}
        }
    }

    fn declare_local(&mut self, kind: Kind, name: Name, keyword: &'static str) {
        let key = Key { kind, scope: self.scope, name: name.text };
        if let Some(declaration) = self.declare(key, name, Reach::Within(self.function)) {
            declaration.keyword = keyword;
        }
    }

    fn declare(&mut self, key: Key, name: Name, reach: Reach) -> Option<&mut Declaration> {
        let entity = self.builder.entity(key, reach);
        let (spot, role) = self.locate(name, Role::Declares)?;
        Some(self.builder.declare(Mention::new(spot, role, entity)))
    }

    fn plain_word(&mut self, place: Place) {
        self.walked.plain_words.extend(self.spot(place));
    }

    /// Where a name is written, or else the use of the macro that makes it.
    fn locate(&self, name: Name, role: Role) -> Option<(Spot, Role)> {
        let mut files = (0..).zip(&self.builder.index.files);
        let written =
            files.find_map(|(file, it)| Some(Spot { file, span: span_in(it, name.text)? }));
        written.map(|spot| (spot, role)).or_else(|| {
            let (source, span) = self.origins.written(name.place);
            Some((Spot { file: self.builder.index.number_of(source)?, span }, Role::Generates))
        })
    }

    fn spot(&self, place: Place) -> Option<Spot> {
        Some(Spot {
            file: self.builder.index.number_of(self.origins.file(place))?,
            span: place.span,
        })
    }
}
