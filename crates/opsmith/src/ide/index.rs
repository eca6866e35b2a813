//! What is known of one script and the files that it includes, in terms that fit any language.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use opsmith_base::{SourceFile, Span};

use super::text::excerpt;

/// What a token is, or what a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    /// A word of the grammar, or a directive.
    Keyword,
    /// A comment.
    Comment,
    /// Text in quotes.
    String,
    /// A number, scaled or not.
    Number,
    /// An operator or any other sign.
    Operator,
    /// A name that stands for nothing known.
    Name,
    /// A function.
    Function,
    /// A function of a TorqueScript namespace.
    Method,
    /// A parameter of a function or macro.
    Parameter,
    /// A variable of one function.
    Local,
    /// A variable that functions share.
    Global,
    /// A value that belongs to an object.
    Field,
    /// A named number.
    Constant,
    /// What BOS reads with `get` and writes with `set`.
    Port,
    /// A macro.
    Macro,
    /// A piece of a unit's model.
    Piece,
    /// The target of a `goto`.
    Label,
    /// An object, a datablock or a namespace.
    Object,
    /// The type of an object.
    Class,
    /// A TorqueScript package.
    Package,
    /// An event, or a function that the engine calls.
    Event,
    /// A BMCL context.
    State,
}

impl Kind {
    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A token. A name has [`Kind::Name`] here; only an index knows more.
#[derive(Clone, Copy)]
pub(super) struct Token {
    pub span: Span,
    pub kind: Kind,
}

/// Bytes in one of [`Index::files`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Spot {
    pub file: u32,
    pub span: Span,
}

impl Spot {
    /// Bytes in the script's own file.
    pub fn own(span: Span) -> Self {
        Self { file: 0, span }
    }

    /// Whether a cursor is in it, or at either end.
    pub fn touches(self, file: u32, offset: u32) -> bool {
        self.file == file && (self.span.start..=self.span.end).contains(&offset)
    }
}

/// An index into [`Index::entities`].
pub(super) type EntityId = u32;

/// Where a name has its meaning.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    Within(Spot),
    /// The script and all that it includes.
    Script,
    /// Every script of the mod, in any letter case.
    Mod,
}

/// A thing with a name.
pub(super) struct Entity {
    pub name: Box<str>,
    pub kind: Kind,
    pub reach: Reach,
    /// The first of its [`Index::declarations`].
    pub declaration: Option<u32>,
}

impl Entity {
    /// Whether a whole mod knows this by a kind and name.
    pub fn is_shared_as(&self, kind: Kind, name: &str) -> bool {
        self.kind == kind && self.reach == Reach::Mod && self.name.eq_ignore_ascii_case(name)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Declares,
    Uses,
    /// Calls it on an object, which is the first argument.
    Dispatches,
    /// Calls the function that the one around it overrides.
    Inherits,
    /// A macro that is used here puts the name together.
    Generates,
}

/// A place where an entity is named.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Mention {
    pub spot: Spot,
    pub role: Role,
    pub entity: EntityId,
    /// The namespace that a method or field is known to belong to here.
    pub owner: Option<EntityId>,
}

impl Mention {
    pub fn new(spot: Spot, role: Role, entity: EntityId) -> Self {
        Self { spot, role, entity, owner: None }
    }
}

/// A declaration that is worth showing.
pub(super) struct Declaration {
    pub mention: Mention,
    /// What to show before the head, such as `piece `.
    pub keyword: &'static str,
    /// The source that sums it up.
    pub head: Span,
    /// All of it.
    pub extent: Span,
}

/// A literal whose value is not what it spells.
pub(super) struct Literal {
    pub spot: Spot,
    pub value: i64,
    pub meaning: Arc<str>,
}

/// A word that the language or the engine gives a meaning.
#[derive(Clone)]
pub(super) struct Word {
    pub name: String,
    pub kind: Kind,
    pub usage: String,
    pub description: String,
    pub snippet: Option<String>,
}

impl Word {
    pub fn new(name: &str, kind: Kind, usage: impl Into<String>, description: &str) -> Self {
        let (name, description) = (name.to_owned(), description.to_owned());
        Self { name, kind, usage: usage.into(), description, snippet: None }
    }

    /// The keywords of a table whose lines are `usage | description`. A usage starts with its
    /// keyword, and marks what is to be filled in as a snippet does.
    pub fn keywords(table: &str) -> impl Iterator<Item = Self> {
        rows(table).map(|(form, description)| {
            let name = form.split([' ', '(', ';', ':']).next().unwrap_or(form);
            let mut parts = form.split("${");
            let mut usage = parts.next().unwrap_or_default().to_owned();
            usage.extend(parts.map(|part| part.replacen('}', "", 1)));
            let snippet = form.replace("{ }", "{\n\t${}\n}");
            Self { snippet: Some(snippet), ..Self::new(name, Kind::Keyword, usage, description) }
        })
    }
}

/// Puts words into the order in which an index looks them up.
pub(super) fn vocabulary(words: impl Iterator<Item = Word>) -> Arc<[Word]> {
    let mut words: Vec<_> = words.collect();
    words.sort_by(|one, other| folded(&one.name).cmp(folded(&other.name)));
    words.into()
}

fn folded(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().map(|byte| byte.to_ascii_lowercase())
}

/// The lines of a table, each cut in two at its ` | `.
pub(super) fn rows(table: &str) -> impl Iterator<Item = (&str, &str)> {
    table.lines().filter_map(|line| line.split_once(" | "))
}

/// One script, with its includes.
#[derive(Default)]
pub(super) struct Index {
    /// The script comes first.
    pub files: Vec<Arc<SourceFile>>,
    /// The path of each file, with no `..` in it.
    pub paths: Vec<PathBuf>,
    /// Whether it asks for other files, found or not.
    pub has_includes: bool,
    pub entities: Vec<Entity>,
    /// In order of place. The body of a macro may name several entities at one place.
    pub mentions: Vec<Mention>,
    pub declarations: Vec<Declaration>,
    /// The names of other files.
    pub links: Vec<Spot>,
    pub literals: Vec<Literal>,
    /// Made by [`vocabulary`].
    pub words: Arc<[Word]>,
}

impl Index {
    pub fn file_at(&self, path: &Path) -> Option<u32> {
        self.paths.iter().position(|known| known == path).map(|file| file as u32)
    }

    pub fn number_of(&self, source: &Arc<SourceFile>) -> Option<u32> {
        self.files.iter().position(|known| Arc::ptr_eq(known, source)).map(|file| file as u32)
    }

    pub fn text(&self, spot: Spot) -> &[u8] {
        &self.files[spot.file as usize].text()[spot.span.range()]
    }

    pub fn entity(&self, id: EntityId) -> &Entity {
        &self.entities[id as usize]
    }

    /// The name of the namespace that a mention belongs to.
    pub fn owner(&self, mention: &Mention) -> Option<&str> {
        mention.owner.map(|owner| &*self.entity(owner).name)
    }

    /// The mentions that start at or after a place.
    pub fn mentions_from(&self, file: u32, offset: u32) -> &[Mention] {
        let is_before = |it: &Mention| (it.spot.file, it.spot.span.start) < (file, offset);
        &self.mentions[self.mentions.partition_point(is_before)..]
    }

    /// Every mention at exactly this place.
    pub fn mentions_at(&self, spot: Spot) -> impl Iterator<Item = &Mention> {
        self.mentions_from(spot.file, spot.span.start).iter().take_while(move |it| it.spot == spot)
    }

    /// The name under a cursor.
    pub fn mention_under(&self, file: u32, offset: u32) -> Option<Mention> {
        let after = self.mentions_from(file, offset.saturating_add(1)).len();
        let last = self.mentions[..self.mentions.len() - after].last()?;
        self.mentions_at(last.spot).next().copied().filter(|it| it.spot.touches(file, offset))
    }

    /// The innermost declaration that holds a place, of those that pass a test.
    pub fn declaration_around(
        &self,
        spot: Spot,
        is_wanted: impl Fn(&Entity) -> bool,
    ) -> Option<&Declaration> {
        self.declarations.iter().rfind(|it| {
            Spot { span: it.extent, ..it.mention.spot }.touches(spot.file, spot.span.start)
                && is_wanted(self.entity(it.mention.entity))
        })
    }

    /// A declaration on one line.
    pub fn usage(&self, declaration: &Declaration) -> String {
        let head = self.text(Spot { span: declaration.head, ..declaration.mention.spot });
        declaration.keyword.to_owned() + &excerpt(head)
    }

    /// The built-in word of a kind and name, in any letter case.
    pub fn word(&self, kind: Kind, name: &str) -> Option<&Word> {
        let first = self.words.partition_point(|word| folded(&word.name).lt(folded(name)));
        let mut named =
            self.words[first..].iter().take_while(|it| it.name.eq_ignore_ascii_case(name));
        named.find(|word| word.kind == kind)
    }
}
