//! The key frames of a piece.

use crate::model::vector::Vector;

/// How a piece moves, from its parent.
#[derive(Clone, Debug, Default)]
pub struct Motion {
    pub(super) translation: Curve<3>,
    pub(super) rotation: Curve<4>,
    pub(super) scale: Curve<3>,
    /// A scale of 1 while the piece is shown, else 0.
    pub(super) visibility: Curve<3>,
}

/// Samples of a value. Of a run of equal ones, only the first and the last are kept.
#[derive(Clone, Debug, Default)]
pub(super) struct Curve<const N: usize> {
    pub times: Vec<[f32; 1]>,
    pub values: Vec<[f32; N]>,
}

impl Motion {
    /// Adds a sample, at a later time than all before. `rotation` is a quaternion: x, y, z, w.
    pub fn add(
        &mut self,
        seconds: f32,
        translation: Vector,
        rotation: [f32; 4],
        scale: f32,
        is_shown: bool,
    ) {
        // A quaternion and its negation are one rotation, but some players blend the long way.
        let last = self.rotation.values.last().unwrap_or(&rotation);
        let is_opposed = last.iter().zip(rotation).map(|(old, new)| old * new).sum::<f32>() < 0.0;
        self.rotation.add(seconds, if is_opposed { rotation.map(|part| -part) } else { rotation });
        self.translation.add(seconds, translation);
        self.scale.add(seconds, [scale; 3]);
        self.visibility.add(seconds, [is_shown.into(); 3]);
    }
}

impl<const N: usize> Curve<N> {
    fn add(&mut self, seconds: f32, value: [f32; N]) {
        if self.values.ends_with(&[value, value]) {
            self.times.pop();
            self.values.pop();
        }
        self.times.push([seconds]);
        self.values.push(value);
    }

    pub fn is_constant(&self) -> bool {
        self.values.windows(2).all(|pair| pair[0] == pair[1])
    }
}
