//! The model of a run, and its export.

use std::path::{Path, PathBuf};

use opsmith::base::{Diagnostic, Diagnostics, Severity};
use opsmith::cob_vm::Program;
use opsmith::output::{self, Existing};
use opsmith::units::{Animation, DEFAULT_TEAM, Figure, Lookup, find_models};
use opsmith::{Job, Project};

use crate::report::Report;

#[derive(clap::Args)]
#[group(id = "bos-model")]
pub struct Flags {
    /// Use this 3DO or S3O, and not the one that the unit's definition names
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Run with no model
    #[arg(long, conflicts_with = "model")]
    no_model: bool,
    /// Write the run as an animated glTF, a .glb or a .gltf
    #[arg(long, value_name = "OUT", value_parser = Export::parse)]
    pub gltf: Option<Export>,
}

impl Flags {
    /// A model that the user names must load. Without one that is found, the script can still run.
    pub fn figure(
        &self,
        job: &Job,
        program: &Program,
        is_quiet: bool,
        report: &mut Report,
    ) -> Option<Figure> {
        let open =
            |path| Figure::open(job.project, path, program)?.in_mod_of(job.project, &job.path);
        if self.no_model || self.model.is_some() {
            return report.absorb(open(self.model.as_deref()?));
        }
        let lookup = find_models(job.project, &job.path);
        report.diagnostics.extend(doubt(&lookup).filter(|_| !is_quiet));
        let figure = open(lookup.best()?.path.as_deref()?);
        let warn = |error| report.diagnostics.push(as_warning(error, "the run has no model"));
        figure.map_err(warn).ok()
    }

    /// Whether the user named a model.
    pub fn names_model(&self) -> bool {
        self.model.is_some()
    }
}

/// A note on the model, unless the game is sure to use it.
fn doubt(lookup: &Lookup) -> Option<Diagnostic> {
    let first = lookup.matches.first().filter(|_| !lookup.is_sure())?;
    let message = match lookup.best().map(|best| best.name.escape_debug()) {
        None => format!("the mod has no 3DO or S3O `{}`", first.name.escape_debug()),
        Some(name) if lookup.is_shared() => {
            format!("units with {} models use this script; assuming `{name}`", lookup.matches.len())
        }
        Some(name) => {
            format!("no unit's definition names this script; assuming the model `{name}`")
        }
    };
    let note = Diagnostic::new(Severity::Info, "assumed-model", message);
    Some(note.help("name the model with `--model FILE`, or pass `--no-model`"))
}

fn as_warning(error: Diagnostic, outcome: &str) -> Diagnostic {
    let code = if error.code == "missing-texture" { error.code } else { "bad-model" };
    Diagnostic::warning(code, error.message).help(outcome)
}

/// Where a glTF goes, and in which form.
#[derive(Clone)]
pub struct Export {
    path: PathBuf,
    is_binary: bool,
}

impl Export {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let extension = Path::new(text).extension().unwrap_or_default().to_ascii_lowercase();
        let is_known = extension == "glb" || extension == "gltf";
        let export = Self { path: text.into(), is_binary: extension == "glb" };
        is_known.then_some(export).ok_or("the name must end in .glb or .gltf")
    }

    pub fn write(&self, project: &Project, animation: &Animation, diagnostics: &mut Diagnostics) {
        let mut faults = Vec::new();
        let coats = animation.figure().coats_or_errors(project, DEFAULT_TEAM).into_iter();
        let coats = coats.map(|coat| coat.map_err(|error| faults.push(error)).unwrap_or_default());
        let gltf = animation.to_gltf(&coats.collect::<Vec<_>>());
        let outcome = match faults.len() {
            1 => "its faces are grey".to_owned(),
            count => format!("the faces of {count} textures are grey"),
        };
        diagnostics.extend(faults.into_iter().next().map(|first| as_warning(first, &outcome)));
        let bytes = if self.is_binary { gltf.to_glb() } else { gltf.to_text() };
        diagnostics.extend(output::write(&self.path, &bytes, Existing::Replace).err());
    }
}
