//! The TorqueScript rules, on mods in memory. A line of a script that ends in `//! a b` must have
//! exactly the findings `a` and `b`, and any other line none.

mod compiled;
mod engine;
mod mods;
mod scripts;

use std::path::Path;
use std::sync::Arc;

use opsmith::base::Diagnostic;
use opsmith::files::Memory;
use opsmith::languages::torque::Torque;
use opsmith::toolchain::Earlier;
use opsmith::{Project, Settings, Toolchain, languages, lint};

struct Tree {
    files: Arc<Memory>,
    project: Project,
}

impl Tree {
    /// The text of a `.dso` is compiled.
    fn new(texts: &[(&str, &str)]) -> Self {
        let files = Arc::new(Memory::default());
        for &(path, text) in texts {
            let bytes = if path.ends_with(".dso") { compiled(text) } else { text.into() };
            files.insert(path.into(), bytes);
        }
        Self { project: Project::new(Arc::clone(&files), Settings::default()), files }
    }

    fn findings(&self, path: &str) -> Vec<Diagnostic> {
        let (_, form) = languages::of_path(Path::new(path)).unwrap();
        lint::check(&Torque, &self.project.open(Path::new(path)).unwrap(), form)
    }

    fn codes(&self, path: &str) -> Vec<&'static str> {
        self.findings(path).iter().map(|finding| finding.code).collect()
    }
}

fn compiled(text: &str) -> Vec<u8> {
    let tree = Tree::new(&[("a.cs", text)]);
    let job = tree.project.open(Path::new("a.cs")).unwrap();
    Torque.compile(&job, Earlier::default()).into_result().unwrap().bytes
}

/// Lints each source of a tree on its own, and compares with its marks.
#[track_caller]
fn check_tree(texts: &[(&str, &str)]) {
    let is_source = |path: &str| [".cs", ".gui", ".mis"].iter().any(|it| path.ends_with(it));
    for &(path, text) in texts.iter().filter(|(path, _)| is_source(path)) {
        let marked = text.lines().zip(1..).flat_map(|(line, number)| {
            let marks = line.split_once("//!").map_or("", |(_, marks)| marks);
            marks.split_whitespace().map(move |code| (number, code))
        });
        let findings = Tree::new(texts).findings(path);
        let found = findings.iter().map(|it| (it.labels[0].position().line, it.code));
        assert_eq!(found.collect::<Vec<_>>(), marked.collect::<Vec<_>>(), "in {path}");
    }
}

#[track_caller]
fn check(text: &str) {
    check_tree(&[("a.cs", text)]);
}
