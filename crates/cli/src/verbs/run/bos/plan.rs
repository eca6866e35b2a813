//! Turns `--call`, `--port` and `--ticks` into a plan.

use std::str::FromStr;

use anyhow::{Result, anyhow, ensure};
use opsmith::base::schedule::ScheduledCall;
use opsmith::base::suggest::nearest;
use opsmith::base::{Diagnostic, Diagnostics, Severity};
use opsmith::cob::call_ins;
use opsmith::cob::check::TA_STACK_SLOTS;
use opsmith::cob_vm::{Cue, Plan, Program, Unit, ports};

use super::Run;

/// How long a run goes on after the last of its calls has first been made: ten seconds.
const AFTERMATH: u32 = 300;

#[derive(Clone)]
pub struct PortSetting {
    port: i32,
    value: i32,
    tick: u32,
}

impl FromStr for PortSetting {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wrong = || format!("`{text}` is not of the form PORT=VALUE[@TICK]");
        let (name, rest) = text.split_once('=').ok_or_else(wrong)?;
        let (value, tick) = rest.split_once('@').unwrap_or((rest, "0"));
        Ok(Self {
            port: ports::named(name).ok_or_else(|| format!("there is no port `{name}`"))?,
            value: value.parse().map_err(|_| wrong())?,
            tick: tick.parse().map_err(|_| wrong())?,
        })
    }
}

/// The plan of a run, and its last tick.
pub fn of(verb: &Run, program: &Program, diagnostics: &mut Diagnostics) -> Result<(Plan, u32)> {
    let ticks = verb.ticks.map(tick).transpose()?;
    let mut ports = Plan::default();
    verb.bos.port.iter().for_each(|it| ports.at(it.tick, Cue::Port(it.port, it.value)));
    let (events, last_tick) = match verb.call.is_empty() {
        true => Plan::life(program, ticks),
        false => calls(&verb.call, program, diagnostics)?,
    };
    Ok((ports.over(events), ticks.unwrap_or(last_tick).min(Unit::LAST_TICK)))
}

fn calls(
    calls: &[ScheduledCall],
    program: &Program,
    diagnostics: &mut Diagnostics,
) -> Result<(Plan, u32)> {
    let (mut plan, mut last_call) = (Plan::default(), 0);
    if let Some(create) = program.call_in("Create") {
        plan.at(0, Cue::Call(create, Vec::new()));
    }
    for call in calls {
        let arguments = call.integers().map_err(|cause| anyhow!(cause))?;
        ensure!(
            arguments.len() <= TA_STACK_SLOTS as usize,
            "--call {}: a call has at most {TA_STACK_SLOTS} arguments",
            call.name
        );
        let first = tick(call.tick)?;
        let period = call.period.map(|period| tick(period.get())).transpose()?;
        last_call = last_call.max(first);
        match program.call_in(&call.name) {
            Some(call_in) => plan.every(first, period, Cue::Call(call_in, arguments)),
            None => diagnostics.push(missing(&call.name, program)),
        }
    }
    Ok((plan, last_call + AFTERMATH))
}

fn tick(number: u64) -> Result<u32> {
    let most = Unit::LAST_TICK;
    ensure!(number <= most.into(), "{number} ticks are too many; the limit is {most}");
    Ok(number as u32)
}

/// The game skips a call-in that a script lacks, so only another name is likely to be a slip.
fn missing(name: &str, program: &Program) -> Diagnostic {
    let message = format!("the script has no `{name}`, so that call is skipped");
    match call_ins::find(name.as_bytes(), program.target()) {
        Some(_) => Diagnostic::new(Severity::Info, "missing-function", message),
        None => Diagnostic::warning("missing-function", message)
            .suggest(nearest(name.as_bytes(), program.functions())),
    }
}
