//! Compile, decompile and run the script bytecode of games.
//!
//! A [`Project`] gives a file its settings and its includes, and a [`Toolchain`] does a [`Job`] on
//! it. Each language's own crate is re-exported for work on its formats, trees and opcodes.

pub mod batch;
pub mod diff;
pub mod files;
pub mod init;
pub mod inputs;
pub mod job;
pub mod languages;
pub mod output;
pub mod project;
pub mod roundtrip;
pub mod scenario;
pub mod settings;
pub mod toolchain;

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
