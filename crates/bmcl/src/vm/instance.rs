//! One instance of an object, and the running of its code.

use opsmith_base::{Diagnostic, Span};

use super::code::{Op, Placed};
use super::{Happening, Host, Script};
use crate::codes;
use crate::interface::{EventId, STOP};
use crate::program::{Callee, Object, Place, RoutineId};
use crate::situation::{Response, Situation, Wait};

/// The deepest that calls may nest, and the most values that they may hold together.
const MAX_CALL_DEPTH: usize = 20_000;
const MAX_STACK_VALUES: usize = 4 << 20;

#[derive(Clone, Copy, Debug)]
struct Call {
    routine: RoutineId,
    next_op: usize,
    /// Where its locals start in the stack.
    base: usize,
}

/// Code that is running or waiting; none if there are no calls.
#[derive(Clone, Debug, Default)]
struct Thread {
    calls: Vec<Call>,
    stack: Vec<i32>,
}

impl Thread {
    fn clear(&mut self) {
        self.calls.clear();
        self.stack.clear();
    }

    fn pop(&mut self) -> i32 {
        self.stack.pop().expect("every operation finds its operands")
    }
}

/// An instance of an object. It has had no event yet, not even `init`, when it is new.
#[derive(Clone, Debug)]
pub struct Instance {
    /// The values of the interface's fields.
    pub fields: Vec<i32>,
    /// The values of the object's variables.
    pub variables: Vec<i32>,
    script: Script,
    object: usize,
    situation: Situation,
    running: Thread,
    waiting: Thread,
    /// Steps since the last event.
    steps: u64,
}

impl Instance {
    /// A new instance of the program's object with this index.
    pub fn new(script: &Script, object: usize) -> Self {
        Self {
            fields: vec![0; script.program.interface.fields.len()],
            variables: vec![0; script.program.objects[object].variables.len()],
            script: script.clone(),
            object,
            situation: Situation::default(),
            running: Thread::default(),
            waiting: Thread::default(),
            steps: 0,
        }
    }

    /// Its object.
    pub fn object(&self) -> &Object {
        &self.script.program.objects[self.object]
    }

    /// Its active contexts and pending wait.
    pub fn situation(&self) -> &Situation {
        &self.situation
    }

    /// The steps that the last event has taken.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The offset in the source of the statement that runs next; `None` if no code is running.
    pub fn position(&self) -> Option<u32> {
        self.running.calls.last().map(|call| self.op_at(call).offset)
    }

    /// As [`Self::position`], but only if no part of that statement has run yet.
    pub fn starting_statement(&self) -> Option<u32> {
        let next = self.op_at(self.running.calls.last()?);
        next.is_first.then_some(next.offset)
    }

    /// The routine and the locals of each call, outermost first: those of the running code, or
    /// else those of the code that waits.
    pub fn calls(&self) -> impl DoubleEndedIterator<Item = (RoutineId, &[i32])> {
        let is_waiting = self.running.calls.is_empty() && self.situation.wait().is_some();
        let thread = if is_waiting { &self.waiting } else { &self.running };
        thread.calls.iter().map(|call| {
            let count = self.object().routines[call.routine as usize].locals.len();
            (call.routine, &thread.stack[call.base..][..count])
        })
    }

    /// Raises an event, and runs until control goes back to the game.
    pub fn raise(&mut self, event: EventId, host: &mut dyn Host) -> Result<(), Diagnostic> {
        self.begin(event, host);
        while self.step(host)? {}
        Ok(())
    }

    /// Raises an event but runs none of its code; [`Self::step`] does that. Code that was still
    /// running is dropped.
    pub fn begin(&mut self, event: EventId, host: &mut dyn Host) {
        if !self.running.calls.is_empty() {
            self.give_back(host);
        }
        let response = self.situation.response(self.object(), event);
        host.observe(Happening::Event(event, response));
        self.steps = 0;
        self.situation.begin(response, self.object().ended_by(event));
        match response {
            Response::Ignore => {}
            Response::Note => self.give_back(host),
            Response::Resume(_) => std::mem::swap(&mut self.running, &mut self.waiting),
            Response::Handle(handler, _) => self.enter_routine(handler, 0),
        }
    }

    /// Takes one step, and tells whether there is more to run. A runaway is dropped, with an error.
    pub fn step(&mut self, host: &mut dyn Host) -> Result<bool, Diagnostic> {
        let Some(&call) = self.running.calls.last() else { return Ok(false) };
        let Placed { op, offset, .. } = self.op_at(&call);
        self.steps += 1;
        if self.steps > self.script.step_limit {
            return Err(self.runaway(
                format!("is still running after {} steps", self.script.step_limit),
                host,
            ));
        }
        if self.running.calls.len() > MAX_CALL_DEPTH || self.running.stack.len() > MAX_STACK_VALUES
        {
            return Err(self
                .runaway(format!("has nested its calls {} deep", self.running.calls.len()), host));
        }
        self.go_to(call.next_op + 1);
        self.execute(op, offset, call.base, host);
        Ok(!self.running.calls.is_empty())
    }

    fn op_at(&self, call: &Call) -> Placed {
        self.script.code[self.object][call.routine as usize][call.next_op]
    }

    fn go_to(&mut self, op: usize) {
        if let Some(call) = self.running.calls.last_mut() {
            call.next_op = op;
        }
    }

    fn execute(&mut self, op: Op, offset: u32, base: usize, host: &mut dyn Host) {
        let result = match op {
            Op::Push(value) => value,
            Op::Load(place) => *self.place(place, base),
            Op::Store(place, operator, gives_old) => {
                let value = self.running.pop();
                let place = self.place(place, base);
                let new = operator.map_or(value, |operator| operator.apply(*place, value));
                let old = std::mem::replace(place, new);
                if gives_old { old } else { new }
            }
            Op::Unary(operator) => operator.apply(self.running.pop()),
            Op::Binary(operator) => {
                let right = self.running.pop();
                operator.apply(self.running.pop(), right)
            }
            Op::Call(Callee::Service(service, starts), arguments) => {
                if service == STOP {
                    self.change(host, Situation::stop);
                }
                self.situation.start(starts);
                let first = self.running.stack.len() - arguments as usize;
                let result = host.call(service, &self.running.stack[first..], &mut self.fields);
                self.running.stack.truncate(first);
                result
            }
            Op::Return if self.running.calls.len() > 1 => {
                let result = self.running.pop();
                self.running.calls.pop();
                self.running.stack.truncate(base);
                result
            }
            _ => return self.control(op, offset, host),
        };
        self.running.stack.push(result);
    }

    /// The operations that push no value.
    fn control(&mut self, op: Op, offset: u32, host: &mut dyn Host) {
        match op {
            Op::Pop => _ = self.running.pop(),
            Op::Jump(target) => self.go_to(target as usize),
            Op::JumpIf(truth, target) => {
                let value = self.running.pop();
                if (value != 0) == truth {
                    self.go_to(target as usize);
                }
            }
            Op::Call(Callee::Function(function), arguments) => {
                self.enter_routine(function, arguments as usize)
            }
            Op::Enter(context, exclusive) => {
                self.change(host, Situation::take_over);
                let before = self.situation.contexts().len();
                self.situation.enter(context, exclusive);
                if self.situation.contexts().len() > before {
                    host.observe(Happening::Enters(context, exclusive));
                }
            }
            Op::Leave(context) => self.situation.leave(context),
            Op::Wait(event) => {
                self.change(host, Situation::take_over);
                self.situation
                    .wait()
                    .into_iter()
                    .for_each(|old| host.observe(Happening::Cancels(old)));
                let wait = Wait {
                    event,
                    offset,
                    is_for_action: self.object().ended_by(event) != 0,
                    copy: 0,
                };
                self.situation.suspend(wait);
                host.observe(Happening::Waits(wait));
                std::mem::swap(&mut self.running, &mut self.waiting);
                self.give_back(host);
            }
            _ => self.give_back(host),
        }
    }

    fn place(&mut self, place: Place, base: usize) -> &mut i32 {
        match place {
            Place::Field(field) => &mut self.fields[field as usize],
            Place::Variable(variable) => &mut self.variables[variable as usize],
            Place::Local(local) => &mut self.running.stack[base + local as usize],
        }
    }

    /// The arguments on the stack become the routine's first locals.
    fn enter_routine(&mut self, routine: RoutineId, arguments: usize) {
        let base = self.running.stack.len() - arguments;
        let locals = self.object().routines[routine as usize].locals.len();
        self.running.stack.resize(base + locals, 0);
        self.running.calls.push(Call { routine, next_op: 0, base });
    }

    fn give_back(&mut self, host: &mut dyn Host) {
        self.running.clear();
        self.change(host, Situation::settle);
    }

    /// Makes a change that can end contexts or the wait, and reports those that it ends.
    fn change(&mut self, host: &mut dyn Host, change: fn(&mut Situation)) {
        let before = self.situation.clone();
        change(&mut self.situation);
        if let (Some(wait), None) = (before.wait(), self.situation.wait()) {
            host.observe(Happening::Cancels(wait));
        }
        let mut remaining = self.situation.contexts().iter().rev().peekable();
        for active in before.contexts().iter().rev() {
            if remaining.next_if(|kept| kept.context == active.context).is_none() {
                host.observe(Happening::Ends(active.context));
            }
        }
    }

    fn runaway(&mut self, problem: String, host: &mut dyn Host) -> Diagnostic {
        let (program, object) = (&self.script.program, self.object());
        let handler = self.running.calls[0].routine;
        let (title, name) = (program.title(object, handler), program.name(object.name));
        let offset = self.position().unwrap_or_default() as usize;
        let error = Diagnostic::error(codes::RUNAWAY, format!("`{title}` of `{name}` {problem}"))
            .label(&program.source, Span::new(offset, offset + 1), "stopped here")
            .label(&program.source, object.routines[handler as usize].name, "in this handler");
        self.give_back(host);
        error
    }
}
