//! The levels: which enemies come in each wave, and in what formation.

use opsmith_bwl::Text;

use crate::geometry::Vector;
use crate::rules::WAVES;
use crate::world::EnemyKind::{self, Bomber, Boss, Diver, Drone, Sniper, Weaver};

/// Three waves of enemies.
#[derive(Debug)]
pub struct Level {
    /// Its number, from 1.
    pub number: u32,
    /// Its name.
    pub name: Text,
    /// What the player meets, and what helps against it.
    pub description: Text,
    pub(crate) waves: [&'static [Squad]; WAVES],
}

impl Level {
    /// The level of this number, from 1.
    pub fn numbered(number: u32) -> Option<&'static Self> {
        LEVELS.iter().find(|level| level.number == number)
    }
}

/// Enemies of one kind that arrive together.
#[derive(Debug)]
pub(crate) struct Squad {
    pub(crate) kind: EnemyKind,
    count: u32,
    formation: Formation,
    top: f32,
}

#[derive(Clone, Copy, Debug)]
enum Formation {
    /// Side by side.
    Line,
    /// A `V` that points at the player.
    Wedge,
    /// An arch that opens towards the player.
    Arch,
    /// A slope from left to right.
    Stairs,
    /// Two columns at the edges.
    Flanks,
}

impl Squad {
    /// Where each of its enemies takes up position.
    pub(crate) fn posts(&self) -> impl Iterator<Item = Vector> {
        let middle = (self.count - 1) as f32 / 2.0;
        (0..self.count).map(move |index| {
            let side = index as f32 - middle;
            let (across, down) = match self.formation {
                Formation::Line => (side * 48.0, 0.0),
                Formation::Wedge => (side * 44.0, (middle - side.abs()) * 22.0),
                Formation::Arch => (side * 52.0, side * side * 6.0),
                Formation::Stairs => (side * 56.0, index as f32 * 22.0),
                Formation::Flanks => (side.signum() * 190.0, side.abs().floor() * 40.0),
            };
            Vector::new(Vector::CENTRE.x + across, self.top + down)
        })
    }
}

const fn squad(count: u32, kind: EnemyKind, formation: Formation, top: f32) -> Squad {
    Squad { kind, count, formation, top }
}

use Formation::{Arch, Flanks, Line, Stairs, Wedge};

/// Every level, from the easiest.
pub static LEVELS: [Level; 6] = [
    Level {
        number: 1,
        name: Text::new("First Contact", "Primer contacto"),
        description: Text::new(
            "Slow drones march from side to side. Keep firing, and they fly into your shots.",
            "Unos drones lentos marchan de lado a lado. Dispara sin parar y se cruzarán con tus tiros.",
        ),
        waves: [
            &[squad(4, Drone, Line, 90.0)],
            &[squad(5, Drone, Wedge, 70.0)],
            &[squad(5, Drone, Line, 60.0), squad(4, Drone, Line, 110.0)],
        ],
    },
    Level {
        number: 2,
        name: Text::new("Sniper Alley", "Paso de francotiradores"),
        description: Text::new(
            "Snipers mend their armour unless hits come close together. Follow `enemy_dx()` and make each shot count.",
            "Los francotiradores reparan su blindaje si los impactos no van seguidos. Sigue a `enemy_dx()` y no falles.",
        ),
        waves: [
            &[squad(2, Sniper, Flanks, 130.0)],
            &[squad(3, Sniper, Wedge, 120.0)],
            &[squad(4, Sniper, Arch, 120.0)],
        ],
    },
    Level {
        number: 3,
        name: Text::new("Crosswind", "Viento cruzado"),
        description: Text::new(
            "Weavers never hold still, and a shot takes time to arrive. Use `enemy_vx()` to aim ahead of them.",
            "Los tejedores nunca paran y un disparo tarda en llegar. Usa `enemy_vx()` para apuntar por delante.",
        ),
        waves: [
            &[squad(4, Weaver, Stairs, 70.0)],
            &[squad(5, Weaver, Wedge, 50.0), squad(4, Drone, Line, 150.0)],
            &[squad(6, Weaver, Stairs, 50.0)],
        ],
    },
    Level {
        number: 4,
        name: Text::new("Hornets' Nest", "El avispero"),
        description: Text::new(
            "Divers leave their formation to ram you. Watch `time_to_hit(0, 0)`, and meet them with `SHIELD`.",
            "Los kamikazes dejan la formación para embestirte. Vigila `time_to_hit(0, 0)` y recíbelos con `SHIELD`.",
        ),
        waves: [
            &[squad(7, Diver, Wedge, 50.0)],
            &[squad(7, Diver, Arch, 45.0), squad(2, Weaver, Stairs, 115.0)],
            &[squad(8, Diver, Wedge, 40.0), squad(2, Sniper, Flanks, 90.0)],
        ],
    },
    Level {
        number: 5,
        name: Text::new("Iron Curtain", "Telón de acero"),
        description: Text::new(
            "Bombers fill the field with fans of fire. No shield lasts that long: find the gaps with `time_to_hit(dx, dy)`.",
            "Los bombarderos llenan el campo con abanicos de fuego. Ningún escudo dura tanto: busca los huecos con `time_to_hit(dx, dy)`.",
        ),
        waves: [
            &[squad(2, Bomber, Flanks, 70.0), squad(5, Drone, Wedge, 110.0)],
            &[squad(3, Bomber, Stairs, 50.0), squad(6, Diver, Arch, 130.0)],
            &[squad(4, Bomber, Flanks, 50.0), squad(3, Sniper, Line, 140.0)],
        ],
    },
    Level {
        number: 6,
        name: Text::new("Mothership", "Nave nodriza"),
        description: Text::new(
            "Two escorts, then the mothership. Once it is hurt it fires curtains with no gap: dodge what you can, and shield the rest.",
            "Dos escoltas y después la nave nodriza. Herida, lanza cortinas sin huecos: esquiva lo que puedas y usa el escudo para el resto.",
        ),
        waves: [
            &[squad(5, Diver, Arch, 50.0), squad(4, Weaver, Stairs, 105.0)],
            &[squad(2, Bomber, Flanks, 55.0), squad(5, Sniper, Wedge, 100.0)],
            &[squad(1, Boss, Line, 85.0), squad(4, Diver, Flanks, 130.0)],
        ],
    },
];
