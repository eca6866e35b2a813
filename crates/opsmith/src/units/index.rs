//! The units of a mod, by the scripts that they use.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use indexmap::IndexSet;
use opsmith_assets::definition::{Definition, read_fbi, read_lua};
use opsmith_base::SourceFile;

use super::split_extension;
use crate::Project;
use crate::layers::Layers;

/// Kingdoms also reads `unitscb`, and patched builds of TA read such folders as `unitsE`.
const DEFINITIONS: &str = "units";

pub struct Unit {
    pub name: String,
    pub model: String,
    /// What [`script_key`] gives.
    pub script: String,
    pub definition: PathBuf,
}

/// Units by the last part of their script's key, with the nearest layer's first.
#[derive(Default)]
pub struct Index(HashMap<String, Vec<Unit>>);

impl Index {
    pub fn of(project: &Project, layers: &Layers) -> Self {
        let names = layers.roots().iter().flat_map(|root| {
            let mut names = project.files().names_in(root);
            names.sort_unstable();
            names
        });
        let folders: IndexSet<_> = names
            .filter_map(|name| Some(name.to_str()?.to_ascii_lowercase()))
            .filter(|name| name.starts_with(DEFINITIONS))
            .collect();
        let mut index = Self::default();
        for file in folders.iter().flat_map(|folder| layers.files_under(folder)) {
            for unit in units_in(project, &file.path) {
                index.0.entry(last_part(&unit.script).to_owned()).or_default().push(unit);
            }
        }
        index
    }

    /// The units whose script has the same file name as this one, in any folder.
    pub fn namesakes(&self, script: &str) -> &[Unit] {
        self.0.get(last_part(script)).map_or(&[], Vec::as_slice)
    }
}

/// A script's path from `scripts` in one spelling, with no extension.
pub fn script_key(path: &str) -> String {
    split_extension(path).0.to_ascii_lowercase().replace('\\', "/")
}

pub fn last_part(key: &str) -> &str {
    key.rsplit('/').next().unwrap_or(key)
}

/// A file that cannot be read defines nothing: the lookup then goes by name, and is unsure.
fn units_in(project: &Project, path: &Path) -> Vec<Unit> {
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    let (stem, extension) = split_extension(&file_name);
    let read: fn(&[u8]) -> Vec<Definition> = match &*extension {
        "fbi" => |text| read_fbi(text).into_iter().collect(),
        "lua" => read_lua,
        _ => return Vec::new(),
    };
    let saved = project.read(path).unwrap_or_default();
    let units = read(SourceFile::from_saved("", &saved).text()).into_iter().filter_map(|unit| {
        let name = unit.name.unwrap_or_else(|| stem.to_owned());
        let script = unit.script.unwrap_or_else(|| format!("{name}.cob"));
        (split_extension(&script).1 != "lua").then(|| Unit {
            model: unit.model.unwrap_or_else(|| name.clone()),
            script: script_key(&script),
            definition: path.to_owned(),
            name,
        })
    });
    units.collect()
}
