//! Lowers statements.

use opsmith_base::Span;

use super::{Activation, Lowering, OpenLoop, Scope};
use crate::compile::ir::{
    BlockId, Effect, End, Helper, Operand, Operation, Run, Step, Usage, ValueId,
};
use crate::compile::layout::Tables;
use crate::interface::{EventId, INIT, event_offset};
use crate::program::{Arm, ContextId, Expr, Role, RoutineId, Statement, StatementKind};
use crate::situation::Wait;

impl Lowering<'_> {
    /// Gives the routine's first block.
    pub(super) fn routine(&mut self, id: RoutineId) -> BlockId {
        let routine = &self.unit.object.routines[id as usize];
        self.call = Activation::of(id);
        self.locals.resize(routine.locals.len(), Operand::None);
        self.is_default_handler = matches!(routine.role, Role::Handler { context: None, .. });
        self.earlier_wait_is_gone = matches!(routine.role, Role::Handler { event: INIT, .. });
        let entry = self.new_block();
        self.start(entry);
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
        self.statements(&routine.body, true);
        if has_result {
            self.apply(Operation::Move, Operand::Immediate(0), Operand::Data(0));
        }
        self.finish(End::Return);
        entry
    }

    /// Lowers statements that may be skipped or left early. `is_last` if nothing runs after them.
    pub(super) fn statements(&mut self, body: &[Statement], is_last: bool) {
        let before = self.earlier_wait_is_gone;
        self.depth += 1;
        for (index, statement) in body.iter().enumerate() {
            let is_last = match body.get(index + 1) {
                Some(next) => self.call.is_last && matches!(next.kind, StatementKind::Return(None)),
                None => is_last,
            };
            self.statement(statement, is_last);
        }
        self.depth -= 1;
        self.earlier_wait_is_gone = before;
    }

    pub(super) fn source(&mut self, span: Span) {
        self.code.steps.push(Step::Source(span.start));
    }

    fn statement(&mut self, statement: &Statement, is_last: bool) {
        if !matches!(statement.kind, StatementKind::If(..) | StatementKind::While(_)) {
            self.source(statement.span);
        }
        match &statement.kind {
            StatementKind::Evaluate(expr) if is_last && self.end_with(expr) => {}
            StatementKind::Evaluate(expr) => self.evaluate(expr),
            StatementKind::Declare(local, value) => {
                let value = self.value(value);
                self.declare(*local, value);
            }
            StatementKind::If(arms, otherwise) => self.if_chain(arms, otherwise, is_last),
            StatementKind::While(arm) => self.while_loop(arm),
            StatementKind::Break => self.leave_round(true),
            StatementKind::Continue => self.leave_round(false),
            StatementKind::Return(value) => self.return_statement(value.as_ref()),
            StatementKind::Wait(event) => self.wait(*event, statement.span),
            StatementKind::Context { context, exclusive, body } => {
                self.context(*context, *exclusive, body, is_last);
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

    fn if_chain(&mut self, arms: &[Arm], otherwise: &[Statement], is_last: bool) {
        let after = self.new_block();
        for arm in arms {
            let (then, next) = (self.new_block(), self.new_block());
            self.source(arm.span);
            self.branch(&arm.condition, then, next);
            self.start(then);
            self.statements(&arm.body, is_last);
            self.jump(after, next);
        }
        self.statements(otherwise, is_last);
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
        self.statements(&arm.body, false);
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

    fn context(&mut self, context: ContextId, exclusive: bool, body: &[Statement], is_last: bool) {
        self.effect(Effect::Enter(context, exclusive));
        self.earlier_wait_is_gone |= self.is_default_handler;
        self.scopes.push(Scope::Context(context));
        self.statements(body, is_last);
        self.scopes.pop();
        self.effect(Effect::Leave(context));
    }
}
