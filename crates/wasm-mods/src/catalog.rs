//! Which files a mod has, and what kind each is.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use opsmith::files::{Kind, has_archive_name};
use opsmith::toolchain::Earlier;
use opsmith::{Form, Project, Toolchain, languages};
use wasm_bindgen::prelude::*;

use crate::{OpenMod, name_of};

/// What scripts include, and what names their settings and models.
const SHARED_EXTENSIONS: &[&str] = &["bmci", "fbi", "h", "toml"];

/// Other text that mods hold. Search reads no other kind, since most of a mod is pictures.
const TEXT_EXTENSIONS: &[&str] = &[
    "bat", "c", "cfg", "csv", "hfl", "inc", "ini", "json", "lua", "md", "ota", "s", "spn", "tdf",
    "txt", "xml",
];

/// Every file of a mod, with the files of each archive in place of the archive.
#[derive(Default)]
pub struct Tree {
    pub paths: BTreeSet<String>,
    problems: Vec<String>,
}

impl Tree {
    pub fn of(project: &Project) -> Self {
        let (mut tree, files) = (Self::default(), project.files());
        let mut folders = vec![PathBuf::new()];
        while let Some(folder) = folders.pop() {
            for found in files.files_under(&folder) {
                match found {
                    Ok(path)
                        if has_archive_name(&path)
                            && !matches!(files.kind(&path), Ok(Kind::File)) =>
                    {
                        folders.push(path);
                    }
                    Ok(path) => _ = tree.paths.insert(name_of(&path)),
                    Err((_, error)) => tree.problems.push(error.message),
                }
            }
        }
        tree
    }
}

/// The language and form of a script. BMCL's output is plain text, which nothing decompiles.
pub fn script_kind(path: &Path) -> Option<(&'static dyn Toolchain, Form)> {
    languages::of_path(path).filter(|_| !has_extension(path, &["s"]))
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// `source`, `compiled` or `listing`, if the name is that of a script.
#[wasm_bindgen(js_name = formOf)]
pub fn form_of(path: &str) -> Option<String> {
    script_kind(Path::new(path)).map(|(_, form)| form.to_string())
}

/// Whether the name is that of an archive.
#[wasm_bindgen(js_name = isArchive)]
pub fn is_archive(path: &str) -> bool {
    has_archive_name(Path::new(path))
}

#[wasm_bindgen]
impl OpenMod {
    /// Every file, those in archives too.
    pub fn paths(&self) -> Vec<String> {
        self.paths_where(|_| true)
    }

    /// Every script, in any form.
    pub fn scripts(&self) -> Vec<String> {
        self.paths_where(|path| script_kind(path).is_some())
    }

    /// The small files that work on any script may read by the hundred, to be fetched together.
    #[wasm_bindgen(js_name = sharedFiles)]
    pub fn shared_files(&self) -> Vec<String> {
        self.paths_where(|path| {
            let is_in_units = || path.iter().any(|part| part.eq_ignore_ascii_case("units"));
            let is_definition = has_extension(path, &["lua"]) && is_in_units();
            // No unit script refers to another's binary.
            let is_script = script_kind(path).is_some() && !has_extension(path, &["cob"]);
            is_script || is_definition || has_extension(path, SHARED_EXTENSIONS)
        })
    }

    /// The files whose text a search reads.
    #[wasm_bindgen(js_name = searchableFiles)]
    pub fn searchable_files(&self) -> Vec<String> {
        self.paths_where(|path| {
            let is_text = |extensions| has_extension(path, extensions);
            script_kind(path).is_some() || is_text(SHARED_EXTENSIONS) || is_text(TEXT_EXTENSIONS)
        })
    }

    /// What to show first: the first script, as its source unless only its binary works. Many a
    /// mod lacks the game's own headers.
    #[wasm_bindgen(js_name = firstFile)]
    pub fn first_file(&self) -> Option<String> {
        let first = PathBuf::from(self.scripts().into_iter().next()?);
        let (language, _) = script_kind(&first)?;
        let as_form = |form| self.saved.find_file(&language.path_as(&first, form)?);
        let compiles = |source: &PathBuf| {
            let job = self.saved.open(source);
            job.is_ok_and(|job| language.compile(&job, Earlier::default()).value.is_some())
        };
        let binary = || as_form(Form::Compiled).filter(|path| script_kind(path).is_some());
        Some(name_of(
            as_form(Form::Source).filter(compiles).or_else(binary).as_ref().unwrap_or(&first),
        ))
    }

    /// The file that holds the source of this name: itself, or else its binary.
    #[wasm_bindgen(js_name = fileOfSource)]
    pub fn file_of_source(&self, source: &str) -> Option<String> {
        let source = Path::new(source);
        let binary = || script_kind(source)?.0.path_as(source, Form::Compiled);
        let found = self.saved.find_file(source).or_else(|| self.saved.find_file(&binary()?));
        found.as_deref().map(name_of)
    }

    /// Why archives, or files in them, are missing from the tree.
    #[wasm_bindgen(js_name = archiveProblems)]
    pub fn archive_problems(&self) -> Vec<String> {
        self.tree.problems.clone()
    }
}

impl OpenMod {
    fn paths_where(&self, is_wanted: impl Fn(&Path) -> bool) -> Vec<String> {
        self.tree.paths.iter().filter(|path| is_wanted(Path::new(path))).cloned().collect()
    }
}
