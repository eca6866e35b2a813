//! Makes any form of a unit script ready to run.

use std::sync::Arc;

use opsmith_base::Outcome;
use opsmith_cob::Cob;
use opsmith_cob_vm::Program;

use super::Bos;
use crate::{Form, Job, Toolchain};

impl Bos {
    /// Compiles, assembles or reads a job's file, and decodes it for its target.
    pub fn program(job: &Job, form: Form) -> Outcome<Arc<Program>> {
        match form {
            Form::Source => Self::compile_mapped(job).and_then(|(file, target, map)| {
                Cob::read(&file).map(|cob| Program::new(cob, target, Some(map))).into()
            }),
            Form::Listing => Self
                .assemble(job)
                .and_then(|built| Self::program(&job.with_bytes(built.bytes), Form::Compiled)),
            Form::Compiled => {
                Self::load(job).map(|(cob, target)| Program::new(cob, target, None)).into()
            }
        }
    }
}
