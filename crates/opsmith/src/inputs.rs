//! Turns the paths that a user names into the files to work on.

use std::path::{Path, PathBuf};

use opsmith_base::Diagnostic;

use crate::files::{
    Kind, UNREADABLE, UNSAFE_NAME, has_archive_name, read_within_limit, unreadable,
};
use crate::layers::is_game_archive;
use crate::{Form, Job, Project, Settings, Toolchain, languages};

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
    /// [Finds](Self::find_in) files on the disk, and in the archives there.
    pub fn find(&self, paths: &[PathBuf]) -> Found {
        self.find_in(&Project::on_disk(Settings::default()), paths)
    }

    /// Finds the files under `paths`. One folder or archive is mirrored by its contents, and several
    /// paths each by its own name.
    pub fn find_in(&self, project: &Project, paths: &[PathBuf]) -> Found {
        let mut found = Found::default();
        for path in paths {
            let name = PathBuf::from(path.file_name().unwrap_or_default());
            if project.is_folder(path) {
                let prefix = if paths.len() > 1 { &name } else { Path::new("") };
                let first = found.inputs.len();
                self.search(&Tree { project, root: path, prefix }, path, &mut found);
                let inputs = &mut found.inputs[first..];
                inputs.sort_unstable_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
                continue;
            }
            match self.classify(project, path) {
                Ok((language, form)) => {
                    found.inputs.push(Input { path: path.clone(), relative: name, language, form });
                }
                Err(problem) => found.problems.push((path.clone(), problem)),
            }
        }
        found
    }

    fn classify(
        &self,
        project: &Project,
        path: &Path,
    ) -> Result<(&'static dyn Toolchain, Form), Diagnostic> {
        if path != Path::new("-") {
            project.files().kind(path).map_err(|cause| unreadable(path, &cause))?;
        }
        let wrong = |message: String| Diagnostic::error(UNREADABLE, message);
        let signed = || {
            languages::ALL
                .iter()
                .find(|&&it| languages::has_signature(&**project.files(), path, it))
        };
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

    /// Searches a folder and the archives in it. Beside loose scripts, a game's archive gives only
    /// its compiled files: the sources in it are packed copies, which nobody edits or builds.
    fn search(&self, tree: &Tree, folder: &Path, found: &mut Found) {
        let first = found.inputs.len();
        let mut archives = self.search_loose(tree, folder, found);
        let mut selection = *self;
        if found.inputs.len() > first {
            selection.searched = &[Form::Compiled];
            archives
                .retain(|path| self.searched.contains(&Form::Compiled) && is_game_archive(path));
        }
        archives.sort_unstable();
        for archive in archives {
            if !matches!(tree.project.files().kind(&archive), Ok(Kind::File)) {
                selection.search(tree, &archive, found);
            }
        }
    }

    /// Searches a folder, and gives the archives in it.
    fn search_loose(&self, tree: &Tree, folder: &Path, found: &mut Found) -> Vec<PathBuf> {
        let files = &**tree.project.files();
        let (first, mut unnamed, mut archives) = (found.inputs.len(), Vec::new(), Vec::new());
        let is_wanted =
            |path: &Path| languages::of_path(path).is_some_and(|shown| self.wants(shown));
        for entry in files.files_under(folder) {
            match entry {
                Ok(path) => match languages::of_path(&path) {
                    Some(shown) if self.wants(shown) => {
                        found.inputs.extend(tree.input(path, shown))
                    }
                    Some(_) => {}
                    None if has_archive_name(&path) => archives.push(path),
                    None => unnamed.push(path),
                },
                Err((path, problem)) if problem.code == UNSAFE_NAME && !is_wanted(&path) => {}
                Err(problem) => found.problems.push(problem),
            }
        }
        // To look at the start of each other file in an archive would be to unpack it all.
        if tree.project.archive_of(folder).is_some() {
            return archives;
        }
        // Other files are opened only where the tree shows the language, or shows none.
        for &language in languages::ALL.iter().filter(|&&it| self.wants((it, Form::Source))) {
            let inputs = &found.inputs[first..];
            if inputs.is_empty()
                || inputs.iter().any(|input| input.language.name() == language.name())
            {
                let signed =
                    unnamed.extract_if(.., |path| languages::has_signature(files, path, language));
                found
                    .inputs
                    .extend(signed.filter_map(|path| tree.input(path, (language, Form::Source))));
            }
        }
        archives
    }

    fn wants(&self, (language, form): (&'static dyn Toolchain, Form)) -> bool {
        self.searched.contains(&form)
            && self.language.is_none_or(|named| named.name() == language.name())
    }
}

/// A folder or archive that the user named.
struct Tree<'a> {
    project: &'a Project,
    root: &'a Path,
    /// Its own place in an output folder.
    prefix: &'a Path,
}

impl Tree<'_> {
    fn input(
        &self,
        path: PathBuf,
        (language, form): (&'static dyn Toolchain, Form),
    ) -> Option<Input> {
        let relative = self.prefix.join(path.strip_prefix(self.root).ok()?);
        Some(Input { path, relative, language, form })
    }
}
