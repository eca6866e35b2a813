//! Follows the jumps between steps, and pairs the end of each loop with its start.

use std::ops::Range;

use opsmith_base::Diagnostic;

use super::lift::{Action, Step};
use super::no_source;
use crate::format::{Code, Dso};
use crate::isa::Operand;
use crate::target::Syntax;

/// How a step is tied to others, all by index.
#[derive(Clone, Copy, Default)]
pub(super) struct Ties {
    /// Where it jumps to.
    pub target: usize,
    /// The last step that jumps forward to it, not counting a jump from just before it.
    pub last_source: Option<usize>,
    /// Whether any step jumps forward to it.
    pub is_target: bool,
    /// For a test that guards a loop, the step that repeats it.
    pub loop_end: Option<usize>,
    /// The step that repeats the outermost `do` loop that starts here.
    pub do_end: Option<usize>,
    /// For a step that repeats a `do` loop, the same for the next one inside with the same start.
    pub inner_do_end: Option<usize>,
    /// How many `do` loops start here.
    do_count: usize,
}

pub(super) fn ties(steps: &[Step], dso: &Dso, code: &Code) -> Result<Vec<Ties>, Diagnostic> {
    let mut ties = vec![Ties::default(); steps.len()];
    for (index, step) in steps.iter().enumerate() {
        let address = match step.action {
            Action::Unless(_, to) | Action::Repeat(_, to) | Action::Jump(to) => to,
            Action::Declare(header) => header.end,
            Action::Evaluate(_) | Action::Return(_) => continue,
        };
        let is_backward = matches!(step.action, Action::Repeat(..));
        let target = steps.binary_search_by_key(&address, |step| step.address).ok();
        let target = target.filter(|&target| (target <= index) == is_backward);
        let target =
            target.ok_or_else(|| no_source(step.address, "it jumps where no statement would"))?;
        ties[index].target = target;
        if !is_backward {
            ties[target].is_target = true;
            if !(target == index + 1 && matches!(step.action, Action::Jump(_))) {
                ties[target].last_source = Some(index);
            }
        } else if is_guarded(steps, &ties, target..index, dso, code) {
            ties[target - 1].loop_end = Some(index);
        } else {
            ties[index].inner_do_end = ties[target].do_end.replace(index);
            ties[target].do_count += 1;
        }
    }
    Ok(ties)
}

/// Whether a loop has its test before it too. An `if` around a `do` loop looks much the same, but
/// its test may differ, and the `do` has a line pair of its own.
fn is_guarded(steps: &[Step], ties: &[Ties], body: Range<usize>, dso: &Dso, code: &Code) -> bool {
    let Some(guard) = body.start.checked_sub(1) else { return false };
    let is_no_do = || {
        let span = |index: usize| steps[index].address..steps[index + 1].address;
        let top = steps[body.start];
        let statements =
            ties[body.start].do_count + usize::from(!matches!(top.action, Action::Repeat(..)));
        dso.pairs_in(top.address..top.address + 1).len() <= statements
            && is_same_test(code, [span(guard), span(body.end)])
    };
    matches!(steps[guard].action, Action::Unless(..))
        && ties[guard].target == body.end + 1
        && (dso.target.syntax != Syntax::LateTorque || is_no_do())
}

/// Whether two stretches of code are the same but for their addresses and their last jumps.
fn is_same_test(code: &Code, spans: [Range<u32>; 2]) -> bool {
    let [first, second] = spans
        .map(|span| &code.instructions[code.index_of(span.start)..code.index_of(span.end) - 1]);
    let values = |instruction| {
        code.typed_operands(instruction).filter(|&(kind, _)| kind != Operand::Address)
    };
    first.len() == second.len()
        && first
            .iter()
            .zip(second)
            .all(|(&one, &other)| one.opcode == other.opcode && values(one).eq(values(other)))
}
