//! A Byte Wars match. Its output is its events.

use std::path::PathBuf;

use opsmith_base::Diagnostic;
use opsmith_bwl::Locale;
use opsmith_bytewars::replay::{Opponent, Replay};
use opsmith_bytewars::{EventKind, LEVELS, Level, Match, Verdict};

use super::{Driver, Launch, Log, Started, State, Value, built, look_up, mistake};
use crate::languages::bwl::{Bwl, fault_diagnostic};
use crate::{Form, Job, Toolchain};

/// What the state and the output call the two ships.
const SHIPS: [&str; 2] = ["ship", "rival"];

struct Game {
    game: Match,
    replay: Replay,
    /// The file of each program.
    paths: Vec<PathBuf>,
    locale: Locale,
    wants_output: bool,
}

pub fn start(job: &Job, form: Form, launch: &mut Launch) -> Started {
    let (player, mut paths) = (built(Bwl.player(job, form))?, vec![job.path.clone()]);
    let level = launch.options.checked("level", |number| {
        Level::numbered(number).ok_or_else(|| format!("the levels are 1 to {}", LEVELS.len()))
    })?;
    let rival = launch.options.checked("rival", |name: String| match level {
        Some(_) => Err("a match has either a `level` or a `rival`".into()),
        None => Ok(name),
    })?;
    let opponent = match rival.map(|name| launch.open(&name)).transpose()? {
        Some((rival, language, form)) if language.name() == Bwl.name() => {
            paths.push(rival.path.clone());
            Opponent::Rival(built(Bwl.player(&rival, form))?)
        }
        Some(_) => return Err(mistake("the rival is not a BWL program").into()),
        None => Opponent::Level(level.unwrap_or(&LEVELS[0])),
    };
    let replay = Replay { player, opponent, seed: launch.options.get("seed")?.unwrap_or(1) };
    let (locale, wants_output) = (job.settings().locale.unwrap_or_default(), launch.wants_output);
    Ok(Box::new(Game { game: replay.start(), replay, paths, locale, wants_output }))
}

impl Driver for Game {
    fn set(&mut self, _: &str, _: &Value, _: &mut Log) -> Result<(), Diagnostic> {
        Err(mistake("nothing in a match can be set").help("its options decide how it goes"))
    }

    fn call(&mut self, _: &str, _: &mut Log) -> Result<(), Diagnostic> {
        Err(mistake("BWL has no functions to call"))
    }

    fn advance(&mut self, ticks: u32, log: &mut Log) -> Result<(), Diagnostic> {
        for _ in 0..ticks {
            if self.game.world().verdict.is_some() {
                break;
            }
            self.game.tick();
            for event in &self.game.world().events {
                if let (EventKind::Error(fault), Some(ship)) = (event.kind, event.ship)
                    && let Some(player) = self.replay.players().nth(ship)
                {
                    return Err(fault_diagnostic(&self.paths[ship], player, fault, self.locale));
                }
                if self.wants_output {
                    log.output.push(event.describe(&SHIPS));
                }
            }
        }
        Ok(())
    }

    fn read(&mut self, name: &str, _: &mut Log) -> Result<Value, Diagnostic> {
        let (world, machine) = (self.game.world(), self.game.machine(0));
        let mut state: State = vec![
            ("match.result".into(), Value::text(world.verdict.map_or("unfinished", Verdict::name))),
            ("match.tick".into(), Value::number(world.tick)),
            ("match.wave".into(), Value::number(world.wave)),
        ];
        for (variable, value) in machine.program().variables.iter().zip(machine.variables()) {
            state
                .push((variable.clone(), value.map_or_else(|| Value::text("none"), Value::Number)));
        }
        for (ship, owner) in world.ships.iter().zip(SHIPS) {
            let parts: [(&str, f64); 8] = [
                ("score", ship.score.into()),
                ("health", ship.health.into()),
                ("energy", ship.energy.into()),
                ("kills", ship.kills.into()),
                ("shots", ship.shots.into()),
                ("hits", ship.hits.into()),
                ("x", ship.position.x.into()),
                ("y", ship.position.y.into()),
            ];
            state.extend(parts.map(|(part, it)| (format!("{owner}.{part}"), Value::Number(it))));
        }
        look_up(name, state)
    }
}
