//! Recordings: steps, call stacks, the console, and that watching a script does not change it.

use bstr::ByteSlice;
use opsmith_base::SourceFile;
use opsmith_torque::{Target, generate};
use opsmith_torque_vm::console::Entry;
use opsmith_torque_vm::debug::{Builds, LineKind, ROOT_GROUP, Recording, Step};
use opsmith_torque_vm::{Limits, Machine, Options, Script, Stream, Transcript};

type Run = Recording<Transcript>;

const MAIN: &str = r#"exec("lib.cs");
function ring(%times)
{
   for (%i = 0; %i < %times; %i++)
      $rings = twice($rings) + 1;
   echo("rang" SPC $rings);
}
ring(2);
schedule(100, 0, ring, 1);
"#;
const LIBRARY: &str = "function twice(%n)\n{\n   %n[0] = 2;\n   return %n * %n[0];\n}";

fn options() -> Options {
    let limits = Limits { steps: 1_000_000, depth: 100, memory: 4 << 20 };
    Options { limits, ..Options::default() }
}

fn unrecorded(text: &[u8]) -> Run {
    let files = vec![("lib.cs".to_owned(), LIBRARY.into())];
    let files = Transcript { files, ..Transcript::default() };
    let script = Script::Source(SourceFile::new("a.cs", text));
    Recording::new(script, options(), files, Builds::default()).unwrap()
}

fn recorded(text: &str) -> Run {
    let mut run = unrecorded(text.as_bytes());
    run.record(10);
    run
}

fn place(run: &Run, point: usize) -> String {
    run.tape().place_at(point).map_or("rest".to_owned(), |(file, line)| format!("{file}:{line}"))
}

fn walk(run: &Run, mut point: usize, steps: &[Step]) -> String {
    let places = steps.iter().map(|&step| {
        point = run.tape().step(point, step);
        place(run, point)
    });
    places.collect::<Vec<_>>().join(" ")
}

fn first_at(run: &Run, wanted: &str) -> usize {
    (0..run.tape().sites.len()).find(|&point| place(run, point) == wanted).unwrap()
}

fn enter(run: &mut Run, point: usize, text: &str) -> usize {
    run.enter(point, Entry::parse(text).unwrap()).end
}

fn console(run: &Run) -> Vec<&str> {
    run.tape()
        .lines
        .iter()
        .map(|line| line.text.lines().next().unwrap_or(b"").to_str().unwrap())
        .collect()
}

#[test]
fn steps_go_into_over_out_and_back_across_files_and_events() {
    use Step::*;
    let run = recorded(MAIN);
    assert_eq!(walk(&run, 0, &[Over; 4]), "a.cs:8 a.cs:9 rest a.cs:4");
    let call = first_at(&run, "a.cs:8");
    assert_eq!(
        walk(&run, call, &[Into, Into, Into, Out, Over, Over, Over, Over, Back, Out]),
        "a.cs:4 a.cs:5 lib.cs:3 a.cs:4 a.cs:5 a.cs:4 a.cs:6 a.cs:7 a.cs:6 a.cs:9"
    );
}

#[test]
fn a_point_shows_its_calls_locals_and_globals_in_any_order() {
    let mut run = recorded(MAIN);
    let site = run.tape().site_of("lib.cs", 4).unwrap();
    let hits: Vec<_> =
        (0..run.tape().sites.len()).filter(|&point| run.tape().sites[point] == site).collect();
    for (hit, time, rings) in [(2, 100, "3"), (0, 0, ""), (1, 0, "1"), (2, 100, "3")] {
        let machine = run.machine_at(hits[hit]);
        assert_eq!((machine.time(), machine.global("$rings")), (time, rings.into()));
        assert_eq!(machine.locals(0), [("%n".into(), rings.into()), ("%n0".into(), "2".into())]);
    }
    let machine = run.machine_at(hits[1]);
    let calls = machine.call_stack().map(|call| (call.function.unwrap_or(call.file), call.line));
    let expected = [("twice", 4), ("ring", 5), ("a.cs", 8)].map(|(name, at)| (name.to_owned(), at));
    assert_eq!(calls.collect::<Vec<_>>(), expected);
    assert_eq!(machine.locals(1), [("%times".into(), "2".into()), ("%i".into(), "1".into())]);
}

#[test]
fn code_typed_in_a_paused_call_sees_its_locals_and_changes_the_future() {
    let mut run = recorded(MAIN);
    let paused = first_at(&run, "lib.cs:4");
    let paused = enter(&mut run, paused, "%n = 10;");
    let paused = enter(&mut run, paused, "1 % 0");
    let paused = enter(&mut run, paused, "twice(%n) // a comment");
    assert_eq!(place(&run, paused), "lib.cs:4");
    let error = console(&run)[2].to_owned();
    assert!(error.starts_with("error[zero-divisor]"), "{error}");
    let expected =
        ["%n = 10;", "1 % 0", &error, "twice(%n) // a comment", "20", "rang 43", "rang 87"];
    assert_eq!(console(&run), expected);
    let end = run.tape().sites.len();
    assert_eq!(run.machine_at(end).global("$rings"), "87");
    assert_eq!(run.machine_at(paused).locals(0)[0].1, "10");
}

#[test]
fn an_entry_drops_later_ones_and_an_edit_repeats_those_at_rests() {
    let mut run = recorded(MAIN);
    let late = run.tape().tick_starts[8] as usize;
    enter(&mut run, late, "echo(late);");
    let rest = first_at(&run, "rest");
    let rest = enter(&mut run, rest, "$rings = 5;");
    enter(&mut run, rest, "ring(1);");
    assert_eq!(console(&run), ["rang 3", "$rings = 5;", "ring(1);", "rang 11", "rang 23"]);

    let mut edited = unrecorded(MAIN.replace("ring(2)", "ring(3)").as_bytes());
    edited.repeat_inputs(&run);
    edited.record(10);
    assert_eq!(console(&edited), ["rang 7", "$rings = 5;", "ring(1);", "rang 11", "rang 23"]);
}

#[test]
fn a_recording_grows_without_repeating_itself() {
    let mut run =
        recorded("function beat() { echo(getSimTime()); schedule(300, 0, beat); } beat();");
    run.record(30);
    assert_eq!(console(&run), ["0", "300", "600", "900"]);
    let rest = run.tape().tick_starts[20] as usize;
    let events = run.machine_at(rest).scheduled().map(|event| (event.time, event.name));
    assert_eq!(events.collect::<Vec<_>>(), [(900, "beat".into())]);
}

#[test]
fn a_pause_inside_a_callback_shows_the_objects_of_that_moment() {
    let mut run = recorded(
        "datablock ItemData(Flag) { mass = 1; };\nfunction Flag::onRemove() {\n$gone++;\n}\n\
         new SimGroup(Flags) { new Item(Red) { dataBlock = Flag; team = 1; }; };\nFlags.delete();",
    );
    let paused = first_at(&run, "a.cs:3");
    let machine = run.machine_at(paused);
    let group = machine.members(ROOT_GROUP).next_back().unwrap();
    let flag = machine.members(group).next().unwrap();
    assert_eq!(machine.object(flag).unwrap().name, "Red");
    assert_eq!(machine.fields(flag)[1], ("team".into(), "1".into()));
    assert_eq!(run.machine_at(usize::MAX).object(flag), None);
}

#[test]
fn runaways_end_in_errors_and_the_console_still_works() {
    for (script, code) in
        [("while (1) {}", "step-limit"), ("function f() { f(); } f();", "depth-limit")]
    {
        let mut run = recorded(script);
        assert!(console(&run)[0].contains(code), "{script}");
        assert_eq!(run.tape().lines[0].place, Some(("a.cs".to_owned(), 1)));
        let rest = run.tape().tick_starts[1] as usize;
        enter(&mut run, rest, "6 * 7");
        assert_eq!(console(&run)[2], "42");
    }
    let mut run = recorded("function f() { schedule(32, 0, f); while (1) {} } f();");
    run.record(1000);
    assert!(run.ticks() < 5);
    assert!(console(&run).last().unwrap().contains("the recording ends here"));
    assert_eq!(run.machine_at(usize::MAX).depth(), 0);
}

fn printed(run: &Run) -> String {
    let lines = run.tape().lines.iter();
    let lines = lines.filter(|line| line.kind == LineKind::Printed(Stream::Output));
    lines.map(|line| format!("{}\n", line.text)).collect()
}

#[test]
fn watching_does_not_change_what_a_script_does() {
    let mut compared = 0;
    for seed in 0..100 {
        let text = generate::program(seed, Target::DEFAULT).into_bytes();
        let (mut plain, mut host) = (Machine::new(options()), Transcript::default());
        let ran = plain.run_source(&mut host, &SourceFile::new("a.cs", &*text));
        if ran.and_then(|()| plain.advance(&mut host, 32)).is_err() {
            continue;
        }
        compared += 1;
        let mut run = unrecorded(&text);
        run.record(1);
        assert!(run.machine_at(usize::MAX).globals().eq(plain.globals()), "seed {seed}");
        assert_eq!(printed(&run), host.output.to_str_lossy(), "seed {seed}");
    }
    assert!(compared > 30, "{compared}");
}
