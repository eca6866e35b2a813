//! `opsmith run` for TorqueScript: loads a script, makes calls, and runs the clock.

mod prompt;
mod terminal;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use bstr::ByteSlice;
use opsmith::base::schedule::ScheduledCall;
use opsmith::inputs::Input;
use opsmith::languages::torque::run::{Session, random_seed};
use opsmith::languages::torque::sandbox;
use opsmith::torque_vm::{Host, Limits, Options, Stop, Stream, TICK_MILLISECONDS};
use opsmith::{Form, Job};
use serde_json::{Map, Value};

use self::terminal::Terminal;
use super::Run;
use crate::arguments::Shared;
use crate::report::Report;

/// An hour, after which a script that keeps scheduling itself is left.
const DEFAULT_TICKS: u64 = 3_600_000 / TICK_MILLISECONDS;
/// A minute, for a run with a call that repeats.
const DEFAULT_TICKS_WITH_PERIOD: u64 = 60_000 / TICK_MILLISECONDS;

#[derive(clap::Args)]
#[group(id = "torque")]
#[command(next_help_heading = "For TorqueScript")]
pub struct Flags {
    /// The folder that the script's paths start from [default: the one above `scripts`, else that
    /// of opsmith.toml, else the script's own]
    #[arg(long = "mod", value_name = "DIR")]
    mod_root: Option<PathBuf>,
    /// Save the files that scripts write under this folder
    #[arg(long, value_name = "DIR")]
    write_to: Option<PathBuf>,
    /// Stand in for every unknown function and class, and not only for those of Tribes 2
    #[arg(long)]
    stand_in: bool,
    /// List the functions and classes of the game that were stood in for
    #[arg(long)]
    list_stand_ins: bool,
    /// Open the console after the script and its calls
    #[arg(long)]
    console: bool,
    /// The most steps of the script, of each call, and of the events between calls
    #[arg(long, value_name = "N", default_value_t = Limits::default().steps)]
    step_limit: u64,
    /// The most memory that scripts may hold, in MiB
    #[arg(long, value_name = "N", default_value_t = Limits::default().memory >> 20)]
    memory_limit: usize,
}

/// Runs a file, or with none the console alone.
pub fn run(verb: &Run, shared: &Shared, input: Option<&Input>) -> Result<Report> {
    ensure!(verb.units.get() == 1, "--units is not for TorqueScript");
    let project = shared.project();
    let path = input.map_or(Path::new("console"), |input| &input.path);
    let job = input.map_or_else(|| project.job(path, Vec::new()), |input| input.open(&project));
    let (mut report, form) = (Report::new(path), input.map_or(Form::Source, |input| input.form));
    let Some(job) = report.absorb(job) else { return Ok(report) };
    let session = Session::new(
        &job,
        form,
        verb.torque.mod_root.as_deref(),
        options(verb),
        Terminal::new(shared, verb.torque.write_to.is_some()),
    );
    report.target = job.target();
    let Some(mut session) = report.absorb(session) else { return Ok(report) };

    let is_interactive = input.is_none() || verb.torque.console;
    match play(verb, &mut session, (&job, form), is_interactive) {
        Ok(()) if is_interactive => report.failed = prompt::interact(&mut session)?,
        Ok(()) | Err(Stop::Quit) => {}
        Err(Stop::Error(errors)) => {
            errors.into_iter().for_each(|error| report.diagnostics.push(error))
        }
    }
    finish(&verb.torque, session, &mut report);
    Ok(report)
}

fn options(verb: &Run) -> Options {
    let (flags, defaults) = (&verb.torque, Options::default());
    let memory = flags.memory_limit.saturating_mul(1 << 20);
    Options {
        seed: verb.seed.map_or(defaults.seed, random_seed),
        trace: verb.trace,
        stand_in_for_all: flags.stand_in,
        limits: Limits { steps: flags.step_limit, memory, ..defaults.limits },
        ..defaults
    }
}

/// Loads the script, and then runs the clock from each call to the next.
fn play(
    verb: &Run,
    session: &mut Session<Terminal>,
    (job, form): (&Job, Form),
    is_interactive: bool,
) -> Result<(), Stop> {
    session.run(job, form)?;
    let last_call = verb.call.iter().map(|call| call.tick).max().unwrap_or(0);
    let more = match verb.call.iter().any(|call| call.period.is_some()) {
        _ if is_interactive => u64::from(!verb.call.is_empty()),
        true => DEFAULT_TICKS_WITH_PERIOD,
        false => DEFAULT_TICKS,
    };
    let last = verb.ticks.unwrap_or(last_call.saturating_add(more));
    let advance_to = |Session { machine, host }: &mut Session<Terminal>, tick: u64| {
        machine.advance(host, tick.saturating_mul(TICK_MILLISECONDS) - machine.time())
    };
    let mut from = 0;
    while let Some(tick) = verb.call.iter().filter_map(|call| next_due(call, from)).min()
        && tick < last.max(1)
    {
        if tick > 0 {
            advance_to(session, tick)?;
        }
        verb.call
            .iter()
            .filter(|call| call.is_due(tick))
            .try_for_each(|call| make_call(session, call))?;
        from = tick.saturating_add(1);
    }
    advance_to(session, last)
}

/// The first tick from `from` on in which a call is made.
fn next_due(call: &ScheduledCall, from: u64) -> Option<u64> {
    let Some(since @ 1..) = from.checked_sub(call.tick) else { return Some(call.tick) };
    call.tick.checked_add(since.checked_next_multiple_of(call.period?.get())?)
}

/// The arguments are TorqueScript, and the name may be a method's, as in `Game.start`.
fn make_call(
    Session { machine, host }: &mut Session<Terminal>,
    call: &ScheduledCall,
) -> Result<(), Stop> {
    if !call.name.contains('.') {
        machine.require_function(&call.name)?;
    }
    let text = format!("{}({})", call.name, call.arguments);
    let result = machine.evaluate(host, &text)?;
    if !result.is_empty() {
        host.print(Stream::Output, &[text.as_bytes(), b" = ", &result].concat());
    }
    Ok(())
}

/// Saves written files, and reports the final state.
fn finish(flags: &Flags, Session { machine, host }: Session<Terminal>, report: &mut Report) {
    let mut terminal = host.console;
    terminal.flush();
    for (path, content) in machine.written_files() {
        if let Some(folder) = &flags.write_to {
            report.absorb(sandbox::save(folder, path, content));
        }
    }
    let stand_ins = machine.stand_ins().iter();
    match terminal.kept.take() {
        Some(kept) => {
            kept.warnings.into_iter().for_each(|warning| report.diagnostics.push(warning));
            let globals =
                machine.globals().map(|(name, text)| (name.to_string(), text.to_string().into()));
            let stand_ins =
                stand_ins.map(|(stand_in, &count)| (stand_in.to_string(), count.into()));
            report.fields.extend([
                ("log".into(), kept.log.to_str_lossy().into()),
                ("globals".into(), Value::Object(Map::from_iter(globals))),
                ("stood_in_for".into(), Value::Object(Map::from_iter(stand_ins))),
                ("steps".into(), machine.steps().into()),
            ]);
            report.text = kept.output.into();
        }
        None => {
            let listed = stand_ins.filter(|_| flags.list_stand_ins);
            listed.for_each(|(stand_in, count)| {
                terminal.note(format_args!("{count:>8}  {stand_in}"))
            });
            report.counts.push(("warnings", terminal.warnings));
        }
    }
    let written = if flags.write_to.is_some() { "files written" } else { "files kept in memory" };
    report.counts.extend([
        ("stand ins", machine.stand_ins().len()),
        ("events pending", machine.pending_events()),
        (written, machine.written_files().count()),
    ]);
    // The process is about to end, which frees a large mod faster than dropping it would.
    std::mem::forget(machine);
}
