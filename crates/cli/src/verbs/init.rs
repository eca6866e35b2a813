//! `opsmith init`.

use std::convert::Infallible;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use opsmith::output::{self, Existing};
use opsmith::settings::FILE_NAME;
use opsmith::{Form, Project, batch, diff, init};

use crate::arguments::Shared;
use crate::destination::check_loose;
use crate::report::{Report, Reporter, Status};

#[derive(clap::Args)]
pub struct Init {
    /// The root of the mod
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The folder to write opsmith.toml to, such as the one that an archive is extracted to
    /// [default: the root of the mod]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Replace a settings file that is already there
    #[arg(long)]
    force: bool,
}

impl Init {
    pub fn run(&self, shared: &Shared) -> Result<Status> {
        let project = shared.project().without_settings_files();
        let kind = project.files().kind(&self.dir);
        let kind = kind.with_context(|| format!("cannot read {}", self.dir.display()))?;
        ensure!(kind.is_folder(), "{} is not a folder", self.dir.display());
        let folder = self.output.as_ref().unwrap_or(&self.dir);
        check_loose(folder, &project)?;
        let path = folder.join(FILE_NAME);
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

        let at_root = project.job(&self.dir.join(FILE_NAME), Vec::new())?;
        let in_spring_mod = at_root.spring_mod().map(|_| "recoil");
        let target = shared.target.as_deref().or(in_spring_mod).or(init::usual_target(&evidence));
        let text = init::settings_file(target, &includes(&project, folder)?, &evidence);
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
}

/// The folders of `-I`, as a settings file in `folder` must name them.
fn includes(project: &Project, folder: &Path) -> Result<Vec<String>> {
    let root = std::path::absolute(project.canonical(folder))?;
    let from_root = |include: &PathBuf| {
        project
            .files()
            .kind(include)
            .with_context(|| format!("cannot read {}", include.display()))?;
        let include = project.canonical(include);
        Ok(pathdiff::diff_paths(&include, &root).unwrap_or(include).to_string_lossy().into_owned())
    };
    project.flags().include.iter().map(from_root).collect()
}
