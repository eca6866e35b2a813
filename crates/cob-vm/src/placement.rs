//! Turns a script's numbers into geometry.
//!
//! The space is a model's: right-handed, with y up, the unit facing +z and its left at +x. The three
//! engines keep their models in different spaces, but in this one they agree.

use std::f32::consts::TAU;

use crate::{Look, Pose};

/// One unit of the model, and one whole turn.
const ONE: f32 = 65536.0;

/// Where a piece is: it is scaled, then turned, then moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// Its origin.
    pub translation: [f32; 3],
    /// A quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    /// 1 is the model's size.
    pub scale: f32,
    /// Whether its own faces are drawn. Those of its children do not depend on this.
    pub is_shown: bool,
}

impl Placement {
    /// A piece whose origin rests at `offset` from its parent's, as a script has posed it.
    ///
    /// A script's x points to the unit's right, so a move along x and a turn around z are negated.
    /// The piece turns around z first, then x, then y.
    pub fn posed(offset: [f32; 3], pose: &Pose) -> Self {
        let [right, up, forward] = pose.position.map(|length| length as f32 / ONE);
        let [pitch, yaw, roll] = pose.rotation.map(radians);
        Self {
            translation: [offset[0] - right, offset[1] + up, offset[2] + forward],
            rotation: product(product(turn(1, yaw), turn(0, pitch)), turn(2, -roll)),
            scale: pose.scale as f32 / ONE,
            is_shown: pose.is(Look::Shown),
        }
    }

    /// This placement, which is from a parent's origin, in the space that the parent is placed in.
    #[must_use]
    pub fn within(self, parent: &Self) -> Self {
        Self {
            translation: parent.point(self.translation),
            rotation: product(parent.rotation, self.rotation),
            scale: parent.scale * self.scale,
            is_shown: self.is_shown,
        }
    }

    /// Where a point of the piece is.
    pub fn point(&self, point: [f32; 3]) -> [f32; 3] {
        let turned = self.direction(point);
        [0, 1, 2].map(|axis| self.translation[axis] + turned[axis] * self.scale)
    }

    /// Where a direction of the piece points.
    pub fn direction(&self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        let mut inverse = self.rotation.map(|part| -part);
        inverse[3] = self.rotation[3];
        let [turned @ .., _] = product(product(self.rotation, [x, y, z, 0.0]), inverse);
        turned
    }
}

/// Where an aiming call-in tells a weapon to point. A positive heading is to the unit's left, and a
/// positive pitch is up.
pub fn aim_direction(heading: i32, pitch: i32) -> [f32; 3] {
    let ((left, forward), (up, level)) = (radians(heading).sin_cos(), radians(pitch).sin_cos());
    [left * level, up, forward * level]
}

fn radians(angle: i32) -> f32 {
    f32::from(angle as i16) * (TAU / ONE)
}

/// A turn that is counter-clockwise as seen from the positive end of its axis.
fn turn(axis: usize, radians: f32) -> [f32; 4] {
    let mut quaternion = [0.0; 4];
    (quaternion[axis], quaternion[3]) = (radians / 2.0).sin_cos();
    quaternion
}

/// The turn `inner`, and then the turn `outer`.
fn product(outer: [f32; 4], inner: [f32; 4]) -> [f32; 4] {
    let [x, y, z, w] = outer;
    let rows = [[w, -z, y, x], [z, w, -x, y], [-y, x, w, z], [-x, -y, -z, w]];
    rows.map(|row| row.iter().zip(inner).map(|(left, right)| left * right).sum())
}
