//! The files that a running script can read: those of its mod and of the layers beneath it.

use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use bstr::BString;
use opsmith_base::Diagnostic;
use opsmith_torque_vm::{GameCall, Host, Stream, game_path};

use crate::files::unreadable;
use crate::output::{self, Existing};
use crate::{Project, Settings};

/// A host that serves the files of a mod, and leaves all else to another host.
pub struct Sandbox<C> {
    /// Takes output, warnings and calls of the game.
    pub console: C,
    /// The real paths of the mod and of what lies beneath it, nearest first.
    layers: Vec<PathBuf>,
    project: Project,
    paths: Option<Vec<String>>,
}

impl<C> Sandbox<C> {
    /// A sandbox over some folders; of several files with one path, that of the first counts.
    pub fn new(layers: &[PathBuf], console: C) -> Result<Self, Diagnostic> {
        let real = |layer: &PathBuf| {
            layer.join(".").canonicalize().map_err(|cause| unreadable(layer, &cause))
        };
        let layers = layers.iter().map(real).collect::<Result<_, _>>()?;
        Ok(Self { console, layers, project: Project::on_disk(Settings::default()), paths: None })
    }

    /// The real file that a path names. A link counts only if it leads to a file of some layer.
    fn find(&self, path: &str) -> Option<PathBuf> {
        let path = game_path(path.as_bytes())?;
        self.layers.iter().find_map(|layer| {
            let real = self.project.find(layer, &path)?.canonicalize().ok()?;
            let mut inside = self.layers.iter().filter_map(|layer| real.strip_prefix(layer).ok());
            (inside.any(|inside| !is_hidden(inside)) && real.is_file()).then_some(real)
        })
    }

    fn list(&self) -> Vec<String> {
        let paths = self.layers.iter().flat_map(|layer| {
            let entries = walkdir::WalkDir::new(layer).min_depth(1).into_iter();
            let shown = entries.filter_entry(|entry| !is_hidden(entry.file_name().as_ref()));
            shown.flatten().filter_map(move |entry| {
                let path = entry.path().strip_prefix(layer).ok()?;
                let path = game_path(path.as_os_str().as_encoded_bytes())?;
                (entry.file_type().is_file() || self.find(&path).is_some()).then_some(path)
            })
        });
        paths.collect()
    }
}

/// Files such as `.git/config` are the author's, and no part of a mod.
fn is_hidden(path: &Path) -> bool {
    path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."))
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
        let modified = self.find(path)?.metadata().ok()?.modified().unwrap_or(UNIX_EPOCH);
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
