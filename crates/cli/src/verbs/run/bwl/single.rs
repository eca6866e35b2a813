//! One match, with its final state.

use anyhow::{Result, ensure};
use opsmith::bwl::Locale;
use opsmith::bytewars::replay::{EXTENSION, Opponent, Replay};
use opsmith::bytewars::rules::{TICKS_PER_SECOND, WAVES};
use opsmith::bytewars::{Match, Tally, Verdict};
use opsmith::output::{self, Existing};
use serde_json::{Map, Value, json};

use super::{Run, play, report_faults};
use crate::arguments::Shared;
use crate::lineup::is_replay;
use crate::report::Report;

pub fn run(verb: &Run, shared: &Shared, replay: &Replay, report: &mut Report) -> Result<()> {
    if let Some(path) = &verb.bwl.record {
        // The name keeps a slip from replacing someone's source.
        ensure!(is_replay(path), "the name of a replay must end in .{EXTENSION}");
        report.absorb(output::write(path, replay.write().as_bytes(), Existing::Replace));
    }
    let mut trace = Vec::new();
    let game = play(replay.start(), verb, |game| {
        let events = game.world().events.iter().filter(|_| verb.trace);
        trace.extend(events.map(|&event| (game.world().tick - 1, event)));
    });
    let names: Vec<&str> = replay.players().map(|player| player.name.as_str()).collect();
    let tallies: Vec<_> = (0..names.len()).map(|ship| Tally::of(&game, ship)).collect();
    report_faults(verb, shared, replay, &tallies, report);

    let lines =
        trace.iter().map(|(tick, event)| format!("{tick:>5}  {}\n", event.describe(&names)));
    let mut text: String = lines.collect();
    text += &headline(replay, &game);
    text.extend(names.iter().enumerate().map(|(ship, name)| ship_text(&game, ship, name)));
    report.text = text.into_bytes();

    let world = game.world();
    report.fields.extend([
        ("result".into(), result(&game).into()),
        ("level".into(), world.level.map(|level| level.number).into()),
        ("seed".into(), replay.seed.into()),
        ("ticks".into(), world.tick.into()),
        ("wave".into(), world.wave.into()),
    ]);
    report.fields.extend(ship_json(&game, 0));
    if names.len() > 1 {
        report.fields.insert("rival".into(), ship_json(&game, 1).into());
    }
    report.fields.insert("digest".into(), format!("{:016x}", game.digest()).into());
    if verb.trace {
        let events = trace.iter().map(|(tick, event)| {
            json!({ "tick": tick, "event": event.kind.name(), "ship": event.ship, "text": event.describe(&names) })
        });
        report.fields.insert("trace".into(), events.collect());
    }
    Ok(())
}

fn result(game: &Match) -> &'static str {
    game.world().verdict.map_or("unfinished", Verdict::name)
}

fn headline(replay: &Replay, game: &Match) -> String {
    let world = game.world();
    let place = match &replay.opponent {
        Opponent::Rival(rival) => format!("against {}", rival.name),
        Opponent::Level(level) => {
            let (number, name, wave) = (level.number, level.name.english, world.wave);
            format!("on level {number} ({name}), wave {wave} of {WAVES}")
        }
    };
    let seconds = f64::from(world.tick) / f64::from(TICKS_PER_SECOND);
    let (result, seed, ticks) = (result(game), replay.seed, world.tick);
    format!("{result} {place}, seed {seed}, after {ticks} ticks ({seconds:.1} s)\n")
}

fn variables(game: &Match, ship: usize) -> impl Iterator<Item = (&String, f64)> {
    let machine = game.machine(ship);
    let values = machine.program().variables.iter().zip(machine.variables());
    values.filter_map(|(name, &value)| Some((name, value?)))
}

fn ship_text(game: &Match, index: usize, name: &str) -> String {
    let (ship, machine) = (&game.world().ships[index], game.machine(index));
    let mut text = format!(
        "{name}: score {}, health {}, kills {}, hits {} of {} shots\n",
        ship.score, ship.health, ship.kills, ship.hits, ship.shots
    );
    text += &format!(
        "  machine: {} at {:04}, {} instructions, budget spent in {} ticks\n",
        machine.status().label().get(Locale::English),
        machine.program_counter(),
        machine.steps(),
        machine.budgets_spent()
    );
    let values = variables(game, index).map(|(name, value)| format!("{name} = {value}"));
    match values.collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => text,
        values => format!("{text}  variables: {values}\n"),
    }
}

fn ship_json(game: &Match, index: usize) -> Map<String, Value> {
    let (ship, machine) = (&game.world().ships[index], game.machine(index));
    let variables = variables(game, index).map(|(name, value)| (name.clone(), value.into()));
    let fields = [
        ("score", ship.score.into()),
        ("health", ship.health.into()),
        ("kills", ship.kills.into()),
        ("shots", ship.shots.into()),
        ("hits", ship.hits.into()),
        ("status", machine.status().label().english.into()),
        ("program_counter", machine.program_counter().into()),
        ("instructions", machine.steps().into()),
        ("budgets_spent", machine.budgets_spent().into()),
        ("variables", Value::Object(variables.collect())),
    ];
    fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}
