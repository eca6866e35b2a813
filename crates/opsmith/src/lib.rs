//! Compile, decompile and run the script bytecode of games.
//!
//! A [`Project`] gives a file its settings and its includes, and a [`Toolchain`] does a [`Job`] on
//! it. Each language's own crate is re-exported for work on its formats, trees and opcodes.
//!
//! ```
//! use std::collections::BTreeMap;
//! use std::path::Path;
//!
//! use opsmith::toolchain::Earlier;
//! use opsmith::{Project, Settings, languages};
//!
//! // `Project::on_disk` reads the file system instead.
//! let files = BTreeMap::from([
//!     ("unit.bos".into(), b"#include \"PIECES.H\"\nCreate() { hide flare; }".to_vec()),
//!     ("pieces.h".into(), b"piece base, flare;".to_vec()),
//! ]);
//! let project = Project::new(files, Settings::default());
//! let (bos, _form) = languages::of_path(Path::new("unit.bos")).unwrap();
//!
//! let source = project.open(Path::new("unit.bos"))?;
//! let compiled = source.with_bytes(bos.compile(&source, Earlier::default()).into_result()?.bytes);
//! assert_eq!(opsmith::cob::Cob::read(&compiled.bytes)?.pieces.len(), 2);
//! assert!(opsmith::roundtrip::check(bos, &compiled).source);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod batch;
pub mod diff;
pub mod extract;
pub mod files;
mod format;
pub mod ide;
pub mod init;
pub mod inputs;
pub mod job;
pub mod languages;
pub mod layers;
pub mod lint;
pub mod output;
pub mod pack;
pub mod project;
pub mod roundtrip;
pub mod saved;
pub mod scenario;
pub mod settings;
pub mod toolchain;
pub mod units;

pub use opsmith_assets as assets;
pub use opsmith_base as base;
pub use opsmith_bmcl as bmcl;
pub use opsmith_bwl as bwl;
pub use opsmith_bytewars as bytewars;
pub use opsmith_cob as cob;
pub use opsmith_cob_vm as cob_vm;
pub use opsmith_torque as torque;
pub use opsmith_torque_vm as torque_vm;

pub use job::Job;
pub use project::Project;
pub use settings::Settings;
pub use toolchain::{Form, Product, Toolchain};
