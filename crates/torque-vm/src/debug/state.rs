//! Objects, globals and events, as a debugger shows them.

use bstr::BString;

use crate::Machine;
use crate::names::Symbol;
use crate::value::Value;

/// The id of the group that holds, at some depth, every object that is in a group.
pub const ROOT_GROUP: u32 = crate::objects::ROOT_GROUP;

/// What an object is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ObjectSummary {
    /// Its name; empty for none.
    pub name: BString,
    /// Its class.
    pub class: BString,
    /// The id of its group.
    pub group: Option<u32>,
    /// How many fields are set.
    pub fields: usize,
    /// How many objects it holds.
    pub members: usize,
}

/// A call that `schedule` has put off.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PendingEvent {
    /// What `schedule` gave.
    pub id: u32,
    /// When it is due, in milliseconds.
    pub time: u64,
    /// For a method, the id of its object.
    pub object: Option<u32>,
    /// The function or method.
    pub name: BString,
    /// The arguments, without a method's object.
    pub arguments: Vec<BString>,
}

impl Machine {
    /// The object with an id.
    pub fn object(&self, id: u32) -> Option<ObjectSummary> {
        self.objects.get(id).map(|object| ObjectSummary {
            name: self.names.text(object.name).to_owned(),
            class: self.names.text(object.class.name).to_owned(),
            group: object.group,
            fields: object.fields.len(),
            members: object.members.len(),
        })
    }

    /// The ids of the objects in a set or group, in its order.
    pub fn members(&self, id: u32) -> impl DoubleEndedIterator<Item = u32> {
        self.objects.get(id).into_iter().flat_map(|object| &object.members).copied()
    }

    /// Every object but the [root](ROOT_GROUP), in order of its id.
    pub fn objects(&self) -> impl Iterator<Item = (u32, ObjectSummary)> {
        (0..self.objects.next_id()).filter_map(|id| Some((id, self.object(id)?)))
    }

    /// The name and text of an object's fields, in order of their names.
    pub fn fields(&self, id: u32) -> Vec<(BString, BString)> {
        let fields = self.objects.get(id).into_iter().flat_map(|object| &object.fields);
        sorted_by_name(self, fields.map(|(&name, value)| (name, value)))
    }

    /// The events that have still to run, soonest first.
    pub fn scheduled(&self) -> impl Iterator<Item = PendingEvent> {
        let alive = self.events.in_order();
        let alive = alive.filter(|(.., event)| self.objects.get(event.owner).is_some());
        alive.map(|(id, time, event)| {
            let arguments = event.arguments.iter().skip(event.is_method.into());
            PendingEvent {
                id,
                time,
                object: event.is_method.then_some(event.owner),
                name: self.names.text(event.name).to_owned(),
                arguments: arguments.map(Value::to_bstring).collect(),
            }
        })
    }
}

pub(crate) fn sorted_by_name<'a>(
    machine: &Machine,
    values: impl Iterator<Item = (Symbol, &'a Value)>,
) -> Vec<(BString, BString)> {
    let mut texts: Vec<_> = values
        .map(|(name, value)| (machine.names.text(name).to_owned(), value.to_bstring()))
        .collect();
    texts.sort_by_cached_key(|(name, _)| name.to_ascii_lowercase());
    texts
}
