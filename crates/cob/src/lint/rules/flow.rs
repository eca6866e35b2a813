//! Runs that go where they should not: past a function's end, round a `var`, or back into a caller.

use opsmith_base::Severity;
use opsmith_base::lint::{Rule, Setting};

use crate::Target;
use crate::isa::Op;
use crate::lint::code::Function;
use crate::lint::finding::{Finding, Mend, Reach, Subject};
use crate::lint::unit::{Unit, shown};

pub const RULES: &[Rule] = &[RUNS_ON, VAR_IN_LOOP, RECURSIVE_CALL];

const RUNS_ON: Rule = Rule {
    id: "runs-on",
    severity: Some(Severity::Warning),
    summary: "A run can get past the end of a function, and goes on in the next one.",
    advice: "Earlier compilers add no return to a function that ends in `if (...) { return; }`, and \
        Scriptor gives an empty function no code. End the function with `return 0;`, or compile it \
        with no dialect.",
    bad: "Check(shots) {\n    if (shots) { return 1; }\n    runs-on;\n}\nCreate() { sleep 500; }\n",
    good: "Check(shots) {\n    if (shots) { return 1; }\n    return 0;\n}\nCreate() { sleep 500; }\n",
    setting: Setting::Source,
};

const VAR_IN_LOOP: Rule = Rule {
    id: "var-in-loop",
    severity: Some(Severity::Warning),
    summary: "A `var` inside a loop makes the stack grow with each turn.",
    advice: "A `var` takes a new slot whenever it runs. TA has 32 for a thread and does not check, \
        so it overwrites other memory; Recoil's stack grows for as long as the loop runs. Declare \
        the variable before the loop.",
    bad: "Create() {\n    while (get BUILD_PERCENT_LEFT) {\n        var delay;\n        delay = rand(100, 500);\n        sleep delay;\n    }\n}\n",
    good: "Create() {\n    var delay;\n    while (get BUILD_PERCENT_LEFT) {\n        delay = rand(100, 500);\n        sleep delay;\n    }\n}\n",
    setting: Setting::Source,
};

const RECURSIVE_CALL: Rule = Rule {
    id: "recursive-call",
    severity: Some(Severity::Warning),
    summary: "A function calls itself, directly or through others.",
    advice: "On TA each call takes one of the unit's 8 thread slots (16 on Kingdoms), and with none \
        left the caller blocks for good. On Recoil each call adds a frame. Write a loop.",
    bad: "Pulse() { sleep 500; call-script Pulse(); }\n",
    good: "Pulse() { while (get HEALTH) { sleep 500; } }\n",
    setting: Setting::Source,
};

pub fn check(unit: &Unit, findings: &mut Vec<Finding>) {
    for function in unit.functions() {
        findings.extend(running_on(unit, function));
        vars_in_loops(unit, function, findings);
    }
    recursion(unit, findings);
}

/// Whether a run gets past the end. A function with no code is entered only if something calls it,
/// and Recoil skips the script's own calls of one.
pub fn runs_on(unit: &Unit, function: &Function) -> bool {
    let entrance = unit.entrance(function);
    let is_entered = match unit.target {
        Target::Recoil => entrance.call_in.is_some(),
        _ => entrance.arguments.is_some(),
    };
    function.runs_on && (is_entered || !function.statements.is_empty())
}

fn running_on(unit: &Unit, function: &Function) -> Option<Finding> {
    if !runs_on(unit, function) {
        return None;
    }
    let name = unit.name(function);
    let cause = if function.statements.is_empty() {
        "has no code, so it"
    } else {
        "has a path with no return, which"
    };
    let message = match unit.cob.scripts.get(function.script + 1) {
        Some(next) => format!("`{name}` {cause} runs on into `{}`", shown(&next.name)),
        None => format!("`{name}` {cause} runs off the end of the code"),
    };
    let finding = Finding::new(&RUNS_ON, Reach::Fault, Subject::End(function.script), message);
    Some(finding.help("end it with `return 0;`"))
}

fn vars_in_loops(unit: &Unit, function: &Function, findings: &mut Vec<Finding>) {
    let statements = &function.statements;
    // A `var` in a loop comes at or after the loop's landing.
    if !statements.iter().skip_while(|it| !it.is_landing).any(|it| it.op == Op::StackAlloc) {
        return;
    }
    // The earliest statement that a run from each one can jump back to.
    let mut earliest = vec![usize::MAX; statements.len() + 1];
    for index in (0..statements.len()).rev() {
        let onward = |next: usize| if next <= index { next } else { earliest[next] };
        earliest[index] = function.successors(index).map(onward).min().unwrap_or(usize::MAX);
    }
    let declarations = statements.iter().enumerate().filter(|(_, it)| it.op == Op::StackAlloc);
    for (slot, (index, declaration)) in (0..).zip(declarations) {
        if declaration.is_reached && earliest[index] <= index {
            let name = unit.variable_name(function.local(slot));
            let message =
                format!("`{name}` is declared in a loop, so the stack grows with each turn");
            let subject =
                Subject::Local { script: function.script, slot, address: declaration.address };
            let finding = Finding::new(&VAR_IN_LOOP, Reach::Fault, subject, message);
            findings.push(finding.help("declare it before the loop").mend(Mend::Hoist));
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Waiting,
    Open,
    Done,
}

/// Searches the calls depth first, and reports each that goes to a function which is still open.
fn recursion(unit: &Unit, findings: &mut Vec<Finding>) {
    let mut visits = vec![Visit::Waiting; unit.cob.scripts.len()];
    let mut open = Vec::new();
    for root in unit.functions() {
        if visits[root.script] == Visit::Waiting {
            open.push((root, root.reached()));
        }
        while let Some((caller, rest)) = open.last_mut() {
            let caller = *caller;
            visits[caller.script] = Visit::Open;
            let mut calls = rest.filter(|statement| statement.op != Op::StartScript);
            let Some((call, callee)) = calls.find_map(|it| Some((it, unit.callee(it)?))) else {
                visits[caller.script] = Visit::Done;
                open.pop();
                continue;
            };
            match visits[callee.script] {
                Visit::Waiting => open.push((callee, callee.reached())),
                Visit::Open => findings.push(recursive_call(unit, caller, callee, call.address)),
                Visit::Done => {}
            }
        }
    }
}

fn recursive_call(unit: &Unit, caller: &Function, callee: &Function, address: u32) -> Finding {
    let name = unit.name(caller);
    let message = match caller.script == callee.script {
        true => format!("`{name}` calls itself"),
        false => format!("`{name}` calls `{}`, whose calls lead back to it", unit.name(callee)),
    };
    Finding::new(&RECURSIVE_CALL, Reach::Fault, Subject::instruction(caller, address), message)
}
