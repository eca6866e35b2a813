//! Writes functions and statements, in the layout of the games' own scripts.

use std::collections::BTreeSet;

use opsmith_base::Diagnostic;
use opsmith_base::limits::MAX_NESTING;
use opsmith_base::printer::Printer;

use crate::syntax::ast::{
    Block, Expr, ExprKind, Function, If, Item, Loop, LoopForm, Statement, StatementKind, Switch,
};
use crate::syntax::{BinaryOperator, Symbol, Symbols};
use crate::target::Target;

pub(super) struct Writer<'pass, 'a> {
    pub out: Printer,
    pub symbols: &'pass Symbols<'a>,
    pub target: &'static Target,
    /// Names that are spelled like a keyword, and so were written in another letter case.
    pub keyword_names: BTreeSet<Symbol>,
    /// The line that the author's next statement would be on, had there been no blank line.
    next_line: u32,
    depth: usize,
    is_too_deep: bool,
}

/// Whether an expression takes several lines.
fn has_body(expr: &Expr) -> bool {
    match expr.kind {
        ExprKind::Object(object) => !(object.slots.is_empty() && object.children.is_empty()),
        ExprKind::Assign(assign) => {
            matches!(assign.value.kind, ExprKind::Object(_)) && has_body(&assign.value)
        }
        _ => false,
    }
}

fn is_one_line(statement: &Statement) -> bool {
    match &statement.kind {
        StatementKind::Expr(expr) => !has_body(expr),
        StatementKind::Return(_) | StatementKind::Break | StatementKind::Continue => true,
        StatementKind::If(_) | StatementKind::Switch(_) | StatementKind::Loop(_) => false,
    }
}

fn needs_braces(block: &Block) -> bool {
    !matches!(block.statements, [only] if is_one_line(only))
}

impl<'pass, 'a> Writer<'pass, 'a> {
    pub fn new(symbols: &'pass Symbols<'a>, target: &'static Target, capacity: usize) -> Self {
        let out = Printer::new("   ", capacity);
        Self {
            out,
            symbols,
            target,
            keyword_names: BTreeSet::new(),
            next_line: 0,
            depth: 0,
            is_too_deep: false,
        }
    }

    pub fn finish(self) -> Result<Vec<u8>, Diagnostic> {
        if self.is_too_deep {
            return Err(Diagnostic::error(
                "too-deep",
                format!("an expression is nested more than {MAX_NESTING} levels deep"),
            ));
        }
        Ok(self.out.finish())
    }

    /// Writes a part of an expression, unless it is deeper than any source could be. A level of the
    /// source's can be several of the tree's, as in `(a.b + c)`.
    #[inline]
    pub fn nested(&mut self, write: impl FnOnce(&mut Self)) {
        self.is_too_deep |= self.depth > 3 * MAX_NESTING;
        if !self.is_too_deep {
            self.depth += 1;
            write(self);
            self.depth -= 1;
        }
    }

    pub fn items(&mut self, items: &[Item]) {
        let mut follows_line = false;
        for item in items {
            let is_line = matches!(item, Item::Statement(statement) if is_one_line(statement));
            let has_gap =
                matches!(item, Item::Statement(statement) if statement.line > self.next_line);
            if !self.out.text().is_empty() && (has_gap || !(is_line && follows_line)) {
                self.out.end_line();
            }
            follows_line = is_line;
            match item {
                Item::Statement(statement) => self.statement(statement),
                Item::Function(function) => self.function(function),
                Item::Package(package) => {
                    self.out.put("package ");
                    self.name(package.name.symbol);
                    self.out.end_line().line("{").indent();
                    for (index, function) in package.functions.iter().enumerate() {
                        self.out.put(if index > 0 { "\n" } else { "" });
                        self.function(function);
                    }
                    self.out.outdent().line("};");
                }
            }
        }
    }

    pub fn function(&mut self, function: &Function) {
        self.out.start_line().put("function ");
        self.qualified(function.namespace, function.name);
        self.out.put("(");
        for (index, parameter) in function.parameters.iter().enumerate() {
            self.out
                .put(if index > 0 { ", " } else { "" })
                .put(self.symbols.text(parameter.symbol));
        }
        self.out.put(")");
        self.body(&function.body, true);
    }

    /// Ends the line of a header, and writes the block under it.
    fn body(&mut self, block: &Block, has_braces: bool) {
        self.out.end_line();
        if has_braces {
            self.out.line("{");
        }
        self.statements(block);
        if has_braces {
            self.out.line("}");
            self.next_line = self.next_line.saturating_add(1);
        }
    }

    /// Indented statements, with a blank line wherever the author seems to have left room.
    fn statements(&mut self, block: &Block) {
        self.out.indent();
        for (index, statement) in block.statements.iter().enumerate() {
            let is_object = matches!(&statement.kind, StatementKind::Expr(expr) if has_body(expr));
            if index > 0 && statement.line > self.next_line && !is_object {
                self.out.end_line();
            }
            self.statement(statement);
        }
        self.out.outdent();
    }

    pub fn statement(&mut self, statement: &Statement) {
        self.next_line = statement.line.saturating_add(1);
        self.out.start_line();
        match &statement.kind {
            StatementKind::Expr(expr) => self.expr(expr),
            StatementKind::Return(None) => _ = self.out.put("return"),
            StatementKind::Return(Some(value)) => {
                self.out.put("return ");
                self.expr(value);
            }
            StatementKind::Break => _ = self.out.put("break"),
            StatementKind::Continue => _ = self.out.put("continue"),
            StatementKind::If(conditional) => return self.conditional(conditional),
            StatementKind::Switch(switch) => return self.switch(switch),
            StatementKind::Loop(parts) => return self.repeat(parts),
        }
        self.out.put(";\n");
    }

    fn header(&mut self, keyword: &str, expr: &Expr) {
        self.out.put(keyword).put(" (");
        self.expr(expr);
        self.out.put(")");
    }

    fn conditional(&mut self, conditional: &If) {
        let mut blocks =
            conditional.branches.iter().map(|branch| &branch.body).chain(&conditional.otherwise);
        let has_braces = blocks.any(needs_braces);
        for (index, branch) in conditional.branches.iter().enumerate() {
            if index > 0 {
                self.out.start_line().put("else ");
            }
            self.header("if", &branch.test);
            self.body(&branch.body, has_braces);
        }
        if let Some(otherwise) = &conditional.otherwise {
            self.out.start_line().put("else");
            self.body(otherwise, has_braces);
        }
    }

    fn switch(&mut self, switch: &Switch) {
        self.header(
            if switch.comparison == BinaryOperator::Equal { "switch" } else { "switch$" },
            &switch.subject,
        );
        self.out.end_line().line("{").indent();
        for case in switch.cases {
            self.out.start_line().put("case ");
            self.list(case.values, " or ");
            self.out.put(":");
            self.body(&case.body, false);
        }
        if let Some(default) = &switch.default {
            self.out.start_line().put("default:");
            self.body(default, false);
        }
        self.out.outdent().line("}");
        self.next_line = self.next_line.saturating_add(1);
    }

    fn repeat(&mut self, parts: &Loop) {
        match parts.form {
            LoopForm::While => self.header("while", &parts.test),
            LoopForm::For => {
                self.out.put("for (");
                self.list(parts.init.as_slice(), "");
                self.out.put("; ");
                self.expr(&parts.test);
                self.out.put(if parts.step.is_some() { "; " } else { ";" });
                self.list(parts.step.as_slice(), "");
                self.out.put(")");
            }
            LoopForm::Do => {
                self.out.put("do");
                self.body(&parts.body, true);
                self.out.start_line();
                self.header("while", &parts.test);
                self.out.end_line();
                return;
            }
        }
        self.body(&parts.body, needs_braces(&parts.body));
    }
}
