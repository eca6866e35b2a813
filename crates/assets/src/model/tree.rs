//! What both readers share: the walk down a file's pieces, and its limits.

use foldhash::HashSet;
use opsmith_base::limits::MAX_NESTING;
use opsmith_base::reader::FormatError;

use super::Piece;
use crate::fields::Field;

/// The most pieces in a model.
pub const MAX_PIECES: usize = 4096;

/// The most vertices, faces and corners of faces in a model, all together. Pieces can share their
/// arrays, so the size of the file is no bound.
pub const MAX_ELEMENTS: usize = 1 << 22;

/// How much of a model to read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Names,
    Faces,
}

/// A piece that has yet to be read.
#[derive(Clone, Copy)]
pub struct Link {
    pub pointer: Field,
    pub parent: Option<usize>,
    depth: usize,
}

pub struct Tree<'a> {
    pub file: &'a [u8],
    pub detail: Detail,
    pub pieces: Vec<Piece>,
    waiting: Vec<Link>,
    seen: HashSet<u32>,
    elements: usize,
}

impl<'a> Tree<'a> {
    pub fn new(file: &'a [u8], detail: Detail) -> Self {
        let (pieces, waiting, seen) = Default::default();
        Self { file, detail, pieces, waiting, seen, elements: 0 }
    }

    /// The piece to read next: the last that was linked.
    pub fn next_link(&mut self) -> Option<Link> {
        self.waiting.pop()
    }

    pub fn link_root(&mut self, pointer: Field) -> Result<(), FormatError> {
        self.link(Link { pointer, parent: None, depth: 1 })
    }

    pub fn link_sibling(&mut self, pointer: Field, of: Link) -> Result<(), FormatError> {
        self.link(Link { pointer, ..of })
    }

    /// Links a child of the piece that was added last, which `of` led to.
    pub fn link_child(&mut self, pointer: Field, of: Link) -> Result<(), FormatError> {
        self.link(Link { pointer, parent: Some(self.pieces.len() - 1), depth: of.depth + 1 })
    }

    fn link(&mut self, link: Link) -> Result<(), FormatError> {
        let cause = if !self.seen.insert(link.pointer.value) {
            format!("leads to the piece at {:#x} a second time", link.pointer.value)
        } else if self.seen.len() > MAX_PIECES {
            format!("the model has more than the limit of {MAX_PIECES} pieces")
        } else if link.depth > MAX_NESTING {
            format!("pieces nest deeper than the limit of {MAX_NESTING}")
        } else {
            self.waiting.push(link);
            return Ok(());
        };
        Err(link.pointer.error("piece offset", cause))
    }

    /// The array that a pointer and a count give, if the model's limit allows for it.
    pub fn array<const N: usize>(
        &mut self,
        pointer: Field,
        count: Field,
        name: &str,
    ) -> Result<&'a [[u8; N]], FormatError> {
        let items = pointer.array(self.file, count.size(), name)?;
        self.elements += items.len();
        if self.elements > MAX_ELEMENTS {
            let limit = format!("the limit of {MAX_ELEMENTS} vertices, faces and corners");
            return Err(count.error(name, format!("the model has more than {limit}")));
        }
        Ok(items)
    }

    /// A name that may be left out, or be empty.
    pub fn optional_name(&self, pointer: Field, what: &str) -> Result<Option<String>, FormatError> {
        let name = (pointer.value != 0).then(|| self.name(pointer, what)).transpose()?;
        Ok(name.filter(|name| !name.is_empty()))
    }

    pub fn name(&self, pointer: Field, what: &str) -> Result<String, FormatError> {
        Ok(String::from_utf8_lossy(pointer.text(self.file, what)?).into_owned())
    }
}

/// The error for a corner that names no vertex.
pub fn stray_index(indexes: Field, index: usize, vertices: usize) -> FormatError {
    let cause = format!("one names vertex {index}, but the piece has {vertices}");
    indexes.error("indexes", cause)
}
