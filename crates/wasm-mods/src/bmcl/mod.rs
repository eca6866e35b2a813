//! BMCL in its room. Step 0 of each tick is a rest, at which no script runs; its statements follow.

mod graph;
mod scene;

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use opsmith::base::Diagnostic;
use opsmith::bmcl::compile::graph::Graph;
use opsmith::bmcl::program::Program;
use opsmith::bmcl::room::map::Point;
use opsmith::bmcl::room::{Fact, Intervention, Order, Recording, Room, Setup, Watcher, World};
use opsmith::bmcl::situation::Response;
use opsmith::bmcl::vm::Happening;
use opsmith::languages::bmcl::{Bmcl, recipients};
use opsmith::torque_vm::debug::REST;
use opsmith_wasm_common::{List, list};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use self::graph::BmclGraph;
use self::scene::{BmclInstance, BmclMap, BmclScene};
use crate::{OpenMod, failure};

/// Three rounds of the player's route. A game lasts this long after the user's last input.
const USUAL_TICKS: usize = 600;
/// A crowded room gets a shorter game: this many ticks, shared among its instances.
const MAX_INSTANCE_TICKS: usize = 200_000;

/// What the user does at the end of a tick.
#[derive(Deserialize, Tsify)]
pub struct BmclInput {
    tick: usize,
    action: BmclAction,
}

/// An event goes by `OBJECT.EVENT`, which outlasts an edit.
#[derive(Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum BmclAction {
    Walk { x: i32, y: i32 },
    Stand { x: i32, y: i32 },
    Patrol,
    Shoot { on: bool },
    Raise { event: String },
}

/// An item of the log.
#[derive(Serialize, Tsify)]
pub struct BmclRecord {
    tick: u32,
    instance: String,
    #[tsify(type = r#""event" | "ignored" | "state" | "call" | "death""#)]
    kind: &'static str,
    text: String,
}

/// Why a game ended early.
#[derive(Serialize, Tsify)]
pub struct BmclFailure {
    message: String,
    line: Option<u32>,
}

/// A whole game.
#[wasm_bindgen]
pub struct BmclRun {
    /// The room before `init`, for its program and the names of its instances.
    empty: World,
    /// By object.
    graphs: Rc<[OnceCell<Graph>]>,
    recording: Recording,
}

#[wasm_bindgen]
impl BmclRun {
    /// Plays an open script. Throws if it does not compile.
    #[wasm_bindgen(constructor)]
    pub fn new(opened: &OpenMod, path: &str, inputs: Vec<Ts<BmclInput>>) -> Result<Self, JsError> {
        let (job, _) = opened.script(path).map_err(|error| failure([error]))?;
        let program = Bmcl.program(&job).into_result().map_err(failure)?;
        let graphs = program.objects.iter().map(|_| OnceCell::new()).collect();
        Self::play(World::new(Arc::new(program), Setup::default()), graphs, inputs)
    }

    /// Plays the same script with other inputs.
    #[wasm_bindgen(js_name = withInputs)]
    pub fn with_inputs(&self, inputs: Vec<Ts<BmclInput>>) -> Result<Self, JsError> {
        Self::play(self.empty.clone(), Rc::clone(&self.graphs), inputs)
    }

    /// The walls of the room.
    pub fn map() -> Result<Ts<BmclMap>, JsError> {
        Ok(BmclMap::new().into_ts()?)
    }

    /// The name of each instance.
    pub fn names(&self) -> Vec<String> {
        self.empty.things.iter().map(|thing| thing.name.clone()).collect()
    }

    /// The line of every step.
    pub fn sites(&self) -> Vec<u32> {
        let (tape, source) = (&self.recording.tape, &self.program().source);
        let ticks = tape.tick_starts.windows(2).flat_map(|bounds| {
            let statements = &tape.statements[bounds[0] as usize..bounds[1] as usize];
            std::iter::once(REST).chain(statements.iter().map(|&offset| source.line(offset)))
        });
        ticks.collect()
    }

    /// The first step of each tick, and then the number of steps.
    #[wasm_bindgen(js_name = tickStarts)]
    pub fn tick_starts(&self) -> Vec<u32> {
        (0..).zip(&self.recording.tape.tick_starts).map(|(rests, start)| start + rests).collect()
    }

    /// Each tick in which the log has an item of a kind.
    #[wasm_bindgen(js_name = ticksOf)]
    pub fn ticks_of(&self, kind: &str) -> Vec<u32> {
        let records = self.recording.tape.records.iter();
        let records = records.filter(|record| kind_of(&record.fact) == kind);
        let mut ticks: Vec<_> = records.map(|record| record.tick as u32).collect();
        ticks.dedup();
        ticks
    }

    /// Some items of the log.
    pub fn records(&self, from: usize, to: usize) -> List<BmclRecord> {
        list(self.recording.tape.records.iter().take(to).skip(from).map(|record| BmclRecord {
            tick: record.tick as u32,
            instance: self.empty.things[record.instance].name.clone(),
            kind: kind_of(&record.fact),
            text: record.describe(&self.empty).trim_start().to_owned(),
        }))
    }

    /// Why the game ended early, if it did.
    pub fn failure(&self) -> Result<Option<Ts<BmclFailure>>, JsError> {
        let describe = |error: &Diagnostic| BmclFailure {
            message: error.message.clone(),
            line: error.labels.first().map(|label| label.position().line),
        };
        Ok(self.recording.tape.failure.as_ref().map(|it| describe(it).into_ts()).transpose()?)
    }

    /// The state graph of an instance.
    pub fn graph(&self, instance: usize) -> Result<Option<Ts<BmclGraph>>, JsError> {
        Ok(self.graph_of(instance).map(|graph| BmclGraph::of(graph).into_ts()).transpose()?)
    }

    /// The room at a step of a tick.
    pub fn scene(&self, tick: usize, step: usize) -> Result<Ts<BmclScene>, JsError> {
        let (room, records) = self.room_at(tick, step);
        Ok(BmclScene::of(&room, records).into_ts()?)
    }

    /// The state and variables of an instance at a step of a tick.
    pub fn instance(
        &self,
        tick: usize,
        step: usize,
        instance: usize,
    ) -> Result<Option<Ts<BmclInstance>>, JsError> {
        let Some(graph) = self.graph_of(instance) else { return Ok(None) };
        Ok(Some(BmclInstance::of(&self.room_at(tick, step).0, instance, graph).into_ts()?))
    }
}

impl BmclRun {
    fn play(
        empty: World,
        graphs: Rc<[OnceCell<Graph>]>,
        inputs: Vec<Ts<BmclInput>>,
    ) -> Result<Self, JsError> {
        let mut interventions = Vec::new();
        for input in inputs {
            let BmclInput { tick, action } = input.to_rust()?;
            interventions.extend(action.interventions(&empty).into_iter().map(|made| (tick, made)));
        }
        let last_input = interventions.iter().map(|&(tick, _)| tick).max().unwrap_or(0);
        let most_ticks = MAX_INSTANCE_TICKS / empty.things.len().max(1);
        let ticks = last_input.saturating_add(USUAL_TICKS).min(most_ticks);
        let program = Arc::clone(&empty.program);
        let recording = Recording::new(program, Setup::default(), interventions, ticks);
        Ok(Self { empty, graphs, recording })
    }

    fn program(&self) -> &Program {
        &self.empty.program
    }

    fn graph_of(&self, instance: usize) -> Option<&Graph> {
        let (program, object) = (self.program(), self.empty.things.get(instance)?.object);
        Some(self.graphs[object].get_or_init(|| Graph::new(program, &program.objects[object])))
    }

    fn room_at(&self, tick: usize, step: usize) -> (Room<Watcher>, usize) {
        self.recording.room_at(tick, step.checked_sub(1))
    }
}

impl BmclAction {
    /// An event whose object has been edited away goes to nobody.
    fn interventions(self, world: &World) -> Vec<Intervention> {
        let order = match self {
            Self::Walk { x, y } => Order::WalkTo(Point { x, y }),
            Self::Stand { x, y } => Order::StandAt(Point { x, y }),
            Self::Patrol => Order::Patrol,
            Self::Shoot { on } => Order::Shoot(on),
            Self::Raise { event } => {
                let (event, instances) = recipients(&event, world).unwrap_or_default();
                return instances.into_iter().map(|to| Intervention::Raise(to, event)).collect();
            }
        };
        vec![Intervention::Order(order)]
    }
}

fn kind_of(fact: &Fact) -> &'static str {
    match fact {
        Fact::Script(Happening::Event(_, Response::Ignore)) => "ignored",
        Fact::Script(Happening::Event(..)) => "event",
        Fact::Script(Happening::Enters(..) | Happening::Ends(_)) => "state",
        Fact::Script(_) | Fact::Call { .. } => "call",
        Fact::Dies => "death",
    }
}
