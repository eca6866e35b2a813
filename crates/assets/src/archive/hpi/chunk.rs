//! The compressed chunks of HPI.

use std::io::{self, Write};

use flate2::Compression;
use flate2::bufread::ZlibDecoder;
use flate2::write::ZlibEncoder;

use super::{lz77, put_words, words};
use crate::archive::damaged;
use crate::archive::source::read_declared;

const MARK: &[u8] = b"SQSH";
const HEADER_BYTES: usize = 19;
/// Where the packed size, the unpacked size and the checksum lie.
const SIZES_OFFSET: usize = 7;
const VERSION: u8 = 2;

pub const STORED: u8 = 0;
pub const LZ77: u8 = 1;
pub const ZLIB: u8 = 2;

/// The size that a chunk declares for its content; `None` if this is no chunk.
pub fn unpacked_size(chunk: &[u8]) -> Option<u32> {
    let header = chunk.get(..HEADER_BYTES).filter(|header| header.starts_with(MARK))?;
    let [_, size] = words(&header[SIZES_OFFSET..]);
    Some(size)
}

/// The content of a chunk, which must be `size` bytes. It unscrambles the chunk in place.
pub fn unpack(chunk: &mut [u8], size: u32) -> io::Result<Vec<u8>> {
    let declared = unpacked_size(chunk).ok_or_else(|| damaged("a chunk lacks its SQSH header"))?;
    if declared != size {
        return Err(damaged(format!("a chunk holds {declared} bytes in place of {size}")));
    }
    let (header, rest) = chunk.split_at_mut(HEADER_BYTES);
    let (method, is_scrambled) = (header[5], header[6] != 0);
    let [packed_size, _, checksum] = words(&header[SIZES_OFFSET..]);
    let packed = rest.get_mut(..packed_size as usize);
    let packed = packed.ok_or_else(|| damaged("a chunk runs past its declared end"))?;
    if sum(packed) != checksum {
        return Err(damaged("a chunk's checksum is wrong"));
    }
    if is_scrambled {
        for (index, byte) in packed.iter_mut().enumerate() {
            *byte = byte.wrapping_sub(index as u8) ^ index as u8;
        }
    }
    match method {
        STORED => read_declared(&*packed, size.into()),
        LZ77 => lz77::unpack(packed, size as usize).ok_or_else(|| {
            damaged(format!("a chunk does not unpack to the declared {size} bytes"))
        }),
        ZLIB => read_declared(ZlibDecoder::new(&*packed), size.into()),
        _ => Err(damaged(format!("a chunk has the unknown method {method}"))),
    }
}

/// A chunk as in Total Annihilation's own archives: LZ77, scrambled.
pub fn pack_lz77(content: &[u8]) -> io::Result<Vec<u8>> {
    let mut packed = lz77::pack(content);
    for (index, byte) in packed.iter_mut().enumerate() {
        *byte = (*byte ^ index as u8).wrapping_add(index as u8);
    }
    with_header([LZ77, 1], &packed, content.len())
}

/// A chunk as in the archives of Kingdoms: zlib, not scrambled.
pub fn pack_zlib(content: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(content)?;
    with_header([ZLIB, 0], &encoder.finish()?, content.len())
}

fn with_header([method, scrambled]: [u8; 2], packed: &[u8], size: usize) -> io::Result<Vec<u8>> {
    let sum = sum(packed).to_le_bytes();
    let mut chunk = [MARK, &[VERSION, method, scrambled], &[0; 8], &sum, packed].concat();
    put_words(&mut chunk, SIZES_OFFSET, &[packed.len(), size])?;
    Ok(chunk)
}

fn sum(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0, |sum, &byte| sum.wrapping_add(byte.into()))
}
