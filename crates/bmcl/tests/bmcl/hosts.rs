//! The example games, built as their comments say, and the guard's two forms.

use opsmith_bmcl::compile::{c_header, compile};

use crate::support::qemu::Tools;
use crate::support::recording::{Recording, random_events, realistic};
use crate::support::{event, example, example_path, interpreter};

const TRANSCRIPT: &[u8] = b"turn\nfire\nturn\nforward\nstop\n";

#[test]
fn the_example_host_in_assembly_runs() {
    let Some(tools) = Tools::find(false) else { return };
    tools.assemble("guard", compile(&example("guard")).assembly);
    tools.assemble("host", std::fs::read(example_path("host.s")).unwrap());
    tools.run("m68k-linux-gnu-ld host.o guard.o -o game", &[]);
    assert_eq!(tools.run("qemu-m68k -cpu m68030 ./game", &[]), TRANSCRIPT);
}

#[test]
fn the_example_host_in_c_runs_with_the_header() {
    let Some(tools) = Tools::find(true) else { return };
    let guard = example("guard");
    let compiled = compile(&guard);
    std::fs::write(tools.path("guard.bmcl.h"), c_header(&guard, &compiled)).unwrap();
    tools.assemble("guard", compiled.assembly);
    for level in ["-O0", "-O2"] {
        let flags = "-Wall -Werror -ffreestanding -nostdlib -static -z noexecstack -I.";
        tools.run(
            &format!("m68k-linux-gnu-gcc -m68030 {level} {flags} guard.o -o game"),
            &[&example_path("host.c")],
        );
        assert_eq!(tools.run("qemu-m68k -cpu m68030 ./game", &[]), TRANSCRIPT);
    }
}

#[test]
fn the_guard_with_a_flag_and_the_guard_with_a_context_act_the_same() {
    let [with_context, with_flag] = ["guard", "guard-flag"].map(example);
    let deeds = |recording: Recording| -> Vec<_> {
        recording
            .turns
            .into_iter()
            .map(|turn| (turn.instance, turn.event, turn.calls, turn.variables[0]))
            .collect()
    };
    assert_eq!(deeds(realistic(&with_context)), deeds(realistic(&with_flag)));
    for seed in 0..20 {
        let [one, other] = [&with_context, &with_flag]
            .map(|guard| random_events(guard, interpreter(guard), seed, 500));
        assert_eq!(deeds(one), deeds(other), "seed {seed}");
    }
}

#[test]
fn an_event_that_a_fleeing_guard_ignores_runs_no_instruction() {
    let Some(tools) = Tools::find(false) else { return };
    let extra_instructions = |name| {
        let guard = example(name);
        tools.assemble_host(&guard.interface);
        let mut recording = realistic(&guard);
        let runs = |turn: &crate::support::recording::Turn| {
            turn.calls
                .iter()
                .any(|call| guard.interface.services[call.0 as usize].name == "forward")
        };
        let fleeing = recording.turns.iter().position(runs).unwrap();
        recording.turns.truncate(fleeing + 1);
        tools.replay_script(&guard, &compile(&guard).assembly, &recording);
        let before = tools.count_instructions(&recording);
        assert!(before > 0);
        for name in ["playerhit", "seeplayer", "hitplayer", "endturn"] {
            let mut turn = recording.turns[fleeing].clone();
            (turn.event, turn.calls) = (event(&guard, name), Vec::new());
            recording.turns.push(turn);
        }
        tools.count_instructions(&recording) - before
    };
    assert_eq!(extra_instructions("guard"), 0);
    assert!(extra_instructions("guard-flag") >= 12);
}
