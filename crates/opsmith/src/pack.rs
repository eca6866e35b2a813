//! Gathers the files of a mod into an archive.

use std::path::Path;

use opsmith_assets::archive::limits::{MAX_ENTRY_BYTES, check_size};
use opsmith_assets::archive::{self, Format};
use opsmith_base::{Diagnostic, Diagnostics, Outcome};

use crate::files::unreadable;
use crate::layers::slashed;
use crate::{Form, Project, languages};

/// The target whose game reads HPI version 2.
const KINGDOMS: &str = "tak";

/// A new archive.
pub struct Packed {
    /// Its format.
    pub format: Format,
    /// How many files it holds.
    pub files: usize,
    /// Its bytes.
    pub bytes: Vec<u8>,
}

/// Packs what is under `folder`, except hidden files and `output` itself, for the file `output`.
/// With no `format`, its name and the mod's game decide. Nothing is packed if a file is unreadable.
pub fn pack(
    project: &Project,
    folder: &Path,
    output: &Path,
    format: Option<Format>,
) -> Outcome<Packed> {
    let (mut diagnostics, mut files) = (Diagnostics::default(), Vec::new());
    let real_output = project.canonical(output);
    for path in project.files().files_under(folder) {
        let file = path.map_err(|(_, problem)| problem).and_then(|path| {
            let is_output = path.file_name() == real_output.file_name()
                && project.canonical(&path) == real_output;
            (!is_output).then(|| read(project, folder, &path)).transpose()
        });
        files.extend(diagnostics.absorb(file.into()).flatten());
    }
    if diagnostics.has_errors() {
        return diagnostics.fail();
    }
    let format = format.map_or_else(|| usual_format(project, folder, output), Ok);
    Outcome::from(format.and_then(|format| {
        let count = files.len();
        let cannot = |cause: String| {
            Diagnostic::error("pack", format!("cannot pack {}: {cause}", folder.display()))
        };
        if count == 0 {
            return Err(cannot("it holds no file".into()));
        }
        let bytes = archive::write(format, files).map_err(|cause| cannot(cause.to_string()))?;
        Ok(Packed { format, files: count, bytes })
    }))
}

fn read(project: &Project, folder: &Path, path: &Path) -> Result<(String, Vec<u8>), Diagnostic> {
    let relative = path.strip_prefix(folder).unwrap_or(path);
    if relative.to_str().is_none() {
        return Err(Diagnostic::error(
            "pack",
            format!("the name of {} is not Unicode", path.display()),
        ));
    }
    let content = project.files().open(path).and_then(|file| {
        check_size("it", file.size(), MAX_ENTRY_BYTES)?;
        file.part(0, file.size())
    });
    Ok((slashed(relative), content.map_err(|cause| unreadable(path, &cause))?))
}

fn usual_format(project: &Project, folder: &Path, output: &Path) -> Result<Format, Diagnostic> {
    match Format::of_path(output) {
        Some(Format::Hpi1) if is_for_kingdoms(project, folder, output)? => Ok(Format::Hpi2),
        Some(format) => Ok(format),
        None => Err(Diagnostic::error(
            "pack",
            format!("cannot tell the format of {}", output.display()),
        )
        .help("end its name in .ufo, .hpi, .sdz or .vl2, or pass --format")),
    }
}

/// Both games call their archives `.hpi`. A stated target decides; else the archive that is packed
/// again or replaced; else the compiled scripts.
fn is_for_kingdoms(project: &Project, folder: &Path, output: &Path) -> Result<bool, Diagnostic> {
    if let Some(target) = project.job(&folder.join("*"), Vec::new())?.settings().target {
        return Ok(target == KINGDOMS);
    }
    let is_version_2 = |path: &Path| {
        let format = project.files().open(path).and_then(|file| Format::of_content(&*file));
        format.is_ok_and(|format| format == Format::Hpi2)
    };
    let is_kingdoms_script = |path: &Path| match languages::of_path(path) {
        Some((language, Form::Compiled)) => {
            project.open(path).is_ok_and(|job| language.target_shown(&job) == Some(KINGDOMS))
        }
        _ => false,
    };
    Ok(is_version_2(folder)
        || is_version_2(output)
        || project.files_under(folder).iter().any(|path| is_kingdoms_script(path)))
}
