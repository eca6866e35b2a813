//! A script played through its inputs, and linked to its source.

use std::sync::Arc;

use opsmith::cob_vm::{Moment, Program, Recording, Simulation, Skeleton};
use opsmith::units::Figure;
use opsmith_wasm_common::{List, list};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::inputs::{self, UnitInput};
use super::lanes::UnitLanes;
use super::scene::UnitScene;
use super::state::{UnitPose, UnitState};
use super::{UnitFigure, UnitScript};

/// A line of a source, counted from 1, and a word of the code that it gives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct UnitPlace {
    pub file: String,
    pub line: u32,
    pub address: u32,
}

impl UnitPlace {
    pub fn of(address: u32, program: &Program) -> Option<Self> {
        let (file, span) = program.source_map()?.statement_at(address)?;
        Some(Self { file: file.name().into(), line: file.line(span.start), address })
    }
}

/// A whole run of a unit.
#[wasm_bindgen]
pub struct UnitRun {
    pub(super) recording: Recording,
    pub(super) skeleton: Arc<Skeleton>,
}

#[wasm_bindgen]
impl UnitRun {
    /// Plays a script on a model for some ticks.
    #[wasm_bindgen(constructor)]
    pub fn new(
        script: &UnitScript,
        figure: &UnitFigure,
        inputs: Vec<Ts<UnitInput>>,
        ticks: u32,
    ) -> Result<Self, JsError> {
        let inputs = inputs.iter().map(Ts::to_rust).collect::<Result<Vec<_>, _>>()?;
        Ok(Self::play(&script.program, &figure.0, &inputs, ticks))
    }

    /// The address of every statement that ran, in order.
    pub fn statements(&self) -> Vec<u32> {
        self.recording.statements.clone()
    }

    /// Where each tick starts in [`Self::statements`], and then their total.
    #[wasm_bindgen(js_name = tickStarts)]
    pub fn tick_starts(&self) -> Vec<u32> {
        self.recording.tick_starts.clone()
    }

    /// The statement that a breakpoint stops before: the first on its line, or else on a later one.
    #[wasm_bindgen(js_name = stopAt)]
    pub fn stop_at(&self, file: &str, line: u32) -> Option<u32> {
        let map = self.recording.program().source_map()?;
        let later = self.recording.stops().into_iter().filter_map(|address| {
            let (source, span) = map.statement_at(address).filter(|it| it.0.name() == file)?;
            Some((source.line(span.start), address)).filter(|&(found, _)| found >= line)
        });
        later.min().map(|(_, address)| address)
    }

    /// Where a statement is written.
    #[wasm_bindgen(js_name = placeOf)]
    pub fn place_of(&self, address: u32) -> Result<Option<Ts<UnitPlace>>, JsError> {
        Ok(UnitPlace::of(address, self.recording.program()).map(|it| it.into_ts()).transpose()?)
    }

    /// What the timeline shows.
    pub fn lanes(&self) -> Result<Ts<UnitLanes>, JsError> {
        Ok(UnitLanes::of(&self.recording).into_ts()?)
    }

    /// What to draw at a moment.
    pub fn scene(&self, tick: u32, step: u32) -> Result<Ts<UnitScene>, JsError> {
        Ok(UnitScene::of(self, Moment { tick, step }).into_ts()?)
    }

    /// The threads, statics and ports at a moment.
    pub fn state(&self, tick: u32, step: u32) -> Result<Ts<UnitState>, JsError> {
        Ok(UnitState::of(&self.recording.at(Moment { tick, step })).into_ts()?)
    }

    /// What the script has done to each piece of the model by a moment.
    pub fn poses(&self, tick: u32, step: u32) -> List<UnitPose> {
        list(UnitPose::all(&self.skeleton, self.recording.at(Moment { tick, step }).unit()))
    }
}

impl UnitRun {
    pub(super) fn play(
        program: &Arc<Program>,
        figure: &Figure,
        inputs: &[UnitInput],
        ticks: u32,
    ) -> Self {
        let skeleton = figure.for_program(program).skeleton;
        let plan = Arc::new(inputs::plan(inputs, program));
        let mut simulation = Simulation::with_plan(program, 0, plan);
        simulation.set_skeleton(Arc::clone(&skeleton));
        Self { recording: Recording::new(simulation, ticks), skeleton }
    }
}
