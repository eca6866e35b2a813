//! The shapes that the example is described in. Every face is a quad, since TA textures no other.

use opsmith::assets::model::vector::{UP, Vector, along, between, cross, unit};

use super::tile::Tile;

/// Corners run counter-clockwise from the bottom left of the texture.
pub struct Face {
    pub corners: [Vector; 4],
    pub tile: Tile,
}

/// A piece of the model.
pub struct Part {
    pub name: String,
    pub offset: Vector,
    pub faces: Vec<Face>,
    /// Whether its first face is the outline that marks a selected unit.
    pub has_footprint: bool,
    pub children: Vec<Part>,
}

impl Part {
    pub fn new(name: impl Into<String>, offset: Vector) -> Self {
        let (faces, children) = Default::default();
        Self { name: name.into(), offset, faces, has_footprint: false, children }
    }

    pub fn footprint(self, reach: f32) -> Self {
        let corners = SQUARE.map(|[x, z]| [x * reach, 0.0, z * reach]);
        Self { faces: vec![Face { corners, tile: Tile::Dark }], has_footprint: true, ..self }
    }

    pub fn with(mut self, solids: impl IntoIterator<Item = Vec<Face>>) -> Self {
        self.faces.extend(solids.into_iter().flatten());
        self
    }

    pub fn carry(mut self, child: Self) -> Self {
        self.children.push(child);
        self
    }
}

const SQUARE: [[f32; 2]; 4] = [[1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]];

/// A solid along a line, whose cross-section changes in size from ring to ring.
pub struct Beam {
    start: Vector,
    end: Vector,
    outline: Vec<[f32; 2]>,
    /// Each ring's corners, and the tile of what follows it.
    rings: Vec<(Vec<Vector>, Tile)>,
}

impl Beam {
    pub fn square(start: Vector, end: Vector) -> Self {
        Self { start, end, outline: SQUARE.to_vec(), rings: Vec::new() }
    }

    pub fn bevelled(start: Vector, end: Vector) -> Self {
        Self::octagon(start, end, 0.62)
    }

    pub fn round(start: Vector, end: Vector) -> Self {
        Self::octagon(start, end, 0.414)
    }

    /// A square whose sides keep this share of their length, and whose corners are cut off.
    fn octagon(start: Vector, end: Vector, kept: f32) -> Self {
        let half = [[1.0, -kept], [1.0, kept], [kept, 1.0], [-kept, 1.0]];
        let outline = [half, half.map(|[across, up]| [-across, -up])].concat();
        Self { start, end, outline, rings: Vec::new() }
    }

    /// A cross-section at a share of the way, with half its width and height.
    pub fn ring(mut self, share: f32, [width, height]: [f32; 2], tile: Tile) -> Self {
        let line = between(self.start, self.end);
        let across = unit(cross(UP, line)).unwrap_or([1.0, 0.0, 0.0]);
        let upward = unit(cross(line, across)).expect("a beam has a length");
        let middle = along(self.start, line, share);
        let corner = |&[side, up]: &[f32; 2]| {
            let exact = along(along(middle, across, side * width), upward, up * height);
            // Both formats then hold the same numbers.
            exact.map(|part| (part * 256.0).round() / 256.0)
        };
        self.rings.push((self.outline.iter().map(corner).collect(), tile));
        self
    }

    /// The last cross-section, with the tile that closes it.
    pub fn end(self, size: [f32; 2], tile: Tile) -> Vec<Face> {
        let Self { rings, outline, .. } = self.ring(1.0, size, tile);
        let mut faces = Vec::new();
        for [(near, tile), (far, _)] in rings.array_windows() {
            faces.extend((0..outline.len()).map(|side| {
                let next = (side + 1) % outline.len();
                Face { corners: [near[side], near[next], far[next], far[side]], tile: *tile }
            }));
        }
        let first: Vec<_> = rings[0].0.iter().rev().copied().collect();
        faces.extend(lid(&first, rings[0].1));
        faces.extend(lid(&rings[rings.len() - 1].0, tile));
        faces
    }
}

/// Closes a ring with quads that lie side by side.
fn lid(ring: &[Vector], tile: Tile) -> impl Iterator<Item = Face> {
    let count = ring.len();
    (0..count / 2 - 1).map(move |strip| {
        let corners = [count - strip, strip + 1, strip + 2, count - strip - 1];
        Face { corners: corners.map(|corner| ring[corner % count]), tile }
    })
}
