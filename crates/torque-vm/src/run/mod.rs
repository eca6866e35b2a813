//! The interpreter: frames, and the loop over operations.

mod budget;
mod call;
mod construct;
mod inspect;
mod invoke;
mod numeric;
mod place;
mod report;
mod textual;

use std::rc::Rc;

use foldhash::HashMap;

pub use self::budget::Budget;
use self::construct::NewObject;
pub use self::inspect::RunningCall;
use crate::names::Symbol;
use crate::namespaces::{Body, Entry, EntryId};
use crate::program::{Definition, Function, Operation, Text, Wanted};
use crate::value::Value;
use crate::{Host, Machine};

/// The steps that it costs a debugger to note a statement.
const ANNOUNCEMENT_STEPS: usize = 16;

/// A running function, file or `eval`.
#[derive(Clone)]
pub struct Frame {
    /// `None` only for the outermost frame, which holds the locals used outside every function.
    function: Option<Rc<Function>>,
    /// The function that was called; a file or `eval` has none, and borrows its caller's locals.
    entry: Option<EntryId>,
    /// The index of the next operation, kept up to date whenever anything may look at it.
    next: usize,
    /// Where its locals start on the stack.
    base: usize,
    /// Whether a saved register lies beneath them.
    is_text_saved: bool,
    wanted: Wanted,
    extras: Option<Box<Extras>>,
}

/// What few frames need.
#[derive(Clone, Default)]
struct Extras {
    /// The locals that have no slot, such as the elements of arrays.
    locals: HashMap<Symbol, Value>,
    new_object: Option<NewObject>,
    only_assigns: bool,
}

impl Frame {
    pub fn outermost() -> Self {
        let wanted = Wanted::Text;
        Self {
            function: None,
            entry: None,
            next: 0,
            base: 0,
            is_text_saved: false,
            wanted,
            extras: None,
        }
    }
}

impl Machine {
    /// Runs the code of a file or of `eval`, and gives what it returns.
    pub(crate) fn run_outside(&mut self, host: &mut dyn Host, function: Rc<Function>) -> Value {
        let frame =
            Frame { function: Some(function), base: self.stack.len(), ..Frame::outermost() };
        self.frames.push(frame);
        self.run_nested(host)
    }

    /// Runs a file without its calls, objects and definitions, as the game does with preferences.
    pub(crate) fn run_assignments(&mut self, host: &mut dyn Host, function: Rc<Function>) {
        let (function, base) = (Some(function), self.stack.len());
        let extras = Some(Box::new(Extras { only_assigns: true, ..Extras::default() }));
        self.frames.push(Frame { function, base, extras, ..Frame::outermost() });
        self.run_nested(host);
    }

    fn only_assigns(&self) -> bool {
        self.frames
            .last()
            .and_then(|frame| frame.extras.as_ref())
            .is_some_and(|extras| extras.only_assigns)
    }

    /// Runs the top frame to its end from inside a built-in, or from outside the machine.
    fn run_nested(&mut self, host: &mut dyn Host) -> Value {
        let (depth, base) = (self.frames.len() - 1, self.base);
        let height = self.frames[depth].base;
        let earlier = (std::mem::take(&mut self.register), self.is_left_over);
        if self.begin_nesting() {
            while self.frames.len() > depth && self.run_frame(host) {}
        }
        self.budget.nesting -= 1;
        self.frames.truncate(depth);
        self.stack.truncate(height);
        (self.base, self.is_left_over) = (base, earlier.1);
        std::mem::replace(&mut self.register, earlier.0)
    }

    /// Runs the top frame until it calls a script or returns; false if the machine has to stop.
    #[inline(always)]
    fn run_frame(&mut self, host: &mut dyn Host) -> bool {
        let Some(Frame { function: Some(function), next, base, .. }) = self.frames.last() else {
            return false;
        };
        let (function, mut next) = (Rc::clone(function), *next);
        let operations = &function.operations[..];
        self.base = *base;
        loop {
            self.budget.fuel -= 1;
            if self.budget.fuel < 0 && !self.refuel_at(next) {
                return false;
            }
            let operation = &operations[next];
            next += 1;
            match operation {
                Operation::Jump { target } => next = *target,
                Operation::Branch { test, when, keeps, target } => {
                    let test = self.uint(test);
                    if (test != 0) == *when {
                        if self.budget.fuel < 0 && !self.refuel_at(next) {
                            return false;
                        }
                        next = *target;
                        if *keeps {
                            self.uints.push(test);
                        }
                    }
                }
                Operation::Call(call) => {
                    self.frame_mut().next = next;
                    if self.make_call(host, call, &function.bindings[call.site]) {
                        return true;
                    }
                }
                Operation::Return(result) => return self.leave(host, result.as_ref(), next),
                Operation::CreateObject { arguments, parent, is_datablock, target } => {
                    self.frame_mut().next = next;
                    if !self.create_object(host, *arguments, *parent, *is_datablock) {
                        next = *target;
                    }
                }
                Operation::AddObject { is_root } => {
                    self.frame_mut().next = next;
                    self.add_object(host, *is_root);
                }
                Operation::Count { slot, step, bound, target } => {
                    let local = self.local_mut(*slot);
                    *local = Value::stored_float(local.number() + step);
                    if f64::from(local.float()) < self.float(bound) {
                        next = *target;
                    }
                }
                Operation::Announce => self.announce(host, next),
                _ => self.perform(operation),
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn announce(&mut self, host: &mut dyn Host, next: usize) {
        self.frame_mut().next = next;
        self.budget.charge(ANNOUNCEMENT_STEPS);
        host.before_statement(self);
    }

    /// Does an operation that neither jumps nor calls.
    #[inline(always)]
    fn perform(&mut self, operation: &Operation) {
        match operation {
            Operation::Define(_) if self.only_assigns() => {}
            Operation::Define(definition) => self.define(definition),
            Operation::PushFloat(tree) => {
                let value = self.float(tree);
                self.floats.push(value);
            }
            Operation::PushUint(tree) => {
                let value = self.uint(tree);
                self.uints.push(value);
            }
            Operation::DropFloat(tree) => _ = self.float(tree),
            Operation::DropUint(tree) => _ = self.uint(tree),
            Operation::SetText(tree) => {
                let value = self.text(tree);
                self.set_register(value);
            }
            Operation::Argument(tree) => self.push_text(tree),
            Operation::Hold(tree) => {
                self.push_text(tree);
                self.set_register(Value::EMPTY);
            }
            Operation::SaveText => self.stack.push(std::mem::take(&mut self.register)),
            Operation::Rejoin => self.rejoin(),
            Operation::Exchange => self.exchange(),
            Operation::SetFloat(slot, tree) => {
                *self.local_mut(*slot) = Value::stored_float(self.float(tree))
            }
            Operation::SetUint(slot, tree) => {
                *self.local_mut(*slot) = Value::stored_uint(self.uint(tree))
            }
            Operation::AddConstant(slot, step) => {
                let local = self.local_mut(*slot);
                *local = Value::stored_float(local.number() + step);
            }
            Operation::SetLocal(slot, Text::Register) => {
                *self.local_mut(*slot) = self.register.clone()
            }
            Operation::SetLocal(slot, tree) => *self.local_mut(*slot) = self.text(tree),
            Operation::Append(slot, more) => self.append_to_local(*slot, more),
            Operation::StoreFloat { place, value, keeps } => {
                self.change_float(place, None, value, *keeps)
            }
            Operation::StoreUint { place, value, keeps } => {
                self.change_uint(place, None, value, *keeps)
            }
            Operation::StoreText { place, value, keeps } => self.store_text(place, value, *keeps),
            Operation::UpdateFloat { place, operator, operand, keeps } => {
                self.change_float(place, Some(*operator), operand, *keeps);
            }
            Operation::UpdateUint { place, operator, operand, keeps } => {
                self.change_uint(place, Some(*operator), operand, *keeps);
            }
            _ => unreachable!("the loop does the operations that jump or call"),
        }
    }

    #[inline(always)]
    fn leave(&mut self, host: &mut dyn Host, result: Option<&Text>, next: usize) -> bool {
        if let Some(result) = result {
            let result = self.text(result);
            self.set_register(result);
        }
        if self.budget.fuel < 0 && !self.refuel_at(next) {
            return false;
        }
        if self.options.trace {
            self.trace_return(host);
        }
        let frame = self.frame_mut();
        let (height, wanted) = (frame.base - usize::from(frame.is_text_saved), frame.wanted);
        self.frames.truncate(self.frames.len() - 1);
        self.stack.truncate(height);
        self.convert_register(wanted);
        true
    }

    #[inline(always)]
    fn frame_mut(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("the outermost frame stays")
    }

    #[inline(always)]
    fn set_register(&mut self, value: Value) {
        self.register = value;
        self.is_left_over = false;
    }

    #[inline(never)]
    fn define(&mut self, definition: &Definition) {
        let &Definition { package, namespace, name, ref function } = definition;
        let body = function.clone().map_or(Body::Empty, Body::Script);
        self.namespaces.define(Entry { package, namespace, name, body });
    }
}
