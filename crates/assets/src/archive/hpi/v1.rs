//! Version 1, of Total Annihilation: the directory comes first, and a file is a row of chunks.

use std::io;
use std::sync::Arc;

use super::chunk::{self, LZ77, STORED, ZLIB};
use super::{Entered, name_at, notice, put_name, put_words, record, records, reserve, words};
use crate::archive::catalog::Catalog;
use crate::archive::limits::{self, MAX_DIRECTORY_BYTES};
use crate::archive::{Folder, Item, Source, Unpacker, check_entry_size, damaged};

const SIGNATURE: &[u8] = b"HAPI\0\0\x01\0";
const HEADER_BYTES: usize = 20;
const FOLDER_BYTES: usize = 8;
/// Both a folder's items and the records of files are two words and a byte.
const RECORD_BYTES: usize = 9;
/// How much of a file one chunk holds.
const CHUNK_BYTES: u32 = 1 << 16;

pub struct Reader {
    source: Arc<dyn Source>,
    /// What every byte after the header is XORed with, besides its offset.
    key: Option<u8>,
    files: Vec<File>,
}

struct File {
    offset: u32,
    size: u32,
    method: u8,
}

impl Reader {
    pub fn open(source: Arc<dyn Source>, catalog: &mut Catalog) -> io::Result<Self> {
        let [_, _, directory_end, key, root] = words(&source.part(0, HEADER_BYTES as u64)?);
        limits::check_size("its directory", directory_end.into(), MAX_DIRECTORY_BYTES as u64)?;
        let key = (key != 0).then_some((key as u8).rotate_left(2));
        let mut reader = Self { source, key, files: Vec::new() };
        let directory = reader.part(0, directory_end.into())?;
        let mut walk = Walk { directory: &directory, entered: Entered::default(), catalog };
        walk.folder(root, "", 0, &mut reader.files)?;
        Ok(reader)
    }

    fn part(&self, offset: u64, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = self.source.part(offset, length)?;
        if let Some(key) = self.key {
            for (index, byte) in bytes.iter_mut().enumerate() {
                *byte ^= (offset as u8).wrapping_add(index as u8) ^ key;
            }
        }
        Ok(bytes)
    }

    fn read_chunks(&self, file: &File) -> io::Result<Vec<u8>> {
        let table =
            self.part(file.offset.into(), 4 * u64::from(file.size.div_ceil(CHUNK_BYTES)))?;
        let (mut content, mut offset) = (Vec::new(), u64::from(file.offset) + table.len() as u64);
        for [length] in table.chunks_exact(4).map(words) {
            if length > 2 * CHUNK_BYTES {
                return Err(damaged(format!("a chunk of 64 KiB is declared as {length} bytes")));
            }
            let size = CHUNK_BYTES.min(file.size - content.len() as u32);
            let unpacked = chunk::unpack(&mut self.part(offset, length.into())?, size)?;
            if size == file.size {
                return Ok(unpacked);
            }
            content.extend(unpacked);
            offset += u64::from(length);
        }
        Ok(content)
    }
}

impl Unpacker for Reader {
    fn read(&self, index: usize) -> io::Result<Vec<u8>> {
        let file = &self.files[index];
        check_entry_size(file.size.into())?;
        match file.method {
            STORED => self.part(file.offset.into(), file.size.into()),
            LZ77 | ZLIB => self.read_chunks(file),
            method => Err(damaged(format!("it has the unknown method {method}"))),
        }
    }
}

struct Walk<'a> {
    directory: &'a [u8],
    entered: Entered,
    catalog: &'a mut Catalog,
}

impl Walk<'_> {
    fn folder(
        &mut self,
        at: u32,
        path: &str,
        depth: usize,
        files: &mut Vec<File>,
    ) -> io::Result<()> {
        self.entered.enter(at, depth)?;
        let [count, list] = words(record(self.directory, at, FOLDER_BYTES)?);
        for item in records(self.directory, list, count, RECORD_BYTES)? {
            let ([name, data], is_folder) = (words(item), item[8] != 0);
            let name = name_at(path, self.directory, name)?;
            if is_folder {
                self.folder(data, &(name + "/"), depth + 1, files)?;
            } else {
                let file = record(self.directory, data, RECORD_BYTES)?;
                let [offset, size] = words(file);
                self.catalog.add(name, size.into(), false)?;
                files.push(File { offset, size, method: file[8] });
            }
        }
        Ok(())
    }
}

/// Writes an archive with no key. A file that packing does not shrink is stored.
pub fn write(root: &Folder, contents: &[&[u8]]) -> io::Result<Vec<u8>> {
    let (mut out, mut files) = (SIGNATURE.to_vec(), Vec::new());
    out.resize(HEADER_BYTES, 0);
    let root = put_folder(&mut out, root, &mut files)?;
    let directory_end = out.len();
    put_words(&mut out, SIGNATURE.len(), &[directory_end, 0, root])?;
    for (record, index) in files {
        let (content, offset) = (contents[index], out.len());
        let packed = pack_chunks(content)?;
        let (method, data) =
            if packed.len() < content.len() { (LZ77, &packed[..]) } else { (STORED, content) };
        put_words(&mut out, record, &[offset, content.len()])?;
        out[record + 8] = method;
        out.extend(data);
    }
    out.extend(notice(1997));
    Ok(out)
}

/// Appends a folder and gives its offset. Each file adds its record's offset and its index to
/// `files`.
fn put_folder(
    out: &mut Vec<u8>,
    folder: &Folder,
    files: &mut Vec<(usize, usize)>,
) -> io::Result<usize> {
    let count = folder.items().count();
    let (start, list) = (reserve(out, FOLDER_BYTES), reserve(out, count * RECORD_BYTES));
    put_words(out, start, &[count, list])?;
    for ((name, item), slot) in folder.items().zip((list..).step_by(RECORD_BYTES)) {
        let name = put_name(out, name)?;
        let data = match item {
            Item::Folder(inner) => put_folder(out, inner, files)?,
            Item::File(index) => {
                files.push((out.len(), *index));
                reserve(out, RECORD_BYTES)
            }
        };
        put_words(out, slot, &[name, data])?;
        out[slot + 8] = matches!(item, Item::Folder(_)).into();
    }
    Ok(start)
}

fn pack_chunks(content: &[u8]) -> io::Result<Vec<u8>> {
    let pieces = content.chunks(CHUNK_BYTES as usize);
    let mut out = vec![0; 4 * pieces.len()];
    for (index, piece) in pieces.enumerate() {
        let chunk = chunk::pack_lz77(piece)?;
        put_words(&mut out, 4 * index, &[chunk.len()])?;
        out.extend(chunk);
    }
    Ok(out)
}
