//! The examples against state machines in C that do the same, built by GCC. Counts of instructions
//! and bytes do not depend on the machine, so they can be asserted. `--nocapture` shows them.

use opsmith_bmcl::compile::{c_header, compile};
use opsmith_bmcl::program::Program;

use crate::support::qemu::Tools;
use crate::support::recording::{Recording, assert_same_turns, random_events, realistic};
use crate::support::{example, interpreter, test_path};

/// Every C machine has this size, and the script's one variable, if any, at this offset.
const C_INSTANCE: (usize, usize) = (16, 8);

struct Figures {
    instructions: usize,
    code: u32,
    data: u32,
}

fn measure(tools: &Tools, recording: &Recording) -> Figures {
    let (code, data) = tools.script_size();
    Figures { instructions: tools.count_instructions(recording), code, data }
}

/// Builds a C machine, and measures it once it has proved to act as the script does.
fn measure_c(
    tools: &Tools,
    name: &str,
    flags: &str,
    program: &Program,
    recordings: [&Recording; 2],
) -> Figures {
    let command = format!(
        "m68k-linux-gnu-gcc -m68030 -O2 -fomit-frame-pointer -fno-pic -ffreestanding -I.{flags} -c -o script.o"
    );
    tools.run(&command, &[&test_path(&format!("c/{name}.c"))]);
    tools.link();
    for recording in recordings {
        let layout = |object: usize| {
            (C_INSTANCE.0, vec![C_INSTANCE.1; program.objects[object].variables.len()])
        };
        assert_same_turns(&recording.turns, &tools.replay(program, recording, layout).turns, name);
    }
    measure(tools, recordings[0])
}

#[test]
fn the_examples_take_no_more_instructions_or_code_than_c() {
    let Some(tools) = Tools::find(true) else { return };
    println!(
        "| example | events | built by | instructions | code bytes | data bytes |\n|---|---|---|---|---|---|"
    );
    let mut totals = [0; 2];
    for name in ["guard", "patrol", "boss", "puzzle"] {
        let program = example(name);
        let (mix, mut random) =
            (realistic(&program), random_events(&program, interpreter(&program), 1, 2000));
        // A second `init` is ignored by the scripts, and no game raises one.
        let instances = random.objects.len();
        let later = random.turns.split_off(instances);
        random.turns.extend(later.into_iter().filter(|turn| turn.event != 0));
        let compiled = compile(&program);
        std::fs::write(tools.path("script.bmcl.h"), c_header(&program, &compiled)).unwrap();
        tools.assemble_host(&program.interface);
        tools.replay_script(&program, &compiled.assembly, &mix);
        let ours = measure(&tools, &mix);
        let [plain, tuned] = ["", " -DREGISTERS"]
            .map(|flags| measure_c(&tools, name, flags, &program, [&mix, &random]));
        for (builder, Figures { instructions, code, data }) in
            [("opsmith", &ours), ("GCC", &plain), ("GCC, registers", &tuned)]
        {
            println!(
                "| {name} | {} | {builder} | {instructions} | {code} | {data} |",
                mix.turns.len()
            );
        }
        for theirs in [&plain, &tuned] {
            assert!(ours.instructions <= theirs.instructions && ours.code <= theirs.code, "{name}");
        }
        totals = [totals[0] + ours.instructions, totals[1] + plain.instructions];
    }
    assert!(2 * totals[0] <= totals[1], "{totals:?}");
}
