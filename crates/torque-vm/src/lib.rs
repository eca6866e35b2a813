//! Runs TorqueScript without the game, as the V12 engine's console does.
//!
//! A [`Machine`] holds all the state of a game's scripts. It reaches the outside only through the
//! [`Host`] that each call is given.
//!
//! ```
//! use opsmith_base::SourceFile;
//! use opsmith_torque_vm::{Machine, Transcript};
//!
//! let script = "function ring(%times) { $rings += %times; echo(\"ring\"); }";
//! let (mut machine, mut host) = (Machine::default(), Transcript::default());
//! machine.run_source(&mut host, &SourceFile::new("bell.cs", script))?;
//! machine.evaluate(&mut host, "schedule(500, 0, ring, 2)")?;
//! machine.advance(&mut host, 1000)?;
//! assert_eq!(machine.global("$rings"), "2");
//! assert_eq!(host.output, "ring\n");
//! # Ok::<(), opsmith_torque_vm::Stop>(())
//! ```

mod builtins;
pub mod console;
pub mod debug;
mod decode;
mod elements;
mod events;
mod files;
mod game;
mod host;
mod load;
mod machine;
mod names;
mod namespaces;
mod number;
mod objects;
mod program;
mod run;
mod tags;
mod value;

pub use game::{StandIn, builtins_of};
pub use host::{GameCall, Host, Stream, Transcript};
pub use load::{EVAL_NAME, INPUT_NAME, Script};
pub use machine::{Limits, Machine, Options, Stop, TICK_MILLISECONDS};
pub use opsmith_torque::paths::game_path;
