//! From a name to its declarations and its uses.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;
use opsmith_base::{SourceFile, Span};

use super::index::{Declaration, Entity, EntityId, Index, Kind, Mention, Reach, Role, Spot, Token};
use super::text::{is_word_byte, run_start};
use super::workspace::{View, Workspace};

/// A place in a file, which may be closed.
#[derive(Clone, Debug)]
pub struct Location {
    /// The file; its name is its path.
    pub file: Arc<SourceFile>,
    /// The bytes in it.
    pub span: Span,
}

/// A mention, with the index that it belongs to.
#[derive(Clone, Copy)]
pub(super) struct Found<'a> {
    pub index: &'a Index,
    pub mention: &'a Mention,
}

impl<'a> Found<'a> {
    pub fn entity(self) -> &'a Entity {
        self.index.entity(self.mention.entity)
    }

    pub fn path(self) -> &'a Path {
        &self.index.paths[self.mention.spot.file as usize]
    }

    pub fn source(self) -> &'a Arc<SourceFile> {
        &self.index.files[self.mention.spot.file as usize]
    }

    pub fn location(self) -> Location {
        Location { file: Arc::clone(self.source()), span: self.mention.spot.span }
    }

    pub fn declaration(self) -> Option<&'a Declaration> {
        self.index.declarations.iter().find(|it| it.mention == *self.mention)
    }

    /// Its namespace, in lower case.
    fn owner(self) -> Option<String> {
        self.index.owner(self.mention).map(str::to_ascii_lowercase)
    }

    fn is_declaration(&self) -> bool {
        self.mention.role == Role::Declares
    }
}

/// The name under a cursor, with the scripts that may know it too.
pub(super) struct Subject {
    pub view: View,
    pub mention: Mention,
    /// The view's own index comes first.
    pub indexes: Vec<Arc<Index>>,
}

impl Subject {
    pub fn found(&self) -> Found<'_> {
        Found { index: &self.view.index, mention: &self.mention }
    }

    /// What it is in another index: the same name if a mod shares it, or else whatever is named
    /// where it is declared or was pointed at.
    pub fn entities_in(&self, other: &Index) -> Vec<EntityId> {
        let (own, entity) = (&self.view.index, self.found().entity());
        if entity.reach == Reach::Mod {
            let found =
                other.entities.iter().position(|it| it.is_shared_as(entity.kind, &entity.name));
            return found.map(|id| id as EntityId).into_iter().collect();
        }
        let declarations = own.declarations.iter().map(|it| &it.mention);
        let anchors = declarations.filter(|it| it.entity == self.mention.entity);
        let spots = anchors.chain([&self.mention]).filter_map(|Mention { spot, .. }| {
            Some(Spot { file: other.file_at(&own.paths[spot.file as usize])?, ..*spot })
        });
        let mut entities: Vec<_> = (spots.flat_map(|spot| other.mentions_at(spot)))
            .map(|mention| mention.entity)
            .filter(|&id| other.entity(id).name.eq_ignore_ascii_case(&entity.name))
            .collect();
        entities.sort_unstable();
        entities.dedup();
        entities
    }

    /// Every place that names it, once each.
    pub fn mentions(&self) -> Vec<Found<'_>> {
        let mut seen = HashSet::default();
        let mut all = Vec::new();
        for index in &self.indexes {
            let entities = self.entities_in(index);
            let mentions = if entities.is_empty() { &[] } else { &index.mentions[..] };
            let named = mentions.iter().filter(|it| entities.binary_search(&it.entity).is_ok());
            let found = named.map(|mention| Found { index, mention });
            all.extend(found.filter(|it| seen.insert((it.path(), it.mention.spot.span))));
        }
        all
    }

    /// The declarations that it may mean: those of its own namespace, or if there are none, all.
    pub fn declarations(&self) -> Vec<Found<'_>> {
        let mut declarations = self.mentions();
        declarations.retain(Found::is_declaration);
        if self.mention.role == Role::Inherits {
            let is_function = |it: &Entity| matches!(it.kind, Kind::Function | Kind::Method);
            let around = self.view.index.declaration_around(self.mention.spot, is_function);
            let own = (self.found().path(), around.map(|it| it.mention.spot.span));
            declarations.retain(|it| (it.path(), Some(it.mention.spot.span)) != own);
        }
        let owner = self.found().owner();
        if owner.is_some() && declarations.iter().any(|it| it.owner() == owner) {
            declarations.retain(|it| it.owner() == owner);
        }
        declarations
    }

    /// Its mentions, but for those that are known to mean the declaration of another namespace.
    fn references(&self) -> Vec<Found<'_>> {
        let mut mentions = self.mentions();
        let declaring: HashSet<_> =
            mentions.iter().filter(|it| it.is_declaration()).filter_map(|it| it.owner()).collect();
        if let Some(own) = self.found().owner().filter(|own| declaring.contains(own)) {
            let is_other = |owner: String| owner != own && declaring.contains(&owner);
            mentions.retain(|it| {
                it.mention.role == Role::Inherits || !it.owner().is_some_and(is_other)
            });
        }
        mentions
    }
}

/// How far to look for a name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Search {
    /// In its own script.
    Script,
    /// Wherever it may be declared.
    Declarations,
    /// Wherever it may be named.
    Mentions,
}

impl Workspace {
    /// Where the name under a cursor is declared, or the file that is named there.
    pub fn definitions(&mut self, path: &Path, offset: u32) -> Vec<Location> {
        if let Some(file) = self.linked_file(path, offset) {
            return vec![Location { file, span: Span::default() }];
        }
        match self.subject(path, offset, Search::Declarations) {
            Some(subject) => subject.declarations().into_iter().map(Found::location).collect(),
            None => self.declarations_of_quoted(path, offset).unwrap_or_default(),
        }
    }

    /// Where the name under a cursor is used, in any file.
    pub fn references(
        &mut self,
        path: &Path,
        offset: u32,
        with_declarations: bool,
    ) -> Vec<Location> {
        let subject = self.subject(path, offset, Search::Mentions);
        let all = subject.iter().flat_map(Subject::references);
        all.filter(|it| with_declarations || !it.is_declaration()).map(Found::location).collect()
    }

    /// Where the name under a cursor stands in its own document.
    pub fn occurrences(&mut self, path: &Path, offset: u32) -> Vec<Span> {
        let Some(subject) = self.subject(path, offset, Search::Script) else { return Vec::new() };
        let spots = subject.references().into_iter().map(|found| found.mention.spot);
        spots.filter(|spot| spot.file == subject.view.file).map(|spot| spot.span).collect()
    }

    pub(super) fn subject(&mut self, path: &Path, offset: u32, search: Search) -> Option<Subject> {
        let view = self.view(path)?;
        let mention = view.index.mention_under(view.file, offset)?;
        let is_in_header = |it: &Mention| it.entity == mention.entity && it.spot.file != 0;
        let looks_further = match search {
            Search::Script => false,
            _ if view.index.entity(mention.entity).reach == Reach::Mod => true,
            Search::Declarations => false,
            Search::Mentions => view.index.mentions.iter().any(is_in_header),
        };
        let indexes = if looks_further {
            self.whole_mod(&view, search == Search::Mentions)
        } else {
            vec![Arc::clone(&view.index)]
        };
        Some(Subject { view, mention, indexes })
    }

    /// A word in a string may name anything that a mod shares, as in `profile = "Plain"`.
    fn declarations_of_quoted(&mut self, path: &Path, offset: u32) -> Option<Vec<Location>> {
        let view = self.view(path).filter(|view| view.language.shares_names())?;
        let is_around =
            |it: &&Token| it.kind == Kind::String && it.span.range().contains(&(offset as usize));
        let string = view.tokens().iter().find(is_around)?.span;
        let (before, after) = view.text(string).split_at((offset - string.start) as usize);
        let end = after.iter().take_while(|&&byte| is_word_byte(byte)).count();
        let word = [&before[run_start(before, is_word_byte)..], &after[..end]].concat();
        let indexes = self.whole_mod(&view, false);
        let all = indexes.iter().flat_map(|index| {
            index.declarations.iter().map(move |it| Found { index, mention: &it.mention })
        });
        let named = all.filter(|it| it.entity().name.as_bytes().eq_ignore_ascii_case(&word));
        Some(named.map(Found::location).collect())
    }

    fn linked_file(&mut self, path: &Path, offset: u32) -> Option<Arc<SourceFile>> {
        let view = self.view(path)?;
        let &link = view.index.links.iter().find(|link| link.touches(view.file, offset))?;
        let job = self.project.open(&view.index.paths[0]).ok()?;
        let target = view.language.linked(&job, view.source(), view.index.text(link))?;
        Some(self.project.open(&target).ok()?.source())
    }
}
