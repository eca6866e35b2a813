//! A mod and what lies beneath it, searched in the order of the games.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use opsmith_base::Diagnostic;

use crate::files::{has_archive_name, unreadable};
use crate::project::folder_of;
use crate::{Job, Project, settings};

/// The archives that a game loads from its folder, after the loose files, the strongest first.
/// Spring loads only those that a mod names.
const LOADED: [&str; 6] = ["gp3", "ccx", "ufo", "hpi", "kmp", "vl2"];

/// Folders and archives; of several files with one relative path, that of the first counts.
pub struct Layers<'a> {
    project: &'a Project,
    roots: Vec<PathBuf>,
}

/// A file of one of the [`Layers`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layered {
    /// Its path from the root of its layer, with `/`.
    pub relative: String,
    /// Where it is.
    pub path: PathBuf,
}

impl<'a> Layers<'a> {
    /// Each of `roots`, followed by the archives that a game would load from it.
    pub fn new(project: &'a Project, roots: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        let with_archives =
            |root: &Path| [&[root.to_owned()], &*project.archives_in(root)].concat();
        let roots = roots.into_iter().flat_map(|root| with_archives(root.as_ref()));
        Self { project, roots: roots.collect() }
    }

    /// The folders and archives, nearest first.
    pub fn roots(&self) -> &[PathBuf] {
        &self.roots
    }

    /// The file or folder that `relative` names in the nearest layer that has it, in any letter
    /// case and with either slash.
    pub fn find(&self, relative: impl AsRef<OsStr>) -> Option<PathBuf> {
        self.roots.iter().find_map(|root| self.project.find(root, &relative))
    }

    /// The files at any depth under a relative folder, nearest layer first, without those that a
    /// nearer layer hides.
    pub fn files_under(&self, relative: impl AsRef<OsStr>) -> Vec<Layered> {
        let (mut found, mut seen) = (Vec::new(), HashSet::default());
        for root in &self.roots {
            let Some(folder) = self.project.find(root, &relative) else { continue };
            for path in self.project.files_under(&folder) {
                let relative = slashed(path.strip_prefix(root).unwrap_or(&path));
                if seen.insert(relative.to_ascii_lowercase()) {
                    found.push(Layered { relative, path });
                }
            }
        }
        found
    }

    /// Why layers cannot be read. Searches pass over these, as the games do.
    pub fn problems(&self) -> impl Iterator<Item = Diagnostic> {
        let problem =
            |root: &PathBuf| Some(unreadable(root, &self.project.files().kind(root).err()?));
        self.roots.iter().filter_map(problem)
    }
}

/// A relative path with `/` between its parts, on every system.
pub fn slashed(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// The archives among the `names` of a folder that a game loads, the strongest first. Of one kind,
/// the first by name wins in Total Annihilation, and the last in Tribes 2.
pub(crate) fn in_load_order<'a>(names: impl Iterator<Item = &'a OsStr>) -> Vec<&'a OsStr> {
    let mut names: Vec<_> = names.filter(|name| has_archive_name(name.as_ref())).collect();
    names.sort_by_cached_key(|name| name.to_ascii_lowercase());
    let of_kind = |kind: &str| {
        let is_of_kind = |name: &&OsStr| has_extension(name.as_ref(), kind);
        let mut names: Vec<_> = names.iter().copied().filter(is_of_kind).collect();
        if kind == "vl2" {
            names.reverse();
        }
        names
    };
    LOADED.into_iter().flat_map(of_kind).collect()
}

/// Whether a name is that of a game's archive. A `.zip` or `.7z` may hold anything, such as a backup.
pub fn is_game_archive(path: &Path) -> bool {
    has_archive_name(path) && !has_extension(path, "zip") && !has_extension(path, "7z")
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Whether a folder holds too much to be a mod, whatever is in it: `~/scripts` belongs to none.
pub(crate) fn is_too_wide(folder: &Path) -> bool {
    let is_home = || std::env::home_dir().is_some_and(|home| home.starts_with(folder));
    folder.has_root() && (folder.parent().is_none() || is_home())
}

impl<'a> Job<'a> {
    /// The [mod](Self::mod_root) of the file, and then what the settings put beneath it.
    pub fn layers(&self) -> Layers<'a> {
        let beneath = self.settings().beneath.into_iter().map(|it| self.project.canonical(&it));
        Layers::new(self.project, [self.mod_root()].into_iter().chain(beneath))
    }

    /// The folder that the game's paths start from: the Spring mod that the file is in; else the
    /// folder above the nearest `scripts`; else that of its `opsmith.toml`; else its own. For a file
    /// in an archive it is never outside the archive.
    pub fn mod_root(&self) -> PathBuf {
        let folder = self.project.canonical(folder_of(&self.path));
        let above_settings = folder.ancestors().nth(self.folder_in_mod().iter().count());
        let settings_root =
            above_settings.filter(|root| self.project.find(root, settings::FILE_NAME).is_some());
        let is_scripts = |folder: &&Path| {
            folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("scripts"))
        };
        let is_mod = |root: &&Path| {
            !is_too_wide(root)
                && settings_root.is_none_or(|settings_root| root.starts_with(settings_root))
        };
        let above_scripts = folder.ancestors().find(is_scripts).and_then(Path::parent);
        let archive = folder.ancestors().find(|above| has_archive_name(above));
        let candidates = [self.spring_mod(), above_scripts.filter(is_mod), settings_root, archive];
        let is_inside = |root: &&Path| archive.is_none_or(|archive| root.starts_with(archive));
        candidates.into_iter().flatten().find(is_inside).unwrap_or(&folder).to_owned()
    }
}
