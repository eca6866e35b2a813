//! Finds a script's model: by the definitions of the units that use it, else by name.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::index::{Index, Unit, last_part, script_key};
use super::{MODELS, enclosing, split_extension, stays_inside};
use crate::Project;
use crate::layers::Layers;
use crate::project::folder_of;

/// In the order in which Recoil tries them for a name that has none.
const EXTENSIONS: [&str; 2] = ["3do", "s3o"];

/// The models that a script may be for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lookup {
    /// One for each model, with the likeliest first.
    pub matches: Vec<Match>,
    /// Whether the script lies where the definitions say, and does not merely have the same name.
    is_in_place: bool,
}

/// A model, and why it goes with a script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    /// The units that have this model and the script. With none, only the names agree.
    pub units: Vec<String>,
    /// The file that defines the first of them.
    pub definition: Option<PathBuf>,
    /// The model's name, as the definition gives it.
    pub name: String,
    /// The file; `None` if the mod has no 3DO or S3O of that name.
    pub path: Option<PathBuf>,
}

impl Match {
    /// Whether a definition names the model.
    pub fn is_defined(&self) -> bool {
        self.definition.is_some()
    }
}

impl Lookup {
    /// The likeliest model that exists.
    pub fn best(&self) -> Option<&Match> {
        self.matches.iter().find(|found| found.path.is_some())
    }

    /// Whether the game runs the script with [`Self::best`], and with no other model.
    pub fn is_sure(&self) -> bool {
        self.is_in_place && !self.is_shared() && self.best().is_some()
    }

    /// Whether units with different models use the script.
    pub fn is_shared(&self) -> bool {
        self.matches.len() > 1
    }
}

/// Looks in the script's mod and beneath it. The script may be in any form, and need not exist.
pub fn find_models(project: &Project, script: &Path) -> Lookup {
    let Ok(job) = project.job(script, Vec::new()) else { return Lookup::default() };
    let layers = job.layers();
    let name = Path::new(script.file_name().unwrap_or_default());
    let folder = project.canonical(folder_of(script));
    let inside =
        enclosing(&folder, "scripts").and_then(|scripts| folder.strip_prefix(scripts).ok());
    let key = script_key(&inside.unwrap_or(Path::new("")).join(name).to_string_lossy());

    // A mod with no models is not worth reading the definitions of.
    if layers.find(MODELS).is_some() {
        let cell = project.units.indexes.get(layers.roots(), Default::default);
        let namesakes = cell.get_or_init(|| Index::of(project, &layers)).namesakes(&key);
        let is_named = namesakes.iter().any(|unit| unit.script == key);
        let users = namesakes.iter().filter(|unit| !is_named || unit.script == key);
        let matches = by_definition(&layers, users.collect(), last_part(&key));
        if !matches.is_empty() {
            return Lookup { matches, is_in_place: is_named && inside.is_some() };
        }
    }
    let found = by_name(project, &layers, &key, folder_of(script));
    Lookup { matches: found.into_iter().collect(), is_in_place: false }
}

fn by_definition(layers: &Layers, mut users: Vec<&Unit>, stem: &str) -> Vec<Match> {
    users.sort_by_key(|unit| !unit.name.eq_ignore_ascii_case(stem));
    let mut matches = IndexMap::new();
    for unit in users {
        let path = locate(layers, &unit.model);
        let model = path.clone().ok_or_else(|| unit.model.to_ascii_lowercase());
        let found = matches.entry(model).or_insert_with(|| Match {
            units: Vec::new(),
            definition: Some(unit.definition.clone()),
            name: unit.model.clone(),
            path,
        });
        found.units.push(unit.name.clone());
    }
    matches.into_values().collect()
}

/// A model of the script's name among the mod's, or beside the script.
fn by_name(project: &Project, layers: &Layers, key: &str, folder: &Path) -> Option<Match> {
    let stem = last_part(key);
    let beside = |extension: &&str| project.find(folder, format!("{stem}.{extension}"));
    let among_models = locate(layers, key).or_else(|| locate(layers, stem));
    let path = among_models.or_else(|| EXTENSIONS.iter().find_map(beside))?;
    Some(Match { units: Vec::new(), definition: None, name: stem.to_owned(), path: Some(path) })
}

fn locate(layers: &Layers, name: &str) -> Option<PathBuf> {
    let first_part = name.split(['/', '\\']).next().filter(|_| stays_inside(name))?;
    let folder = if first_part.eq_ignore_ascii_case(MODELS) { "." } else { MODELS };
    if EXTENSIONS.contains(&&*split_extension(name).1) {
        return layers.find(format!("{folder}/{name}"));
    }
    EXTENSIONS.iter().find_map(|extension| layers.find(format!("{folder}/{name}.{extension}")))
}
