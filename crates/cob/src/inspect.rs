//! The stages of compilation, as text.

use std::fmt::Write;

use bstr::ByteSlice;
use opsmith_base::printer::Printer;

use crate::compile::{Front, Symbol, SymbolKind};
use crate::isa::{AXES, Operand};
use crate::syntax::print::print_scaled;
use crate::syntax::token::Place;
use crate::syntax::tree::{Expr, ExprKind, Item, Name, Stmt, StmtKind};

/// The tokens after preprocessing, each with the line and column where it is written.
pub fn tokens(front: &Front) -> Vec<u8> {
    let (origins, mut out) = (&front.preprocessed.origins, Printer::new("", 0));
    for token in front.preprocessed.tokens.iter() {
        let (file, span) = origins.written(token.place);
        let position = file.position(span.start);
        let _ = write!(
            out,
            "{}:{}:{}\t{:?}\t",
            file.name(),
            position.line,
            position.column,
            token.kind
        );
        out.put(origins.text(token.place)).end_line();
    }
    out.finish()
}

/// The declared names, with each function's locals under it.
pub fn symbols(symbols: &[Symbol]) -> Vec<u8> {
    let mut sorted: Vec<_> = symbols.iter().collect();
    sorted.sort_by_key(|symbol| match symbol.kind {
        SymbolKind::Function => (SymbolKind::Function as u8, symbol.index as usize),
        SymbolKind::Local => (SymbolKind::Function as u8, symbol.script.unwrap_or(0)),
        kind => (kind as u8, 0),
    });
    let line = |Symbol { kind, index, name, .. }: &Symbol| {
        format!("{}{kind} {index} {name}\n", if *kind == SymbolKind::Local { "  " } else { "" })
    };
    sorted.into_iter().map(line).collect::<String>().into_bytes()
}

/// The syntax tree, one node a line.
pub fn tree(front: &Front) -> Vec<u8> {
    let mut out = Outline(Printer::new("  ", 0));
    for item in &front.items {
        match *item {
            Item::Pieces(pieces) => out.names("PIECE", pieces.iter().map(|piece| piece.name.text)),
            Item::Statics(names) => out.names("STATIC_VAR", texts(names)),
            Item::Sounds(names) => out.names("SOUND", texts(names)),
            Item::Directive(name, arguments) => {
                out.names("DIRECTIVE", [name.text].iter().chain(arguments).copied())
            }
            Item::NeverRun(body) => out.block("NEVER_RUN", body),
            Item::Function(function) => {
                out.node(format!("FUNCTION {}", function.declared.name.text.as_bstr()), |out| {
                    out.names("PARAMETERS", texts(function.parameters));
                    out.block("BODY", function.body);
                })
            }
        }
    }
    out.0.finish()
}

fn texts<'a>(names: &[Name<'a>]) -> impl Iterator<Item = &'a [u8]> {
    names.iter().map(|name| name.text)
}

struct Outline(Printer);

impl Outline {
    fn node(&mut self, label: impl AsRef<[u8]>, children: impl FnOnce(&mut Self)) {
        self.0.line(label).indent();
        children(self);
        self.0.outdent();
    }

    fn names<'a>(&mut self, label: &'a str, names: impl Iterator<Item = &'a [u8]>) {
        self.0.line(bstr::join(" ", [label.as_bytes()].into_iter().chain(names)));
    }

    fn block(&mut self, label: &str, body: &[Stmt]) {
        self.node(label, |out| body.iter().for_each(|statement| out.statement(statement)));
    }

    fn values<'a>(
        &mut self,
        label: impl AsRef<[u8]>,
        values: impl IntoIterator<Item = &'a Expr<'a>>,
    ) {
        self.node(label, |out| values.into_iter().for_each(|value| out.expression(value)));
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement.kind {
            StmtKind::Var(names) => self.names("VAR", texts(names)),
            StmtKind::Assign(name, value) => self.values([b"ASSIGN ", name.text].concat(), [value]),
            StmtKind::Command(command) => {
                let opcode = command.op.opcode();
                let axis = opcode
                    .operands
                    .contains(&Operand::Axis)
                    .then(|| AXES[usize::from(command.axis)]);
                let label = [opcode.mnemonic].into_iter().chain(axis).collect::<Vec<_>>().join(" ");
                self.values(label, command.subject.into_iter().chain(command.values));
            }
            StmtKind::Call(op, callee, arguments) => {
                self.values(
                    [op.opcode().mnemonic.as_bytes(), b" ", callee.text].concat(),
                    arguments,
                );
            }
            StmtKind::Discard(value) => self.values("DISCARD", [value]),
            StmtKind::If(arms, otherwise) => self.node("IF", |out| {
                for arm in arms {
                    out.values("TEST", [&arm.condition]);
                    out.block("THEN", arm.body);
                }
                otherwise.into_iter().for_each(|body| out.block("ELSE", body));
            }),
            StmtKind::Loop(repeated) => self.node("LOOP", |out| {
                repeated.start.into_iter().for_each(|start| out.block("START", &[start]));
                out.values("TEST", [&repeated.condition]);
                out.block("BODY", repeated.body);
                repeated.step.into_iter().for_each(|step| out.block("STEP", &[step]));
            }),
            StmtKind::Break => self.block("BREAK", &[]),
            StmtKind::Continue => self.block("CONTINUE", &[]),
            StmtKind::RunsOn => self.block("RUNS_ON", &[]),
            StmtKind::Return(value) => self.values("RETURN", value),
            StmtKind::Label(name) => self.names("LABEL", texts(&[*name])),
            StmtKind::Goto(label, unless) => self.values([b"GOTO ", label.text].concat(), unless),
            StmtKind::Asm(lines) => self.node("ASM", |out| {
                lines
                    .iter()
                    .for_each(|line| out.values(format!("{:#010X}", line.word), line.operands));
            }),
        }
    }

    fn expression<'a>(&mut self, expression: &'a Expr<'a>) {
        match expression.kind {
            ExprKind::Integer(value) => _ = self.0.start_line().integer(value).end_line(),
            ExprKind::Scaled(measure, number) => {
                print_scaled(self.0.start_line(), measure, number);
                self.0.end_line();
            }
            ExprKind::Name(text) => _ = self.0.line(text),
            ExprKind::Text(text) => _ = self.0.line([b"\"", text, b"\""].concat()),
            ExprKind::Unary(op, operand) => self.values(op.opcode().mnemonic, [operand]),
            ExprKind::Apply(op, arguments) => self.values(op.opcode().mnemonic, arguments),
            ExprKind::Const(value) => self.values("CONST", [value]),
            // A chain is shown flat, from the left, since it may be very long.
            ExprKind::Binary(..) => self.node("CHAIN", |out| {
                let mut chain: Vec<(_, _, Place)> = Vec::new();
                out.expression(expression.unchain(&mut chain));
                chain
                    .into_iter()
                    .rev()
                    .for_each(|(op, right, _)| out.values(op.opcode().mnemonic, [right]));
            }),
        }
    }
}
