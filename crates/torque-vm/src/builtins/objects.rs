//! What every object can do.

use std::collections::BTreeMap;

use bstr::{ByteSlice, ByteVec};
use opsmith_base::limits::MAX_NESTING;

use super::files::{BAD_PATH, path};
use super::text::escaped;
use super::{Builtin, Context, Reply, function, method, query};
use crate::Machine;
use crate::namespaces::Body;
use crate::objects::{FIRST_DATABLOCK, FIRST_DYNAMIC, Object, ObjectId};
use crate::value::{MAX_TEXT_BYTES, Value};

/// The lines between which `save` writes; the rest of a file stays.
const SAVED_BEGIN: &str = "//--- OBJECT WRITE BEGIN ---";
const SAVED_END: &str = "//--- OBJECT WRITE END ---";

pub static BUILTINS: &[Builtin] = &[
    function("isObject(object)", |context, args| context.find(&args[0]).is_some().into()),
    function("nameToID(object)", |context, args| id_reply(context.find(&args[0]))),
    function("deleteDataBlocks()", |Context { machine, host }, _| {
        let group = machine.objects.get(machine.known.datablock_group);
        let members = group.into_iter().flat_map(|group| group.members.iter().copied());
        let datablocks: Vec<_> = members.chain(FIRST_DATABLOCK..machine.next_datablock).collect();
        datablocks.into_iter().rev().for_each(|id| machine.delete_object(host, id));
        machine.next_datablock = FIRST_DATABLOCK;
        machine.events.retain_owners(|owner| owner >= FIRST_DYNAMIC);
        Reply::NOTHING
    }),
    method("SimObject::getId()", |_, id, _| id_reply(Some(id))),
    query("SimObject::getName()", |machine, object, _| {
        Reply::Text(machine.names.value(object.name))
    }),
    query("SimObject::getClassName()", |machine, object, _| {
        Reply::Text(machine.names.value(object.class.name))
    }),
    query("SimObject::getGroup()", |_, object, _| id_reply(object.group)),
    method("SimObject::setName(name)", |mut context, id, args| {
        let name = context.intern(&args[0]);
        context.machine.objects.rename(id, name);
        Reply::NOTHING
    }),
    method("SimObject::delete()", |context, id, _| {
        context.machine.delete_object(context.host, id);
        Reply::NOTHING
    }),
    method("SimObject::dump()", dump),
    method("SimObject::save(file, [only_selected])", save),
];

fn id_reply(id: Option<ObjectId>) -> Reply {
    Reply::Integer(id.map_or(-1, |id| id as i32))
}

/// `name = "value"` for each field, by name.
fn field_lines(machine: &Machine, object: &Object) -> impl Iterator<Item = Vec<u8>> {
    let mut fields: Vec<_> =
        object.fields.iter().map(|(&name, value)| (machine.names.text(name), value)).collect();
    fields.sort_by_cached_key(|(name, _)| name.to_ascii_lowercase());
    fields
        .into_iter()
        .map(|(name, value)| [name.as_bytes(), b" = \"", &escaped(&value.bytes()), b"\""].concat())
}

fn dump(Context { machine, host }: Context, id: ObjectId, _: &[Value]) -> Reply {
    let Some(object) = machine.objects.get(id) else { return Reply::NOTHING };
    let mut print = |line: &[u8]| host.print(crate::Stream::Output, line);
    print(b"Member Fields:");
    print(b"Tagged Fields:");
    field_lines(machine, object).for_each(|line| print(&[b"  ", &line[..]].concat()));
    print(b"Methods:");
    let methods = machine.namespaces.entries().iter().filter_map(|candidate| {
        let entry =
            machine.namespaces.entry(machine.namespaces.find(object.namespace, candidate.name)?);
        let usage = if let Body::Builtin(builtin) = entry.body { builtin.usage } else { "" };
        let name = machine.names.text(entry.name);
        Some((name.to_ascii_lowercase(), format!("  {name}() - {usage}")))
    });
    methods.collect::<BTreeMap<_, _>>().values().for_each(|line| print(line.as_bytes()));
    machine.budget.charge(object.memory() + 20 * machine.namespaces.entries().len());
    Reply::NOTHING
}

fn save(Context { machine, host }: Context, id: ObjectId, args: &[Value]) -> Reply {
    let Some(path) = path(&args[0]) else { return Reply::Refused(Some(0), BAD_PATH) };
    let earlier = machine.files.read(host, &path).unwrap_or_default();
    let mut lines = earlier.lines();
    let before: Vec<_> =
        lines.by_ref().take_while(|line| *line != SAVED_BEGIN.as_bytes()).collect();
    let after = lines.skip_while(|line| *line != SAVED_END.as_bytes()).skip(1);

    let mut text = Vec::new();
    before
        .into_iter()
        .chain([SAVED_BEGIN.as_bytes()])
        .for_each(|line| put_line(&mut text, 0, line));
    let is_whole = put_object(machine, id, 0, &mut text).is_some();
    machine.budget.charge(text.len());
    if !is_whole {
        return Reply::Refused(Some(0), "the sets are too large or too deep, or hold each other");
    }
    [SAVED_END.as_bytes()].into_iter().chain(after).for_each(|line| put_line(&mut text, 0, line));
    *machine.files.open(host, &path, false) = text;
    true.into()
}

fn put_line(text: &mut Vec<u8>, depth: usize, line: &[u8]) {
    text.extend(std::iter::repeat_n(b'\t', depth));
    text.push_str(line);
    text.push_str("\r\n");
}

fn put_object(machine: &Machine, id: ObjectId, depth: usize, text: &mut Vec<u8>) -> Option<()> {
    let object = machine.objects.get(id).filter(|_| depth < MAX_NESTING)?;
    let [class, name] =
        [object.class.name, object.name].map(|name| machine.names.text(name).as_bytes());
    put_line(text, depth, &[b"new ", class, b"(", name, b") {"].concat());
    for line in field_lines(machine, object) {
        put_line(text, depth + 2, &[&line[..], b";"].concat());
        (text.len() < MAX_TEXT_BYTES).then_some(())?;
    }
    if !object.members.is_empty() {
        put_line(text, 0, b"");
    }
    object.members.iter().try_for_each(|&member| put_object(machine, member, depth + 1, text))?;
    put_line(text, depth, b"};");
    (text.len() < MAX_TEXT_BYTES).then_some(())
}
