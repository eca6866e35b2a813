//! The tree as labelled rows, which is how a student sees it.

use opsmith_base::Span;

use super::text_of;
use super::tree::{Arm, Block, Expr, ExprKind, Link, Statement, StatementKind, Tree};
use crate::locale::{Locale, Text};

const PROGRAM: Text = Text::new("Program", "Programa");
const BLOCK: Text = Text::new("BLOCK", "BLOQUE");
const BINARY: Text = Text::new("BINARY", "BINARIO");
const UNARY: Text = Text::new("UNARY", "UNARIO");
const MISSING: Text = Text::new("MISSING", "FALTA");

/// One node of the tree. Its children are the rows after it that are one deeper.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// 0 for the root.
    pub depth: usize,
    /// Such as `SET limit` or `BINARY >`.
    pub label: String,
    /// The node's text.
    pub span: Span,
}

impl Tree {
    /// Every node, each before its children.
    pub fn rows(&self, source: &[u8], locale: Locale) -> Vec<Row> {
        let mut writer = RowWriter { source, locale, rows: Vec::new() };
        writer.add(0, PROGRAM.get(locale), self.span);
        self.statements.iter().for_each(|statement| writer.statement(1, statement));
        writer.rows
    }
}

struct RowWriter<'a> {
    source: &'a [u8],
    locale: Locale,
    rows: Vec<Row>,
}

impl RowWriter<'_> {
    fn add(&mut self, depth: usize, label: impl Into<String>, span: Span) {
        self.rows.push(Row { depth, label: label.into(), span });
    }

    fn statement(&mut self, depth: usize, Statement { kind, span }: &Statement) {
        match kind {
            StatementKind::Start => self.add(depth, "START", *span),
            StatementKind::End => self.add(depth, "END", *span),
            StatementKind::Shoot => self.add(depth, "SHOOT", *span),
            StatementKind::Shield => self.add(depth, "SHIELD", *span),
            StatementKind::Move(direction) => {
                self.add(depth, format!("MOVE {}", direction.keyword().name()), *span);
            }
            StatementKind::Set(name, value) => {
                self.add(depth, format!("SET {}", text_of(self.source, *name)), *span);
                self.expression(depth + 1, value);
            }
            StatementKind::Wait(ticks) => {
                self.add(depth, "WAIT", *span);
                self.expression(depth + 1, ticks);
            }
            StatementKind::Repeat(arm) => self.arm(depth, "REPEAT", arm),
            StatementKind::While(arm) => self.arm(depth, "WHILE", arm),
            StatementKind::If(arms, otherwise) => {
                for (index, arm) in arms.iter().enumerate() {
                    self.arm(depth, if index == 0 { "IF" } else { "ELSE IF" }, arm);
                }
                if let Some(block) = otherwise {
                    self.add(depth, "ELSE", block.span);
                    self.block(depth + 1, block);
                }
            }
        }
    }

    fn arm(&mut self, depth: usize, label: &str, arm: &Arm) {
        self.add(depth, label, arm.head.to(arm.body.span));
        self.expression(depth + 1, &arm.value);
        self.block(depth + 1, &arm.body);
    }

    fn block(&mut self, depth: usize, block: &Block) {
        self.add(depth, BLOCK.get(self.locale), block.span);
        block.statements.iter().for_each(|statement| self.statement(depth + 1, statement));
    }

    fn expression(&mut self, depth: usize, Expr { kind, span }: &Expr) {
        let text = |span| text_of(self.source, span);
        match kind {
            ExprKind::Number(value) => self.add(depth, format!("NUM {value}"), *span),
            ExprKind::Truth(_) => self.add(depth, format!("BOOL {}", text(*span)), *span),
            ExprKind::Variable => self.add(depth, format!("VAR {}", text(*span)), *span),
            ExprKind::Missing => self.add(depth, MISSING.get(self.locale), *span),
            ExprKind::Call(name, arguments) => {
                self.add(depth, format!("CALL {} ({} args)", text(*name), arguments.len()), *span);
                arguments.iter().for_each(|argument| self.expression(depth + 1, argument));
            }
            ExprKind::Unary(operator, operand) => {
                let label = format!("{} {}", UNARY.get(self.locale), operator.info().symbol);
                self.add(depth, label, *span);
                self.expression(depth + 1, operand);
            }
            ExprKind::Chain(first, links) => self.chain(depth, first, links),
        }
    }

    /// The last operator of a chain is the root, and the first is the deepest.
    fn chain(&mut self, depth: usize, first: &Expr, links: &[Link]) {
        for (below, link) in links.iter().rev().enumerate() {
            let label = format!("{} {}", BINARY.get(self.locale), link.operator.info().symbol);
            self.add(depth + below, label, link.span);
        }
        self.expression(depth + links.len(), first);
        for (index, link) in links.iter().enumerate() {
            self.expression(depth + links.len() - index, &link.right);
        }
    }
}
