//! Calls for later.

use opsmith_torque::number::truncate;

use super::{Builtin, Context, Reply, function, method};
use crate::events::Event;
use crate::objects::ROOT_GROUP;
use crate::value::Value;

pub static BUILTINS: &[Builtin] = &[
    function("schedule(milliseconds, object, function, ...)", |mut context, args| {
        let is_unowned = || args[1].bytes().starts_with(b"0");
        let Some(owner) = context.find(&args[1]).or_else(|| is_unowned().then_some(ROOT_GROUP))
        else {
            return Reply::Integer(0);
        };
        let name = context.intern(&args[2]);
        post(
            context,
            &args[0],
            Event { owner, name, is_method: false, arguments: args[3..].to_vec() },
        )
    }),
    method("SimObject::schedule(milliseconds, method, ...)", |mut context, owner, args| {
        let (name, mut arguments) = (context.intern(&args[1]), args[1..].to_vec());
        arguments[0] = Value::of_integer(owner as i32);
        post(context, &args[0], Event { owner, name, is_method: true, arguments })
    }),
    function("cancel(event)", |context, args| {
        context.machine.events.cancel(args[0].integer() as u32);
        Reply::NOTHING
    }),
    function("isEventPending(event)", |Context { machine, .. }, args| {
        let event = machine.events.get(args[0].integer() as u32);
        event.and_then(|event| machine.objects.get(event.owner)).is_some().into()
    }),
    function("getSimTime()", time),
    function("getRealTime()", time),
];

fn post(Context { machine, .. }: Context, delay: &Value, event: Event) -> Reply {
    // A negative delay wraps round to a time that has passed, so the event is due at once.
    Reply::Integer(machine.events.post(truncate(delay.float().max(0.0).into()), event) as i32)
}

fn time(context: Context, _: &[Value]) -> Reply {
    Reply::Integer(context.machine.events.now as i32)
}
