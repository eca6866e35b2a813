//! Reads HPI, zip and 7z archives, and writes HPI and zip.
//!
//! ```
//! use std::sync::Arc;
//!
//! use opsmith_assets::archive::{self, Archive, Format};
//!
//! let packed = archive::write(Format::Hpi1, vec![("scripts/a.h".into(), b"piece base;".into())])?;
//! let archive = Archive::open(Arc::new(packed))?;
//! assert_eq!(archive.entries()[0].name, "scripts/a.h");
//! assert_eq!(archive.read(0)?, b"piece base;");
//! # Ok::<(), std::io::Error>(())
//! ```

mod catalog;
mod hpi;
pub mod limits;
mod name;
mod seven_zip;
mod source;
mod tree;
mod zip;

use std::io;
use std::path::Path;
use std::sync::Arc;

use self::catalog::Catalog;
pub use self::name::{NameFault, safe_parts};
pub use self::source::Source;
pub use self::tree::{Folder, Item};

/// A kind of archive.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    /// Total Annihilation's.
    Hpi1,
    /// That of TA: Kingdoms.
    Hpi2,
    /// Zip, as in Tribes 2 and Spring.
    Zip,
    /// 7z, as in Spring. It is only read.
    #[strum(serialize = "7z")]
    SevenZip,
}

const EXTENSIONS: [(&str, Format); 10] = [
    ("hpi", Format::Hpi1),
    ("ufo", Format::Hpi1),
    ("ccx", Format::Hpi1),
    ("gp3", Format::Hpi1),
    ("kmp", Format::Hpi2),
    ("vl2", Format::Zip),
    ("sdz", Format::Zip),
    ("zip", Format::Zip),
    ("sd7", Format::SevenZip),
    ("7z", Format::SevenZip),
];

impl Format {
    /// The format that a file's name suggests, in any letter case. Reading goes by the content.
    pub fn of_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        let known = EXTENSIONS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known));
        known.map(|&(_, format)| format)
    }

    /// The format that a file's first bytes show.
    pub fn of_content(source: &dyn Source) -> io::Result<Self> {
        match source.part(0, source.size().min(8))?[..] {
            [b'H', b'A', b'P', b'I', 0, 0, 1, 0] => Ok(Self::Hpi1),
            [b'H', b'A', b'P', b'I', 0, 0, 2, 0] => Ok(Self::Hpi2),
            [b'H', b'A', b'P', b'I', ..] => Err(damaged("its HPI version is neither 1 nor 2")),
            [b'P', b'K', ..] => Ok(Self::Zip),
            [b'7', b'z', ..] => Ok(Self::SevenZip),
            _ => Err(damaged("it is not an HPI, zip or 7z archive")),
        }
    }
}

/// A file in an archive.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its name as stored, which can be anything.
    pub name: String,
    /// Its declared size, unpacked.
    pub size: u64,
    /// Its path with `/`, which stays inside any folder that it is joined to.
    pub path: Result<String, NameFault>,
}

/// Takes an entry's index and its content.
pub type Visitor<'a> = dyn FnMut(usize, io::Result<Vec<u8>>) + 'a;

/// How a format unpacks its entries.
trait Unpacker: Send + Sync {
    fn read(&self, index: usize) -> io::Result<Vec<u8>>;

    /// The number of the stream that an entry shares with others.
    fn shared_stream(&self, _index: usize) -> Option<usize> {
        None
    }

    fn read_group(&self, group: &[usize], visit: &mut Visitor) {
        group.iter().for_each(|&index| visit(index, self.read(index)));
    }
}

/// An open archive. Only its directory has been read; every later read verifies its checksums.
///
/// An error of the kind `InvalidData` means damage, and `FileTooLarge` one of the [`limits`].
pub struct Archive {
    format: Format,
    catalog: Catalog,
    unpacker: Box<dyn Unpacker>,
}

impl Archive {
    /// Reads the directory of an archive in any format.
    pub fn open(source: Arc<dyn Source>) -> io::Result<Self> {
        let (format, size) = (Format::of_content(&*source)?, source.size());
        let mut catalog = Catalog::default();
        let unpacker: Box<dyn Unpacker> = match format {
            Format::Hpi1 => Box::new(hpi::v1::Reader::open(source, &mut catalog)?),
            Format::Hpi2 => Box::new(hpi::v2::Reader::open(source, &mut catalog)?),
            Format::Zip => Box::new(zip::Reader::open(source, &mut catalog)?),
            Format::SevenZip => Box::new(seven_zip::Reader::open(source, &mut catalog)?),
        };
        // An entry that is too large by itself is refused when it is read, and the rest are not.
        let sizes = catalog.entries.iter().map(|entry| entry.size);
        let total = sizes.filter(|&size| size <= limits::MAX_ENTRY_BYTES).sum();
        limits::check_size("its content", total, limits::max_unpacked_bytes(size))?;
        Ok(Self { format, catalog, unpacker })
    }

    /// The format.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The files, in the archive's own order.
    pub fn entries(&self) -> &[Entry] {
        &self.catalog.entries
    }

    /// The files that have a path, as a tree.
    pub fn root(&self) -> &Folder {
        &self.catalog.root
    }

    /// The content of the entry at `index`.
    pub fn read(&self, index: usize) -> io::Result<Vec<u8>> {
        self.unpacker.read(index)
    }

    /// Every entry's index, in groups that can be unpacked apart from each other. Only a solid 7z
    /// has more than one in a group.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        let stream = |index: &usize| self.unpacker.shared_stream(*index);
        let mut indexes: Vec<_> = (0..self.entries().len()).collect();
        indexes.sort_by_key(stream);
        let groups =
            indexes.chunk_by(|one, next| stream(one).is_some() && stream(one) == stream(next));
        groups.map(Vec::from).collect()
    }

    /// Unpacks one of the [groups](Self::groups) in one pass, holding one file at a time.
    pub fn read_group(&self, group: &[usize], visit: &mut Visitor) {
        self.unpacker.read_group(group, visit);
    }
}

/// An archive of `files`, each a relative path and its content. The bytes do not depend on the
/// files' order, the time or the system.
pub fn write(format: Format, mut files: Vec<(String, Vec<u8>)>) -> io::Result<Vec<u8>> {
    files.sort_unstable();
    let mut catalog = Catalog::default();
    for (index, (name, content)) in files.iter().enumerate() {
        check_entry_size(content.len() as u64)?;
        catalog.add(name.clone(), content.len() as u64, false)?;
        if let Err(fault) = catalog.entries[index].path {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, format!("{name:?}: {fault}")));
        }
    }
    let contents: Vec<&[u8]> = files.iter().map(|(_, content)| &content[..]).collect();
    match format {
        Format::Hpi1 => hpi::v1::write(&catalog.root, &contents),
        Format::Hpi2 => hpi::v2::write(&catalog.root, &contents),
        Format::Zip => zip::write(&catalog.entries, &contents),
        Format::SevenZip => Err(io::Error::new(
            io::ErrorKind::Unsupported,
            "7z is only read; Spring also loads a zip named .sdz",
        )),
    }
}

fn check_entry_size(size: u64) -> io::Result<()> {
    limits::check_size("it", size, limits::MAX_ENTRY_BYTES)
}

fn damaged(cause: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.to_string())
}
