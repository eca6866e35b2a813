//! `opsmith run` for BMCL: plays a script in the room.

use std::fmt::Write as _;
use std::io::{BufWriter, Write};
use std::num::NonZeroUsize;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use opsmith::Form;
use opsmith::base::Diagnostic;
use opsmith::base::schedule::ScheduledCall;
use opsmith::bmcl::brain::{Brain, Interpreter};
use opsmith::bmcl::compile::compile;
use opsmith::bmcl::interface::{ENERGY, EventId};
use opsmith::bmcl::machine::Machine;
use opsmith::bmcl::program::Program;
use opsmith::bmcl::room::{Activity, Room, Setup, World};
use opsmith::bmcl::vm::Script;
use opsmith::inputs::Input;
use opsmith::languages::bmcl::{Bmcl, recipients};
use serde_json::{Map, Value, json};

use super::Run;
use crate::arguments::Shared;
use crate::console::Output;
use crate::report::Report;

/// Two rounds of the player's route.
const DEFAULT_TICKS: u64 = 400;
const MAX_INSTANCES: usize = 1 << 20;

#[derive(clap::Args)]
#[command(next_help_heading = "For BMCL")]
pub struct Flags {
    /// Run the compiled code on an emulated 68030, and report the cycles of each handler
    #[arg(long)]
    machine: bool,
    /// Put this many instances of each monster in the room
    #[arg(long, value_name = "N", default_value = "1")]
    monsters: NonZeroUsize,
    /// Raise no event but `init` and those of --call and of scripts: actions never end by themselves
    #[arg(long)]
    still: bool,
}

/// Plays the script. A trace goes straight to standard output, unless JSON is wanted.
pub fn run(verb: &Run, shared: &Shared, input: &Input) -> Result<Report> {
    ensure!(
        input.form == Form::Source,
        "run takes the BMCL source; --machine runs its compiled code"
    );
    let mut program = None;
    let mut report = Report::of(input, &shared.project(), |job, report| {
        program = report.absorb(Bmcl.program(job));
    });
    let Some(program) = program.map(Arc::new) else { return Ok(report) };
    let instances = program.objects.len().saturating_mul(verb.bmcl.monsters.get());
    ensure!(instances <= MAX_INSTANCES, "the room holds at most {MAX_INSTANCES} instances");

    let mut session = Session { verb, shared, program: &program, report: &mut report, work: 0 };
    if verb.bmcl.machine {
        let compiled = compile(&program);
        let room = session.play_all(|| Machine::new(Arc::clone(&program), &compiled))?;
        session.report_cycles(&room.brain);
    } else {
        let script = Script::new(Arc::clone(&program));
        session.play_all(|| Ok(Interpreter::new(script.clone())))?;
    }
    if shared.json || shared.quiet {
        report.text.clear();
    }
    Ok(report)
}

struct Session<'a> {
    verb: &'a Run,
    shared: &'a Shared,
    program: &'a Arc<Program>,
    report: &'a mut Report,
    work: u64,
}

/// An event of `--call`, and the instances that get it.
struct Cue<'a> {
    call: &'a ScheduledCall,
    event: EventId,
    instances: Vec<usize>,
}

impl Session<'_> {
    /// Plays a room for each unit, until one fails. Reports on the last, and gives it.
    fn play_all<B: Brain>(
        &mut self,
        new_brain: impl Fn() -> Result<B, Diagnostic>,
    ) -> Result<Room<B>> {
        let Run { units, seed, trace, call, bmcl: flags, .. } = self.verb;
        let activity = match (flags.still, call.is_empty()) {
            (true, _) => Activity::Nothing,
            (false, false) => Activity::Actions,
            (false, true) => Activity::Full,
        };
        let mut unit = 0;
        loop {
            let seed = seed.unwrap_or(0).wrapping_add(unit as u64);
            let setup = Setup { seed, monsters: flags.monsters.get(), activity, traces: *trace };
            let mut room = Room::new(Arc::clone(self.program), new_brain()?, setup);
            let failure = self.play(&mut room)?;
            self.work += room.brain.work();
            unit += 1;
            if failure.is_some() || unit == units.get() {
                self.report.diagnostics.extend(failure);
                self.report_state(&room);
                return Ok(room);
            }
        }
    }

    /// Gives the script's error, if it meets one.
    fn play<B: Brain>(&mut self, room: &mut Room<B>) -> Result<Option<Diagnostic>> {
        let cues =
            self.verb.call.iter().map(|call| cue(call, &room.world)).collect::<Result<Vec<_>>>()?;
        let last_call = cues.iter().map(|cue| cue.call.tick).max().unwrap_or(0);
        let mut out = BufWriter::new(Output::default());
        for tick in 0..=self.verb.ticks.unwrap_or(last_call.saturating_add(DEFAULT_TICKS)) {
            let played = if tick == 0 { room.start() } else { room.tick() }.and_then(|()| {
                let mut due = cues.iter().filter(|cue| cue.call.is_due(tick));
                due.try_for_each(|cue| {
                    cue.instances.iter().try_for_each(|&to| room.raise(to, cue.event))
                })
            });
            self.show_trace(&mut room.world, &mut out)?;
            if played.is_err() {
                return Ok(played.err());
            }
        }
        out.flush()?;
        Ok(None)
    }

    fn show_trace(&mut self, world: &mut World, out: &mut impl Write) -> Result<()> {
        for record in world.trace.as_mut().map(std::mem::take).unwrap_or_default() {
            let (tick, name, text) =
                (record.tick, &world.things[record.instance].name, record.describe(world));
            if !self.shared.json {
                writeln!(out, "{tick:>5}  {name:<12} {text}")?;
            } else if let Value::Array(trace) =
                self.report.fields.entry("trace").or_insert(json!([]))
            {
                trace.push(json!({ "tick": tick, "instance": name, "text": text.trim_start() }));
            }
        }
        Ok(())
    }

    fn report_state<B: Brain>(&mut self, Room { brain, world, .. }: &Room<B>) {
        let player = &world.player;
        let mut text =
            format!("after {} ticks: the player has energy {}", world.tick, player.energy);
        player.keys.iter().for_each(|key| _ = write!(text, ", key {key}"));
        let mut instances = Vec::new();
        for (index, thing) in world.things.iter().enumerate() {
            let names = self.program.objects[thing.object]
                .variables
                .iter()
                .map(|&name| self.program.name(name));
            let values = names.zip(brain.variables(index));
            let variables: Map<_, _> =
                values.map(|(name, value)| (name.to_owned(), value.into())).collect();
            let state = if thing.is_removed { "removed".to_owned() } else { brain.state(index) };
            let (name, x, y, energy) =
                (&thing.name, thing.position.x, thing.position.y, brain.field(index, ENERGY));
            _ = write!(text, "\n{name} at ({x}, {y}), {state}: energy = {energy}");
            variables.iter().for_each(|(name, value)| _ = write!(text, ", {name} = {value}"));
            instances.push(json!({
                "name": name, "x": x, "y": y, "heading": thing.heading,
                "state": state, "energy": energy, "variables": variables,
            }));
        }
        self.report.text = (text + "\n").into_bytes();
        self.report.fields.extend([
            ("ticks".into(), world.tick.into()),
            ("player".into(), json!({ "energy": player.energy, "keys": player.keys })),
            ("instances".into(), instances.into()),
            ("instructions".into(), self.work.into()),
        ]);
    }

    fn report_cycles(&mut self, machine: &Machine) {
        let mut text = String::from("\nestimated cycles, without the game's routines:\n");
        _ = writeln!(
            text,
            "{:>8} {:>12} {:>10} {:>6} {:>6}  handler",
            "calls", "instructions", "cycles", "mean", "most"
        );
        let mut handlers = Vec::new();
        for called in machine.profile() {
            let opsmith::bmcl::machine::Cost { calls, instructions, cycles, most_cycles } =
                called.cost;
            _ = write!(
                text,
                "{calls:>8} {instructions:>12} {cycles:>10} {:>6} {most_cycles:>6}",
                cycles / calls
            );
            _ = writeln!(text, "  {}.{} ({})", called.object, called.event, called.label);
            handlers.push(json!({
                "object": called.object, "event": called.event, "label": called.label, "calls": calls,
                "instructions": instructions, "cycles": cycles, "most_cycles": most_cycles,
            }));
        }
        self.report.text.extend(text.bytes());
        self.report.fields.insert("handlers".into(), handlers.into());
    }
}

fn cue<'a>(call: &'a ScheduledCall, world: &World) -> Result<Cue<'a>> {
    ensure!(call.arguments.is_empty(), "--call {}: an event takes no arguments", call.name);
    let (event, instances) =
        recipients(&call.name, world).map_err(|cause| anyhow!("--call {}: {cause}", call.name))?;
    Ok(Cue { call, event, instances })
}
