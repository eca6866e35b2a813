//! Moves and turns that achieve nothing.

use opsmith_base::Severity;
use opsmith_base::lint::{Rule, Setting};

use crate::Target;
use crate::isa::Op;
use crate::lint::code::{Function, Statement};
use crate::lint::finding::{Finding, Mend, Reach, Subject};
use crate::lint::unit::Unit;

pub const RULES: &[Rule] = &[SPEED_ZERO, DUPLICATE_ANIMATION];

const SPEED_ZERO: Rule = Rule {
    id: "speed-zero",
    severity: Some(Severity::Warning),
    summary: "A `move` or `turn` has a constant speed that gets the piece nowhere.",
    advice: "At speed 0 the piece stays where it is, and on Recoil a wait for it hangs. TA and \
        Kingdoms step by a whole thirtieth of the speed, so there anything below 30 is the same. \
        Give a speed in brackets, or write `now`.",
    bad: "piece turret;\nCreate() { turn turret to y-axis <90> speed 0; }\n",
    good: "piece turret;\nCreate() { turn turret to y-axis <90> speed <45>; }\n",
    setting: Setting::Source,
};

const DUPLICATE_ANIMATION: Rule = Rule {
    id: "duplicate-animation",
    severity: Some(Severity::Warning),
    summary: "The same `move` or `turn` stands twice in a row.",
    advice: "The second replaces the first and changes nothing. It is often a copied line whose \
        piece or axis was to be changed.",
    bad: "piece left, right;\nCreate() {\n    turn left to x-axis <90> now;\n    turn left to x-axis <90> now;\n    hide right;\n}\n",
    good: "piece left, right;\nCreate() {\n    turn left to x-axis <90> now;\n    turn right to x-axis <90> now;\n}\n",
    setting: Setting::Source,
};

const TICKS_PER_SECOND: u32 = 30;

pub fn check(unit: &Unit, findings: &mut Vec<Finding>) {
    for function in unit.functions() {
        let mut previous = None;
        for statement in &function.statements {
            let before = previous.replace(statement).filter(|_| !statement.is_landing);
            let verb = match statement.op {
                Op::Move | Op::MoveNow => "move",
                Op::Turn | Op::TurnNow => "turn",
                _ => continue,
            };
            if before.is_some_and(|it| unit.is_same_code(it, statement))
                && function.is_pure(statement)
            {
                let piece = unit.piece_name(statement.operands[0]);
                let message = format!("this {verb} of `{piece}` repeats the one before it");
                let subject = Subject::instruction(function, statement.address);
                let finding = Finding::new(&DUPLICATE_ANIMATION, Reach::Function, subject, message);
                findings.push(finding.mend(Mend::Remove));
            } else if let Some(finding) = standstill(unit, function, statement, verb) {
                findings.push(finding);
            }
        }
    }
}

fn standstill(unit: &Unit, function: &Function, motion: &Statement, verb: &str) -> Option<Finding> {
    let [speed, _] = motion.values else { return None };
    let (speed, target) = (speed.constant()?, unit.target);
    let slowest = if target == Target::Recoil { 1 } else { TICKS_PER_SECOND };
    if speed.unsigned_abs() >= slowest || !motion.is_reached {
        return None;
    }
    let piece = unit.piece_name(motion.operands[0]);
    let message = match speed {
        0 => format!("this {verb} of `{piece}` has speed 0, so the piece stays where it is"),
        _ => format!("this {verb} of `{piece}` has speed {speed}, which {target} rounds down to 0"),
    };
    let subject = Subject::instruction(function, motion.address);
    Some(Finding::new(&SPEED_ZERO, Reach::Fault, subject, message))
}
