//! Zip, with the two methods that the games read: stored and deflate.

use std::io::{self, Cursor, Write};
use std::sync::Arc;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, System, ZipArchive, ZipWriter};

use super::catalog::{Catalog, is_link_mode};
use super::source::{Source, Stream, read_declared};
use super::{Entry, Unpacker, check_entry_size, damaged};

pub(super) struct Reader {
    /// Its clones share the directory.
    archive: ZipArchive<Stream>,
    /// For each entry, its place in the directory, which also lists folders.
    places: Vec<usize>,
}

impl Reader {
    pub fn open(source: Arc<dyn Source>, catalog: &mut Catalog) -> io::Result<Self> {
        let archive = ZipArchive::new(Stream::new(source)).map_err(damaged)?;
        let mut places = Vec::new();
        for place in 0..archive.len() {
            let file = archive.by_index_data(place).map_err(damaged)?;
            if !file.is_dir() {
                let is_link = file.unix_mode().is_some_and(is_link_mode);
                catalog.add(file.name().map_err(damaged)?.into_owned(), file.size(), is_link)?;
                places.push(place);
            }
        }
        Ok(Self { archive, places })
    }
}

impl Unpacker for Reader {
    fn read(&self, index: usize) -> io::Result<Vec<u8>> {
        let mut archive = self.archive.clone();
        let file = archive.by_index(self.places[index]).map_err(damaged)?;
        let size = file.size();
        check_entry_size(size)?;
        read_declared(file, size)
    }
}

/// Every file gets the earliest date, and the same mode. Under the attributes of MS-DOS, unzip
/// would take UTF-8 names for those of a code page.
pub(super) fn write(entries: &[Entry], contents: &[&[u8]]) -> io::Result<Vec<u8>> {
    let options = SimpleFileOptions::DEFAULT
        .compression_method(CompressionMethod::Deflated)
        .system(System::Unix)
        .unix_permissions(0o644);
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in entries.iter().flat_map(|entry| &entry.path).zip(contents) {
        writer.start_file(path, options)?;
        writer.write_all(content)?;
    }
    Ok(writer.finish()?.into_inner())
}
