//! A model's tree of pieces, bound to a script's names for them.

use foldhash::HashMap;

use crate::{Placement, Pose, Program, Unit};

/// A piece of a model, without its faces.
#[derive(Clone, Debug, PartialEq)]
pub struct Bone {
    /// Its name in the model.
    pub name: String,
    /// The index of the bone that carries it, which is an earlier one.
    pub parent: Option<usize>,
    /// Its origin, from its parent's.
    pub offset: [f32; 3],
    /// Whether it has fewer than three vertices.
    pub is_marker: bool,
}

/// The bones of a model as one program moves them. A *piece* is the script's, a *bone* the model's.
#[derive(Clone, Debug)]
pub struct Skeleton {
    bones: Vec<Bone>,
    bones_of_pieces: Vec<Option<usize>>,
    pieces_of_bones: Vec<Option<usize>>,
    hides_markers: bool,
}

impl Skeleton {
    /// Binds a program's pieces as its engine does. `bones` are in depth-first order.
    pub fn new(program: &Program, bones: Vec<Bone>) -> Self {
        let bind = if program.rules.binds_pieces_by_slot { by_slot } else { by_name };
        let bones_of_pieces = bind(program.pieces(), &bones);
        Self::bound(program, bones, bones_of_pieces)
    }

    /// A skeleton in which the caller says which bone each piece moves.
    pub fn bound(program: &Program, bones: Vec<Bone>, bones_of_pieces: Vec<Option<usize>>) -> Self {
        let mut pieces_of_bones = vec![None; bones.len()];
        for (piece, bone) in bones_of_pieces.iter().enumerate() {
            bone.inspect(|&bone| _ = pieces_of_bones[bone].get_or_insert(piece));
        }
        Self { bones, bones_of_pieces, pieces_of_bones, hides_markers: program.rules.hides_markers }
    }

    /// The bone that a piece moves.
    pub fn bone_of(&self, piece: usize) -> Option<usize> {
        *self.bones_of_pieces.get(piece)?
    }

    /// The piece that moves a bone.
    pub fn piece_of(&self, bone: usize) -> Option<usize> {
        *self.pieces_of_bones.get(bone)?
    }

    /// Each bone of a unit, from its parent.
    pub fn local(&self, unit: &Unit) -> Vec<Placement> {
        self.local_from(|piece| unit.piece(piece))
    }

    /// Each bone of a unit, from the unit's origin.
    pub fn world(&self, unit: &Unit) -> Vec<Placement> {
        self.world_from(|piece| unit.piece(piece))
    }

    /// [`Self::local`] for any poses of the pieces.
    pub fn local_from(&self, poses: impl Fn(usize) -> Pose) -> Vec<Placement> {
        (0..self.bones.len()).map(|bone| self.posed(bone, &poses)).collect()
    }

    /// [`Self::world`] for any poses of the pieces.
    pub fn world_from(&self, poses: impl Fn(usize) -> Pose) -> Vec<Placement> {
        let mut placements = self.local_from(poses);
        for (index, bone) in self.bones.iter().enumerate() {
            if let Some(parent) = bone.parent {
                placements[index] = placements[index].within(&placements[parent]);
            }
        }
        placements
    }

    /// One bone, from the unit's origin.
    pub fn place_from(&self, bone: usize, poses: impl Fn(usize) -> Pose) -> Placement {
        let parent_of = |&bone: &usize| self.bones[bone].parent;
        let ancestors = std::iter::successors(parent_of(&bone), parent_of);
        ancestors.fold(self.posed(bone, &poses), |inner, it| inner.within(&self.posed(it, &poses)))
    }

    pub(crate) fn starts_hidden(&self, piece: usize) -> bool {
        self.hides_markers && self.bone_of(piece).is_some_and(|bone| self.bones[bone].is_marker)
    }

    fn posed(&self, bone: usize, poses: &impl Fn(usize) -> Pose) -> Placement {
        let pose = self.piece_of(bone).map_or_else(Pose::default, poses);
        Placement::posed(self.bones[bone].offset, &pose)
    }
}

fn by_name(pieces: &[String], bones: &[Bone]) -> Vec<Option<usize>> {
    let names = bones.iter().enumerate().rev().map(|(at, it)| (it.name.to_ascii_lowercase(), at));
    let first_of_name: HashMap<_, _> = names.collect();
    pieces.iter().map(|name| first_of_name.get(&name.to_ascii_lowercase()).copied()).collect()
}

/// TA sorts the model's list into the script's order by exchanges, and then uses the script's
/// numbers in it. Where a name is not found, whatever lies in that slot stays there.
fn by_slot(pieces: &[String], bones: &[Bone]) -> Vec<Option<usize>> {
    let mut slots: Vec<_> = (0..bones.len()).collect();
    for (slot, name) in pieces.iter().enumerate().take(bones.len()) {
        let is_named = |&bone: &usize| bones[bone].name.eq_ignore_ascii_case(name);
        let distance = slots[slot..].iter().position(is_named).unwrap_or(0);
        slots.swap(slot, slot + distance);
    }
    (0..pieces.len()).map(|piece| slots.get(piece).copied()).collect()
}
