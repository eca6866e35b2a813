//! The Rust packages that the WebAssembly modules are made from.

use std::collections::HashSet;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::wasm::{MODULES, TARGET};
use crate::measure::root;

pub struct Package {
    /// Such as `serde v1.0.0`.
    pub title: String,
    pub folder: PathBuf,
    /// Whether it is one of this repository's.
    pub is_own: bool,
    /// An SPDX expression.
    pub license: String,
    pub repository: String,
}

/// The packages that the modules reach by `edges`, in the sense of `cargo tree`, in order of name.
pub fn reached_by(edges: &str) -> Result<Vec<Package>> {
    // The metadata knows where packages are, but only the tree leaves out unused features.
    let mut arguments = vec!["tree", "--prefix", "none", "--target", TARGET, "--edges", edges];
    arguments.extend(MODULES.iter().flat_map(|(package, _)| ["--package", package]));
    let tree = cargo(&arguments)?;
    let reached: HashSet<_> = tree.lines().filter_map(|line| line.split(" (").next()).collect();

    let metadata = cargo(&["metadata", "--format-version", "1", "--filter-platform", TARGET])?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let package = |facts: &Value| {
        let field = |name: &str| facts[name].as_str().unwrap_or_default();
        Package {
            title: format!("{} v{}", field("name"), field("version")),
            folder: PathBuf::from(field("manifest_path")).with_file_name(""),
            is_own: facts["source"].is_null(),
            license: field("license").to_owned(),
            repository: field("repository").to_owned(),
        }
    };
    let all = metadata["packages"].as_array().context("cargo lists no packages")?;
    let mut packages: Vec<_> = all.iter().map(package).collect();
    packages.retain(|package| reached.contains(&*package.title));
    packages.sort_by(|one, other| one.title.cmp(&other.title));
    Ok(packages)
}

fn cargo(arguments: &[&str]) -> Result<String> {
    let output = Command::new(env!("CARGO")).args(arguments).current_dir(root()).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}
