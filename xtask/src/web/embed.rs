//! The committed build of the site, and the fingerprint that shows whether it is stale.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

use super::{files, folder, packages};
use crate::measure::root;

const ARCHIVE: &str = "crates/cli/assets/workbench.tar";
const FINGERPRINT: &str = "crates/cli/assets/workbench.sha256";

/// What the page is made from, besides the packages in its modules. Builds differ from one compiler
/// to the next, so it is the sources that are compared.
const SOURCES: [&str; 11] = [
    "Cargo.toml",
    "examples",
    "web/index.html",
    "web/package-lock.json",
    "web/package.json",
    "web/src",
    "web/tsconfig.json",
    "web/vite.config.ts",
    "xtask/src/web.rs",
    "xtask/src/web/licenses.rs",
    "xtask/src/web/wasm.rs",
];

pub fn write() -> Result<()> {
    let site = folder().join("dist/site");
    let mut archive = tar::Builder::new(Vec::new());
    for path in files(&site)? {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
        encoder.write_all(&fs::read(&path)?)?;
        let gzipped = encoder.finish()?;
        let mut header = tar::Header::new_gnu();
        header.set_size(gzipped.len() as u64);
        header.set_mode(0o644);
        archive.append_data(&mut header, name_within(&site, &path)? + ".gz", &*gzipped)?;
    }
    fs::write(root().join(ARCHIVE), archive.into_inner()?)?;
    Ok(fs::write(root().join(FINGERPRINT), fingerprint()?)?)
}

pub fn check() -> Result<()> {
    ensure!(
        fs::read_to_string(root().join(FINGERPRINT))? == fingerprint()?,
        "{ARCHIVE} is older than its sources: run `cargo xtask web embed` and commit the result"
    );
    Ok(())
}

fn fingerprint() -> Result<String> {
    let mut hash = Sha256::new();
    let mut sources: Vec<_> = SOURCES.iter().map(|source| root().join(source)).collect();
    for package in packages::reached_by("normal,build")? {
        hash.update(format!("{}\n", package.title));
        if package.is_own {
            sources.extend(["Cargo.toml", "src"].map(|part| package.folder.join(part)));
        }
    }
    for source in sources {
        for path in files(&source)? {
            let contents = fs::read(&path)?;
            hash.update(format!("{} {}\n", name_within(root(), &path)?, contents.len()));
            hash.update(contents);
        }
    }
    Ok(format!("{:x}\n", hash.finalize()))
}

fn name_within(top: &Path, path: &Path) -> Result<String> {
    Ok(path.strip_prefix(top)?.to_string_lossy().replace('\\', "/"))
}
