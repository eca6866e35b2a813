//! Byte Wars: a shooter whose ships are flown by BWL programs.
//!
//! A [`Match`] depends only on its programs, its level and its seed. It uses no arithmetic but
//! `+ - * /` and square roots, which give the same bits on every platform. It is cheap to clone, so
//! a debugger goes back in time by keeping copies and running forward from one.
//!
//! ```
//! use opsmith_base::SourceFile;
//! use opsmith_bwl::{Options, compile};
//! use opsmith_bytewars::{LEVELS, Match, Verdict};
//!
//! let source = SourceFile::new("idle.bwl", "WAIT 600");
//! let program = compile(&source, Options::default()).into_result().unwrap();
//! let mut game = Match::solo(program.into(), &LEVELS[0], 1);
//! assert_eq!(game.finish(), Verdict::Defeat);
//! ```

mod cockpit;
mod event;
mod game;
mod geometry;
mod level;
mod random;
pub mod replay;
pub mod rules;
mod tally;
mod world;

pub use event::{Event, EventKind};
pub use game::{Match, MatchStep};
pub use geometry::Vector;
pub use level::{LEVELS, Level};
pub use tally::Tally;
pub use world::{Bullet, Enemy, EnemyInfo, EnemyKind, Repair, Ship, Shooter, Verdict, World};
