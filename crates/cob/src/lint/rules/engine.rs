//! What the target engine lacks, or takes otherwise than the script expects.

use opsmith_base::Severity;
use opsmith_base::lint::{Rule, Setting};
use strum::VariantArray;

use crate::Target;
use crate::constants::{Family, has_port, name_of};
use crate::isa::Op;
use crate::lint::code::{Function, Value};
use crate::lint::finding::{Finding, Mend, Reach, Subject};
use crate::lint::unit::Unit;

pub const RULES: &[Rule] = &[UNKNOWN_PORT, DIVISION_BY_ZERO, IGNORED_CORPSE];

const UNKNOWN_PORT: Rule = Rule {
    id: "unknown-port",
    severity: Some(Severity::Warning),
    summary: "A `get` or `set` names a port that the target does not have.",
    advice: "It reads as 0 and ignores writes, and Recoil logs an error each time. On `ta` the ports \
        of the Demo Recorder's patch count as present; on `tak`, all up to 46; and on `recoil`, \
        the shared variables of older Spring releases, 1024 to 5119.",
    bad: "Create() { sleep get 0; }\n",
    good: "Create() { sleep get HEALTH; }\n",
    setting: Setting::Source,
};

const DIVISION_BY_ZERO: Rule = Rule {
    id: "division-by-zero",
    severity: Some(Severity::Warning),
    summary: "A division or a remainder has the constant 0 on its right.",
    advice: "It crashes TA. Recoil logs it, and gives 1000 for a quotient and 0 for a remainder. BOS \
        has only integers, so `1 / 2` is 0.",
    bad: "Wait(time) { sleep time / (1 / 2); }\n",
    good: "Wait(time) { sleep time * 2; }\n",
    setting: Setting::Source,
};

const IGNORED_CORPSE: Rule = Rule {
    id: "ignored-corpse",
    severity: Some(Severity::Warning),
    summary: "On Recoil, `Killed` assigns one wreck to its second parameter and returns another.",
    advice: "TA takes the wreck from the parameter, but Recoil from the return value, where 0 and 1 \
        both leave the whole wreck. Return the parameter, which serves both.",
    bad: "Killed(severity, corpsetype) {\n    corpsetype = 3;\n    return 0;\n}\n",
    good: "Killed(severity, corpsetype) {\n    corpsetype = 3;\n    return corpsetype;\n}\n",
    setting: Setting::Target("recoil"),
};

/// The slot of `Killed` that TA takes the wreck from.
const CORPSE_SLOT: u32 = 1;

pub fn check(unit: &Unit, findings: &mut Vec<Finding>) {
    for function in unit.functions() {
        for statement in function.reached() {
            let terms =
                function.terms_of(statement).iter().map(|it| (it.op, it.address, it.values));
            for (op, address, values) in
                terms.chain([(statement.op, statement.address, statement.values)])
            {
                let subject = Subject::instruction(function, address);
                match (op, values) {
                    (Op::Get | Op::GetUnitValue | Op::SetValue, &[Value::Constant(port), ..])
                        if !has_port(unit.target, port) =>
                    {
                        findings.push(unknown_port(unit.target, port, subject));
                    }
                    (Op::Div | Op::Remainder | Op::KingdomsRemainder, [_, Value::Constant(0)]) => {
                        let message = "this divides by zero";
                        findings.push(Finding::new(
                            &DIVISION_BY_ZERO,
                            Reach::Fault,
                            subject,
                            message,
                        ));
                    }
                    _ => {}
                }
            }
        }
        if unit.target == Target::Recoil && unit.name(function) == "Killed" {
            ignored_corpses(unit, function, findings);
        }
    }
}

fn unknown_port(target: Target, port: i32, subject: Subject) -> Finding {
    let name = name_of(Family::Port, port, target).map(|name| format!(" ({name})"));
    let message = format!("{target} has no port {port}{}", name.unwrap_or_default());
    let finding = Finding::new(&UNKNOWN_PORT, Reach::Fault, subject, message);
    match Target::VARIANTS.iter().rfind(|&&other| has_port(other, port)) {
        Some(other) => finding.help(format!("{other} has it; --target names the engine")),
        None => finding,
    }
}

/// The wrecks that a value may choose on Recoil, a bit for each. The top bit stands for all that
/// are not known.
fn wrecks(value: Value) -> u32 {
    match value.constant() {
        Some(0) => 1 << 1,
        Some(level @ 1..31) => 1 << level,
        _ => 1 << 31,
    }
}

fn ignored_corpses(unit: &Unit, killed: &Function, findings: &mut Vec<Finding>) {
    let corpse = killed.local(CORPSE_SLOT);
    // What the parameter may hold before each statement.
    let mut assigned = vec![0; killed.statements.len() + 1];
    for (index, statement) in killed.statements.iter().enumerate().filter(|(_, it)| it.is_reached) {
        let is_store = killed.stored_by(statement) == Some(corpse);
        let after = if is_store { wrecks(statement.values[0]) } else { assigned[index] };
        killed.successors(index).for_each(|next| assigned[next] |= after);
        if let (Op::Return, &[value @ Value::Constant(returned)]) = (statement.op, statement.values)
            && after & !wrecks(value) != 0
        {
            let name = unit.variable_name(corpse);
            let message = format!(
                "recoil takes the wreck from the {returned} returned here, and not from `{name}`"
            );
            let subject = Subject::instruction(killed, statement.address);
            let finding = Finding::new(&IGNORED_CORPSE, Reach::Fault, subject, message);
            findings.push(finding.help(format!("return `{name}`")).mend(Mend::Return(corpse)));
        }
    }
}
