//! `opsmith init`.

use std::convert::Infallible;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use opsmith::output::{self, Existing};
use opsmith::settings::FILE_NAME;
use opsmith::{Form, batch, diff, init};

use crate::arguments::Shared;
use crate::report::{Report, Reporter, Status};

#[derive(clap::Args)]
pub struct Init {
    /// The root of the mod
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Replace a settings file that is already there
    #[arg(long)]
    force: bool,
}

impl Init {
    pub fn run(&self, shared: &Shared) -> Result<Status> {
        ensure!(self.dir.is_dir(), "{} is not a folder", self.dir.display());
        let path = self.dir.join(FILE_NAME);
        let project = shared.project().without_settings_files();
        let found =
            shared.find(std::slice::from_ref(&self.dir), &[Form::Source, Form::Compiled], &[]);
        let scripts: Vec<_> = diff::scripts(found.inputs).into_values().collect();
        let mut evidence = Vec::new();
        let Ok(()) = batch::run(
            &scripts,
            shared.jobs,
            |pair| init::examine(&project, pair),
            |file| {
                evidence.push(file);
                Ok::<_, Infallible>(())
            },
        );

        let in_spring_mod = project.job(&path, Vec::new())?.spring_mod().map(|_| "recoil");
        let target = shared.target.as_deref().or(in_spring_mod).or(init::usual_target(&evidence));
        let text = init::settings_file(target, &self.includes(shared)?, &evidence);
        let mut report = Report::new(&path);
        let existing = if self.force { Existing::Replace } else { Existing::Keep };
        if report.absorb(output::write(&path, text.as_bytes(), existing)).is_some() {
            let count = |is_rebuilt| {
                evidence.iter().filter(|file| file.is_rebuilt == Some(is_rebuilt)).count()
            };
            report.counts = vec![
                ("sources that rebuild their binary", count(true)),
                ("sources that do not", count(false)),
            ];
            report.target = target.and_then(opsmith::languages::target_named);
        }
        let mut reporter = Reporter::new(shared, "written");
        reporter.add(report)?;
        Ok(reporter.finish())
    }

    /// The folders of `-I`, as the settings file must name them.
    fn includes(&self, shared: &Shared) -> Result<Vec<String>> {
        let root = self.dir.canonicalize()?;
        let from_root = |folder: &PathBuf| {
            let folder = folder.canonicalize()?;
            Ok(pathdiff::diff_paths(&folder, &root)
                .unwrap_or(folder)
                .to_string_lossy()
                .into_owned())
        };
        shared.include.iter().map(from_root).collect()
    }
}
