//! Sets up the TorqueScript machine for a file: its game, its mod, and its code.

use std::path::{Path, PathBuf};

use opsmith_base::Diagnostic;
use opsmith_torque::Target;
use opsmith_torque_vm::{Host, Machine, Options, Script, Stop};

use super::sandbox::Sandbox;
use super::{Torque, read, source_target, stated_target};
use crate::project::folder_of;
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
    /// [root of the mod](mod_root).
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
        let mut layers = vec![root.map_or_else(|| mod_root(job), Path::to_owned)];
        layers.extend(job.settings().beneath);
        let machine = Machine::new(Options { target, stand_in_for_all, ..options });
        Ok(Self { machine, host: Sandbox::new(&layers, console)? })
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

/// The folder that a script's paths start from: the one above the nearest `scripts` folder that it
/// is in, as in the game; else that of its `opsmith.toml`; else its own.
pub fn mod_root(job: &Job) -> PathBuf {
    let folder = folder_of(&job.path).join(".");
    let folder = folder.canonicalize().unwrap_or(folder);
    let settings_root =
        folder.ancestors().nth(job.folder_in_mod().iter().count()).unwrap_or(&folder);
    let has_settings = job.project.find(settings_root, crate::settings::FILE_NAME).is_some();
    let is_scripts = |folder: &&Path| {
        folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("scripts"))
    };
    // A folder such as `~/scripts` belongs to no mod.
    let home = std::env::home_dir().unwrap_or_default();
    let is_mod = |root: &&Path| {
        !home.starts_with(root)
            && root.parent().is_some()
            && (!has_settings || root.starts_with(settings_root))
    };
    let above_scripts = folder.ancestors().find(is_scripts).and_then(Path::parent);
    above_scripts.filter(is_mod).unwrap_or(settings_root).to_owned()
}
