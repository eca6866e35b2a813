//! Turns a checked tree into instructions, one pattern for each kind of node.

use std::collections::HashMap;

use opsmith_base::{SourceFile, Span};

use super::Compiled;
use crate::check::{Symbol, SymbolKind};
use crate::isa::Opcode;
use crate::program::{FIRST_RESERVED, Instruction, Program};
use crate::syntax::{Arm, Block, Expr, ExprKind, Link, Statement, StatementKind, Tree};
use crate::vocabulary::Builtin;

pub(super) fn emit(file: &SourceFile, tree: &Tree, symbols: &[Symbol]) -> Compiled {
    let mut program = Program::default();
    let mut variables = HashMap::new();
    for Symbol { name, kind, .. } in symbols {
        let operand = match *kind {
            SymbolKind::Variable(slot) => {
                program.variables.push(name.clone());
                slot
            }
            SymbolKind::Reserved(reserved) => FIRST_RESERVED + reserved as usize,
            SymbolKind::Builtin(_) => continue,
        };
        variables.insert(name.as_bytes(), operand as u64);
    }
    let mut emitter = Emitter { file, variables, code: Vec::new(), spans: Vec::new() };
    emitter.statements(&tree.statements);
    let mut kinds = tree.statements.iter().map(|statement| &statement.kind);
    let last = kinds.rfind(|kind| !matches!(kind, StatementKind::Start));
    if !matches!(last, Some(StatementKind::End)) {
        emitter.add(Opcode::Halt, Span { start: tree.span.end, end: tree.span.end });
    }
    program.code = emitter.code;
    Compiled { program, spans: emitter.spans, changes: Vec::new() }
}

struct Emitter<'a> {
    file: &'a SourceFile,
    /// The operand of `LOAD` and `STORE` for each name.
    variables: HashMap<&'a [u8], u64>,
    code: Vec<Instruction>,
    spans: Vec<Span>,
}

impl Emitter<'_> {
    /// Adds an instruction on the line where `span` starts, and gives its address.
    fn add_with(&mut self, opcode: Opcode, operand: u64, span: Span) -> usize {
        self.code.push(Instruction { opcode, operand, line: self.file.line(span.start) });
        self.spans.push(span);
        self.code.len() - 1
    }

    fn add(&mut self, opcode: Opcode, span: Span) {
        self.add_with(opcode, 0, span);
    }

    /// Adds a jump whose target [`Self::land`] fills in later.
    fn jump(&mut self, opcode: Opcode, span: Span) -> usize {
        self.add_with(opcode, 0, span)
    }

    /// Points an earlier jump at the next instruction.
    fn land(&mut self, jump: usize) {
        self.code[jump].operand = self.code.len() as u64;
    }

    fn variable(&self, name: Span) -> u64 {
        self.variables[&self.file.text()[name.range()]]
    }

    fn statements(&mut self, statements: &[Statement]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, Statement { kind, span }: &Statement) {
        match kind {
            StatementKind::Start => {}
            StatementKind::End => self.add(Opcode::Halt, *span),
            StatementKind::Shoot => self.add(Opcode::Shoot, *span),
            StatementKind::Shield => self.add(Opcode::Shield, *span),
            StatementKind::Move(direction) => self.add(Opcode::moving(*direction), *span),
            StatementKind::Set(name, value) => {
                self.expression(value);
                self.add_with(Opcode::Store, self.variable(*name), *span);
            }
            StatementKind::Wait(ticks) => {
                self.expression(ticks);
                self.add(Opcode::Wait, *span);
            }
            StatementKind::Repeat(arm) => {
                let skip = self.arm(Opcode::RepeatStart, arm);
                self.add(Opcode::RepeatEnd, arm.body.closing());
                self.land(skip);
            }
            StatementKind::While(arm) => {
                let test = self.code.len() as u64;
                let exit = self.arm(Opcode::Jz, arm);
                self.add_with(Opcode::Jmp, test, arm.body.closing());
                self.land(exit);
            }
            StatementKind::If(arms, otherwise) => self.choice(arms, otherwise.as_ref()),
        }
    }

    /// Adds the value, a jump that skips the block, and the block. Gives the jump's address.
    fn arm(&mut self, opcode: Opcode, arm: &Arm) -> usize {
        self.expression(&arm.value);
        let skip = self.jump(opcode, arm.head);
        self.statements(&arm.body.statements);
        skip
    }

    fn choice(&mut self, arms: &[Arm], otherwise: Option<&Block>) {
        let mut exits = Vec::new();
        for (index, arm) in arms.iter().enumerate() {
            let skip = self.arm(Opcode::Jz, arm);
            if index + 1 < arms.len() || otherwise.is_some() {
                exits.push(self.jump(Opcode::Jmp, arm.body.closing()));
            }
            self.land(skip);
        }
        otherwise.iter().for_each(|block| self.statements(&block.statements));
        exits.into_iter().for_each(|exit| self.land(exit));
    }

    fn expression(&mut self, expr: &Expr) {
        let (opcode, operand) = match &expr.kind {
            ExprKind::Number(_) | ExprKind::Truth(_) | ExprKind::Missing => {
                (Opcode::Push, expr.literal().unwrap_or_default().to_bits())
            }
            ExprKind::Variable => (Opcode::Load, self.variable(expr.span)),
            ExprKind::Call(name, arguments) => {
                arguments.iter().for_each(|argument| self.expression(argument));
                let builtin = Builtin::named(&self.file.text()[name.range()]);
                (Opcode::Call, builtin.expect("the checker knows the built-in") as u64)
            }
            ExprKind::Unary(operator, operand) => {
                self.expression(operand);
                (operator.info().opcode, 0)
            }
            ExprKind::Chain(first, links) => {
                self.expression(first);
                return links.iter().for_each(|link| self.link(link));
            }
        };
        self.add_with(opcode, operand, expr.span);
    }

    fn link(&mut self, link: &Link) {
        let opcode = link.operator.info().opcode;
        if link.operator.short_circuits() {
            let skip = self.jump(opcode, link.operator_span);
            self.expression(&link.right);
            self.add_operator(Opcode::Bool, link);
            self.land(skip);
        } else {
            self.expression(&link.right);
            self.add_operator(opcode, link);
        }
    }

    /// An operator's instruction stands for both of its sides, but is on the line of its sign.
    fn add_operator(&mut self, opcode: Opcode, link: &Link) {
        let address = self.add_with(opcode, 0, link.operator_span);
        self.spans[address] = link.span;
    }
}
