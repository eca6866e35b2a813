//! The models of units: 3DO and S3O, read into one form.
//!
//! A [`Model`] is in glTF's space, which is also Recoil's: right-handed, with y up, the unit facing
//! +z and its left at +x. Triangles run counter-clockwise, and (0, 0) is a texture's top left.

mod boxes;
mod s3o;
mod three_do;
mod tree;
pub mod vector;

use opsmith_base::reader::FormatError;

use self::tree::{Detail, Tree};
pub use self::tree::{MAX_ELEMENTS, MAX_PIECES};
use self::vector::Vector;

/// Where a model came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// TA's format, which Kingdoms and Recoil read too.
    ThreeDo,
    /// Spring's format.
    S3o,
    /// No file: see [`Model::boxes`].
    Boxes,
}

/// A tree of pieces.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// Where it came from.
    pub format: Format,
    /// In depth-first order, so the first is the root and each parent is before its children.
    pub pieces: Vec<Piece>,
    /// What its meshes are painted with.
    pub paints: Vec<Paint>,
}

/// A part that a script can move.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Piece {
    /// The name by which a script finds it.
    pub name: String,
    /// The index of the piece that carries it.
    pub parent: Option<usize>,
    /// Its origin, from its parent's.
    pub offset: Vector,
    /// Its first vertices, up to three. The engines take a piece of fewer for a mere marker.
    pub points: Vec<Vector>,
    /// Its faces, one mesh for each paint.
    pub meshes: Vec<Mesh>,
}

/// Triangles of one paint. There is at least one, and every number is finite.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// The index in [`Model::paints`].
    pub paint: usize,
    /// The vertices, from the piece's origin.
    pub positions: Vec<Vector>,
    /// The normal of each vertex, of length 1.
    pub normals: Vec<Vector>,
    /// The place of each vertex in the texture.
    pub uvs: Vec<[f32; 2]>,
    /// Three vertices for each triangle.
    pub indices: Vec<u32>,
}

/// What a model says of a surface's look.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Paint {
    /// 3DO: a colour of the palette.
    Palette(u8),
    /// 3DO: a texture that covers each face once. The name is in lower case.
    Tile(String),
    /// S3O: the file name of the whole model's texture.
    Skin(String),
    /// Nothing.
    Plain,
}

impl Model {
    /// Reads a 3DO or an S3O, whichever the bytes are.
    pub fn read(file: &[u8]) -> Result<Self, FormatError> {
        read(file, Detail::Faces)
    }

    /// The index of the first piece of a name, in any letter case.
    pub fn piece(&self, name: &str) -> Option<usize> {
        self.pieces.iter().position(|piece| piece.name.eq_ignore_ascii_case(name))
    }
}

/// The names of a model's pieces. This is much quicker than [`Model::read`].
pub fn piece_names(file: &[u8]) -> Result<Vec<String>, FormatError> {
    Ok(read(file, Detail::Names)?.pieces.into_iter().map(|piece| piece.name).collect())
}

fn read(file: &[u8], detail: Detail) -> Result<Model, FormatError> {
    let tree = Tree::new(file, detail);
    if file.starts_with(s3o::MAGIC) { s3o::read(tree) } else { three_do::read(tree) }
}

impl Mesh {
    /// Adds a flat, convex face whose corners run counter-clockwise.
    fn add_face(&mut self, corners: &[Vector], uvs: impl Iterator<Item = [f32; 2]>) {
        let first = self.positions.len() as u32;
        self.positions.extend(corners);
        self.normals.resize(self.positions.len(), vector::normal(corners));
        self.uvs.extend(uvs.take(corners.len()));
        for last in first + 2..self.positions.len() as u32 {
            self.indices.extend([first, last - 1, last]);
        }
    }
}
