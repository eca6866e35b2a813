//! The 256 colours of TA's textures and plain faces.

use opsmith_base::reader::FormatError;

use super::Color;
use crate::fields::Field;

/// A colour for each byte.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette(pub [Color; 256]);

/// Runs of shades, each with its length and its light, middle and dark colours. The hues lie where
/// TA's do, so that a unit without the game's palette looks much as it should.
const RAMPS: [(usize, [u32; 3]); 18] = [
    (16, [0x000000, 0x808080, 0x000000]),
    (16, [0xFFE8F0, 0x783840, 0x180808]),
    (16, [0x70FFE0, 0x086030, 0x001008]),
    (16, [0xE0F0FF, 0x586040, 0x080808]),
    (16, [0xF8F8D8, 0x484828, 0x080800]),
    (16, [0xFFFFFF, 0x848484, 0x101010]),
    (16, [0xE8F0FF, 0x3850E0, 0x000830]),
    (16, [0xE0F8FF, 0x284860, 0x081020]),
    (16, [0xD8F0FF, 0x286090, 0x000818]),
    (16, [0xFFE8FF, 0x583078, 0x080010]),
    (16, [0xD0FFA0, 0x307018, 0x081000]),
    (16, [0xFFE0A0, 0x584810, 0x180800]),
    (16, [0xFFFFA0, 0xE06808, 0x500800]),
    (8, [0xFFFF00, 0xE83800, 0x580000]),
    (8, [0xE0C8FF, 0x704890, 0x180820]),
    (8, [0xD0D8FF, 0x1038D0, 0x000038]),
    (8, [0x78FF78, 0x189010, 0x082000]),
    (16, [0x000000, 0x909090, 0xFFFFFF]),
];

impl Palette {
    /// Reads a `.pal` file: four bytes for each colour.
    pub fn read(file: &[u8]) -> Result<Self, FormatError> {
        let entries = Field::fixed(0).array::<4>(file, 256, "palette")?;
        Ok(Self(std::array::from_fn(|index| {
            let [color @ .., _] = entries[index];
            color
        })))
    }
}

/// A palette of our own, for mods that leave it to the game.
impl Default for Palette {
    fn default() -> Self {
        let mut shades = RAMPS.iter().flat_map(|&(length, stops)| {
            (0..length).map(move |step| shade(stops, 2.0 * step as f32 / (length - 1) as f32))
        });
        Self(std::array::from_fn(|_| shades.next().unwrap_or_default()))
    }
}

/// The colour at a place from 0 to 2 along three stops.
fn shade(stops: [u32; 3], place: f32) -> Color {
    let first = (place as usize).min(1);
    let [from, to] = [stops[first], stops[first + 1]].map(|it| it.to_be_bytes().map(f32::from));
    let share = place - first as f32;
    [1, 2, 3].map(|channel| (from[channel] + (to[channel] - from[channel]) * share).round() as u8)
}
