//! The macros that a script's files define, and the files that they include. All definitions of one
//! name are one macro, whether or not a conditional skips them.

use std::sync::Arc;

use opsmith_base::Span;
use opsmith_cob::Lexed;
use opsmith_cob::syntax::token::{Kind as Lexeme, Token};

use crate::ide::builder::{Builder, Key};
use crate::ide::index::{Kind, Mention, Reach, Role, Spot};

/// Tokens by line. A line that ends in a backslash goes on.
pub(super) fn lines(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.chunk_by(|_, next| !next.starts_line)
}

pub(super) fn read(files: &[Arc<Lexed>], builder: &mut Builder) {
    for (file, lexed) in (0..).zip(files).filter(|(_, lexed)| lexed.has_hash) {
        let text = lexed.file.text();
        for line in lines(lexed.content()) {
            let from_hash =
                line.iter().position(|it| it.kind == Lexeme::Hash).map(|at| &line[at..]);
            let Some(directive @ [_, word, first, .., last] | directive @ [_, word, first @ last]) =
                from_hash
            else {
                continue;
            };
            let word = &text[word.place.span.range()];
            if word.eq_ignore_ascii_case(b"define") && first.kind.is_word() {
                define(directive, file, text, builder);
            } else if word.eq_ignore_ascii_case(b"include") {
                let quoted = match (first.kind, last.kind) {
                    (Lexeme::Text, _) => first.place.span,
                    (Lexeme::Less, Lexeme::Greater) => first.place.span.to(last.place.span),
                    _ => continue,
                };
                let span = Span { start: quoted.start + 1, end: quoted.end - 1 };
                builder.index.links.push(Spot { file, span });
            }
        }
    }
}

/// Declares a macro, and binds its parameters wherever its body names them.
fn define(directive: &[Token], file: u32, text: &[u8], builder: &mut Builder) {
    let [hash, _, name, rest @ ..] = directive else { return };
    let key = |scope, token: &Token| Key {
        kind: Kind::Macro,
        scope,
        name: &text[token.place.span.range()],
    };
    let spot = |token: &Token| Spot { file, span: token.place.span };
    let whole = hash.place.span.to(rest.last().unwrap_or(name).place.span);
    let entity = builder.entity(key(0, name), Reach::Script);
    builder.declare(Mention::new(spot(name), Role::Declares, entity)).spread(whole, whole);

    let opens =
        |it: &Token| it.kind == Lexeme::OpenParen && it.place.span.start == name.place.span.end;
    let close = rest.iter().position(|it| it.kind == Lexeme::CloseParen);
    let Some(close) = close.filter(|_| opens(&rest[0])) else { return };
    let scope = builder.index.declarations.len() as u32;
    for (at, token) in rest.iter().enumerate().filter(|(_, it)| it.kind.is_word()) {
        if at < close {
            // It is found as a macro is, with its letter case.
            let entity =
                builder.entity(key(scope, token), Reach::Within(Spot { file, span: whole }));
            builder.index.entities[entity as usize].kind = Kind::Parameter;
            builder.declare(Mention::new(spot(token), Role::Declares, entity));
        } else if let Some(entity) = builder.find(key(scope, token)) {
            builder.mention(spot(token), Role::Uses, entity);
        }
    }
}
