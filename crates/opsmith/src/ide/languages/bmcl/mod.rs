//! BMCL. Declarations come from the tree, and uses from the tokens, since the tree leaves out a
//! statement that has an error.

mod declarations;

use std::sync::Arc;

use opsmith_base::SourceFile;
use opsmith_bmcl::interface::{self, Interface, Member, ParameterKind, Service, ServiceKind};
use opsmith_bmcl::syntax::lexer::{self, Keyword, Kind as Lexeme, Lexer};
use opsmith_bmcl::syntax::parse;

use self::declarations::Declared;
use super::{Before, Language};
use crate::ide::builder::{Builder, Key};
use crate::ide::index::{EntityId, Index, Kind, Reach, Role, Spot, Token, Word, vocabulary};
use crate::{Job, Toolchain, languages};

const KEYWORDS: &str = include_str!("keywords.txt");

pub(super) struct Bmcl;

impl Language for Bmcl {
    fn toolchain(&self) -> &'static dyn Toolchain {
        &languages::bmcl::Bmcl
    }

    fn index(&self, job: &Job, source: &Arc<SourceFile>) -> Index {
        let interface =
            languages::bmcl::Bmcl.interface(job).value.unwrap_or_else(Interface::builtin);
        let mut builder = Builder::new(source, |_| false);
        let declared = Declared::read(&parse(source).0, source.text(), &mut builder);
        if let Some(path) = job.settings().interface {
            let saved = job.project.read(&path).unwrap_or_default();
            declarations::of_interface(
                &SourceFile::from_saved(path.to_string_lossy(), &saved),
                &mut builder,
            );
        }
        let mut uses = Uses {
            builder,
            declared,
            interface: &interface,
            text: source.text(),
            calls: Vec::new(),
        };
        let tokens: Vec<_> =
            Lexer::new(source.text()).filter(|it| it.kind != Lexeme::Comment).collect();
        (0..tokens.len()).for_each(|at| uses.token(&tokens[..at], tokens[at], tokens.get(at + 1)));
        uses.builder.finish(words(&interface))
    }

    fn tokens(&self, source: &Arc<SourceFile>) -> Vec<Token> {
        let token = |lexer::Token { kind, span }| {
            let kind = match kind {
                Lexeme::Name => Kind::Name,
                Lexeme::Number => Kind::Number,
                Lexeme::Comment => Kind::Comment,
                Lexeme::Keyword(_) => Kind::Keyword,
                _ => Kind::Operator,
            };
            Token { span, kind }
        };
        Lexer::new(source.text()).map(token).collect()
    }

    fn expected(&self, before: &Before) -> &'static [Kind] {
        use Kind::*;
        match (before.last(), before.backwards().nth(1).unwrap_or_default()) {
            (b"event", _) | (b"(", b"wait") => &[Event],
            (b"context", _) | (b"*", b"context") | (_, b"event") => &[State],
            (b"var" | b"const" | b"function", _) => &[],
            _ if before.depth() <= 0 => &[Class, Keyword, Constant],
            (b"(" | b",", _) => {
                &[Local, Parameter, Global, Constant, Field, Function, Object, Event]
            }
            _ => &[Local, Parameter, Global, Constant, Field, Function, Keyword],
        }
    }
}

/// Finds what each name that declares nothing stands for.
struct Uses<'a> {
    builder: Builder,
    declared: Declared<'a>,
    interface: &'a Interface,
    text: &'a [u8],
    /// For each open parenthesis, the parameters of the game's routine that are still to come.
    calls: Vec<&'a [(String, ParameterKind)]>,
}

impl<'a> Uses<'a> {
    fn token(&mut self, before: &[lexer::Token], token: lexer::Token, next: Option<&lexer::Token>) {
        let name = &self.text[token.span.range()];
        match token.kind {
            Lexeme::Mark(b'(') => {
                let parameters = before.last().and_then(|callee| self.service(*callee));
                self.calls.push(parameters.map_or(&[], |it| &it.parameters));
            }
            Lexeme::Mark(b',') => _ = self.calls.last_mut().map(|rest| rest.split_off_first()),
            Lexeme::Mark(b')') => _ = self.calls.pop(),
            Lexeme::Mark(b';' | b'{' | b'}') => self.calls.clear(),
            Lexeme::Name if !self.declared.is_read(token.span) => {
                let is_called = next.is_some_and(|next| next.kind == Lexeme::Mark(b'('));
                let is_awaited =
                    matches!(before, [.., wait, _] if wait.kind == Lexeme::Keyword(Keyword::Wait));
                let parameter = self.calls.last().and_then(|rest| rest.first()).map(|it| it.1);
                let (interface, offset) = (self.interface, token.span.start);
                let entity = match parameter {
                    _ if is_called => (self.declared.function(name, offset))
                        .or_else(|| self.of_game(Kind::Function, &interface.services, name)),
                    _ if is_awaited => self.of_game(Kind::Event, &interface.events, name),
                    Some(ParameterKind::Event) => {
                        self.of_game(Kind::Event, &interface.events, name)
                    }
                    Some(ParameterKind::Object) => {
                        self.builder.find(Key::outermost(Kind::Object, name))
                    }
                    _ => (self.declared.value(name, offset))
                        .or_else(|| self.of_game(Kind::Field, &interface.fields, name)),
                };
                if let Some(entity) = entity {
                    self.builder.mention(Spot::own(token.span), Role::Uses, entity);
                }
            }
            _ => {}
        }
    }

    /// The game's routine that a token calls.
    fn service(&mut self, callee: lexer::Token) -> Option<&'a Service> {
        let (services, name) = (&self.interface.services, &self.text[callee.span.range()]);
        let service = &services[interface::find(services, name)? as usize].detail;
        self.declared.function(name, callee.span.start).is_none().then_some(service)
    }

    fn of_game<T>(&mut self, kind: Kind, members: &[Member<T>], name: &[u8]) -> Option<EntityId> {
        interface::find(members, name)?;
        Some(self.builder.entity(Key::outermost(kind, name), Reach::Script))
    }
}

fn words(interface: &Interface) -> Arc<[Word]> {
    fn word<T>(interface: &Interface, member: &Member<T>, kind: Kind, usage: String) -> Word {
        let mut word = Word::new(&member.name, kind, usage, &member.description);
        if let Some(types) = &member.types {
            let names: Vec<_> = types.iter().map(|&it| &*interface.types[it as usize]).collect();
            word.description = format!("{} (only for {})", word.description, names.join(", "));
        }
        word
    }
    let service = |member: &Member<Service>| {
        let names: Vec<_> = member.detail.parameters.iter().map(|(name, _)| &**name).collect();
        let sort = match member.detail.kind {
            ServiceKind::Action(_) => "action",
            ServiceKind::Command => "command",
            ServiceKind::Query => "query",
        };
        word(
            interface,
            member,
            Kind::Function,
            format!("{sort} {}({})", member.name, names.join(", ")),
        )
    };
    let event = |it: &Member<_>| word(interface, it, Kind::Event, format!("event {}", it.name));
    let field = |it: &Member<_>| word(interface, it, Kind::Field, format!("field {}", it.name));
    let class =
        |name: &String| Word::new(name, Kind::Class, format!("type {name}"), "a type of object");
    let words = (Word::keywords(KEYWORDS).chain(interface.services.iter().map(service)))
        .chain(interface.events.iter().map(event))
        .chain(interface.fields.iter().map(field))
        .chain(interface.types.iter().map(class));
    vocabulary(words)
}
