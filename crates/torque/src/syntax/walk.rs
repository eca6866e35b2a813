//! Walks over the tree, for tools that care about few of its kinds of node.

use super::ast::{
    Assign, Block, Change, Expr, ExprKind, Function, Item, Name, Object, Owner, Place, Script,
    Statement, StatementKind,
};

impl<'a> Script<'a> {
    /// Every function in order, each with its package.
    pub fn functions(&self) -> impl Iterator<Item = (Option<Name>, &'a Function<'a>)> + use<'a> {
        self.items.iter().flat_map(|item| {
            let (package, functions) = match *item {
                Item::Statement(_) => (None, &[][..]),
                Item::Function(function) => (None, std::slice::from_ref(function)),
                Item::Package(package) => (Some(package.name), package.functions),
            };
            functions.iter().map(move |function| (package, function))
        })
    }

    /// The statements of file scope.
    pub fn statements(&self) -> impl Iterator<Item = &'a Statement<'a>> + use<'a> {
        self.items.iter().filter_map(|item| match item {
            Item::Statement(statement) => Some(statement),
            _ => None,
        })
    }
}

/// Something directly inside a statement.
#[derive(Clone, Copy, Debug)]
pub enum Part<'tree, 'a> {
    /// An expression whose value counts.
    Value(&'tree Expr<'a>),
    /// An expression that stands for its effect.
    Action(&'tree Expr<'a>),
    /// Statements.
    Block(&'tree Block<'a>),
}

impl<'a> Statement<'a> {
    /// Visits its parts, in the order in which they first run; but a `do` has its test first.
    pub fn each_part(&self, mut visit: impl FnMut(Part<'_, 'a>)) {
        match &self.kind {
            StatementKind::Expr(expr) => visit(Part::Action(expr)),
            StatementKind::Return(value) => value.iter().for_each(|it| visit(Part::Value(it))),
            StatementKind::Break | StatementKind::Continue => {}
            StatementKind::If(conditional) => {
                for branch in conditional.branches {
                    visit(Part::Value(&branch.test));
                    visit(Part::Block(&branch.body));
                }
                conditional.otherwise.iter().for_each(|block| visit(Part::Block(block)));
            }
            StatementKind::Switch(switch) => {
                visit(Part::Value(&switch.subject));
                for case in switch.cases {
                    case.values.iter().for_each(|value| visit(Part::Value(value)));
                    visit(Part::Block(&case.body));
                }
                switch.default.iter().for_each(|block| visit(Part::Block(block)));
            }
            StatementKind::Loop(parts) => {
                parts.init.iter().for_each(|init| visit(Part::Action(init)));
                visit(Part::Value(&parts.test));
                visit(Part::Block(&parts.body));
                parts.step.iter().for_each(|step| visit(Part::Action(step)));
            }
        }
    }
}

impl<'a> Expr<'a> {
    /// Visits this expression, and then each one inside it.
    pub fn each_within(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        self.each_operand(&mut |operand| operand.each_within(visit));
    }

    /// Visits the expressions directly inside this one, in the order of their evaluation. An
    /// object's slots come as assignments.
    #[inline]
    pub fn each_operand(&self, visit: &mut impl FnMut(&Self)) {
        match self.kind {
            ExprKind::Integer(_)
            | ExprKind::Float(_)
            | ExprKind::Text(_)
            | ExprKind::Tag(_)
            | ExprKind::Word(_) => {}
            ExprKind::Place(place) => place.each_operand(visit),
            ExprKind::Call(call) => call.arguments.iter().for_each(visit),
            ExprKind::Object(object) => object.each_operand(visit),
            ExprKind::Assign(Assign { place, change, value }) => {
                visit(value);
                if let Change::SetList(others) = change {
                    others.iter().for_each(&mut *visit);
                }
                place.each_operand(visit);
            }
            ExprKind::Unary(_, inner) | ExprKind::Group(inner) => visit(inner),
            ExprKind::Chain(chain) => {
                let early = chain.links.iter().filter(|it| it.operator.evaluates_right_first());
                early.rev().for_each(|link| visit(&link.operand));
                visit(&chain.first);
                let late = chain.links.iter().filter(|it| !it.operator.evaluates_right_first());
                late.for_each(|link| visit(&link.operand));
            }
            ExprKind::Choice(choice) => {
                [&choice.test, &choice.then, &choice.otherwise].into_iter().for_each(visit);
            }
        }
    }
}

impl<'a> Place<'a> {
    #[inline]
    fn each_operand(&self, visit: &mut impl FnMut(&Expr<'a>)) {
        self.subscripts.iter().for_each(&mut *visit);
        if let Owner::Object(object) = self.owner {
            visit(object);
        }
    }
}

impl<'a> Object<'a> {
    fn each_operand(&self, visit: &mut impl FnMut(&Expr<'a>)) {
        visit(&self.class);
        self.name.iter().chain(self.arguments).for_each(&mut *visit);
        for slot in self.slots {
            let span = slot.place.name.span.to(slot.value.span);
            visit(&Expr { kind: ExprKind::Assign(slot), span });
        }
        for child in self.children {
            visit(&Expr { kind: ExprKind::Object(child), span: child.span });
        }
    }
}
