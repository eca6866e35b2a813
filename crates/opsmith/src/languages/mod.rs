//! The languages, and how a file's name tells which one it is in.

pub mod bmcl;
pub mod bos;
pub mod bwl;
pub mod torque;

use std::path::Path;

use crate::files::Files;
use crate::{Form, Toolchain};

/// Every language.
pub static ALL: &[&dyn Toolchain] = &[&bos::Bos, &bmcl::Bmcl, &bwl::Bwl, &torque::Torque];

/// The language that `--lang` names.
pub fn named(name: &str) -> Option<&'static dyn Toolchain> {
    ALL.iter().copied().find(|language| language.name().eq_ignore_ascii_case(name))
}

/// The target of any language that has this name, in any letter case.
pub fn target_named(name: &str) -> Option<&'static str> {
    targets().find(|target| target.eq_ignore_ascii_case(name))
}

/// The targets of every language.
pub fn targets() -> impl Iterator<Item = &'static str> {
    ALL.iter().flat_map(|language| language.targets())
}

/// The language and form that a file's name shows, in any letter case.
pub fn of_path(path: &Path) -> Option<(&'static dyn Toolchain, Form)> {
    let name = path.as_os_str().as_encoded_bytes();
    let ends_with = |suffix: &str| {
        name[name.len().saturating_sub(suffix.len())..].eq_ignore_ascii_case(suffix.as_bytes())
    };
    ALL.iter().find_map(|&language| {
        let (_, form) = language.suffixes().iter().find(|(suffix, _)| ends_with(suffix))?;
        Some((language, *form))
    })
}

/// Whether a file whose name shows no language starts with the signature of `language`. A backup
/// such as `x.cs.bak` does not count.
pub fn has_signature(files: &dyn Files, path: &Path, language: &dyn Toolchain) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    let is_backup = ["~", ".bak", ".old", ".orig", ".tmp"].iter().any(|end| name.ends_with(end));
    language.signature().filter(|_| !is_backup).is_some_and(|signature| {
        let start = files.open(path).and_then(|file| file.part(0, signature.len() as u64));
        start.is_ok_and(|start| start == signature.as_bytes())
    })
}
