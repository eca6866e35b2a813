//! The files that a running script can read: those of its mod and of the layers beneath it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use bstr::BString;
use opsmith_base::Diagnostic;
use opsmith_torque_vm::{GameCall, Host, Stream, game_path};

use crate::files::{Kind, is_hidden, unreadable};
use crate::layers::Layers;
use crate::output::{self, Existing};
use crate::{Project, Settings};

/// A host that serves the files of a mod, and leaves all else to another host.
pub struct Sandbox<C> {
    /// Takes output, warnings and calls of the game.
    pub console: C,
    /// The real paths of the mod and of what lies beneath it, nearest first.
    roots: Vec<PathBuf>,
    /// The same, each followed by its archives.
    layers: Vec<PathBuf>,
    project: Project,
    paths: Option<Vec<String>>,
}

impl<C: Host> Sandbox<C> {
    /// A sandbox over some folders and archives among the files of a project; of several files with
    /// one path, that of the first counts.
    pub fn new(project: &Project, roots: &[PathBuf], mut console: C) -> Result<Self, Diagnostic> {
        let project = Project::new(Arc::clone(project.files()), Settings::default());
        let real = |root: &PathBuf| {
            project.files().kind(root).map_err(|cause| unreadable(root, &cause))?;
            Ok::<_, Diagnostic>(project.canonical(root))
        };
        let roots: Vec<_> = roots.iter().map(real).collect::<Result<_, _>>()?;
        let layers = Layers::new(&project, &roots);
        for problem in layers.problems() {
            console.warn(Diagnostic::warning("missing-file", problem.message));
        }
        Ok(Self { console, layers: layers.roots().to_vec(), roots, project, paths: None })
    }

    /// The real file that a path names. A link counts only if it leads to a file of some layer.
    pub fn find(&self, path: &str) -> Option<PathBuf> {
        let path = game_path(path.as_bytes())?;
        self.layers.iter().find_map(|layer| {
            let real = self.project.canonical(&self.project.find(layer, &path)?);
            let is_file =
                || matches!(self.project.files().kind(&real), Ok(Kind::File | Kind::Archive));
            (self.is_inside(&real) && is_file()).then_some(real)
        })
    }

    fn is_inside(&self, real: &Path) -> bool {
        self.roots.iter().any(|root| real.strip_prefix(root).is_ok_and(|inside| !is_hidden(inside)))
    }

    fn list(&self) -> Vec<String> {
        let layers =
            self.layers.iter().filter(|layer| self.is_inside(&self.project.canonical(layer)));
        let paths = layers.flat_map(|layer| {
            let files = self.project.files().files_and_links_under(layer).into_iter();
            files.filter_map(move |(path, is_link)| {
                let path =
                    game_path(path.strip_prefix(layer).ok()?.as_os_str().as_encoded_bytes())?;
                (!is_link || self.find(&path).is_some()).then_some(path)
            })
        });
        paths.collect()
    }
}

impl<C: Host> Host for Sandbox<C> {
    fn print(&mut self, stream: Stream, line: &[u8]) {
        self.console.print(stream, line);
    }

    fn warn(&mut self, warning: Diagnostic) {
        self.console.warn(warning);
    }

    fn call(&mut self, call: &GameCall) -> Option<BString> {
        self.console.call(call)
    }

    fn read_file(&mut self, path: &str) -> Option<Vec<u8>> {
        let read = self.project.read(&self.find(path)?);
        read.map_err(|error| self.console.warn(Diagnostic::warning("missing-file", error.message)))
            .ok()
    }

    fn file_time(&mut self, path: &str) -> Option<Duration> {
        let modified = self.project.files().modified(&self.find(path)?).unwrap_or(UNIX_EPOCH);
        Some(modified.duration_since(UNIX_EPOCH).unwrap_or_default())
    }

    fn file_paths(&mut self) -> Vec<String> {
        let paths = self.paths.take().unwrap_or_else(|| self.list());
        self.paths.insert(paths).clone()
    }
}

/// Saves a file that a script wrote under `folder`. It refuses a path that passes through a link.
pub fn save(folder: &Path, path: &str, content: &[u8]) -> Result<(), Diagnostic> {
    let mut parts = Path::new(path).ancestors().filter(|part| !part.as_os_str().is_empty());
    let is_inside = game_path(path.as_bytes()).is_some_and(|checked| checked == path);
    if !is_inside || is_hidden(path.as_ref()) || parts.any(|part| folder.join(part).is_symlink()) {
        let cause = "it is hidden, or passes through a link";
        return Err(Diagnostic::error("unwritable", format!("cannot write {path}: {cause}")));
    }
    output::write(&folder.join(path), content, Existing::Replace)
}
