//! What a run of units ends with, as text and as JSON.

use std::cmp::Reverse;
use std::io::Write;
use std::path::PathBuf;

use opsmith::cob_vm::{Fault, FunctionProfile, Look, Pose, Profile, Program, Simulation, Unrun};
use serde_json::{Map, Value, json};

use crate::report::Report;

/// The last unit's state, and the work of all.
pub fn state(last: &Simulation, units: usize, instructions: u64, report: &mut Report) {
    let (unit, program, text) = (&last.unit, last.unit.program(), &mut report.text);
    let fate = match (unit.is_halted(), last.is_over()) {
        (true, _) => "stopped",
        (false, true) => "killed",
        (false, false) => "alive",
    };
    let subject = if units == 1 { "the unit".into() } else { format!("the last of {units} units") };
    _ = writeln!(
        text,
        "after {} ticks and {instructions} instructions {subject} is {fate}",
        unit.now()
    );

    let threads: Vec<_> = unit.threads().map(|it| &*program.functions()[it as usize]).collect();
    list(text, "threads", threads.iter().map(|&name| name.to_owned()));
    let statics = || program.statics().iter().zip(unit.statics());
    list(text, "statics", statics().map(|(name, value)| format!("{name} = {value}")));
    let answers = || program.functions().iter().filter_map(|name| Some((name, last.answer(name)?)));
    let queries = answers().filter(|(name, _)| program.call_in(name).is_some_and(|it| it.is_query));
    list(
        text,
        "queries",
        queries.map(|(name, answer)| format!("{name} {:?}", answer.parameters())),
    );

    let pieces = pieces(last, text);
    let results = answers().map(|(name, answer)| {
        (name, json!({ "returned": answer.returned, "parameters": answer.parameters() }))
    });
    report.fields.extend([
        ("ticks".into(), unit.now().into()),
        ("units".into(), units.into()),
        ("instructions".into(), instructions.into()),
        ("state".into(), fate.into()),
        ("threads".into(), threads.into()),
        ("statics".into(), object(statics().map(|(name, value)| (name, value.into())))),
        ("pieces".into(), pieces),
        ("results".into(), object(results)),
    ]);
}

/// A line for each piece that has a place or is not at rest, and the facts of all.
fn pieces(last: &Simulation, text: &mut Vec<u8>) -> Value {
    object(last.unit.program().pieces().iter().enumerate().map(|(index, name)| {
        let pose @ Pose { position, rotation, scale, .. } = last.unit.piece(index);
        let (shown, origin) = (pose.is(Look::Shown), last.piece_origin(index));
        let place = origin.map(|[x, y, z]| format!("at [{x}, {y}, {z}]"));
        list(text, &format!("piece {name}"), changes(&pose).chain(place));
        let mut facts =
            json!({ "position": position, "rotation": rotation, "scale": scale, "shown": shown });
        if let Some(origin) = origin {
            facts["origin"] = origin.as_slice().into();
        }
        (name, facts)
    }))
}

/// The file of the run's model, if it has one.
pub fn model(path: Option<PathBuf>, report: &mut Report) {
    let path = path.map(|path| path.display().to_string());
    list(&mut report.text, "model", path.iter().cloned());
    report.fields.insert("model".into(), path.into());
}

/// How a pose differs from the rest pose.
fn changes(pose: &Pose) -> impl Iterator<Item = String> {
    let rest = Pose::default();
    let changes = [
        (!pose.is(Look::Shown)).then(|| "hidden".to_owned()),
        (pose.position != rest.position).then(|| format!("moved {:?}", pose.position)),
        (pose.rotation != rest.rotation).then(|| format!("turned {:?}", pose.rotation)),
        (pose.scale != rest.scale).then(|| format!("scaled {}", pose.scale)),
    ];
    changes.into_iter().flatten()
}

fn list(text: &mut Vec<u8>, title: &str, items: impl Iterator<Item = String>) {
    let items: Vec<_> = items.collect();
    if !items.is_empty() {
        _ = writeln!(text, "{title}: {}", items.join(", "));
    }
}

fn object<'a>(members: impl Iterator<Item = (&'a String, Value)>) -> Value {
    members.map(|(name, value)| (name.clone(), value)).collect::<Map<_, _>>().into()
}

/// The facts of each fault, for programs; people read the diagnostics.
pub fn faults(faults: &[Fault], program: &Program, report: &mut Report) {
    let facts = faults.iter().map(|fault| {
        let function = program.function_at(fault.address).unwrap_or(fault.thread);
        json!({
            "code": fault.kind.code(), "function": program.functions()[function as usize],
            "tick": fault.tick, "address": fault.address,
        })
    });
    report.fields.insert("faults".into(), facts.collect());
}

pub fn profile(profile: &Profile, program: &Program, report: &mut Report) {
    let mut rows: Vec<_> = program.functions().iter().zip(profile.functions(program)).collect();
    rows.retain(|(_, work)| *work != FunctionProfile::default());
    rows.sort_by_key(|(_, work)| Reverse(work.instructions));
    _ = writeln!(report.text, "\n{:>12} {:>8}  function", "instructions", "threads");
    let rows = rows.into_iter().map(|(name, FunctionProfile { instructions, threads })| {
        _ = writeln!(report.text, "{instructions:>12} {threads:>8}  {name}");
        json!({ "function": name, "instructions": instructions, "threads": threads })
    });
    report.fields.insert("profile".into(), rows.collect());
}

pub fn coverage(profile: &Profile, program: &Program, report: &mut Report) {
    let (lines, unrun) = profile.coverage(program);
    let run = lines - unrun.iter().map(|stretch| stretch.count).sum::<usize>();
    _ = writeln!(report.text, "\n{run} of {lines} lines ran");
    let stretches = unrun.into_iter().map(|Unrun { file, lines, function, .. }| {
        let ((first, last), name) = (lines.into_inner(), &program.functions()[function as usize]);
        let end = if last > first { format!("-{last}") } else { String::new() };
        _ = writeln!(report.text, "never run: {file}:{first}{end} in {name}");
        json!({ "file": file, "first": first, "last": last, "function": name })
    });
    let never_run: Value = stretches.collect();
    report
        .fields
        .insert("coverage".into(), json!({ "lines": lines, "run": run, "never_run": never_run }));
}
