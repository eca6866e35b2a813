//! Signals and masks that do not meet.

use foldhash::{HashMap, HashSet};
use opsmith_base::Severity;
use opsmith_base::lint::{Rule, Setting};

use crate::Target;
use crate::isa::Op;
use crate::lint::code::{Function, Statement};
use crate::lint::finding::{Finding, Reach, Subject};
use crate::lint::unit::Unit;

pub const RULES: &[Rule] = &[SIGNAL_NEVER_SIGNALLED, UNSIGNALLED_RESTORE, RAW_SIGNAL];

const SIGNAL_NEVER_SIGNALLED: Rule = Rule {
    id: "signal-never-signalled",
    severity: Some(Severity::Warning),
    summary: "No `signal` shares a bit with a mask.",
    advice: "Engines send no signals themselves, so nothing ends the thread. Add the `signal`, \
        usually just before the mask. To keep a thread from all signals, set the mask 0.",
    bad: "#define SIG_MOVE 2\nStartMoving() { set-signal-mask SIG_MOVE; sleep 500; }\n",
    good: "#define SIG_MOVE 2\nStartMoving() { signal SIG_MOVE; set-signal-mask SIG_MOVE; sleep 500; }\n",
    setting: Setting::Source,
};

const UNSIGNALLED_RESTORE: Rule = Rule {
    id: "unsignalled-restore",
    severity: Some(Severity::Warning),
    summary: "Aiming starts a thread that sleeps and then turns the aimed piece, and no signal ends it.",
    advice: "Each aim leaves one more such thread behind, and each wakes to swing the weapon away in \
        the middle of a later aim. A thread has the mask that its starter had at that moment, unless \
        it sets its own before it sleeps. Let the aim send a signal that shares a bit with that mask.",
    bad: "piece turret;\nRestore() { sleep 3000; turn turret to y-axis 0 speed <90>; }\nAimWeapon1(heading, pitch) {\n    turn turret to y-axis heading speed <90>;\n    wait-for-turn turret around y-axis;\n    start-script Restore();\n    return 1;\n}\n",
    good: "#define SIG_AIM 2\npiece turret;\nRestore() { sleep 3000; turn turret to y-axis 0 speed <90>; }\nAimWeapon1(heading, pitch) {\n    signal SIG_AIM;\n    set-signal-mask SIG_AIM;\n    turn turret to y-axis heading speed <90>;\n    wait-for-turn turret around y-axis;\n    start-script Restore();\n    return 1;\n}\n",
    setting: Setting::Target("recoil"),
};

const RAW_SIGNAL: Rule = Rule {
    id: "raw-signal",
    severity: Some(Severity::Info),
    summary: "In a source, a signal or a mask is a bare number other than 0.",
    advice: "Give each bit a name with `#define`, so that readers see which threads a signal ends.",
    bad: "StartMoving() { signal 2; set-signal-mask 2; sleep 500; }\n",
    good: "#define SIG_MOVE 2\nStartMoving() { signal SIG_MOVE; set-signal-mask SIG_MOVE; sleep 500; }\n",
    setting: Setting::Source,
};

/// How many statements after a thread's sleep are searched for turns, so that time stays linear.
const MAX_RESTORE_STATEMENTS: usize = 128;

pub fn check(unit: &Unit, findings: &mut Vec<Finding>) {
    let sent = unit.functions().fold(0, |bits, function| bits | sent_by(function));
    for function in unit.functions() {
        let signals =
            function.statements.iter().filter(|it| matches!(it.op, Op::Signal | Op::SetSignalMask));
        for statement in signals {
            let Some(bits) = statement.values[0].constant().filter(|&bits| bits != 0) else {
                continue;
            };
            let subject = Subject::instruction(function, statement.address);
            if unit.source.is_some_and(|source| source.is_bare(subject)) {
                let message = format!("the signal {bits} has no name");
                findings.push(Finding::new(&RAW_SIGNAL, Reach::Function, subject, message));
            }
            if unit.is_whole && statement.op == Op::SetSignalMask && bits & sent == 0 {
                let message = format!("no `signal` shares a bit with the mask {bits}");
                findings.push(Finding::new(&SIGNAL_NEVER_SIGNALLED, Reach::Unit, subject, message));
            }
        }
    }
    if unit.is_whole {
        restores(unit, findings);
    }
}

/// The bits that a signal or a mask may have.
fn bits_of(statement: &Statement) -> i32 {
    statement.values[0].constant().unwrap_or(!0)
}

fn sent_by(function: &Function) -> i32 {
    let signals = function.statements.iter().filter(|statement| statement.op == Op::Signal);
    signals.fold(0, |bits, signal| bits | bits_of(signal))
}

fn is_call_in(unit: &Unit, function: &Function, stem: &str) -> bool {
    unit.entrance(function).call_in.is_some() && unit.name(function).starts_with(stem.as_bytes())
}

/// The signals that the call-ins of weapons send, with all that they call or start.
fn sent_in_battle(unit: &Unit) -> i32 {
    let is_weapon = |function: &&Function| {
        ["Aim", "Fire", "Shot", "EndBurst"].iter().any(|stem| is_call_in(unit, function, stem))
    };
    let mut waiting: Vec<_> = unit.functions().filter(is_weapon).collect();
    let (mut is_seen, mut bits) = (vec![false; unit.cob.scripts.len()], 0);
    while let Some(function) = waiting.pop() {
        if !std::mem::replace(&mut is_seen[function.script], true) {
            bits |= sent_by(function);
            waiting.extend(function.reached().filter_map(|statement| unit.callee(statement)));
        }
    }
    bits
}

/// A piece and an axis.
fn turned_by<'a>(statement: &Statement<'a>) -> Option<&'a [u32]> {
    matches!(statement.op, Op::Turn | Op::TurnNow).then_some(statement.operands)
}

/// What matters of a function as a thread that an aim starts, or as the aim's helper.
struct Helper<'a> {
    sets_mask: bool,
    /// The mask that it sets before it first sleeps.
    own_mask: Option<i32>,
    /// The turns that follow that sleep, whatever has happened meanwhile.
    late_turns: Vec<(&'a [u32], Subject)>,
}

impl<'a> Helper<'a> {
    fn new(unit: &'a Unit, function: &'a Function<'a>) -> Self {
        let statements = &function.statements[..];
        let sleep = statements.iter().position(|it| it.op == Op::Sleep && it.is_reached);
        let (before, after) = statements.split_at(sleep.unwrap_or(statements.len()));
        let is_mask = |statement: &&Statement| statement.op == Op::SetSignalMask;
        let straight = |owner: &'a Function<'a>, code: &'a [Statement<'a>]| {
            let goes_on = |it: &&Statement| it.target.is_none() && it.op != Op::Return;
            code.iter().take_while(goes_on).map(move |statement| (owner, statement))
        };
        let with_callees = straight(function, after).flat_map(|step @ (_, statement)| {
            let callee = unit.callee(statement).into_iter();
            callee.flat_map(move |callee| straight(callee, &callee.statements)).chain([step])
        });
        let late_turns =
            with_callees.take(MAX_RESTORE_STATEMENTS).filter_map(|(owner, statement)| {
                Some((turned_by(statement)?, Subject::instruction(owner, statement.address)))
            });
        Self {
            sets_mask: statements.iter().any(|statement| is_mask(&statement)),
            own_mask: before.iter().rfind(is_mask).map(bits_of),
            late_turns: late_turns.collect(),
        }
    }
}

fn restores(unit: &Unit, findings: &mut Vec<Finding>) {
    let (mut sent, mut helpers) = (None, HashMap::default());
    let is_recoil = unit.target == Target::Recoil;
    for aim in unit.functions().filter(|function| is_call_in(unit, function, "Aim")) {
        let aimed: HashSet<_> = aim.reached().filter_map(turned_by).collect();
        let mut mask = i32::from(!is_recoil);
        for statement in aim.reached() {
            if statement.op == Op::SetSignalMask {
                mask = bits_of(statement);
            }
            let Some(callee) = unit.callee(statement) else { continue };
            let helper = helpers.entry(callee.script).or_insert_with(|| Helper::new(unit, callee));
            if statement.op != Op::StartScript {
                // On Recoil a callee's mask is the whole thread's.
                mask = if is_recoil && helper.sets_mask { !0 } else { mask };
            } else if let Some(&(turned, turn)) =
                helper.late_turns.iter().find(|it| aimed.contains(it.0))
                && helper.own_mask.unwrap_or(mask)
                    & *sent.get_or_insert_with(|| sent_in_battle(unit))
                    == 0
            {
                let (thread, piece) = (unit.name(callee), unit.piece_name(turned[0]));
                let message = format!(
                    "no signal of the weapons reaches `{thread}`, so it will swing `{piece}` away in mid-aim"
                );
                let subject = Subject::instruction(aim, statement.address);
                let finding = Finding::new(&UNSIGNALLED_RESTORE, Reach::Fault, subject, message);
                findings.push(finding.related(turn, "it turns the piece here, after its sleep"));
            }
        }
    }
}
