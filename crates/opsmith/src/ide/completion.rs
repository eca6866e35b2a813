//! The names that may stand at a cursor.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use opsmith_base::Span;

use super::comments;
use super::index::{Entity, EntityId, Index, Kind, Reach, Spot, Token, Word};
use super::languages::Before;
use super::text::{Likeness, likeness};
use super::workspace::{View, Workspace};

/// The most names that are offered at once.
const MAX_OFFERED: usize = 500;

/// What may be put at a cursor.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// What has been typed of the word, and is replaced.
    pub span: Span,
    /// The names that have its letters, the likeliest first.
    pub items: Vec<Completion>,
    /// Whether some were left out, so that typing on should ask again.
    pub is_partial: bool,
    /// Whether a sign that was just typed, such as a sigil or a dot, calls for a name.
    pub is_after_sign: bool,
}

/// One name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// The name.
    pub name: String,
    /// What it is.
    pub kind: Kind,
    /// How it is declared or used.
    pub usage: String,
    /// What it means.
    pub description: String,
    /// The whole construct, with `${name}` for each part to fill in.
    pub snippet: Option<String>,
}

/// The least is offered first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    likeness: Likeness,
    is_of_other_owner: bool,
    /// The engine has very many methods, of which an object has few.
    is_unused_method: bool,
    /// The place of its kind among those expected.
    kind: usize,
    is_undeclared: bool,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Entity(&'a Index, &'a Entity),
    Word(&'a Word),
}

struct Offers<'a> {
    typed: &'a [u8],
    kinds: &'a [Kind],
    best: HashMap<(Kind, String), (Rank, Source<'a>)>,
}

impl<'a> Offers<'a> {
    fn add(&mut self, source: Source<'a>, is_of_other_owner: bool) {
        let (name, kind, is_undeclared) = match source {
            Source::Entity(_, entity) => (&*entity.name, entity.kind, entity.declaration.is_none()),
            Source::Word(word) => (&*word.name, word.kind, false),
        };
        let Some(place) = self.kinds.iter().position(|&expected| expected == kind) else { return };
        let Some(likeness) = likeness(name.as_bytes(), self.typed) else { return };
        let is_unused_method = kind == Kind::Method && matches!(source, Source::Word(_));
        let rank =
            Rank { likeness, is_of_other_owner, is_unused_method, kind: place, is_undeclared };
        // A macro of a header stands in for the built-in constant of the same name.
        let is_constant = matches!(kind, Kind::Port | Kind::Constant);
        let key = (if is_constant { Kind::Macro } else { kind }, name.to_ascii_lowercase());
        if self.best.get(&key).is_none_or(|(known, _)| rank < *known) {
            self.best.insert(key, (rank, source));
        }
    }
}

impl Workspace {
    /// The names and keywords that fit at a cursor.
    pub fn completions(&mut self, path: &Path, offset: u32) -> Completions {
        let Some(view) = self.view(path) else { return Completions::default() };
        let text = view.source().text();
        let end = text.len().min(offset as usize);
        let span = Span::new(view.language.word_start(&text[..end]), end);
        let mut tokens = view.tokens();
        if tokens.iter().any(|token| is_inside_text(&view, token, span.end)) {
            return Completions { span, ..Completions::default() };
        }
        tokens.retain(|token| token.span.end <= span.start && token.kind != Kind::Comment);
        let before = Before { text, tokens: &tokens, typed: view.text(span) };
        let kinds = view.language.expected(&before);
        let indexes = match view.language.shares_names() {
            true => self.whole_mod(&view, false),
            false => vec![Arc::clone(&view.index)],
        };

        let mut offers = Offers { typed: before.typed, kinds, best: HashMap::default() };
        view.index.words.iter().for_each(|word| offers.add(Source::Word(word), true));
        let (owner, unfinished) = (owner(&view, &tokens), unfinished(&view, span));
        for (number, index) in indexes.iter().enumerate() {
            for (id, entity) in (0..).zip(&index.entities) {
                let is_visible = match entity.reach {
                    _ if number == 0 && Some(id) == unfinished => false,
                    Reach::Within(scope) => number == 0 && scope.touches(view.file, span.start),
                    Reach::Script | Reach::Mod => true,
                };
                if is_visible {
                    offers.add(Source::Entity(index, entity), true);
                }
            }
            let Some(owner) = owner else { continue };
            for mention in index.declarations.iter().map(|it| &it.mention) {
                if index.owner(mention).is_some_and(|it| it.eq_ignore_ascii_case(owner)) {
                    offers.add(Source::Entity(index, index.entity(mention.entity)), false);
                }
            }
        }
        let mut ranked: Vec<_> = offers.best.iter().collect();
        ranked.sort_unstable_by_key(|((_, name), (rank, _))| (rank, name));
        let items =
            ranked.iter().take(MAX_OFFERED).map(|(_, (_, source))| describe(&view, *source));
        let is_after_sign = !before.typed.is_empty() || kinds.first() == Some(&Kind::Method);
        Completions {
            span,
            items: items.collect(),
            is_partial: ranked.len() > MAX_OFFERED,
            is_after_sign,
        }
    }
}

/// Whether a cursor is in a token where no name can stand.
fn is_inside_text(view: &View, token: &Token, offset: u32) -> bool {
    let is_open_ended = || match (token.kind, view.text(token.span)) {
        (Kind::String, [first, .., last]) => first != last,
        (_, text) => !text.ends_with(b"*/"),
    };
    matches!(token.kind, Kind::Comment | Kind::String | Kind::Number)
        && token.span.start < offset
        && (offset < token.span.end || offset == token.span.end && is_open_ended())
}

/// The entity that is there only because its name is being typed.
fn unfinished(view: &View, typed: Span) -> Option<EntityId> {
    let own = view.index.mention_under(view.file, typed.end)?;
    (view.index.mentions.iter().all(|it| it.entity != own.entity || it.spot == own.spot))
        .then_some(own.entity)
}

/// The namespace whose member is being typed.
fn owner<'a>(view: &'a View, before: &[Token]) -> Option<&'a str> {
    let [.., object, separator] = before else { return None };
    let mention = view.index.mention_under(view.file, object.span.start)?;
    let entity = view.index.entity(mention.entity);
    match (entity.kind, view.text(separator.span)) {
        (Kind::Object, b"." | b"::") => Some(&entity.name),
        (Kind::Parameter, b".") => {
            let spot = Spot { file: view.file, span: object.span };
            let method = view.index.declaration_around(spot, |it| it.kind == Kind::Method)?;
            view.index.owner(&method.mention)
        }
        _ => None,
    }
}

fn describe(view: &View, source: Source) -> Completion {
    let word = match source {
        Source::Word(word) => word.clone(),
        Source::Entity(index, Entity { name, kind, declaration: Some(first), .. }) => {
            let declaration = &index.declarations[*first as usize];
            let file = &index.files[declaration.mention.spot.file as usize];
            let marker = view.language.toolchain().line_comment();
            Word::new(
                name,
                *kind,
                index.usage(declaration),
                &comments::about(declaration, file, marker),
            )
        }
        Source::Entity(index, Entity { name, kind, .. }) => {
            let meaning = view.language.meaning(index, *kind, name);
            meaning.map_or_else(
                || Word::new(name, *kind, &**name, ""),
                |it| Word { kind: *kind, ..it },
            )
        }
    };
    let Word { name, kind, usage, description, snippet } = word;
    Completion { name, kind, usage, description, snippet }
}
