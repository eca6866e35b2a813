//! BWL, in which every variable belongs to the whole program.

use std::sync::Arc;

use opsmith_base::{SourceFile, Span};
use opsmith_bwl::syntax::{self, TokenKind};
use opsmith_bwl::vocabulary::{self, Builtin, Keyword, Reserved, Usage, WordKind};

use super::{Before, Language};
use crate::ide::builder::{Builder, Key};
use crate::ide::index::{self, Index, Kind, Mention, Reach, Role, Spot, Token, Word};
use crate::ide::rename::Renaming;
use crate::{Job, Toolchain};

pub(super) struct Bwl;

impl Language for Bwl {
    fn toolchain(&self) -> &'static dyn Toolchain {
        &crate::languages::bwl::Bwl
    }

    /// The first `SET` of a variable declares it.
    fn index(&self, job: &Job, source: &Arc<SourceFile>) -> Index {
        let mut builder = Builder::new(source, |_| false);
        let tokens = syntax::tokenize(source.text(), &mut Vec::new());
        let mut code = tokens.iter().filter(|it| it.kind != TokenKind::Comment).peekable();
        let mut set = None;
        while let Some(&syntax::Token { kind, span }) = code.next() {
            let set = std::mem::replace(
                &mut set,
                (kind == TokenKind::Keyword(Keyword::Set)).then_some(span),
            );
            if kind != TokenKind::Name {
                continue;
            }
            let name = &source.text()[span.range()];
            let is_called = code.peek().is_some_and(|it| it.kind == TokenKind::OpenParenthesis);
            let kind = match Reserved::named(name) {
                _ if is_called && set.is_none() && Builtin::named(name).is_some() => Kind::Function,
                Some(_) => Kind::Constant,
                None => Kind::Global,
            };
            let entity = builder.entity(Key::outermost(kind, name), Reach::Script);
            let is_new = kind == Kind::Global && builder.index.entity(entity).declaration.is_none();
            match set.filter(|_| is_new) {
                Some(set) => {
                    let line = source.line_span(source.line(span.start));
                    let on_line = code.clone().take_while(|it| it.span.end <= line.end);
                    let value = on_line.take_while(|it| is_in_value(it.kind)).last();
                    let whole: Span = set.to(value.map_or(span, |last| last.span));
                    builder
                        .declare(Mention::new(Spot::own(span), Role::Declares, entity))
                        .spread(whole, whole);
                }
                None => builder.mention(Spot::own(span), Role::Uses, entity),
            }
        }
        let locale = job.settings().locale.unwrap_or_default();
        let word = |Usage { word, kind, usage, snippet }| {
            let kind = match kind {
                WordKind::Keyword => Kind::Keyword,
                WordKind::Reserved => Kind::Constant,
                WordKind::Builtin => Kind::Function,
            };
            Word {
                snippet: Some(snippet),
                ..Word::new(word.name, kind, usage, word.description.get(locale))
            }
        };
        builder.finish(index::vocabulary(vocabulary::usages().map(word)))
    }

    fn tokens(&self, source: &Arc<SourceFile>) -> Vec<Token> {
        let token = |syntax::Token { kind, span }| {
            let kind = match kind {
                TokenKind::Keyword(_) => Kind::Keyword,
                TokenKind::Name => Kind::Name,
                TokenKind::Number(_) => Kind::Number,
                TokenKind::Comment => Kind::Comment,
                _ => Kind::Operator,
            };
            Token { span, kind }
        };
        syntax::tokenize(source.text(), &mut Vec::new()).into_iter().map(token).collect()
    }

    fn expected(&self, before: &Before) -> &'static [Kind] {
        match before.last() {
            b"SET" => &[Kind::Global],
            b"MOVE" => &[Kind::Keyword],
            _ => &[Kind::Global, Kind::Keyword, Kind::Constant, Kind::Function],
        }
    }

    fn objection(&self, renaming: &Renaming) -> Option<String> {
        (renaming.names().any(|name| name == vocabulary::SPEED))
            .then(|| format!("`MOVE` reads the variable `{}`", vocabulary::SPEED))
    }
}

fn is_in_value(kind: TokenKind) -> bool {
    match kind {
        TokenKind::Keyword(keyword) => matches!(keyword, Keyword::True | Keyword::False),
        _ => kind != TokenKind::CloseBrace,
    }
}
