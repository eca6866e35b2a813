//! Which files make up a mod, and the facts about them that a [`Project`] remembers.

mod layout;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use foldhash::HashMap;
use opsmith_base::SourceFile;
use opsmith_torque::Target;
use opsmith_torque::compile::Options;
use opsmith_torque::lint::{Facts, Index, Member, loaded_path};
use opsmith_torque::target::Syntax;

use self::layout::{Layer, Layout, Site, has};
use super::Torque;
use crate::layers::{Layered, Layers, slashed};
use crate::project::{Memo, folder_of};
use crate::{Form, Job, Project, Toolchain};

/// A script of a mod, or one beneath it.
#[derive(Clone, Debug)]
pub struct Script {
    /// Where it is.
    pub path: PathBuf,
    /// Its path as `exec` names it, in lower case.
    pub game_path: String,
    /// [`Form::Compiled`] only if it has no source.
    pub form: Form,
    /// Whether it lies beneath the mod.
    pub is_beneath: bool,
    /// Its path from its layer.
    relative: String,
}

/// The scripts that a game sees when it runs one mod.
pub struct Mod {
    target: &'static Target,
    layers: Vec<Layer>,
    scripts: Vec<Script>,
    /// Every file that `exec` could load, by game path, with its position if it is among `scripts`.
    files: HashMap<String, Option<usize>>,
    has_game: bool,
    /// The first script whose facts no thread has begun to gather.
    next: AtomicUsize,
    joined: Mutex<Joined>,
}

#[derive(Default)]
struct Joined {
    index: Option<Arc<Index>>,
    /// The game path of the one script that changed since then.
    renewed: Option<String>,
}

/// What a project remembers of its mods.
#[derive(Default)]
pub(crate) struct Mods {
    layouts: Memo<Site, Arc<Layout>>,
    // These two are kept for each target, by its name.
    mods: Memo<(Vec<Layer>, &'static str), Arc<Mod>>,
    facts: Memo<(PathBuf, &'static str), Arc<OnceLock<Arc<Facts>>>>,
}

/// Forgets what is known of a file that was edited, made or removed.
pub fn renew(project: &Project, path: &Path) {
    let Mods { layouts, mods, facts } = &project.torque_mods;
    facts.retain(|(known, _), _| known.as_os_str() != path);
    let exists = project.read(path).is_ok();
    let mut is_edit = false;
    mods.retain(|_, home| match home.scripts.iter().find(|it| it.path.as_os_str() == path) {
        Some(script) if exists => {
            let mut joined = home.joined();
            let earlier = joined.renewed.replace(script.game_path.clone());
            joined.index.take_if(|_| earlier.is_some_and(|it| it != script.game_path));
            is_edit = true;
            true
        }
        _ => !home.layers.iter().any(|layer| path.starts_with(&layer.folder)),
    });
    layouts.retain(|_, _| is_edit);
}

impl Mod {
    /// The mod that a file is in. It lists folders, and reads no script.
    pub fn of(job: &Job, target: &'static Target) -> Arc<Self> {
        Self::with_game_path(job, target).0
    }

    /// The mod, and the file's game path in it.
    pub(super) fn with_game_path(job: &Job, target: &'static Target) -> (Arc<Self>, String) {
        let (project, known) = (job.project, &job.project.torque_mods);
        let site = Site {
            folder: folder_of(&job.path).to_owned(),
            beneath: job.settings().beneath,
            is_tribes: target.syntax == Syntax::Tribes,
        };
        let layout = known.layouts.get(&site, || Arc::new(site.layout(project)));
        let list = || Arc::new(Self::list(project, &layout.layers, target));
        let name = job.path.file_name().unwrap_or_default().to_string_lossy();
        (
            known.mods.get(&(layout.layers.clone(), target.name), list),
            game_path(&layout.prefix, &name),
        )
    }

    fn list(project: &Project, layers: &[Layer], target: &'static Target) -> Self {
        let (mut scripts, mut files) = (Vec::new(), HashMap::default());
        let mut has_game = layers.iter().any(|layer| layer.is_game);
        for (depth, layer) in layers.iter().enumerate() {
            let mut found = files_of(project, layer);
            // Of a file and its `.dso` the first counts: a source, unless its name does not show that.
            found.sort_by_key(|file| match form_of(&file.path) {
                Some(Form::Source) => 0,
                Some(_) => 1,
                None => 2,
            });
            has_game &= !layer.is_game || found.iter().any(|it| form_of(&it.path).is_some());
            has_game &= Layers::new(project, [&layer.folder]).problems().next().is_none();
            for Layered { relative, path } in found {
                let game_path = game_path(&layer.prefix, &relative);
                files.entry(game_path.clone()).or_insert_with(|| {
                    let form = form_of(&path)?;
                    scripts.push(Script { path, game_path, form, is_beneath: depth > 0, relative });
                    Some(scripts.len() - 1)
                });
            }
        }
        let (layers, next, joined) = (layers.to_vec(), AtomicUsize::new(0), Mutex::default());
        Self { target, layers, scripts, files, has_game, next, joined }
    }

    /// The mod's own folder.
    pub fn root(&self) -> &Path {
        &self.layers[0].folder
    }

    /// Whether the file lay in no mod, so that only its neighbours were taken in.
    pub fn is_one_folder(&self) -> bool {
        !self.layers[0].is_deep
    }

    /// The mod's scripts, then those beneath it, without any that a nearer one hides.
    pub fn scripts(&self) -> &[Script] {
        &self.scripts
    }

    /// Whether the game's own scripts are among them.
    pub fn has_game(&self) -> bool {
        self.has_game
    }

    /// The script that `exec` loads for this name in the job's file.
    pub fn script_named(&self, job: &Job, written: &[u8]) -> Option<&Script> {
        let from = Self::with_game_path(job, self.target).1;
        let position = self.files.get(&loaded_path(&from, written, self.target)?)?;
        position.map(|position| &self.scripts[position])
    }

    /// Whether `exec` is sure to find nothing for this name in the script `from`.
    pub(super) fn lacks(&self, project: &Project, from: &str, written: &[u8]) -> bool {
        let path = loaded_path(from, written, self.target);
        let Some(path) = path.filter(|it| !self.files.contains_key(it)) else { return false };
        if self.target.syntax == Syntax::Tribes {
            return self.has_game;
        }
        // A later game reaches all its mods, and takes `a/b.zip` for the folder `a/b`.
        let is_under = |folder: &Path, path: &str| {
            let mut zips =
                path.match_indices('/').map(|(slash, _)| format!("{}.zip", &path[..slash]));
            has(project, folder, path) || zips.any(|zip| project.find(folder, zip).is_some())
        };
        let is_in = |layer: &Layer| {
            let inside = path.strip_prefix(&layer.prefix);
            inside.into_iter().chain([&*path]).any(|path| is_under(&layer.folder, path))
        };
        let is_nearby = written.starts_with(b"./") && path.starts_with(&self.layers[0].prefix);
        (self.has_game || is_nearby) && !self.layers.iter().any(is_in)
    }

    /// The facts of all scripts; those of the script `except` may be out of date.
    pub(super) fn index(&self, project: &Project, except: &str) -> Arc<Index> {
        // Threads that arrive together share the work.
        while let Some(script) = self.scripts.get(self.next.fetch_add(1, Ordering::Relaxed)) {
            self.facts(project, script);
        }
        let mut joined = self.joined();
        if joined.renewed.take_if(|renewed| renewed != except).is_some() {
            joined.index = None;
        }
        let member = |script: &Script| Member {
            game_path: script.game_path.clone(),
            name: script.relative.clone(),
            is_beneath: script.is_beneath,
            facts: self.facts(project, script),
        };
        let join = || Arc::new(Index::new(self.scripts.iter().map(member).collect(), self.target));
        Arc::clone(joined.index.get_or_insert_with(join))
    }

    fn facts(&self, project: &Project, script: &Script) -> Arc<Facts> {
        let key = (script.path.clone(), self.target.name);
        let gather = || {
            let Ok(bytes) = project.read(&script.path) else { return Facts::default() };
            if script.form == Form::Compiled {
                return Facts::of_compiled(&bytes);
            }
            let source = SourceFile::from_saved(script.path.to_string_lossy(), &bytes);
            Facts::of_source(&source, &Options { target: Some(self.target), ..Options::default() })
        };
        let cell = project.torque_mods.facts.get(&key, Arc::default);
        Arc::clone(cell.get_or_init(|| Arc::new(gather())))
    }

    fn joined(&self) -> MutexGuard<'_, Joined> {
        self.joined.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The files of a layer; a deep one has those of its archives too.
fn files_of(project: &Project, layer: &Layer) -> Vec<Layered> {
    if layer.is_deep {
        return Layers::new(project, [&layer.folder]).files_under("");
    }
    let mut names = project.files().names_in(&layer.folder);
    names.sort_unstable();
    let file = |name: OsString| Layered {
        relative: slashed(name.as_ref()),
        path: layer.folder.join(name),
    };
    names.into_iter().map(file).collect()
}

fn game_path(prefix: &str, relative: &str) -> String {
    let relative = relative.to_ascii_lowercase();
    [prefix, relative.strip_suffix(".dso").unwrap_or(&relative)].concat()
}

/// The form of a file that the game can load, going by its name.
fn form_of(path: &Path) -> Option<Form> {
    let extension = path.extension()?;
    let mut suffixes = Torque.suffixes().iter().filter(|(_, form)| *form != Form::Listing);
    suffixes.find(|(suffix, _)| extension.eq_ignore_ascii_case(&suffix[1..])).map(|&(_, form)| form)
}
