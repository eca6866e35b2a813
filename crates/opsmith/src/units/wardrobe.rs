//! Finds a model's textures in a mod, where TA and where Spring keep them.

use std::path::PathBuf;
use std::sync::Arc;

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};
use opsmith_assets::model::Paint;
use opsmith_assets::texture::{Coat, Color, Gaf, Image, Palette, TeamMask};
use opsmith_base::{Diagnostic, SourceFile};

use super::{malformed, read, split_extension, stays_inside};
use crate::Project;
use crate::layers::Layers;

const GAFS: &str = "textures";
const SKINS: &str = "unittextures";
const TILES: &str = "unittextures/tatex";
const PALETTES: [&str; 2] = ["palettes/palette.pal", "unittextures/tatex/palette.pal"];

/// The most bytes of pixels for one model: as many as the largest single texture has.
const MAX_BYTES: usize = 256 << 20;

type Found = Result<Coat, Diagnostic>;

pub fn coats(project: &Project, layers: &Layers, paints: &[Paint], team: Color) -> Vec<Found> {
    let palette = PALETTES.iter().find_map(|name| layers.find(name));
    let palette = palette.and_then(|path| read(project, &path, Palette::read).ok());
    let mut wardrobe =
        Wardrobe { project, layers, team, palette: palette.unwrap_or_default(), bytes: 0 };
    let names = paints.iter().filter_map(|paint| match paint {
        Paint::Tile(name) => Some(&**name),
        _ => None,
    });
    let mut tiles = wardrobe.tiles(names.collect());
    let coats = paints.iter().map(|paint| match paint {
        Paint::Plain => Ok(Coat::default()),
        Paint::Palette(index) => Ok(Coat::Color(wardrobe.palette.0[usize::from(*index)])),
        Paint::Tile(name) => tiles.remove(&**name).unwrap_or_else(|| Err(missing(name))),
        Paint::Skin(name) => wardrobe.skin(name),
    });
    coats.collect()
}

struct Wardrobe<'a> {
    project: &'a Project,
    layers: &'a Layers<'a>,
    team: Color,
    palette: Palette,
    bytes: usize,
}

impl Wardrobe<'_> {
    fn skin(&mut self, name: &str) -> Found {
        let path = self.find(&format!("{SKINS}/{name}")).or_else(|| self.find(name));
        self.image(path.ok_or_else(|| missing(name))?, TeamMask::Alpha)
    }

    fn tiles<'n>(&mut self, mut wanted: HashSet<&'n str>) -> HashMap<&'n str, Found> {
        let mut found = HashMap::default();
        let team_tiles = self.team_tiles();
        for &name in &wanted {
            found.extend(self.spring_tile(name, team_tiles.contains(name)).map(|it| (name, it)));
        }
        wanted.retain(|name| !found.contains_key(name));
        for file in self.layers.files_under(GAFS) {
            if wanted.is_empty() || split_extension(&file.relative).1 != "gaf" {
                continue;
            }
            let bytes = self.project.read(&file.path).unwrap_or_default();
            let Ok(gaf) = Gaf::read(&bytes) else { continue };
            for (index, name) in gaf.names().enumerate() {
                let Some(name) = wanted.take(name) else { continue };
                let coat = self.within_limit(|wardrobe| {
                    let image = gaf.image(index, &wardrobe.palette, wardrobe.team);
                    image.map_err(|error| malformed(&file.path, error))
                });
                found.insert(name, coat);
            }
        }
        found
    }

    /// Spring has a file for each frame of a GAF entry, numbered from 00, but one for all teams.
    fn spring_tile(&mut self, name: &str, is_team: bool) -> Option<Found> {
        let (number, mask) = if is_team { ("", TeamMask::Purple) } else { ("00", TeamMask::None) };
        let file = |extension| self.find(&format!("{TILES}/{name}{number}.{extension}"));
        let path = file("tga").or_else(|| file("bmp"))?;
        Some(self.image(path, mask))
    }

    fn team_tiles(&self) -> HashSet<String> {
        let list = self.find(&format!("{TILES}/teamtex.txt"));
        let saved = list.and_then(|path| self.project.read(&path).ok()).unwrap_or_default();
        let list = SourceFile::from_saved("", &saved);
        let lines = list.text().split(|byte| b"\r\n".contains(byte));
        let names = lines.filter_map(|line| line.split_str("//").next());
        names.map(|name| name.trim_ascii().to_str_lossy().to_ascii_lowercase()).collect()
    }

    fn find(&self, name: &str) -> Option<PathBuf> {
        stays_inside(name).then(|| self.layers.find(name))?
    }

    fn image(&mut self, path: PathBuf, mask: TeamMask) -> Found {
        self.within_limit(|it| Ok(read(it.project, &path, Image::read)?.for_team(it.team, mask)))
    }

    fn within_limit(&mut self, decode: impl FnOnce(&Self) -> Result<Image, Diagnostic>) -> Found {
        if self.bytes >= MAX_BYTES {
            let limit = MAX_BYTES >> 20;
            let message = format!("the model's textures take more than the limit of {limit} MiB");
            return Err(Diagnostic::error("limit", message));
        }
        let image = decode(self)?;
        self.bytes += image.rgba.len();
        Ok(Coat::Image(Arc::new(image)))
    }
}

fn missing(name: &str) -> Diagnostic {
    Diagnostic::error("missing-texture", format!("there is no texture `{}`", name.escape_debug()))
}
