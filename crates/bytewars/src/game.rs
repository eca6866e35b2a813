//! A match: the world, and a machine for each ship.

use std::fmt::{self, Write};
use std::sync::Arc;

use opsmith_bwl::Program;
use opsmith_bwl::vm::Machine;
use opsmith_bwl::vocabulary::Reserved;

use crate::cockpit::{self, Cockpit};
use crate::event::{Event, EventKind};
use crate::level::Level;
use crate::random::Xorshift;
use crate::world::{Verdict, World};

/// One match, at some instant. In each tick the machines run in turn, and then the world moves.
#[derive(Clone, Debug)]
pub struct Match {
    world: World,
    pilots: Vec<Pilot>,
    /// The ship whose machine runs next.
    turn: usize,
    seed: u64,
}

#[derive(Clone, Debug)]
struct Pilot {
    machine: Machine,
    /// For `random`. It is apart from the world's, so that calling it does not move the enemies.
    random: Xorshift,
    has_reported_fault: bool,
}

/// What [`Match::step`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MatchStep {
    /// The ship whose machine had the turn.
    pub ship: usize,
    /// The address of the instruction that ran; `None` if the machine rested.
    pub executed: Option<usize>,
    /// Whether the world then moved on by a tick.
    pub ends_tick: bool,
}

impl Match {
    /// One program against a level.
    pub fn solo(program: Arc<Program>, level: &'static Level, seed: u64) -> Self {
        Self::new([program], Some(level), seed)
    }

    /// Two programs against each other. The first flies the ship at the bottom.
    pub fn duel(first: Arc<Program>, second: Arc<Program>, seed: u64) -> Self {
        Self::new([first, second], None, seed)
    }

    fn new(
        programs: impl IntoIterator<Item = Arc<Program>>,
        level: Option<&'static Level>,
        seed: u64,
    ) -> Self {
        let pilots = programs.into_iter().zip(1..).map(|(program, stream)| Pilot {
            machine: Machine::new(program),
            random: Xorshift::new(seed, stream),
            has_reported_fault: false,
        });
        Self { world: World::new(level, seed), pilots: pilots.collect(), turn: 0, seed }
    }

    /// Runs one instruction, or one tick of a machine's rest. `None` once the match is over.
    pub fn step(&mut self) -> Option<MatchStep> {
        if self.world.verdict.is_some() {
            return None;
        }
        let ship = self.turn;
        let Pilot { machine, random, .. } = &mut self.pilots[ship];
        let step = machine.step(&mut Cockpit::new(&mut self.world, ship, random));
        self.turn += usize::from(step.ends_tick);
        let ends_tick = self.turn == self.pilots.len();
        if ends_tick {
            self.end_tick();
        }
        Some(MatchStep { ship, executed: step.executed, ends_tick })
    }

    /// Runs to the end of the present tick. Once the match is over it does nothing.
    pub fn tick(&mut self) {
        if self.world.verdict.is_some() {
            return;
        }
        for ship in self.turn..self.pilots.len() {
            let Pilot { machine, random, .. } = &mut self.pilots[ship];
            machine.tick(&mut Cockpit::new(&mut self.world, ship, random));
        }
        self.end_tick();
    }

    /// Runs to the end of the match, which the time limit ensures.
    pub fn finish(&mut self) -> Verdict {
        loop {
            match self.world.verdict {
                Some(verdict) => return verdict,
                None => self.tick(),
            }
        }
    }

    fn end_tick(&mut self) {
        self.turn = 0;
        self.world.events.clear();
        for (ship, pilot) in self.pilots.iter_mut().enumerate() {
            if let Some(fault) = pilot.machine.fault().filter(|_| !pilot.has_reported_fault) {
                pilot.has_reported_fault = true;
                let (kind, position) = (EventKind::Error(fault), self.world.ships[ship].position);
                self.world.events.push(Event { kind, ship: Some(ship), position });
            }
        }
        self.world.advance();
    }

    /// The field, the last tick's events and the verdict.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The machine of one of [`World::ships`].
    pub fn machine(&self, ship: usize) -> &Machine {
        &self.pilots[ship].machine
    }

    /// The value that a ship's program would read from a reserved variable.
    pub fn reserved(&self, ship: usize, variable: Reserved) -> f64 {
        cockpit::reserved(&self.world, ship, variable)
    }

    /// The ship whose machine runs next.
    pub fn turn(&self) -> usize {
        self.turn
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// A hash of the whole state, the same on every platform for one release.
    pub fn digest(&self) -> u64 {
        // The derived `Debug` leaves no field out, prints each float exactly, and hides the only
        // things that differ between platforms: the width of `usize` and the bits of a NaN.
        let mut hash = Fnv(0xCBF2_9CE4_8422_2325);
        write!(hash, "{self:?}").expect("hashing cannot fail");
        hash.0
    }
}

/// FNV-1a.
struct Fnv(u64);

impl Write for Fnv {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
        self.0 = text.bytes().fold(self.0, mix);
        Ok(())
    }
}
