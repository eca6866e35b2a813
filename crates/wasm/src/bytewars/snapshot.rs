//! One moment of a match, as plain objects to draw.

use opsmith_bwl::Locale;
use opsmith_bwl::vm::Status;
use opsmith_bwl::vocabulary::Reserved;
use opsmith_bytewars::{self as game, Match, Shooter, Vector, World};
use serde::Serialize;
use tsify::Tsify;

/// The field and the first ship's machine.
#[derive(Serialize, Tsify)]
pub struct Snapshot {
    field: Field,
    machine: Machine,
}

#[derive(Serialize, Tsify)]
struct Field {
    tick: u32,
    wave: u32,
    score: u32,
    #[tsify(type = r#""victory" | "defeat" | "draw" | null"#)]
    outcome: Option<&'static str>,
    ships: Vec<Ship>,
    enemies: Vec<Enemy>,
    bullets: Vec<Bullet>,
    repairs: Vec<Body>,
}

/// Where something is, and how far it moves in a tick.
#[derive(Serialize, Tsify)]
struct Body {
    x: f32,
    y: f32,
    dx: f32,
    dy: f32,
}

#[derive(Serialize, Tsify)]
struct Ship {
    #[serde(flatten)]
    body: Body,
    facing: f32,
    health: u32,
    energy: f32,
    /// The share of the shield's time that is left.
    shield: f32,
}

#[derive(Serialize, Tsify)]
struct Enemy {
    #[serde(flatten)]
    body: Body,
    kind: &'static str,
    radius: f32,
    /// The share of its health that is left.
    health: f32,
    /// The ticks until it attacks.
    reload: u32,
}

#[derive(Serialize, Tsify)]
struct Bullet {
    #[serde(flatten)]
    body: Body,
    /// `ship`, `rival`, `storm` or a kind of enemy.
    shooter: &'static str,
    /// Only for the first ship's bullets.
    #[serde(skip_serializing_if = "Option::is_none")]
    fired: Option<Fired>,
}

#[derive(Serialize, Tsify)]
struct Fired {
    tick: u32,
    address: usize,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct Machine {
    status: &'static str,
    label: &'static str,
    /// The ticks until it goes on.
    rest: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<Fault>,
    counter: usize,
    opcode: &'static str,
    operand: String,
    stack: Vec<String>,
    loops: Vec<Loop>,
    variables: Vec<Variable>,
    reserved: Vec<Variable>,
    budget_used: u32,
    budgets_spent: u64,
    steps: u64,
    ticks: u64,
}

#[derive(Serialize, Tsify)]
struct Fault {
    line: u32,
    message: &'static str,
    hint: &'static str,
}

#[derive(Serialize, Tsify)]
struct Loop {
    remaining: u32,
    body: usize,
}

/// Values cross as text, because JSON has no NaN or infinity.
#[derive(Serialize, Tsify)]
struct Variable {
    name: String,
    value: String,
}

impl Snapshot {
    pub(super) fn of(game: &Match, locale: Locale) -> Self {
        Self { field: field(game.world()), machine: machine(game, locale) }
    }
}

fn body(position: Vector, velocity: Vector) -> Body {
    Body { x: position.x, y: position.y, dx: velocity.x, dy: velocity.y }
}

fn field(world: &World) -> Field {
    let ship = |ship: &game::Ship| Ship {
        body: body(ship.position, ship.velocity),
        facing: ship.facing,
        health: ship.health,
        energy: ship.energy,
        shield: ship.shield_ticks as f32 / game::rules::SHIELD_TICKS as f32,
    };
    let enemy = |enemy: &game::Enemy| Enemy {
        body: body(enemy.position, enemy.velocity),
        kind: enemy.kind.info().id,
        radius: enemy.kind.info().radius,
        health: enemy.health as f32 / enemy.kind.info().health as f32,
        reload: enemy.reload_ticks,
    };
    let falling = Vector::new(0.0, game::rules::REPAIR_SPEED);
    Field {
        tick: world.tick,
        wave: world.wave,
        score: world.ships[0].score,
        outcome: world.verdict.map(game::Verdict::name),
        ships: world.ships.iter().map(ship).collect(),
        enemies: world.enemies.iter().map(enemy).collect(),
        bullets: world.bullets.iter().map(bullet).collect(),
        repairs: world.repairs.iter().map(|repair| body(repair.position, falling)).collect(),
    }
}

fn bullet(bullet: &game::Bullet) -> Bullet {
    let (shooter, fired) = match bullet.shooter {
        Shooter::Ship { ship: 0, address } => ("ship", Some(Fired { tick: bullet.tick, address })),
        Shooter::Ship { .. } => ("rival", None),
        Shooter::Enemy(kind) => (kind.info().id, None),
        Shooter::Storm => ("storm", None),
    };
    Bullet { body: body(bullet.position, bullet.velocity), shooter, fired }
}

fn machine(game: &Match, locale: Locale) -> Machine {
    let machine = game.machine(0);
    let program = machine.program();
    let next = program.code.get(machine.program_counter());
    let (status, rest) = match machine.status() {
        Status::Running => ("running", 0),
        Status::Waiting(ticks) => ("waiting", ticks),
        Status::Halted(ticks) => ("halted", ticks),
        Status::Faulted(_) => ("faulted", 0),
    };
    let variable = |name: &str, value: Option<f64>| Variable {
        name: name.to_owned(),
        value: value.map_or_else(|| "–".to_owned(), shown),
    };
    let variables = program.variables.iter().zip(machine.variables());
    let reserved =
        Reserved::ALL.iter().map(|&word| variable(word.name(), Some(game.reserved(0, word))));
    let loops =
        machine.loops().iter().map(|open| Loop { remaining: open.remaining, body: open.body });
    Machine {
        status,
        label: machine.status().label().get(locale),
        rest,
        fault: machine.fault().map(|fault| Fault {
            line: fault.line,
            message: fault.kind.info().message.get(locale),
            hint: fault.kind.info().hint.get(locale),
        }),
        counter: machine.program_counter(),
        opcode: next.map_or("", |instruction| instruction.opcode.name()),
        operand: next.map(|&instruction| program.operand_text(instruction)).unwrap_or_default(),
        stack: machine.stack().iter().copied().map(shown).collect(),
        loops: loops.collect(),
        variables: variables.map(|(name, &value)| variable(name, value)).collect(),
        reserved: reserved.collect(),
        budget_used: machine.budget_used(),
        budgets_spent: machine.budgets_spent(),
        steps: machine.steps(),
        ticks: machine.ticks(),
    }
}

/// A number short enough for a panel. One that was rounded says so, or a student could not see why
/// `0.1 + 0.2 == 0.3` fails.
fn shown(value: f64) -> String {
    const LONGEST: usize = 8;
    let exact = value.to_string();
    match value.abs() {
        _ if exact.len() <= LONGEST => exact,
        0.01..1e6 => format!("≈{value:.2}"),
        _ => format!("≈{value:.2e}"),
    }
}

#[cfg(test)]
mod tests {
    use super::shown;

    #[test]
    fn a_rounded_number_is_marked() {
        let values = [0.3, 0.1 + 0.2, -12.5, 1e300, 1e-9, f64::NAN];
        assert_eq!(values.map(shown), ["0.3", "≈0.30", "-12.5", "≈1.00e300", "≈1.00e-9", "NaN"]);
    }
}
