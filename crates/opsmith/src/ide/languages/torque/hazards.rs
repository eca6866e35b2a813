//! Why a change of name could break a mod although every name in its code still means the same:
//! the engine calls functions by name, and scripts build names from text.

use bstr::ByteSlice;
use foldhash::HashSet;
use opsmith_torque::Dso;
use opsmith_torque::format::Scope;
use opsmith_torque::syntax::{BinaryOperator, Lexer, Token, TokenKind};
use opsmith_torque::target::Syntax;

use crate::Form;
use crate::ide::index::{Entity, Index, Kind, Reach, Role};
use crate::ide::navigation::Found;
use crate::ide::rename::{Renaming, place, place_of};
use crate::ide::text::{is_word_byte, run_start, starts_in_any_case};

/// The engine joins these to the name that `commandToServer` or `commandToClient` sends.
const REMOTE_PREFIXES: [&str; 2] = ["serverCmd", "clientCmd"];

/// The engine reads variables that start so, and players' saved settings hold them.
const SETTING_PREFIXES: [&str; 3] = ["$pref::", "$Host::", "$mv"];

/// A shorter text is too common to be taken for the start of a name.
const MIN_STEM: usize = 3;

pub(super) fn find(renaming: &Renaming) -> Option<String> {
    let entity = renaming.subject.found().entity();
    (renaming.names().find_map(|name| engine_use(entity.kind, name)))
        .or_else(|| lack_of_use(renaming, entity))
        .or_else(|| renaming.names().find_map(|name| alias(renaming, entity, name)))
        .or_else(|| use_in_text(renaming, entity))
        .or_else(|| use_in_compiled(renaming).filter(|_| entity.reach == Reach::Mod))
}

fn engine_use(kind: Kind, name: &str) -> Option<String> {
    let has = |prefix: &&str| starts_in_any_case(name.as_bytes(), prefix.as_bytes());
    let is_callback = has(&"on") && name.as_bytes().get(2).is_some_and(u8::is_ascii_uppercase);
    match kind {
        Kind::Field | Kind::Class => Some(format!("`{name}` may belong to the engine")),
        Kind::Function if REMOTE_PREFIXES.iter().any(has) => {
            Some(format!("`{name}` is called by name over the network"))
        }
        Kind::Function | Kind::Method if is_callback => {
            Some(format!("`{name}` is named like a callback, which the engine may call"))
        }
        Kind::Global if SETTING_PREFIXES.iter().any(has) => {
            Some(format!("the engine or a saved file may hold `{name}`"))
        }
        _ => None,
    }
}

/// What the scripts only declare, something else uses.
fn lack_of_use(renaming: &Renaming, entity: &Entity) -> Option<String> {
    let is_use = |it: &Found| matches!(it.mention.role, Role::Uses | Role::Dispatches);
    (entity.reach == Reach::Mod && !renaming.mentions.iter().any(is_use)).then(|| {
        format!("no script uses `{}` by name, so the engine or a computed name may", entity.name)
    })
}

/// A bare word is also text, and `$a[1]` is also `$a1`.
fn alias(renaming: &Renaming, entity: &Entity, name: &str) -> Option<String> {
    let is_indexed = |found: &Found| {
        found.source().text()[found.mention.spot.span.range().end..]
            .trim_ascii_start()
            .starts_with(b"[")
    };
    let is_array = renaming.mentions.iter().any(is_indexed);
    // Few scripts index a local by a word, and many have `%list[0]` beside `%listSize`.
    let extends = |long: &str, short: &str| {
        let next = long.as_bytes().get(short.len());
        starts_in_any_case(long.as_bytes(), short.as_bytes())
            && next.is_some_and(|it| entity.kind == Kind::Global || !it.is_ascii_alphabetic())
    };
    let is_alias = |found: &Found| match (entity.kind, found.entity()) {
        (Kind::Global | Kind::Local | Kind::Parameter, other) => {
            other.reach == entity.reach
                && other.name != entity.name
                && (is_array && extends(&other.name, name)
                    || extends(name, &other.name) && is_indexed(found))
        }
        (kind, other) => {
            matches!(other.kind, Kind::Object | Kind::Class | Kind::Package)
                && other.kind != kind
                && other.name.eq_ignore_ascii_case(name)
        }
    };
    let indexes = renaming.subject.indexes.iter();
    let mut all =
        indexes.flat_map(|index| index.mentions.iter().map(|mention| Found { index, mention }));
    let alias = all.find(is_alias)?;
    Some(format!("`{}` in {} may mean `{name}` too", alias.entity().name, place_of(alias)))
}

/// A string that has the name where no edit would reach it, or a part of it that is joined to more.
fn use_in_text(renaming: &Renaming, entity: &Entity) -> Option<String> {
    let (name, indexes) = (entity.name.to_ascii_lowercase(), &renaming.subject.indexes);
    let edited: HashSet<_> = renaming
        .mentions
        .iter()
        .map(|found| (found.path(), found.mention.spot.span.start))
        .collect();
    // With `%item @ "Ammo"`, the names of `Gun` and `GunAmmo` depend on each other.
    let objects = indexes.iter().flat_map(|it| &it.entities).filter(|it| it.kind == Kind::Object);
    let endings: HashSet<_> = (objects.filter(|_| entity.kind == Kind::Object))
        .filter_map(|it| {
            Some(it.name.to_ascii_lowercase().strip_prefix(&name)?.as_bytes().to_vec())
        })
        .collect();
    let is_ending = |text: &[u8]| {
        let stem = &text[..text.iter().take_while(|&&byte| is_word_byte(byte)).count()];
        let ends_name = stem.len() < name.len() && name.as_bytes().ends_with(stem);
        entity.reach == Reach::Mod
            && stem.len() >= MIN_STEM
            && (ends_name || endings.contains(stem))
    };
    let place = indexes.iter().find_map(|index| {
        let found = strings(index).find(|string| {
            let is_missed =
                |at: usize| !edited.contains(&(&*index.paths[0], string.start + at as u32));
            !matches!(entity.reach, Reach::Within(scope) if !scope.touches(0, string.start))
                && (whole_words(&string.text, &name).any(is_missed)
                    || ends_in_stem(&string.text, &name, string.goes_on)
                    || string.follows && is_ending(&string.text))
        })?;
        Some(place(&index.files[0], found.start))
    })?;
    Some(format!("a string in {place} may name `{}`", entity.name))
}

/// What stands between the quotes of a string.
struct Quoted {
    start: u32,
    /// In lower case.
    text: Vec<u8>,
    /// Whether `@` stands before it.
    follows: bool,
    /// Whether `@` stands after it.
    goes_on: bool,
}

fn strings(index: &Index) -> impl Iterator<Item = Quoted> {
    const JOIN: TokenKind = TokenKind::Operator(BinaryOperator::Join);
    let source = index.files[0].text();
    let (mut tokens, mut last) = (Lexer::new(source, Syntax::Tribes).peekable(), TokenKind::End);
    std::iter::from_fn(move || {
        loop {
            let Token { kind, span, .. } = tokens.next()?;
            let follows = std::mem::replace(&mut last, kind) == JOIN;
            if matches!(kind, TokenKind::Text | TokenKind::Tag) {
                let text =
                    source[span.range().start + 1..span.range().end - 1].to_ascii_lowercase();
                let goes_on = tokens.peek().is_some_and(|next| next.kind == JOIN);
                return Some(Quoted { start: span.start + 1, text, follows, goes_on });
            }
        }
    })
}

/// A script that has no source cannot be edited.
fn use_in_compiled(renaming: &Renaming) -> Option<String> {
    let project = renaming.project;
    let home = super::mod_of(&project.open(&renaming.subject.view.index.paths[0]).ok()?);
    home.scripts().iter().filter(|script| script.form == Form::Compiled).find_map(|script| {
        let (dso, _) = Dso::read(&project.read(&script.path).ok()?).ok()?;
        let has = |name: &&str| {
            let mut strings =
                Scope::ALL.into_iter().flat_map(|it| dso.tables(it).strings.split_str("\0"));
            strings.any(|string| string.eq_ignore_ascii_case(name.as_bytes()))
        };
        let (name, file) = (renaming.names().find(has)?, script.path.file_name()?.display());
        Some(format!("`{name}` is also in {file}, which has no source"))
    })
}

fn whole_words<'a>(text: &'a [u8], word: &'a str) -> impl Iterator<Item = usize> {
    text.find_iter(word).filter(move |&at| {
        let is_apart = |neighbour: Option<&u8>| !neighbour.is_some_and(|&byte| is_word_byte(byte));
        // What follows an escape such as `\n` starts a word.
        let follows_escape = text[..at].iter().rev().nth(1) == Some(&b'\\');
        (is_apart(text[..at].last()) || follows_escape || word.starts_with(['$', '%']))
            && is_apart(text.get(at + word.len()))
    })
}

/// Whether a text ends in the start of a name, and goes on with `@` or is a pattern with `*`.
fn ends_in_stem(text: &[u8], name: &str, is_joined: bool) -> bool {
    let pattern = text.strip_suffix(b"*").filter(|_| name.starts_with('$'));
    let Some(text) = pattern.or(is_joined.then_some(text)) else { return false };
    let is_variable = name.starts_with(['$', '%']);
    let stem =
        &text[run_start(text, |it| is_word_byte(it) || is_variable && b"$%:".contains(&it))..];
    stem.len() >= MIN_STEM && stem.len() < name.len() && name.as_bytes().starts_with(stem)
}
