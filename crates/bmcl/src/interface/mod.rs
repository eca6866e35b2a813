//! The engine interface: the object types, events, fields and routines that a game offers.

mod parse;

use std::sync::{Arc, LazyLock};

use opsmith_base::{Outcome, SourceFile};

/// The text of the built-in interface, as a start for a game's own.
pub const BUILTIN_TEXT: &str = include_str!("builtin.bmci");

/// The most parameters of a game's routine: one for each scratch register.
pub const MAX_PARAMETERS: usize = 4;

/// An index into [`Interface::events`], which is also the event's place in every table.
pub type EventId = u32;
/// An index into [`Interface::services`].
pub type ServiceId = u32;

/// The event `init`, in every interface.
pub const INIT: EventId = 0;
/// The routine `stop`, in every interface.
pub const STOP: ServiceId = 0;
/// The field `energy`, in every interface.
pub const ENERGY: u32 = 0;

/// What scripts may ask of a game.
#[derive(Clone, Debug, Default)]
pub struct Interface {
    /// The names of the object types.
    pub types: Vec<String>,
    /// The events in table order, each with the action that it ends, if any.
    pub events: Vec<Member<Option<ServiceId>>>,
    /// The fields that the game and the scripts share, in the order of an instance.
    pub fields: Vec<Member<()>>,
    /// The routines of the game.
    pub services: Vec<Member<Service>>,
}

/// An event, field or routine.
#[derive(Clone, Debug)]
pub struct Member<T> {
    /// Its name.
    pub name: String,
    /// The comment after its declaration.
    pub description: String,
    /// The types that have it, as indices into [`Interface::types`]; `None` for all.
    pub types: Option<Vec<u32>>,
    /// What is particular to its kind.
    pub detail: T,
}

impl<T> Member<T> {
    /// Whether objects of a type have it.
    pub fn belongs_to(&self, object_type: u32) -> bool {
        self.types.as_ref().is_none_or(|types| types.contains(&object_type))
    }
}

/// The index of the member with a name.
pub fn find<T>(members: &[Member<T>], name: impl AsRef<[u8]>) -> Option<u32> {
    let found = members.iter().position(|member| member.name.as_bytes() == name.as_ref());
    found.map(|index| index as u32)
}

/// A routine of the game.
#[derive(Clone, Debug)]
pub struct Service {
    /// How it behaves.
    pub kind: ServiceKind,
    /// The name and kind of each parameter.
    pub parameters: Vec<(String, ParameterKind)>,
}

/// How a routine of the game behaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ServiceKind {
    /// Starts something that goes on until the game raises this event.
    Action(EventId),
    /// Does something at once.
    Command,
    /// Gives a number.
    Query,
}

/// What an argument of a game's routine is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParameterKind {
    /// Any expression.
    Integer,
    /// An object's name, passed as its index in `bmcl_toplevel`.
    Object,
    /// An event's name, passed as its offset in a table.
    Event,
}

/// The offset of an event's entry in a table, in bytes.
pub fn event_offset(event: EventId) -> u32 {
    4 * event
}

impl Interface {
    /// The interface that is used when a game has none of its own.
    pub fn builtin() -> Arc<Self> {
        static BUILTIN: LazyLock<Arc<Interface>> = LazyLock::new(|| {
            let parsed = Interface::parse(&SourceFile::new("builtin.bmci", BUILTIN_TEXT));
            parsed.value.expect("the built-in interface is valid")
        });
        Arc::clone(&BUILTIN)
    }

    /// Reads a game's interface. It adds to what the draft fixes: six events, `energy` and `stop`.
    pub fn parse(source: &Arc<SourceFile>) -> Outcome<Arc<Self>> {
        let mut interface = Self::default();
        parse::extend(&mut interface, &SourceFile::new("draft.bmci", include_str!("draft.bmci")));
        parse::extend(&mut interface, source).finish(Arc::new(interface))
    }

    /// The name of an event.
    pub fn event_name(&self, event: EventId) -> &str {
        &self.events[event as usize].name
    }
}
