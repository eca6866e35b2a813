//! Finds the folders that make up the mod of a script.

use std::path::{Path, PathBuf};

use crate::Project;
use crate::layers::is_too_wide;
use crate::settings::FILE_NAME;

/// One folder of a mod, or beneath it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Layer {
    pub folder: PathBuf,
    /// What the game paths of its files start with: nothing in Tribes 2, and later its name.
    pub prefix: String,
    /// Whether the folders inside it count.
    pub is_deep: bool,
    /// Whether it must hold scripts for the game's own to be at hand.
    pub is_game: bool,
}

/// The folder that a script is in, and what decides its mod.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Site {
    pub folder: PathBuf,
    pub beneath: Vec<PathBuf>,
    pub is_tribes: bool,
}

/// The layers of a site's mod.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    /// The mod's own folder, then those beneath it, nearest first.
    pub layers: Vec<Layer>,
    /// What the game paths of the site's files start with.
    pub prefix: String,
}

impl Site {
    pub fn layout(&self, project: &Project) -> Layout {
        let real = project.canonical(&self.folder);
        let game = real.ancestors().find(|it| self.shared_folder(project, it).is_some());
        let root = real.ancestors().find(|it| self.is_root(project, it, game));
        let inside = real.strip_prefix(root.unwrap_or(&real)).unwrap_or(&real);
        let depth = inside.iter().count();

        // A file of no mod may lie anywhere, so it takes in only its neighbours.
        let mut own = self.layer(root.unwrap_or(&real), root.is_some() && root != game);
        own.prefix = if root.is_some() && root == game { String::new() } else { own.prefix };
        let as_given = self.folder.ancestors().nth(depth);
        if let Some(folder) = as_given.filter(|it| project.canonical(it) == own.folder) {
            own.folder = folder.to_owned();
        }
        let parts = inside.iter().map(|part| part.to_string_lossy().to_ascii_lowercase() + "/");
        let prefix = own.prefix.clone() + &parts.collect::<String>();

        let mut layers = vec![Layer { is_game: false, ..own }];
        let stated: Vec<_> = self.beneath.iter().map(|it| project.canonical(it)).collect();
        for folder in stated.iter().map(PathBuf::as_path).chain(game) {
            match self.shared_folder(project, folder) {
                None => layers.push(self.layer(folder, true)),
                Some(shared) => {
                    let top = Layer { prefix: String::new(), ..self.layer(folder, false) };
                    layers.extend([self.layer(&shared, true), top]);
                }
            }
        }
        Layout { layers, prefix }
    }

    fn layer(&self, folder: &Path, is_deep: bool) -> Layer {
        let name = folder.file_name().unwrap_or("mod".as_ref()).to_string_lossy();
        let prefix = if self.is_tribes { String::new() } else { name.to_ascii_lowercase() + "/" };
        Layer { folder: folder.to_owned(), prefix, is_deep, is_game: true }
    }

    /// If `folder` is a game's install, the folder in it that every mod builds on.
    fn shared_folder(&self, project: &Project, folder: &Path) -> Option<PathBuf> {
        if self.is_tribes {
            return project
                .find(folder, "base")
                .filter(|_| has(project, folder, "console_start.cs"));
        }
        let mut shared = ["common", "base"].into_iter().filter_map(|it| project.find(folder, it));
        shared.find(|shared| has(project, folder, "main.cs") && has(project, shared, "main.cs"))
    }

    fn is_root(&self, project: &Project, folder: &Path, game: Option<&Path>) -> bool {
        if game.is_some() && (game == Some(folder) || game == folder.parent()) {
            return true;
        }
        // In a later game, paths start from the install, whatever lies between.
        if game.is_some() && !self.is_tribes {
            return false;
        }
        let looks_like_mod = || match self.is_tribes {
            true => has_scripts_folder(project, folder),
            false => has(project, folder, "main.cs"),
        };
        project.find(folder, FILE_NAME).is_some() || (looks_like_mod() && !is_too_wide(folder))
    }
}

/// Whether a folder has a script, as source or compiled.
pub(super) fn has(project: &Project, folder: &Path, script: &str) -> bool {
    project.find(folder, script).or_else(|| project.find(folder, format!("{script}.dso"))).is_some()
}

/// Many projects have a `scripts` folder, so it counts only with TorqueScript near its top.
fn has_scripts_folder(project: &Project, folder: &Path) -> bool {
    let Some(scripts) = project.find(folder, "scripts") else { return false };
    let has_script = |folder: &Path| {
        project.files().names_in(folder).iter().any(|name| super::form_of(name.as_ref()).is_some())
    };
    has_script(&scripts)
        || project.files().names_in(&scripts).iter().any(|name| has_script(&scripts.join(name)))
}
