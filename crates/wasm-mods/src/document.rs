//! A file of the mod as text to edit.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use opsmith::base::{Diagnostic, Outcome};
use opsmith::{Form, Project, Toolchain, languages};
use opsmith_wasm_common::text::Offsets;

use crate::assistance::Coloured;
use crate::catalog::script_kind;
use crate::saved_form::SavedForm;

pub struct Document {
    /// The file's own path, or for a binary the path that its source would have.
    pub source_path: PathBuf,
    /// Its name in the language services. It differs only for a binary whose source exists.
    pub own_path: PathBuf,
    /// The language and the form of the text, unless it is a header or no script at all.
    pub script: Option<(&'static dyn Toolchain, Form)>,
    pub is_decompiled: bool,
    pub text: String,
    pub saved_form: SavedForm,
    /// Kept until the text changes, since scrolling asks for them again.
    pub colours: OnceCell<Vec<Coloured>>,
}

impl Document {
    /// Reads a file. A binary script is decompiled, which proves the text.
    pub fn read(project: &Project, path: &Path) -> Outcome<Self> {
        Outcome::from(project.read(path)).and_then(|bytes| match script_kind(path) {
            Some((language, Form::Compiled)) => Outcome::from(project.job(path, bytes))
                .and_then(|job| language.decompile(&job))
                .map(|source| Self {
                    source_path: language.path_as(path, Form::Source).unwrap_or_default(),
                    is_decompiled: true,
                    ..Self::new(path, Some((language, Form::Source)), source.bytes)
                }),
            script => {
                let (size, document) = (bytes.len(), Self::new(path, script, bytes));
                if script.is_some() || !document.text.contains('\0') {
                    return Outcome::ok(document);
                }
                let message = format!("This file is neither text nor a script ({size} bytes).");
                Outcome::error(Diagnostic::error("not-text", message))
            }
        })
    }

    fn new(path: &Path, script: Option<(&'static dyn Toolchain, Form)>, saved: Vec<u8>) -> Self {
        let (saved_form, text) = SavedForm::read(saved);
        Self {
            source_path: path.to_owned(),
            own_path: path.to_owned(),
            script,
            is_decompiled: false,
            text,
            saved_form,
            colours: OnceCell::new(),
        }
    }

    /// The language of a script or a header.
    pub fn language(&self) -> Option<&'static dyn Toolchain> {
        let is_header = self.source_path.extension().is_some_and(|it| it.eq_ignore_ascii_case("h"));
        let of_header = || is_header.then_some(&languages::bos::Bos as &dyn Toolchain);
        self.script.map(|(language, _)| language).or_else(of_header)
    }

    /// The text as a file, in the form that it was found in.
    pub fn bytes(&self) -> Result<Vec<u8>, Diagnostic> {
        self.saved_form.write(&self.text)
    }

    pub fn offsets(&self) -> Offsets {
        Offsets::new(&self.text)
    }
}
