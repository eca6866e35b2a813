//! Runs COB unit scripts by the rules of Total Annihilation, TA: Kingdoms or Spring/Recoil.
//!
//! A [`Program`] is decoded once and shared. A [`Unit`] runs it, and knows its game only through a
//! [`Host`]. A [`Simulation`] is a unit in a stand-in game, the [`World`], that follows a [`Plan`].
//! A [`Recording`] of one can be shown at any statement. Nothing here does I/O, and equal seeds
//! give equal runs.
//!
//! ```
//! use opsmith_base::SourceFile;
//! use opsmith_cob::compile::compile_mapped;
//! use opsmith_cob::preprocess::NoIncludes;
//! use opsmith_cob::{Cob, Lexed, Options};
//! use opsmith_cob_vm::{Program, Simulation};
//!
//! let text = "piece gun; static-var shots;
//!             FirePrimary() { shots = 1; move gun to z-axis 900 speed 3000; }";
//! let source = Lexed::new(SourceFile::new("unit.bos", text));
//! let (compiled, map) = compile_mapped(&source, &Options::default(), &NoIncludes);
//! let file = compiled.outcome.into_result()?;
//! let program = Program::new(Cob::read(&file)?, compiled.target, Some(map));
//!
//! let mut simulation = Simulation::new(&program, 0);
//! simulation.call("FirePrimary", &[]);
//! simulation.run_until(5);
//! assert_eq!(simulation.unit.static_named("shots"), Some(1));
//! assert_eq!(simulation.unit.piece_named("gun").map(|gun| gun.position), Some([0, 0, 500]));
//! assert!(simulation.unit.faults().is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agenda;
mod call_in;
mod code;
mod fault;
mod host;
mod life;
mod machine;
mod placement;
mod plan;
pub mod ports;
mod profile;
mod program;
mod recording;
mod rules;
mod simulation;
mod skeleton;
mod thread;
mod trace;
mod track;
mod translate;
mod unit;
mod world;

pub use call_in::CallIn;
pub use fault::{Fault, FaultKind, Gravity};
pub use host::{Answer, Effect, Host, LUA_PORTS};
pub use placement::{Placement, aim_direction};
pub use plan::{Cue, Plan};
pub use profile::{FunctionProfile, Profile, Unrun};
pub use program::Program;
pub use recording::{
    Activity, Ending, Fate, History, Moment, Recording, Signal, StackFrame, ThreadLife, ThreadView,
    View,
};
pub use rules::TICKS_PER_SECOND;
pub use simulation::Simulation;
pub use skeleton::{Bone, Skeleton};
pub use trace::{Event, Order, Record};
pub use track::{Channel, Freedom};
pub use unit::{DEFAULT_BUDGET, Look, Pose, Unit};
pub use world::{TOP_SPEED, World};
