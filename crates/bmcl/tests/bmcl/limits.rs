//! Scripts that are long, deep or wide. Each must run right or be refused with an error.

use opsmith_base::SourceFile;
use opsmith_base::limits::MAX_NESTING;
use opsmith_bmcl::brain::Brain;
use opsmith_bmcl::check::check;
use opsmith_bmcl::compile::{Tables, compile};
use opsmith_bmcl::interface::{INIT, Interface};
use opsmith_bmcl::vm::Script;
use opsmith_bmcl::{brain, codes};

use crate::language::{brains, calls};
use crate::support::qemu::Tools;
use crate::support::recording::{Dice, assert_same_turns, random_events};
use crate::support::{interpreter, machine, program};

fn repeated(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

/// Every brain makes these calls for `init` and then the events.
#[track_caller]
fn expect(members: &str, events: &[&str], expected: &str) {
    let program = program(&format!("monster m {{ {members} }}"));
    for mut brain in brains(&program) {
        brain.spawn(0);
        let found: String = ["init"]
            .iter()
            .chain(events)
            .map(|name| calls(&program, &mut *brain, 0, name))
            .collect();
        assert_eq!(found, expected);
    }
}

#[test]
fn long_chains_are_not_nesting() {
    const LENGTH: usize = 5000;
    expect(
        &format!("var x; event init: {{ x = 2; sound(x{}); }}", " + x".repeat(LENGTH)),
        &[],
        "sound(10002)",
    );
    expect(
        &format!("var x; event init: {{ sound(x{} || 1); }}", " || x".repeat(LENGTH)),
        &[],
        "sound(1)",
    );
    let arms = repeated(LENGTH, |arm| format!("if (x == {arm}) {{ sound({arm}); }} else "));
    expect(
        &format!("var x; event init: {{ x = 4999; {arms} {{ }} fire(); }}"),
        &[],
        "sound(4999) fire()",
    );
}

#[test]
fn long_chains_of_calls() {
    let functions =
        repeated(2000, |level| format!("function f{level}: {{ f{}(); energy++; }}", level + 1));
    let members = format!(
        "{functions} function f2000: {{ wait(trigger); }} event init: {{ f0(); sound(energy); }}"
    );
    expect(&members, &["trigger"], "sound(2000)");
}

#[test]
fn waiting_functions_are_not_copied_without_bound() {
    let functions =
        repeated(40, |level| format!("function f{level}: {{ f{0}(); f{0}(); }}", level + 1));
    let members =
        format!("{functions} function f40: {{ wait(trigger); sound(1); }} event init: {{ f0(); }}");
    expect(&members, &["trigger", "trigger"], "sound(1)sound(1)");
}

fn nestings(depth: usize) -> [String; 5] {
    let around = |before: &str, inner: &str, after: &str| {
        format!("{}{inner}{}", before.repeat(depth), after.repeat(depth))
    };
    [
        format!("sound({});", around("(energy + ", "1", ")")),
        format!("sound({});", around("f(", "1", ")")),
        around("if (!energy) {", "sound(1);", "}"),
        around("while (!energy) {", "sound(1); return;", "}"),
        repeated(depth, |level| format!("context c{level} {{"))
            + "sound(1); wait(trigger);"
            + &"}".repeat(depth),
    ]
}

#[test]
fn nesting_works_up_to_the_limit_and_is_refused_beyond() {
    let members = |body| format!("function f(x): integer {{ return x; }} event init: {{ {body} }}");
    nestings(MAX_NESTING).into_iter().for_each(|body| expect(&members(body), &[], "sound(1)"));
    let operators = "1 || 1 && 1 | 1 ^ 1 & 1 == 1 < 1 << 1 + 1 * (".repeat(200);
    for body in nestings(100_000).into_iter().chain([
        operators,
        "-~".repeat(100_000),
        "energy = ".repeat(100_000),
    ]) {
        let source = SourceFile::new("deep.bmcl", format!("monster m {{ {} }}", members(body)));
        let codes: Vec<_> = check(&source, &Interface::builtin())
            .diagnostics
            .iter()
            .map(|found| found.code)
            .collect();
        assert_eq!(codes, [codes::LIMIT]);
    }
}

#[test]
fn offsets_and_branches_beyond_a_word() {
    const COUNT: usize = 8300;
    let variables = repeated(COUNT, |index| format!("var v{index};"));
    let locals = repeated(COUNT, |index| format!("var x{index} = energy + {index};"));
    let uses = repeated(COUNT, |index| format!("v{index} += x{index};"));
    let program = program(&format!(
        "monster m {{ {variables} event init: {{ if (random(2) | 1) {{ {locals} fire(); {uses} }} fire(); }} }}"
    ));
    let recording = random_events(&program, interpreter(&program), 0, 0);
    assert_eq!(recording.turns[0].variables[COUNT - 1], COUNT as i32 - 1);
    assert_same_turns(
        &recording.turns,
        &random_events(&program, machine(&program, Tables::Constant), 0, 0).turns,
        "ours",
    );
    let Some(tools) = Tools::find(false) else { return };
    tools.assemble_host(&program.interface);
    assert_same_turns(
        &recording.turns,
        &tools.replay_script(&program, &compile(&program).assembly, &recording).turns,
        "QEMU",
    );
}

#[test]
fn a_runaway_is_stopped_and_named() {
    for body in ["while (energy >= 0) { energy |= 1; }", "sound(deeper());"] {
        let program = program(&format!(
            "monster imp {{ function deeper: integer {{ return deeper() + 1; }} event init: {{ {body} }} }}"
        ));
        let mut script = Script::new(program.clone());
        let mut compiled = machine(&program, Tables::Constant);
        (script.step_limit, compiled.step_limit) = (100_000, 600_000);
        let brains: [(Box<dyn Brain>, &str); 2] = [
            (Box::new(brain::Interpreter::new(script)), "`event init` of `imp`"),
            (Box::new(compiled), "`init` of `imp`"),
        ];
        for (mut brain, name) in brains {
            brain.spawn(0);
            let error = brain.raise(0, INIT, &mut Dice(fastrand::Rng::with_seed(0))).unwrap_err();
            assert!(error.code == codes::RUNAWAY && error.message.contains(name), "{error}");
        }
    }
}
