//! Walks over an object's call graph. None of them recurses, so chains of calls may be long.

use foldhash::HashSet;

use crate::program::{ContextId, Object, Routine, RoutineId};

/// For each routine, the routine of each call to it.
fn callers(object: &Object) -> Vec<Vec<RoutineId>> {
    let mut callers = vec![Vec::new(); object.routines.len()];
    for (caller, routine) in (0..).zip(&object.routines) {
        routine.calls.iter().for_each(|&callee| callers[callee as usize].push(caller));
    }
    callers
}

/// Adds to each routine's conduct that of all the functions that it can reach.
pub(crate) fn spread_conduct(object: &mut Object) {
    if object.routines.iter().all(|routine| routine.calls.is_empty()) {
        return;
    }
    let callers = callers(object);
    let mut changed: Vec<usize> = (0..callers.len()).collect();
    while let Some(callee) = changed.pop() {
        let added = object.routines[callee].conduct;
        for &caller in &callers[callee] {
            let conduct = &mut object.routines[caller as usize].conduct;
            let before = *conduct;
            *conduct |= added;
            if *conduct != before {
                changed.push(caller as usize);
            }
        }
    }
}

/// The chosen routines, each after the chosen ones that it calls. If there is no such order,
/// the error is a function that calls itself, directly or not.
pub(crate) fn callees_first(
    object: &Object,
    chosen: impl Fn(&Routine) -> bool,
) -> Result<Vec<RoutineId>, RoutineId> {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        NotYet,
        Open,
        Done,
    }
    let initial = |routine| if chosen(routine) { Visit::NotYet } else { Visit::Done };
    let mut visits: Vec<Visit> = object.routines.iter().map(initial).collect();
    let mut order = Vec::new();
    let mut path = Vec::new();
    for root in 0..visits.len() {
        if visits[root] == Visit::NotYet {
            path.push((root, object.routines[root].calls.iter()));
        }
        while let Some((routine, calls)) = path.last_mut() {
            visits[*routine] = Visit::Open;
            match calls.find(|&&callee| visits[callee as usize] != Visit::Done) {
                Some(&callee) if visits[callee as usize] == Visit::Open => return Err(callee),
                Some(&callee) => {
                    path.push((callee as usize, object.routines[callee as usize].calls.iter()));
                }
                None => {
                    visits[*routine] = Visit::Done;
                    order.push(*routine as RoutineId);
                    path.pop();
                }
            }
        }
    }
    Ok(order)
}

/// Which routines can run: the default handlers, the functions that they call, the handlers of
/// the contexts that they enter, and so on.
pub(crate) fn reachable(object: &Object) -> Vec<bool> {
    let mut reached = vec![false; object.routines.len()];
    let mut pending: Vec<RoutineId> = object.defaults.0.iter().map(|entry| entry.1).collect();
    while let Some(next) = pending.pop() {
        if std::mem::replace(&mut reached[next as usize], true) {
            continue;
        }
        let routine = &object.routines[next as usize];
        pending.extend(&routine.calls);
        for &context in &routine.enters {
            pending
                .extend(object.contexts[context as usize].handlers.0.iter().map(|entry| entry.1));
        }
    }
    reached
}

/// The contexts that a routine can enter, itself or through calls.
pub(crate) fn entered_by(object: &Object, routine: RoutineId) -> Vec<ContextId> {
    let mut seen = HashSet::default();
    let mut pending = vec![routine];
    let mut entered = Vec::new();
    while let Some(next) = pending.pop() {
        let routine = &object.routines[next as usize];
        if routine.conduct.enters && seen.insert(next) {
            entered.extend(&routine.enters);
            pending.extend(&routine.calls);
        }
    }
    entered
}
