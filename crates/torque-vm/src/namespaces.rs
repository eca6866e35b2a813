//! Namespaces, packages, and the functions in them.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use crate::builtins::Builtin;
use crate::names::Symbol;
use crate::program::Function;

/// The most packages that can be active at once.
pub const MAX_ACTIVE_PACKAGES: usize = 512;

/// One function of one namespace and package. Defining it again keeps its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntryId(u32);

/// The result of a look-up, good for as long as the version and the namespace are the same.
#[derive(Clone, Copy, Debug)]
pub struct Binding {
    pub entry: EntryId,
    pub namespace: Symbol,
    pub version: u64,
}

#[derive(Clone)]
pub struct Entry {
    pub package: Symbol,
    pub namespace: Symbol,
    pub name: Symbol,
    pub body: Body,
}

pub enum Body {
    Script(Rc<Function>),
    Builtin(&'static Builtin),
    Empty,
}

/// Code remembers what its calls found, so a copy of the machine needs its own.
impl Clone for Body {
    fn clone(&self) -> Self {
        match self {
            Self::Script(function) => Self::Script(Rc::new(Function::clone(function))),
            Self::Builtin(builtin) => Self::Builtin(builtin),
            Self::Empty => Self::Empty,
        }
    }
}

#[derive(Clone, Default)]
pub struct Namespaces {
    entries: Vec<Entry>,
    /// The entries of every package for a namespace and a name.
    layers: HashMap<(Symbol, Symbol), Vec<EntryId>>,
    parents: HashMap<Symbol, Symbol>,
    packages: HashSet<Symbol>,
    active: Vec<Symbol>,
    version: u64,
}

impl Namespaces {
    #[inline]
    pub fn entry(&self, id: EntryId) -> &Entry {
        &self.entries[id.0 as usize]
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Changes whenever a look-up may give another result.
    #[inline]
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn define(&mut self, entry: Entry) {
        let layers = self.layers.entry((entry.namespace, entry.name)).or_default();
        match layers.iter().find(|id| self.entries[id.0 as usize].package == entry.package) {
            Some(id) => self.entries[id.0 as usize] = entry,
            None => {
                layers.push(EntryId(self.entries.len() as u32));
                self.packages.insert(entry.package);
                self.entries.push(entry);
                self.version += 1;
            }
        }
    }

    /// A namespace and those above it.
    pub fn chain(&self, namespace: Symbol) -> impl Iterator<Item = Symbol> {
        std::iter::successors(Some(namespace), |below| self.parents.get(below).copied())
    }

    /// Gives a namespace its parent. It fails if there is another, or if that would make a ring.
    pub fn link(&mut self, child: Symbol, parent: Symbol) -> bool {
        if let Some(&existing) = self.parents.get(&child) {
            return existing == parent;
        }
        let is_ring = self.chain(parent).any(|above| above == child);
        if !is_ring {
            self.parents.insert(child, parent);
            self.version += 1;
        }
        !is_ring
    }

    pub fn find(&self, namespace: Symbol, name: Symbol) -> Option<EntryId> {
        self.chain(namespace).find_map(|namespace| self.topmost(namespace, name, usize::MAX))
    }

    /// What `Parent::name()` reaches from inside `caller`.
    pub fn find_above(&self, caller: EntryId, name: Symbol) -> Option<EntryId> {
        let &Entry { package, namespace, .. } = self.entry(caller);
        self.topmost(namespace, name, self.height(package)?)
            .or_else(|| self.find(*self.parents.get(&namespace)?, name))
    }

    fn topmost(&self, namespace: Symbol, name: Symbol, below: usize) -> Option<EntryId> {
        let layers = self.layers.get(&(namespace, name))?.iter();
        let active = layers.filter_map(|&id| Some((self.height(self.entry(id).package)?, id)));
        active
            .filter(|&(height, _)| height < below)
            .max_by_key(|&(height, _)| height)
            .map(|(_, id)| id)
    }

    /// How far above the functions of no package an active package lies.
    fn height(&self, package: Symbol) -> Option<usize> {
        match package {
            Symbol::NONE => Some(0),
            _ => Some(self.active.iter().position(|&active| active == package)? + 1),
        }
    }

    pub fn is_package(&self, name: Symbol) -> bool {
        name != Symbol::NONE && self.packages.contains(&name)
    }

    /// Activates a package; it fails if too many are active.
    pub fn activate(&mut self, package: Symbol) -> bool {
        let has_room = self.active.len() < MAX_ACTIVE_PACKAGES;
        if has_room && self.height(package).is_none() {
            self.active.push(package);
            self.version += 1;
        }
        has_room
    }

    /// Deactivates a package, and all those activated after it.
    pub fn deactivate(&mut self, package: Symbol) {
        if let Some(height @ 1..) = self.height(package) {
            self.active.truncate(height - 1);
            self.version += 1;
        }
    }
}
