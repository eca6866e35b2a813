//! The licence notices of the Rust crates in the WebAssembly modules.

use std::collections::HashMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::packages::reached_by;

const NOTICE_NAMES: [&str; 6] =
    ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE"];

const HEADING: &str = "
# Rust crates

The WebAssembly modules contain the Rust standard library (MIT OR Apache-2.0, copyright the Rust
Project contributors) and these crates. A text that several crates share is given once.
";

/// The notices, to follow those of the npm packages.
pub fn of_rust_crates() -> Result<String> {
    let mut notices = HEADING.to_owned();
    let mut first_holders = HashMap::new();
    for package in reached_by("normal,no-proc-macro")?.iter().filter(|package| !package.is_own) {
        writeln!(notices, "\n## {} ({})", package.title, package.license)?;
        let paths = notice_files(&package.folder)?;
        if paths.is_empty() {
            writeln!(notices, "\nThe crate holds no notice. Its source is {}", package.repository)?;
        }
        for path in paths {
            let name = path.file_name().unwrap_or_default().display();
            let text = String::from_utf8_lossy(&fs::read(&path)?).replace('\r', "");
            let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
            if let Some(holder) = first_holders.get(&words) {
                writeln!(notices, "\n{name}: as for {holder}.")?;
            } else {
                writeln!(notices, "\n{name}:\n\n{}", text.trim_end())?;
                first_holders.insert(words, package.title.clone());
            }
        }
    }
    Ok(notices)
}

fn notice_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_notice = |path: &PathBuf| {
        let inside = path.strip_prefix(folder).unwrap_or(path).to_string_lossy().to_uppercase();
        NOTICE_NAMES.iter().any(|name| inside.starts_with(name))
    };
    Ok(super::files(folder)?.into_iter().filter(is_notice).collect())
}
