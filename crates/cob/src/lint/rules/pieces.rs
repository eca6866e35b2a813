//! Pieces that the script does not use, or that the model does not have.

use foldhash::HashSet;
use opsmith_base::Severity;
use opsmith_base::limits::MAX_DIAGNOSTICS;
use opsmith_base::lint::{Rule, Setting};
use opsmith_base::suggest::nearest;

use crate::Target;
use crate::isa::{Op, Operand};
use crate::lint::code::{Function, Statement, Value, Variable};
use crate::lint::finding::{Finding, Mend, Reach, Subject};
use crate::lint::unit::Unit;
use crate::text::Caseless;

pub const RULES: &[Rule] = &[UNUSED_PIECE, MISSING_PIECE];

const UNUSED_PIECE: Rule = Rule {
    id: "unused-piece",
    severity: Some(Severity::Warning),
    summary: "No instruction and no value names a piece.",
    advice: "A script needs only the pieces that it uses, so this one is left over, or another was \
        named in its place. A piece counts as used if a number that a query answers, or that a port \
        or `attach-unit` takes, can be its index. Taking one out renumbers the later ones, which \
        matters where the script or Lua counts pieces.",
    bad: "piece base, flare;\nCreate() { hide flare; }\n",
    good: "piece flare;\nCreate() { hide flare; }\n",
    setting: Setting::Source,
};

/// The rule that needs the script's models.
pub const MISSING_PIECE: Rule = Rule {
    id: "missing-piece",
    severity: Some(Severity::Error),
    summary: "The script uses a piece that its unit's model does not have.",
    advice: "Engines bind pieces by name, so the instruction has nothing to act on: Recoil logs an \
        error each time it runs. Mend the name, or the model. The model is the one that the unit's \
        definition names; without one, nothing is checked.",
    bad: "// The model has the pieces `base` and `wake`.\npiece wakes;\nCreate() { hide wakes; }\n",
    good: "// The model has the pieces `base` and `wake`.\npiece wake;\nCreate() { hide wake; }\n",
    setting: Setting::Described,
};

/// `PIECE_XZ` and `PIECE_Y`.
const PORTS_OF_PIECES: [i32; 2] = [7, 8];

pub fn check(unit: &Unit, findings: &mut Vec<Finding>) {
    let uses = Uses::of(unit);
    missing(unit, &uses.first, findings);
    if !unit.is_whole {
        return;
    }
    let mut open_ranges = 0;
    for (piece, change) in (0..unit.cob.pieces.len() as u32).zip(uses.range_changes) {
        open_ranges += change;
        let subject = Subject::Piece(piece);
        if open_ranges == 0 && !unit.source.is_some_and(|it| it.is_needed_otherwise(subject)) {
            let message = format!("piece `{}` is never used", unit.piece_name(piece));
            let finding = Finding::new(&UNUSED_PIECE, Reach::Unit, subject, message);
            findings.push(finding.mend(Mend::Undeclare { is_safe: false }));
        }
    }
}

fn missing(unit: &Unit, first_uses: &[Option<Subject>], findings: &mut Vec<Finding>) {
    for model in unit.models {
        let known: HashSet<_> = model.pieces.iter().map(|it| Caseless(it.as_bytes())).collect();
        let used = (0..).zip(first_uses).filter_map(|(piece, first)| Some((piece, (*first)?)));
        let lacking =
            used.filter(|&(piece, _)| !known.contains(&Caseless(&unit.cob.pieces[piece as usize])));
        for (count, (piece, first)) in lacking.enumerate() {
            let name = unit.piece_name(piece);
            let message = format!("the model `{}` has no piece `{name}`", model.name);
            let mut finding = Finding::new(&MISSING_PIECE, Reach::Fault, first, message);
            // Searching for each of very many would take quadratic time.
            let near = (count < MAX_DIAGNOSTICS).then(|| nearest(name, model.pieces));
            finding.diagnostic = finding.diagnostic.suggest(near.flatten());
            findings.push(finding);
        }
    }
}

/// Which pieces the code uses, in instructions and as values.
struct Uses {
    /// The first statement that can run and is sure to use each piece.
    first: Vec<Option<Subject>>,
    /// For each piece, how many more ranges of possible uses start than end there.
    range_changes: Vec<isize>,
    /// Variables that are found to hold a piece, and not yet followed.
    holders: Vec<Variable>,
    /// Each value that is put into a variable.
    stores: Vec<(Variable, Value)>,
}

impl Uses {
    fn of(unit: &Unit) -> Self {
        let count = unit.cob.pieces.len();
        let mut uses = Self {
            first: vec![None; count],
            range_changes: vec![0; count + 1],
            holders: Vec::new(),
            stores: Vec::new(),
        };
        for &piece in unit.source.map_or(&[][..], |source| source.pieces_as_values()) {
            uses.possibly(Value::Constant(piece as i32));
        }
        for function in unit.functions() {
            function.statements.iter().for_each(|it| uses.statement(unit, function, it));
        }
        uses.follow_holders();
        uses
    }

    fn statement(&mut self, unit: &Unit, function: &Function, statement: &Statement) {
        let user = statement.is_reached.then(|| Subject::instruction(function, statement.address));
        let values = statement.values;
        for term in function.terms_of(statement).iter().filter(|term| term.op == Op::Get) {
            if term.values[0].constant().is_some_and(|port| PORTS_OF_PIECES.contains(&port)) {
                self.surely(term.values[1], user);
            }
        }
        if let Some(piece) = statement.operand(Operand::Piece) {
            self.surely(Value::Constant(piece as i32), user);
        } else if statement.op == Op::AttachUnit {
            self.surely(values[1], user);
        } else if let Some(variable) = function.stored_by(statement) {
            let call_in = unit.entrance(function).call_in.filter(|_| statement.op == Op::PopLocal);
            if call_in.is_some_and(|call_in| call_in.is_piece(statement.operands[0] as usize)) {
                self.surely(values[0], user);
            }
            self.stores.push((variable, values[0]));
        } else if let Some(callee) = unit.callee(statement) {
            let slots = || (0..values.len() as u32).map(|slot| callee.local(slot));
            self.stores.extend(slots().zip(values.iter().copied()));
            // Recoil hands a new thread its arguments in reverse.
            if unit.target == Target::Recoil && statement.op == Op::StartScript {
                self.stores.extend(slots().rev().zip(values.iter().copied()));
            }
        } else if statement.operand(Operand::Script).is_some() && unit.source.is_none() {
            // Nothing shows which of the numbers that go to Lua are pieces.
            values.iter().filter(|it| it.constant().is_some()).for_each(|&it| self.possibly(it));
        }
    }

    fn surely(&mut self, value: Value, user: Option<Subject>) {
        if let Some(first) = value.constant().and_then(|it| self.first.get_mut(it as u32 as usize))
        {
            *first = first.or(user);
        }
        self.possibly(value);
    }

    fn possibly(&mut self, value: Value) {
        if let Value::Variable(holder) = value {
            return self.holders.push(holder);
        }
        let (least, most) = value.bounds();
        let index = |bound: i32| (bound.max(0) as usize).min(self.first.len());
        let (start, end) = (index(least), index(most.saturating_add(1)));
        if start < end {
            self.range_changes[start] += 1;
            self.range_changes[end] -= 1;
        }
    }

    fn follow_holders(&mut self) {
        if self.holders.is_empty() {
            return;
        }
        let mut stores = std::mem::take(&mut self.stores);
        stores.sort_unstable_by_key(|&(variable, _)| variable);
        let mut followed = HashSet::default();
        while let Some(holder) = self.holders.pop() {
            if followed.insert(holder) {
                let first = stores.partition_point(|&(variable, _)| variable < holder);
                let own = stores[first..].iter().take_while(|(variable, _)| *variable == holder);
                own.for_each(|&(_, value)| self.possibly(value));
                // A static that nothing has set yet names the first piece.
                if matches!(holder, Variable::Static(_))
                    && stores.get(first).is_none_or(|it| it.0 != holder)
                {
                    self.possibly(Value::Constant(0));
                }
            }
        }
    }
}
