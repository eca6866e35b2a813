//! Decides how each function of an object is called.
//!
//! With constant tables the state must be known at every point of a handler. A function whose
//! effect on the state is always the same is called, and the caller accounts for that effect. Any
//! other function that bears on the state is copied into its callers.

use super::layout::Tables;
use crate::calls;
use crate::interface::STOP;
use crate::program::{
    ActionSet, Callee, Conduct, Expr, Object, Role, Routine, Statement, StatementKind,
};

/// A function with at most this many statements and operands costs no more than its call.
const TINY: u32 = 6;

/// What a function always does to the state: perhaps `stop()`, and then some actions.
#[derive(Clone, Copy, Default)]
pub(super) struct Summary {
    pub stops: bool,
    pub starts: ActionSet,
}

#[derive(Clone, Copy)]
pub(super) enum Linkage {
    Call(Summary),
    /// Better copied than called.
    PreferCopy(Summary),
    MustCopy,
}

pub(super) struct Plan {
    /// By routine.
    pub linkage: Vec<Linkage>,
    /// The actions that can keep a context alive. No other needs to be followed.
    pub holding: ActionSet,
    /// Whether `stop()` can end a context or cancel a wait.
    pub stop_matters: bool,
}

impl Plan {
    /// `None` if constant tables are asked for and recursion rules them out.
    pub fn new(object: &Object, tables: Tables) -> Option<Self> {
        let holding = holding_actions(object);
        let stop_matters =
            holding != 0 || object.routines.iter().any(|routine| routine.conduct.waits);
        let mut call_counts = vec![0_u32; object.routines.len()];
        for &callee in object.routines.iter().flat_map(|routine| &routine.calls) {
            call_counts[callee as usize] += 1;
        }
        let linkage = |routine: usize, summary| {
            let Routine { size, calls, .. } = &object.routines[routine];
            if call_counts[routine] == 1 || (*size <= TINY && calls.is_empty()) {
                Linkage::PreferCopy(summary)
            } else {
                Linkage::Call(summary)
            }
        };
        let plain = (0..call_counts.len()).map(|routine| linkage(routine, Summary::default()));
        let mut plan = Self { linkage: plain.collect(), holding, stop_matters };
        if tables == Tables::Constant {
            let bears_on_state = |routine: &Routine| {
                matches!(routine.role, Role::Function { .. }) && plan.matters(routine.conduct)
            };
            for function in calls::callees_first(object, bears_on_state).ok()? {
                let summary = plan.summary(object, &object.routines[function as usize]);
                plan.linkage[function as usize] = summary
                    .map_or(Linkage::MustCopy, |summary| linkage(function as usize, summary));
            }
        }
        Some(plan)
    }

    /// Whether code can change the state.
    pub fn matters(&self, conduct: Conduct) -> bool {
        conduct.waits
            || conduct.enters
            || conduct.starts & self.holding != 0
            || (conduct.stops && self.stop_matters)
    }

    /// What a function does to the state, if that is the same on every path.
    fn summary(&self, object: &Object, function: &Routine) -> Option<Summary> {
        let mut summary = Summary::default();
        let mut may_have_returned = false;
        for statement in &function.body {
            if !self.matters(object.conduct_of(std::slice::from_ref(statement))) {
                let mut note_return = |inner: &Statement| {
                    may_have_returned |= matches!(inner.kind, StatementKind::Return(_));
                };
                statement.visit(&mut note_return);
                continue;
            }
            let StatementKind::Evaluate(Expr::Call(callee, arguments)) = &statement.kind else {
                return None;
            };
            let in_arguments = |argument| self.matters(object.conduct_of_expr(argument));
            if may_have_returned || arguments.iter().any(in_arguments) {
                return None;
            }
            let step = self.summary_of(*callee)?;
            summary.starts = step.starts | if step.stops { 0 } else { summary.starts };
            summary.stops |= step.stops;
        }
        Some(summary)
    }

    /// What a call does to the state; `None` if the function must be copied to find out.
    pub fn summary_of(&self, callee: Callee) -> Option<Summary> {
        match callee {
            Callee::Service(service, starts) => Some(Summary {
                stops: service == STOP && self.stop_matters,
                starts: starts & self.holding,
            }),
            Callee::Function(function) => match self.linkage[function as usize] {
                Linkage::Call(summary) | Linkage::PreferCopy(summary) => Some(summary),
                Linkage::MustCopy => None,
            },
        }
    }
}

fn holding_actions(object: &Object) -> ActionSet {
    let mut holding = 0;
    for routine in &object.routines {
        if let Role::Handler { context: Some(_), .. } = routine.role {
            holding |= routine.conduct.starts;
        } else if !routine.enters.is_empty() {
            let mut note_block = |statement: &Statement| {
                if let StatementKind::Context { body, .. } = &statement.kind
                    && routine.conduct.starts & !holding != 0
                {
                    holding |= object.conduct_of(body).starts;
                }
            };
            routine.body.iter().for_each(|statement| statement.visit(&mut note_block));
        }
    }
    holding
}
