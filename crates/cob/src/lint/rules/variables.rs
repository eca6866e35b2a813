//! Statics and locals that serve no purpose, or have no proper name.

use opsmith_base::Severity;
use opsmith_base::lint::{Rule, Setting};

use crate::Target;
use crate::decompile::STATIC_PREFIX;
use crate::isa::{Op, Operand};
use crate::lint::code::{Function, Variable};
use crate::lint::finding::{Finding, Mend, Reach, Subject};
use crate::lint::unit::Unit;
use crate::text::split_number;

pub const RULES: &[Rule] = &[UNUSED_STATIC, UNREAD_STATIC, UNUSED_LOCAL, UNNAMED_GLOBAL];

const UNUSED_STATIC: Rule = Rule {
    id: "unused-static",
    severity: Some(Severity::Warning),
    summary: "A static is neither read nor written.",
    advice: "Every unit of the type carries it for nothing. Take it out.",
    bad: "static-var delay, spare;\nCreate() { delay = 500; sleep delay; }\n",
    good: "static-var delay;\nCreate() { delay = 500; sleep delay; }\n",
    setting: Setting::Source,
};

const UNREAD_STATIC: Rule = Rule {
    id: "unread-static",
    severity: Some(Severity::Warning),
    summary: "A static is assigned, but never read.",
    advice: "Only the script can read a static, so the assignments do nothing. Either the code that \
        should use it has a constant or another variable, or it can go. A read that only gives the \
        static its own next value does not count.",
    bad: "static-var delay;\nCreate() { delay = 500; sleep 500; }\n",
    good: "static-var delay;\nCreate() { delay = 500; sleep delay; }\n",
    setting: Setting::Source,
};

const UNUSED_LOCAL: Rule = Rule {
    id: "unused-local",
    severity: Some(Severity::Warning),
    summary: "A local is neither read nor written.",
    advice: "It takes a slot of the thread's stack, of which TA has 32. Parameters are exempt, and \
        so is any slot that an engine or a call fills with an argument.",
    bad: "Create() {\n    var spare;\n    sleep 500;\n}\n",
    good: "Create() {\n    sleep 500;\n}\n",
    setting: Setting::Source,
};

const UNNAMED_GLOBAL: Rule = Rule {
    id: "unnamed-global",
    severity: Some(Severity::Info),
    summary: "Statics in a source still have a decompiler's names, such as `global_0`.",
    advice: "Name each for what it holds. Scriptor's `Static_Var_1` counts too.",
    bad: "static-var global_0;\nCreate() { global_0 = 500; sleep global_0; }\n",
    good: "static-var delay;\nCreate() { delay = 500; sleep delay; }\n",
    setting: Setting::Source,
};

pub fn check(unit: &Unit, findings: &mut Vec<Finding>) {
    if unit.is_whole {
        idle_statics(unit, findings);
    }
    unit.functions().for_each(|function| unused_locals(unit, function, findings));
    findings.extend(unnamed_statics(unit));
}

#[derive(Clone, Copy, Default)]
struct Usage {
    first_write: Option<Subject>,
    /// It is read, or code that is not the unit's to change has it.
    is_needed: bool,
}

fn usage_of_statics(unit: &Unit) -> Vec<Usage> {
    let mut usages = vec![Usage::default(); unit.cob.statics as usize];
    let mut note = |variable, change: &dyn Fn(&mut Usage)| {
        if let Variable::Static(index) = variable {
            usages.get_mut(index as usize).into_iter().for_each(change);
        }
    };
    for function in unit.functions() {
        for statement in &function.statements {
            let stored = function.stored_by(statement);
            let only_feeds = stored.filter(|_| function.is_pure(statement));
            for read in function.read_by(statement).filter(|&read| Some(read) != only_feeds) {
                note(read, &|usage| usage.is_needed = true);
            }
            let Some(stored) = stored else { continue };
            let write = Subject::instruction(function, statement.address);
            note(stored, &|usage| {
                usage.first_write.get_or_insert(write);
                usage.is_needed =
                    usage.is_needed || unit.source.is_some_and(|it| !it.is_own(write));
            });
        }
    }
    let first_entry = unit.cob.scripts.first().map_or(unit.cob.code.len() as u32, |it| it.entry);
    for (kind, index) in
        unit.cob.instructions(0..first_entry).flat_map(|it| it.typed_operands().next())
    {
        if kind == Operand::Static {
            note(Variable::Static(index), &|usage| usage.is_needed = true);
        }
    }
    usages
}

fn idle_statics(unit: &Unit, findings: &mut Vec<Finding>) {
    for (index, Usage { first_write, is_needed }) in (0..).zip(usage_of_statics(unit)) {
        let subject = Subject::Static(index);
        if is_needed || unit.source.is_some_and(|source| source.is_needed_otherwise(subject)) {
            continue;
        }
        let name = unit.variable_name(Variable::Static(index));
        findings.push(match first_write {
            None => {
                let is_safe = unit.source.is_some_and(|source| source.may_drop_static());
                let message = format!("static `{name}` is never used");
                Finding::new(&UNUSED_STATIC, Reach::Unit, subject, message)
                    .mend(Mend::Undeclare { is_safe })
            }
            Some(write) => {
                let message = format!("static `{name}` is assigned but never read");
                // Without source, only the assignment has a place.
                let subject = if unit.source.is_some() { subject } else { write };
                Finding::new(&UNREAD_STATIC, Reach::Unit, subject, message)
            }
        });
    }
}

/// How many of a function's slots can hold an argument.
fn parameters(unit: &Unit, function: &Function) -> usize {
    let given = unit.entrance(function).arguments.filter(|_| !unit.is_lua_stub(function));
    match (unit.source, given) {
        (Some(source), _) => source.parameters(function.script).max(given.unwrap_or(0)),
        (None, Some(given)) if unit.is_whole => given,
        // Its callers are not known, so any slot at its start may be one.
        (None, _) => function.statements.iter().take_while(|it| it.op == Op::StackAlloc).count(),
    }
}

fn unused_locals(unit: &Unit, function: &Function, findings: &mut Vec<Finding>) {
    let (script, parameters) = (function.script, parameters(unit, function));
    let slots = function.declarations().count();
    if slots <= parameters {
        return;
    }
    let mut is_used = vec![false; slots];
    for statement in &function.statements {
        for variable in function.read_by(statement).chain(function.stored_by(statement)) {
            if let Variable::Local { slot, .. } = variable {
                is_used.get_mut(slot as usize).into_iter().for_each(|is_used| *is_used = true);
            }
        }
    }
    // Lua can hand arguments to any function, and they fill its first slots.
    let has_known_callers =
        unit.target != Target::Recoil || unit.entrance(function).arguments.is_some();
    for (slot, declaration) in (0..).zip(function.declarations()).skip(parameters) {
        let subject = Subject::Local { script, slot, address: declaration.address };
        if is_used[slot as usize] || unit.source.is_some_and(|it| it.is_needed_otherwise(subject)) {
            continue;
        }
        let is_safe = has_known_callers && unit.source.is_some_and(|it| it.may_drop_local(script));
        let message = format!("local `{}` is never used", unit.variable_name(function.local(slot)));
        let finding = Finding::new(&UNUSED_LOCAL, Reach::Function, subject, message);
        findings.push(finding.mend(Mend::Undeclare { is_safe }));
    }
}

fn unnamed_statics(unit: &Unit) -> Option<Finding> {
    let source = unit.source?;
    let is_generated = |name: &[u8]| {
        let (stem, number) = split_number(name);
        let is_stem = |known: &&str| stem.eq_ignore_ascii_case(known.as_bytes());
        !number.is_empty() && [STATIC_PREFIX, "static_var_"].iter().any(is_stem)
    };
    let mut unnamed = (0..unit.cob.statics).filter(|&index| {
        source.name(Variable::Static(index)).is_some_and(|name| is_generated(name.text))
            && source.is_own(Subject::Static(index))
    });
    let first = unnamed.next()?;
    let name = unit.variable_name(Variable::Static(first));
    let message = match unnamed.count() {
        0 => format!("static `{name}` has a decompiler's name"),
        others => format!("static `{name}` and {others} more have a decompiler's names"),
    };
    Some(Finding::new(&UNNAMED_GLOBAL, Reach::Unit, Subject::Static(first), message))
}
