//! Calls: finding the function, and entering a script or running a built-in.

use std::cell::Cell;
use std::rc::Rc;

use opsmith_torque::number::truncate;

use super::Frame;
use crate::builtins::{Action, Builtin, Context, Reply};
use crate::names::Symbol;
use crate::namespaces::{Binding, Body, EntryId};
use crate::objects::ObjectId;
use crate::program::{Arguments, Call, Callee, Function, Wanted};
use crate::value::Value;
use crate::{Host, Machine};

/// What a call found last time.
type Site = Cell<Option<Binding>>;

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

    pub(super) fn running_entry(&self) -> Option<EntryId> {
        self.frames.last()?.entry
    }

    #[inline]
    fn receiver(&self, start: usize) -> Option<ObjectId> {
        self.objects.find(self.stack.get(start)?, &self.names)
    }

    #[inline(always)]
    pub(super) fn push_frame(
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
    pub(super) fn run_builtin<T>(
        &mut self,
        host: &mut dyn Host,
        builtin: &'static Builtin,
        object: Option<ObjectId>,
        start: usize,
        finish: impl FnOnce(&mut Self, Reply) -> T,
    ) -> T {
        let arguments = &self.stack[start..];
        // A built-in that reads a further argument through charges for that itself.
        let length_of = |index: usize| arguments.get(index).map_or(0, Value::long_length);
        self.budget.charge_bytes(length_of(0) + length_of(1));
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
}
