//! The files that saving makes. The page writes or downloads them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use opsmith::Form;
use opsmith::assets::archive::{self, Archive, Format};
use opsmith::base::{Diagnostic, Outcome};
use opsmith::files::Files;
use opsmith::toolchain::{Earlier, unsupported};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::document::Document;
use crate::{OpenMod, failure, name_of};

/// A file to save.
#[wasm_bindgen(getter_with_clone)]
#[derive(Debug, PartialEq)]
pub struct Output {
    /// Its place in the mod.
    pub path: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// Where each way of saving an open file leads.
#[derive(Serialize, Tsify)]
pub struct OutputNames {
    source: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    compiled: Option<String>,
    /// The archive that holds the file, if it is of a kind that can be packed.
    #[serde(skip_serializing_if = "Option::is_none")]
    archive: Option<String>,
}

#[wasm_bindgen]
impl OpenMod {
    /// The paths that saving an open file would have.
    #[wasm_bindgen(js_name = outputNames)]
    pub fn output_names(&self, path: &str) -> Result<Ts<OutputNames>, JsError> {
        let document = self.document(path)?;
        let can_be_packed = |archive: &&Path| Format::of_path(archive) != Some(Format::SevenZip);
        let names = OutputNames {
            source: name_of(&self.path_for_source(document)),
            compiled: self.path_for_compiled(path, document).as_deref().map(name_of),
            archive: self.archive_around(Path::new(path)).filter(can_be_packed).map(name_of),
        };
        Ok(names.into_ts()?)
    }

    /// The text of an open file, in the form that it was found in.
    #[wasm_bindgen(js_name = sourceFile)]
    pub fn source_file(&self, path: &str) -> Result<Output, JsError> {
        let document = self.document(path)?;
        let bytes = document.bytes().map_err(|error| failure([error]))?;
        Ok(Output { path: name_of(&self.path_for_source(document)), bytes })
    }

    /// An open script's compiled file, and those that go beside it. Throws its errors.
    #[wasm_bindgen(js_name = compiledFiles)]
    pub fn compiled_files(&self, path: &str) -> Result<Vec<Output>, JsError> {
        self.build(path).into_result().map_err(failure)
    }

    /// An archive of the mod, packed again with all that has been saved into it, and with `changes`.
    pub fn repack(&self, archive: &str, changes: Vec<Output>) -> Result<Vec<u8>, JsError> {
        let original = Archive::open(self.saved.files().open(Path::new(archive))?)?;
        let mut files = BTreeMap::new();
        for (index, entry) in original.entries().iter().enumerate() {
            if let Ok(path) = &entry.path {
                files.insert(path.to_ascii_lowercase(), (path.clone(), original.read(index)?));
            }
        }
        let saved = self.saved_files.above.files_under(Path::new(archive)).into_iter().flatten();
        let saved =
            saved.map(|path| Ok(Output { bytes: self.saved.read(&path)?, path: name_of(&path) }));
        let saved = saved.collect::<Result<Vec<_>, Diagnostic>>()?;
        for Output { path, bytes } in saved.into_iter().chain(changes) {
            let inside = name_of(Path::new(&path).strip_prefix(archive)?);
            files.insert(inside.to_ascii_lowercase(), (inside, bytes));
        }
        Ok(archive::write(original.format(), files.into_values().collect())?)
    }
}

impl OpenMod {
    /// Decompiled source gets a name that no file has.
    pub(crate) fn path_for_source(&self, document: &Document) -> PathBuf {
        let usual = &document.source_path;
        let extension = usual.extension().unwrap_or_default();
        let others = (1..).map(|copy| {
            let number = if copy == 1 { String::new() } else { copy.to_string() };
            usual.with_extension(format!("decompiled{number}")).with_added_extension(extension)
        });
        let is_free =
            |path: &PathBuf| !document.is_decompiled || self.saved.find_file(path).is_none();
        std::iter::once(usual.clone()).chain(others).find(is_free).unwrap_or_default()
    }

    /// An existing binary keeps the spelling of its name.
    fn path_for_compiled(&self, path: &str, document: &Document) -> Option<PathBuf> {
        if document.is_decompiled {
            return Some(path.into());
        }
        let usual = document.script?.0.path_as(Path::new(path), Form::Compiled)?;
        Some(self.saved.find_file(&usual).unwrap_or(usual))
    }

    pub(crate) fn build(&self, path: &str) -> Outcome<Vec<Output>> {
        let found = self.document(path).and_then(|document| Ok((document, self.script(path)?)));
        Outcome::from(found).and_then(|(document, (job, form))| {
            let target = self.path_for_compiled(path, document);
            let (Some((language, _)), Some(target)) = (document.script, target) else {
                return unsupported(path, "compiled form");
            };
            // Decompiled text states its own settings; other source must not change a mod's.
            let replaced = Some(&*target).filter(|_| !document.is_decompiled);
            let built = match form {
                Form::Listing => language.assemble(&job),
                _ => language.compile(&job, Earlier { like: None, replaced }),
            };
            built.map(|product| {
                let companions = product.companions.into_iter().map(|(extension, bytes)| Output {
                    path: name_of(&target.with_extension(extension)),
                    bytes,
                });
                companions
                    .chain([Output { path: name_of(&target), bytes: product.bytes }])
                    .collect()
            })
        })
    }
}
