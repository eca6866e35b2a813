//! A timeline of what a unit's threads do.

use opsmith_cob::constants::{Family, name_of};

use crate::{Answer, Channel, Effect, Look, Program};

/// An order to a piece on one axis. Speeds are for each second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// `now`.
    Put(i32),
    /// `move`, `turn` or `scale` with a speed.
    Approach {
        /// Where it is going.
        target: i32,
        /// How fast.
        speed: i32,
    },
    /// `spin`.
    Spin {
        /// The speed to reach.
        speed: i32,
        /// 0 to reach it at once.
        acceleration: i32,
    },
    /// `stop-spin`.
    StopSpin {
        /// 0 to stop at once.
        deceleration: i32,
    },
}

/// Something that a thread does, or that happens to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// It was made.
    Started {
        /// The slot of the thread that made it; `None` for a call-in.
        parent: Option<usize>,
        /// Its arguments, in the order in which it gets them.
        arguments: Vec<i32>,
    },
    /// It called this function, with no new thread.
    Called(u32),
    /// It returned this, or was killed. A call-in has [`Self::Answered`] instead.
    Ended(Option<i32>),
    /// It was a call-in, and has ended.
    Answered(Answer),
    /// It went to sleep.
    Slept {
        /// What it asked for.
        milliseconds: i32,
        /// The tick in which it wakes.
        until: u32,
    },
    /// It began to wait.
    Waited(Channel),
    /// It sent a signal.
    Signalled(i32),
    /// It gave a piece an order.
    Ordered(Channel, Order),
    /// It set a switch of a piece.
    Switched {
        /// The piece's index.
        piece: u32,
        /// The switch.
        look: Look,
        /// Its new state.
        is_on: bool,
    },
    /// It had the game do something.
    Effect(Effect),
    /// It wrote a port.
    Set {
        /// The port.
        port: i32,
        /// The value.
        value: i32,
    },
    /// It called Lua.
    Lua {
        /// The index of the function that stands for Lua's.
        function: u32,
        /// The arguments.
        arguments: Vec<i32>,
    },
    /// It ran a mission command.
    Mission {
        /// The command's index in the sound table.
        text: u32,
        /// The arguments.
        arguments: Vec<i32>,
    },
}

/// An event with its time and thread.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The tick.
    pub tick: u32,
    /// The thread's slot.
    pub slot: usize,
    /// The function in which the thread began.
    pub function: u32,
    /// What happened.
    pub event: Event,
}

impl Event {
    /// The event in the words of BOS, with raw numbers.
    pub fn describe(&self, program: &Program) -> String {
        let function = |index: &u32| &program.functions()[*index as usize];
        let piece = |index: &u32| &program.pieces()[*index as usize];
        match self {
            Self::Started { parent: None, arguments } => {
                format!("called by the game ({})", list(arguments))
            }
            Self::Started { parent: Some(parent), arguments } => {
                format!("started by thread {parent} ({})", list(arguments))
            }
            Self::Called(callee) => format!("call-script {}", function(callee)),
            Self::Ended(None) | Self::Answered(Answer { returned: None, .. }) => "killed".into(),
            Self::Ended(Some(value))
            | Self::Answered(Answer { returned: Some(value), count: 0, .. }) => {
                format!("return {value}")
            }
            Self::Answered(answer @ Answer { returned: Some(value), .. }) => {
                format!("return {value} with ({})", list(answer.parameters()))
            }
            Self::Slept { milliseconds, until } => {
                format!("sleep {milliseconds} until tick {until}")
            }
            Self::Waited(Channel { piece: index, freedom }) => {
                format!("wait-for-{} {} {freedom}", freedom.verb(), piece(index))
            }
            Self::Signalled(mask) => format!("signal {mask}"),
            Self::Ordered(channel, order) => order.describe(piece(&channel.piece), *channel),
            Self::Switched { piece: index, look, is_on } => {
                let verbs = match look {
                    Look::Shown => ["hide", "show"],
                    Look::Cached => ["dont-cache", "cache"],
                    Look::Shaded => ["dont-shade", "shade"],
                    Look::Shadowed => ["dont-shadow", "shadow"],
                };
                format!("{} {}", verbs[usize::from(*is_on)], piece(index))
            }
            Self::Effect(effect) => effect.describe(program),
            Self::Set { port, value } => {
                format!("set {} to {value}", named(Family::Port, *port, program))
            }
            Self::Lua { function: callee, arguments } => {
                format!("call-script {}({})", function(callee), list(arguments))
            }
            Self::Mission { text, arguments } => {
                format!(
                    "Mission-Command {:?} ({})",
                    program.sounds()[*text as usize],
                    list(arguments)
                )
            }
        }
    }
}

impl Order {
    fn describe(self, piece: &str, Channel { freedom, .. }: Channel) -> String {
        let verb = freedom.verb();
        match self {
            Self::Put(value) => format!("{verb} {piece} to {freedom} {value} now"),
            Self::Approach { target, speed } => {
                format!("{verb} {piece} to {freedom} {target} speed {speed}")
            }
            Self::Spin { speed, acceleration } => {
                format!("spin {piece} around {freedom} speed {speed} accelerate {acceleration}")
            }
            Self::StopSpin { deceleration } => {
                format!("stop-spin {piece} around {freedom} decelerate {deceleration}")
            }
        }
    }
}

impl Effect {
    /// The effect in the words of BOS.
    pub fn describe(self, program: &Program) -> String {
        let name = |piece: u32| program.pieces().get(piece as usize).map_or("-1", String::as_str);
        match self {
            Self::Emit { piece, kind } => {
                format!("emit-sfx {} from {}", named(Family::Effect, kind, program), name(piece))
            }
            Self::Explode { piece, flags } => format!("explode {} type {flags}", name(piece)),
            Self::Flare { piece } => format!("muzzle flash at {}", name(piece)),
            Self::Sound { sound, priority } => {
                format!("play-sound({:?}, {priority})", program.sounds()[sound as usize])
            }
            Self::Attach { unit, piece } => format!("attach-unit {unit} to {}", name(piece as u32)),
            Self::Drop { unit } => format!("drop-unit {unit}"),
        }
    }
}

fn named(family: Family, value: i32, program: &Program) -> String {
    name_of(family, value, program.target()).map_or_else(|| value.to_string(), String::from)
}

fn list(values: &[i32]) -> String {
    values.iter().map(i32::to_string).collect::<Vec<_>>().join(", ")
}
