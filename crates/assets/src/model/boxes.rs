//! A stand-in for a script that has no model.

use super::vector::Vector;
use super::{Format, Mesh, Model, Paint, Piece};

const SPACING: f32 = 12.0;

/// Half a box's size. It is longest along z, so that a turn shows.
const HALF: Vector = [2.5, 1.5, 4.0];

impl Model {
    /// A box for each name, side by side in a square, under a root with no name.
    pub fn boxes(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        let columns = (names.len() as f32).sqrt().ceil() as usize;
        let place = |step: usize| (step as f32 - (columns - 1) as f32 / 2.0) * SPACING;
        let mesh = box_mesh();
        let boxes = names.into_iter().enumerate().map(|(index, name)| Piece {
            name,
            parent: Some(0),
            offset: [place(index % columns), HALF[1], -place(index / columns)],
            points: mesh.positions[..3].to_vec(),
            meshes: vec![mesh.clone()],
        });
        let pieces = [Piece::default()].into_iter().chain(boxes).collect();
        Self { format: Format::Boxes, pieces, paints: vec![Paint::Plain] }
    }
}

fn box_mesh() -> Mesh {
    let mut mesh = Mesh::default();
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let corners = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].map(|(across, up)| {
            let mut signs = [side, across * side, up];
            signs.rotate_right(axis);
            [0, 1, 2].map(|axis| signs[axis] * HALF[axis])
        });
        mesh.add_face(&corners, std::iter::repeat([0.0; 2]));
    }
    mesh
}
