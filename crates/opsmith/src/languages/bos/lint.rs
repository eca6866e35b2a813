//! Gives the rules of unit scripts their settings, headers and models.

use std::sync::Arc;

use opsmith_base::Diagnostic;
use opsmith_cob::lint::{self, Linted, MISSING_PIECE, Model};
use opsmith_cob::{Cob, Lexed};

use super::includes::Search;
use super::{Bos, target_of_compiled};
use crate::lint::level_of;
use crate::{Form, Job, units};

pub(super) fn lint(job: &Job, form: Form) -> Result<Vec<Diagnostic>, Diagnostic> {
    let found = models_of(job);
    let models: Vec<_> = found.iter().map(|(name, pieces)| Model { name, pieces }).collect();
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

/// The file name and the pieces of each model that the script runs with. One that cannot be read
/// is no fault of the script.
fn models_of(job: &Job) -> Vec<(String, Arc<[String]>)> {
    if level_of(job, &MISSING_PIECE).is_none() {
        return Vec::new();
    }
    let read = |found: units::Match| {
        let path = found.path?;
        let pieces = units::piece_names(job.project, &path).ok()?;
        Some((path.file_name()?.to_string_lossy().into_owned(), pieces))
    };
    units::find_models(job.project, &job.path).matches.into_iter().filter_map(read).collect()
}
