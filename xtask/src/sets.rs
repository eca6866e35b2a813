//! The sets of real files, each with the engine that it was written for.

use std::path::{Path, PathBuf};

use anyhow::Result;

/// Cavedog's scripts, whose headers many mods include.
pub const RETAIL_SCRIPTS: &str = "bos/ta/ota/scripts";

/// One mod or game.
pub struct Set {
    pub folder: PathBuf,
    pub target: &'static str,
}

/// The sets under `corpus/language`, in order of name.
pub fn of(corpus: &Path, language: &str) -> Result<Vec<Set>> {
    let mut sets = Vec::new();
    for entry in std::fs::read_dir(corpus.join(language))? {
        let entry = entry?;
        let target = match (language, &*entry.file_name().to_string_lossy()) {
            ("bos", "ta") => "ta",
            ("bos", "kingdoms") => "tak",
            ("bos", _) => "recoil",
            (_, "marble-blast") => "tge10",
            (_, "tge-1.5") => "tge15",
            (_, "blockland-1") => "blockland1",
            (_, "blockland-20") => "blockland20",
            (_, "blockland-21") => "blockland21",
            _ => "t2",
        };
        sets.push(Set { folder: entry.path(), target });
    }
    sets.sort_by(|one, other| one.folder.cmp(&other.folder));
    Ok(sets)
}
