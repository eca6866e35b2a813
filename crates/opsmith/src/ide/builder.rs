//! How a language fills an index.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use opsmith_base::{SourceFile, Span};

use super::index::{Declaration, Entity, EntityId, Index, Kind, Mention, Reach, Role, Spot, Word};
use super::text::decode;
use crate::project::normal;

/// An index that is being made, with its entities by name.
pub(super) struct Builder {
    pub index: Index,
    /// Whether names of a kind ignore letter case.
    folds_case: fn(Kind) -> bool,
    named: HashMap<Box<[u8]>, EntityId>,
    key: Vec<u8>,
}

/// What tells one entity from all others.
#[derive(Clone, Copy)]
pub(super) struct Key<'a> {
    pub kind: Kind,
    /// Any number that is the same for the whole of one scope; 0 outside all.
    pub scope: u32,
    pub name: &'a [u8],
}

impl<'a> Key<'a> {
    pub fn outermost(kind: Kind, name: &'a [u8]) -> Self {
        Self { kind, scope: 0, name }
    }
}

impl Builder {
    pub fn new(source: &Arc<SourceFile>, folds_case: fn(Kind) -> bool) -> Self {
        let (index, named, key) = Default::default();
        let mut builder = Self { index, folds_case, named, key };
        builder.add_file(source);
        builder
    }

    /// The number of a file, which is added if it is new.
    pub fn add_file(&mut self, source: &Arc<SourceFile>) -> u32 {
        let path = normal(Path::new(source.name()));
        self.index.file_at(&path).unwrap_or_else(|| {
            self.index.files.push(Arc::clone(source));
            self.index.paths.push(path);
            self.index.files.len() as u32 - 1
        })
    }

    /// The entity of a key, if there is one by now. A parameter counts as a local.
    pub fn find(&mut self, Key { kind, scope, name }: Key) -> Option<EntityId> {
        self.key.clear();
        self.key.extend_from_slice(name);
        if (self.folds_case)(kind) {
            self.key.make_ascii_lowercase();
        }
        self.key.extend(scope.to_le_bytes());
        self.key.push(if kind == Kind::Parameter { Kind::Local } else { kind } as u8);
        self.named.get(&self.key[..]).copied()
    }

    /// The entity of a key, which is added if it is new.
    pub fn entity(&mut self, key: Key, reach: Reach) -> EntityId {
        self.find(key).unwrap_or_else(|| {
            let (id, name) = (self.index.entities.len() as EntityId, decode(key.name).into());
            self.index.entities.push(Entity { name, kind: key.kind, reach, declaration: None });
            self.named.insert(self.key[..].into(), id);
            id
        })
    }

    pub fn mention(&mut self, spot: Spot, role: Role, entity: EntityId) {
        self.index.mentions.push(Mention::new(spot, role, entity));
    }

    /// Adds a declaration with its mention. It shows as just its name until the caller says more.
    pub fn declare(&mut self, mention: Mention) -> &mut Declaration {
        let (number, span) = (self.index.declarations.len(), mention.spot.span);
        self.index.entities[mention.entity as usize].declaration.get_or_insert(number as u32);
        self.index.mentions.push(mention);
        self.index.declarations.push(Declaration {
            mention,
            keyword: "",
            head: span,
            extent: span,
        });
        &mut self.index.declarations[number]
    }

    pub fn finish(mut self, words: Arc<[Word]>) -> Index {
        self.index.mentions.sort();
        self.index.mentions.dedup();
        self.index.mentions.shrink_to_fit();
        Index { words, ..self.index }
    }
}

impl Declaration {
    /// Says what sums it up, and how far it goes.
    pub fn spread(&mut self, head: Span, extent: Span) {
        (self.head, self.extent) = (head, extent);
    }
}
