//! Runs the scripts in `scripts/` on the interpreter and as compiled code.
//!
//! A line `#> EVENT: CALLS` raises an event on the object declared last, and lists the calls that
//! must follow. `init` is not raised unless listed. `#> new` starts again with a new instance.

use opsmith_bmcl::brain::Brain;
use opsmith_bmcl::interface::{Interface, ServiceId};
use opsmith_bmcl::program::Program;
use opsmith_bmcl::vm::Host;

use crate::support::{BOTH_TABLES, event, example, interpreter, machine, program, test_path};

/// Writes down calls. Every query answers 7.
struct Scribe<'a>(&'a Interface, Vec<String>);

impl Host for Scribe<'_> {
    fn call(&mut self, service: ServiceId, arguments: &[i32], _fields: &mut [i32]) -> i32 {
        let arguments: Vec<_> = arguments.iter().map(i32::to_string).collect();
        self.1.push(format!("{}({})", self.0.services[service as usize].name, arguments.join(",")));
        7
    }
}

pub fn calls(program: &Program, brain: &mut dyn Brain, instance: usize, name: &str) -> String {
    let mut scribe = Scribe(&program.interface, Vec::new());
    brain.raise(instance, event(program, name), &mut scribe).unwrap();
    scribe.1.join(" ")
}

pub fn brains(program: &std::sync::Arc<Program>) -> [Box<dyn Brain>; 3] {
    let [constant, in_instance] = BOTH_TABLES.map(|tables| Box::new(machine(program, tables)));
    [Box::new(interpreter(program)), constant, in_instance]
}

#[test]
fn scripts_do_what_they_expect() {
    let mut expectations = 0;
    for entry in std::fs::read_dir(test_path("scripts")).unwrap() {
        let path = entry.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        let program = program(&text);
        for (kind, mut brain) in brains(&program).into_iter().enumerate() {
            let (mut objects, mut instances) = (0, 0);
            for (number, line) in (1..).zip(text.lines()) {
                objects += usize::from(line.starts_with("monster "));
                if line.starts_with("monster ") || line == "#> new" {
                    brain.spawn(objects - 1);
                    instances += 1;
                } else if let Some((name, expected)) =
                    line.strip_prefix("#> ").and_then(|rest| rest.split_once(':'))
                {
                    let found = calls(&program, &mut *brain, instances - 1, name);
                    assert_eq!(found, expected.trim(), "{}:{number}, brain {kind}", path.display());
                    expectations += 1;
                }
            }
        }
    }
    assert!(expectations > 300);
}

#[test]
fn two_instances_in_different_contexts_do_not_disturb_each_other() {
    let guard = example("guard");
    for mut brain in brains(&guard) {
        brain.spawn(0);
        brain.spawn(0);
        let mut raise = |instance, name| calls(&guard, &mut *brain, instance, name);
        assert_eq!(["playerhit"; 3].map(|name| raise(0, name))[2], "playerangle() turn(187)");
        assert_eq!(raise(1, "endturn"), "fire()");
        assert_eq!(raise(1, "moveobstruct"), "");
        assert_eq!(raise(0, "seeplayer"), "");
        assert_eq!(raise(1, "seeplayer"), "playerangle() turn(7)");
        assert_eq!(raise(0, "endturn"), "forward(0)");
        assert_eq!(raise(0, "moveobstruct"), "stop()");
        assert_eq!([brain.variables(0), brain.variables(1)], [[3], [0]]);
    }
}
