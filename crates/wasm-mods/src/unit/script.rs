//! A script that has compiled.

use std::path::PathBuf;
use std::sync::Arc;

use opsmith::cob_vm::Program;
use opsmith::languages::bos::Bos;
use opsmith_wasm_common::{List, list};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::controls::UnitControls;
use super::inputs::{self, UnitInput};
use crate::{OpenMod, failure};

/// A unit's script, ready to run.
#[wasm_bindgen]
pub struct UnitScript {
    pub(super) program: Arc<Program>,
    pub(super) path: PathBuf,
}

#[wasm_bindgen]
impl UnitScript {
    /// Compiles the text that the editor has for a file.
    #[wasm_bindgen(constructor)]
    pub fn new(opened: &OpenMod, path: &str) -> Result<Self, JsError> {
        let (job, form) = opened.script(path).map_err(|error| failure([error]))?;
        let program = Bos::program(&job, form).into_result().map_err(failure)?;
        Ok(Self { program, path: path.into() })
    }

    /// The names of its pieces.
    pub fn pieces(&self) -> Vec<String> {
        self.program.pieces().to_vec()
    }

    /// Its call-ins and ports.
    pub fn controls(&self) -> Result<Ts<UnitControls>, JsError> {
        Ok(UnitControls::of(&self.program).into_ts()?)
    }

    /// Inputs that only make the unit appear.
    pub fn birth(&self) -> List<UnitInput> {
        list(inputs::birth(&self.program))
    }

    /// Inputs that show the unit off in twenty seconds.
    pub fn tour(&self) -> List<UnitInput> {
        list(inputs::tour(&self.program))
    }

    /// The inputs of a whole life.
    pub fn life(&self) -> List<UnitInput> {
        list(inputs::life(&self.program))
    }
}
