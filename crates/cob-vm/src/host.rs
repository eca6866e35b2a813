//! What a unit needs from its game.

use crate::Pose;

/// How many values a Lua call can take and give, in the ports from `LUA0`.
pub const LUA_PORTS: usize = 10;

/// The game around a unit. [`crate::ports::compute`] answers the ports that are only arithmetic.
pub trait Host {
    /// Reads a port. Arguments that the script does not give are 0.
    fn get(&mut self, port: i32, arguments: [i32; 4]) -> i32;

    /// Reads `PIECE_XZ` or `PIECE_Y`, for which a game with a model needs the poses of the pieces.
    fn get_place(&mut self, port: i32, arguments: [i32; 4], _poses: &dyn Fn(usize) -> Pose) -> i32 {
        self.get(port, arguments)
    }

    /// Writes a port.
    fn set(&mut self, port: i32, value: i32);

    /// Something to show, play or do.
    fn effect(&mut self, _effect: Effect) {}

    /// A call-in has ended.
    fn answered(&mut self, _answer: Answer) {}

    /// Recoil: calls Lua. The first `count` values are the arguments; the script reads all of them
    /// afterwards from `LUA0` onward, and takes the first for the status.
    fn lua(&mut self, _name: &str, values: &mut [i32; LUA_PORTS], _count: usize) {
        values[0] = 0;
    }

    /// Kingdoms: runs a mission command.
    fn mission(&mut self, _command: &str, _arguments: &[i32]) -> i32 {
        0
    }

    /// Whether the unit carries another.
    fn carries(&mut self, _unit: i32) -> bool {
        false
    }

    /// The unit that carries this one, or 0.
    fn carrier(&mut self) -> i32 {
        0
    }
}

/// Something that a script has the game show, play or do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// `emit-sfx`.
    Emit {
        /// The piece's index.
        piece: u32,
        /// The type of effect.
        kind: i32,
    },
    /// `explode`.
    Explode {
        /// The piece's index.
        piece: u32,
        /// How it explodes.
        flags: i32,
    },
    /// Recoil: `show` in a fire call-in.
    Flare {
        /// The piece's index.
        piece: u32,
    },
    /// `play-sound`.
    Sound {
        /// The index in the sound table.
        sound: u32,
        /// The priority; to Recoil, the volume.
        priority: i32,
    },
    /// `attach-unit`.
    Attach {
        /// The cargo.
        unit: i32,
        /// The piece's index; negative to stow the cargo out of sight.
        piece: i32,
    },
    /// `drop-unit`.
    Drop {
        /// The cargo.
        unit: i32,
    },
}

/// How a call-in ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer {
    /// The function's index.
    pub function: u32,
    /// What it returned; `None` if a signal or a fault ended it.
    pub returned: Option<i32>,
    pub(crate) values: [i32; 4],
    pub(crate) count: usize,
}

impl Answer {
    /// The last values of its parameters, up to four. A query answers in these.
    pub fn parameters(&self) -> &[i32] {
        &self.values[..self.count]
    }
}
