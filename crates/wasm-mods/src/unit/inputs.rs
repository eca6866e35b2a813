//! What a unit is told, and when. Inputs go by name, so that they outlast edits of the script.

use opsmith::cob::Target;
use opsmith::cob_vm::{Cue, Plan, Program, TOP_SPEED, ports};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::controls::{UnitDial, parameters, port_dial};

/// Something that the game does. Values are in the units of their dials.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum UnitAction {
    /// Calls a function, and does `then` if that answers that it has aimed.
    Call { name: String, values: Vec<f64>, then: Vec<UnitAction> },
    /// Makes a port read a value.
    Port { name: String, port: i32, value: f64 },
}

/// An action with its tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct UnitInput {
    pub tick: u32,
    pub action: UnitAction,
}

/// The plan of some inputs. A call of a function that the script lacks is skipped, as in the game.
pub fn plan(inputs: &[UnitInput], program: &Program) -> Plan {
    let mut plan = Plan::default();
    for UnitInput { tick, action } in inputs {
        action.cues(program).for_each(|cue| plan.at(*tick, cue));
    }
    plan
}

/// The life that `opsmith run` plays.
pub fn life(program: &Program) -> Vec<UnitInput> {
    let plan = Plan::life(program, None).0;
    plan.cues()
        .map(|(tick, cue)| UnitInput { tick, action: UnitAction::of(cue, program) })
        .collect()
}

/// No more than the unit's appearance.
pub fn birth(program: &Program) -> Vec<UnitInput> {
    let mut actions = vec![UnitAction::call("Create", program)];
    // Scripts keep what these tell them in statics, which TA does not clear.
    let briefing = ["SetMaxReloadTime", "setSFXoccupy"];
    actions.extend(briefing.iter().filter_map(|name| UnitAction::if_there(name, program)));
    actions.into_iter().map(|action| UnitInput { tick: 0, action }).collect()
}

/// Twenty seconds in which a unit walks, shoots to each side, is hurt and builds.
pub fn tour(program: &Program) -> Vec<UnitInput> {
    let call = |name| UnitAction::if_there(name, program);
    let attack = life(program).into_iter().map(|input| input.action).find(|action| {
        matches!(action, UnitAction::Call { name, .. } if is_aiming(name, program.target()))
    });
    let attack = |bearing: [f64; 2]| {
        let mut action = attack.clone();
        if let Some(UnitAction::Call { values, .. }) = &mut action {
            values.iter_mut().zip(bearing).for_each(|(value, angle)| *value = angle);
        }
        action
    };
    let read = program.state_ports();
    let port = |port, raw| read.contains(&port).then(|| UnitAction::port(port, raw, program));
    // A script of Kingdoms is not told that its unit moves; it asks.
    let speed = |raw| port(ports::CURRENT_SPEED, raw);
    let stages = [
        (10, call("Activate")),
        (20, call("StartMoving").or_else(|| speed(TOP_SPEED))),
        (90, attack([45.0, 10.0])),
        (200, call("StopMoving").or_else(|| speed(0))),
        (210, attack([-60.0, 25.0])),
        (330, port(ports::HEALTH, 20)),
        (390, call("StartBuilding")),
        (480, call("StopBuilding")),
    ];
    let stages = stages.into_iter().filter_map(|(tick, it)| Some(UnitInput { tick, action: it? }));
    birth(program).into_iter().chain(stages).collect()
}

/// Whether a call-in points a weapon along a heading and a pitch.
pub fn is_aiming(name: &str, target: Target) -> bool {
    name.starts_with("Aim")
        && parameters(name, target).first().is_some_and(|it| it.name == "heading")
}

/// The dials of a call-in's parameters, and then plain ones without end.
fn dials(name: &str, target: Target) -> impl Iterator<Item = UnitDial> {
    parameters(name, target).into_iter().chain(std::iter::repeat(UnitDial::PLAIN))
}

impl UnitAction {
    fn call(name: &str, program: &Program) -> Self {
        let values = parameters(name, program.target()).iter().map(|dial| dial.initial).collect();
        Self::Call { name: name.into(), values, then: Vec::new() }
    }

    fn if_there(name: &str, program: &Program) -> Option<Self> {
        program.call_in(name).map(|_| Self::call(name, program))
    }

    fn port(port: i32, raw: i32, program: &Program) -> Self {
        let dial = port_dial(port, program.target());
        Self::Port { name: dial.name.into(), port, value: dial.shown(raw) }
    }

    fn of(cue: &Cue, program: &Program) -> Self {
        let name = |function: u32| program.functions()[function as usize].as_str();
        let call = |name: &str, arguments: &[i32], then: &[Cue]| Self::Call {
            name: name.into(),
            values: dials(name, program.target())
                .zip(arguments)
                .map(|(dial, &raw)| dial.shown(raw))
                .collect(),
            then: then.iter().map(|cue| Self::of(cue, program)).collect(),
        };
        match cue {
            Cue::Call(call_in, arguments) | Cue::KillWith(call_in, arguments) => {
                call(name(call_in.function), arguments, &[])
            }
            Cue::Aim(call_in, arguments, shot) => call(name(call_in.function), arguments, shot),
            Cue::Kill(call_in) => Self::call(name(call_in.function), program),
            Cue::Port(port, raw) => Self::port(*port, *raw, program),
            Cue::Switch(is_on) => Self::port(ports::ACTIVATION, (*is_on).into(), program),
        }
    }

    fn cues(&self, program: &Program) -> impl Iterator<Item = Cue> {
        let cues = match self {
            Self::Port { port: ports::ACTIVATION, value, .. } => {
                [None, Some(Cue::Switch(*value != 0.0))]
            }
            &Self::Port { port, value, .. } => {
                [None, Some(Cue::Port(port, port_dial(port, program.target()).raw(value)))]
            }
            Self::Call { name, values, then } => {
                [change_told_by(name), call_cue(name, values, then, program)]
            }
        };
        cues.into_iter().flatten()
    }
}

fn call_cue(name: &str, values: &[f64], then: &[UnitAction], program: &Program) -> Option<Cue> {
    let (call_in, target) = (program.call_in(name)?, program.target());
    let arguments = dials(name, target).zip(values).map(|(dial, &value)| dial.raw(value)).collect();
    Some(match name {
        "Killed" => Cue::KillWith(call_in, arguments),
        _ if is_aiming(name, target) => {
            Cue::Aim(call_in, arguments, then.iter().flat_map(|it| it.cues(program)).collect())
        }
        _ => Cue::Call(call_in, arguments),
    })
}

/// The game calls some functions because a port has changed, and scripts read that port in them.
fn change_told_by(call_in: &str) -> Option<Cue> {
    Some(match call_in {
        "Activate" => Cue::Port(ports::ACTIVATION, 1),
        "Deactivate" => Cue::Port(ports::ACTIVATION, 0),
        "StartMoving" => Cue::Port(ports::CURRENT_SPEED, TOP_SPEED),
        "StopMoving" => Cue::Port(ports::CURRENT_SPEED, 0),
        _ => return None,
    })
}
