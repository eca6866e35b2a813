//! Finds what is probably wrong in a source, a compiled file or a listing.
//!
//! Each rule is written once, on finished code, which `code` splits into statements. A finding names
//! a `Subject`, and each form says where that is.
//!
//! ```
//! use opsmith_base::SourceFile;
//! use opsmith_cob::preprocess::NoIncludes;
//! use opsmith_cob::{Lexed, Options, lint};
//!
//! let source = Lexed::new(SourceFile::new("unit.bos", "piece base, wake; Create() { hide wake; }"));
//! let linted = lint::source(&source, &Options::default(), &NoIncludes, &[]);
//! assert_eq!(
//!     linted.diagnostics[0].to_string(),
//!     "unit.bos:1:7: warning[unused-piece]: piece `base` is never used"
//! );
//! ```

mod code;
mod compiled;
mod finding;
mod listing;
mod rules;
mod source;
mod unit;

use opsmith_base::Diagnostic;

pub use self::compiled::{compiled, unreadable};
pub use self::listing::listing;
pub use self::rules::{MISSING_PIECE, RULES};
pub use self::source::source;
use crate::Target;

/// A model that a unit uses with the script.
#[derive(Clone, Copy, Debug)]
pub struct Model<'a> {
    /// What findings call it.
    pub name: &'a str,
    /// The names of its pieces.
    pub pieces: &'a [String],
}

/// What linting text gives.
#[derive(Clone, Debug)]
pub struct Linted {
    /// The compiler's errors and warnings, and the findings of every rule.
    pub diagnostics: Vec<Diagnostic>,
    /// The engine that the code was judged for.
    pub target: Target,
}
