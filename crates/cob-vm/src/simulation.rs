//! A unit in the stand-in game.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use opsmith_cob::Target;

use crate::plan::Occasion;
use crate::ports::ACTIVATION;
use crate::{Answer, CallIn, Cue, Host, Look, Plan, Program, Skeleton, Unit, World};

/// `Activate` and `Deactivate` can fire each other; past this many rounds the rest wait a tick.
const MAX_REACTIONS: usize = 8;

/// A unit, the world around it, and the plan that the world follows.
#[derive(Clone, Debug)]
pub struct Simulation {
    /// The unit, for its statics, pieces, faults, trace and profile.
    pub unit: Unit,
    /// The world, for its ports.
    pub world: World,
    plan: Arc<Plan>,
    upcoming: BinaryHeap<Reverse<Occasion>>,
    /// The aiming functions that have yet to answer, with what follows if they have aimed.
    shots: Vec<(u32, Vec<Cue>)>,
    last_answers: Vec<Option<Answer>>,
    killer: Option<u32>,
    is_gone: bool,
    seed: u64,
}

impl Simulation {
    /// A unit at tick 0 with no plan. Not even `Create` has been called.
    pub fn new(program: &Arc<Program>, seed: u64) -> Self {
        Self::with_plan(program, seed, Arc::default())
    }

    /// A unit at tick 0. The plan's cues are followed from the first [`Self::run_until`].
    pub fn with_plan(program: &Arc<Program>, seed: u64, plan: Arc<Plan>) -> Self {
        let entries = plan.entries.iter().enumerate();
        Self {
            unit: Unit::new(program, seed),
            world: World::new(program.target()),
            upcoming: entries
                .map(|(index, entry)| Reverse(plan.occasion(index, entry.tick)))
                .collect(),
            plan,
            shots: Vec::new(),
            last_answers: vec![None; program.functions().len()],
            killer: None,
            is_gone: false,
            seed,
        }
    }

    /// Gives the unit a model, before `Create`. `PIECE_XZ` and `PIECE_Y` then follow its pieces.
    pub fn set_skeleton(&mut self, skeleton: Arc<Skeleton>) {
        for (piece, looks) in self.unit.state.looks.iter_mut().enumerate() {
            looks[Look::Shown as usize] &= !skeleton.starts_hidden(piece);
        }
        self.world.skeleton = Some(skeleton);
    }

    /// Where the origin of a script's piece is in the model's space, if there is a model with it.
    /// It is rounded to a thousandth, so that a test can expect a value.
    pub fn piece_origin(&self, piece: usize) -> Option<[f64; 3]> {
        let skeleton = self.world.skeleton.as_ref()?;
        let place = skeleton.place_from(skeleton.bone_of(piece)?, |it| self.unit.piece(it));
        // Adding 0 drops the sign of a negative zero.
        Some(place.translation.map(|part| (f64::from(part) * 1000.0).round() / 1000.0 + 0.0))
    }

    /// Calls a function by name now. Tells whether the script has it.
    pub fn call(&mut self, name: &str, arguments: &[i32]) -> bool {
        let call_in = self.unit.program().call_in(name);
        call_in.map(|call_in| self.follow(&Cue::Call(call_in, arguments.to_vec()))).is_some()
    }

    /// Follows a cue now.
    pub fn follow(&mut self, cue: &Cue) {
        self.perform(cue);
        self.react();
    }

    /// How the latest call-in of a function to have ended did so.
    pub fn answer(&self, name: &str) -> Option<Answer> {
        self.last_answers[self.unit.program().call_in(name)?.function as usize]
    }

    /// Whether the unit has been killed, or has met a fatal fault.
    pub fn is_over(&self) -> bool {
        self.is_gone || self.unit.is_halted()
    }

    /// Runs up to the end of a tick, unless it is all over before then.
    pub fn run_until(&mut self, tick: u32) {
        let (plan, tick) = (Arc::clone(&self.plan), tick.min(Unit::LAST_TICK));
        while !self.is_over() {
            let now = self.unit.now();
            let next = self.upcoming.peek().filter(|Reverse(next)| next.tick <= tick);
            let next_cue = next.map_or(u32::MAX, |Reverse(next)| next.after);
            if next_cue <= now {
                self.follow_next(&plan);
            } else if now < tick {
                self.run_threads(next_cue.min(tick));
            } else {
                break;
            }
        }
    }

    fn follow_next(&mut self, plan: &Plan) {
        let Some(Reverse(occasion)) = self.upcoming.pop() else { return };
        let entry = &plan.entries[occasion.entry];
        if let Some(next) = entry.period.and_then(|period| occasion.tick.checked_add(period)) {
            self.upcoming.push(Reverse(plan.occasion(occasion.entry, next)));
        }
        self.follow(&entry.cue);
    }

    /// Runs ticks up to `limit`, or until the world has something to react to.
    fn run_threads(&mut self, limit: u32) {
        loop {
            self.world.tick = self.unit.next_due().map_or(limit, |due| due.min(limit));
            self.unit.advance(limit, &mut self.world);
            let has_news = self.world.is_switched || !self.world.answers.is_empty();
            if has_news || self.unit.now() >= limit || self.unit.is_halted() {
                return self.react();
            }
        }
    }

    fn perform(&mut self, cue: &Cue) {
        match cue {
            Cue::Call(call_in, arguments) => self.start(*call_in, arguments),
            Cue::Port(port, value) => self.world.set_port(*port, *value),
            Cue::Switch(is_on) => self.world.set(ACTIVATION, (*is_on).into()),
            Cue::Aim(call_in, arguments, shot) => {
                self.shots.retain(|(function, _)| *function != call_in.function);
                self.shots.push((call_in.function, shot.clone()));
                self.start(*call_in, arguments);
            }
            Cue::Kill(call_in) => {
                let severity = fastrand::Rng::with_seed(self.seed).i32(1..=100);
                self.perform(&Cue::KillWith(*call_in, vec![severity]));
            }
            Cue::KillWith(call_in, arguments) => {
                self.killer = Some(call_in.function);
                self.start(*call_in, arguments);
                self.is_gone = call_in.is_query;
            }
        }
    }

    fn start(&mut self, call_in: CallIn, arguments: &[i32]) {
        self.unit.call(call_in, arguments, &mut self.world);
    }

    /// Does what the game does when a script switches its unit, or a call-in answers.
    fn react(&mut self) {
        for _ in 0..MAX_REACTIONS {
            if std::mem::take(&mut self.world.is_switched) {
                let name = if self.world.port(ACTIVATION) == 0 { "Deactivate" } else { "Activate" };
                self.unit.program().call_in(name).inspect(|&call_in| self.start(call_in, &[]));
            }
            let mut heard = 0;
            while let Some(&answer) = self.world.answers.get(heard) {
                self.hear(answer);
                heard += 1;
            }
            self.world.answers.clear();
            if !self.world.is_switched {
                return;
            }
        }
    }

    fn hear(&mut self, answer: Answer) {
        self.last_answers[answer.function as usize] = Some(answer);
        self.is_gone |= self.killer == Some(answer.function);
        let has_aimed = answer.returned.is_some_and(|value| match self.unit.program().target() {
            Target::Ta => value != 0,
            Target::Tak => true,
            Target::Recoil => value == 1,
        });
        let waiting = self.shots.iter().position(|(function, _)| *function == answer.function);
        if let Some(index) = waiting.filter(|_| has_aimed) {
            self.shots.swap_remove(index).1.iter().for_each(|cue| self.perform(cue));
        }
    }
}
