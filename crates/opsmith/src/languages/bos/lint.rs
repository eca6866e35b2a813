//! Gives the rules of unit scripts their settings, headers and models.

use opsmith_base::Diagnostic;
use opsmith_cob::lint::{self, Linted};
use opsmith_cob::{Cob, Lexed};

use super::includes::Search;
use super::{Bos, target_of_compiled};
use crate::{Form, Job};

pub(super) fn lint(job: &Job, form: Form) -> Result<Vec<Diagnostic>, Diagnostic> {
    let models = [];
    let Linted { diagnostics, target } = match form {
        Form::Source => {
            lint::source(&Lexed::new(job.source()), &Bos::options(job)?, &Search(job), &models)
        }
        Form::Listing => lint::listing(&job.source(), &Bos::options(job)?, &models),
        Form::Compiled => {
            let cob = Cob::read(&job.bytes).map_err(|error| lint::unreadable(&error))?;
            let target = target_of_compiled(job, &cob)?;
            Linted { diagnostics: lint::compiled(&cob, target, &models), target }
        }
    };
    job.note_target(target.into());
    Ok(diagnostics)
}
