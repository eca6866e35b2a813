//! Films a unit, for glTF.

use opsmith_assets::gltf::{Gltf, Motion};
use opsmith_assets::texture::Coat;
use opsmith_base::Diagnostic;
use opsmith_cob_vm::{Placement, TICKS_PER_SECOND, Unit};

use super::Figure;

/// An hour. A later tick's time is too coarse in glTF's 32 bits.
const MAX_TICKS: u32 = 108_000;

/// The most ticks times pieces.
const MAX_SAMPLES: usize = 1 << 23;

/// The motion of a figure's pieces over a run.
#[derive(Clone, Debug)]
pub struct Animation {
    figure: Figure,
    motions: Vec<Motion>,
    last_tick: Option<u32>,
    samples: usize,
}

impl Animation {
    /// An animation with no frames yet.
    pub fn new(figure: &Figure) -> Self {
        let motions = vec![Motion::default(); figure.model.pieces.len()];
        Self { figure: figure.clone(), motions, last_tick: None, samples: 0 }
    }

    /// What is filmed.
    pub fn figure(&self) -> &Figure {
        &self.figure
    }

    /// Adds the unit's present pose as a frame, unless its tick has one. Call it after each tick.
    pub fn capture(&mut self, unit: &Unit) -> Result<(), Diagnostic> {
        let tick = unit.now();
        if self.last_tick.is_some_and(|last| tick <= last) {
            return Ok(());
        }
        self.samples += self.motions.len();
        if tick > MAX_TICKS || self.samples > MAX_SAMPLES {
            let most = (MAX_SAMPLES / self.motions.len() - 1).min(MAX_TICKS as usize);
            let message = format!("an animation of this model is limited to {most} ticks");
            return Err(Diagnostic::error("limit", message));
        }
        self.last_tick = Some(tick);
        let seconds = tick as f32 / TICKS_PER_SECOND as f32;
        for (motion, placement) in self.motions.iter_mut().zip(self.figure.skeleton.local(unit)) {
            let Placement { translation, rotation, scale, is_shown } = placement;
            motion.add(seconds, translation, rotation, scale, is_shown);
        }
        Ok(())
    }

    /// The model with its frames so far. `coats` come from [`Figure::coats`].
    pub fn to_gltf(&self, coats: &[Coat]) -> Gltf {
        Gltf::new(&self.figure.model, coats, &self.motions)
    }
}
