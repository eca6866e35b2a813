//! Lints a script within its mod.

use std::cell::OnceCell;
use std::sync::Arc;

use opsmith_base::Diagnostic;
use opsmith_torque::Target;
use opsmith_torque::builtins::Builtins;
use opsmith_torque::lint::{self, Index, Surroundings};

use super::mods::Mod;
use super::{Torque, options, read, source_target};
use crate::{Form, Job, Toolchain};

pub(super) fn source(job: &Job) -> Result<Vec<Diagnostic>, Diagnostic> {
    let place = Place::new(job, Form::Source, source_target(job)?);
    Ok(lint::lint(&job.source(), &options(job)?, &place))
}

pub(super) fn compiled(job: &Job) -> Result<Vec<Diagnostic>, Diagnostic> {
    let (dso, code) = read(job)?;
    let place = Place::new(job, Form::Compiled, dso.target);
    Ok(lint::lint_compiled(&job.path.to_string_lossy(), &dso, &code, &place))
}

/// A file's place in its mod, which is looked at only when a rule asks.
struct Place<'job> {
    job: &'job Job<'job>,
    form: Form,
    target: &'static Target,
    home: OnceCell<(Arc<Mod>, String)>,
    index: OnceCell<Arc<Index>>,
}

impl<'job> Place<'job> {
    fn new(job: &'job Job<'job>, form: Form, target: &'static Target) -> Self {
        Self { job, form, target, home: OnceCell::new(), index: OnceCell::new() }
    }

    /// The mod, and the file's game path in it.
    fn home(&self) -> &(Arc<Mod>, String) {
        self.home.get_or_init(|| Mod::with_game_path(self.job, self.target))
    }
}

impl Surroundings for Place<'_> {
    fn game_path(&self) -> &str {
        &self.home().1
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| self.home().0.index(self.job.project, self.game_path()))
    }

    fn has_game(&self) -> bool {
        self.home().0.has_game()
    }

    fn lacks(&self, written: &[u8]) -> bool {
        self.home().0.lacks(self.job.project, self.game_path(), written)
    }

    fn builtins(&self) -> &Builtins {
        opsmith_torque_vm::builtins_of(self.target)
    }

    fn compiled(&self) -> Option<Vec<u8>> {
        crate::lint::level_of(self.job, &lint::rules::STALE_DSO)?;
        let Job { project, path, .. } = self.job;
        let beside = Torque.path_as(path, Form::Compiled).filter(|_| self.form == Form::Source)?;
        project.read(&project.find_file(&beside)?).ok()
    }
}
