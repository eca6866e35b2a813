//! TorqueScript under the debugger. A *point* is an index into [`TorqueRun::sites`].

mod files;
mod rows;

use std::collections::{BTreeSet, HashMap};

use opsmith::base::{Diagnostic, Severity};
use opsmith::languages::torque::run::{Session, script};
use opsmith::torque_vm::console::{Entry, is_unfinished};
use opsmith::torque_vm::debug::{Builds, LIMITS, Line, LineKind, Recording, Step};
use opsmith::torque_vm::{EVAL_NAME, INPUT_NAME, Options, Stream, TICK_MILLISECONDS, Transcript};
use opsmith_wasm_common::{List, list};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use self::files::ShownFiles;
use self::rows::TorqueRow;
use crate::{OpenMod, failure};

/// A run is recorded for half a minute of the game's time, and can be extended to an hour.
const USUAL_TICKS: u32 = 30_000 / TICK_MILLISECONDS as u32;
const MAX_TICKS: u32 = 3_600_000 / TICK_MILLISECONDS as u32;
/// The most calls of a stack that are listed.
const MAX_CALLS: usize = 200;

/// A line of a file.
#[derive(Serialize, Tsify)]
pub struct TorquePlace {
    file: String,
    line: u32,
}

/// An item of the console.
#[derive(Serialize, Tsify)]
pub struct TorqueLine {
    /// The first point at which it has been written.
    point: usize,
    #[tsify(type = r#""typed" | "output" | "trace" | "warning" | "error""#)]
    kind: &'static str,
    text: String,
    /// What a warning or an error is about.
    place: Option<TorquePlace>,
}

/// An item of the call stack.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TorqueCall {
    /// Missing for a file or an `eval`.
    function: Option<String>,
    place: TorquePlace,
    /// Whether the editor can show the place.
    is_shown: bool,
}

/// A way from one point to another.
#[derive(Clone, Copy, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum TorqueStep {
    Into,
    Over,
    Out,
    Back,
}

/// A script, run with what was typed at its console.
#[wasm_bindgen]
pub struct TorqueRun {
    recording: Recording<ShownFiles>,
    builds: Builds,
}

#[wasm_bindgen]
impl TorqueRun {
    /// Runs an open script. Throws if it does not compile.
    #[wasm_bindgen(constructor)]
    pub fn new(opened: &OpenMod, path: &str) -> Result<Self, JsError> {
        Self::record(opened, path, None).map_err(failure)
    }

    /// Runs the script again after an edit, with what was typed while no call was paused.
    pub fn edited(&self, opened: &OpenMod, path: &str) -> Result<Self, JsError> {
        Self::record(opened, path, Some(self)).map_err(failure)
    }

    /// The length of a tick.
    #[wasm_bindgen(js_name = tickMilliseconds)]
    pub fn tick_milliseconds() -> u32 {
        TICK_MILLISECONDS as u32
    }

    /// Whether a console entry needs further lines.
    #[wasm_bindgen(js_name = isUnfinished)]
    pub fn is_unfinished(entry: &str) -> bool {
        is_unfinished(entry.as_bytes())
    }

    /// The milliseconds of an entry that is `:wait`. Throws for any other command.
    #[wasm_bindgen(js_name = waitOf)]
    pub fn wait_of(entry: &str) -> Result<Option<f64>, JsError> {
        let entry = Entry::parse(entry).map_err(|error| failure([error]))?;
        Ok(if let Entry::Wait(milliseconds) = entry { Some(milliseconds as f64) } else { None })
    }

    /// Runs code at a point, and gives the point at which it is done.
    pub fn enter(&mut self, point: usize, entry: &str) -> Result<usize, JsError> {
        Ok(self.recording.enter(point, Entry::parse(entry).map_err(|error| failure([error]))?).end)
    }

    /// Records on, to some time after a tick.
    pub fn reach(&mut self, tick: f64) {
        if tick >= self.recording.ticks().into() {
            self.recording.record((tick as u32).saturating_add(USUAL_TICKS).min(MAX_TICKS));
        }
    }

    /// The name of each source that `exec` has run, sorted.
    #[wasm_bindgen(js_name = loadedFiles)]
    pub fn loaded_files(&self) -> Vec<String> {
        let sources = self.recording.files().sources.values().flatten();
        let names: BTreeSet<_> = sources.map(|source| source.name().to_owned()).collect();
        names.into_iter().collect()
    }

    /// The site of each point.
    pub fn sites(&self) -> Vec<u32> {
        self.recording.tape().sites.clone()
    }

    /// The first point of each tick, and then the number of points.
    #[wasm_bindgen(js_name = tickStarts)]
    pub fn tick_starts(&self) -> Vec<u32> {
        self.recording.tape().tick_starts.clone()
    }

    /// The site of a line that has run.
    #[wasm_bindgen(js_name = siteOf)]
    pub fn site_of(&self, file: &str, line: u32) -> Option<u32> {
        self.recording.tape().site_of(file, line)
    }

    /// The statement that is about to run.
    #[wasm_bindgen(js_name = placeAt)]
    pub fn place_at(&self, point: usize) -> Result<Option<Ts<TorquePlace>>, JsError> {
        let place = self.recording.tape().place_at(point);
        Ok(place
            .map(|(file, line)| TorquePlace { file: file.into(), line }.into_ts())
            .transpose()?)
    }

    /// Where a step leads.
    pub fn step(&self, point: usize, step: Ts<TorqueStep>) -> Result<usize, JsError> {
        let step = match step.to_rust()? {
            TorqueStep::Into => Step::Into,
            TorqueStep::Over => Step::Over,
            TorqueStep::Out => Step::Out,
            TorqueStep::Back => Step::Back,
        };
        Ok(self.recording.tape().step(point, step))
    }

    /// How many items the console has at a point.
    #[wasm_bindgen(js_name = lineCount)]
    pub fn line_count(&self, point: usize) -> usize {
        self.recording.tape().lines.partition_point(|line| line.point <= point)
    }

    /// Some items of the console.
    pub fn lines(&self, from: usize, to: usize) -> List<TorqueLine> {
        list(self.recording.tape().lines.iter().take(to).skip(from).map(TorqueLine::of))
    }

    /// The point of every item of the console that has a kind.
    #[wasm_bindgen(js_name = pointsOf)]
    pub fn points_of(&self, kind: &str) -> Vec<u32> {
        let lines = self.recording.tape().lines.iter();
        lines.filter(|line| kind_of(line) == kind).map(|line| line.point as u32).collect()
    }

    /// The game's time at a point, in milliseconds.
    pub fn time(&mut self, point: usize) -> f64 {
        self.recording.machine_at(point).time() as f64
    }

    /// The steps taken by a rest. Two rests have the same if no script ran between them.
    #[wasm_bindgen(js_name = stepsTaken)]
    pub fn steps_taken(&mut self, point: usize) -> f64 {
        self.recording.machine_at(point).steps() as f64
    }

    /// The call stack, innermost first.
    pub fn calls(&mut self, point: usize) -> List<TorqueCall> {
        list(self.recording.machine_at(point).call_stack().take(MAX_CALLS).map(|call| TorqueCall {
            function: call.function,
            place: TorquePlace { file: call.file, line: call.line },
            is_shown: call.is_shown,
        }))
    }

    /// The locals that an item of the call stack sees.
    pub fn locals(&mut self, point: usize, call: usize) -> List<TorqueRow> {
        list(rows::variables(self.recording.machine_at(point).locals(call), ""))
    }

    /// The globals whose names hold a text.
    pub fn globals(&mut self, point: usize, wanted: &str) -> List<TorqueRow> {
        list(rows::globals(self.recording.machine_at(point), wanted))
    }

    /// The tree of objects, or those whose name, class or id holds a text. `toggled` has the keys
    /// of the rows that the user has opened or closed.
    pub fn objects(&mut self, point: usize, wanted: &str, toggled: Vec<String>) -> List<TorqueRow> {
        list(rows::objects(self.recording.machine_at(point), wanted, &toggled))
    }

    /// The scheduled events whose names hold a text.
    pub fn events(&mut self, point: usize, wanted: &str) -> List<TorqueRow> {
        list(rows::events(self.recording.machine_at(point), wanted))
    }
}

impl TorqueRun {
    fn record(
        opened: &OpenMod,
        path: &str,
        earlier: Option<&Self>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let (job, form) = opened.script(path).map_err(|error| vec![error])?;
        let options = Options { limits: LIMITS, ..Options::default() };
        let session = Session::new(&job, form, None, options, Transcript::default());
        let Session { machine, host } = session.map_err(|error| vec![error])?;
        let builds = earlier.map_or_else(Builds::default, |earlier| earlier.builds.clone());
        let decompiled = earlier.map(|earlier| earlier.recording.files().decompiled.clone());
        let files = ShownFiles {
            sandbox: host,
            project: opened.shared_project(),
            decompiled: decompiled.unwrap_or_default(),
            sources: HashMap::new(),
        };
        let mut recording =
            Recording::new(script(&job, form)?, machine.options(), files, builds.clone())?;
        let mut ticks = USUAL_TICKS;
        if let Some(earlier) = earlier {
            recording.repeat_inputs(&earlier.recording);
            ticks = ticks.max(earlier.recording.ticks());
        }
        recording.record(ticks);
        Ok(Self { recording, builds })
    }
}

impl TorqueLine {
    fn of(line: &Line) -> Self {
        let place =
            line.place.clone().filter(|(file, _)| ![INPUT_NAME, EVAL_NAME].contains(&&**file));
        Self {
            point: line.point,
            kind: kind_of(line),
            text: line.text.to_string(),
            place: place.map(|(file, line)| TorquePlace { file, line }),
        }
    }
}

fn kind_of(line: &Line) -> &'static str {
    match line.kind {
        LineKind::Typed => "typed",
        LineKind::Printed(Stream::Output) => "output",
        LineKind::Printed(Stream::Trace) => "trace",
        LineKind::Printed(Stream::Error) | LineKind::Report(Severity::Error) => "error",
        LineKind::Printed(Stream::Warning) | LineKind::Report(_) => "warning",
    }
}
