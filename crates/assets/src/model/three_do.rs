//! Reads 3DO, the models of Total Annihilation.

use std::collections::BTreeMap;

use foldhash::HashMap;
use indexmap::IndexSet;
use opsmith_base::reader::FormatError;

use super::tree::{Detail, Tree, stray_index};
use super::vector::{self, Vector};
use super::{Format, Mesh, Model, Paint, Piece};
use crate::fields::{Field, words};

const PRIMITIVE_BYTES: usize = 32;

/// The most colours and textures in a model.
const MAX_PAINTS: usize = 4096;

/// Where a face's corners lie in its texture, in the order of the file.
const CORNER_UVS: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];

/// Recoil hides a square at least this wide that lies on the ground and faces down.
const PLATE_SIDE: f32 = 30.0;

pub fn read(tree: Tree) -> Result<Model, FormatError> {
    let mut reader = Reader { tree, paints: IndexSet::new(), tiles: HashMap::default() };
    reader.tree.link_root(Field::fixed(0))?;
    while let Some(link) = reader.tree.next_link() {
        let [
            _,
            vertex_count,
            face_count,
            selection,
            x,
            y,
            z,
            name,
            _,
            vertices,
            faces,
            sibling,
            child,
        ] = link.pointer.record(reader.tree.file, "piece")?;
        let mut piece = Piece {
            name: reader.tree.name(name, "piece name")?,
            parent: link.parent,
            offset: point([x, y, z].map(|field| field.value)),
            ..Piece::default()
        };
        if reader.tree.detail == Detail::Faces {
            let vertices = reader.tree.array::<12>(vertices, vertex_count, "vertices")?;
            let vertices: Vec<_> = vertices.iter().map(|vertex| point(words(vertex))).collect();
            // The root's selection face is the outline on the ground, and is not drawn.
            let selection = reader.tree.pieces.is_empty().then_some(selection.size());
            let count = reader.tree.array::<PRIMITIVE_BYTES>(faces, face_count, "faces")?.len();
            let drawn = (0..count).filter(|&index| Some(index) != selection);
            piece.meshes =
                reader.meshes(drawn.map(|index| faces.plus(index * PRIMITIVE_BYTES)), &vertices)?;
            piece.points = vertices.into_iter().take(3).collect();
        }
        reader.tree.pieces.push(piece);
        if sibling.value != 0 {
            reader.tree.link_sibling(sibling, link)?;
        }
        if child.value != 0 {
            reader.tree.link_child(child, link)?;
        }
    }
    let paints = reader.paints.into_iter().collect();
    Ok(Model { format: Format::ThreeDo, pieces: reader.tree.pieces, paints })
}

/// The file's numbers are 16.16, and its unit faces -z: it is the mirror image of a [`Model`].
fn point(fixed: [u32; 3]) -> Vector {
    let [x, y, z] = fixed.map(|word| word as i32 as f32 / 65536.0);
    [x, y, 0.0 - z]
}

struct Reader<'a> {
    tree: Tree<'a>,
    paints: IndexSet<Paint>,
    /// The paint of each texture name's offset.
    tiles: HashMap<u32, usize>,
}

impl Reader<'_> {
    fn meshes(
        &mut self,
        faces: impl Iterator<Item = Field>,
        vertices: &[Vector],
    ) -> Result<Vec<Mesh>, FormatError> {
        let (mut meshes, mut corners) = (BTreeMap::new(), Vec::new());
        for face in faces {
            let [color, count, _, indexes, texture] = face.record(self.tree.file, "face")?;
            if count.value < 3 {
                continue;
            }
            corners.clear();
            // In a mirror, corners run the other way.
            for &index in self.tree.array(indexes, count, "indexes")?.iter().rev() {
                let index = usize::from(u16::from_le_bytes(index));
                let stray = || stray_index(indexes, index, vertices.len());
                corners.push(*vertices.get(index).ok_or_else(stray)?);
            }
            if !is_base_plate(&corners) {
                let paint = self.paint(color, texture)?;
                let uvs = (0..corners.len()).rev().map(|corner| CORNER_UVS[corner % 4]);
                let mesh = meshes.entry(paint).or_insert_with(|| Mesh { paint, ..Mesh::default() });
                mesh.add_face(&corners, uvs);
            }
        }
        Ok(meshes.into_values().collect())
    }

    fn paint(&mut self, color: Field, texture: Field) -> Result<usize, FormatError> {
        if let Some(&known) = self.tiles.get(&texture.value) {
            return Ok(known);
        }
        let name =
            self.tree.optional_name(texture, "texture name")?.map(|it| it.to_ascii_lowercase());
        let is_tile = name.is_some();
        let paint = name.map_or(Paint::Palette(color.value as u8), Paint::Tile);
        let (index, _) = self.paints.insert_full(paint);
        if index == MAX_PAINTS {
            let cause = format!("the model has more than the limit of {MAX_PAINTS} textures");
            return Err(texture.error("texture name", cause));
        }
        if is_tile {
            self.tiles.insert(texture.value, index);
        }
        Ok(index)
    }
}

/// Some models have further outlines beside their selection face.
fn is_base_plate(corners: &[Vector]) -> bool {
    let is_long = |edge: &[Vector]| {
        let side = vector::between(edge[0], edge[1]);
        vector::dot(side, side) >= PLATE_SIDE * PLATE_SIDE
    };
    corners.len() == 4
        && corners.iter().all(|corner| corner[1] <= 0.0)
        && corners[1..].windows(2).all(is_long)
        && vector::normal(corners)[1] < -0.99
}
