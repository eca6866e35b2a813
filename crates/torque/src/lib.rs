//! TorqueScript and its compiled form, DSO, for Tribes 2 and the Torque games that followed it.
//!
//! ```
//! use opsmith_base::SourceFile;
//! use opsmith_torque::compile::{Options, compile};
//!
//! let source = SourceFile::new("hello.cs", r#"echo("hello");"#);
//! let dso = compile(&source, &Options::default()).into_result()?;
//! assert_eq!(dso.to_bytes()[0], 174);
//! # Ok::<(), opsmith_base::Diagnostics>(())
//! ```

pub mod asm;
pub mod builtins;
pub mod compile;
pub mod decompile;
pub mod format;
pub mod generate;
pub mod inspect;
pub mod isa;
pub mod lint;
pub mod number;
pub mod paths;
pub mod record;
pub mod syntax;
pub mod target;

pub use format::Dso;
pub use target::Target;
