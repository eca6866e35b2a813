//! Reads GAF, the files in which TA keeps many small textures by name.

use opsmith_base::reader::FormatError;

use super::{Color, Image, Palette};
use crate::fields::Field;
use crate::model::vector::{along, dot, unit};

/// A texture of this many frames has one for each team's colour. Any other with several is animated.
const TEAM_FRAMES: usize = 10;

/// The most pixels along either side of a frame. An empty row takes two bytes however wide it is,
/// so the size of the file is no bound.
const MAX_FRAME_SIDE: usize = 1024;

const ENTRY_BYTES: usize = 40;

/// The names in a GAF file. Pixels are read when they are asked for.
pub struct Gaf<'a> {
    file: &'a [u8],
    entries: Vec<Entry>,
}

struct Entry {
    name: String,
    frames: usize,
    frame_table: Field,
}

impl<'a> Gaf<'a> {
    /// Reads the list of entries.
    pub fn read(file: &'a [u8]) -> Result<Self, FormatError> {
        let [_, count] = Field::fixed(0).record(file, "header")?;
        let table = Field { value: 12, ..count };
        // The game reads only the low half of the count.
        let pointers = table.array(file, count.size() & 0xFFFF, "entries")?;
        let entries = pointers.iter().enumerate().map(|(index, &pointer)| {
            let pointer = table.item(index, pointer);
            let [low, high, _, _, _, _, _, _, name @ ..] =
                pointer.array::<ENTRY_BYTES>(file, 1, "entry")?[0];
            let name = name.split(|&byte| byte == 0).next().unwrap_or_default();
            Ok(Entry {
                name: String::from_utf8_lossy(name).to_ascii_lowercase(),
                frames: u16::from_le_bytes([low, high]).into(),
                frame_table: pointer.plus(ENTRY_BYTES),
            })
        });
        let mut entries = entries.collect::<Result<Vec<_>, FormatError>>()?;
        entries.retain(|entry| entry.frames > 0);
        Ok(Self { file, entries })
    }

    /// The names of the textures, in lower case.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| &*entry.name)
    }

    /// The texture at an index of [`Self::names`]: its first frame, or the team's that is nearest
    /// to `team` in hue.
    pub fn image(
        &self,
        index: usize,
        palette: &Palette,
        team: Color,
    ) -> Result<Image, FormatError> {
        let entry = &self.entries[index];
        let frame = |number: usize| {
            let [header] = entry.frame_table.plus(8 * number).record(self.file, "frame table")?;
            self.frame(header, palette)
        };
        let mut best = frame(0)?;
        for number in (1..TEAM_FRAMES).filter(|_| entry.frames == TEAM_FRAMES) {
            let other = frame(number)?;
            if likeness(&other, team) > likeness(&best, team) {
                best = other;
            }
        }
        Ok(best)
    }

    fn frame(&self, header: Field, palette: &Palette) -> Result<Image, FormatError> {
        let [size, _, coding, _, data] = header.record(self.file, "frame")?;
        let (width, height) = (size.size() & 0xFFFF, size.size() >> 16);
        if ![width, height].iter().all(|side| (1..=MAX_FRAME_SIDE).contains(side)) {
            let rule = format!("each side must be from 1 to {MAX_FRAME_SIDE}");
            return Err(size.error("frame size", format!("is {width} by {height}, but {rule}")));
        }
        let pixels = match coding.value.to_le_bytes() {
            [_, 0, 0, _] => data.array::<1>(self.file, width * height, "pixels")?.concat(),
            [_, _, 0, _] => self.unpack(data, width, height)?,
            _ => return Err(coding.error("frame", "is made of other frames, as no texture is")),
        };
        let rgba = pixels.into_iter().flat_map(|index| {
            let [red, green, blue] = palette.0[usize::from(index)];
            [red, green, blue, 255]
        });
        Ok(Image { width: width as u32, height: height as u32, rgba: rgba.collect() })
    }

    /// Each row is its length in bytes, then runs of skipped, repeated or literal pixels.
    fn unpack(&self, mut row: Field, width: usize, height: usize) -> Result<Vec<u8>, FormatError> {
        let mut pixels = Vec::with_capacity(width * height);
        for end in (1..=height).map(|rows| rows * width) {
            let length = usize::from(u16::from_le_bytes(row.array(self.file, 1, "row")?[0]));
            let bytes = row.plus(2).array::<1>(self.file, length, "row")?;
            let mut bytes = bytes.as_flattened().iter().copied();
            while let Some(command) = bytes.next().map(usize::from).filter(|_| pixels.len() < end) {
                let count = (command >> 2) + 1;
                match command & 3 {
                    0 => pixels.extend(bytes.by_ref().take(count)),
                    2 => pixels.resize(pixels.len() + count, bytes.next().unwrap_or(0)),
                    _ => pixels.resize(pixels.len() + (command >> 1), 0),
                }
            }
            pixels.resize(end, 0);
            row = row.plus(2 + length);
        }
        Ok(pixels)
    }
}

/// Grows as the image's mean colour comes nearer to a colour in hue, whatever their brightness.
fn likeness(image: &Image, color: Color) -> f32 {
    let pixels = image.rgba.as_chunks::<4>().0.iter();
    let sum = pixels.fold([0.0; 3], |sum, &[rgb @ .., _]| along(sum, rgb.map(f32::from), 1.0));
    unit(sum).map_or(0.0, |hue| dot(hue, color.map(f32::from)))
}
