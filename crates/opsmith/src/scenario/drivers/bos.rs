//! A unit in the stand-in game. Its output is its trace.

use std::sync::Arc;

use opsmith_base::Diagnostic;
use opsmith_base::suggest::nearest;
use opsmith_cob::check::TA_STACK_SLOTS;
use opsmith_cob_vm::{Cue, Look, Plan, Simulation, ports};

use super::{
    Driver, Launch, Log, Started, State, Value, built, integer, look_up, mistake, parse_call,
};
use crate::languages::bos::Bos;
use crate::units::Figure;
use crate::{Form, Job};

struct Unit {
    simulation: Simulation,
    reported_faults: usize,
    /// Why pieces have no `origin`, if they have none.
    no_model: Option<Diagnostic>,
}

pub fn start(job: &Job, form: Form, launch: &mut Launch) -> Started {
    let program = built(Bos::program(job, form))?;
    let mut plan = Plan::default();
    if launch.options.get("life")?.unwrap_or(false) {
        (plan, _) = Plan::life(&program, None);
    } else if let Some(create) = program.call_in("Create") {
        plan.at(0, Cue::Call(create, Vec::new()));
    }
    let seed = launch.options.get("seed")?.unwrap_or(0);
    let mut simulation = Simulation::with_plan(&program, seed, Arc::new(plan));
    if launch.wants_output {
        simulation.unit.start_trace();
    }
    let no_model = match Figure::find(job.project, &job.path, &program) {
        Ok(Some(figure)) => {
            simulation.set_skeleton(figure.skeleton);
            None
        }
        Ok(None) => Some(mistake("the script has no model, so its pieces have no `origin`")),
        Err(error) => Some(mistake(error.message)),
    };
    let mut unit = Unit { simulation, reported_faults: 0, no_model };
    unit.advance(0, launch.log)?;
    Ok(Box::new(unit))
}

impl Driver for Unit {
    fn set(&mut self, name: &str, value: &Value, _: &mut Log) -> Result<(), Diagnostic> {
        let Simulation { unit, world, .. } = &mut self.simulation;
        match (unit.program().static_index(name), ports::named(name)) {
            (Some(index), _) => unit.set_static(index, integer(value)?),
            (None, Some(port)) => world.set_port(port, integer(value)?),
            (None, None) => {
                return Err(mistake(format!("there is no static or port `{name}`"))
                    .suggest(nearest(name.as_bytes(), unit.program().statics())));
            }
        }
        Ok(())
    }

    fn call(&mut self, call: &str, log: &mut Log) -> Result<(), Diagnostic> {
        let (name, arguments) = parse_call(call)?;
        if arguments.len() > TA_STACK_SLOTS as usize {
            return Err(mistake(format!("a call has at most {TA_STACK_SLOTS} arguments")));
        }
        if self.simulation.is_over() {
            return Err(mistake("the unit has been killed"));
        }
        if !self.simulation.call(&name, &arguments) {
            return Err(mistake(format!("the script has no function `{name}`"))
                .suggest(nearest(name.as_bytes(), self.simulation.unit.program().functions())));
        }
        self.report(log);
        Ok(())
    }

    fn advance(&mut self, ticks: u32, log: &mut Log) -> Result<(), Diagnostic> {
        self.simulation.run_until(self.simulation.unit.now().saturating_add(ticks));
        self.report(log);
        Ok(())
    }

    fn read(&mut self, name: &str, _: &mut Log) -> Result<Value, Diagnostic> {
        if let Some(cause) = self.no_model.as_ref().filter(|_| name.contains(".origin.")) {
            return Err(cause.clone());
        }
        let mut state = State::new();
        self.add_statics_and_pieces(&mut state);
        self.add_functions(&mut state);
        let port = ports::named(name).map(|port| self.simulation.world.port(port));
        state.extend(port.map(|value| (name.to_owned(), Value::number(value))));
        look_up(name, state)
    }

    fn finish(&mut self, log: &mut Log) {
        self.simulation.unit.check_waits();
        self.report(log);
    }
}

impl Unit {
    fn report(&mut self, log: &mut Log) {
        let unit = &mut self.simulation.unit;
        for record in unit.take_trace() {
            let function = &unit.program().functions()[record.function as usize];
            log.output.push(format!("{function}: {}", record.event.describe(unit.program())));
        }
        let faults = &unit.faults()[self.reported_faults..];
        log.problems.extend(faults.iter().map(|fault| fault.diagnostic(unit.program())));
        self.reported_faults += faults.len();
    }

    fn add_statics_and_pieces(&self, state: &mut State) {
        let unit = &self.simulation.unit;
        let names = unit.program().statics().iter().cloned();
        state.extend(names.zip(unit.statics().map(Value::number)));
        for (index, piece) in unit.program().pieces().iter().enumerate() {
            let (pose, origin) = (unit.piece(index), self.simulation.piece_origin(index));
            let mut add = |part: &str, value| state.push((format!("{piece}.{part}"), value));
            for (axis, letter) in ["x", "y", "z"].iter().enumerate() {
                add(&format!("position.{letter}"), Value::number(pose.position[axis]));
                add(&format!("rotation.{letter}"), Value::number(pose.rotation[axis]));
                if let Some(origin) = origin {
                    add(&format!("origin.{letter}"), Value::number(origin[axis]));
                }
            }
            add("scale", Value::number(pose.scale));
            add("shown", Value::number(pose.is(Look::Shown)));
        }
    }

    fn add_functions(&self, state: &mut State) {
        let unit = &self.simulation.unit;
        for (function, index) in unit.program().functions().iter().zip(0..) {
            let mut add = |part: &str, value| state.push((format!("{function}.{part}"), value));
            let answer = self.simulation.answer(function);
            let or_none = |value: Option<Value>| value.unwrap_or_else(|| Value::text("none"));
            let parameter = |index| answer?.parameters().get(index).copied();
            let piece =
                parameter(0).and_then(|piece: i32| unit.program().pieces().get(piece as usize));
            let threads = unit.threads().filter(|&thread| thread == index).count();
            add("threads", Value::Number(threads as f64));
            add("returned", or_none(answer.and_then(|it| it.returned).map(Value::number)));
            add("piece", or_none(piece.map(Value::text)));
            for index in 0..4 {
                add(
                    &format!("parameter{}", index + 1),
                    or_none(parameter(index).map(Value::number)),
                );
            }
        }
    }
}
