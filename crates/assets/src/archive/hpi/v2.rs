//! Version 2, of TA: Kingdoms: a file is one chunk, and the names and the directory come last.

use std::io;
use std::sync::Arc;

use super::{
    Entered, chunk, name_at, notice, put_name, put_words, record, records, reserve, words,
};
use crate::archive::catalog::Catalog;
use crate::archive::limits::{self, MAX_DIRECTORY_BYTES};
use crate::archive::{Folder, Item, Source, Unpacker, check_entry_size, damaged};

const SIGNATURE: &[u8] = b"HAPI\0\0\x02\0";
const HEADER_BYTES: usize = 32;
const FOLDER_BYTES: usize = 20;
const FILE_BYTES: usize = 24;

/// The date of every file written: 1 January 2037. It is fixed so that packing is reproducible,
/// and late so that a mod's file never looks older than the game's own.
const DATE: usize = 2_114_380_800;

pub struct Reader {
    source: Arc<dyn Source>,
    files: Vec<File>,
}

struct File {
    offset: u32,
    size: u32,
    /// 0 if the file is stored.
    packed_size: u32,
    /// 0 if the packer worked out none.
    checksum: u32,
}

impl Reader {
    pub fn open(source: Arc<dyn Source>, catalog: &mut Catalog) -> io::Result<Self> {
        let [_, _, directory, directory_size, names, names_size] =
            words(&source.part(0, HEADER_BYTES as u64)?);
        let mut walk = Walk {
            directory: &read_block(&*source, directory, directory_size)?,
            names: &read_block(&*source, names, names_size)?,
            entered: Entered::default(),
            files: Vec::new(),
            catalog,
        };
        walk.folder(0, "", 0)?;
        Ok(Self { files: walk.files, source })
    }
}

/// The directory or the names, either of which may be a chunk.
fn read_block(source: &dyn Source, offset: u32, size: u32) -> io::Result<Vec<u8>> {
    let check =
        |size: u32| limits::check_size("its directory", size.into(), MAX_DIRECTORY_BYTES as u64);
    check(size)?;
    let mut block = source.part(offset.into(), size.into())?;
    let Some(size) = chunk::unpacked_size(&block) else { return Ok(block) };
    check(size)?;
    chunk::unpack(&mut block, size)
}

impl Unpacker for Reader {
    fn read(&self, index: usize) -> io::Result<Vec<u8>> {
        let file = &self.files[index];
        check_entry_size(file.size.into())?;
        let content = match file.packed_size {
            0 => self.source.part(file.offset.into(), file.size.into())?,
            packed => {
                chunk::unpack(&mut self.source.part(file.offset.into(), packed.into())?, file.size)?
            }
        };
        if file.checksum != 0 && file.checksum.to_le_bytes() != checksum(&content) {
            return Err(damaged("its checksum is wrong"));
        }
        Ok(content)
    }
}

/// Four checks of one byte each: the sum and the XOR of the bytes, and of the bytes mixed with
/// their offsets.
fn checksum(content: &[u8]) -> [u8; 4] {
    let [mut sum, mut xor, mut mixed_sum, mut mixed_xor] = [0_u8; 4];
    for (offset, &byte) in content.iter().enumerate() {
        sum = sum.wrapping_add(byte);
        xor ^= byte;
        mixed_sum = mixed_sum.wrapping_add(byte ^ offset as u8);
        mixed_xor ^= byte.wrapping_add(offset as u8);
    }
    [sum, xor, mixed_sum, mixed_xor]
}

struct Walk<'a> {
    directory: &'a [u8],
    names: &'a [u8],
    entered: Entered,
    files: Vec<File>,
    catalog: &'a mut Catalog,
}

impl Walk<'_> {
    fn folder(&mut self, at: u32, path: &str, depth: usize) -> io::Result<()> {
        self.entered.enter(at, depth)?;
        let [_, folders, folder_count, files, file_count] =
            words(record(self.directory, at, FOLDER_BYTES)?);
        let inner = records(self.directory, folders, folder_count, FOLDER_BYTES)?;
        for (index, [name]) in inner.map(words).enumerate() {
            let path = name_at(path, self.names, name)? + "/";
            self.folder(folders + (index * FOLDER_BYTES) as u32, &path, depth + 1)?;
        }
        for file in records(self.directory, files, file_count, FILE_BYTES)? {
            let [name, offset, size, packed_size, _date, checksum] = words(file);
            self.catalog.add(name_at(path, self.names, name)?, size.into(), false)?;
            self.files.push(File { offset, size, packed_size, checksum });
        }
        Ok(())
    }
}

/// Writes an archive. A file that packing does not shrink is stored.
pub fn write(root: &Folder, contents: &[&[u8]]) -> io::Result<Vec<u8>> {
    let mut out = SIGNATURE.to_vec();
    out.resize(HEADER_BYTES, 0);
    let mut writer = Writer { out, directory: vec![0; FOLDER_BYTES], names: Vec::new(), contents };
    writer.folder(0, "", root)?;
    let Writer { mut out, directory, names, .. } = writer;
    let (names_at, directory_at) = (out.len(), out.len() + names.len());
    let header = [directory_at, directory.len(), names_at, names.len(), HEADER_BYTES];
    put_words(&mut out, SIGNATURE.len(), &header)?;
    out.extend([names, directory, notice(1999)].concat());
    Ok(out)
}

struct Writer<'a> {
    out: Vec<u8>,
    directory: Vec<u8>,
    names: Vec<u8>,
    contents: &'a [&'a [u8]],
}

impl Writer<'_> {
    fn folder(&mut self, record: usize, name: &str, folder: &Folder) -> io::Result<()> {
        let (mut folders, mut files) = (Vec::new(), Vec::new());
        for (name, item) in folder.items() {
            match item {
                Item::Folder(inner) => folders.push((name, inner)),
                Item::File(index) => files.push((name, self.contents[*index])),
            }
        }
        let name = put_name(&mut self.names, name)?;
        let folders_at = reserve(&mut self.directory, folders.len() * FOLDER_BYTES);
        let files_at = reserve(&mut self.directory, files.len() * FILE_BYTES);
        let fields = [name, folders_at, folders.len(), files_at, files.len()];
        put_words(&mut self.directory, record, &fields)?;
        for (index, (name, inner)) in folders.into_iter().enumerate() {
            self.folder(folders_at + index * FOLDER_BYTES, name, inner)?;
        }
        for (index, (name, content)) in files.into_iter().enumerate() {
            self.file(files_at + index * FILE_BYTES, name, content)?;
        }
        Ok(())
    }

    fn file(&mut self, record: usize, name: &str, content: &[u8]) -> io::Result<()> {
        let (name, packed) = (put_name(&mut self.names, name)?, chunk::pack_zlib(content)?);
        let (packed_size, data) =
            if packed.len() < content.len() { (packed.len(), &packed[..]) } else { (0, content) };
        let fields = [name, self.out.len(), content.len(), packed_size, DATE];
        put_words(&mut self.directory, record, &fields)?;
        self.directory[record + 4 * fields.len()..][..4].copy_from_slice(&checksum(content));
        self.out.extend(data);
        Ok(())
    }
}
