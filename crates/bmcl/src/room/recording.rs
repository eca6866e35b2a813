//! A game that is played once, and then shown at any statement.

use std::sync::Arc;

use opsmith_base::Diagnostic;

use super::{Order, Record, Room, Setup, Watcher};
use crate::interface::EventId;
use crate::program::Program;
use crate::vm::Script;

/// A seek starts from a copy of the room, and plays fewer ticks than this.
const CHECKPOINT_TICKS: usize = 64;
/// The log ends after this many records.
const MAX_RECORDS: usize = 200_000;

/// What a user does to a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intervention {
    /// Steers the player.
    Order(Order),
    /// Raises an event on an instance.
    Raise(usize, EventId),
}

/// What happened in a whole game.
#[derive(Clone, Debug, Default)]
pub struct Tape {
    /// The source offset of every statement run, in order.
    pub statements: Vec<u32>,
    /// The index in `statements` at which each tick starts, and then their number.
    pub tick_starts: Vec<u32>,
    /// The log.
    pub records: Vec<Record>,
    /// The error that ended the game early.
    pub failure: Option<Diagnostic>,
}

/// A whole game. Tick 0 raises `init`.
#[derive(Clone, Debug)]
pub struct Recording {
    /// What happened.
    pub tape: Tape,
    /// Each with the tick that it follows, in order of that.
    interventions: Vec<(usize, Intervention)>,
    /// The room before every [`CHECKPOINT_TICKS`]th tick, and how many records precede it.
    checkpoints: Vec<(Room<Watcher>, usize)>,
}

impl Recording {
    /// Plays some ticks, with each intervention made at the end of its tick.
    pub fn new(
        program: Arc<Program>,
        setup: Setup,
        mut interventions: Vec<(usize, Intervention)>,
        ticks: usize,
    ) -> Self {
        interventions.sort_by_key(|&(tick, _)| tick);
        let watcher = Watcher::new(Script::new(Arc::clone(&program)));
        let mut room = Room::new(program, watcher, Setup { traces: true, ..setup });
        let (mut tape, mut checkpoints) = (Tape::default(), Vec::new());
        tape.tick_starts.push(0);
        for tick in 0..ticks.max(1) {
            if tick % CHECKPOINT_TICKS == 0 {
                checkpoints.push((room.clone(), tape.records.len()));
            }
            tape.failure = play(&mut room, tick, &interventions).err();
            tape.statements.append(&mut room.brain.statements);
            tape.tick_starts.push(tape.statements.len() as u32);
            let records = room.world.trace.iter_mut().flat_map(|trace| trace.drain(..));
            tape.records.extend(records.take(MAX_RECORDS - tape.records.len()));
            if tape.failure.is_some() {
                break;
            }
        }
        Self { tape, interventions, checkpoints }
    }

    /// The room after some whole ticks, and how many records it has made. With a `statement`, it
    /// plays on until that one of the next tick, counted from 0, is about to run.
    pub fn room_at(&self, ticks: usize, statement: Option<usize>) -> (Room<Watcher>, usize) {
        let length = self.tape.tick_starts.len() - 1;
        let ticks = ticks.min(length);
        let nearest = (ticks / CHECKPOINT_TICKS).min(self.checkpoints.len() - 1);
        let (mut room, earlier_records) = self.checkpoints[nearest].clone();
        // The only errors are the tape's own, which ends it, and the stop.
        for tick in nearest * CHECKPOINT_TICKS..ticks {
            _ = play(&mut room, tick, &self.interventions);
            room.brain.statements.clear();
        }
        if statement.is_some() && ticks < length {
            room.brain.stop_at = statement;
            _ = play(&mut room, ticks, &self.interventions);
        }
        let records = earlier_records + room.world.trace.take().map_or(0, |trace| trace.len());
        (room, records.min(self.tape.records.len()))
    }
}

fn play(
    room: &mut Room<Watcher>,
    tick: usize,
    interventions: &[(usize, Intervention)],
) -> Result<(), Diagnostic> {
    if tick == 0 { room.start() } else { room.tick() }?;
    let from_now = &interventions[interventions.partition_point(|&(when, _)| when < tick)..];
    for &(_, intervention) in from_now.iter().take_while(|&&(when, _)| when == tick) {
        match intervention {
            Intervention::Order(order) => {
                let is_door_open = room.world.is_door_open();
                room.world.player.obey(order, is_door_open);
            }
            Intervention::Raise(instance, event) => room.raise(instance, event)?,
        }
    }
    Ok(())
}
