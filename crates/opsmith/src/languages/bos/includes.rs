//! Finds the files that BOS sources include.

use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;
use opsmith_base::{Diagnostic, SourceFile};
use opsmith_cob::Lexed;
use opsmith_cob::preprocess::{Includes, missing_include};

use crate::Job;
use crate::project::folder_of;

/// Searches beside the including file, beside the source, in the include folders, and then in what
/// lies beneath the mod.
pub(super) struct Search<'a>(pub &'a Job<'a>);

impl Includes for Search<'_> {
    fn find(&self, name: &[u8], from: &SourceFile) -> Result<Arc<Lexed>, Diagnostic> {
        let Self(job) = self;
        let (project, relative) = (job.project, name.to_str_lossy());
        let layers = [project.flags(), &job.configured];
        let near = [folder_of(Path::new(from.name())), folder_of(&job.path)];
        let stated = layers.iter().flat_map(|settings| &settings.include).map(|folder| &**folder);
        let beneath = layers.iter().flat_map(|settings| &settings.beneath).flat_map(|root| {
            let inside = [job.folder_in_mod(), Path::new("scripts"), Path::new("")];
            inside.into_iter().filter_map(|inside| project.find(root, inside))
        });
        let path = (near
            .into_iter()
            .chain(stated)
            .find_map(|folder| project.find(folder, &*relative)))
        .or_else(|| beneath.into_iter().find_map(|folder| project.find(&folder, &*relative)))
        .ok_or_else(|| {
            missing_include(name)
                .help("name its folder with -I, or under `include` in opsmith.toml")
        })?;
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
