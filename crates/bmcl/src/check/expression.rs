//! Checks expressions, and folds the constant ones.

use opsmith_base::{Diagnostic, Span};

use super::scope::Meaning;
use super::{Checker, names};
use crate::codes;
use crate::interface::{INIT, ParameterKind, ServiceId, ServiceKind, event_offset};
use crate::operator::BinaryOp;
use crate::program::{Assignment, Callee, Expr, Place, Role};
use crate::syntax::tree::{self, ExprKind};

/// Stands for an expression that had an error. It is not 0, lest it be taken for a bad divisor.
const BROKEN: Expr = Expr::Number(1);

impl Checker<'_> {
    pub(super) fn value(&mut self, expr: &tree::Expr) -> Expr {
        self.note(|routine| routine.size += 1);
        match &expr.kind {
            ExprKind::Number(value) => Expr::Number(*value),
            ExprKind::Name => match self.meaning(expr.span) {
                Some(Meaning::Constant(value)) => Expr::Number(value),
                Some(Meaning::Place(place)) => Expr::Read(place),
                None => BROKEN,
            },
            ExprKind::Group(inner) => self.value(inner),
            ExprKind::Unary(operator, operand) => match self.value(operand) {
                Expr::Number(value) => Expr::Number(operator.apply(value)),
                operand => Expr::Unary(*operator, Box::new(operand)),
            },
            ExprKind::Chain(first, rest) => self.chain(first, rest),
            ExprKind::Choice(parts) => self.choice(parts),
            ExprKind::Assign(operator, sides) => {
                let value = self.right_operand(*operator, &sides[1]);
                self.assignment(&sides[0], *operator, value, false)
            }
            ExprKind::Step { target, operator, postfix } => {
                self.assignment(target, Some(*operator), Expr::Number(1), *postfix)
            }
            ExprKind::Call(name, arguments) => self.call(*name, arguments, true),
        }
    }

    fn meaning(&mut self, name: Span) -> Option<Meaning> {
        let (fields, object_type) = (&self.interface.fields, self.object.object_type);
        let field = || self.member(fields, object_type, name).map(Place::Field).map(Meaning::Place);
        let meaning = self.scopes.get(self.text(name)).or_else(field);
        if meaning.is_none() {
            let known = self.scopes.names().chain(names(fields, object_type));
            let mut error = self.unknown(codes::UNKNOWN_NAME, "name", name, known);
            if self.functions.contains_key(self.text(name))
                || self.member(&self.interface.services, object_type, name).is_some()
            {
                error.help = vec![format!("to call it, write `{}()`", self.shown(name))];
                error.fix = None;
            }
            self.diagnostics.push(self.with_owners(error, fields, name));
        }
        meaning
    }

    fn chain(&mut self, first: &tree::Expr, rest: &[(BinaryOp, tree::Expr)]) -> Expr {
        let mut first = self.value(first);
        let mut checked = Vec::new();
        for (index, (operator, operand)) in rest.iter().enumerate() {
            let operand = self.right_operand(Some(*operator), operand);
            match (&first, &operand) {
                (Expr::Number(left), Expr::Number(right)) if checked.is_empty() => {
                    first = Expr::Number(operator.apply(*left, *right));
                }
                _ => {
                    checked.reserve_exact(rest.len() - index);
                    checked.push((*operator, operand));
                }
            }
        }
        if checked.is_empty() { first } else { Expr::Chain(Box::new(first), checked) }
    }

    fn right_operand(&mut self, operator: Option<BinaryOp>, operand: &tree::Expr) -> Expr {
        let checked = self.value(operand);
        if let (Some(BinaryOp::Divide | BinaryOp::Remainder), Expr::Number(0)) =
            (operator, &checked)
        {
            let warning = Diagnostic::warning(codes::DIVISION_BY_ZERO, "this divides by zero")
                .at(self.source, operand.span)
                .help("`x / 0` is 0, and `x % 0` is `x`");
            self.diagnostics.push(warning);
        }
        checked
    }

    fn choice(&mut self, parts: &[tree::Expr; 3]) -> Expr {
        match [self.value(&parts[0]), self.value(&parts[1]), self.value(&parts[2])] {
            [Expr::Number(0), _, chosen] | [Expr::Number(_), chosen, _] => chosen,
            parts => Expr::Choice(Box::new(parts)),
        }
    }

    fn assignment(
        &mut self,
        target: &tree::Expr,
        operator: Option<BinaryOp>,
        value: Expr,
        gives_old: bool,
    ) -> Expr {
        let problem = match target.kind {
            ExprKind::Name => match self.meaning(target.span) {
                Some(Meaning::Place(place)) => {
                    if let Place::Local(local) = place {
                        self.note(|routine| routine.locals[local as usize].is_reassigned = true);
                    }
                    return Expr::Assign(Box::new(Assignment {
                        place,
                        operator,
                        value,
                        gives_old,
                    }));
                }
                Some(Meaning::Constant(_)) => {
                    format!("`{}` is a constant", self.shown(target.span))
                }
                None => return BROKEN,
            },
            _ => "only a variable or a field can be assigned to".to_owned(),
        };
        self.error(codes::NOT_ASSIGNABLE, target.span, problem);
        BROKEN
    }

    pub(super) fn call(
        &mut self,
        name: Span,
        arguments: &[tree::Expr],
        needs_result: bool,
    ) -> Expr {
        let Some((callee, parameters, has_result)) = self.callee(name) else { return BROKEN };
        if arguments.len() != parameters {
            self.wrong_count(name, callee, parameters, arguments.len());
            return BROKEN;
        }
        if needs_result && !has_result {
            self.error(codes::NO_RESULT, name, format!("`{}` gives no value", self.shown(name)));
        }
        let arguments = match callee {
            Callee::Function(function) => {
                self.note(|routine| routine.calls.push(function));
                arguments.iter().map(|argument| self.value(argument)).collect()
            }
            Callee::Service(service, _) => {
                let conduct = self.object.conduct_of_call(callee);
                self.note(|routine| routine.conduct |= conduct);
                self.service_arguments(service, arguments)
            }
        };
        Expr::Call(callee, arguments)
    }

    /// What a name calls, with its number of parameters and whether it has a result.
    fn callee(&mut self, name: Span) -> Option<(Callee, usize, bool)> {
        if let Some(&function) = self.functions.get(self.text(name))
            && let Role::Function { parameters, has_result } =
                self.object.routines[function as usize].role
        {
            return Some((Callee::Function(function), parameters as usize, has_result));
        }
        let (services, object_type) = (&self.interface.services, self.object.object_type);
        let Some(service) = self.member(services, object_type, name) else {
            let known = self.functions.keys().copied().chain(names(services, object_type));
            let error = self.unknown(codes::UNKNOWN_NAME, "function", name, known);
            self.diagnostics.push(self.with_owners(error, services, name));
            return None;
        };
        let detail = &services[service as usize].detail;
        let starts = match detail.kind {
            ServiceKind::Action(end) => self.action(service, end, name),
            ServiceKind::Command | ServiceKind::Query => 0,
        };
        let has_result = detail.kind == ServiceKind::Query;
        Some((Callee::Service(service, starts), detail.parameters.len(), has_result))
    }

    fn wrong_count(&mut self, name: Span, callee: Callee, wanted: usize, given: usize) {
        let (shown, plural) = (self.shown(name), if wanted == 1 { "" } else { "s" });
        let message = format!("`{shown}` takes {wanted} argument{plural}, not {given}");
        let error = Diagnostic::error(codes::ARGUMENT_COUNT, message).at(self.source, name);
        self.diagnostics.push(match callee {
            Callee::Function(function) => error.label(
                self.source,
                self.object.routines[function as usize].name,
                "declared here",
            ),
            Callee::Service(service, _) => {
                let parameters = &self.interface.services[service as usize].detail.parameters;
                let names: Vec<_> = parameters.iter().map(|(name, _)| name.as_str()).collect();
                error.help(format!("write `{shown}({})`", names.join(", ")))
            }
        });
    }

    /// An event argument must be an event of the object argument before it, if there is one.
    fn service_arguments(&mut self, service: ServiceId, arguments: &[tree::Expr]) -> Vec<Expr> {
        let parameters = &self.interface.services[service as usize].detail.parameters;
        let mut target = self.objects.get(self.text(self.object.name)).copied();
        let check = |(argument, (parameter, kind)): (&tree::Expr, &(String, ParameterKind))| {
            let number = match (kind, &argument.kind) {
                (ParameterKind::Integer, _) => return self.value(argument),
                (ParameterKind::Object, ExprKind::Name) => {
                    target = self.object_argument(argument.span);
                    target.map(|index| index as u32)
                }
                (ParameterKind::Event, ExprKind::Name) => {
                    target.and_then(|target| self.event_argument(target, argument.span))
                }
                _ => {
                    let what = if *kind == ParameterKind::Object { "object" } else { "event" };
                    let message = format!("`{parameter}` must be the name of an {what}");
                    self.error(codes::BAD_ARGUMENT, argument.span, message);
                    None
                }
            };
            number.map_or(BROKEN, |number| Expr::Number(number as i32))
        };
        arguments.iter().zip(parameters).map(check).collect()
    }

    fn object_argument(&mut self, name: Span) -> Option<usize> {
        let index = self.objects.get(self.text(name)).copied();
        if index.is_none() {
            let error =
                self.unknown(codes::UNKNOWN_NAME, "object", name, self.objects.keys().copied());
            self.diagnostics.push(error);
        }
        index
    }

    fn event_argument(&mut self, target: usize, name: Span) -> Option<u32> {
        let event = self.event(self.type_of(&self.file.objects[target])?, name)?;
        if event == INIT {
            self.error(codes::BAD_ARGUMENT, name, "only the game raises `init`");
        }
        self.raised.push((target, event));
        Some(event_offset(event))
    }
}
