//! Where a verb's outputs go.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use opsmith::base::Diagnostic;
use opsmith::files::has_archive_name;
use opsmith::inputs::Input;
use opsmith::output::{self, Existing};
use opsmith::{Form, Product, Project};

use crate::report::Report;

/// What `-o` and the inputs amount to.
enum Place {
    StandardOutput,
    BesideInput,
    File(PathBuf),
    Folder(PathBuf),
}

/// Where one output goes.
pub enum Sink {
    StandardOutput,
    /// A file, and whether it is there already.
    File(PathBuf, bool),
    /// The script has no such form, and is only checked.
    Nowhere,
}

/// The outputs of a batch.
pub struct Destination {
    place: Place,
    form: Form,
    existing: Existing,
    /// The outputs that several inputs would get.
    contested: HashSet<String>,
}

impl Destination {
    /// Plans outputs of `form`. Compiled files go beside their source by default, and text goes to
    /// standard output.
    pub fn new(
        project: &Project,
        paths: &[PathBuf],
        inputs: &[Input],
        out: Option<&Path>,
        form: Form,
        existing: Existing,
    ) -> Result<Self> {
        let is_one_file = matches!(paths, [path] if !project.is_folder(path));
        let names_folder =
            |out: &Path| out.is_dir() || out.to_string_lossy().ends_with(['/', '\\']);
        let place = match out {
            Some(out) if out == Path::new("-") && is_one_file => Place::StandardOutput,
            Some(out) if out == Path::new("-") => bail!("only one file can go to standard output"),
            Some(out) if is_one_file && !names_folder(out) => Place::File(out.to_owned()),
            Some(out) => Place::Folder(out.to_owned()),
            None if form == Form::Compiled => Place::BesideInput,
            None if is_one_file => Place::StandardOutput,
            None => bail!("more than one file needs an output folder: name it with -o"),
        };
        check_place(&place, inputs, project)?;
        let mut destination = Self { place, form, existing, contested: HashSet::new() };
        destination.find_contested(inputs);
        Ok(destination)
    }

    fn find_contested(&mut self, inputs: &[Input]) {
        let mut owners = HashMap::with_capacity(inputs.len());
        for input in inputs {
            let Some(path) = self.path_for(input) else { continue };
            let key = path.to_string_lossy().into_owned();
            if owners.insert(key.clone(), &input.path).is_some_and(|other| *other != input.path) {
                self.contested.insert(key);
            }
        }
    }

    fn path_for(&self, input: &Input) -> Option<PathBuf> {
        match &self.place {
            Place::StandardOutput => None,
            Place::BesideInput => input.language.path_as(&input.path, self.form),
            Place::File(path) => Some(path.clone()),
            Place::Folder(folder) => {
                input.language.path_as(&folder.join(&input.relative), self.form)
            }
        }
    }

    /// Where the output for `input` goes.
    pub fn sink(&self, input: &Input, project: &Project) -> Result<Sink, Diagnostic> {
        let is_piped = input.is_standard_input() && matches!(self.place, Place::BesideInput);
        if is_piped || matches!(self.place, Place::StandardOutput) {
            return Ok(Sink::StandardOutput);
        }
        let Some(path) = self.path_for(input) else { return Ok(Sink::Nowhere) };
        let refuse =
            |why: &str| Err(Diagnostic::error("output", format!("{} {why}", path.display())));
        if self.contested.contains(&*path.to_string_lossy()) {
            return refuse("would be the output of more than one input");
        }
        // Games ignore letter case, so `ARM.COB` is the file that `arm.bos` replaces.
        let present = match self.place {
            Place::File(_) => path.is_file().then(|| path.clone()),
            _ => project.find_file(&path),
        };
        match present {
            Some(present) if is_same_file(&present, &input.path) => refuse("is the input itself"),
            Some(present) => Ok(Sink::File(present, true)),
            None => Ok(Sink::File(path, false)),
        }
    }

    /// Writes a product, or puts it into the report if it goes to standard output.
    pub fn deliver(&self, sink: Sink, product: Product, report: &mut Report) {
        report.counts.extend(product.counts);
        match sink {
            Sink::StandardOutput => report.text = product.bytes,
            Sink::Nowhere => {}
            Sink::File(path, _) => {
                let written = output::write(&path, &product.bytes, self.existing).and_then(|()| {
                    product.companions.iter().try_for_each(|(extension, bytes)| {
                        output::write(&path.with_extension(extension), bytes, self.existing)
                    })
                });
                if report.absorb(written).is_some() {
                    report.fields.insert("output".into(), path.to_string_lossy().into());
                }
            }
        }
    }
}

/// Outputs never go into an archive, replace one, or pose as one.
fn check_place(place: &Place, inputs: &[Input], project: &Project) -> Result<()> {
    match place {
        Place::StandardOutput => Ok(()),
        Place::BesideInput => inputs.iter().try_for_each(|input| check_loose(&input.path, project)),
        Place::File(out) | Place::Folder(out) => check_not_archive(out),
    }
}

/// Refuses to put an output at or beside `path` if that is in an archive.
pub fn check_loose(path: &Path, project: &Project) -> Result<()> {
    match project.archive_of(path) {
        Some(archive) => {
            bail!("cannot write into {}: name an output folder with -o", archive.display())
        }
        None => Ok(()),
    }
}

/// Refuses an `-o` that is an archive, lies in one, or would look like one.
pub fn check_not_archive(out: &Path) -> Result<()> {
    if has_archive_name(out) && !out.is_dir() || output::check_outside_archives(out).is_err() {
        bail!("the output cannot be an archive: name a folder with -o, and then `pack` that");
    }
    Ok(())
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.file_name() == other.file_name()
        && one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}
