//! A match played once to its end, and then shown at any moment.

use std::sync::Arc;

use opsmith_base::SourceFile;
use opsmith_bwl::{Options, compile};
use opsmith_bytewars::replay::{Opponent, Player, Replay};
use opsmith_bytewars::{Event, EventKind, Level, Match};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::snapshot::Snapshot;
use crate::{List, list};

/// A seek starts from the copy of the match before it, so it runs fewer ticks than this.
const CHECKPOINT_TICKS: usize = 32;

/// What happened, for sound, effects and the timeline.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GameEvent {
    /// The first tick at which it shows.
    tick: u32,
    #[tsify(type = r#""shot" | "enemy-shot" | "enemy-hit" | "kill" | "ship-hit" | "shield-up"
        | "blocked" | "repaired" | "error" | "wave" | "victory" | "defeat" | "draw""#)]
    kind: &'static str,
    x: f32,
    y: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    ship: Option<usize>,
    /// The kind of enemy that a kill destroyed.
    #[serde(skip_serializing_if = "Option::is_none")]
    enemy: Option<&'static str>,
    /// The points for a kill, or the health that a hit took.
    amount: u32,
}

/// A whole match: the first ship's instructions, the events, and copies of the state to seek from.
#[wasm_bindgen]
pub struct Recording {
    replay: Replay,
    checkpoints: Vec<Match>,
    addresses: Vec<u32>,
    tick_starts: Vec<u32>,
    events: Vec<(u32, Event)>,
}

#[wasm_bindgen]
impl Recording {
    /// Plays `source` on a level, or against `rival` if there is one.
    #[wasm_bindgen(constructor)]
    pub fn new(
        source: String,
        optimize: bool,
        level: u32,
        seed: u64,
        rival: Option<String>,
    ) -> Result<Self, JsError> {
        let opponent = match (rival, Level::numbered(level)) {
            (Some(rival), _) => Opponent::Rival(player(rival, Options::default())?),
            (None, Some(level)) => Opponent::Level(level),
            (None, None) => return Err(JsError::new(&format!("there is no level {level}"))),
        };
        Ok(Self::of(Replay { player: player(source, Options { optimize })?, opponent, seed }))
    }

    /// The address of every instruction run, in order.
    pub fn addresses(&self) -> Vec<u32> {
        self.addresses.clone()
    }

    /// Where each tick starts in [`Self::addresses`], and then their total.
    #[wasm_bindgen(js_name = tickStarts)]
    pub fn tick_starts(&self) -> Vec<u32> {
        self.tick_starts.clone()
    }

    /// All that happened, in order.
    pub fn events(&self) -> List<GameEvent> {
        list(self.events.iter().map(|&(tick, Event { kind, ship, position })| {
            let (enemy, amount) = match kind {
                EventKind::Kill(enemy) => (Some(enemy.info().id), enemy.info().points),
                EventKind::ShipHit(damage) => (None, damage),
                _ => (None, 0),
            };
            GameEvent { tick, kind: kind.name(), x: position.x, y: position.y, ship, enemy, amount }
        }))
    }

    /// The field and the machine after `tick` ticks and `step` more instructions.
    pub fn snapshot(
        &self,
        tick: usize,
        step: usize,
        language: &str,
    ) -> Result<Ts<Snapshot>, JsError> {
        Ok(Snapshot::of(&self.seek(tick, step), super::locale(language)).into_ts()?)
    }

    /// A hash of the whole state at a moment.
    pub fn digest(&self, tick: usize, step: usize) -> u64 {
        self.seek(tick, step).digest()
    }

    /// The `.bwr` file.
    #[wasm_bindgen(js_name = replayFile)]
    pub fn replay_file(&self, name: String, rival_name: String) -> String {
        let mut replay = self.replay.clone();
        replay.player.name = name;
        if let Opponent::Rival(rival) = &mut replay.opponent {
            rival.name = rival_name;
        }
        replay.write()
    }
}

impl Recording {
    fn of(replay: Replay) -> Self {
        let mut game = replay.start();
        let mut checkpoints = vec![game.clone()];
        let (mut addresses, mut tick_starts, mut events) = (Vec::new(), vec![0], Vec::new());
        while let Some(step) = game.step() {
            if let (0, Some(address)) = (step.ship, step.executed) {
                addresses.push(address as u32);
            }
            if step.ends_tick {
                let world = game.world();
                tick_starts.push(addresses.len() as u32);
                events.extend(world.events.iter().map(|&event| (world.tick, event)));
                if (world.tick as usize).is_multiple_of(CHECKPOINT_TICKS) {
                    checkpoints.push(game.clone());
                }
            }
        }
        Self { replay, checkpoints, addresses, tick_starts, events }
    }

    fn seek(&self, tick: usize, step: usize) -> Match {
        let tick = tick.min(self.tick_starts.len() - 1);
        let mut game = self.checkpoints[tick / CHECKPOINT_TICKS].clone();
        for _ in 0..tick % CHECKPOINT_TICKS {
            game.tick();
        }
        for _ in 0..step {
            game.step();
        }
        game
    }
}

fn player(source: String, options: Options) -> Result<Player, JsError> {
    let program =
        compile(&SourceFile::new("program.bwl", source.as_str()), options).into_result()?;
    Ok(Player { name: String::new(), program: Arc::new(program), source: Some(source) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seek_gives_the_state_that_playing_straight_there_gives() {
        let source = "WHILE TRUE { SET turn random(3) IF turn { MOVE LEFT } SHOOT WAIT turn }";
        for rival in [None, Some(source.to_owned())] {
            let recording = Recording::new(source.to_owned(), false, 2, 7, rival).unwrap();
            let mut game = recording.replay.start();
            for tick in 0..3 * CHECKPOINT_TICKS {
                assert_eq!(recording.digest(tick, 0), game.digest(), "tick {tick}");
                game.step();
                assert_eq!(recording.digest(tick, 1), game.digest(), "tick {tick}");
                if game.world().tick as usize == tick {
                    game.tick();
                }
            }
        }
    }
}
