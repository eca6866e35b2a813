//! A debugger that goes both ways in time.
//!
//! The machine is deterministic, so a [`Recording`] runs the scripts once and notes each *point*:
//! the start of a statement, or a rest, at which no script runs. Each tick of the clock has a rest.
//! Steps and breakpoints are searches among the points. To show a point, the recording replays from
//! a copy of the machine at an earlier rest.
//!
//! ```
//! use opsmith_base::SourceFile;
//! use opsmith_torque_vm::debug::{Builds, Recording, Step};
//! use opsmith_torque_vm::{Options, Script, Transcript};
//!
//! let source = SourceFile::new("a.cs", "function f(%n)\n{\n   $x = %n;\n}\nf(7);");
//! let (script, files) = (Script::Source(source), Transcript::default());
//! let mut run = Recording::new(script, Options::default(), files, Builds::default()).unwrap();
//! run.record(10);
//! let inside = run.tape().step(0, Step::Into);
//! assert_eq!(run.machine_at(inside).locals(0), [("%n".into(), "7".into())]);
//! ```

mod builds;
mod recording;
mod replay;
mod state;
mod tape;

pub use self::builds::Builds;
pub use self::recording::{LIMITS, Recording};
pub(crate) use self::state::sorted_by_name;
pub use self::state::{ObjectSummary, PendingEvent, ROOT_GROUP};
pub use self::tape::{Line, LineKind, REST, Step, Tape};
pub use crate::run::RunningCall;
