//! Scenario files: events in, expectations on state and output.
//!
//! ```
//! use std::collections::BTreeMap;
//! use std::path::{Path, PathBuf};
//!
//! use opsmith::scenario::Scenario;
//! use opsmith::{Project, Settings};
//!
//! let script = "static-var shots; Create() { shots = 0; } Shoot() { shots = shots + 1; }";
//! let scenario = r#"
//!     script = "unit.bos"
//!     [[test]]
//!     name = "counts shots"
//!     steps = [{ call = "Shoot()", ticks = 1, expect = { shots = 1 } }]
//! "#;
//! let files = [("unit.bos", script), ("unit.test.toml", scenario)];
//! let files = BTreeMap::from(files.map(|(path, text)| (PathBuf::from(path), Vec::from(text))));
//! let project = Project::new(files, Settings::default());
//!
//! let scenario = Scenario::open(&project, Path::new("unit.test.toml"))?;
//! assert!(scenario.run(&project, "").all(|result| result.has_passed()));
//! # Ok::<(), opsmith::base::Diagnostic>(())
//! ```

mod drivers;
mod format;
pub mod junit;
mod options;
mod output;
mod runner;
mod value;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use opsmith_base::{Diagnostic, SourceFile, Span};
use toml::Spanned;

use self::format::Document;
pub use self::runner::TestResult;
use crate::{Project, languages};

/// How the name of a scenario file ends.
pub const SUFFIX: &str = ".test.toml";

/// Whether a file's name shows a scenario, in any letter case.
pub fn is_scenario(path: &Path) -> bool {
    path.to_string_lossy().to_ascii_lowercase().ends_with(SUFFIX)
}

/// The tests of one script.
pub struct Scenario {
    path: PathBuf,
    file: Arc<SourceFile>,
    document: Document,
}

impl Scenario {
    /// Reads a scenario file.
    pub fn open(project: &Project, path: &Path) -> Result<Self, Diagnostic> {
        if languages::of_path(path).is_some() {
            let advice = format!("write its tests in a file whose name ends in {SUFFIX}");
            return Err(mistake("this is a script, not a scenario").help(advice));
        }
        let file = SourceFile::from_saved(path.to_string_lossy(), &project.read(path)?);
        Ok(Self { path: path.to_owned(), document: Document::parse(&file)?, file })
    }

    /// Runs the tests whose names contain `filter`, each on a fresh copy of the script.
    pub fn run(&self, project: &Project, filter: &str) -> impl Iterator<Item = TestResult> {
        let tests = self.document.test.iter();
        let chosen = tests.filter(move |test| test.name.get_ref().contains(filter));
        chosen.map(|test| runner::run(self, test, project))
    }
}

/// The error for a scenario that asks for something that cannot be done.
fn mistake(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("scenario", message)
}

fn span_of<T>(written: &Spanned<T>) -> Span {
    Span::new(written.span().start, written.span().end)
}
