//! The objects of a BMCL script in the room. Their output is their calls of the game.

use std::sync::Arc;

use opsmith_base::Diagnostic;
use opsmith_bmcl::brain::{Brain, Interpreter};
use opsmith_bmcl::compile::compile;
use opsmith_bmcl::machine::Machine;
use opsmith_bmcl::room::{Activity, Fact, Room, Setup};
use opsmith_bmcl::vm::Script;
use serde::Deserialize;

use super::{
    Driver, Launch, Log, Started, State, Value, built, integer, look_up, mistake, parse_call,
};
use crate::languages::bmcl::{Bmcl, recipients};
use crate::{Form, Job};

const MAX_MONSTERS: usize = 1000;

/// Where the room's own events come from.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Events {
    All,
    Actions,
    None,
}

pub fn start(job: &Job, form: Form, launch: &mut Launch) -> Started {
    if form != Form::Source {
        return Err(mistake("name the BMCL source; the option `machine` runs its code").into());
    }
    let program = Arc::new(built(Bmcl.program(job))?);
    let monsters = launch.options.checked("monsters", |count| match count {
        1..=MAX_MONSTERS => Ok(count),
        _ => Err(format!("there can be 1 to {MAX_MONSTERS} of each monster")),
    })?;
    let setup = Setup {
        seed: launch.options.get("seed")?.unwrap_or(0),
        monsters: monsters.unwrap_or(1),
        activity: match launch.options.get("events")? {
            Some(Events::All) => Activity::Full,
            Some(Events::Actions) | None => Activity::Actions,
            Some(Events::None) => Activity::Nothing,
        },
        traces: launch.wants_output,
    };
    if launch.options.get("machine")?.unwrap_or(false) {
        let brain = Machine::new(Arc::clone(&program), &compile(&program))?;
        open(Room::new(program, brain, setup), launch.log)
    } else {
        let brain = Interpreter::new(Script::new(Arc::clone(&program)));
        open(Room::new(program, brain, setup), launch.log)
    }
}

fn open(mut room: Room<impl Brain + 'static>, log: &mut Log) -> Started {
    room.start()?;
    report(&mut room, log);
    Ok(Box::new(room))
}

/// Leaves out the workings of the script, which the interpreter and the 68030 tell differently.
fn report<B>(Room { world, .. }: &mut Room<B>, log: &mut Log) {
    let trace = world.trace.as_mut().map(std::mem::take).unwrap_or_default();
    for record in trace.iter().filter(|record| !matches!(record.fact, Fact::Script(_))) {
        let name = &world.things[record.instance].name;
        log.output.push(format!("{name}: {}", record.describe(world).trim_start()));
    }
}

impl<B: Brain> Driver for Room<B> {
    fn set(&mut self, name: &str, value: &Value, _: &mut Log) -> Result<(), Diagnostic> {
        if name == "player.energy" {
            self.world.player.energy = integer(value)?;
            return Ok(());
        }
        let (owner, field) = name.split_once('.').unwrap_or_default();
        let instance = self.world.things.iter().position(|thing| thing.name == owner);
        let field = self.world.program.interface.fields.iter().position(|it| it.name == field);
        let (instance, field) = instance.zip(field).ok_or_else(|| {
            mistake(format!("`{name}` cannot be set"))
                .help("`player.energy` can, and an instance's fields, as in `guard.energy`")
        })?;
        self.brain.set_field(instance, field as u32, integer(value)?);
        Ok(())
    }

    fn call(&mut self, call: &str, log: &mut Log) -> Result<(), Diagnostic> {
        let (name, arguments) = parse_call(call)?;
        if !arguments.is_empty() {
            return Err(mistake("an event takes no arguments"));
        }
        let (event, instances) = recipients(&name, &self.world).map_err(mistake)?;
        instances.into_iter().try_for_each(|instance| self.raise(instance, event))?;
        report(self, log);
        Ok(())
    }

    fn advance(&mut self, ticks: u32, log: &mut Log) -> Result<(), Diagnostic> {
        (0..ticks).try_for_each(|_| self.tick().map(|()| report(self, log)))
    }

    fn read(&mut self, name: &str, _: &mut Log) -> Result<Value, Diagnostic> {
        let Self { brain, world, .. } = self;
        let (program, mut state) = (&world.program, State::new());
        for (instance, thing) in world.things.iter().enumerate() {
            let mut add = |part: &str, value| state.push((format!("{}.{part}", thing.name), value));
            let variables = program.objects[thing.object].variables.iter();
            for (&variable, value) in variables.zip(brain.variables(instance)) {
                add(program.name(variable), Value::number(value));
            }
            for (field, index) in program.interface.fields.iter().zip(0..) {
                add(&field.name, Value::number(brain.field(instance, index)));
            }
            add("x", Value::number(thing.position.x));
            add("y", Value::number(thing.position.y));
            add("heading", Value::number(thing.heading));
            add("removed", Value::number(thing.is_removed));
            add("state", Value::Text(brain.state(instance)));
        }
        let keys: Vec<_> = world.player.keys.iter().map(i32::to_string).collect();
        state.push(("player.energy".into(), Value::number(world.player.energy)));
        state.push(("player.keys".into(), Value::Text(keys.join(" "))));
        look_up(name, state)
    }
}
