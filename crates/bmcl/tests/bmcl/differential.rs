//! The interpreter against compiled code. `BMCL_PROGRAMS` sets the number of random programs.

use std::io::Write;
use std::sync::Arc;

use opsmith_base::SourceFile;
use opsmith_bmcl::asm::assemble;
use opsmith_bmcl::check::check;
use opsmith_bmcl::compile::{Tables, compile_with};
use opsmith_bmcl::generate;
use opsmith_bmcl::interface::Interface;
use opsmith_bmcl::program::Program;

use crate::support::qemu::{ORIGIN, Tools};
use crate::support::recording::{Recording, assert_same_turns, random_events, realistic};
use crate::support::{BOTH_TABLES, EXAMPLES, example, interpreter, machine, program};

const EVENTS_PER_PROGRAM: usize = 300;

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("BMCL_PROGRAMS").map_or(60, |count| count.parse().unwrap())
}

/// Holds both kinds of tables to a recording. Gives how many objects had constant tables.
fn agree_under_qemu(
    tools: &Tools,
    program: &Arc<Program>,
    recording: &Recording,
    what: &str,
) -> usize {
    let mut constant = 0;
    for tables in BOTH_TABLES {
        let what = format!("{what} with {tables:?} tables");
        let compiled = compile_with(program, tables);
        let replay = tools.replay_script(program, &compiled.assembly, recording);
        assert_same_turns(&recording.turns, &replay.turns, &what);
        for (turn, (&is_ignored, &entry)) in
            recording.ignored.iter().zip(&replay.entries).enumerate()
        {
            assert!(!is_ignored || entry == 0, "{what}: turn {turn} is ignored but has an entry");
        }
        constant +=
            compiled.layouts.iter().filter(|layout| layout.tables == Tables::Constant).count();
    }
    constant
}

#[test]
fn the_examples_agree_under_qemu() {
    let Some(tools) = Tools::find(false) else { return };
    for name in EXAMPLES {
        let program = example(name);
        tools.assemble_host(&program.interface);
        agree_under_qemu(&tools, &program, &realistic(&program), name);
        agree_under_qemu(
            &tools,
            &program,
            &random_events(&program, interpreter(&program), 1, 3000),
            name,
        );
    }
}

#[test]
fn a_games_own_interface_agrees_under_qemu() {
    let Some(tools) = Tools::find(false) else { return };
    let interface =
        "field floor; type lift { action ride(a, b, c, d); query mix(a, b, c); event called; }";
    let interface = Interface::parse(&SourceFile::new("game.bmci", interface)).value.unwrap();
    let script = "lift a {
        var x;
        function go(p, q, r, s, t): { context *moving { ride(s + 1, r * 3, q - p, t); wait(endride); floor += q; } }
        event called: { go(x, x++, mix(floor, x + 1, -x), energy, floor); x = mix(mix(1, 2, 3), floor, x); }
        event playerhit moving: { ride(x + 1, x + 2, x + 3, x + 4); }
    }";
    let program = Arc::new(check(&SourceFile::new("a.bmcl", script), &interface).value.unwrap());
    tools.assemble_host(&interface);
    agree_under_qemu(
        &tools,
        &program,
        &random_events(&program, interpreter(&program), 1, 500),
        "lift",
    );
}

#[test]
fn random_programs_agree_under_qemu() {
    let Some(tools) = Tools::find(false) else { return };
    tools.assemble_host(&program("").interface);
    let (mut objects, mut constant, mut events, mut calls) = (0, 0, 0, 0);
    for seed in seeds() {
        let program = program(&generate::program(seed));
        let recording = random_events(&program, interpreter(&program), seed, EVENTS_PER_PROGRAM);
        constant += agree_under_qemu(&tools, &program, &recording, &format!("seed {seed}"));
        objects += program.objects.len();
        events += recording.turns.len();
        calls += recording.turns.iter().map(|turn| turn.calls.len()).sum::<usize>();
    }
    assert!(2 * constant > objects && calls > events / 4, "the programs exercise too little");
    let programs = seeds().end;
    let summary = format!(
        "{programs} programs, {objects} objects ({constant} with constant tables), {events} events, {calls} calls"
    );
    writeln!(std::io::stdout(), "agreed under QEMU: {summary}").unwrap();
}

#[test]
fn random_programs_agree_on_the_built_in_processor() {
    for seed in seeds().map(|seed| seed + (1 << 32)) {
        let program = program(&generate::program(seed));
        let expected = random_events(&program, interpreter(&program), seed, EVENTS_PER_PROGRAM);
        for tables in BOTH_TABLES {
            let found =
                random_events(&program, machine(&program, tables), seed, EVENTS_PER_PROGRAM);
            assert_same_turns(
                &expected.turns,
                &found.turns,
                &format!("seed {seed} with {tables:?} tables"),
            );
        }
    }
}

/// This also shows that GNU as rewrites no instruction and no branch.
#[test]
fn our_assembler_gives_the_bytes_of_gnu_as() {
    let Some(tools) = Tools::find(false) else { return };
    for seed in 0..seeds().end / 2 {
        let program = program(&generate::program(seed));
        let text =
            String::from_utf8(compile_with(&program, BOTH_TABLES[seed as usize % 2]).assembly)
                .unwrap();
        let routines =
            program.interface.services.iter().map(|service| format!("game_{}", service.name));
        let externals: Vec<_> = routines.zip((0x100..).step_by(2)).collect();
        let image = assemble(&text, ORIGIN, externals.iter().cloned().collect()).unwrap();

        tools.assemble("script", &text);
        let data = ORIGIN + image.text_size.next_multiple_of(4);
        let defined: String =
            externals.iter().map(|(name, address)| format!(" --defsym={name}={address}")).collect();
        tools.run(&format!("m68k-linux-gnu-ld -N --no-warn-rwx-segments -e 0 -Ttext={ORIGIN:#x} -Tdata={data:#x}{defined} script.o -o linked"), &[]);
        tools.run("m68k-linux-gnu-objcopy -O binary linked flat", &[]);
        assert!(std::fs::read(tools.path("flat")).unwrap() == image.bytes, "seed {seed}");
    }
}
