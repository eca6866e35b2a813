//! BOS and COB, the unit scripts of Total Annihilation, TA: Kingdoms and Spring/Recoil.
//!
//! Nothing here does I/O: includes come through [`preprocess::Includes`].
//!
//! ```
//! use opsmith_base::SourceFile;
//! use opsmith_cob::preprocess::NoIncludes;
//! use opsmith_cob::{Cob, Lexed, Options, Settings, compile, decompile};
//!
//! let text = "piece turret; Create() { turn turret to y-axis <90> now; }";
//! let source = Lexed::new(SourceFile::new("unit.bos", text));
//! let file = compile(&source, &Options::default(), &NoIncludes).outcome.into_result()?;
//!
//! let cob = Cob::read(&file)?;
//! assert_eq!(&*cob.pieces[0], b"turret");
//! assert_eq!(&*cob.scripts[0].name, b"Create");
//! let turn = cob.instructions(cob.regions()[0].code.clone()).nth(1).and_then(|it| it.op);
//! assert_eq!(turn.map(|op| (op.opcode().mnemonic, op.opcode().pops)), Some(("TURN_NOW", 1)));
//!
//! let again = decompile(&file, Settings::default()).into_result()?;
//! assert!(String::from_utf8(again.text)?.contains("turn turret to y-axis <90> now;"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod asm;
pub mod call_ins;
pub mod check;
pub mod compile;
pub mod constants;
pub mod decompile;
pub mod format;
pub mod generate;
pub mod inspect;
pub mod isa;
pub mod like;
pub mod lint;
pub mod locate;
pub mod outline;
mod places;
pub mod preprocess;
pub mod scale;
pub mod settings;
pub mod syntax;
mod text;

pub use compile::compile;
pub use decompile::decompile;
pub use format::Cob;
pub use scale::{Rounding, Scale, Scales};
pub use settings::{Dialect, Options, Settings, Target};
pub use syntax::lexer::Lexed;
