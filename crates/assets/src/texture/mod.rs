//! The textures of models, as RGBA.

mod dds;
mod gaf;
mod palette;

use std::borrow::Cow;
use std::io::Cursor;
use std::sync::Arc;

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder, ImageFormat, ImageReader, Limits};
use opsmith_base::reader::FormatError;

pub use self::gaf::Gaf;
pub use self::palette::Palette;

/// Red, green and blue, in sRGB.
pub type Color = [u8; 3];

/// The most pixels along either side of a texture.
pub const MAX_SIDE: u32 = 8192;

/// The look of a surface, once its texture has been found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Coat {
    /// One colour.
    Color(Color),
    /// An opaque image.
    Image(Arc<Image>),
}

/// Grey, for a surface with no texture.
impl Default for Coat {
    fn default() -> Self {
        Self::Color([150, 155, 160])
    }
}

/// Pixels, with the top row first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// In pixels; never 0.
    pub width: u32,
    /// In pixels; never 0.
    pub height: u32,
    /// Four bytes for each pixel.
    pub rgba: Vec<u8>,
}

/// Where a Spring texture lets the team's colour through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TeamMask {
    /// Nowhere.
    None,
    /// In an S3O's texture: as far as the alpha channel says.
    Alpha,
    /// In the 3DO textures that `teamtex.txt` lists: where a pixel is pure purple.
    Purple,
}

impl Image {
    /// Reads a DDS, PNG, BMP or TGA file. A DDS comes upside down, as Recoil loads it.
    pub fn read(file: &[u8]) -> Result<Self, FormatError> {
        if file.starts_with(dds::MAGIC) {
            return dds::read(file);
        }
        // A TGA has no signature.
        let known = image::guess_format(file).ok().filter(ImageFormat::reading_enabled);
        let (format, file) =
            known.map_or_else(|| (ImageFormat::Tga, mended_tga(file)), |it| (it, file.into()));
        let mut reader = ImageReader::with_format(Cursor::new(file), format);
        let mut limits = Limits::default();
        (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
        reader.limits(limits);
        let decoded =
            reader.decode().map_err(|cause| FormatError::new("image", 0, cause.to_string()))?;
        let (width, height) = (decoded.width(), decoded.height());
        check_size(width, height, 0)?;
        Ok(Self { width, height, rgba: decoded.into_rgba8().into_raw() })
    }

    /// The image as a team sees it, with nothing transparent.
    #[must_use]
    pub fn for_team(mut self, team: Color, mask: TeamMask) -> Self {
        for pixel in self.rgba.as_chunks_mut::<4>().0 {
            let [red, green, blue, alpha] = pixel.map(u32::from);
            let (under, share) = match mask {
                TeamMask::Alpha => ([red, green, blue], alpha),
                TeamMask::Purple if red == blue && green == 0 => ([0; 3], (red * 3 / 2).min(255)),
                _ => ([red, green, blue], 0),
            };
            let mix = |channel: usize| {
                ((under[channel] * (255 - share) + u32::from(team[channel]) * share) / 255) as u8
            };
            *pixel = [mix(0), mix(1), mix(2), 255];
        }
        self
    }

    /// The image as a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        PngEncoder::new(&mut file)
            .write_image(&self.rgba, self.width, self.height, ExtendedColorType::Rgba8)
            .expect("an image has pixels, and memory takes them");
        file
    }
}

/// Some painting programs claim bits of alpha for a TGA with a colour map, whose entries have none.
/// Real mods ship such files, and the decoder would refuse them.
fn mended_tga(file: &[u8]) -> Cow<'_, [u8]> {
    const HAS_COLOR_MAP: usize = 1;
    const DESCRIPTOR: usize = 17;
    let mut file = Cow::from(file);
    if file.len() > DESCRIPTOR && file[HAS_COLOR_MAP] == 1 {
        file.to_mut()[DESCRIPTOR] &= 0xF0;
    }
    file
}

fn check_size(width: u32, height: u32, offset: usize) -> Result<(), FormatError> {
    if [width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
        return Ok(());
    }
    let cause = format!("is {width} by {height}, but each side must be from 1 to {MAX_SIDE}");
    Err(FormatError::new("image size", offset, cause))
}
