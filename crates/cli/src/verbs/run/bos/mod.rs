//! `opsmith run` for BOS and COB: plays a unit's life, or the calls that are given.

mod model;
mod plan;
mod summary;

use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use anyhow::{Result, ensure};
use opsmith::base::Diagnostic;
use opsmith::cob_vm::{DEFAULT_BUDGET, Fault, Plan, Profile, Program, Record, Simulation};
use opsmith::inputs::Input;
use opsmith::languages::bos::Bos;
use opsmith::units::{Animation, Figure};
use opsmith::{Form, Project};
use serde_json::{Value, json};

use self::plan::PortSetting;
use super::Run;
use crate::arguments::Shared;
use crate::console::Output;
use crate::report::{Report, Reporter};

#[derive(clap::Args)]
#[group(id = "bos")]
#[command(next_help_heading = "For BOS")]
pub struct Flags {
    /// Make a port read a value, from a tick on
    #[arg(long, value_name = "PORT=VALUE[@TICK]")]
    port: Vec<PortSetting>,
    /// Report the instructions and threads of each function
    #[arg(long)]
    profile: bool,
    /// Report the lines that never run
    #[arg(long)]
    coverage: bool,
    /// The instructions in one tick after which a loop counts as one that never yields
    #[arg(long, value_name = "N", default_value_t = DEFAULT_BUDGET)]
    tick_budget: u64,
    #[command(flatten)]
    model: model::Flags,
}

/// Runs each script. A trace goes straight to standard output, unless JSON is wanted.
pub fn run(verb: &Run, shared: &Shared, inputs: &[Input], reporter: &mut Reporter) -> Result<()> {
    let (project, flags) = (shared.project(), &verb.bos.model);
    ensure!(flags.gltf.is_none() || inputs.len() == 1, "--gltf takes one script");
    for input in inputs.iter().filter(|input| input.language.name() == "bos") {
        let (mut program, mut figure) = (None, None);
        let mut report = Report::of(input, &project, |job, report| {
            program = report.absorb(Bos::program(job, input.form));
            if input.form == Form::Compiled && !shared.quiet {
                report.diagnostics.extend(input.language.assumption(job));
            }
            figure = program.as_ref().and_then(|it| flags.figure(job, it, shared.quiet, report));
        });
        if let Some(program) = program.filter(|_| figure.is_some() || !flags.names_model()) {
            let (plan, last_tick) = plan::of(verb, &program, &mut report.diagnostics)?;
            let plan = Arc::new(plan);
            let shape = || figure.clone().unwrap_or_else(|| Figure::boxes(&program));
            let animation = flags.gltf.is_some().then(|| Ok(Animation::new(&shape())));
            let trace = Vec::new();
            Session { verb, shared, program, figure, animation, plan, last_tick, trace }
                .run(&project, &mut report)?;
            if inputs.len() > 1 && !report.text.is_empty() {
                report.text.splice(..0, format!("{}: ", input.path.display()).into_bytes());
            }
        }
        reporter.add(report)?;
    }
    Ok(())
}

struct Session<'a> {
    verb: &'a Run,
    shared: &'a Shared,
    program: Arc<Program>,
    figure: Option<Figure>,
    /// The first unit's motion, if it is wanted.
    animation: Option<Result<Animation, Diagnostic>>,
    plan: Arc<Plan>,
    last_tick: u32,
    /// The trace, for JSON.
    trace: Vec<Value>,
}

impl Session<'_> {
    /// Plays the units one after another, until one meets a fatal fault. Reports on the last.
    fn run(mut self, project: &Project, report: &mut Report) -> Result<()> {
        let Run { units, seed, bos: flags, .. } = self.verb;
        let mut profile = (flags.profile || flags.coverage).then(|| Profile::new(&self.program));
        let (mut faults, mut instructions, mut index) = (Vec::<Fault>::new(), 0, 0);
        let last = loop {
            let seed = seed.unwrap_or(0).wrapping_add(index as u64);
            let mut simulation = Simulation::with_plan(&self.program, seed, Arc::clone(&self.plan));
            self.figure.iter().for_each(|it| simulation.set_skeleton(Arc::clone(&it.skeleton)));
            simulation.unit.set_budget(flags.tick_budget);
            profile.into_iter().for_each(|profile| simulation.unit.start_profile(profile));
            self.play(&mut simulation, index)?;
            profile = simulation.unit.take_profile();
            instructions += simulation.unit.instructions();
            for fault in simulation.unit.faults() {
                if !faults.iter().any(|known| known.repeats(fault)) {
                    faults.push(*fault);
                    let replay =
                        (index > 0).then(|| format!("met by unit {index}: `--seed {seed}`"));
                    let mut diagnostic = fault.diagnostic(&self.program);
                    diagnostic.help.extend(replay);
                    report.diagnostics.push(diagnostic);
                }
            }
            index += 1;
            if simulation.unit.is_halted() || index == units.get() {
                break simulation;
            }
        };
        if let Some((export, animation)) = flags.model.gltf.as_ref().zip(self.animation)
            && let Some(animation) = report.absorb(animation)
        {
            export.write(project, &animation, &mut report.diagnostics);
        }
        summary::state(&last, index, instructions, report);
        summary::model(self.figure.and_then(|figure| figure.path), report);
        summary::faults(&faults, &self.program, report);
        if let Some(profile) = &profile {
            flags.profile.then(|| summary::profile(profile, &self.program, report));
            flags.coverage.then(|| summary::coverage(profile, &self.program, report));
        }
        if self.verb.trace {
            report.fields.insert("trace".into(), self.trace.into());
        }
        if self.shared.json || self.shared.quiet {
            report.text.clear();
        }
        Ok(())
    }

    fn play(&mut self, simulation: &mut Simulation, index: usize) -> Result<()> {
        let is_filmed = |it: &Self| index == 0 && matches!(it.animation, Some(Ok(_)));
        if self.verb.trace || is_filmed(self) {
            self.verb.trace.then(|| simulation.unit.start_trace());
            let mut out = BufWriter::new(Output::new(self.animation.is_some()));
            for tick in 0..=self.last_tick {
                simulation.run_until(tick);
                for record in simulation.unit.take_trace() {
                    self.show(&record, index, &mut out)?;
                }
                if let (0, Some(Ok(animation))) = (index, &mut self.animation)
                    && let Err(error) = animation.capture(&simulation.unit)
                {
                    self.animation = Some(Err(error.help("shorten the run with `--ticks`")));
                }
                if simulation.is_over() || !(self.verb.trace || is_filmed(self)) {
                    break;
                }
            }
            out.flush()?;
        }
        simulation.run_until(self.last_tick);
        simulation.unit.check_waits();
        Ok(())
    }

    fn show(&mut self, record: &Record, unit: usize, out: &mut impl Write) -> io::Result<()> {
        let Record { tick, slot, function, event } = record;
        let function = &self.program.functions()[*function as usize];
        let text = event.describe(&self.program);
        if self.shared.json {
            self.trace.push(json!({
                "unit": unit, "tick": tick, "thread": slot, "function": function, "text": text,
            }));
            return Ok(());
        }
        if self.verb.units.get() > 1 {
            write!(out, "unit {unit} ")?;
        }
        writeln!(out, "{tick:>5} {slot:>2} {function:<18} {text}")
    }
}
