//! `opsmith compile`.

mod watch;

use std::path::{Path, PathBuf};

use anyhow::Result;
use opsmith::base::{Diagnostic, Outcome};
use opsmith::cob::{Dialect, Rounding, Scale};
use opsmith::inputs::{Found, Input};
use opsmith::settings::parse_choice;
use opsmith::toolchain::Earlier;
use opsmith::{Form, Job, Project, Settings};

use super::convert::{Conversion, Paths};
use crate::arguments::Shared;
use crate::report::Status;

#[derive(clap::Args)]
pub struct Compile {
    #[command(flatten)]
    paths: Paths,
    /// BOS: the compiler to imitate: cavedog, scriptor, scriptor-original, barsc or none
    #[arg(long, value_name = "NAME", value_parser = parse_choice::<Dialect>)]
    dialect: Option<Dialect>,
    /// BOS: the value of [1], such as 163840 or 65536
    #[arg(long, value_name = "X")]
    linear: Option<Scale>,
    /// BOS: the value of <1>, such as 182 or 65536/360
    #[arg(long, value_name = "X")]
    angular: Option<Scale>,
    /// BOS: how scaled literals round: single or double (both toward zero), or nearest
    #[arg(long, value_name = "HOW", value_parser = parse_choice::<Rounding>)]
    rounding: Option<Rounding>,
    /// BOS: the version to write, 4 or 6
    #[arg(long, value_name = "N")]
    cob_version: Option<u32>,
    /// Take the settings from an earlier build: a compiled file, or a folder that mirrors the input
    #[arg(long, value_name = "COMPILED")]
    like: Option<PathBuf>,
    /// Make the code smaller and faster
    #[arg(long)]
    optimize: bool,
    /// Fail on warnings
    #[arg(long)]
    strict: bool,
    /// Compile again whenever a source, an include or opsmith.toml changes
    #[arg(long)]
    watch: bool,
}

impl Compile {
    pub fn run(&self, shared: &Shared) -> Result<Status> {
        if self.watch {
            return watch::forever(self, shared);
        }
        self.compile(shared, self.find(shared), |_, _, _| {})
    }

    fn find(&self, shared: &Shared) -> Found {
        shared.find(&self.paths.inputs, &[Form::Source], &[])
    }

    /// Compiles what was found, and tells `observe` whether each job succeeded.
    fn compile(
        &self,
        shared: &Shared,
        found: Found,
        observe: impl Fn(&Input, &Job, bool) + Sync,
    ) -> Result<Status> {
        let project = Project::on_disk(Settings {
            dialect: self.dialect,
            version: self.cob_version,
            linear: self.linear,
            angular: self.angular,
            rounding: self.rounding,
            optimize: self.optimize.then_some(true),
            ..shared.settings()
        });
        let conversion = Conversion::to_compiled(&self.paths, self.strict, "compiled");
        conversion.run(shared, &project, found, |input, job, replaced| {
            let like = self.like.as_deref().map_or(Ok(None), |like| model(like, input, &project));
            let built = Outcome::from(like).and_then(|like| {
                input.language.compile(job, Earlier { like: like.as_deref(), replaced })
            });
            observe(input, job, built.value.is_some());
            built
        })
    }
}

/// The earlier build that `--like` names for an input. A folder need not hold one for each.
fn model(like: &Path, input: &Input, project: &Project) -> Result<Option<Vec<u8>>, Diagnostic> {
    if !project.is_folder(like) {
        return project.read(like).map(Some);
    }
    let relative = input.language.path_as(&input.relative, Form::Compiled);
    let path = relative.and_then(|relative| project.find(like, relative));
    path.map(|path| project.read(&path)).transpose()
}
