//! What an editor asks about a script, for every language and with no protocol.
//!
//! A [`Workspace`] lays the open documents over a tree of files. Each language reads a script into
//! one kind of index, and each service is written once over that. Offsets count bytes of
//! [`Workspace::source`]; a path that is not open gives empty answers.
//!
//! ```
//! use std::collections::BTreeMap;
//! use std::path::Path;
//!
//! use opsmith::Settings;
//! use opsmith::ide::Workspace;
//!
//! let files = BTreeMap::from([("pieces.h".into(), b"piece flare; // the muzzle flash".to_vec())]);
//! let mut workspace = Workspace::new(files, Settings::default());
//! let (unit, text) = (Path::new("unit.bos"), "#include \"pieces.h\"\nCreate() { hide flare; }");
//! workspace.open(unit, text.to_owned(), None);
//!
//! let offset = text.find("flare").unwrap() as u32;
//! assert_eq!(workspace.hover(unit, offset).unwrap().description, "the muzzle flash");
//! assert_eq!(workspace.definitions(unit, offset)[0].file.name(), "pieces.h");
//! ```

mod builder;
mod catalog;
mod comments;
mod completion;
mod diagnostics;
mod format;
mod highlights;
mod hover;
mod index;
mod languages;
mod navigation;
mod overlay;
mod rename;
mod signature;
mod symbols;
mod text;
mod workspace;

pub use self::completion::{Completion, Completions};
pub use self::diagnostics::QuickFix;
pub use self::format::difference;
pub use self::highlights::Highlight;
pub use self::hover::Hover;
pub use self::index::Kind;
pub use self::navigation::Location;
pub use self::rename::{FileEdits, Refusal};
pub use self::signature::Signature;
pub use self::symbols::Symbol;
pub use self::text::{Columns, decode};
pub use self::workspace::Workspace;
