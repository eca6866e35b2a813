//! Shows a syntax tree: a statement on each line, and expressions with their grouping made plain.

use opsmith_base::printer::Printer;
use opsmith_base::{SourceFile, Span};

use super::tree::{
    Arm, Block, Constant, Expr, ExprKind, File, Member, Statement, StatementKind, Variables,
};
use crate::operator::BinaryOp;

/// The tree of `source`, as indented text.
pub fn dump(file: &File, source: &SourceFile) -> Vec<u8> {
    let mut dump = Dump { out: Printer::new("  ", source.text().len()), text: source.text() };
    file.constants.iter().for_each(|constant| dump.constant(constant));
    for object in &file.objects {
        dump.heading("object", [object.type_name, object.name]).end_line().indent();
        object.members.iter().for_each(|member| dump.member(member));
        dump.out.outdent();
    }
    dump.out.finish()
}

struct Dump<'a> {
    out: Printer,
    text: &'a [u8],
}

impl Dump<'_> {
    fn heading(&mut self, word: &str, names: impl IntoIterator<Item = Span>) -> &mut Printer {
        self.out.start_line().put(word);
        for name in names {
            self.out.put(" ").put(&self.text[name.range()]);
        }
        &mut self.out
    }

    fn line(&mut self, word: &str, name: Option<Span>, value: Option<&Expr>) {
        self.heading(word, name);
        if let Some(value) = value {
            self.out.put(" ");
            self.expression(value);
        }
        self.out.end_line();
    }

    fn member(&mut self, member: &Member) {
        match member {
            Member::Variables(variables) => self.variables(variables),
            Member::Constant(constant) => self.constant(constant),
            Member::Function(function) => {
                let names = [function.name].into_iter().chain(function.parameters.iter().copied());
                self.heading("function", names).put(if function.has_result {
                    ": integer\n"
                } else {
                    "\n"
                });
                self.block(&function.body);
            }
            Member::Handler(handler) => {
                self.heading("event", [handler.event].into_iter().chain(handler.context))
                    .end_line();
                self.block(&handler.body);
            }
        }
    }

    fn constant(&mut self, constant: &Constant) {
        self.line("const", Some(constant.name), Some(&constant.value));
    }

    fn variables(&mut self, variables: &Variables) {
        variables
            .names
            .iter()
            .for_each(|(name, value)| self.line("var", Some(*name), value.as_ref()));
    }

    fn block(&mut self, block: &Block) {
        self.out.indent();
        block.statements.iter().for_each(|statement| self.statement(statement));
        self.out.outdent();
    }

    fn arm(&mut self, word: &str, arm: &Arm) {
        self.line(word, None, Some(&arm.condition));
        self.block(&arm.body);
    }

    fn titled_block(&mut self, word: &str, name: Option<Span>, block: &Block) {
        self.line(word, name, None);
        self.block(block);
    }

    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Expr(expr) => self.line("do", None, Some(expr)),
            StatementKind::Variables(variables) => self.variables(variables),
            StatementKind::Constant(constant) => self.constant(constant),
            StatementKind::Block(block) => self.titled_block("block", None, block),
            StatementKind::If(arms, otherwise) => {
                for (index, arm) in arms.iter().enumerate() {
                    self.arm(if index == 0 { "if" } else { "else if" }, arm);
                }
                otherwise.iter().for_each(|block| self.titled_block("else", None, block));
            }
            StatementKind::While(arm) => self.arm("while", arm),
            StatementKind::Break => self.line("break", None, None),
            StatementKind::Continue => self.line("continue", None, None),
            StatementKind::Return(value) => self.line("return", None, value.as_ref()),
            StatementKind::Wait(event) => self.line("wait", Some(*event), None),
            StatementKind::Context { name, exclusive, body } => {
                self.titled_block(
                    if *exclusive { "context *" } else { "context" },
                    Some(*name),
                    body,
                );
            }
        }
    }

    /// Writes `(A mark B mark C)`; each mark goes before its operand.
    fn group<'e>(&mut self, parts: impl IntoIterator<Item = (String, &'e Expr)>) {
        self.out.put("(");
        for (mark, operand) in parts {
            self.out.put(mark);
            self.expression(operand);
        }
        self.out.put(")");
    }

    fn expression(&mut self, expr: &Expr) {
        let written = &self.text[expr.span.range()];
        match &expr.kind {
            ExprKind::Number(value) => _ = self.out.integer(*value),
            ExprKind::Name | ExprKind::Step { .. } => _ = self.out.put(written),
            ExprKind::Group(inner) => self.expression(inner),
            ExprKind::Unary(_, operand) => {
                self.group([(char::from(written[0]).to_string(), &**operand)])
            }
            ExprKind::Chain(first, rest) => {
                let rest = rest
                    .iter()
                    .map(|(operator, operand)| (format!(" {} ", operator.text()), operand));
                self.group([(String::new(), &**first)].into_iter().chain(rest));
            }
            ExprKind::Choice(parts) => {
                self.group(["", " ? ", " : "].map(String::from).into_iter().zip(&**parts))
            }
            ExprKind::Assign(operator, sides) => {
                let mark = format!(" {}= ", operator.map_or("", BinaryOp::text));
                self.group([String::new(), mark].into_iter().zip(&**sides));
            }
            ExprKind::Call(name, arguments) => {
                self.out.put(&self.text[name.range()]);
                let marks = std::iter::once("").chain(std::iter::repeat(", "));
                self.group(marks.map(String::from).zip(arguments));
            }
        }
    }
}
