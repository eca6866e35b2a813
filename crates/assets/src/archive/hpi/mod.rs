//! Cavedog's HPI archives: what the two versions share.

mod chunk;
mod lz77;
pub(super) mod v1;
pub(super) mod v2;

use std::collections::HashSet;
use std::io;

use encoding_rs::WINDOWS_1252;

use super::damaged;
use super::limits::{self, MAX_DEPTH};

/// The longest name of one file or folder, as on Windows.
const MAX_NAME_BYTES: usize = 255;

/// The games check that an archive ends with their notice.
fn notice(year: u32) -> Vec<u8> {
    format!("Copyright {year} Cavedog Entertainment").into_bytes()
}

/// The `count` records of `size` bytes at `offset` in a directory.
fn records(
    directory: &[u8],
    offset: u32,
    count: u32,
    size: usize,
) -> io::Result<std::slice::ChunksExact<'_, u8>> {
    let rest = directory.get(offset as usize..).unwrap_or_default();
    let bytes = rest.get(..(count as usize).saturating_mul(size)).ok_or_else(|| {
        damaged(format!("{count} records at byte {offset:#x} run past the end of its directory"))
    })?;
    Ok(bytes.chunks_exact(size))
}

/// The one record of `size` bytes at `offset` in a directory.
fn record(directory: &[u8], offset: u32, size: usize) -> io::Result<&[u8]> {
    Ok(records(directory, offset, 1, size)?.next().unwrap_or_default())
}

/// The 32-bit words that a record starts with.
fn words<const COUNT: usize>(record: &[u8]) -> [u32; COUNT] {
    let (words, _) = record.as_chunks();
    std::array::from_fn(|index| u32::from_le_bytes(words[index]))
}

/// Writes 32-bit words at `offset`. The games take them to be signed.
fn put_words(out: &mut [u8], offset: usize, words: &[usize]) -> io::Result<()> {
    for (place, &word) in out[offset..].chunks_exact_mut(4).zip(words) {
        limits::check_size("an HPI archive", word as u64 + 1, 1 << 31)?;
        place.copy_from_slice(&(word as u32).to_le_bytes());
    }
    Ok(())
}

/// Appends `length` zeros, and gives their offset.
fn reserve(out: &mut Vec<u8>, length: usize) -> usize {
    let offset = out.len();
    out.resize(offset + length, 0);
    offset
}

/// `prefix`, and then the name at `offset`.
fn name_at(prefix: &str, names: &[u8], offset: u32) -> io::Result<String> {
    let rest = names.get(offset as usize..).unwrap_or_default();
    let length = rest.iter().take(MAX_NAME_BYTES + 1).position(|&byte| byte == 0);
    let length =
        length.ok_or_else(|| damaged(format!("the name at byte {offset:#x} has no end")))?;
    Ok([prefix, &WINDOWS_1252.decode_without_bom_handling(&rest[..length]).0].concat())
}

/// Appends a name, and gives its offset.
fn put_name(out: &mut Vec<u8>, name: &str) -> io::Result<usize> {
    let (bytes, _, is_lossy) = WINDOWS_1252.encode(name);
    if is_lossy || bytes.len() > MAX_NAME_BYTES {
        let cause =
            format!("{name:?}: a name in HPI is up to {MAX_NAME_BYTES} Windows-1252 letters");
        return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
    }
    let offset = reserve(out, bytes.len() + 1);
    out[offset..][..bytes.len()].copy_from_slice(&bytes);
    Ok(offset)
}

/// The folders that a walk has entered, by the offsets of their records.
#[derive(Default)]
struct Entered(HashSet<u32>);

impl Entered {
    fn enter(&mut self, offset: u32, depth: usize) -> io::Result<()> {
        if !self.0.insert(offset) {
            return Err(damaged(format!("the folder at byte {offset:#x} is reached twice")));
        }
        if depth > MAX_DEPTH {
            let cause = format!("its folders nest deeper than the limit of {MAX_DEPTH}");
            return Err(limits::exceeded(cause));
        }
        limits::check_count(self.0.len())
    }
}
