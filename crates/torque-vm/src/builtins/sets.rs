//! The methods of sets and groups.

use super::{Builtin, Context, Reply, method, query};
use crate::objects::{Object, ObjectId};
use crate::value::Value;

const NO_OBJECT: &str = "there is no such object";

pub static BUILTINS: &[Builtin] = &[
    query("SimSet::getCount()", |_, set, _| Reply::Integer(set.members.len() as i32)),
    query("SimSet::getObject(index)", |_, set, args| {
        match set.members.get_index(args[0].integer() as usize) {
            Some(&member) => Reply::Integer(member as i32),
            None => Reply::Refused(Some(-1), "the set has no member with that index"),
        }
    }),
    query("SimSet::isMember(object)", |machine, set, args| {
        match machine.objects.find(&args[0], &machine.names) {
            Some(id) => set.members.contains(&id).into(),
            None => Reply::Refused(Some(0), NO_OBJECT),
        }
    }),
    method("SimSet::add(object, ...)", |context, set, args| {
        for_each(context, args, NO_OBJECT, |context, id| {
            context.machine.objects.add(set, id);
            true
        })
    }),
    method("SimSet::remove(object, ...)", |context, set, args| {
        for_each(context, args, "the object is not in the set", |context, id| {
            context.machine.objects.remove(set, id)
        })
    }),
    method("SimSet::clear()", |Context { machine, .. }, set, _| {
        while let Some(&member) = machine.objects.get(set).and_then(|set| set.members.last()) {
            machine.objects.remove(set, member);
        }
        Reply::NOTHING
    }),
    method("SimSet::bringToFront(object)", |context, set, args| {
        reorder(context, set, &args[0], |_| 0)
    }),
    method("SimSet::pushToBack(object)", |context, set, args| {
        reorder(context, set, &args[0], |set| set.members.len() - 1)
    }),
    method("SimSet::listObjects()", list),
];

/// Does something with each argument's object, and warns if one is missing or the work fails.
fn for_each(
    mut context: Context,
    args: &[Value],
    failure: &'static str,
    work: impl Fn(&mut Context, ObjectId) -> bool,
) -> Reply {
    let done =
        args.iter().filter(|name| context.find(name).is_some_and(|id| work(&mut context, id)));
    if done.count() == args.len() { Reply::NOTHING } else { Reply::Refused(None, failure) }
}

fn reorder(context: Context, set: ObjectId, member: &Value, place: fn(&Object) -> usize) -> Reply {
    if let Some(member) = context.find(member)
        && let Some(set) = context.machine.objects.get_mut(set)
        && let Some(index) = set.members.get_index_of(&member)
    {
        set.members.move_index(index, place(set));
        context.machine.budget.charge(set.members.len() / 4);
    }
    Reply::NOTHING
}

fn list(mut context: Context, set: ObjectId, _: &[Value]) -> Reply {
    let (objects, names) = (&context.machine.objects, &context.machine.names);
    let members = objects.get(set).into_iter().flat_map(|set| &set.members);
    let lines = members.filter_map(|&id| {
        let member = objects.get(id)?;
        let name = Some(names.text(member.name)).filter(|name| !name.is_empty());
        let name = name.map(|name| format!(",\"{name}\"")).unwrap_or_default();
        let mark = if member.class.kind.is_set() { "(g)" } else { "" };
        Some(format!("   {}{name}: {} {mark}", id as i32, names.text(member.class.name)))
    });
    lines.collect::<Vec<_>>().into_iter().for_each(|line| context.print(line));
    Reply::NOTHING
}
