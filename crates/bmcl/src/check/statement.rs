//! Checks statements.

use opsmith_base::{Diagnostic, Span};

use super::Checker;
use super::scope::Meaning;
use crate::codes;
use crate::interface::INIT;
use crate::program::{Arm, Expr, Local, Place, Role, RoutineId, Statement, StatementKind};
use crate::syntax::tree::{self, StatementKind as Written};

impl Checker<'_> {
    pub(super) fn routine_body(
        &mut self,
        routine: RoutineId,
        parameters: &[Span],
        body: &tree::Block,
    ) {
        self.routine = Some(routine);
        self.scopes.open();
        parameters.iter().for_each(|&name| _ = self.local(name));
        let mut checked = Vec::with_capacity(body.statements.len());
        body.statements.iter().for_each(|statement| self.statement(statement, &mut checked));
        self.scopes.close();
        self.note(|routine| routine.body = checked);
        self.routine = None;
    }

    fn local(&mut self, name: Span) -> u32 {
        let mut index = 0;
        self.note(|routine| {
            index = routine.locals.len() as u32;
            routine.locals.push(Local { name, is_reassigned: false });
        });
        self.declare(name, Meaning::Place(Place::Local(index)));
        index
    }

    fn block(&mut self, block: &tree::Block) -> Vec<Statement> {
        let mut checked = Vec::with_capacity(block.statements.len());
        self.scopes.open();
        for statement in &block.statements {
            self.statement(statement, &mut checked);
        }
        self.scopes.close();
        checked
    }

    fn statement(&mut self, statement: &tree::Statement, checked: &mut Vec<Statement>) {
        let span = statement.span;
        self.note(|routine| routine.size += 1);
        let kind = match &statement.kind {
            Written::Variables(variables) => return self.locals(variables, checked),
            Written::Constant(constant) => return self.constant(constant),
            Written::Block(block) => return checked.append(&mut self.block(block)),
            Written::Expr(expr) => self.evaluation(expr),
            Written::If(arms, otherwise) => {
                let arms = arms.iter().map(|arm| self.arm(arm)).collect();
                let otherwise = otherwise.as_ref().map(|block| self.block(block));
                StatementKind::If(arms, otherwise.unwrap_or_default())
            }
            Written::While(arm) => {
                self.loop_depth += 1;
                let arm = Box::new(self.arm(arm));
                self.loop_depth -= 1;
                StatementKind::While(arm)
            }
            Written::Break | Written::Continue if self.loop_depth == 0 => {
                return self.error(codes::OUTSIDE_LOOP, span, "this is not inside a loop");
            }
            Written::Break => StatementKind::Break,
            Written::Continue => StatementKind::Continue,
            Written::Return(value) => self.return_statement(span, value.as_ref()),
            Written::Wait(event) => self.wait(*event),
            Written::Context { name, exclusive, body } => {
                let context = self.context(*name);
                self.note(|routine| {
                    routine.enters.push(context);
                    routine.conduct.enters = true;
                });
                StatementKind::Context { context, exclusive: *exclusive, body: self.block(body) }
            }
        };
        checked.push(Statement { span, kind });
    }

    fn locals(&mut self, variables: &tree::Variables, checked: &mut Vec<Statement>) {
        for (name, value) in &variables.names {
            let value = value.as_ref().map_or(Expr::Number(0), |value| self.value(value));
            let kind = StatementKind::Declare(self.local(*name), value);
            checked.push(Statement { span: variables.span, kind });
        }
    }

    fn arm(&mut self, arm: &tree::Arm) -> Arm {
        let condition = self.value(&arm.condition);
        Arm { span: arm.condition.span, condition, body: self.block(&arm.body) }
    }

    fn evaluation(&mut self, expr: &tree::Expr) -> StatementKind {
        if let tree::ExprKind::Call(name, arguments) = &expr.kind {
            return StatementKind::Evaluate(self.call(*name, arguments, false));
        }
        let checked = self.value(expr);
        if !checked.has_effects() && !self.diagnostics.has_errors() {
            let warning = Diagnostic::warning(codes::NO_EFFECT, "this statement does nothing");
            self.diagnostics.push(warning.at(self.source, expr.span));
        }
        StatementKind::Evaluate(checked)
    }

    fn return_statement(&mut self, span: Span, value: Option<&tree::Expr>) -> StatementKind {
        let role = self.routine.map(|routine| self.object.routines[routine as usize].role);
        let problem = match (role, value) {
            (Some(Role::Function { has_result: true, .. }), None) => {
                "this function must return a value"
            }
            (Some(Role::Function { has_result: false, .. }), Some(_)) => {
                "this function has no result; to give it one, write `integer` before its `{`"
            }
            (Some(Role::Handler { .. }), Some(_)) => "a handler cannot return a value",
            _ => "",
        };
        if !problem.is_empty() {
            self.error(codes::BAD_RETURN, span, problem);
        }
        StatementKind::Return(value.map(|value| self.value(value)))
    }

    fn wait(&mut self, name: Span) -> StatementKind {
        let event = self.event(self.object.object_type, name);
        if event == Some(INIT) {
            self.error(
                codes::ENDLESS_WAIT,
                name,
                "this wait never ends: `init` does not come again",
            );
        }
        let event = event.unwrap_or_default();
        if let Some(action) = self.interface.events[event as usize].detail {
            self.action(action, event, name);
        }
        self.note(|routine| routine.conduct.waits = true);
        StatementKind::Wait(event)
    }
}
