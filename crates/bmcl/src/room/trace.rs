//! The record of what happens in a room.

use super::World;
use crate::interface::{ParameterKind, ServiceId, ServiceKind, event_offset};
use crate::program::{ContextId, Object, Program};
use crate::situation::Response;
use crate::vm::Happening;

/// Something that happened to an instance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// When.
    pub tick: u64,
    /// The index of the instance.
    pub instance: usize,
    /// What.
    pub fact: Fact,
}

/// What can happen to an instance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    /// It got an event, or its state changed.
    Script(Happening),
    /// It called the game.
    Call {
        /// The routine.
        service: ServiceId,
        /// The arguments.
        arguments: Vec<i32>,
        /// The answer, for a query.
        result: i32,
    },
    /// A shot took the last of its energy.
    Dies,
}

impl Record {
    /// The fact in words. What an event brings about is indented.
    pub fn describe(&self, world: &World) -> String {
        let program = &*world.program;
        match &self.fact {
            Fact::Script(happening) => describe_happening(
                program,
                &program.objects[world.things[self.instance].object],
                *happening,
            ),
            Fact::Call { service, arguments, result } => {
                describe_call(program, *service, arguments, *result)
            }
            Fact::Dies => "dies".to_owned(),
        }
    }
}

fn describe_happening(program: &Program, object: &Object, happening: Happening) -> String {
    let event_name = |event| program.interface.event_name(event);
    let context_name = |context: ContextId| program.name(object.contexts[context as usize].name);
    let line = |offset| program.source.line(offset);
    match happening {
        Happening::Event(event, Response::Handle(handler, _)) => {
            let line = line(object.routines[handler as usize].name.start);
            format!(
                "{}: runs `{}` (line {line})",
                event_name(event),
                program.title(object, handler)
            )
        }
        Happening::Event(event, Response::Resume(wait)) => {
            format!("{}: resumes the wait (line {})", event_name(event), line(wait.offset))
        }
        Happening::Event(event, Response::Note) => {
            format!("{}: ends an action of a context", event_name(event))
        }
        Happening::Event(event, Response::Ignore) | Happening::Entry(event, false) => {
            format!("{}: ignored", event_name(event))
        }
        Happening::Entry(event, true) => format!("{}: calls the table's entry", event_name(event)),
        Happening::Enters(context, exclusive) => {
            format!(
                "  enters context {}{}",
                if exclusive { "*" } else { "" },
                context_name(context)
            )
        }
        Happening::Ends(context) => format!("  context {} ends", context_name(context)),
        Happening::Waits(wait) => {
            format!("  waits for {} (line {})", event_name(wait.event), line(wait.offset))
        }
        Happening::Cancels(wait) => format!("  cancels the wait for {}", event_name(wait.event)),
        Happening::Returns(instructions, cycles) => {
            format!("  returns after {instructions} instructions, about {cycles} cycles")
        }
    }
}

fn describe_call(program: &Program, service: ServiceId, arguments: &[i32], result: i32) -> String {
    let declared = &program.interface.services[service as usize];
    let shown =
        arguments.iter().zip(&declared.detail.parameters).map(|(&value, (_, kind))| match kind {
            ParameterKind::Integer => value.to_string(),
            ParameterKind::Object => program.name(program.objects[value as usize].name).to_owned(),
            ParameterKind::Event => {
                program.interface.event_name(value as u32 / event_offset(1)).to_owned()
            }
        });
    let call = format!("  {}({})", declared.name, shown.collect::<Vec<_>>().join(", "));
    if declared.detail.kind == ServiceKind::Query { format!("{call} = {result}") } else { call }
}
