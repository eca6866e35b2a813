//! Calls: finding the function, and entering a script or running a built-in.

use std::cell::Cell;
use std::rc::Rc;

use opsmith_base::Diagnostic;
use opsmith_base::suggest::nearest;
use opsmith_torque::number::truncate;

use super::Frame;
use crate::builtins::{Action, Builtin, Context, Reply};
use crate::names::Symbol;
use crate::namespaces::{Binding, Body, EntryId};
use crate::objects::ObjectId;
use crate::program::{Arguments, Call, Callee, Function, Wanted};
use crate::value::{EMPTY, Value};
use crate::{Host, Machine};

/// What a call found last time.
type Site = Cell<Option<Binding>>;

/// The steps that a scheduled event or a call of the game costs.
const OUTSIDE_STEPS: usize = 20;

impl Machine {
    /// Restores the register of before a call's arguments, and gives where those start.
    #[inline(always)]
    pub(super) fn open_arguments(&mut self, arguments: Arguments) -> usize {
        let start = self.stack.len() - arguments.count;
        if arguments.is_text_saved {
            std::mem::swap(&mut self.register, &mut self.stack[start - 1]);
        }
        self.is_left_over = true;
        start
    }

    /// Makes a call; true if it entered a script, whose frame is now on top.
    #[inline(always)]
    pub(super) fn make_call(&mut self, host: &mut dyn Host, call: &Call, site: &Site) -> bool {
        let start = self.open_arguments(call.arguments);
        let (entry, object) = match (call.callee, site.get()) {
            // The engine binds a plain call for good.
            (Callee::Function(_), Some(binding)) => (Some(binding.entry), None),
            _ => self.look_up(call, site, start),
        };
        let height = start - usize::from(call.arguments.is_text_saved);
        match entry.map(|entry| (entry, &self.namespaces.entry(entry).body)) {
            Some((entry, Body::Script(function))) => {
                let (function, is_text_saved) = (Rc::clone(function), call.arguments.is_text_saved);
                self.push_frame(host, (entry, function), start, is_text_saved, call.wanted);
                return true;
            }
            Some((_, &Body::Builtin(builtin))) => {
                self.run_builtin(host, builtin, object, start, |machine, reply| {
                    machine.deliver(reply, call.wanted)
                });
            }
            Some((_, Body::Empty)) => self.deliver(Reply::NOTHING, call.wanted),
            None if self.only_assigns() => self.deliver(Reply::NOTHING, call.wanted),
            None => {
                let reply = self.call_missing(host, call.callee, call.name, object, start);
                self.deliver(reply, call.wanted);
            }
        }
        self.stack.truncate(height);
        false
    }

    /// The function that a call reaches, and a method's object.
    #[inline]
    fn look_up(
        &self,
        call: &Call,
        site: &Site,
        start: usize,
    ) -> (Option<EntryId>, Option<ObjectId>) {
        let (namespace, object) = match call.callee {
            Callee::Function(namespace) => (namespace, None),
            Callee::Parent => (Symbol::NONE, None),
            Callee::Method => match self.receiver(start) {
                Some(id) => {
                    (self.objects.get(id).map_or(Symbol::NONE, |object| object.namespace), Some(id))
                }
                None => return (None, None),
            },
        };
        let version = self.namespaces.version();
        if let Some(binding) = site.get()
            && (binding.version, binding.namespace) == (version, namespace)
        {
            return (Some(binding.entry), object);
        }
        let entry = match call.callee {
            _ if self.only_assigns() => None,
            Callee::Parent => self
                .running_entry()
                .and_then(|caller| self.namespaces.find_above(caller, call.name)),
            _ => self.namespaces.find(namespace, call.name),
        };
        site.set(entry.map(|entry| Binding { entry, namespace, version }));
        (entry, object)
    }

    fn running_entry(&self) -> Option<EntryId> {
        self.frames.last()?.entry
    }

    #[inline]
    fn receiver(&self, start: usize) -> Option<ObjectId> {
        self.objects.find(self.stack.get(start)?, &self.names)
    }

    #[inline(always)]
    fn push_frame(
        &mut self,
        host: &mut dyn Host,
        (entry, function): (EntryId, Rc<Function>),
        base: usize,
        is_text_saved: bool,
        wanted: Wanted,
    ) {
        if self.stack.len() > base + function.parameter_count {
            self.stack.truncate(base + function.parameter_count);
        }
        let passed = self.stack.len();
        if passed < base + function.slot_count {
            self.stack.resize_with(base + function.slot_count, Value::default);
            self.budget.charge(function.slot_count / 2);
        }
        if self.frames.len() > self.options.limits.depth {
            self.fail_for_depth();
        }
        let (function, entry_id) = (Some(function), Some(entry));
        self.frames.push(Frame {
            function,
            entry: entry_id,
            next: 0,
            base,
            is_text_saved,
            wanted,
            extras: None,
        });
        if self.options.trace {
            self.trace_call(host, "enter", &self.entry_name(entry), &self.stack[base..passed]);
        }
    }

    /// Runs a built-in on the arguments from `start` on, and gives its reply to `finish`.
    #[inline(always)]
    fn run_builtin<T>(
        &mut self,
        host: &mut dyn Host,
        builtin: &'static Builtin,
        object: Option<ObjectId>,
        start: usize,
        finish: impl FnOnce(&mut Self, Reply) -> T,
    ) -> T {
        let arguments = &self.stack[start..];
        self.budget.charge_bytes(arguments.iter().map(Value::long_length).sum());
        let reply = match builtin.action {
            _ if !builtin.accepts(arguments.len()) => Reply::Failed,
            Action::Pure(action) => action(arguments),
            _ => self.run_action(host, builtin, object, start),
        };
        if matches!(reply, Reply::TooLong | Reply::Refused(..) | Reply::Failed) {
            self.complain(host, builtin.usage, &reply);
        }
        finish(self, reply)
    }

    #[cold]
    fn complain(&mut self, host: &mut dyn Host, usage: &str, reply: &Reply) {
        match reply {
            Reply::TooLong => self.budget.fail_for_length(),
            Reply::Refused(_, cause) => {
                self.warn(host, "bad-argument", |_| format!("`{usage}`: {cause}"))
            }
            _ => self.warn(host, "argument-count", |_| {
                format!("wrong number of arguments for `{usage}`")
            }),
        }
    }

    #[inline(never)]
    fn run_action(
        &mut self,
        host: &mut dyn Host,
        builtin: &Builtin,
        object: Option<ObjectId>,
        start: usize,
    ) -> Reply {
        let is_method = !matches!(builtin.action, Action::Function(_));
        let object = object.or_else(|| is_method.then(|| self.receiver(start)).flatten());
        if let Action::Query(action) = builtin.action {
            let Some(object) = object.and_then(|id| self.objects.get(id)) else {
                return Reply::NOTHING;
            };
            return action(self, object, &self.stack[start + 1..]);
        }
        let mut arguments = std::mem::take(&mut self.spare_arguments);
        arguments.extend(self.stack.drain(start..));
        let reply = match (builtin.action, object) {
            (Action::Function(action), _) => action(Context { machine: self, host }, &arguments),
            (Action::Method(action), Some(id)) => {
                action(Context { machine: self, host }, id, &arguments[1..])
            }
            _ => Reply::NOTHING,
        };
        arguments.clear();
        self.spare_arguments = arguments;
        reply
    }

    /// A built-in's number skips the trip through text, and then leaves the register alone.
    #[inline(always)]
    fn deliver(&mut self, reply: Reply, wanted: Wanted) {
        let text = match (reply, wanted) {
            (Reply::Text(text), _) => text,
            (Reply::Integer(_) | Reply::Float(_), Wanted::Nothing) => return,
            (Reply::Integer(value), Wanted::Uint) => return self.uints.push(value as u32),
            (Reply::Integer(value), Wanted::Float) => return self.floats.push(value.into()),
            (Reply::Integer(value), Wanted::Text) => Value::of_integer(value),
            (Reply::Float(value), Wanted::Uint) => return self.uints.push(truncate(value.into())),
            (Reply::Float(value), Wanted::Float) => return self.floats.push(value.into()),
            (Reply::Float(value), Wanted::Text) => Value::of_float(value.into()),
            (Reply::Refused(result, _), _) => result.map(Value::of_integer).unwrap_or_default(),
            (Reply::Failed | Reply::TooLong, _) => return self.convert_register(wanted),
        };
        self.budget.charge_bytes(text.long_length());
        self.set_register(text);
        self.convert_register(wanted);
    }

    #[inline(always)]
    pub(super) fn convert_register(&mut self, wanted: Wanted) {
        match wanted {
            Wanted::Float => self.floats.push(self.register.number()),
            Wanted::Uint => self.uints.push(self.register.integer() as u32),
            Wanted::Text | Wanted::Nothing => {}
        }
    }

    /// A call that no script and no built-in answers goes to the game, or is a warning.
    #[inline(never)]
    fn call_missing(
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
