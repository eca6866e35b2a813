//! Turns the paths that a user names into the files to work on.

use std::path::{Path, PathBuf};

use opsmith_base::Diagnostic;
use walkdir::WalkDir;

use crate::files::{UNREADABLE, read_within_limit, unreadable};
use crate::{Form, Job, Project, Toolchain, languages};

/// A file to work on.
#[derive(Clone)]
pub struct Input {
    /// Where it is; `-` for standard input.
    pub path: PathBuf,
    /// Its place in an output folder that mirrors the input tree.
    pub relative: PathBuf,
    /// Its language.
    pub language: &'static dyn Toolchain,
    /// Its form.
    pub form: Form,
}

impl Input {
    /// Whether this is standard input.
    pub fn is_standard_input(&self) -> bool {
        self.path == Path::new("-")
    }

    /// Reads the file.
    pub fn open<'a>(&self, project: &'a Project) -> Result<Job<'a>, Diagnostic> {
        if !self.is_standard_input() {
            return project.open(&self.path);
        }
        let bytes = read_within_limit(std::io::stdin().lock(), 0);
        project.job(&self.path, bytes.map_err(|cause| unreadable(&self.path, &cause))?)
    }
}

/// Which files a job takes.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    /// The language that the user named. It narrows a folder, and overrides a file's name.
    pub language: Option<&'static dyn Toolchain>,
    /// The forms to look for in a folder. A file whose name shows none is taken for the first.
    pub searched: &'a [Form],
    /// Further forms that a file may have if the user names it.
    pub named: &'a [Form],
}

/// What a search found.
#[derive(Default)]
pub struct Found {
    /// The files, in an order that depends only on their paths.
    pub inputs: Vec<Input>,
    /// The paths that could not be used, each with the cause.
    pub problems: Vec<(PathBuf, Diagnostic)>,
}

impl Selection<'_> {
    /// Finds the files under `paths`. One folder is mirrored by its contents, and several paths
    /// each by its own name.
    pub fn find(&self, paths: &[PathBuf]) -> Found {
        let mut found = Found::default();
        for path in paths {
            let name = PathBuf::from(path.file_name().unwrap_or_default());
            if path.is_dir() {
                self.search(path, if paths.len() > 1 { &name } else { Path::new("") }, &mut found);
                continue;
            }
            match self.classify(path) {
                Ok((language, form)) => {
                    found.inputs.push(Input { path: path.clone(), relative: name, language, form });
                }
                Err(problem) => found.problems.push((path.clone(), problem)),
            }
        }
        found
    }

    fn classify(&self, path: &Path) -> Result<(&'static dyn Toolchain, Form), Diagnostic> {
        if path != Path::new("-") {
            path.metadata().map_err(|cause| unreadable(path, &cause))?;
        }
        let wrong = |message: String| Diagnostic::error(UNREADABLE, message);
        let signed = || languages::ALL.iter().find(|&&it| languages::has_signature(path, it));
        let shown = languages::of_path(path).or_else(|| Some((*signed()?, Form::Source)));
        match (shown, self.language) {
            (Some((shown, form)), named) if named.is_none_or(|it| it.name() == shown.name()) => {
                if self.searched.contains(&form) || self.named.contains(&form) {
                    return Ok((shown, form));
                }
                let (path, wanted) = (path.display(), self.searched[0]);
                Err(wrong(format!("{path} is a {form} file, but this job takes {wanted} files")))
            }
            (_, Some(language)) => Ok((language, self.searched[0])),
            (_, None) => Err(wrong(format!("cannot tell the language of {}", path.display()))
                .help("name it with --lang")),
        }
    }

    fn search(&self, folder: &Path, prefix: &Path, found: &mut Found) {
        let (first, mut unnamed) = (found.inputs.len(), Vec::new());
        for entry in files_under(folder) {
            match entry {
                Ok(path) => match languages::of_path(&path) {
                    Some(shown) => found.inputs.extend(self.wanted(path, shown, folder, prefix)),
                    None => unnamed.push(path),
                },
                Err(problem) => found.problems.push(problem),
            }
        }
        // Other files are opened only where the tree shows the language, or shows none.
        for &language in languages::ALL.iter().filter(|_| self.searched.contains(&Form::Source)) {
            let inputs = &found.inputs[first..];
            if inputs.is_empty()
                || inputs.iter().any(|input| input.language.name() == language.name())
            {
                let signed =
                    unnamed.extract_if(.., |path| languages::has_signature(path, language));
                let shown = (language, Form::Source);
                found
                    .inputs
                    .extend(signed.filter_map(|path| self.wanted(path, shown, folder, prefix)));
            }
        }
        found.inputs[first..].sort_unstable_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
    }

    fn wanted(
        &self,
        path: PathBuf,
        (language, form): (&'static dyn Toolchain, Form),
        folder: &Path,
        prefix: &Path,
    ) -> Option<Input> {
        let is_wanted = self.searched.contains(&form)
            && self.language.is_none_or(|named| named.name() == language.name());
        let relative = prefix.join(path.strip_prefix(folder).ok().filter(|_| is_wanted)?);
        Some(Input { path, relative, language, form })
    }
}

/// The files under a folder that are not hidden, and the paths there that cannot be read.
pub fn files_under(folder: &Path) -> impl Iterator<Item = Result<PathBuf, (PathBuf, Diagnostic)>> {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let walk = WalkDir::new(folder).follow_links(true).into_iter();
    walk.filter_entry(is_shown).filter_map(move |entry| match entry {
        Ok(entry) => entry.file_type().is_file().then(|| Ok(entry.into_path())),
        Err(error) => {
            let path = error.path().unwrap_or(folder).to_owned();
            let problem = unreadable(&path, &error.into());
            Some(Err((path, problem)))
        }
    })
}
