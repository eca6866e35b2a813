//! BMCL, the Bad Mood Control Language: scripts for the monsters, keys and doors of a game, which
//! run only when the game raises an event that has a handler.
//!
//! [`check::check`] turns source into a [`program::Program`]. [`compile::compile`] turns that into
//! 68030 assembly, and [`vm`] interprets it. A [`room::Room`] is a small game that drives either.
//!
//! ```
//! use opsmith_base::SourceFile;
//! use opsmith_bmcl::{check::check, compile::compile, interface::Interface};
//!
//! let source = SourceFile::new("imp.bmcl", "monster imp { event playerhit: { turn(180); } }");
//! let program = check(&source, &Interface::builtin()).into_result()?;
//! let assembly = String::from_utf8(compile(&program).assembly)?;
//! assert!(assembly.contains("jmp\t(game_turn).l"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod asm;
pub mod brain;
mod calls;
pub mod check;
pub mod codes;
pub mod compile;
pub mod generate;
pub mod interface;
pub mod isa;
pub mod lint;
#[cfg(feature = "machine")]
pub mod machine;
pub mod operator;
pub mod program;
pub mod room;
pub mod situation;
pub mod syntax;
pub mod vm;
