//! The names that the tree does not show: uses of macros, and names in broken statements, in
//! skipped branches and in macros that are never used. Each is taken for what it would mean.

use std::sync::Arc;

use opsmith_base::Span;
use opsmith_cob::Lexed;
use opsmith_cob::syntax::token::{Kind as Lexeme, Token};

use super::directives::lines;
use super::tree::{Walked, value_named};
use crate::ide::builder::{Builder, Key};
use crate::ide::index::{EntityId, Kind, Role, Spot};
use crate::ide::text::is_word_byte;

/// Adds a mention for each word that has none yet, and names something.
pub(super) fn bind_the_rest(files: &[Arc<Lexed>], walked: Walked, builder: &mut Builder) {
    let Walked { mut functions, plain_words: mut known } = walked;
    let written = builder.index.mentions.iter().filter(|it| it.role != Role::Generates);
    known.extend(written.map(|mention| mention.spot));
    known.sort();
    functions.sort();
    let mut known = known.into_iter().peekable();
    for (file, lexed) in (0..).zip(files) {
        let mut binder = Binder { builder, functions: &functions, file, text: lexed.file.text() };
        for line in lines(lexed.content()) {
            let (start, has_code) = binder.plan(line);
            for at in (start..line.len()).filter(|&at| line[at].kind.is_word()) {
                let place = (file, line[at].place.span.start);
                while known.next_if(|it| (it.file, it.span.end) <= place).is_some() {}
                if known.peek().is_none_or(|it| (it.file, it.span.start) > place) {
                    binder.bind(line, at, has_code);
                }
            }
        }
    }
}

struct Binder<'a> {
    builder: &'a mut Builder,
    functions: &'a [(Spot, u32)],
    file: u32,
    text: &'a [u8],
}

impl Binder<'_> {
    /// The first token of a line that may be a name, and whether it may be any but a macro's.
    fn plan(&self, line: &[Token]) -> (usize, bool) {
        match line {
            [Token { kind: Lexeme::Hash, .. }, word, ..] => {
                match &self.text[word.place.span.range()].to_ascii_lowercase()[..] {
                    b"define" => (2, true),
                    b"error" | b"warning" | b"pragma" => (line.len(), false),
                    b"include" if line.len() > 3 => (line.len(), false),
                    _ => (2, false),
                }
            }
            _ => (0, line[0].kind != Lexeme::Directive),
        }
    }

    fn bind(&mut self, line: &[Token], at: usize, has_code: bool) {
        let span = line[at].place.span;
        let as_macro = self.builder.find(Key::outermost(Kind::Macro, &self.text[span.range()]));
        let [before, after] = [at.wrapping_sub(1), at + 1].map(|it| line.get(it).map(|it| it.kind));
        let found = as_macro.map(|entity| (span, entity)).or_else(|| {
            let is_joined = |byte: &&u8| is_word_byte(**byte) || **byte == b'-';
            let joined =
                self.text[span.range().end..].iter().take(MAX_JOINED).take_while(is_joined);
            let joined = Span { end: span.end + joined.count() as u32, ..span };
            let alone = is_name(line[at].kind, before, after).then_some(span);
            let spans = [(joined != span).then_some(joined), alone].into_iter().flatten();
            spans.filter(|_| has_code).find_map(|it| Some((it, self.look_up(it, before, after)?)))
        });
        if let Some((span, entity)) = found {
            self.builder.mention(Spot { file: self.file, span }, Role::Uses, entity);
        }
    }

    fn look_up(
        &mut self,
        span: Span,
        before: Option<Lexeme>,
        after: Option<Lexeme>,
    ) -> Option<EntityId> {
        let (name, spot) = (&self.text[span.range()], Spot { file: self.file, span });
        let earlier = &self.functions[..self.functions.partition_point(|(it, _)| *it < spot)];
        let around = earlier.last().filter(|(it, _)| it.touches(self.file, span.start));
        let scope = around.map_or(0, |&(_, scope)| scope);
        let entity = match (before, after) {
            (Some(Lexeme::Goto), _) | (_, Some(Lexeme::Colon)) => {
                self.builder.find(Key { kind: Kind::Label, scope, name })
            }
            (Some(Lexeme::CallScript | Lexeme::StartScript), _)
            | (None, Some(Lexeme::OpenParen)) => {
                self.builder.find(Key::outermost(Kind::Function, name))
            }
            _ => value_named(self.builder, scope, name),
        }?;
        // What a header does not use in this script is not about this script's own names.
        let index = &self.builder.index;
        let declaration =
            index.entity(entity).declaration.map(|it| &index.declarations[it as usize]);
        (self.file == 0 || declaration.is_none_or(|it| it.mention.spot.file != 0)).then_some(entity)
    }
}

/// How far a name with hyphens is followed.
const MAX_JOINED: usize = 64;

/// Most keywords can be names too, where only a name can stand.
fn is_name(word: Lexeme, before: Option<Lexeme>, after: Option<Lexeme>) -> bool {
    use Lexeme::*;
    let precedes_value = |it| {
        matches!(it, OpenParen | Comma | Var | Sleep | Return | Speed)
            || (Assign..=Tilde).contains(&it)
    };
    word == Name
        || word.is_name()
            && (after == Some(Assign)
                || before.is_some_and(precedes_value) && !after.is_some_and(starts_value))
}

fn starts_value(kind: Lexeme) -> bool {
    matches!(
        kind,
        Lexeme::Name | Lexeme::Number | Lexeme::Angle | Lexeme::Length | Lexeme::OpenParen
    )
}
