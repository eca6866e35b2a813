//! Lowers calls, and copies functions into their callers.

use opsmith_base::limits::MAX_NESTING;

use super::{Activation, Ending, Lowering};
use crate::compile::ir::{BlockId, Effect, End, Operand, Operation, Target};
use crate::compile::plan::Linkage;
use crate::program::{Callee, Expr, RoutineId, Statement, StatementKind};

/// Beyond this depth a function is called rather than copied, if there is a choice.
const MAX_CHOSEN_DEPTH: usize = 32;

impl<'a> Lowering<'a> {
    /// The function that a call stands for, if it is to be copied here.
    pub(super) fn copied(&self, callee: Callee) -> Option<RoutineId> {
        let Callee::Function(function) = callee else { return None };
        let has_room = self.code.steps.len() + self.code.blocks.len() < self.step_limit;
        let is_copied = match self.unit.plan.linkage[function as usize] {
            Linkage::Call(_) => false,
            Linkage::PreferCopy(_) => has_room && self.depth < MAX_CHOSEN_DEPTH,
            Linkage::MustCopy => has_room && self.depth < 2 * MAX_NESTING,
        };
        is_copied.then_some(function)
    }

    /// For a call of a copied function that is a single `return`, the function and what it returns.
    pub(super) fn formula(&self, callee: Callee) -> Option<(RoutineId, &'a Expr)> {
        let function = self.copied(callee)?;
        match &self.unit.object.routines[function as usize].body[..] {
            [Statement { kind: StatementKind::Return(Some(result)), .. }] => {
                Some((function, result))
            }
            _ => None,
        }
    }

    pub(super) fn call(
        &mut self,
        callee: Callee,
        arguments: &[Expr],
        wants_result: bool,
    ) -> Operand {
        if let Some((function, result)) = self.formula(callee) {
            return self.in_copy(function, arguments, None, |lowering| lowering.value(result));
        }
        if let Some(function) = self.copied(callee) {
            return self.copy_function(function, arguments, wants_result, false);
        }
        let first = self.arguments(arguments);
        let summary = self.unit.plan.summary_of(callee);
        self.too_large |= summary.is_none();
        let summary = summary.unwrap_or_default();
        if summary.stops {
            self.effect(Effect::Stop);
        }
        if summary.starts != 0 {
            self.effect(Effect::Start(summary.starts));
        }
        let target = match callee {
            Callee::Function(function) => Target::Function(function),
            Callee::Service(service, _) => Target::Service(service),
        };
        let mut locals = std::mem::take(&mut self.locals);
        let result = self.call_target(target, &locals[first..], wants_result);
        locals.truncate(first);
        self.locals = locals;
        result
    }

    /// Evaluates arguments onto the end of `locals`, and gives the index of the first.
    fn arguments(&mut self, arguments: &[Expr]) -> usize {
        let first = self.locals.len();
        let last_with_effects = arguments.iter().skip(1).rposition(Expr::has_effects);
        for (index, argument) in arguments.iter().enumerate() {
            let value = self.value(argument);
            let is_at_risk = last_with_effects.is_some_and(|last| index <= last);
            let value = if is_at_risk { self.stable(value) } else { value };
            self.locals.push(value);
        }
        first
    }

    /// Ends a handler with a call of a function that must be copied, if `expr` is one and its
    /// arguments are constant.
    pub(super) fn end_with(&mut self, expr: &Expr) -> bool {
        let Expr::Call(callee, arguments) = expr else { return false };
        let Some(function) =
            self.copied(*callee).filter(|_| self.unit.plan.summary_of(*callee).is_none())
        else {
            return false;
        };
        let constant =
            |argument: &Expr| if let Expr::Number(value) = argument { Some(*value) } else { None };
        let Some(constants) = arguments.iter().map(constant).collect() else { return false };
        let ending =
            Ending { function, arguments: constants, is_default_handler: self.is_default_handler };
        if let Some(&shared) = self.endings.get(&ending) {
            self.depart(End::Jump(shared));
            return true;
        }
        let shared = self.new_block();
        self.code.blocks[shared as usize].bears_on_state = true;
        self.endings.insert(ending, shared);
        self.jump(shared, shared);
        // What is known here need not hold for the other handlers that come to share the copy.
        self.earlier_wait_is_gone = false;
        self.copy_function(function, arguments, false, true);
        self.depart(End::Return);
        true
    }

    fn copy_function(
        &mut self,
        function: RoutineId,
        arguments: &[Expr],
        wants_result: bool,
        is_last: bool,
    ) -> Operand {
        let body = &self.unit.object.routines[function as usize].body;
        let result = if wants_result { Operand::Value(self.new_value()) } else { Operand::None };
        let mut has_return = wants_result;
        for statement in body {
            statement
                .visit(&mut |inner| has_return |= matches!(inner.kind, StatementKind::Return(_)));
        }
        // Going on in the same block lets a last call become a tail call.
        let after = has_return.then(|| self.new_block());
        self.in_copy(function, arguments, after.map(|after| (after, result)), |lowering| {
            lowering.call.is_last = is_last;
            lowering.statements(body, is_last);
        });
        if wants_result {
            self.apply(Operation::Move, Operand::Immediate(0), result);
        }
        if let Some(after) = after {
            self.jump(after, after);
        }
        result
    }

    /// Runs `lower` as the code of `function`, with its parameters set.
    pub(super) fn in_copy<T>(
        &mut self,
        function: RoutineId,
        arguments: &[Expr],
        exit: Option<(BlockId, Operand)>,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let routine = &self.unit.object.routines[function as usize];
        let first_local = self.arguments(arguments);
        self.locals.resize(first_local + routine.locals.len(), Operand::None);
        let copy = Activation {
            routine: function,
            first_local,
            first_scope: self.scopes.len(),
            exit,
            is_last: false,
        };
        let caller = std::mem::replace(&mut self.call, copy);
        self.source(routine.name);
        for parameter in 0..arguments.len() {
            self.declare(parameter as u32, self.locals[first_local + parameter]);
        }
        let result = lower(self);
        self.call = caller;
        self.locals.truncate(first_local);
        result
    }
}
