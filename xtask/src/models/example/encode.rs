//! Writes the example as 3DO and GAF, and as S3O and TGA.

use opsmith::assets::model::vector::{Vector, normal};
use opsmith::assets::texture::Palette;

use super::shape::Part;
use super::tile::{SIDE, TEAM_COLORS, Tile};

/// The size of a piece's record in both formats, and of an S3O's header.
const RECORD_BYTES: usize = 52;

/// A file that grows at its end. Each method that adds something gives its offset.
#[derive(Default)]
struct File(Vec<u8>);

impl File {
    fn bytes(&mut self, bytes: impl IntoIterator<Item = u8>) -> u32 {
        let offset = self.0.len() as u32;
        self.0.extend(bytes);
        offset
    }

    fn words(&mut self, words: impl IntoIterator<Item = u32>) -> u32 {
        self.bytes(words.into_iter().flat_map(u32::to_le_bytes))
    }

    fn text(&mut self, text: &str) -> u32 {
        self.bytes(text.bytes().chain([0]))
    }

    fn fill(&mut self, offset: u32, words: &[u32]) {
        let bytes = words.iter().flat_map(|word| word.to_le_bytes());
        self.0[offset as usize..].iter_mut().zip(bytes).for_each(|(old, new)| *old = new);
    }
}

pub fn three_do(root: &Part) -> Vec<u8> {
    let mut file = File::default();
    file.bytes([0; RECORD_BYTES]);
    let textures = Tile::ALL.map(|tile| file.text(&tile.name()));
    let record = three_do_piece(&mut file, root, 0, &textures);
    file.fill(0, &record);
    file.0
}

/// Adds all that a piece's record points at, and gives the record. The file is a mirror image.
fn three_do_piece(file: &mut File, part: &Part, sibling: u32, textures: &[u32]) -> [u32; 13] {
    let fixed = |[x, y, z]: Vector| [x, y, -z].map(|length| (length * 65536.0) as i32 as u32);
    let mut vertices = Vec::new();
    let mut faces = Vec::new();
    for face in &part.faces {
        let indexes = face.corners.into_iter().rev().map(|corner| {
            let known = vertices.iter().position(|&vertex| vertex == corner);
            known.unwrap_or_else(|| {
                vertices.push(corner);
                vertices.len() - 1
            })
        });
        let indexes = file.bytes(indexes.flat_map(|index| (index as u16).to_le_bytes()));
        faces.push([0, 4, 0, indexes, textures[face.tile as usize], 0, 0, 0]);
    }
    let child = part.children.iter().rev().fold(0, |next, child| {
        let record = three_do_piece(file, child, next, textures);
        file.words(record)
    });
    let (vertex_count, face_count) = (vertices.len() as u32, faces.len() as u32);
    let selection = if part.has_footprint { 0 } else { u32::MAX };
    let ([x, y, z], name) = (fixed(part.offset), file.text(&part.name));
    let (vertices, faces) =
        (file.words(vertices.into_iter().flat_map(fixed)), file.words(faces.concat()));
    [1, vertex_count, face_count, selection, x, y, z, name, 0, vertices, faces, sibling, child]
}

pub fn gaf() -> Vec<u8> {
    const VERSION: u32 = 0x0001_0100;
    const CLEAR_COLOR: u32 = 9;
    let mut file = File::default();
    file.words([VERSION, Tile::ALL.len() as u32, 0]);
    let table = file.words(Tile::ALL.map(|_| 0));
    let entries = Tile::ALL.map(|tile| {
        let teams = if tile == Tile::Team { &TEAM_COLORS[..] } else { &TEAM_COLORS[..1] };
        let frames = teams.iter().flat_map(|&team| {
            let pixels = file.bytes(tile.pixels(team));
            [file.words([(SIDE << 16 | SIDE) as u32, 0, CLEAR_COLOR, 0, pixels, 0]), 10]
        });
        let frames: Vec<_> = frames.collect();
        let entry = file.words([1 << 16 | teams.len() as u32, 0]);
        file.bytes(tile.name().bytes().chain([0; 32]).take(32));
        file.words(frames);
        entry
    });
    file.fill(table, &entries);
    file.0
}

pub fn s3o(root: &Part, texture: &str) -> Vec<u8> {
    let mut file = File::default();
    file.text("Spring unit");
    let header = file.words([0; 10]);
    let (root, texture) = (s3o_piece(&mut file, root), file.text(texture));
    let [radius, height, middle] = [24.0, 28.0, 14.0].map(f32::to_bits);
    file.fill(header, &[0, radius, height, 0, middle, 0, root, 0, texture, 0]);
    file.0
}

fn s3o_piece(file: &mut File, part: &Part) -> u32 {
    const QUADS: u32 = 2;
    // Half a pixel in from each edge, so that neighbouring tiles do not bleed.
    let (near, far) = (0.5 / SIDE as f32, 1.0 - 0.5 / SIDE as f32);
    let uvs = [(near, far), (far, far), (far, near), (near, near)];
    let faces = &part.faces[usize::from(part.has_footprint)..];
    let vertices = faces.iter().flat_map(|face| {
        face.corners.into_iter().zip(uvs).flat_map(|(corner, (across, down))| {
            let uv = [across, (face.tile as usize as f32 + down) / Tile::ALL.len() as f32];
            corner.into_iter().chain(normal(&face.corners)).chain(uv).map(f32::to_bits)
        })
    });
    let count = 4 * faces.len() as u32;
    let (name, vertices, indexes) =
        (file.text(&part.name), file.words(vertices), file.words(0..count));
    let children: Vec<_> = part.children.iter().map(|child| s3o_piece(file, child)).collect();
    let (child_count, children) = (children.len() as u32, file.words(children));
    let [x, y, z] = part.offset.map(f32::to_bits);
    file.words([name, child_count, children, count, vertices, 0, QUADS, count, indexes, 0, x, y, z])
}

/// All tiles, one above the other, as a TGA whose alpha is the share of the team's colour.
pub fn skin() -> Vec<u8> {
    const TRUE_COLOR: u8 = 2;
    const TOP_FIRST_WITH_ALPHA: u8 = 0x28;
    const WHITE_TEAM: u8 = TEAM_COLORS[2];
    let (mut file, palette) = (File::default(), Palette::default());
    file.bytes([0, 0, TRUE_COLOR].into_iter().chain([0; 9]));
    file.words([((SIDE * Tile::ALL.len()) << 16 | SIDE) as u32]);
    file.bytes([32, TOP_FIRST_WITH_ALPHA]);
    for tile in Tile::ALL {
        file.bytes(tile.pixels(WHITE_TEAM).flat_map(|index| {
            let [red, green, blue] = palette.0[usize::from(index)];
            if tile == Tile::Team { [0, 0, 0, red] } else { [blue, green, red, 0] }
        }));
    }
    file.0
}
