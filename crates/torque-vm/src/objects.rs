//! Objects, their names, and the sets and groups that hold them.

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::files::OpenFile;
use crate::names::{Names, Symbol};
use crate::number::to_integer;
use crate::value::Value;

pub type ObjectId = u32;

/// The root group, whose id prints as -1.
pub const ROOT_GROUP: ObjectId = u32::MAX;
pub const FIRST_DATABLOCK: ObjectId = 3;
pub const FIRST_DYNAMIC: ObjectId = 1027;

/// What an object's class does beyond holding fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Plain,
    /// Its `class` and `superClass` fields are namespaces.
    Script,
    Set,
    Group,
    Datablock,
    /// A datablock whose name and `className` field are namespaces.
    GameDatablock,
    /// An object whose name is a namespace.
    Named,
    /// A group whose name is a namespace.
    NamedGroup,
    /// An object of the game's world, whose datablock hears of its coming and going.
    GameObject,
}

impl Kind {
    pub fn is_group(self) -> bool {
        matches!(self, Self::Group | Self::NamedGroup)
    }

    pub fn is_set(self) -> bool {
        self == Self::Set || self.is_group()
    }

    pub fn is_datablock(self) -> bool {
        matches!(self, Self::Datablock | Self::GameDatablock)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Class {
    pub name: Symbol,
    pub kind: Kind,
    /// Whether it is a class of the game, which the machine only stands in for.
    pub is_stand_in: bool,
}

#[derive(Clone, Debug)]
pub struct Object {
    pub class: Class,
    pub name: Symbol,
    /// Where the search for its methods starts.
    pub namespace: Symbol,
    pub fields: HashMap<Symbol, Value>,
    pub group: Option<ObjectId>,
    /// The sets, other than its group, that hold it.
    sets: Vec<ObjectId>,
    pub members: IndexSet<ObjectId, RandomState>,
    pub file: Option<Box<OpenFile>>,
    /// Whether a `datablock` statement made it.
    pub is_declared: bool,
    /// Set once its deletion has begun.
    pub is_going: bool,
}

impl Object {
    pub fn new(class: Class, name: Symbol) -> Box<Self> {
        Box::new(Self {
            class,
            name,
            namespace: class.name,
            fields: HashMap::default(),
            group: None,
            sets: Vec::new(),
            members: IndexSet::default(),
            file: None,
            is_declared: false,
            is_going: false,
        })
    }

    #[inline]
    pub fn set_field(&mut self, name: Symbol, value: Value) {
        match self.fields.get_mut(&name) {
            _ if value.is_empty() => drop(self.fields.remove(&name)),
            Some(field) => *field = value,
            None => drop(self.fields.insert(name, value)),
        }
    }

    pub fn memory(&self) -> usize {
        let fields: usize = self.fields.values().map(|value| value.memory() + 16).sum();
        let file = self.file.as_ref().map_or(0, |file| file.memory());
        size_of::<Self>() + fields + self.members.len() * 32 + file
    }
}

#[derive(Clone, Debug, Default)]
pub struct Objects {
    /// By id plus one, which puts the root group first.
    table: Vec<Option<Box<Object>>>,
    /// The holders of each name, oldest first.
    holders: HashMap<Symbol, Vec<ObjectId>>,
}

impl Objects {
    #[inline]
    pub fn get(&self, id: ObjectId) -> Option<&Object> {
        self.table.get(id.wrapping_add(1) as usize)?.as_deref()
    }

    #[inline]
    pub fn get_mut(&mut self, id: ObjectId) -> Option<&mut Object> {
        self.table.get_mut(id.wrapping_add(1) as usize)?.as_deref_mut()
    }

    /// The id of the object that a value denotes: an id, a name, or a path through sets.
    #[inline(always)]
    pub fn find(&self, value: &Value, names: &Names) -> Option<ObjectId> {
        match value.as_integer() {
            Some(id @ 0..) => self.get(id as u32).map(|_| id as u32),
            _ => self.find_path(value, names),
        }
    }

    #[inline(never)]
    fn find_path(&self, path: &Value, names: &Names) -> Option<ObjectId> {
        let path = path.bytes();
        let mut parts = path.split(|&byte| byte == b'/');
        let first = parts.next()?;
        let start = match path.first()? {
            b'/' => ROOT_GROUP,
            b'0'..=b'9' => to_integer(first) as u32,
            _ => self.named(names.find(first)?)?,
        };
        self.get(start)?;
        parts.try_fold(start, |set, part| self.member_named(set, names.find(part)?))
    }

    /// The newest holder of a name.
    pub fn named(&self, name: Symbol) -> Option<ObjectId> {
        self.holders.get(&name)?.last().copied()
    }

    /// A group finds its newest member of a name, and any other set its first.
    pub fn member_named(&self, set: ObjectId, name: Symbol) -> Option<ObjectId> {
        let set = self.get(set)?;
        let holders = self.holders.get(&name)?.iter().copied();
        let mut members = holders.filter(|id| set.members.contains(id));
        match set.class.kind.is_group() {
            true => members.next_back(),
            false => members.min_by_key(|id| set.members.get_index_of(id)),
        }
    }

    /// The id that the next object, other than a datablock, will get.
    pub fn next_id(&self) -> ObjectId {
        FIRST_DYNAMIC.max(self.table.len().saturating_sub(1) as u32)
    }

    pub fn register(&mut self, id: ObjectId, mut object: Box<Object>) {
        let (index, name) = (id.wrapping_add(1) as usize, object.name);
        if self.table.len() <= index {
            self.table.resize_with(index + 1, || None);
        }
        object.name = Symbol::NONE;
        self.table[index] = Some(object);
        self.rename(id, name);
    }

    pub fn rename(&mut self, id: ObjectId, name: Symbol) {
        let Some(object) = self.get_mut(id) else { return };
        let old = std::mem::replace(&mut object.name, name);
        if old != Symbol::NONE
            && let Some(holders) = self.holders.get_mut(&old)
            && let Some(index) = holders.iter().rposition(|&holder| holder == id)
        {
            holders.remove(index);
        }
        if name != Symbol::NONE {
            self.holders.entry(name).or_default().push(id);
        }
    }

    /// Adds an object to a set. Joining a group takes it out of its old one.
    pub fn add(&mut self, set: ObjectId, id: ObjectId) {
        let Some(holder) = self.get_mut(set) else { return };
        let (is_group, is_new) = (holder.class.kind.is_group(), holder.members.insert(id));
        let Some(object) = self.get_mut(id).filter(|_| is_new) else { return };
        if !is_group {
            object.sets.push(set);
        } else if let Some(old) = object.group.replace(set).and_then(|old| self.get_mut(old)) {
            old.members.swap_remove(&id);
        }
    }

    /// Takes an object out of a set, whose last member moves into its place.
    pub fn remove(&mut self, set: ObjectId, id: ObjectId) -> bool {
        let was_member = self.get_mut(set).is_some_and(|set| set.members.swap_remove(&id));
        if let Some(object) = self.get_mut(id).filter(|_| was_member) {
            object.group.take_if(|group| *group == set);
            object.sets.retain(|&holder| holder != set);
        }
        was_member
    }

    /// Forgets an object, and takes it out of everything that knows it.
    pub fn unregister(&mut self, id: ObjectId) {
        self.rename(id, Symbol::NONE);
        let slot = self.table.get_mut(id.wrapping_add(1) as usize);
        let Some(object) = slot.and_then(Option::take) else { return };
        for &set in object.sets.iter().chain(&object.group) {
            self.remove(set, id);
        }
        for &member in &object.members {
            if let Some(member) = self.get_mut(member) {
                member.group.take_if(|group| *group == id);
                member.sets.retain(|&holder| holder != id);
            }
        }
    }

    pub fn memory(&self) -> usize {
        let objects: usize = self.table.iter().flatten().map(|object| object.memory()).sum();
        objects + self.table.len() * size_of::<usize>()
    }
}
