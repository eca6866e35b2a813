//! Sets up the TorqueScript machine for a file: its game, its mod, and its code.

use std::path::Path;

use opsmith_base::Diagnostic;
use opsmith_torque::Target;
use opsmith_torque_vm::{Host, Machine, Options, Script, Stop};

use super::sandbox::Sandbox;
use super::{Torque, read, source_target, stated_target};
use crate::{Form, Job, Toolchain};

/// A machine, and the files that its scripts can read.
pub struct Session<C> {
    /// The scripts' state.
    pub machine: Machine,
    /// The host to give each call of the machine.
    pub host: Sandbox<C>,
}

impl<C: Host> Session<C> {
    /// A session for the game and the mod of a file, which is not yet run. `root` overrules the
    /// [root of the mod](Job::mod_root).
    pub fn new(
        job: &Job,
        form: Form,
        root: Option<&Path>,
        options: Options,
        console: C,
    ) -> Result<Self, Diagnostic> {
        let target = match form {
            Form::Source => source_target(job)?,
            Form::Compiled => read(job)?.0.target,
            Form::Listing => stated_target(job)?.unwrap_or(Target::DEFAULT),
        };
        // Only the functions and classes of Tribes 2 are known by name.
        let stand_in_for_all = options.stand_in_for_all || target != Target::DEFAULT;
        let mut layers = vec![root.map_or_else(|| job.mod_root(), Path::to_owned)];
        layers.extend(job.settings().beneath);
        let machine = Machine::new(Options { target, stand_in_for_all, ..options });
        Ok(Self { machine, host: Sandbox::new(job.project, &layers, console)? })
    }

    /// Runs a source, a compiled file or a listing.
    pub fn run(&mut self, job: &Job, form: Form) -> Result<(), Stop> {
        self.machine.run(&mut self.host, &script(job, form).map_err(Stop::Error)?)
    }
}

/// A source, a compiled file or a listing, as the machine takes it.
pub fn script(job: &Job, form: Form) -> Result<Script, Vec<Diagnostic>> {
    let bytes = match form {
        Form::Source => return Ok(Script::Source(job.source())),
        Form::Compiled => job.bytes.clone(),
        Form::Listing => Torque.assemble(job).into_result().map_err(|found| found.to_vec())?.bytes,
    };
    Ok(Script::Compiled { name: job.path.to_string_lossy().into_owned(), bytes })
}

/// The machine's seed for any number. Its generator never leaves 0, so seeds are folded into the
/// range above that.
pub fn random_seed(seed: u64) -> u32 {
    (seed.wrapping_sub(1) % (i32::MAX as u64 - 1)) as u32 + 1
}
