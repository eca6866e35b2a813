//! The workbench's files, built into the program so that installing it needs only Cargo.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;

/// An archive of gzipped files, written by `cargo xtask web embed`.
static ARCHIVE: &[u8] = include_bytes!("../../../assets/workbench.tar");

/// The gzipped contents of each file, by its name in the archive.
pub struct Site(HashMap<PathBuf, &'static [u8]>);

pub struct SiteFile {
    pub media_type: &'static str,
    pub gzipped: &'static [u8],
}

impl Site {
    pub fn embedded() -> Result<Self> {
        let mut files = HashMap::new();
        for entry in tar::Archive::new(ARCHIVE).entries()? {
            let entry = entry?;
            let contents = &ARCHIVE[entry.raw_file_position() as usize..][..entry.size() as usize];
            files.insert(entry.path()?.into_owned(), contents);
        }
        Ok(Self(files))
    }

    pub fn file(&self, name: &str) -> Option<SiteFile> {
        let gzipped = self.0.get(Path::new(&format!("{name}.gz")))?;
        let media_type = match name.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("js") => "text/javascript; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("wasm") => "application/wasm",
            _ => "text/plain; charset=utf-8",
        };
        Some(SiteFile { media_type, gzipped })
    }
}

impl SiteFile {
    pub fn plain(&self) -> io::Result<Vec<u8>> {
        let mut plain = Vec::new();
        flate2::read::GzDecoder::new(self.gzipped).read_to_end(&mut plain)?;
        Ok(plain)
    }
}
