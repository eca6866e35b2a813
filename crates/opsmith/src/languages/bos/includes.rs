//! Finds the files that BOS sources include.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use opsmith_base::{Diagnostic, SourceFile};
use opsmith_cob::Lexed;
use opsmith_cob::preprocess::{Includes, missing_include};

use crate::Job;
use crate::files::has_archive_name;
use crate::layers::Layers;
use crate::project::folder_of;

/// Searches beside the including file, beside the source, in the include folders, and then in what
/// lies beneath the mod.
pub(crate) struct Search<'a>(pub &'a Job<'a>);

impl Includes for Search<'_> {
    fn find(&self, name: &[u8], from: &SourceFile) -> Result<Arc<Lexed>, Diagnostic> {
        let Self(job) = self;
        let project = job.project;
        let path = self.path_of(&name.to_str_lossy(), from).ok_or_else(|| self.missing(name))?;
        let header = project.headers.get(&*path, || {
            let saved = project
                .read(&path)
                .map_err(|error| Diagnostic { code: "missing-include", ..error })?;
            Ok(Arc::new(Lexed::new(SourceFile::from_saved(path.to_string_lossy(), &saved))))
        });
        job.note_dependency(path);
        header
    }
}

impl Search<'_> {
    fn path_of(&self, relative: &str, from: &SourceFile) -> Option<PathBuf> {
        let Self(job) = self;
        let in_folder = |folder: &Path| job.project.find(folder, relative);
        // An archive is laid out like a mod, and so is all that lies beneath one.
        let in_mod = |root: &Path| {
            let folders = [job.folder_in_mod(), Path::new("scripts"), Path::new("")];
            folders.into_iter().find_map(|folder| in_folder(&job.project.find(root, folder)?))
        };
        let stated =
            |root: &Path| if has_archive_name(root) { in_mod(root) } else { in_folder(root) };
        let near = [folder_of(Path::new(from.name())), folder_of(&job.path)];
        (near.into_iter().find_map(in_folder))
            .or_else(|| self.stated().roots().iter().find_map(|root| stated(root)))
            .or_else(|| self.beneath().roots().iter().find_map(|root| in_mod(root)))
    }

    fn stated(&self) -> Layers<'_> {
        let Self(job) = self;
        Layers::new(job.project, job.project.flags().include.iter().chain(&job.configured.include))
    }

    fn beneath(&self) -> Layers<'_> {
        let Self(job) = self;
        Layers::new(job.project, job.project.flags().beneath.iter().chain(&job.configured.beneath))
    }

    fn missing(&self, name: &[u8]) -> Diagnostic {
        let problem = self.stated().problems().chain(self.beneath().problems()).next();
        let usual = "name its folder with -I, or the game's folder with --beneath; opsmith.toml has `include` and `beneath`";
        missing_include(name).help(problem.map_or(usual.into(), |problem| problem.message))
    }
}
