//! Records what a brain is asked and what it does, so that another can be held to the same.

use std::sync::Arc;

use opsmith_base::Diagnostic;
use opsmith_bmcl::brain::{Brain, Interpreter};
use opsmith_bmcl::interface::{ENERGY, EventId, INIT, ServiceId};
use opsmith_bmcl::program::Program;
use opsmith_bmcl::room::{Room, Setup};
use opsmith_bmcl::situation::Response;
use opsmith_bmcl::vm::{Happening, Host};

/// One event, and all that came of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Turn {
    pub instance: usize,
    pub event: EventId,
    pub energy_before: i32,
    /// Each call of the game: the routine, its arguments and its answer.
    pub calls: Vec<(ServiceId, Vec<i32>, i32)>,
    pub energy: i32,
    pub variables: Vec<i32>,
}

#[derive(Clone, Debug, Default)]
pub struct Recording {
    /// The object of each instance.
    pub objects: Vec<usize>,
    pub turns: Vec<Turn>,
    /// For each turn, whether the event was ignored outright.
    pub ignored: Vec<bool>,
}

/// A brain that records another.
pub struct Recorder<B> {
    pub inner: B,
    pub recording: Recording,
}

struct Tap<'a> {
    host: &'a mut dyn Host,
    turn: Turn,
    is_ignored: bool,
}

impl Host for Tap<'_> {
    fn call(&mut self, service: ServiceId, arguments: &[i32], fields: &mut [i32]) -> i32 {
        let answer = self.host.call(service, arguments, fields);
        self.turn.calls.push((service, arguments.to_vec(), answer));
        answer
    }

    fn observe(&mut self, happening: Happening) {
        self.is_ignored |=
            matches!(happening, Happening::Event(_, Response::Ignore) | Happening::Entry(_, false));
    }
}

impl<B: Brain> Recorder<B> {
    pub fn new(inner: B) -> Self {
        Self { inner, recording: Recording::default() }
    }
}

impl<B: Brain> Brain for Recorder<B> {
    fn spawn(&mut self, object: usize) {
        self.recording.objects.push(object);
        self.inner.spawn(object);
    }

    fn raise(
        &mut self,
        instance: usize,
        event: EventId,
        host: &mut dyn Host,
    ) -> Result<(), Diagnostic> {
        let turn = Turn {
            instance,
            event,
            energy_before: self.field(instance, ENERGY),
            ..Turn::default()
        };
        let mut tap = Tap { host, turn, is_ignored: false };
        self.inner.raise(instance, event, &mut tap)?;
        let (energy, variables) = (self.field(instance, ENERGY), self.variables(instance));
        self.recording.turns.push(Turn { energy, variables, ..tap.turn });
        self.recording.ignored.push(tap.is_ignored);
        Ok(())
    }

    fn field(&self, instance: usize, field: u32) -> i32 {
        self.inner.field(instance, field)
    }

    fn set_field(&mut self, instance: usize, field: u32, value: i32) {
        self.inner.set_field(instance, field, value);
    }

    fn variables(&self, instance: usize) -> Vec<i32> {
        self.inner.variables(instance)
    }

    fn state(&self, instance: usize) -> String {
        self.inner.state(instance)
    }

    fn work(&self) -> u64 {
        self.inner.work()
    }
}

/// A game whose queries answer by chance, mostly with small numbers.
pub struct Dice(pub fastrand::Rng);

impl Host for Dice {
    fn call(&mut self, _service: ServiceId, _arguments: &[i32], _fields: &mut [i32]) -> i32 {
        if self.0.u8(..4) == 0 { self.0.i32(..) } else { self.0.i32(-2..6) }
    }
}

/// Raises `init` and then random events on two instances of each object.
pub fn random_events(program: &Program, brain: impl Brain, seed: u64, count: usize) -> Recording {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut dice = Dice(random.fork());
    let mut recorder = Recorder::new(brain);
    let instances = 2 * program.objects.len();
    for instance in 0..instances {
        recorder.spawn(instance / 2);
        recorder.raise(instance, INIT, &mut dice).unwrap();
    }
    for _ in 0..count {
        let instance = random.usize(..instances);
        recorder.set_field(instance, ENERGY, random.i32(1..100));
        let event = random.u32(..program.interface.events.len() as u32);
        recorder.raise(instance, event, &mut dice).unwrap();
    }
    recorder.recording
}

/// Plays a room.
pub fn in_room<B: Brain>(
    program: &Arc<Program>,
    brain: B,
    setup: Setup,
    ticks: u64,
) -> Room<Recorder<B>> {
    let mut room = Room::new(Arc::clone(program), Recorder::new(brain), setup);
    room.start().unwrap();
    (0..ticks).for_each(|_| room.tick().unwrap());
    room
}

/// A realistic mix of events: the interpreter in the room, with four instances of each monster.
pub fn realistic(program: &Arc<Program>) -> Recording {
    let brain: Interpreter = super::interpreter(program);
    in_room(program, brain, Setup { monsters: 4, ..Setup::default() }, 1000).brain.recording
}

#[track_caller]
pub fn assert_same_turns(expected: &[Turn], found: &[Turn], what: &str) {
    for (index, (expected, found)) in expected.iter().zip(found).enumerate() {
        assert_eq!(expected, found, "{what}, turn {index}");
    }
    assert_eq!(expected.len(), found.len(), "{what}");
}
