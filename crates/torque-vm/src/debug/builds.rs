//! Compiled files, kept so that a replay compiles only what has been edited.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use opsmith_base::{Diagnostic, SourceFile};
use opsmith_torque::format::Code;
use opsmith_torque::{Dso, Target};

use crate::load::{Compilation, build};

type Built = Result<Rc<(Dso, Code)>, Vec<Diagnostic>>;

struct Build {
    source: Arc<SourceFile>,
    target: &'static Target,
    built: Built,
}

/// The latest build of each file. Clones share them.
#[derive(Clone, Default)]
pub struct Builds(Rc<RefCell<HashMap<String, Build>>>);

impl Builds {
    pub(crate) fn get(&self, source: &Arc<SourceFile>, target: &'static Target) -> Built {
        let mut builds = self.0.borrow_mut();
        if let Some(build) = builds.get(source.name())
            && build.target == target
            && (Arc::ptr_eq(&build.source, source) || build.source.text() == source.text())
        {
            return build.built.clone();
        }
        let built = build(source, Compilation::of_file(source.name()), target).map(Rc::new);
        let build = Build { source: Arc::clone(source), target, built: built.clone() };
        builds.insert(source.name().to_owned(), build);
        built
    }
}
