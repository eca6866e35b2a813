//! The syntax tree as indented text.

use opsmith_base::printer::Printer;
use opsmith_base::{SourceFile, Span};

use crate::syntax::ast::{
    Assign, Block, Change, Expr, ExprKind, Function, Item, LoopForm, Name, Object, Owner, Place,
    Script, Statement, StatementKind,
};

pub(super) fn dump(script: &Script, source: &SourceFile) -> Vec<u8> {
    let mut tree = Tree { out: Printer::new("  ", 0), source };
    for item in script.items {
        match item {
            Item::Statement(statement) => tree.statement(statement),
            Item::Function(function) => tree.function(function),
            Item::Package(package) => tree.node("package", tree.text(package.name.span), |tree| {
                package.functions.iter().for_each(|function| tree.function(function));
            }),
        }
    }
    tree.out.finish()
}

struct Tree<'a> {
    out: Printer,
    source: &'a SourceFile,
}

impl<'a> Tree<'a> {
    fn text(&self, span: Span) -> &'a [u8] {
        &self.source.text()[span.range()]
    }

    fn qualified(&self, namespace: Option<Name>, name: Name) -> &'a [u8] {
        self.text(namespace.unwrap_or(name).span.to(name.span))
    }

    fn node(&mut self, kind: &str, detail: &[u8], children: impl FnOnce(&mut Self)) {
        self.out
            .start_line()
            .put(kind)
            .put(if detail.is_empty() { "" } else { " " })
            .put(detail)
            .end_line()
            .indent();
        children(self);
        self.out.outdent();
    }

    fn leaf(&mut self, kind: &str, span: Span) {
        self.node(kind, self.text(span), |_| {});
    }

    fn exprs(&mut self, kind: &str, detail: &[u8], exprs: &[Expr]) {
        self.node(kind, detail, |tree| exprs.iter().for_each(|expr| tree.expr(expr)));
    }

    /// A heading with expressions under it, if there are any.
    fn part(&mut self, kind: &str, exprs: &[Expr]) {
        if !exprs.is_empty() {
            self.exprs(kind, b"", exprs);
        }
    }

    fn block(&mut self, kind: &str, block: &Block) {
        self.node(kind, b"", |tree| {
            block.statements.iter().for_each(|statement| tree.statement(statement))
        });
    }

    fn function(&mut self, function: &Function) {
        self.node("function", self.qualified(function.namespace, function.name), |tree| {
            function.parameters.iter().for_each(|parameter| tree.leaf("parameter", parameter.span));
            tree.block("body", &function.body);
        });
    }

    fn statement(&mut self, statement: &Statement) {
        match statement.kind {
            StatementKind::Expr(expr) => self.expr(&expr),
            StatementKind::Return(value) => self.exprs("return", b"", value.copied().as_slice()),
            StatementKind::Break => self.exprs("break", b"", &[]),
            StatementKind::Continue => self.exprs("continue", b"", &[]),
            StatementKind::If(conditional) => self.node("if", b"", |tree| {
                for branch in conditional.branches {
                    tree.part("test", &[branch.test]);
                    tree.block("then", &branch.body);
                }
                conditional.otherwise.iter().for_each(|block| tree.block("else", block));
            }),
            StatementKind::Switch(switch) => {
                self.node("switch", switch.comparison.spelling().as_bytes(), |tree| {
                    tree.expr(&switch.subject);
                    for case in switch.cases {
                        tree.part("case", case.values);
                        tree.block("then", &case.body);
                    }
                    switch.default.iter().for_each(|block| tree.block("default", block));
                })
            }
            StatementKind::Loop(parts) => {
                let keyword = match parts.form {
                    LoopForm::While => "while",
                    LoopForm::For => "for",
                    LoopForm::Do => "do",
                };
                self.node(keyword, b"", |tree| {
                    tree.part("init", parts.init.as_slice());
                    tree.part("test", &[parts.test]);
                    tree.part("step", parts.step.as_slice());
                    tree.block("body", &parts.body);
                });
            }
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match expr.kind {
            ExprKind::Integer(_) => self.leaf("integer", expr.span),
            ExprKind::Float(_) => self.leaf("float", expr.span),
            ExprKind::Text(_) => self.leaf("string", expr.span),
            ExprKind::Tag(_) => self.leaf("tag", expr.span),
            ExprKind::Word(_) => self.leaf("word", expr.span),
            ExprKind::Place(place) => self.place(place),
            ExprKind::Call(call) => {
                let kind = if call.is_method { "method" } else { "call" };
                self.exprs(kind, self.qualified(call.namespace, call.name), call.arguments);
            }
            ExprKind::Object(object) => self.object(object),
            ExprKind::Assign(assign) => self.assign(assign),
            ExprKind::Unary(operator, &operand) => {
                self.exprs("prefix", operator.spelling().as_bytes(), &[operand])
            }
            ExprKind::Chain(chain) => self.node("chain", b"", |tree| {
                tree.expr(&chain.first);
                chain
                    .links
                    .iter()
                    .for_each(|link| tree.part(link.operator.spelling(), &[link.operand]));
            }),
            ExprKind::Choice(choice) => {
                self.part("?:", &[choice.test, choice.then, choice.otherwise])
            }
            ExprKind::Group(inner) => self.expr(inner),
        }
    }

    fn place(&mut self, place: &Place) {
        let kind = if let Owner::Variable = place.owner { "variable" } else { "field" };
        self.node(kind, self.text(place.name.span), |tree| {
            if let Owner::Object(&object) = place.owner {
                tree.part("of", &[object]);
            }
            tree.part("subscripts", place.subscripts);
        });
    }

    fn assign(&mut self, assign: &Assign) {
        let operator = assign.change.operator().map_or("", |operator| operator.spelling());
        let sign =
            [operator, if let Change::Step(_) = assign.change { operator } else { "=" }].concat();
        self.node("assign", sign.as_bytes(), |tree| {
            tree.place(&assign.place);
            match assign.change {
                Change::Step(_) => {}
                Change::SetList(others) => tree.part("list", &[&[assign.value], others].concat()),
                Change::Set | Change::Update(_) => tree.expr(&assign.value),
            }
        });
    }

    fn object(&mut self, object: &Object) {
        self.node(if object.is_datablock { "datablock" } else { "new" }, b"", |tree| {
            tree.part("class", &[object.class]);
            tree.part("name", object.name.as_slice());
            object.parent.iter().for_each(|parent| tree.leaf("parent", parent.span));
            tree.part("arguments", object.arguments);
            object.slots.iter().for_each(|slot| tree.assign(slot));
            object.children.iter().for_each(|child| tree.object(child));
        });
    }
}
