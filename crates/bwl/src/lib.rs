//! BWL, the language in which Byte Wars strategies are written, and the stack machine that runs it.
//!
//! [`analyze`] keeps every stage of a compilation, each tied to the source by spans, for tools that
//! show them. [`compile()`] gives only the [`Program`].
//!
//! ```
//! use opsmith_base::SourceFile;
//! use opsmith_bwl::{Options, asm, compile};
//!
//! let source = SourceFile::new("fire.bwl", "SHOOT WAIT 5");
//! let program = compile(&source, Options::default()).into_result().unwrap();
//! assert_eq!(asm::listing(&program), "0000  SHOOT\n0001  PUSH           5\n0002  WAIT\n0003  HALT\n");
//! ```

pub mod asm;
pub mod check;
pub mod compile;
pub mod decompile;
pub mod format;
pub mod generate;
pub mod inspect;
pub mod isa;
pub mod limits;
pub mod lint;
pub mod locale;
pub mod optimize;
pub mod problem;
pub mod program;
pub mod syntax;
mod table;
pub mod vm;
pub mod vocabulary;

pub use compile::{Analysis, Compiled, Options, analyze, compile};
pub use locale::{Locale, Text};
pub use problem::{Phase, Problem, ProblemKind};
pub use program::{Instruction, Program};
