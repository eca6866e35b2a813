//! The mod's files, as a script under the debugger sees them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use opsmith::base::{Diagnostic, SourceFile};
use opsmith::languages::torque::Torque;
use opsmith::languages::torque::sandbox::Sandbox;
use opsmith::torque::decompile::decompile;
use opsmith::torque_vm::{Host, Stream, Transcript};
use opsmith::{Form, Project, Toolchain};

use crate::name_of;

/// The bytes of a compiled file, and its source if it decompiles.
type Decompilation = (Vec<u8>, Option<Arc<SourceFile>>);

/// Each compiled file that has run. Clones share them, so that an edit decompiles nothing again.
#[derive(Clone, Default)]
pub struct Decompiled(Rc<RefCell<HashMap<PathBuf, Decompilation>>>);

impl Decompiled {
    fn source(&self, source_path: &Path, bytes: Vec<u8>) -> Option<Arc<SourceFile>> {
        let mut known = self.0.borrow_mut();
        if known.get(source_path).is_none_or(|(earlier, _)| *earlier != bytes) {
            let text = decompile(&bytes).value;
            let source = text.map(|text| SourceFile::new(name_of(source_path), text));
            known.insert(source_path.to_owned(), (bytes, source));
        }
        known[source_path].1.clone()
    }
}

/// Serves each script as the editor shows it, under its name in the tree.
pub struct ShownFiles {
    pub sandbox: Sandbox<Transcript>,
    pub project: Arc<Project>,
    pub decompiled: Decompiled,
    /// By the script's own path for it, so that a replay reads nothing again.
    pub sources: HashMap<String, Option<Arc<SourceFile>>>,
}

impl ShownFiles {
    fn read_source(&self, path: &str) -> Option<Arc<SourceFile>> {
        let found = self.sandbox.find(path)?;
        let bytes = self.project.read(&found).ok()?;
        if !is_compiled(path) {
            return Some(SourceFile::from_saved(name_of(&found), &bytes));
        }
        // Beside a source, which must be broken for this to run, its lines would be the wrong ones.
        let source_path = Torque.path_as(&found, Form::Source)?;
        let has_source = self.project.find_file(&source_path).is_some();
        if has_source { None } else { self.decompiled.source(&source_path, bytes) }
    }
}

fn is_compiled(path: &str) -> bool {
    Path::new(path).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("dso"))
}

/// A recording keeps output and warnings itself, so none comes here.
impl Host for ShownFiles {
    fn print(&mut self, stream: Stream, line: &[u8]) {
        self.sandbox.print(stream, line);
    }

    fn warn(&mut self, warning: Diagnostic) {
        self.sandbox.warn(warning);
    }

    fn read_file(&mut self, path: &str) -> Option<Vec<u8>> {
        self.sandbox.read_file(path)
    }

    /// A source counts as newer than its compiled file, since it is what the user edits.
    fn file_time(&mut self, path: &str) -> Option<Duration> {
        self.sandbox.find(path).map(|_| Duration::from_secs((!is_compiled(path)).into()))
    }

    fn file_paths(&mut self) -> Vec<String> {
        self.sandbox.file_paths()
    }

    fn shown_source(&mut self, path: &str) -> Option<Arc<SourceFile>> {
        if !self.sources.contains_key(path) {
            self.sources.insert(path.to_owned(), self.read_source(path));
        }
        self.sources[path].clone()
    }
}
