//! Variables, objects and events, as rows of a list.

use bstr::{BString, ByteSlice};
use opsmith::torque_vm::Machine;
use opsmith::torque_vm::debug::{ObjectSummary, ROOT_GROUP};
use serde::Serialize;
use tsify::Tsify;

/// A longer list ends in a row that says so.
const MAX_ROWS: usize = 2_000;
const MAX_VALUE_BYTES: usize = 500;
/// A group at the top of the tree starts open if it has at most this many members.
const FEW_MEMBERS: usize = 12;

/// A row of a list or a tree.
#[derive(Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TorqueRow {
    #[tsify(type = r#""variable" | "object" | "event" | "more""#)]
    kind: &'static str,
    depth: usize,
    name: String,
    /// A variable's text, an object's class, or an event's arguments.
    value: String,
    /// An object's id, or the time at which an event is due.
    number: Option<f64>,
    /// For an object that holds anything: the ids that lead to it.
    key: Option<String>,
    is_open: Option<bool>,
}

impl TorqueRow {
    fn variable((name, text): (BString, BString), depth: usize) -> Self {
        let (name, value) = (shortened(&name), shortened(&text));
        Self { kind: "variable", depth, name, value, ..Self::default() }
    }
}

fn shortened(text: &[u8]) -> String {
    match text.get(..MAX_VALUE_BYTES) {
        Some(start) => format!("{}…", start.as_bstr()),
        None => text.as_bstr().to_string(),
    }
}

fn holds(text: &[u8], wanted: &str) -> bool {
    wanted.is_empty() || text.to_ascii_lowercase().contains_str(wanted.to_ascii_lowercase())
}

fn limited(rows: impl Iterator<Item = TorqueRow>) -> Vec<TorqueRow> {
    let mut rows: Vec<_> = rows.take(MAX_ROWS + 1).collect();
    if let Some(last) = rows.get_mut(MAX_ROWS) {
        *last = TorqueRow { kind: "more", ..TorqueRow::default() };
    }
    rows
}

pub fn variables(variables: Vec<(BString, BString)>, wanted: &str) -> Vec<TorqueRow> {
    let found = variables.into_iter().filter(|(name, _)| holds(name, wanted));
    limited(found.map(|variable| TorqueRow::variable(variable, 0)))
}

/// Newest first, which puts a script's own before those that the machine starts with.
pub fn globals(machine: &Machine, wanted: &str) -> Vec<TorqueRow> {
    let mut globals: Vec<_> = machine.globals().collect();
    globals.reverse();
    variables(globals, wanted)
}

pub fn events(machine: &Machine, wanted: &str) -> Vec<TorqueRow> {
    limited(machine.scheduled().filter(|event| holds(&event.name, wanted)).map(|event| {
        let object = event.object.map(|id| match machine.object(id) {
            Some(object) if !object.name.is_empty() => format!("{}.", object.name),
            _ => format!("{id}."),
        });
        TorqueRow {
            kind: "event",
            name: format!("{}{}", object.unwrap_or_default(), event.name),
            value: shortened(&bstr::join(", ", event.arguments)),
            number: Some(event.time as f64),
            ..TorqueRow::default()
        }
    }))
}

pub fn objects(machine: &Machine, wanted: &str, toggled: &[String]) -> Vec<TorqueRow> {
    let is_wanted = |id: u32, object: &ObjectSummary| {
        holds(&object.name, wanted) || holds(&object.class, wanted) || id.to_string() == wanted
    };
    // The newest come first, as with globals.
    let tops: Vec<_> = if wanted.is_empty() {
        let loose = machine.objects().filter(|(_, object)| object.group.is_none());
        machine.members(ROOT_GROUP).chain(loose.map(|(id, _)| id)).collect()
    } else {
        machine.objects().filter(|(id, object)| is_wanted(*id, object)).map(|(id, _)| id).collect()
    };
    let mut pending: Vec<_> = tops.into_iter().map(|id| (id, 0, id.to_string())).collect();
    let mut rows = Vec::new();
    while let Some((id, depth, key)) = pending.pop()
        && rows.len() <= MAX_ROWS
    {
        let Some(object) = machine.object(id) else { continue };
        let starts_open = depth == 0 && (1..=FEW_MEMBERS).contains(&object.members);
        let has_content = object.fields + object.members > 0;
        let is_open = starts_open != toggled.contains(&key);
        rows.push(TorqueRow {
            kind: "object",
            depth,
            name: shortened(&object.name),
            value: shortened(&object.class),
            number: Some(id.into()),
            key: has_content.then(|| key.clone()),
            is_open: has_content.then_some(is_open),
        });
        if is_open {
            let fields = machine.fields(id).into_iter();
            rows.extend(fields.map(|field| TorqueRow::variable(field, depth + 1)));
            let members = machine.members(id).rev();
            pending.extend(members.map(|member| (member, depth + 1, format!("{key}/{member}"))));
        }
    }
    limited(rows.into_iter())
}
