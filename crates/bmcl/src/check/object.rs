//! Checks an object's declarations.

use opsmith_base::{Diagnostic, Span};

use super::Checker;
use super::scope::Meaning;
use crate::interface::{EventId, ServiceId};
use crate::program::{
    ActionSet, Conduct, Context, ContextId, Expr, Handlers, Object, Place, Role, Routine, RoutineId,
};
use crate::syntax::tree::{self, Member};
use crate::{calls, codes};

impl Checker<'_> {
    pub(super) fn object(&mut self, object: &tree::Object, members: &[Member]) {
        let Some(object_type) = self.type_of(object) else {
            let types = self.interface.types.iter().map(String::as_bytes);
            let error = self.unknown(codes::UNKNOWN_TYPE, "object type", object.type_name, types);
            let advice = format!("the interface has: {}", self.interface.types.join(", "));
            return self.diagnostics.push(error.help(advice));
        };
        let routines = Vec::with_capacity(members.len());
        self.object = Object { name: object.name, object_type, routines, ..Object::default() };
        self.scopes.open();
        // Members may come in any order, so all are declared before any code is looked at.
        members.iter().for_each(|member| self.declare_member(member));
        let bodies = members.iter().filter_map(|member| match member {
            Member::Function(function) => Some((&function.parameters[..], &function.body)),
            Member::Handler(handler) => Some((&[][..], &handler.body)),
            Member::Variables(_) | Member::Constant(_) => None,
        });
        for (routine, (parameters, body)) in (0..).zip(bodies) {
            self.routine_body(routine, parameters, body);
        }
        self.scopes.close();
        // Replaced, not cleared: clearing costs as much as the largest object so far.
        (self.functions, self.contexts) = Default::default();

        let mut object = std::mem::take(&mut self.object);
        calls::spread_conduct(&mut object);
        self.checked.push(object);
    }

    fn declare_member(&mut self, member: &Member) {
        let routine = self.object.routines.len() as RoutineId;
        let (name, role) = match member {
            Member::Variables(variables) => {
                return variables.names.iter().for_each(|&(name, _)| self.variable(name));
            }
            Member::Constant(constant) => return self.constant(constant),
            Member::Function(function) => {
                let first = *self.functions.entry(self.text(function.name)).or_insert(routine);
                if first != routine {
                    self.duplicate(function.name, self.object.routines[first as usize].name);
                }
                let parameters = function.parameters.len() as u32;
                (function.name, Role::Function { parameters, has_result: function.has_result })
            }
            Member::Handler(handler) => (handler.event, self.handler(handler, routine)),
        };
        self.object.routines.push(Routine {
            name,
            role,
            locals: Vec::new(),
            body: Vec::new(),
            calls: Vec::new(),
            enters: Vec::new(),
            conduct: Conduct::default(),
            size: 0,
        });
    }

    fn variable(&mut self, name: Span) {
        if self.member(&self.interface.fields, self.object.object_type, name).is_some() {
            let message = format!("`{}` is already a field of the interface", self.shown(name));
            let error = Diagnostic::error(codes::DUPLICATE_NAME, message).at(self.source, name);
            self.diagnostics.push(error.help("use it without declaring it"));
        }
        self.declare(name, Meaning::Place(Place::Variable(self.object.variables.len() as u32)));
        self.object.variables.push(name);
    }

    pub(super) fn constant(&mut self, constant: &tree::Constant) {
        let value = if let Expr::Number(value) = self.value(&constant.value) {
            value
        } else {
            let message = "a constant is made of numbers and earlier constants";
            self.error(codes::NOT_CONSTANT, constant.value.span, message);
            0
        };
        self.declare(constant.name, Meaning::Constant(value));
    }

    pub(super) fn declare(&mut self, name: Span, meaning: Meaning) {
        if let Some(first) = self.scopes.declare(self.text(name), name, meaning) {
            self.duplicate(name, first);
        }
    }

    fn handler(&mut self, handler: &tree::Handler, routine: RoutineId) -> Role {
        let context = handler.context.map(|name| self.context(name));
        let Some(event) = self.event(self.object.object_type, handler.event) else {
            return Role::Handler { event: EventId::default(), context };
        };
        let handlers = match context {
            Some(context) => &mut self.object.contexts[context as usize].handlers,
            None => &mut self.object.defaults,
        };
        if let Some(first) = handlers.get(event) {
            let place = handler.context.map(|name| format!(" in `{}`", self.shown(name)));
            let event = self.shown(handler.event);
            let message = format!("`{event}` has two handlers{}", place.unwrap_or_default());
            let error = Diagnostic::error(codes::DUPLICATE_HANDLER, message)
                .at(self.source, handler.event)
                .label(self.source, self.object.routines[first as usize].name, "the first one");
            self.diagnostics.push(error);
        } else {
            handlers.0.push((event, routine));
        }
        Role::Handler { event, context }
    }

    /// The context with a name; naming one is what declares it.
    pub(super) fn context(&mut self, name: Span) -> ContextId {
        *self.contexts.entry(self.text(name)).or_insert_with(|| {
            self.object.contexts.push(Context { name, handlers: Handlers::default() });
            self.object.contexts.len() as ContextId - 1
        })
    }

    /// The set of one action, which gets its bit on first use.
    pub(super) fn action(&mut self, service: ServiceId, end: EventId, span: Span) -> ActionSet {
        if self.object.ended_by(end) == 0 {
            if self.object.actions.len() < ActionSet::BITS as usize {
                self.object.actions.push((service, end));
            } else {
                let message = format!("an object uses at most {} kinds of action", ActionSet::BITS);
                self.error(codes::LIMIT, span, message);
            }
        }
        self.object.ended_by(end)
    }

    /// Notes something about the routine being checked.
    pub(super) fn note(&mut self, change: impl FnOnce(&mut Routine)) {
        if let Some(routine) = self.routine {
            change(&mut self.object.routines[routine as usize]);
        }
    }
}
