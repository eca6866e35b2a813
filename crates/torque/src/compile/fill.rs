//! Pass 1: visits the tree in the engine's order, which fixes the order of the tables. It sees each
//! node once, so it also gives the warnings about what the engine compiles wrongly.

use std::sync::Arc;

use opsmith_base::{Diagnostic, Diagnostics, SourceFile, Span};

use super::constants::Constants;
use crate::format::Scope;
use crate::isa::Type;
use crate::syntax::UnaryOperator;
use crate::syntax::ast::{
    Assign, Block, Call, Chain, Change, Expr, ExprKind, Function, Item, Name, Object, Owner, Place,
    Statement, StatementKind, Switch,
};
use crate::target::Construct;

/// The most arguments that the engine's buffer holds.
const MAX_ARGUMENTS: usize = 19;

pub(super) fn fill(
    items: &[Item],
    constants: &mut Constants,
    source: &Arc<SourceFile>,
    diagnostics: &mut Diagnostics,
) {
    let mut filler = Filler { constants, source, diagnostics, in_loop: false };
    for item in items {
        match item {
            Item::Statement(statement) => filler.statement(statement),
            Item::Function(function) => filler.function(function, None),
            Item::Package(package) => {
                package
                    .functions
                    .iter()
                    .for_each(|function| filler.function(function, Some(package.name)));
            }
        }
    }
}

struct Filler<'pass, 'a> {
    constants: &'pass mut Constants<'a>,
    source: &'pass Arc<SourceFile>,
    diagnostics: &'pass mut Diagnostics,
    in_loop: bool,
}

impl Filler<'_, '_> {
    #[cold]
    fn warn(&mut self, code: &'static str, span: Span, message: &str, help: &str) {
        self.diagnostics.push(Diagnostic::warning(code, message).at(self.source, span).help(help));
    }

    #[inline]
    fn is_right_first(&self, construct: Construct) -> bool {
        self.constants.build.right_first.contains(construct)
    }

    #[inline]
    fn name(&mut self, name: Name) {
        self.constants.add_name(name.symbol);
    }

    fn function(&mut self, function: &Function, package: Option<Name>) {
        if self.constants.target.keeps_parameters {
            function.parameters.iter().for_each(|&parameter| self.name(parameter));
        }
        [Some(function.name), function.namespace, package]
            .into_iter()
            .flatten()
            .for_each(|name| self.name(name));
        self.constants.scope = Scope::Function;
        self.block(&function.body);
        self.constants.scope = Scope::Global;
    }

    fn block(&mut self, block: &Block) {
        block.statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Expr(expr) => self.expr(expr, Type::None),
            StatementKind::Return(value) => {
                value.iter().for_each(|value| self.expr(value, Type::Text))
            }
            StatementKind::Break | StatementKind::Continue if self.in_loop => {}
            StatementKind::Break | StatementKind::Continue => {
                let help = "remove it; the cases of a `switch` do not fall through";
                self.warn(
                    "outside-loop",
                    statement.span,
                    "this is outside any loop, so the engine ignores it",
                    help,
                );
            }
            StatementKind::If(conditional) => {
                for branch in conditional.branches {
                    self.expr(&branch.test, branch.test.test_type());
                    self.block(&branch.body);
                }
                conditional.otherwise.iter().for_each(|block| self.block(block));
            }
            StatementKind::Switch(switch) => self.switch(switch),
            StatementKind::Loop(parts) => {
                parts.init.iter().for_each(|init| self.expr(init, Type::None));
                self.expr(&parts.test, parts.test.test_type());
                let was_in_loop = std::mem::replace(&mut self.in_loop, true);
                self.block(&parts.body);
                self.in_loop = was_in_loop;
                parts.step.iter().for_each(|step| self.expr(step, Type::None));
            }
        }
    }

    /// A case is `subject == a || (subject == b || ...)`. The subject adds nothing a second time.
    fn switch(&mut self, switch: &Switch) {
        let wanted = switch.comparison.operand_type();
        let mut subject = Some(&switch.subject);
        for case in switch.cases {
            for index in self.order(Construct::Integer, case.values.len()) {
                let operands = [subject.take(), Some(&case.values[index])];
                for side in self.order(switch.comparison.construct(), 2) {
                    operands[side].iter().for_each(|operand| self.expr(operand, wanted));
                }
            }
            self.block(&case.body);
        }
        switch.default.iter().for_each(|block| self.block(block));
    }

    /// The indices of a construct's operands, in the order that this build visits them.
    #[inline]
    fn order(&self, construct: Construct, count: usize) -> impl Iterator<Item = usize> + use<> {
        let is_reversed = self.is_right_first(construct);
        (0..count).map(move |index| if is_reversed { count - 1 - index } else { index })
    }

    /// The commonest leaves are dealt with in place, without a call.
    #[inline(always)]
    fn expr(&mut self, expr: &Expr, wanted: Type) {
        match (&expr.kind, wanted) {
            (&ExprKind::Text(text), Type::Text) => _ = self.constants.text(text),
            (ExprKind::Place(Place { owner: Owner::Variable, name, subscripts: [] }), _)
                if wanted != Type::None =>
            {
                self.name(*name)
            }
            _ => self.any_expr(expr, wanted),
        }
    }

    fn any_expr(&mut self, expr: &Expr, wanted: Type) {
        match expr.kind {
            ExprKind::Call(call) => self.call(call),
            ExprKind::Object(object) => self.object(object),
            ExprKind::Assign(assign) => self.assign(assign, wanted),
            ExprKind::Unary(operator, operand) => self.unary(operator, operand, expr.span),
            ExprKind::Chain(chain) => self.chain(chain, wanted, expr.span),
            ExprKind::Group(inner) => self.expr(inner, wanted),
            ExprKind::Choice(choice) => {
                self.expr(&choice.test, choice.test.test_type());
                for side in self.order(Construct::Choice, 2) {
                    self.expr([&choice.then, &choice.otherwise][side], wanted);
                }
            }
            _ if wanted == Type::None => {}
            ExprKind::Place(place) => {
                self.name(place.name);
                self.subscripts(place);
                self.owner(place);
            }
            ExprKind::Word(word) if wanted == Type::Text => self.constants.add_name(word),
            literal => _ = self.constants.literal(literal, wanted),
        }
    }

    #[inline]
    fn subscripts(&mut self, place: &Place) {
        for index in self.order(Construct::Subscripts, place.subscripts.len()) {
            self.expr(&place.subscripts[index], Type::Text);
        }
    }

    #[inline]
    fn owner(&mut self, place: &Place) {
        if let Owner::Object(object) = place.owner {
            self.expr(object, Type::Text);
        }
    }

    fn call(&mut self, call: &Call) {
        if let Some(surplus) = call.arguments.get(MAX_ARGUMENTS) {
            let message =
                format!("more than {MAX_ARGUMENTS} arguments overrun a buffer in the engine");
            self.warn(
                "engine-limit",
                surplus.span,
                &message,
                "pass an object, or a list of fields",
            );
        }
        self.name(call.name);
        call.namespace.into_iter().for_each(|namespace| self.name(namespace));
        call.arguments.iter().for_each(|argument| self.expr(argument, Type::Text));
    }

    fn object(&mut self, object: &Object) {
        self.constants.add_name(object.parent.map_or(self.constants.empty, |parent| parent.symbol));
        let name = object.name_or(self.constants.empty);
        let texts = object.arguments.iter().chain([&object.class, &name]);
        texts.for_each(|text| self.expr(text, Type::Text));
        object.slots.iter().for_each(|slot| self.assign(slot, Type::None));
        object.children.iter().for_each(|child| self.object(child));
    }

    fn assign(&mut self, assign: &Assign, wanted: Type) {
        let Assign { place, change, value } = assign;
        if let Change::SetList([second, ..]) = change {
            let message = "the engine assigns only the first value of a list";
            self.warn("miscompiled", second.span, message, "assign each element by its subscript");
        }
        let is_update = change.operator().is_some();
        if is_update || !matches!(place.owner, Owner::Variable) {
            self.name(place.name);
        }
        self.expr(value, assign.stored_type(wanted));
        self.name(place.name);
        if is_update && !self.is_right_first(Construct::FieldUpdate) {
            self.subscripts(place);
            self.owner(place);
        } else {
            self.owner(place);
            self.subscripts(place);
        }
    }

    fn unary(&mut self, operator: UnaryOperator, operand: &Expr, span: Span) {
        let wanted = operator.operand_type(operand.preferred_type());
        if operator == UnaryOperator::Star {
            let message = "a prefix `*` compiles to no code at all, so no value is produced";
            return self.warn("miscompiled", span, message, "remove the `*`");
        }
        if operator == UnaryOperator::Complement && wanted == Type::Float {
            let message = "`~` on text leaves the engine's stacks out of balance";
            self.warn(
                "miscompiled",
                span,
                message,
                "make the operand an integer first, as in `~(text | 0)`",
            );
        }
        self.expr(operand, wanted);
    }

    fn chain(&mut self, chain: &Chain, wanted: Type, span: Span) {
        if wanted == Type::None && chain.last_operator().construct() == Construct::Concatenation {
            let message =
                "the game's compiler miscounts an unused concatenation, and its jumps go wrong";
            self.warn("miscompiled", span, message, "assign the result to a variable");
        }
        for link in chain.links.iter().rev() {
            if self.is_right_first(link.operator.construct()) {
                self.expr(&link.operand, link.operator.operand_type());
            }
        }
        self.expr(&chain.first, chain.links[0].operator.operand_type());
        for link in chain.links {
            if !self.is_right_first(link.operator.construct()) {
                self.expr(&link.operand, link.operator.operand_type());
            }
        }
    }
}
