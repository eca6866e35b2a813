//! The scripts of a workspace and their indexes, made when first needed.

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use foldhash::HashMap;

use super::index::Index;
use super::languages::{self, Language};
use crate::files::is_hidden;
use crate::project::folder_of;
use crate::project::normal;
use crate::settings::is_settings_file;
use crate::{Form, Project, batch};

#[derive(Default)]
pub(super) struct Catalog {
    pub roots: Vec<PathBuf>,
    /// The sources at any depth under a folder.
    sources: HashMap<PathBuf, Vec<PathBuf>>,
    /// `None` for a file that is unreadable, or in another language after all.
    indexes: HashMap<PathBuf, Option<Arc<Index>>>,
    /// For a file, the script that was found to include it.
    includers: HashMap<PathBuf, Option<PathBuf>>,
}

impl Catalog {
    pub fn add_root(&mut self, folder: PathBuf) {
        self.remove_root(&folder);
        self.roots.push(folder);
    }

    pub fn remove_root(&mut self, folder: &Path) {
        self.roots.retain(|root| root != folder);
        self.includers.clear();
    }

    /// The outermost root that holds a file.
    pub fn root_of(&self, path: &Path) -> Option<&PathBuf> {
        self.roots.iter().filter(|root| path.starts_with(root)).min()
    }

    /// Forgets what was read from a file.
    pub fn forget(&mut self, path: &Path) {
        if is_settings_file(path) {
            self.includers.clear();
            return self.indexes.clear();
        }
        self.indexes.remove(path);
        let is_included = |index: &Arc<Index>| index.paths[1..].iter().any(|it| it == path);
        self.indexes.retain(|_, index| !index.as_ref().is_some_and(is_included));
    }

    /// Takes note that a file or folder may have appeared or vanished.
    pub fn forget_names(&mut self, project: &Project, path: &Path) {
        for (folder, sources) in &mut self.sources {
            if path.strip_prefix(folder).is_ok_and(|inside| !is_hidden(inside)) {
                sources.retain(|source| !source.starts_with(path));
                sources.extend(list_sources(project, path));
                sources.sort_unstable();
            }
        }
        self.sources.retain(|folder, _| !folder.starts_with(path));
        // A new file may be what an include means, and a changed one may include another.
        let may_be_header = !self.indexes.contains_key(path)
            && !matches!(crate::languages::of_path(path), Some((_, Form::Compiled)));
        let is_stale = |index: &Arc<Index>| may_be_header && index.has_includes;
        self.indexes.retain(|script, index| {
            !script.starts_with(path) && !index.as_ref().is_some_and(is_stale)
        });
        self.includers.retain(|included, script| script.is_some() || included == path);
    }

    /// The sources of a language at any depth under a folder.
    pub fn scripts_under(
        &mut self,
        project: &Project,
        folder: &Path,
        language: &'static dyn Language,
    ) -> Vec<PathBuf> {
        let sources = self.sources.entry(folder.to_owned());
        let sources = sources.or_insert_with(|| list_sources(project, folder));
        sources.iter().filter(|path| is_script(path, language)).cloned().collect()
    }

    /// The sources of a language that go with a file: those of its mod, or else of its root, or
    /// else of its own folder.
    pub fn scripts_near(
        &mut self,
        project: &Project,
        path: &Path,
        language: &'static dyn Language,
    ) -> Vec<PathBuf> {
        if let Some(root) = self.root_of(path).cloned() {
            return self.scripts_under(project, &root, language);
        }
        let folder = folder_of(path);
        let beside = project.files().names_in(folder).into_iter().map(|name| folder.join(name));
        beside.filter(|path| is_script(path, language)).collect()
    }

    pub fn index(
        &mut self,
        project: &Project,
        script: &Path,
        language: &'static dyn Language,
    ) -> Option<Arc<Index>> {
        let known = self.indexes.entry(script.to_owned());
        known.or_insert_with(|| read(project, script, language)).clone()
    }

    pub fn indexes(
        &mut self,
        project: &Project,
        scripts: &[PathBuf],
        language: &'static dyn Language,
    ) -> Vec<Arc<Index>> {
        let missing: Vec<_> = scripts.iter().filter(|it| !self.indexes.contains_key(*it)).collect();
        let work = |&script: &&PathBuf| (script.clone(), read(project, script, language));
        let Ok(()) = batch::run(&missing, None, work, |(script, index)| {
            self.indexes.insert(script, index);
            Ok::<_, Infallible>(())
        });
        scripts.iter().filter_map(|script| self.indexes[script].clone()).collect()
    }

    /// A script that includes the file at `path`. For a header, those of `open` are tried first.
    pub fn includer<'a>(
        &mut self,
        project: &Project,
        path: &Path,
        language: &'static dyn Language,
        open: impl Iterator<Item = &'a Path>,
    ) -> Option<PathBuf> {
        language.header_extension()?;
        let is_header = languages::of_header(path).is_some();
        let known = self.includers.get(path).cloned();
        let open = open.filter(|it| is_header && is_script(it, language)).map(Path::to_owned);
        let mut likely = open.chain(known.clone().flatten());
        let mut found = likely.find(|script| self.includes(project, script, language, path));
        if found.is_none() && known != Some(None) {
            let name = path.file_name()?.as_encoded_bytes().to_ascii_lowercase();
            let has_name = |script: &&PathBuf| {
                let text = project.open(script).map(|job| job.source().text().to_ascii_lowercase());
                text.is_ok_and(|text| text.contains_str(&name))
            };
            let scripts = self.scripts_near(project, path, language);
            // A header may also be reached through another, so that no script has its name.
            let others = scripts.iter().filter(|_| is_header);
            let mut candidates = scripts.iter().filter(has_name).chain(others);
            found = candidates.find(|it| self.includes(project, it, language, path)).cloned();
        }
        self.includers.insert(path.to_owned(), found.clone());
        found
    }

    fn includes(
        &mut self,
        project: &Project,
        script: &Path,
        language: &'static dyn Language,
        path: &Path,
    ) -> bool {
        script != path
            && self.index(project, script, language).is_some_and(|it| it.file_at(path).is_some())
    }
}

fn is_script(path: &Path, language: &dyn Language) -> bool {
    languages::of_source(path)
        .is_some_and(|it| it.toolchain().name() == language.toolchain().name())
}

fn list_sources(project: &Project, folder: &Path) -> Vec<PathBuf> {
    let files = project.files_under(folder).into_iter();
    files.filter(|path| languages::of_source(path).is_some()).map(|path| normal(&path)).collect()
}

/// Indexes a script. While its settings file is broken, it is read as if there were none.
pub(super) fn read(
    project: &Project,
    script: &Path,
    language: &dyn Language,
) -> Option<Arc<Index>> {
    let index = |project: &Project| {
        let job = project.open(script)?;
        let source = job.source();
        Ok((!language.is_foreign(&source)).then(|| Arc::new(language.index(&job, &source))))
    };
    let unconfigured = |_: opsmith_base::Diagnostic| {
        let files = Arc::clone(project.files());
        index(&Project::new(files, project.flags().clone()).without_settings_files())
    };
    index(project).or_else(unconfigured).ok()?
}
