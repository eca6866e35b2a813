//! Finds recursion through waits, waits that nothing can end, and handlers that can never run.

use opsmith_base::suggest::nearest;
use opsmith_base::{Diagnostic, Diagnostics, Span};

use crate::interface::{EventId, INIT, STOP};
use crate::program::{
    ActionSet, Callee, ContextId, Expr, Object, Program, Role, Routine, Statement, StatementKind,
};
use crate::{calls, codes};

/// `is_raised` tells whether some script raises an event on this object.
pub(super) fn check(
    program: &Program,
    object: &Object,
    is_raised: &dyn Fn(EventId) -> bool,
    diagnostics: &mut Diagnostics,
) {
    if let Err(function) = calls::callees_first(object, |routine| routine.conduct.waits) {
        let name = object.routines[function as usize].name;
        let message = format!("`{}` waits, so it cannot be recursive", program.name(name));
        let error = Diagnostic::error(codes::RECURSIVE_WAIT, message).at(&program.source, name);
        diagnostics.push(error.help("an instance has no stack of its own; use a loop"));
    }
    if !object.contexts.is_empty() {
        check_contexts(program, object, diagnostics);
    }
    let starters = Starters::of(object);
    for routine in object.routines.iter().filter(|routine| routine.conduct.waits) {
        let (running, from_others) = starters.around(object, routine);
        let mut flow = Flow { program, object, is_raised, diagnostics, from_others, running };
        flow.block(&routine.body, false);
    }
}

/// How far a context gets; each step implies those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Life {
    NoBlock,
    Unreached,
    EndsAtOnce,
    Lasts,
}

fn check_contexts(program: &Program, object: &Object, diagnostics: &mut Diagnostics) {
    let reached = calls::reachable(object);
    let mut lives = vec![Life::NoBlock; object.contexts.len()];
    for (routine, is_reached) in object.routines.iter().zip(reached) {
        let mut note_block = |statement: &Statement| {
            let StatementKind::Context { context, body, .. } = &statement.kind else { return };
            let conduct = object.conduct_of(body);
            let life = match is_reached {
                false => Life::Unreached,
                true if conduct.waits || conduct.starts != 0 => Life::Lasts,
                true => Life::EndsAtOnce,
            };
            if life > lives[*context as usize] {
                lives[*context as usize] = life;
            }
        };
        if !routine.enters.is_empty() {
            routine.body.iter().for_each(|statement| statement.visit(&mut note_block));
        }
    }
    let name_of = |context: ContextId| program.name(object.contexts[context as usize].name);
    let mut suggestions_left = opsmith_base::limits::MAX_DIAGNOSTICS;
    for routine in &object.routines {
        let Role::Handler { event, context: Some(context) } = routine.role else { continue };
        let (name, life) = (name_of(context), lives[context as usize]);
        let cause = match life {
            Life::NoBlock => format!("no block enters the context `{name}`"),
            Life::Unreached => format!("the code that enters `{name}` never runs"),
            Life::EndsAtOnce => {
                format!("`{name}` ends at once, as it starts no action and never waits")
            }
            Life::Lasts if event == INIT => "`init` comes before any context is entered".to_owned(),
            Life::Lasts => continue,
        };
        let message = format!("this handler never runs: {cause}");
        let mut warning = Diagnostic::warning(codes::UNENTERED_CONTEXT, message);
        if life == Life::NoBlock && suggestions_left > 0 {
            suggestions_left -= 1;
            let entered = (0..).zip(&lives).filter(|(_, life)| **life != Life::NoBlock);
            let entered = entered.map(|(context, _)| name_of(context));
            warning = warning.suggest(nearest(name.as_bytes(), entered));
        }
        diagnostics.push(warning.at(&program.source, routine.name));
    }
}

/// Which actions an object's handlers can start.
#[derive(Default)]
struct Starters {
    by_init: ActionSet,
    by_contexts: ActionSet,
    by_defaults: ActionSet,
    by_two_defaults: ActionSet,
}

/// The actions that other handlers can start while a routine waits.
#[derive(Clone, Copy)]
struct FromOthers {
    by_contexts: ActionSet,
    by_defaults: ActionSet,
}

impl Starters {
    fn of(object: &Object) -> Self {
        let mut starters = Self::default();
        for routine in &object.routines {
            let starts = routine.conduct.starts;
            match routine.role {
                Role::Function { .. } => {}
                Role::Handler { event: INIT, .. } => starters.by_init |= starts,
                Role::Handler { context: Some(_), .. } => starters.by_contexts |= starts,
                Role::Handler { context: None, .. } => {
                    starters.by_two_defaults |= starters.by_defaults & starts;
                    starters.by_defaults |= starts;
                }
            }
        }
        starters
    }

    /// The actions that may be under way when a routine starts, and those that may start later.
    fn around(&self, object: &Object, routine: &Routine) -> (ActionSet, FromOthers) {
        let all = self.by_init | self.by_contexts | self.by_defaults;
        let mut from_others =
            FromOthers { by_contexts: self.by_contexts, by_defaults: self.by_defaults };
        let running = match routine.role {
            Role::Function { .. } => all | routine.conduct.starts,
            Role::Handler { event: INIT, .. } => 0,
            Role::Handler { event, context } => {
                if context.is_none() {
                    from_others.by_defaults &= !routine.conduct.starts | self.by_two_defaults;
                }
                all & !object.ended_by(event)
            }
        };
        (running, from_others)
    }
}

/// Follows a routine, knowing which actions may be under way.
struct Flow<'a> {
    program: &'a Program,
    object: &'a Object,
    is_raised: &'a dyn Fn(EventId) -> bool,
    diagnostics: &'a mut Diagnostics,
    from_others: FromOthers,
    running: ActionSet,
}

impl Flow<'_> {
    fn block(&mut self, body: &[Statement], exclusive: bool) {
        for statement in body {
            statement.expressions(|expr| self.expression(expr));
            match &statement.kind {
                StatementKind::Evaluate(Expr::Call(Callee::Service(STOP, _), _)) => {
                    self.running = 0
                }
                StatementKind::Wait(event) => self.wait(statement.span, *event, exclusive),
                StatementKind::Context { exclusive: starred, body, .. } => {
                    self.block(body, exclusive || *starred);
                }
                StatementKind::If(arms, otherwise) => {
                    let (before, mut after) = (self.running, 0);
                    for body in arms.iter().map(|arm| &arm.body).chain([otherwise]) {
                        self.running = before;
                        self.block(body, exclusive);
                        after |= self.running;
                    }
                    self.running = after;
                }
                StatementKind::While(arm) => {
                    let before = self.running | self.object.conduct_of(&arm.body).starts;
                    self.running = before;
                    self.block(&arm.body, exclusive);
                    self.running |= before | self.started_meanwhile(exclusive);
                }
                _ => {}
            }
        }
    }

    fn expression(&mut self, expr: &Expr) {
        let conduct = self.object.conduct_of_expr(expr);
        self.running |=
            conduct.starts | if conduct.waits { self.started_meanwhile(false) } else { 0 };
    }

    fn started_meanwhile(&self, exclusive: bool) -> ActionSet {
        self.from_others.by_contexts | if exclusive { 0 } else { self.from_others.by_defaults }
    }

    fn wait(&mut self, span: Span, event: EventId, exclusive: bool) {
        self.running |= self.started_meanwhile(exclusive);
        let awaited = self.object.ended_by(event);
        if let Some((action, _)) = self.object.actions_in(awaited & !self.running).next()
            && !(self.is_raised)(event)
        {
            let action = &self.program.interface.services[action as usize].name;
            let message = format!("nothing can end this wait: no `{action}` is under way here");
            let warning = Diagnostic::warning(codes::ENDLESS_WAIT, message)
                .at(&self.program.source, span)
                .help(format!("call `{action}` before waiting for its end"));
            self.diagnostics.push(warning);
        }
        self.running &= !awaited;
    }
}
