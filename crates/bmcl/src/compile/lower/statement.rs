//! Lowers statements.

use opsmith_base::Span;

use super::{Lowering, OpenLoop, Scope};
use crate::compile::ir::{Effect, End, Helper, Operand, Operation, Run, Step, Usage, ValueId};
use crate::compile::layout::Tables;
use crate::interface::{EventId, event_offset};
use crate::program::{Arm, ContextId, Expr, Role, Statement, StatementKind};
use crate::situation::Wait;

impl Lowering<'_> {
    pub(super) fn routine_body(&mut self) {
        let routine = &self.unit.object.routines[self.routine as usize];
        let (parameters, has_result) = match routine.role {
            Role::Function { parameters, has_result } => (parameters, has_result),
            Role::Handler { .. } => (0, false),
        };
        for parameter in 0..parameters {
            let value = Operand::Value(self.new_value());
            self.touch(value);
            self.hint(value, parameter as usize);
            self.declare(parameter, value);
        }
        if parameters > 0 {
            self.code.steps.push(Step::Receive(parameters));
        }
        self.statements(&routine.body);
        if has_result {
            self.apply(Operation::Move, Operand::Immediate(0), Operand::Data(0));
        }
    }

    /// Lowers statements that may be skipped or left early.
    pub(super) fn statements(&mut self, body: &[Statement]) {
        let before = self.earlier_wait_is_gone;
        self.depth += 1;
        for statement in body {
            self.statement(statement);
        }
        self.depth -= 1;
        self.earlier_wait_is_gone = before;
    }

    pub(super) fn source(&mut self, span: Span) {
        self.code.steps.push(Step::Source(span.start));
    }

    fn statement(&mut self, statement: &Statement) {
        if !matches!(statement.kind, StatementKind::If(..) | StatementKind::While(_)) {
            self.source(statement.span);
        }
        match &statement.kind {
            StatementKind::Evaluate(expr) => self.evaluate(expr),
            StatementKind::Declare(local, value) => {
                let value = self.value(value);
                self.declare(*local, value);
            }
            StatementKind::If(arms, otherwise) => self.if_chain(arms, otherwise),
            StatementKind::While(arm) => self.while_loop(arm),
            StatementKind::Break => self.leave_round(true),
            StatementKind::Continue => self.leave_round(false),
            StatementKind::Return(value) => self.return_statement(value.as_ref()),
            StatementKind::Wait(event) => self.wait(*event, statement.span),
            StatementKind::Context { context, exclusive, body } => {
                self.context(*context, *exclusive, body);
            }
        }
    }

    /// Gives a local its first value. One that never changes needs no home of its own.
    pub(super) fn declare(&mut self, local: u32, value: Operand) {
        let routine = &self.unit.object.routines[self.call.routine as usize];
        let (operand, usage) = if routine.locals[local as usize].is_reassigned {
            (self.owned(value), Usage::Changing)
        } else {
            (self.stable(value), Usage::Fixed)
        };
        if let Operand::Value(value) = operand {
            self.code.values[value as usize].usage = usage;
        }
        self.locals[self.call.first_local + local as usize] = operand;
    }

    fn if_chain(&mut self, arms: &[Arm], otherwise: &[Statement]) {
        let after = self.new_block();
        for arm in arms {
            let (then, next) = (self.new_block(), self.new_block());
            self.source(arm.span);
            self.branch(&arm.condition, then, next);
            self.start(then);
            self.statements(&arm.body);
            self.jump(after, next);
        }
        self.statements(otherwise);
        self.jump(after, after);
    }

    /// The test goes after the body, so that a round takes one branch.
    fn while_loop(&mut self, arm: &Arm) {
        let (body, test, after) = (self.new_block(), self.new_block(), self.new_block());
        let is_endless = matches!(arm.condition, Expr::Number(value) if value != 0);
        let first_value = self.code.values.len() as ValueId;
        self.loops.push(OpenLoop { first_value, outer_values: Vec::new() });
        self.jump(if is_endless { body } else { test }, body);
        self.scopes.push(Scope::Loop { test, after });
        self.statements(&arm.body);
        self.scopes.pop();
        self.jump(test, test);
        self.source(arm.span);
        self.branch(&arm.condition, body, after);
        for value in self.loops.pop().into_iter().flat_map(|closed| closed.outer_values) {
            self.code.values[value as usize].last = self.code.steps.len() as u32;
        }
        self.start(after);
    }

    fn leave_round(&mut self, is_break: bool) {
        for index in (0..self.scopes.len()).rev() {
            match self.scopes[index] {
                Scope::Context(context) => self.effect(Effect::Leave(context)),
                Scope::Loop { test, after } => {
                    return self.depart(End::Jump(if is_break { after } else { test }));
                }
            }
        }
    }

    fn return_statement(&mut self, value: Option<&Expr>) {
        let result = self.call.exit.map_or(Operand::Data(0), |(_, result)| result);
        match value {
            Some(value) if result == Operand::None => self.evaluate(value),
            // The callee leaves its result where ours goes, which allows a tail call.
            Some(Expr::Call(callee, arguments))
                if self.call.exit.is_none() && self.copied(*callee).is_none() =>
            {
                self.call(*callee, arguments, false);
            }
            Some(value) => {
                let value = self.value(value);
                self.hint(value, 0);
                self.apply(Operation::Move, value, result);
            }
            None => {}
        }
        for index in (self.call.first_scope..self.scopes.len()).rev() {
            if let Scope::Context(context) = self.scopes[index] {
                self.effect(Effect::Leave(context));
            }
        }
        self.depart(self.call.exit.map_or(End::Return, |(after, _)| End::Jump(after)));
    }

    fn wait(&mut self, event: EventId, span: Span) {
        let ended = self.unit.object.ended_by(event);
        if self.unit.layout.tables == Tables::InInstance {
            let arguments =
                [event_offset(event), ended].map(|number| Operand::Immediate(number as i32));
            return self.call_helper(Helper::Wait, &arguments);
        }
        self.code.steps.push(Step::Suspend);
        let wait =
            Wait { event, offset: span.start, is_for_action: ended != 0, copy: self.current };
        let resume = self.new_block();
        self.finish(End::Wait { wait, resume, saves: Run::default() });
        self.start(resume);
        self.earlier_wait_is_gone = true;
    }

    fn context(&mut self, context: ContextId, exclusive: bool, body: &[Statement]) {
        self.effect(Effect::Enter(context, exclusive));
        let role = self.unit.object.routines[self.routine as usize].role;
        self.earlier_wait_is_gone |= matches!(role, Role::Handler { context: None, .. });
        self.scopes.push(Scope::Context(context));
        self.statements(body);
        self.scopes.pop();
        self.effect(Effect::Leave(context));
    }
}
