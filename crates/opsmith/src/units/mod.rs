//! A unit script's model: finding it, binding it to the script, dressing it, and filming it.
//!
//! ```
//! use std::path::Path;
//!
//! use opsmith::cob_vm::Simulation;
//! use opsmith::languages::bos::Bos;
//! use opsmith::units::Figure;
//! use opsmith::{Form, Project, Settings};
//!
//! let project = Project::on_disk(Settings::default());
//! let script = Path::new("../../examples/mod/scripts/warden.bos");
//! let program = Bos::program(&project.open(script)?, Form::Source).into_result()?;
//! let figure = Figure::find(&project, script, &program)?.unwrap();
//!
//! let mut simulation = Simulation::new(&program, 0);
//! simulation.set_skeleton(figure.skeleton.clone());
//! simulation.call("Create", &[]);
//! simulation.call("AimPrimary", &[16384, 0]);
//! simulation.run_until(60);
//! let [left, _, ahead] = simulation.piece_origin(program.piece("flare").unwrap()).unwrap();
//! assert!(left > 20.0 && ahead.abs() < 0.1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod animation;
mod figure;
mod index;
mod lookup;
mod wardrobe;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use opsmith_assets::model::{self, Model};
use opsmith_assets::texture::Color;
use opsmith_base::Diagnostic;
use opsmith_base::reader::FormatError;

pub use self::animation::Animation;
pub use self::figure::Figure;
use self::index::Index;
pub use self::lookup::{Lookup, Match, find_models};
use crate::Project;
use crate::project::Memo;

/// The colour of the first player in these games: blue.
pub const DEFAULT_TEAM: Color = [40, 90, 235];

/// Where a mod keeps its models.
const MODELS: &str = "objects3d";

/// What a project remembers of its units.
#[derive(Default)]
pub(crate) struct Known {
    /// By the roots of a mod's layers. Threads wait for the one that reads the definitions.
    indexes: Memo<Vec<PathBuf>, Arc<OnceLock<Index>>>,
    piece_names: Memo<PathBuf, Result<Arc<[String]>, Diagnostic>>,
    models: Memo<PathBuf, Result<Arc<Model>, Diagnostic>>,
}

/// The names of the pieces of the model at `path`. Engines compare them in any letter case.
pub fn piece_names(project: &Project, path: &Path) -> Result<Arc<[String]>, Diagnostic> {
    project.units.piece_names.get(path, || read(project, path, model::piece_names).map(Arc::from))
}

fn model(project: &Project, path: &Path) -> Result<Arc<Model>, Diagnostic> {
    project.units.models.get(path, || read(project, path, Model::read).map(Arc::new))
}

/// Reads a binary file. An error names it, since it is not the file that the user asked about.
fn read<T>(
    project: &Project,
    path: &Path,
    decode: impl FnOnce(&[u8]) -> Result<T, FormatError>,
) -> Result<T, Diagnostic> {
    decode(&project.read(path)?).map_err(|error| malformed(path, error))
}

fn malformed(path: &Path, error: FormatError) -> Diagnostic {
    let message = format!("cannot read {}: {error}", path.display());
    Diagnostic { message, ..error.into() }
}

/// The nearest folder of a name at or above `path`.
fn enclosing<'a>(path: &'a Path, name: &str) -> Option<&'a Path> {
    path.ancestors().find(|it| it.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name)))
}

/// Whether a name from a file stays inside the folder that it is looked for in.
fn stays_inside(name: &str) -> bool {
    name.split(['/', '\\']).all(|part| part != "..")
}

/// A file's name without its extension, and the extension in lower case.
fn split_extension(name: &str) -> (&str, String) {
    match name.rsplit_once('.').filter(|(_, extension)| !extension.contains(['/', '\\'])) {
        Some((stem, extension)) => (stem, extension.to_ascii_lowercase()),
        None => (name, String::new()),
    }
}
