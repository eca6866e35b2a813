//! Reads the kinds of DDS that Spring's mods use: DXT1, DXT3, DXT5 and plain 24 or 32 bits.

use opsmith_base::reader::FormatError;

use super::{Image, check_size};
use crate::fields::Field;

pub const MAGIC: &[u8] = b"DDS ";

const PIXELS: Field = Field::fixed(128);
const PIXEL_FORMAT: Field = Field::fixed(80);
const IS_COMPRESSED: u32 = 4;

/// Decodes a block of 4 by 4 pixels into rows of the given length.
type Decode = fn(&[u8], &mut [u8], usize);

pub fn read(file: &[u8]) -> Result<Image, FormatError> {
    let [.., height, width] = Field::fixed(0).record::<5>(file, "header")?;
    check_size(width.value, height.value, height.offset)?;
    let [flags, code, bits] = PIXEL_FORMAT.record(file, "pixel format")?;
    let size = (width.size(), height.size());
    let (pitch, pixels) = match (flags.value & IS_COMPRESSED, &code.value.to_le_bytes(), bits.value)
    {
        (IS_COMPRESSED, b"DXT1", _) => blocks::<8>(file, size, bcdec_rs::bc1)?,
        (IS_COMPRESSED, b"DXT3", _) => blocks::<16>(file, size, bcdec_rs::bc2)?,
        (IS_COMPRESSED, b"DXT5", _) => blocks::<16>(file, size, bcdec_rs::bc3)?,
        (0, _, 24) => plain::<3>(file, size)?,
        (0, _, 32) => plain::<4>(file, size)?,
        _ => return Err(code.error("pixel format", "is not DXT1, DXT3, DXT5, BGR or BGRA")),
    };
    let rows = pixels.chunks(pitch).take(height.size()).rev();
    let rgba = rows.map(|row| &row[..4 * width.size()]).collect::<Vec<_>>().concat();
    Ok(Image { width: width.value, height: height.value, rgba })
}

/// The length of a row, and the rows. They are padded to whole blocks.
fn blocks<const BYTES: usize>(
    file: &[u8],
    (width, height): (usize, usize),
    decode: Decode,
) -> Result<(usize, Vec<u8>), FormatError> {
    let (columns, rows) = (width.div_ceil(4), height.div_ceil(4));
    let blocks = PIXELS.array::<BYTES>(file, columns * rows, "pixels")?;
    let pitch = columns * 16;
    let mut pixels = vec![0; pitch * rows * 4];
    for (index, block) in blocks.iter().enumerate() {
        decode(block, &mut pixels[index / columns * 4 * pitch + index % columns * 16..], pitch);
    }
    Ok((pitch, pixels))
}

/// Recoil takes the channels for blue, green, red and alpha, whatever the header's masks say.
fn plain<const BYTES: usize>(
    file: &[u8],
    (width, height): (usize, usize),
) -> Result<(usize, Vec<u8>), FormatError> {
    let pixels = PIXELS.array::<BYTES>(file, width * height, "pixels")?.iter();
    let rgba = pixels.flat_map(|it| [it[2], it[1], it[0], it.get(3).copied().unwrap_or(255)]);
    Ok((width * 4, rgba.collect()))
}
