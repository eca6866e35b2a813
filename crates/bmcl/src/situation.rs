//! The rules of contexts and waits. The interpreter follows them as a script runs; the compiler
//! follows them beforehand, to find the states that need a table.

use std::fmt::Write;

use crate::interface::{EventId, INIT};
use crate::program::{ActionSet, ContextId, Object, Program, RoutineId};

/// A context that is active.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Active {
    /// Which context.
    pub context: ContextId,
    /// Whether it was entered with `*`.
    pub exclusive: bool,
    /// The actions started in it that have not ended.
    pub actions: ActionSet,
    /// The context that it nests in, and so keeps alive.
    parent: Option<ContextId>,
    /// How many of its blocks and handlers the running code is in.
    running: u32,
    /// How many of them the waiting code is in.
    waiting: u32,
}

/// The pending wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Wait {
    /// The awaited event.
    pub event: EventId,
    /// Where the `wait` is in the source.
    pub offset: u32,
    /// Whether the event ends an action, so that `stop()` cancels the wait.
    pub(crate) is_for_action: bool,
    /// Tells apart the compiler's copies of one `wait`.
    pub(crate) copy: u32,
}

/// What an event does in a situation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Response {
    /// Nothing at all: the table's entry is 0.
    Ignore,
    /// No script runs, but an action that keeps a context alive has ended.
    Note,
    /// The pending wait goes on.
    Resume(Wait),
    /// A handler runs, in its context if it has one.
    Handle(RoutineId, Option<ContextId>),
}

/// An instance's active contexts and pending wait.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Situation {
    contexts: Vec<Active>,
    wait: Option<Wait>,
    /// A default handler is running, and has not yet waited or entered a context.
    may_take_over: bool,
}

impl Clone for Situation {
    fn clone(&self) -> Self {
        Self { contexts: self.contexts.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.contexts.clone_from(&source.contexts);
        (self.wait, self.may_take_over) = (source.wait, source.may_take_over);
    }
}

impl Situation {
    /// The active contexts, innermost last.
    pub fn contexts(&self) -> &[Active] {
        &self.contexts
    }

    /// The pending wait.
    pub fn wait(&self) -> Option<Wait> {
        self.wait
    }

    /// What an event would do.
    pub fn response(&self, object: &Object, event: EventId) -> Response {
        if event == INIT && (self.wait.is_some() || !self.contexts.is_empty()) {
            return Response::Ignore;
        }
        if let Some(wait) = self.wait.filter(|wait| wait.event == event) {
            return Response::Resume(wait);
        }
        let (mut exclusive, mut actions) = (false, 0);
        for active in self.contexts.iter().rev() {
            if let Some(handler) = object.contexts[active.context as usize].handlers.get(event) {
                return Response::Handle(handler, Some(active.context));
            }
            exclusive |= active.exclusive;
            actions |= active.actions;
        }
        match object.defaults.get(event) {
            Some(handler) if !exclusive => Response::Handle(handler, None),
            _ if actions & object.ended_by(event) != 0 => Response::Note,
            _ => Response::Ignore,
        }
    }

    /// Takes control from the game, for an event that ends the actions `ended`.
    pub(crate) fn begin(&mut self, response: Response, ended: ActionSet) {
        for active in &mut self.contexts {
            active.actions &= !ended;
            active.running = match response {
                Response::Resume(_) => active.waiting,
                Response::Handle(_, context) => u32::from(context == Some(active.context)),
                Response::Ignore | Response::Note => 0,
            };
        }
        match response {
            Response::Resume(_) => self.cancel_wait(),
            Response::Handle(_, None) => self.may_take_over = true,
            _ => {}
        }
    }

    pub(crate) fn enter(&mut self, context: ContextId, exclusive: bool) {
        self.take_over();
        if let Some(active) = self.find(context) {
            active.running += 1;
            active.exclusive |= exclusive;
            return;
        }
        let around = self.contexts.iter().rfind(|active| active.running > 0);
        let parent = around.map(|active| active.context);
        self.contexts.push(Active {
            context,
            exclusive,
            actions: 0,
            parent,
            running: 1,
            waiting: 0,
        });
    }

    pub(crate) fn leave(&mut self, context: ContextId) {
        if let Some(active) = self.find(context) {
            active.running -= 1;
        }
    }

    /// Starts actions, which replace those of their kinds.
    pub(crate) fn start(&mut self, actions: ActionSet) {
        for active in &mut self.contexts {
            active.actions &= !actions;
            if active.running > 0 {
                active.actions |= actions;
            }
        }
    }

    pub(crate) fn stop(&mut self) {
        self.contexts.iter_mut().for_each(|active| active.actions = 0);
        if self.wait.is_some_and(|wait| wait.is_for_action) {
            self.cancel_wait();
        }
    }

    pub(crate) fn suspend(&mut self, wait: Wait) {
        self.take_over();
        self.contexts.iter_mut().for_each(|active| active.waiting = active.running);
        self.wait = Some(wait);
    }

    /// Gives control back to the game, and ends the contexts that nothing keeps alive.
    pub(crate) fn settle(&mut self) {
        self.may_take_over = false;
        self.contexts.iter_mut().for_each(|active| active.running = 0);
        // A parent comes before its children, so one pass from the inside out finds all that
        // live. `running` is free to mark them.
        for index in (0..self.contexts.len()).rev() {
            let (outer, inner) = self.contexts.split_at_mut(index);
            let active = &mut inner[0];
            if active.running > 0 || active.waiting > 0 || active.actions != 0 {
                active.running = 1;
                if let Some(context) = active.parent
                    && let Some(parent) = outer.iter_mut().rfind(|outer| outer.context == context)
                {
                    parent.running = 1;
                }
            }
        }
        self.contexts.retain_mut(|active| std::mem::take(&mut active.running) > 0);
    }

    /// A default handler's first wait or context ends all that went before.
    pub(crate) fn take_over(&mut self) {
        if std::mem::take(&mut self.may_take_over) {
            self.contexts.clear();
            self.wait = None;
        }
    }

    fn cancel_wait(&mut self) {
        self.wait = None;
        self.contexts.iter_mut().for_each(|active| active.waiting = 0);
    }

    fn find(&mut self, context: ContextId) -> Option<&mut Active> {
        self.contexts.iter_mut().rfind(|active| active.context == context)
    }

    /// In words: `idle`, or `*fleeing (turn), waits for endturn at line 7`.
    pub fn describe(&self, program: &Program, object: &Object) -> String {
        /// Outer contexts beyond this many are left out, so that deep nests stay readable.
        const MOST_SHOWN: usize = 6;
        let hidden = self.contexts.len().saturating_sub(MOST_SHOWN);
        let mut text = String::with_capacity(64);
        if hidden > 0 {
            _ = write!(text, "{hidden} more");
        }
        for active in &self.contexts[hidden..] {
            text += if text.is_empty() { "" } else { " > " };
            text += if active.exclusive { "*" } else { "" };
            text += program.name(object.contexts[active.context as usize].name);
            for (index, (action, _)) in object.actions_in(active.actions).enumerate() {
                text += if index == 0 { " (" } else { " " };
                text += &program.interface.services[action as usize].name;
            }
            text += if active.actions == 0 { "" } else { ")" };
        }
        if let Some(wait) = self.wait {
            text += if text.is_empty() { "waits for " } else { ", waits for " };
            text += program.interface.event_name(wait.event);
            _ = write!(text, " at line {}", program.source.line(wait.offset));
        }
        text += if text.is_empty() { "idle" } else { "" };
        text
    }
}
