//! The names in a script. A name's neighbours tell what it is, so this reads tokens: the tree
//! would lack each statement that has an error, and a change of name must reach those too.

use std::sync::Arc;

use opsmith_base::{SourceFile, Span};
use opsmith_torque::syntax::{Lexer, Token, TokenKind as Lexeme};
use opsmith_torque::target::Syntax;

use crate::ide::builder::{Builder, Key};
use crate::ide::index::{EntityId, Kind, Mention, Reach, Role, Spot};
use crate::ide::text::is_word_byte;

/// The built-ins that take a name as an argument: whether each is a method, which argument that
/// is, and what it names.
const NAMING_CALLS: &[(&str, bool, usize, Kind)] = &[
    ("schedule", false, 2, Kind::Function),
    ("schedule", true, 1, Kind::Method),
    ("call", false, 0, Kind::Function),
    ("call", true, 0, Kind::Method),
    ("isFunction", false, 0, Kind::Function),
    ("isMethod", true, 0, Kind::Method),
    ("isObject", false, 0, Kind::Object),
    ("nameToID", false, 0, Kind::Object),
    ("activatePackage", false, 0, Kind::Package),
    ("deactivatePackage", false, 0, Kind::Package),
    ("isPackage", false, 0, Kind::Package),
    ("isActivePackage", false, 0, Kind::Package),
];

pub(super) fn read(source: &Arc<SourceFile>, syntax: Syntax) -> Builder {
    let mut reader = Reader {
        builder: Builder::new(source, |_| true),
        text: source.text(),
        syntax,
        function: None,
        head: None,
        blocks: Vec::new(),
        calls: Vec::new(),
        is_quoted: false,
    };
    reader.code(Span::new(0, source.text().len()));
    reader.close_blocks(0, source.text().len() as u32);
    reader.builder
}

/// A token among its neighbours, without comments.
#[derive(Clone, Copy)]
struct Window<'a> {
    tokens: &'a [Token],
    at: usize,
}

impl Window<'_> {
    fn kind(self, step: isize) -> Lexeme {
        self.tokens.get(self.at.wrapping_add_signed(step)).map_or(Lexeme::End, |token| token.kind)
    }

    /// The span of a token that [`Self::kind`] has shown to be there.
    fn span(self, step: isize) -> Span {
        self.tokens[self.at.wrapping_add_signed(step)].span
    }
}

#[derive(Clone, Copy)]
struct Function {
    declared: Mention,
    /// The first entity that was made inside it. Its locals are from there on.
    first_entity: usize,
    first_parameter: Option<EntityId>,
}

struct Reader<'a> {
    builder: Builder,
    text: &'a [u8],
    syntax: Syntax,
    function: Option<Function>,
    /// The declaration whose `{` has not come yet.
    head: Option<usize>,
    /// For each open brace, the declaration that it belongs to.
    blocks: Vec<Option<usize>>,
    /// For each open parenthesis, its token and the commas so far.
    calls: Vec<(usize, usize)>,
    /// Whether the code is that in a string, such as a button's command.
    is_quoted: bool,
}

impl Reader<'_> {
    fn code(&mut self, span: Span) {
        let placed = |token: Token| {
            let [start, end] = [token.span.start, token.span.end].map(|it| it + span.start);
            Token { span: Span { start, end }, ..token }
        };
        let lexer = Lexer::new(&self.text[span.range()], self.syntax);
        let tokens: Vec<_> = lexer.filter(|it| !it.kind.is_comment()).map(placed).collect();
        let outer_calls = std::mem::take(&mut self.calls);
        (0..tokens.len()).for_each(|at| self.token(Window { tokens: &tokens, at }));
        self.calls = outer_calls;
    }

    fn token(&mut self, here: Window) {
        match here.kind(0) {
            Lexeme::Word => self.word(here),
            Lexeme::Variable => self.variable(here),
            Lexeme::OpenParen => self.calls.push((here.at, 0)),
            Lexeme::Comma => _ = self.calls.last_mut().map(|(_, commas)| *commas += 1),
            Lexeme::CloseParen => {
                self.calls.pop();
                self.extend_head(here.span(0));
            }
            _ if self.is_quoted => {}
            Lexeme::Text => self.string(here),
            Lexeme::OpenBrace => {
                self.calls.clear();
                self.blocks.push(self.head.take());
            }
            Lexeme::CloseBrace => {
                self.close_blocks(self.blocks.len().saturating_sub(1), here.span(0).end)
            }
            Lexeme::Semicolon => {
                self.calls.clear();
                self.head = None;
            }
            // Neither can stand inside a function, so any that is open lacks its brace.
            kind @ (Lexeme::Function | Lexeme::Package) if here.kind(-1) != Lexeme::Dot => {
                let is_in_package = self.block_kind(0) == Some(Kind::Package);
                self.close_blocks(
                    usize::from(is_in_package && kind == Lexeme::Function),
                    here.span(0).start,
                );
                self.close_function(here.span(0).start);
            }
            _ => {}
        }
    }

    fn extend_head(&mut self, last: Span) {
        if let Some(head) = self.head.filter(|_| !self.is_quoted) {
            let declaration = &mut self.builder.index.declarations[head];
            declaration.spread(declaration.head.to(last), declaration.head.to(last));
        }
    }

    fn block_kind(&self, depth: usize) -> Option<Kind> {
        let index = &self.builder.index;
        Some(index.entity(index.declarations[(*self.blocks.get(depth)?)?].mention.entity).kind)
    }

    /// Closes all blocks but the outer `kept`.
    fn close_blocks(&mut self, kept: usize, end: u32) {
        while self.blocks.len() > kept {
            if matches!(self.block_kind(self.blocks.len() - 1), Some(Kind::Function | Kind::Method))
            {
                self.close_function(end);
            }
            if let Some(closed) = self.blocks.pop().flatten() {
                self.builder.index.declarations[closed].extent.end = end;
            }
        }
    }

    fn close_function(&mut self, end: u32) {
        let Some(function) = self.function.take() else { return };
        for entity in &mut self.builder.index.entities[function.first_entity..] {
            if let Reach::Within(scope) = &mut entity.reach {
                scope.span.end = end;
            }
        }
    }

    fn word(&mut self, here: Window) {
        use Lexeme::*;
        let span = here.span(0);
        match (here.kind(-1), here.kind(1)) {
            (_, DoubleColon) if self.is_parent(span) => {}
            (_, DoubleColon) => self.mention(Kind::Object, span, Role::Uses, None),
            (Function, _) if !self.is_quoted => self.declare_function(here.span(-1), None, span),
            (Package, _) if !self.is_quoted => self.open(Kind::Package, here.span(-1), span, None),
            (New | Datablock, _) => self.mention(Kind::Class, span, Role::Uses, None),
            (DoubleColon, _) if here.kind(-2) == Word => self.qualified(here),
            (Dot, OpenParen) => {
                let owner = self.receiver(here);
                self.mention(Kind::Method, span, Role::Dispatches, owner);
            }
            (Dot, next) => {
                let owner = self.receiver(here);
                self.mention(
                    Kind::Field,
                    span,
                    if next == Assign { Role::Declares } else { Role::Uses },
                    owner,
                );
            }
            (_, OpenParen) => self.mention(Kind::Function, span, Role::Uses, None),
            (_, Assign | OpenBracket) => {
                let object = self.blocks.last().copied().flatten();
                let owner = object.map(|it| self.builder.index.declarations[it].mention.entity);
                self.mention(Kind::Field, span, Role::Declares, owner);
            }
            _ if self.names_something(here, span) => {}
            _ if self.is_quoted && here.kind(1) != Dot => {}
            _ => self.mention(Kind::Object, span, Role::Uses, None),
        }
    }

    /// The name after `Namespace::`.
    fn qualified(&mut self, here: Window) {
        let (namespace, span) = (here.span(-2), here.span(0));
        if self.is_parent(namespace) {
            let owner = self.function.and_then(|function| function.declared.owner);
            let kind = if owner.is_some() { Kind::Method } else { Kind::Function };
            return self.mention(kind, span, Role::Inherits, owner);
        }
        let owner = Some(self.shared(Kind::Object, namespace));
        match here.kind(-3) {
            Lexeme::Function if !self.is_quoted => {
                self.declare_function(here.span(-3), owner, span)
            }
            _ => self.mention(Kind::Method, span, Role::Uses, owner),
        }
    }

    /// The namespace of the object before a dot, where it is named or is the method's own.
    fn receiver(&mut self, here: Window) -> Option<EntityId> {
        match (here.kind(-3), here.kind(-2)) {
            (Lexeme::Dot, _) => None,
            (_, Lexeme::Word) => Some(self.shared(Kind::Object, here.span(-2))),
            (_, Lexeme::Variable) => {
                let (function, last) = (self.function?, self.builder.index.mentions.last()?);
                function.declared.owner.filter(|_| function.first_parameter == Some(last.entity))
            }
            _ => None,
        }
    }

    fn string(&mut self, here: Window) {
        let inside = Span { start: here.span(0).start + 1, end: here.span(0).end - 1 };
        let text = &self.text[inside.range()];
        let is_word = text.first().is_some_and(|it| !it.is_ascii_digit())
            && text.iter().all(|&it| is_word_byte(it));
        if is_word && here.kind(1) == Lexeme::Dot {
            self.mention(Kind::Object, inside, Role::Uses, None);
        } else if is_word && self.names_something(here, inside) {
        } else if text.trim_ascii_end().ends_with(b");") {
            self.is_quoted = true;
            self.code(inside);
            self.is_quoted = false;
        } else if self.whole_argument(here).is_some_and(|it| it.0.eq_ignore_ascii_case(b"exec")) {
            self.builder.index.links.push(Spot::own(inside));
        }
    }

    /// Takes a word or string that names a new object, or is an argument that names something.
    fn names_something(&mut self, here: Window, name: Span) -> bool {
        use Lexeme::*;
        if let (New | Datablock, Word, OpenParen, CloseParen | Colon | Comma) =
            (here.kind(-3), here.kind(-2), here.kind(-1), here.kind(1))
            && !self.is_quoted
        {
            self.open(Kind::Object, here.span(-3), name, None);
            return true;
        }
        let Some((callee, is_method, argument)) = self.whole_argument(here) else { return false };
        let naming = NAMING_CALLS.iter().find(|it| {
            (it.1, it.2) == (is_method, argument) && callee.eq_ignore_ascii_case(it.0.as_bytes())
        });
        naming.inspect(|&&(.., kind)| self.mention(kind, name, Role::Uses, None)).is_some()
    }

    /// If a token is a whole argument: what is called, whether as a method, and the argument's number.
    fn whole_argument(&self, here: Window) -> Option<(&[u8], bool, usize)> {
        use Lexeme::*;
        let &(at, commas) = self.calls.last()?;
        let open = Window { at, ..here };
        (matches!(
            (open.kind(-1), here.kind(-1), here.kind(1)),
            (Word, OpenParen | Comma, CloseParen | Comma)
        ))
        .then(|| (&self.text[open.span(-1).range()], open.kind(-2) == Dot, commas))
    }

    /// A variable is declared where a function or a file first assigns to it.
    fn variable(&mut self, here: Window) {
        let span = here.span(0);
        let is_parameter = self.function.is_some_and(|function| {
            self.head
                .is_some_and(|it| self.builder.index.declarations[it].mention == function.declared)
        });
        let entity = match self.text[span.range().start] {
            b'$' => self.shared(Kind::Global, span),
            _ if self.is_quoted => return,
            _ => {
                let scope = self.function.map_or(0, |it| it.declared.spot.span.start);
                let kind = if is_parameter { Kind::Parameter } else { Kind::Local };
                let reach = Reach::Within(Spot::own(Span::new(scope as usize, self.text.len())));
                self.builder.entity(Key { kind, scope, name: &self.text[span.range()] }, reach)
            }
        };
        if let Some(function) = self.function.as_mut().filter(|_| is_parameter) {
            function.first_parameter.get_or_insert(entity);
        }
        let is_new = self.builder.index.entity(entity).declaration.is_none();
        let assignment = if is_new && !self.is_quoted { assignment(here) } else { None };
        if is_parameter || assignment.is_some() {
            let whole = assignment.unwrap_or(span);
            self.builder
                .declare(Mention::new(Spot::own(span), Role::Declares, entity))
                .spread(whole, whole);
        } else {
            self.builder.mention(Spot::own(span), Role::Uses, entity);
        }
    }

    fn declare_function(&mut self, keyword: Span, owner: Option<EntityId>, name: Span) {
        self.open(
            if owner.is_some() { Kind::Method } else { Kind::Function },
            keyword,
            name,
            owner,
        );
        let index = &self.builder.index;
        let declared = index.declarations[index.declarations.len() - 1].mention;
        self.function =
            Some(Function { declared, first_entity: index.entities.len(), first_parameter: None });
    }

    /// Declares something that may have a block.
    fn open(&mut self, kind: Kind, keyword: Span, name: Span, owner: Option<EntityId>) {
        let mention = Mention::new(Spot::own(name), Role::Declares, self.shared(kind, name));
        self.head = Some(self.builder.index.declarations.len());
        self.builder
            .declare(Mention { owner, ..mention })
            .spread(keyword.to(name), keyword.to(name));
    }

    fn mention(&mut self, kind: Kind, name: Span, role: Role, owner: Option<EntityId>) {
        let entity = self.shared(kind, name);
        self.builder.index.mentions.push(Mention { spot: Spot::own(name), role, entity, owner });
    }

    fn shared(&mut self, kind: Kind, name: Span) -> EntityId {
        self.builder.entity(Key::outermost(kind, &self.text[name.range()]), Reach::Mod)
    }

    fn is_parent(&self, word: Span) -> bool {
        self.text[word.range()].eq_ignore_ascii_case(b"Parent")
    }
}

/// The assignment that starts at a variable, as far as its statement or its first few tokens go.
fn assignment(here: Window) -> Option<Span> {
    use Lexeme::*;
    const MAX_TOKENS: isize = 48;
    let after_place = match here.kind(1) {
        OpenBracket => (2..MAX_TOKENS).find(|&step| here.kind(step) == CloseBracket)? + 1,
        _ => 1,
    };
    if !matches!(here.kind(after_place), Assign | OperatorAssign(_) | Increment | Decrement) {
        return None;
    }
    let mut open = 0;
    let last = (0..MAX_TOKENS).take_while(|&step| {
        open += i32::from(here.kind(step) == OpenParen) - i32::from(here.kind(step) == CloseParen);
        open >= 0 && !matches!(here.kind(step), Semicolon | OpenBrace | CloseBrace | End)
    });
    Some(here.span(0).to(here.span(last.last()?)))
}
