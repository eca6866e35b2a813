//! Tests that decide nothing, and code that cannot run.

use foldhash::HashMap;
use opsmith_base::Severity;
use opsmith_base::lint::{Rule, Setting};

use crate::isa::{Op, Operand};
use crate::lint::code::{Function, Statement, Variable};
use crate::lint::finding::{Finding, Reach, Subject};
use crate::lint::unit::Unit;

pub const RULES: &[Rule] = &[ALWAYS_TRUE, DEAD_CODE, DUPLICATE_IF, SLEEP_ONLY_GUARD];

const ALWAYS_TRUE: Rule = Rule {
    id: "always-true",
    severity: Some(Severity::Info),
    summary: "An `if` or a loop tests a constant that is not 0.",
    advice: "Such an `if` decides nothing. Such a loop ends only by `return`, `break` or a signal, \
        which is often meant. A test of a macro is taken for a switch and is exempt. More than \
        three such `if`s in one function give one finding.",
    bad: "piece flare;\nCreate() { if (1) { hide flare; } }\n",
    good: "piece flare;\nCreate() { hide flare; }\n",
    setting: Setting::Source,
};

const DEAD_CODE: Rule = Rule {
    id: "dead-code",
    severity: Some(Severity::Warning),
    summary: "Code cannot run: it is behind a test of the constant 0, a `return` or an endless loop.",
    advice: "Take it out, or mend what keeps it from running. To keep it for later, put it between \
        `#if 0` and `#endif`. A test of a macro is taken for a switch and is exempt.",
    bad: "piece flare;\nCreate() { if (0) { hide flare; } }\n",
    good: "piece flare;\nCreate() { hide flare; }\n",
    setting: Setting::Source,
};

const DUPLICATE_IF: Rule = Rule {
    id: "duplicate-if",
    severity: Some(Severity::Info),
    summary: "An `if` repeats the test of the one before it, and nothing can have changed the answer.",
    advice: "Join the two, or mend the second test. A first body that assigns what is tested is \
        exempt, as is one that sleeps, waits or calls while a static or a port is tested.",
    bad: "piece left, right;\nFlash(shot) {\n    if (shot == 0) { show left; }\n    if (shot == 0) { show right; }\n}\n",
    good: "piece left, right;\nFlash(shot) {\n    if (shot == 0) { show left; }\n    if (shot == 1) { show right; }\n}\n",
    setting: Setting::Source,
};

const SLEEP_ONLY_GUARD: Rule = Rule {
    id: "sleep-only-guard",
    severity: Some(Severity::Info),
    summary: "An `if` with no `else` guards nothing but a `sleep`.",
    advice: "It is often a frame of an animation whose motions were lost, or a wait that should be \
        a `while`.",
    bad: "Create() { if (get BUILD_PERCENT_LEFT) { sleep 500; } }\n",
    good: "Create() { while (get BUILD_PERCENT_LEFT) { sleep 500; } }\n",
    setting: Setting::Source,
};

/// Up to this many `if`s that always hold are reported one by one. More are the frames of an
/// exported animation, and are reported together.
const MAX_SINGLE_IFS: usize = 3;

pub fn check(unit: &Unit, findings: &mut Vec<Finding>) {
    for function in unit.functions() {
        if !constant_tests(unit, function, findings) {
            unreachable(function, findings);
        }
        repeated_tests(unit, function, findings);
        for (index, test) in tests(function).filter(|(_, test)| test.constant_test().is_none()) {
            if test.target == Some(index + 2) && function.statements[index + 1].op == Op::Sleep {
                let subject = Subject::instruction(function, test.address);
                let message = "this `if` guards nothing but a `sleep`";
                findings.push(Finding::new(&SLEEP_ONLY_GUARD, Reach::Function, subject, message));
            }
        }
    }
}

/// Reports the tests of constants, and tells whether one of them accounts for code that cannot run.
fn constant_tests(unit: &Unit, function: &Function, findings: &mut Vec<Finding>) -> bool {
    let mut report = |rule, subject, message: &str| {
        findings.push(Finding::new(rule, Reach::Function, subject, message));
    };
    let (mut explains_dead_code, mut true_ifs) = (false, Vec::new());
    for (index, test) in tests(function) {
        let Some(value) = test.constant_test() else { continue };
        let subject = Subject::instruction(function, test.address);
        // Without source, a constant that is worked out shows that macros stood there.
        let is_switch = match unit.source {
            Some(source) => !source.is_bare(subject),
            None => unit.cob.instructions(test.start..test.address).nth(1).is_some(),
        };
        let is_loop = function.is_loop(index);
        explains_dead_code |= is_switch || !is_loop || value == 0;
        match value {
            _ if is_switch => {}
            0 => report(&DEAD_CODE, subject, "this test never holds, so what it guards cannot run"),
            _ if is_loop => report(&ALWAYS_TRUE, subject, "the test of this loop always holds"),
            _ => true_ifs.push(subject),
        }
    }
    if true_ifs.len() > MAX_SINGLE_IFS {
        let message = format!("the tests of this `if` and {} more always hold", true_ifs.len() - 1);
        report(&ALWAYS_TRUE, true_ifs[0], &message);
    } else {
        true_ifs
            .iter()
            .for_each(|&it| report(&ALWAYS_TRUE, it, "the test of this `if` always holds"));
    }
    explains_dead_code
}

fn tests<'a>(function: &'a Function) -> impl Iterator<Item = (usize, &'a Statement<'a>)> {
    function.statements.iter().enumerate().filter(|(_, it)| it.op == Op::JumpIfFalse)
}

/// Compilers and decompilers add returns and jumps that nothing reaches, so those do not count.
fn unreachable(function: &Function, findings: &mut Vec<Finding>) {
    let runs =
        function.statements.chunk_by(|earlier, later| earlier.is_reached == later.is_reached);
    for run in runs.filter(|run| !run[0].is_reached) {
        let acts = |it: &&Statement| !matches!(it.op, Op::Return | Op::Jump | Op::StackAlloc);
        if let Some(first) = run.iter().find(acts) {
            let subject = Subject::instruction(function, first.address);
            findings.push(Finding::new(&DEAD_CODE, Reach::Function, subject, "no run gets here"));
        }
    }
}

/// The latest statements that may have changed what a test reads.
#[derive(Default)]
struct Changes {
    stores: HashMap<Variable, usize>,
    /// One that lets other code run.
    handover: usize,
}

impl Changes {
    fn note(&mut self, function: &Function, index: usize) {
        let statement = &function.statements[index];
        let waits = matches!(statement.op, Op::WaitForTurn | Op::WaitForMove | Op::WaitForScale);
        // A port or an effect can make the engine run a call-in at once.
        let may_call =
            matches!(statement.op, Op::SetValue | Op::EmitSfx | Op::AttachUnit | Op::DropUnit);
        if waits
            || may_call
            || statement.op == Op::Sleep
            || statement.operand(Operand::Script).is_some()
        {
            self.handover = index;
        }
        self.stores.extend(function.stored_by(statement).map(|variable| (variable, index)));
    }

    /// Whether the test at an index would still give the same answer.
    fn spare(&self, function: &Function, index: usize) -> bool {
        let test = &function.statements[index];
        let is_kept = |variable| self.stores.get(&variable).is_none_or(|&store| store < index);
        let is_shared = |op| matches!(op, Op::PushStatic | Op::GetUnitValue);
        function.read_by(test).all(is_kept)
            && function.terms_of(test).iter().all(|term| match term.op {
                op if is_shared(op) => self.handover <= index,
                op => op == Op::PushLocal || op.evaluate(1, 1).is_some(),
            })
    }
}

fn repeated_tests(unit: &Unit, function: &Function, findings: &mut Vec<Finding>) {
    let statements = &function.statements;
    let is_if =
        |index: usize, test: &Statement| test.constant_test().is_none() && !function.is_loop(index);
    // By the statement that it skips to. The outermost `if` comes first, and is at that one's depth.
    let mut before = HashMap::default();
    let mut pairs = Vec::new();
    for (index, test) in tests(function) {
        if let Some(&earlier) = before.get(&index)
            && unit.is_same_code(&statements[earlier], test)
            && is_if(earlier, &statements[earlier])
            && is_if(index, test)
        {
            pairs.push((earlier, index));
        }
        before.entry(test.target.unwrap_or_default()).or_insert(index);
    }
    let (mut changes, mut noted) = (Changes::default(), 0);
    for (earlier, later) in pairs {
        (std::mem::replace(&mut noted, later)..later).for_each(|it| changes.note(function, it));
        if changes.spare(function, earlier) {
            let subject = |index: usize| Subject::instruction(function, statements[index].address);
            let message = "this `if` repeats the test of the one before it";
            let finding = Finding::new(&DUPLICATE_IF, Reach::Function, subject(later), message);
            findings.push(finding.related(subject(earlier), "the same test"));
        }
    }
}
