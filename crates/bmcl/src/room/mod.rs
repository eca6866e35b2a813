//! A small deterministic game for scripts to run in: walls, a player who walks a route and shoots,
//! and one instance of each object. It drives any [`Brain`] in the same way.

mod actions;
pub mod map;
mod player;
mod recording;
mod trace;
mod watch;
mod world;

use std::sync::Arc;

use opsmith_base::Diagnostic;

use crate::brain::Brain;
use crate::codes;
use crate::interface::{self, ENERGY, EventId, INIT};
use crate::program::Program;
pub use player::{Order, Player, SIGHT_RANGE};
pub use recording::{Intervention, Recording, Tape};
pub use trace::{Fact, Record};
pub use watch::{Transition, Watcher};
use world::Caller;
pub use world::{Thing, World};

/// The energy that every instance and the player start with.
const FULL_ENERGY: i32 = 100;
/// The most events that scripts may raise in one tick. Beyond it they are feeding on each other.
const MAX_RAISED: usize = 1 << 16;

/// Where the room's own events come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Activity {
    /// From the player and from actions.
    #[default]
    Full,
    /// From actions alone: the player stands still and is not seen.
    Actions,
    /// From nowhere: no action ever ends by itself.
    Nothing,
}

/// How a room is set up.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    /// Decides what `random` gives.
    pub seed: u64,
    /// How many instances each monster has.
    pub monsters: usize,
    /// Where events come from.
    pub activity: Activity,
    /// Whether to keep a record of all that happens.
    pub traces: bool,
}

impl Default for Setup {
    fn default() -> Self {
        Self { seed: 0, monsters: 1, activity: Activity::Full, traces: false }
    }
}

/// The game.
#[derive(Clone, Debug)]
pub struct Room<B> {
    /// What runs the scripts. Its instances are the world's things, in the same order.
    pub brain: B,
    /// All that the game knows.
    pub world: World,
    activity: Activity,
}

impl<B: Brain> Room<B> {
    /// Fills a room. `brain` must have no instances yet; [`Self::start`] raises `init`.
    pub fn new(program: Arc<Program>, mut brain: B, setup: Setup) -> Self {
        let world = World::new(program, setup);
        for (instance, thing) in world.things.iter().enumerate() {
            brain.spawn(thing.object);
            brain.set_field(instance, ENERGY, FULL_ENERGY);
        }
        Self { brain, world, activity: setup.activity }
    }

    /// Raises `init` on every instance, at tick 0.
    pub fn start(&mut self) -> Result<(), Diagnostic> {
        (0..self.world.things.len()).try_for_each(|instance| self.raise(instance, INIT))
    }

    /// Plays the next tick: the events that scripts raised, then the player, then the actions
    /// that were started in earlier ticks.
    pub fn tick(&mut self) -> Result<(), Diagnostic> {
        self.world.tick += 1;
        let newest = self.world.actions_started;
        for (object, event) in std::mem::take(&mut self.world.raised) {
            self.world.instances_of(object).try_for_each(|instance| self.raise(instance, event))?;
        }
        if self.activity == Activity::Full {
            self.play_player()?;
        }
        if self.activity != Activity::Nothing {
            (0..self.world.things.len())
                .try_for_each(|instance| self.play_actions(instance, newest))?;
        }
        Ok(())
    }

    /// Raises an event now, if the instance is still in the game and its type has the event. The
    /// end event of an action also ends that action.
    pub fn raise(&mut self, instance: usize, event: EventId) -> Result<(), Diagnostic> {
        let (program, thing) = (&self.world.program, &mut self.world.things[instance]);
        let (declared, object) =
            (&program.interface.events[event as usize], &program.objects[thing.object]);
        if thing.is_removed || !declared.belongs_to(object.object_type) {
            return Ok(());
        }
        thing.actions.retain(|action| Some(action.service) != declared.detail);
        let name = object.name;
        self.brain.raise(instance, event, &mut Caller { world: &mut self.world, instance })?;
        if self.world.raised.len() > MAX_RAISED {
            let message = format!("scripts raised more than {MAX_RAISED} events in one tick");
            let error = Diagnostic::error(codes::RUNAWAY, message);
            return Err(error.label(
                &self.world.program.source,
                name,
                "this object raised the last",
            ));
        }
        Ok(())
    }

    /// Raises one of the room's own events, if the interface has it.
    fn announce(&mut self, instance: usize, event: &str) -> Result<(), Diagnostic> {
        let event = interface::find(&self.world.program.interface.events, event);
        event.map_or(Ok(()), |event| self.raise(instance, event))
    }

    /// A shot hits a monster, which dies if its handler leaves it with no energy.
    fn hit(&mut self, instance: usize, event: &str) -> Result<(), Diagnostic> {
        let energy = self.brain.field(instance, ENERGY).wrapping_sub(actions::DAMAGE);
        self.brain.set_field(instance, ENERGY, energy);
        self.announce(instance, event)?;
        if self.brain.field(instance, ENERGY) <= 0 && !self.world.things[instance].is_removed {
            self.world.things[instance].is_removed = true;
            self.world.record(instance, || Fact::Dies);
        }
        Ok(())
    }
}
