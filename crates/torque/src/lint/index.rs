//! The facts of many scripts, joined so that they can be looked up.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::facts::{Definition, FILE_SCOPE, Facts, Key};
use crate::Target;
use crate::paths::game_path;
use crate::target::Syntax;

/// A script of an [`Index`].
#[derive(Clone, Debug)]
pub struct Member {
    /// Its path as `exec` names it, in lower case.
    pub game_path: String,
    /// What messages call it.
    pub name: String,
    /// Whether it lies beneath the mod.
    pub is_beneath: bool,
    /// What it holds.
    pub facts: Arc<Facts>,
}

/// The [game path](Member::game_path) that `exec` loads for a name in the script `from`. After
/// Tribes 2, `./` is that script's folder, and `~/` the first folder of its path.
pub fn loaded_path(from: &str, written: &[u8], target: &Target) -> Option<String> {
    let (folder, rest) = match written {
        _ if target.syntax == Syntax::Tribes => (None, written),
        [b'.', b'/', rest @ ..] => (from.rsplit_once('/'), rest),
        [b'~', b'/', rest @ ..] => (from.split_once('/'), rest),
        _ => (None, written),
    };
    let folder = folder.map_or([&b""[..]; 2], |(folder, _)| [folder.as_bytes(), b"/"]);
    Some(game_path(&[folder[0], folder[1], rest].concat())?.to_ascii_lowercase())
}

/// A member, and the position of something in one of its lists of facts.
type Entry = (usize, usize);

/// A member, and the number of one of its blocks.
type Site = (usize, u32);

/// The scripts of a mod.
#[derive(Debug, Default)]
pub struct Index {
    members: Vec<Member>,
    by_path: HashMap<String, usize>,
    // Each of these is in the order of its keys.
    definitions: Vec<Entry>,
    links: Vec<Entry>,
    mentions: Vec<Entry>,
    /// The places that load each game path.
    loaders: HashMap<String, Vec<Site>>,
}

impl Index {
    /// Joins the facts of some scripts.
    pub fn new(members: Vec<Member>, target: &Target) -> Self {
        let mut index = Self { members, ..Self::default() };
        for (position, member) in index.members.iter().enumerate() {
            index.by_path.insert(member.game_path.clone(), position);
            for load in &member.facts.loads {
                if let Some(path) = loaded_path(&member.game_path, &load.written, target) {
                    index.loaders.entry(path).or_default().push((position, load.block));
                }
            }
        }
        index.definitions = index.sorted::<Definition>();
        index.links = index.sorted::<[Key; 2]>();
        index.mentions = index.sorted::<Key>();
        index
    }

    fn sorted<T: Fact>(&self) -> Vec<Entry> {
        let lists = self.members.iter().map(|member| T::list(&member.facts)).enumerate();
        let mut entries: Vec<(&[Key], Entry)> = lists
            .flat_map(|(member, list)| {
                list.iter().enumerate().map(move |(at, fact)| (fact.keys(), (member, at)))
            })
            .collect();
        entries.sort_unstable();
        entries.into_iter().map(|(_, entry)| entry).collect()
    }

    /// The facts whose keys start with `prefix`, each with its member.
    fn find<T: Fact>(&self, prefix: &[Key]) -> impl Iterator<Item = (usize, &T)> + use<'_, T> {
        let fact = |&(member, at): &Entry| (member, &T::list(&self.members[member].facts)[at]);
        let order = |entry: &Entry| fact(entry).1.keys()[..prefix.len()].cmp(prefix);
        let entries = T::entries(self);
        let entries = &entries[entries.partition_point(|entry| order(entry).is_lt())..];
        entries[..entries.partition_point(|entry| order(entry).is_eq())].iter().map(fact)
    }
}

/// A kind of fact that is looked up by names.
pub(super) trait Fact: Sized + 'static {
    fn list(facts: &Facts) -> &[Self];
    fn entries(index: &Index) -> &[Entry];
    fn keys(&self) -> &[Key];
}

impl Fact for Definition {
    fn list(facts: &Facts) -> &[Self] {
        &facts.definitions
    }

    fn entries(index: &Index) -> &[Entry] {
        &index.definitions
    }

    fn keys(&self) -> &[Key] {
        &self.keys
    }
}

/// A link between namespaces.
impl Fact for [Key; 2] {
    fn list(facts: &Facts) -> &[Self] {
        &facts.links
    }

    fn entries(index: &Index) -> &[Entry] {
        &index.links
    }

    fn keys(&self) -> &[Key] {
        self
    }
}

/// A mention of a file.
impl Fact for Key {
    fn list(facts: &Facts) -> &[Self] {
        &facts.mentions
    }

    fn entries(index: &Index) -> &[Entry] {
        &index.mentions
    }

    fn keys(&self) -> &[Key] {
        std::slice::from_ref(self)
    }
}

/// The index of the linted file alone, over that of its mod, whose copy of it may be out of date.
#[derive(Clone, Copy)]
pub(super) struct Both<'a> {
    own: &'a Index,
    all: &'a Index,
    /// The linted file's position in `all`, or the one after the last.
    position: usize,
}

impl<'a> Both<'a> {
    pub fn new(own: &'a Index, all: &'a Index) -> Self {
        let position = all.by_path.get(&own.members[0].game_path).copied();
        Self { own, all, position: position.unwrap_or(all.members.len()) }
    }

    /// The facts of any script whose keys start with `prefix`.
    pub fn find<T: Fact>(self, prefix: &[Key]) -> impl Iterator<Item = &'a T> + use<'a, T> {
        let own = self.own.find(prefix).map(|(_, fact)| fact);
        own.chain(self.elsewhere(prefix).map(|(_, fact)| fact))
    }

    /// Those of them that are in other scripts, each with its script.
    pub fn elsewhere<T: Fact>(
        self,
        prefix: &[Key],
    ) -> impl Iterator<Item = (&'a Member, &'a T)> + use<'a, T> {
        let others = self.all.find(prefix).filter(move |&(member, _)| member != self.position);
        others.map(move |(member, fact)| (&self.all.members[member], fact))
    }

    /// Whether some run of the game that loads one of this file and `other` loads both.
    pub fn is_loaded_with(self, other: &Member) -> bool {
        let pair = [self.position, self.all.by_path[&other.game_path]];
        let implies = |first: usize, second: usize| {
            let sure = self.sites_above(first, true);
            // A file that nothing loads may be an old copy, whose functions never run.
            let is_loose = sure.len() == 1;
            !sure.is_disjoint(&self.sites_above(second, is_loose))
        };
        implies(pair[0], pair[1]) || implies(pair[1], pair[0])
    }

    /// The blocks from which a script can be loaded, directly or not; if `surely`, only those that
    /// always load it.
    fn sites_above(self, member: usize, surely: bool) -> HashSet<Site> {
        let mut sites = HashSet::from_iter([(member, FILE_SCOPE)]);
        let mut waiting = vec![member];
        while let Some(member) = waiting.pop() {
            let path = &self.all.members.get(member).unwrap_or(&self.own.members[0]).game_path;
            let loaders = |index: &'a Index| index.loaders.get(path).into_iter().flatten();
            let own = loaders(self.own).map(|&(_, block)| (self.position, block));
            let others = loaders(self.all).copied().filter(|&(it, _)| it != self.position);
            for (loader, block) in own.chain(others) {
                if (block == FILE_SCOPE || !surely) && sites.insert((loader, FILE_SCOPE)) {
                    waiting.push(loader);
                }
                sites.insert((loader, block));
            }
        }
        sites
    }
}
