//! The console's built-in functions, in one table for each topic.

mod console;
mod files;
mod maths;
mod objects;
mod schedule;
mod sets;
mod text;
mod units;
mod vectors;

use opsmith_torque::builtins::{Signature, argument_counts};

use crate::names::Symbol;
use crate::namespaces::{Body, Entry};
use crate::objects::{Object, ObjectId};
use crate::value::{MAX_TEXT_BYTES, Value};
use crate::{Host, Machine};

/// What a built-in gives.
pub enum Reply {
    Text(Value),
    Integer(i32),
    Float(f32),
    /// A result that comes with a warning about the arguments.
    Refused(Option<i32>, &'static str),
    /// The result would pass the limit on texts.
    TooLong,
    /// There was no call, so the string register stays as it was.
    Failed,
}

impl Reply {
    pub const NOTHING: Self = Self::Text(Value::EMPTY);

    #[inline]
    pub fn into_value(self) -> Value {
        match self {
            Self::Text(value) => value,
            Self::Integer(value) | Self::Refused(Some(value), _) => Value::of_integer(value),
            Self::Float(value) => Value::of_float(value.into()),
            Self::Refused(None, _) | Self::TooLong | Self::Failed => Value::EMPTY,
        }
    }

    /// The text of some parts, one after another.
    pub fn joined(parts: &[&[u8]]) -> Self {
        match parts.iter().map(|part| part.len()).sum::<usize>() {
            ..=MAX_TEXT_BYTES => Self::Text(Value::of_parts(parts)),
            _ => Self::TooLong,
        }
    }
}

impl From<&[u8]> for Reply {
    #[inline]
    fn from(text: &[u8]) -> Self {
        if text.len() > MAX_TEXT_BYTES { Self::TooLong } else { Self::Text(text.into()) }
    }
}

impl From<Vec<u8>> for Reply {
    fn from(text: Vec<u8>) -> Self {
        text[..].into()
    }
}

impl From<bool> for Reply {
    fn from(truth: bool) -> Self {
        Self::Integer(truth.into())
    }
}

/// All that a built-in with effects can reach.
pub struct Context<'a> {
    pub machine: &'a mut Machine,
    pub host: &'a mut dyn Host,
}

impl Context<'_> {
    fn intern(&mut self, name: &Value) -> Symbol {
        self.machine.names.intern(&name.bytes())
    }

    fn find(&self, object: &Value) -> Option<ObjectId> {
        self.machine.objects.find(object, &self.machine.names)
    }

    fn print(&mut self, line: impl AsRef<[u8]>) {
        self.machine.budget.charge_bytes(line.as_ref().len());
        self.host.print(crate::Stream::Output, line.as_ref());
    }
}

/// The code of a built-in. A method gets its object apart from its other arguments.
#[derive(Clone, Copy, Debug)]
pub enum Action {
    /// A function of its arguments alone.
    Pure(fn(&[Value]) -> Reply),
    Function(fn(Context, &[Value]) -> Reply),
    /// A method that changes nothing.
    Query(fn(&Machine, &Object, &[Value]) -> Reply),
    Method(fn(Context, ObjectId, &[Value]) -> Reply),
}

#[derive(Debug)]
pub struct Builtin {
    /// How it is called: `Class::name(needed, [optional], ...)`.
    pub usage: &'static str,
    pub action: Action,
    /// The fewest and the most arguments, with a method's object.
    arguments: (usize, usize),
}

impl Builtin {
    /// Counts the arguments in `usage`.
    const fn new(usage: &'static str, action: Action) -> Self {
        let is_method = matches!(action, Action::Query(_) | Action::Method(_));
        Self { usage, action, arguments: argument_counts(usage, is_method) }
    }

    #[inline]
    pub fn accepts(&self, count: usize) -> bool {
        (self.arguments.0..=self.arguments.1).contains(&count)
    }
}

pub const fn pure(usage: &'static str, code: fn(&[Value]) -> Reply) -> Builtin {
    Builtin::new(usage, Action::Pure(code))
}

pub const fn function(usage: &'static str, code: fn(Context, &[Value]) -> Reply) -> Builtin {
    Builtin::new(usage, Action::Function(code))
}

pub const fn query(usage: &'static str, code: fn(&Machine, &Object, &[Value]) -> Reply) -> Builtin {
    Builtin::new(usage, Action::Query(code))
}

pub const fn method(
    usage: &'static str,
    code: fn(Context, ObjectId, &[Value]) -> Reply,
) -> Builtin {
    Builtin::new(usage, Action::Method(code))
}

/// Defines a table of built-ins in the machine.
pub fn define(machine: &mut Machine, table: &'static [Builtin]) {
    for builtin in table {
        let Signature { class, name, .. } = Signature::new(builtin.usage);
        let [namespace, name] =
            [class.unwrap_or_default(), name].map(|name| machine.names.intern(name.as_bytes()));
        let (package, body) = (Symbol::NONE, Body::Builtin(builtin));
        machine.namespaces.define(Entry { package, namespace, name, body });
    }
}

pub static TABLES: [&[Builtin]; 9] = [
    console::BUILTINS,
    files::BUILTINS,
    maths::BUILTINS,
    objects::BUILTINS,
    schedule::BUILTINS,
    sets::BUILTINS,
    text::BUILTINS,
    units::BUILTINS,
    vectors::BUILTINS,
];

pub fn install(machine: &mut Machine) {
    TABLES.into_iter().for_each(|table| define(machine, table));
}
