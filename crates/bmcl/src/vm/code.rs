//! Flattens a routine's tree into code for a stack machine, so that running it can stop anywhere.

use crate::interface::EventId;
use crate::operator::{BinaryOp, UnaryOp};
use crate::program::{
    Arm, Assignment, Callee, ContextId, Expr, Place, Routine, Statement, StatementKind,
};

#[derive(Clone, Copy, Debug)]
pub(super) enum Op {
    Push(i32),
    Pop,
    Load(Place),
    /// Pops a value and assigns it, or combines it with the old one. Pushes the old value if the
    /// flag is set, and else the new one.
    Store(Place, Option<BinaryOp>, bool),
    Unary(UnaryOp),
    Binary(BinaryOp),
    Jump(u32),
    /// Pops a value, and jumps if its truth is this.
    JumpIf(bool, u32),
    /// Pops this many arguments, and always pushes a result.
    Call(Callee, u32),
    /// Pops the result.
    Return,
    Wait(EventId),
    Enter(ContextId, bool),
    Leave(ContextId),
}

/// An operation, and the statement that it is part of.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placed {
    pub op: Op,
    /// Where the statement is in the source.
    pub offset: u32,
    /// Whether the statement starts with this operation.
    pub is_first: bool,
}

pub(super) type Code = Vec<Placed>;

pub(super) fn translate(routine: &Routine) -> Code {
    let mut translator = Translator { offset: routine.name.start, ..Translator::default() };
    translator.block(&routine.body);
    translator.return_statement(None);
    translator.code
}

struct Loop {
    test: u32,
    breaks: Vec<usize>,
    /// How many contexts are open around it.
    contexts: usize,
}

#[derive(Default)]
struct Translator {
    code: Code,
    offset: u32,
    is_at_start: bool,
    loops: Vec<Loop>,
    contexts: Vec<ContextId>,
}

impl Translator {
    fn push(&mut self, op: Op) {
        let is_first = std::mem::take(&mut self.is_at_start);
        self.code.push(Placed { op, offset: self.offset, is_first });
    }

    fn start_statement(&mut self, offset: u32) {
        (self.offset, self.is_at_start) = (offset, true);
    }

    /// Adds a jump, always or on a truth, whose target [`Self::land`] gives later.
    fn jump(&mut self, on: Option<bool>) -> usize {
        self.push(on.map_or(Op::Jump(0), |truth| Op::JumpIf(truth, 0)));
        self.code.len() - 1
    }

    fn land(&mut self, jumps: impl IntoIterator<Item = usize>) {
        let here = self.code.len() as u32;
        for jump in jumps {
            if let Op::Jump(target) | Op::JumpIf(_, target) = &mut self.code[jump].op {
                *target = here;
            }
        }
    }

    fn block(&mut self, body: &[Statement]) {
        for statement in body {
            self.start_statement(statement.span.start);
            self.statement(&statement.kind);
        }
    }

    fn statement(&mut self, kind: &StatementKind) {
        match kind {
            StatementKind::Evaluate(expr) => {
                self.expression(expr);
                self.push(Op::Pop);
            }
            StatementKind::Declare(local, value) => {
                self.expression(value);
                self.push(Op::Store(Place::Local(*local), None, false));
                self.push(Op::Pop);
            }
            StatementKind::If(arms, otherwise) => {
                let mut exits = Vec::new();
                for arm in arms {
                    let skip = self.arm(arm);
                    exits.push(self.jump(None));
                    self.land([skip]);
                }
                self.block(otherwise);
                self.land(exits);
            }
            StatementKind::While(arm) => self.while_loop(arm),
            StatementKind::Break => self.leave_round(true),
            StatementKind::Continue => self.leave_round(false),
            StatementKind::Return(value) => self.return_statement(value.as_ref()),
            StatementKind::Wait(event) => self.push(Op::Wait(*event)),
            StatementKind::Context { context, exclusive, body } => {
                self.push(Op::Enter(*context, *exclusive));
                self.contexts.push(*context);
                self.block(body);
                self.contexts.pop();
                self.push(Op::Leave(*context));
            }
        }
    }

    /// Gives the jump that skips the body.
    fn arm(&mut self, arm: &Arm) -> usize {
        self.start_statement(arm.span.start);
        self.expression(&arm.condition);
        let skip = self.jump(Some(false));
        self.block(&arm.body);
        skip
    }

    fn while_loop(&mut self, arm: &Arm) {
        let test = self.code.len() as u32;
        self.loops.push(Loop { test, breaks: Vec::new(), contexts: self.contexts.len() });
        let skip = self.arm(arm);
        self.push(Op::Jump(test));
        let breaks = self.loops.pop().into_iter().flat_map(|closed| closed.breaks);
        self.land(breaks.chain([skip]));
    }

    fn leave_round(&mut self, is_break: bool) {
        let Some(mut innermost) = self.loops.pop() else { return };
        self.leave_contexts(innermost.contexts);
        if is_break {
            innermost.breaks.push(self.jump(None));
        } else {
            self.push(Op::Jump(innermost.test));
        }
        self.loops.push(innermost);
    }

    fn return_statement(&mut self, value: Option<&Expr>) {
        self.expression(value.unwrap_or(&Expr::Number(0)));
        self.leave_contexts(0);
        self.push(Op::Return);
    }

    fn leave_contexts(&mut self, kept: usize) {
        for index in (kept..self.contexts.len()).rev() {
            self.push(Op::Leave(self.contexts[index]));
        }
    }

    fn expression(&mut self, expr: &Expr) {
        match expr {
            Expr::Number(value) => self.push(Op::Push(*value)),
            Expr::Read(place) => self.push(Op::Load(*place)),
            Expr::Unary(operator, operand) => {
                self.expression(operand);
                self.push(Op::Unary(*operator));
            }
            Expr::Chain(first, rest) => {
                self.expression(first);
                rest.iter().for_each(|(operator, right)| self.operation(*operator, right));
            }
            Expr::Choice(parts) => {
                self.expression(&parts[0]);
                let skip = self.jump(Some(false));
                self.expression(&parts[1]);
                let exit = self.jump(None);
                self.land([skip]);
                self.expression(&parts[2]);
                self.land([exit]);
            }
            Expr::Assign(assignment) => {
                let Assignment { place, operator, value, gives_old } = &**assignment;
                self.expression(value);
                self.push(Op::Store(*place, *operator, *gives_old));
            }
            Expr::Call(callee, arguments) => {
                arguments.iter().for_each(|argument| self.expression(argument));
                self.push(Op::Call(*callee, arguments.len() as u32));
            }
        }
    }

    /// Applies an operator to the value on the stack and `right`.
    fn operation(&mut self, operator: BinaryOp, right: &Expr) {
        let Some(decisive) = operator.short_circuit() else {
            self.expression(right);
            return self.push(Op::Binary(operator));
        };
        let decided = self.jump(Some(decisive));
        self.expression(right);
        self.push(Op::Push(0));
        self.push(Op::Binary(BinaryOp::NotEqual));
        let exit = self.jump(None);
        self.land([decided]);
        self.push(Op::Push(decisive.into()));
        self.land([exit]);
    }
}
