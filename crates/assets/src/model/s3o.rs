//! Reads S3O, the models of Spring.

use opsmith_base::reader::FormatError;

use super::tree::{Detail, Tree, stray_index};
use super::vector::{self, Vector};
use super::{Format, Mesh, Model, Paint, Piece};
use crate::fields::{Field, words};

pub const MAGIC: &[u8] = b"Spring unit\0";

const TRIANGLES: u32 = 0;
const STRIPS: u32 = 1;
const QUADS: u32 = 2;
const END_OF_STRIP: u32 = u32::MAX;

/// No map is this wide, and sums of numbers below it stay finite.
const FARTHEST: f32 = 1e6;

pub fn read(mut tree: Tree) -> Result<Model, FormatError> {
    let [.., root, _, texture, _] = Field::fixed(0).record::<13>(tree.file, "header")?;
    let paint = tree.optional_name(texture, "texture name")?.map_or(Paint::Plain, Paint::Skin);
    tree.link_root(root)?;
    while let Some(link) = tree.next_link() {
        let [
            name,
            child_count,
            children,
            vertex_count,
            vertices,
            _,
            kind,
            index_count,
            indexes,
            _,
            x,
            y,
            z,
        ] = link.pointer.record(tree.file, "piece")?;
        let mut piece = Piece {
            name: tree.name(name, "piece name")?,
            parent: link.parent,
            offset: [x, y, z].map(|field| tame(field.float())),
            ..Piece::default()
        };
        if tree.detail == Detail::Faces {
            let mut mesh = with_vertices(tree.array(vertices, vertex_count, "vertices")?);
            let corners = tree.array(indexes, index_count, "indexes")?;
            mesh.indices = triangles(kind, corners.iter().map(|&it| u32::from_le_bytes(it)))?;
            let count = mesh.positions.len();
            if let Some(&stray) = mesh.indices.iter().find(|&&index| index as usize >= count) {
                return Err(stray_index(indexes, stray as usize, count));
            }
            mend_normals(&mut mesh);
            piece.points = mesh.positions.iter().take(3).copied().collect();
            piece.meshes.extend(Some(mesh).filter(|mesh| !mesh.indices.is_empty()));
        }
        tree.pieces.push(piece);
        let pointers = children.array(tree.file, child_count.size(), "children")?;
        for (index, &pointer) in pointers.iter().enumerate().rev() {
            tree.link_child(children.item(index, pointer), link)?;
        }
    }
    Ok(Model { format: Format::S3o, pieces: tree.pieces, paints: vec![paint] })
}

/// Exporters leave NaN in files that the game loads.
fn tame(number: f32) -> f32 {
    if number.is_nan() { 0.0 } else { number.clamp(-FARTHEST, FARTHEST) }
}

fn with_vertices(vertices: &[[u8; 32]]) -> Mesh {
    let mut mesh = Mesh::default();
    for vertex in vertices {
        let [x, y, z, normal @ .., across, down] =
            words::<8>(vertex).map(|word| tame(f32::from_bits(word)));
        mesh.positions.push([x, y, z]);
        mesh.normals.push(normal);
        mesh.uvs.push([across, down]);
    }
    mesh
}

fn triangles(kind: Field, corners: impl Iterator<Item = u32>) -> Result<Vec<u32>, FormatError> {
    let corners: Vec<_> = corners.collect();
    let of_quad =
        |&[first, second, third, last]: &[u32; 4]| [first, second, third, first, third, last];
    let of_strip = |(index, three): (usize, &[u32])| match index % 2 {
        0 => [three[0], three[1], three[2]],
        _ => [three[1], three[0], three[2]],
    };
    match kind.value {
        _ if corners.is_empty() => Ok(corners),
        TRIANGLES => Ok(corners.as_chunks::<3>().0.concat()),
        QUADS => Ok(corners.as_chunks().0.iter().flat_map(of_quad).collect()),
        STRIPS => {
            let strips = corners.split(|&index| index == END_OF_STRIP);
            Ok(strips.flat_map(|strip| strip.windows(3).enumerate().flat_map(of_strip)).collect())
        }
        other => Err(kind.error("primitive type", format!("is {other}, but must be 0, 1 or 2"))),
    }
}

/// Gives each normal a length of 1. One with no length becomes that of a triangle at its vertex.
fn mend_normals(mesh: &mut Mesh) {
    let mut normals: Vec<Option<Vector>> = mesh.normals.iter().copied().map(vector::unit).collect();
    for triangle in mesh.indices.as_chunks::<3>().0 {
        let corners = || triangle.map(|index| mesh.positions[index as usize]);
        for &index in triangle {
            normals[index as usize].get_or_insert_with(|| vector::normal(&corners()));
        }
    }
    mesh.normals = normals.into_iter().map(|normal| normal.unwrap_or(vector::UP)).collect();
}
