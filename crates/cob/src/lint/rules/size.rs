//! Functions that hold too much, or nothing.

use opsmith_base::Severity;
use opsmith_base::lint::{Rule, Setting};

use super::flow::runs_on;
use crate::Target;
use crate::isa::Op;
use crate::lint::code::{Function, Value};
use crate::lint::finding::{Finding, Reach, Subject};
use crate::lint::unit::Unit;

pub const RULES: &[Rule] = &[LONG_FUNCTION, HIGH_COMPLEXITY, EMPTY_FUNCTION];

const LONG_FUNCTION: Rule = Rule {
    id: "long-function",
    severity: Some(Severity::Warning),
    summary: "Half the number of a function's instructions exceeds 100.",
    advice: "That is a hundred plain statements, or fewer with long expressions. Split it into \
        steps with names. Flags that `|` joins count as one instruction.",
    bad: "#define NOD turn head to x-axis <9> speed <90>; sleep 100; turn head to x-axis 0 speed <90>; sleep 100;\n#define NODS NOD NOD NOD NOD NOD\npiece head;\nCreate() { NODS NODS NODS NODS NODS }\n",
    good: "piece head;\nNod() { turn head to x-axis <9> speed <90>; sleep 100; turn head to x-axis 0 speed <90>; sleep 100; }\nCreate() { var nods; for (nods = 0; nods < 25; ++nods) { call-script Nod(); } }\n",
    setting: Setting::Source,
};

const HIGH_COMPLEXITY: Rule = Rule {
    id: "high-complexity",
    severity: Some(Severity::Warning),
    summary: "One more than the number of a function's tests exceeds 15.",
    advice: "Each `if` and each loop adds a path to follow and to try. Split the function, or work \
        the value out. Tests of constants add no path, and do not count.",
    bad: "#define STEP(n) if (level == n) { sleep n * 100; }\nWait(level) {\n    STEP(1) STEP(2) STEP(3) STEP(4) STEP(5) STEP(6) STEP(7) STEP(8)\n    STEP(9) STEP(10) STEP(11) STEP(12) STEP(13) STEP(14) STEP(15)\n}\n",
    good: "Wait(level) { sleep level * 100; }\n",
    setting: Setting::Source,
};

const EMPTY_FUNCTION: Rule = Rule {
    id: "empty-function",
    severity: Some(Severity::Info),
    summary: "A function does nothing but return 0.",
    advice: "Engines skip a call-in that is missing, so an empty one can usually go. Stubs named \
        `lua_...` are exempt, and so are call-ins whose 0 is an answer, such as an aim's.",
    bad: "StopMoving() { return 0; }\n",
    good: "piece wake;\nStopMoving() { hide wake; }\n",
    setting: Setting::Source,
};

const MAX_LINES: usize = 100;
const INSTRUCTIONS_PER_LINE: usize = 2;
const MAX_COMPLEXITY: usize = 15;

pub fn check(unit: &Unit, findings: &mut Vec<Finding>) {
    for function in unit.functions() {
        let (name, length) = (unit.name(function), function.length);
        let mut report = |rule, message| {
            findings.push(Finding::new(
                rule,
                Reach::Function,
                Subject::Function(function.script),
                message,
            ));
        };
        if length / INSTRUCTIONS_PER_LINE > MAX_LINES {
            let most = MAX_LINES * INSTRUCTIONS_PER_LINE;
            report(&LONG_FUNCTION, format!("`{name}` has {length} instructions, more than {most}"));
        }
        let tests = function.statements.iter().filter(|it| it.op == Op::JumpIfFalse);
        let complexity = 1 + tests.filter(|test| test.constant_test().is_none()).count();
        if complexity > MAX_COMPLEXITY {
            let message =
                format!("`{name}` has a complexity of {complexity}, more than {MAX_COMPLEXITY}");
            report(&HIGH_COMPLEXITY, message);
        }
        if is_empty(function) && !has_purpose(unit, function) && !runs_on(unit, function) {
            report(&EMPTY_FUNCTION, format!("`{name}` does nothing"));
        }
    }
}

fn is_empty(function: &Function) -> bool {
    function.statements.iter().all(|statement| match statement.op {
        Op::Return => statement.values == [Value::Constant(0)],
        op => op == Op::StackAlloc,
    })
}

fn has_purpose(unit: &Unit, function: &Function) -> bool {
    // Only Recoil takes the result of `Killed`.
    let is_heard = unit.target == Target::Recoil || unit.name(function) != "Killed";
    let answers = unit.entrance(function).call_in.is_some_and(|call_in| call_in.has_result);
    answers && is_heard || unit.is_lua_stub(function)
}
