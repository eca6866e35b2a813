//! Calls that cross the border of scripts: from built-ins, events and the game, and to the game.

use std::rc::Rc;

use opsmith_base::Diagnostic;
use opsmith_base::suggest::nearest;

use crate::builtins::Reply;
use crate::names::Symbol;
use crate::namespaces::{Body, EntryId};
use crate::objects::ObjectId;
use crate::program::{Callee, Wanted};
use crate::value::{EMPTY, Value};
use crate::{Host, Machine};

/// The steps that a scheduled event or a call of the game costs.
const OUTSIDE_STEPS: usize = 20;

impl Machine {
    /// A call that no script and no built-in answers goes to the game, or is a warning.
    #[inline(never)]
    pub(super) fn call_missing(
        &mut self,
        host: &mut dyn Host,
        callee: Callee,
        name: Symbol,
        object: Option<ObjectId>,
        start: usize,
    ) -> Reply {
        self.budget.charge(OUTSIDE_STEPS);
        let arguments = self.stack.split_off(start);
        let first = arguments.first().unwrap_or(EMPTY);
        let caller = self.running_entry().map(|caller| self.namespaces.entry(caller).namespace);
        let (namespace, object) = match callee {
            Callee::Function(namespace) => (namespace, None),
            Callee::Parent if caller == Some(Symbol::NONE) => (Symbol::NONE, None),
            Callee::Parent => (caller.unwrap_or(name), self.objects.find(first, &self.names)),
            Callee::Method if let Some(found) = object.and_then(|id| self.objects.get(id)) => {
                (found.namespace, object)
            }
            Callee::Method => {
                self.warn(host, "missing-object", |machine| {
                    let (method, object) = (machine.names.text(name), first.to_bstring());
                    format!("there is no object \"{object}\" to call `{method}` on")
                });
                return Reply::Failed;
            }
        };
        if let Some(result) = self.call_game(host, (namespace, name), object, &arguments) {
            return Reply::Text(result);
        }
        self.warn(host, "unknown-function", |machine| match callee {
            Callee::Function(_) => {
                format!("there is no function `{}`", machine.qualified_name(namespace, name))
            }
            Callee::Parent => format!("there is no `Parent::{}`", machine.names.text(name)),
            Callee::Method => {
                let chain = machine
                    .namespaces
                    .chain(namespace)
                    .map(|above| machine.names.text(above).to_string());
                let chain = chain.collect::<Vec<_>>().join(", ");
                format!("there is no method `{}` in {chain}", machine.names.text(name))
            }
        });
        if matches!(callee, Callee::Function(_)) { Reply::Failed } else { Reply::NOTHING }
    }

    /// Calls a function from a built-in, an event or the game, and waits for its result.
    pub(crate) fn invoke(
        &mut self,
        host: &mut dyn Host,
        entry: EntryId,
        object: Option<ObjectId>,
        arguments: &[Value],
    ) -> Value {
        let start = self.stack.len();
        self.stack.extend_from_slice(arguments);
        let result = match self.namespaces.entry(entry).body {
            Body::Script(ref function) => {
                self.push_frame(host, (entry, Rc::clone(function)), start, false, Wanted::Text);
                self.run_nested(host)
            }
            Body::Builtin(builtin) => {
                let reply = self
                    .begin_nesting()
                    .then(|| self.run_builtin(host, builtin, object, start, |_, reply| reply));
                self.budget.nesting -= 1;
                reply.map(Reply::into_value).unwrap_or_default()
            }
            Body::Empty => Value::EMPTY,
        };
        self.stack.truncate(start);
        result
    }

    /// Calls a global function by name, as `call` and events do.
    pub(crate) fn invoke_named(
        &mut self,
        host: &mut dyn Host,
        name: Symbol,
        arguments: &[Value],
    ) -> Value {
        if let Some(entry) = self.namespaces.find(Symbol::NONE, name) {
            return self.invoke(host, entry, None, arguments);
        }
        let start = self.stack.len();
        self.stack.extend_from_slice(arguments);
        self.call_missing(host, Callee::Function(Symbol::NONE), name, None, start).into_value()
    }

    /// Calls a method if the object has it; the arguments start with the object.
    pub(crate) fn invoke_method(
        &mut self,
        host: &mut dyn Host,
        id: ObjectId,
        name: Symbol,
        arguments: &[Value],
    ) -> Option<Value> {
        let entry = self.namespaces.find(self.objects.get(id)?.namespace, name)?;
        Some(self.invoke(host, entry, Some(id), arguments))
    }

    /// Runs the events that are due by `end`.
    pub(crate) fn run_events(&mut self, host: &mut dyn Host, end: u64) -> Value {
        while (self.budget.fuel >= 0 || self.refuel())
            && let Some(event) = self.events.next_until(end)
        {
            self.budget.charge(OUTSIDE_STEPS);
            let Some(owner) = self.objects.get(event.owner) else { continue };
            let method = (owner.namespace, event.name);
            if !event.is_method {
                self.invoke_named(host, event.name, &event.arguments);
            } else if self.invoke_method(host, event.owner, event.name, &event.arguments).is_none()
            {
                self.call_game(host, method, Some(event.owner), &event.arguments);
            }
        }
        Value::EMPTY
    }

    pub(crate) fn function_named(&self, qualified: &str) -> Result<EntryId, Diagnostic> {
        let (namespace, name) = qualified.split_once("::").unwrap_or(("", qualified));
        let [namespace, name] = [namespace, name].map(|name| self.names.find(name.as_bytes()));
        namespace
            .zip(name)
            .and_then(|(namespace, name)| self.namespaces.find(namespace, name))
            .ok_or_else(|| {
                let entries = self.namespaces.entries().iter();
                let known: Vec<_> =
                    entries.map(|entry| self.qualified_name(entry.namespace, entry.name)).collect();
                Diagnostic::error("unknown-function", format!("there is no function `{qualified}`"))
                    .suggest(nearest(qualified.as_bytes(), &known))
            })
    }
}
