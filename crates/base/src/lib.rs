//! What opsmith's languages share: source files, diagnostics, binary reading, operator parsing,
//! source printing and listing layout. Nothing here does I/O or knows a language.

pub mod diagnostic;
pub mod fix;
pub mod layout;
pub mod limits;
pub mod lint;
pub mod listing;
pub mod outline;
pub mod precedence;
pub mod printer;
pub mod reader;
mod render;
pub mod schedule;
pub mod source;
pub mod suggest;

pub use diagnostic::{Diagnostic, Diagnostics, Label, Outcome, Severity};
pub use source::{Position, SourceFile, Span};
