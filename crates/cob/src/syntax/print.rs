//! Prints a tree as source.

use opsmith_base::printer::Printer;

use super::operators::{PREFIX_LEVEL, level, notation};
use super::token::Place;
use super::tree::{
    AsmLine, Command, Declared, Expr, ExprKind, Function, Loop, Name, Stmt, StmtKind,
};
use crate::asm::mnemonic;
use crate::isa::{AXES, Op};
use crate::scale::{Decimal, Measure};
use crate::text::quote;

/// Lists of declarations are wrapped at this width.
const LINE_WIDTH: usize = 96;

/// Prints statements and expressions.
pub struct SourcePrinter<'a> {
    pub out: Printer,
    /// What the function being printed would run on into.
    pub next_function: Option<&'a [u8]>,
    chain: Vec<(Op, &'a Expr<'a>, Place)>,
}

impl<'a> SourcePrinter<'a> {
    pub fn new(capacity: usize) -> Self {
        Self { out: Printer::new("\t", capacity), next_function: None, chain: Vec::new() }
    }

    /// `keyword a, b as "c";`, unless there is nothing to declare.
    pub fn declarations(
        &mut self,
        keyword: &str,
        names: impl ExactSizeIterator<Item = Declared<'a>>,
    ) {
        if names.len() == 0 {
            return;
        }
        let mut line_start = self.out.end_line().text().len();
        self.out.put(keyword).put(" ");
        for (index, declared) in names.enumerate() {
            if index > 0
                && self.out.text().len() - line_start + declared.name.text.len() > LINE_WIDTH
            {
                line_start = self.out.put(",").end_line().text().len();
                self.out.put("\t");
            } else if index > 0 {
                self.out.put(", ");
            }
            self.out.put(declared.name.text);
            self.stored_name(declared);
        }
        self.out.put(";").end_line();
    }

    fn stored_name(&mut self, declared: Declared) {
        if let Some(stored) = declared.stored {
            quote(self.out.put(" as "), stored);
        }
    }

    pub fn function(&mut self, function: &Function<'a>) {
        self.out.put(function.declared.name.text).put("(");
        self.names(function.parameters);
        self.out.put(")");
        self.stored_name(function.declared);
        self.block(function.body);
    }

    /// Ends the line, and prints statements in braces.
    pub fn block(&mut self, body: &'a [Stmt<'a>]) {
        self.out.end_line().line("{").indent();
        body.iter().for_each(|statement| self.statement(statement));
        self.out.outdent().line("}");
    }

    fn names(&mut self, names: &[Name]) {
        for (index, name) in names.iter().enumerate() {
            self.out.put(if index > 0 { ", " } else { "" }).put(name.text);
        }
    }

    fn statement(&mut self, statement: &'a Stmt<'a>) {
        self.out.start_line();
        match statement.kind {
            StmtKind::If(arms, otherwise) => {
                for (index, arm) in arms.iter().enumerate() {
                    if index > 0 {
                        self.out.start_line().put("else ");
                    }
                    self.after("if (", &arm.condition).put(")");
                    self.block(arm.body);
                }
                if let Some(body) = otherwise {
                    self.out.start_line().put("else");
                    self.block(body);
                }
            }
            StmtKind::Loop(repeated) => self.repeat(repeated),
            StmtKind::Label(name) => _ = self.out.put(name.text).put(":").end_line(),
            StmtKind::Asm(lines) => self.asm(lines),
            StmtKind::RunsOn => {
                self.out.put("runs-on; // with no return, into ");
                self.out.put(self.next_function.unwrap_or(b"what follows the code")).end_line();
            }
            _ => {
                self.simple(statement);
                self.out.put(";\n");
            }
        }
    }

    fn repeat(&mut self, Loop { start, condition, step, body }: &'a Loop<'a>) {
        if start.is_none() && step.is_none() {
            self.after("while (", condition);
        } else {
            self.out.put("for (");
            start.iter().for_each(|start| self.simple(start));
            self.after("; ", condition).put("; ");
            step.iter().for_each(|step| self.simple(step));
        }
        self.out.put(")");
        self.block(body);
    }

    fn asm(&mut self, lines: &'a [AsmLine<'a>]) {
        self.out.put("asm").end_line().line("{").indent();
        for line in lines {
            let op = Op::decode(line.word)
                .filter(|op| op.opcode().operands.len() == line.operands.len());
            mnemonic::print(self.out.start_line(), line.word, op);
            self.out.put(if line.operands.is_empty() { "" } else { " " });
            self.list(line.operands);
            self.out.put(";").end_line();
        }
        self.out.outdent().line("}");
    }

    /// A statement that ends with `;`, without it.
    fn simple(&mut self, statement: &'a Stmt<'a>) {
        match statement.kind {
            StmtKind::Command(ref command) => self.command(command),
            StmtKind::Var(names) => {
                self.out.put("var ");
                self.names(names);
            }
            StmtKind::Assign(name, value) => {
                self.out.put(name.text);
                self.after(" = ", value);
            }
            StmtKind::Call(op, callee, arguments) => {
                self.out.put(if op == Op::CallScript { "call-script " } else { "start-script " });
                self.out.put(callee.text);
                self.arguments(arguments);
            }
            StmtKind::Discard(value @ Expr { kind: ExprKind::Apply(..), .. }) => {
                self.expression(value)
            }
            StmtKind::Discard(value) => _ = self.after("(", value).put(")"),
            StmtKind::Return(Some(value)) => _ = self.after("return ", value),
            StmtKind::Return(None) => _ = self.out.put("return"),
            StmtKind::Break => _ = self.out.put("break"),
            StmtKind::Continue => _ = self.out.put("continue"),
            StmtKind::Goto(label, unless) => {
                self.out.put("goto ").put(label.text);
                unless.into_iter().for_each(|condition| _ = self.after(" unless ", condition));
            }
            _ => unreachable!("`statement` prints the statements that have no `;`"),
        }
    }

    fn command(&mut self, &Command { op, axis, subject, values }: &'a Command<'a>) {
        let Some(subject) = subject else { return self.command_on_values(op, values) };
        let axis: &[u8; 6] =
            AXES[usize::from(axis)].as_bytes().try_into().expect("axes are equally long");
        match (op, values) {
            (
                Op::Move | Op::Turn | Op::MoveNow | Op::TurnNow | Op::Scale | Op::ScaleNow,
                [speed @ .., target],
            ) => {
                match op {
                    Op::Move | Op::MoveNow => self.after("move ", subject).put(" to ").put(axis),
                    Op::Turn | Op::TurnNow => self.after("turn ", subject).put(" to ").put(axis),
                    _ => self.after("scale ", subject).put(" to"),
                };
                self.after(" ", target);
                match speed {
                    [speed] => self.after(" speed ", speed),
                    _ => self.out.put(" now"),
                };
            }
            (Op::Spin, [acceleration, speed]) => {
                self.after("spin ", subject).put(" around ").put(axis);
                self.after(" speed ", speed);
                self.unless_zero(" accelerate ", acceleration);
            }
            (Op::StopSpin, [deceleration]) => {
                self.after("stop-spin ", subject).put(" around ").put(axis);
                self.unless_zero(" decelerate ", deceleration);
            }
            (Op::WaitForTurn, _) => {
                _ = self.after("wait-for-turn ", subject).put(" around ").put(axis)
            }
            (Op::WaitForMove, _) => {
                _ = self.after("wait-for-move ", subject).put(" along ").put(axis)
            }
            (Op::EmitSfx, [effect]) => self.pair("emit-sfx ", effect, " from ", subject),
            (Op::Explode, [flags]) => self.pair("explode ", subject, " type ", flags),
            (Op::PlaySound, [priority]) => {
                let is_named = matches!(subject.kind, ExprKind::Text(_));
                let (first, last) =
                    if is_named { (subject, priority) } else { (priority, subject) };
                self.pair("play-sound(", first, ", ", last);
                self.out.put(")");
            }
            (Op::PieceOp09 | Op::DiscardCall, _) => {
                self.after(
                    if op == Op::PieceOp09 { "__piece_op_09(" } else { "__discard_call(" },
                    subject,
                );
                values.iter().for_each(|value| _ = self.after(", ", value));
                self.out.put(")");
            }
            _ => _ = self.after(keyword(op), subject),
        }
    }

    fn command_on_values(&mut self, op: Op, values: &'a [Expr<'a>]) {
        match values {
            [] => _ = self.out.put("pop-stack"),
            [value] => _ = self.after(keyword(op), value),
            [port, value] => self.pair("set ", port, " to ", value),
            [unit, piece, last, ..] => {
                self.pair("attach-unit ", unit, " to ", piece);
                self.unless_zero(", ", last);
            }
        }
    }

    /// Text, and then an expression.
    #[inline(always)]
    fn after(&mut self, text: &str, value: &'a Expr<'a>) -> &mut Printer {
        self.out.put(text);
        self.expression(value);
        &mut self.out
    }

    fn pair(&mut self, before: &str, first: &'a Expr<'a>, between: &str, second: &'a Expr<'a>) {
        self.after(before, first);
        self.after(between, second);
    }

    fn unless_zero(&mut self, text: &str, value: &'a Expr<'a>) {
        if !matches!(
            value.kind,
            ExprKind::Integer(0) | ExprKind::Scaled(_, Decimal { digits: 0, .. })
        ) {
            self.after(text, value);
        }
    }

    fn list(&mut self, values: &'a [Expr<'a>]) {
        for (index, value) in values.iter().enumerate() {
            self.after(if index > 0 { ", " } else { "" }, value);
        }
    }

    fn arguments(&mut self, values: &'a [Expr<'a>]) {
        self.out.put("(");
        self.list(values);
        self.out.put(")");
    }

    #[inline(always)]
    pub fn expression(&mut self, expression: &'a Expr<'a>) {
        match expression.kind {
            ExprKind::Name(name) => _ = self.out.put(name),
            _ => self.other_expression(expression),
        }
    }

    fn other_expression(&mut self, expression: &'a Expr<'a>) {
        match expression.kind {
            ExprKind::Integer(value) => _ = self.out.integer(value),
            ExprKind::Scaled(measure, number) => print_scaled(&mut self.out, measure, number),
            ExprKind::Name(name) => _ = self.out.put(name),
            ExprKind::Text(text) => _ = self.out.put("\"").put(text).put("\""),
            ExprKind::Unary(op, operand) => {
                self.out.put(sign(op));
                self.enclosed(operand, binding(operand) < PREFIX_LEVEL);
            }
            ExprKind::Binary(..) => self.operators(expression),
            ExprKind::Apply(op @ (Op::Get | Op::GetUnitValue), [port, arguments @ ..]) => {
                self.out.put("get ");
                self.enclosed(port, !matches!(port.kind, ExprKind::Name(_) | ExprKind::Integer(_)));
                if op == Op::Get {
                    self.arguments(arguments);
                }
            }
            ExprKind::Apply(op, arguments) => {
                self.out.put(keyword(op));
                self.arguments(arguments);
            }
            ExprKind::Const(value) => _ = self.after("const(", value).put(")"),
        }
    }

    fn enclosed(&mut self, value: &'a Expr<'a>, needs_parentheses: bool) {
        if needs_parentheses { _ = self.after("(", value).put(")") } else { self.expression(value) }
    }

    fn operators(&mut self, expression: &'a Expr<'a>) {
        let outer = self.chain.len();
        let leftmost = expression.unchain(&mut self.chain);
        for pair in self.chain[outer..].windows(2) {
            self.out.put(if encloses(pair[0].0, pair[1].0) { "(" } else { "" });
        }
        self.expression(leftmost);
        while self.chain.len() > outer {
            let (op, right, _) = self.chain.pop().expect("the chain is longer than `outer`");
            self.out.put(" ").put(sign(op)).put(" ");
            let is_unclear =
                matches!(right.kind, ExprKind::Binary(inner, ..) if is_unclear(op, inner));
            self.enclosed(right, binding(right) <= level(op) || is_unclear);
            if self.chain[outer..].last().is_some_and(|&(next, ..)| encloses(next, op)) {
                self.out.put(")");
            }
        }
    }
}

/// Whether `inner` is put in parentheses as the left operand of `outer`.
pub fn encloses(outer: Op, inner: Op) -> bool {
    level(inner) < level(outer) || is_unclear(outer, inner)
}

/// Whether readers, and earlier compilers, disagree on how these two group.
fn is_unclear(outer: Op, inner: Op) -> bool {
    let is_comparison = |op| (level(Op::Equal)..=level(Op::Less)).contains(&level(op));
    let is_bitwise = |op| matches!(op, Op::BitAnd | Op::BitOr | Op::BitXor);
    is_comparison(inner) && (is_comparison(outer) || is_bitwise(outer))
        || matches!((outer, inner), (Op::Or | Op::Xor, Op::And) | (Op::Xor, Op::Or))
}

fn binding(expression: &Expr) -> u8 {
    if let ExprKind::Binary(op, ..) = expression.kind { level(op) } else { PREFIX_LEVEL }
}

fn sign(op: Op) -> &'static str {
    notation(op).map_or("", |(sign, _)| sign)
}

/// What stands before the one operand or the arguments of an operation.
fn keyword(op: Op) -> &'static str {
    match op {
        Op::Show => "show ",
        Op::Hide => "hide ",
        Op::Cache => "cache ",
        Op::DontCache => "dont-cache ",
        Op::Shade => "shade ",
        Op::DontShade => "dont-shade ",
        Op::DontShadow => "dont-shadow ",
        Op::WaitForScale => "wait-for-scale ",
        Op::Sleep => "sleep ",
        Op::Signal => "signal ",
        Op::SetSignalMask => "set-signal-mask ",
        Op::DropUnit => "drop-unit ",
        Op::Rand => "rand",
        Op::MissionCommand => "Mission-Command",
        Op::IsCarryingUnit => "__is_carrying_unit",
        Op::CarrierUnitId => "__carrier_unit_id",
        Op::ShiftLeft => "__tak_math_09",
        Op::ShiftRight => "__tak_math_0a",
        Op::KingdomsRemainder => "__tak_math_0b",
        _ => op.opcode().mnemonic,
    }
}

#[inline]
pub fn print_scaled(out: &mut Printer, measure: Measure, Decimal { digits, places }: Decimal) {
    // Filled from the end: brackets, sign, point and up to 19 digits.
    let mut text = [0; 24];
    let [open, close] = if measure == Measure::Angle { *b"<>" } else { *b"[]" };
    let mut start = text.len();
    let mut prepend = |byte| {
        start -= 1;
        text[start] = byte;
    };
    prepend(close);
    let (mut rest, mut written) = (digits.unsigned_abs(), 0);
    while rest > 0 || written <= places {
        if written == places && places > 0 {
            prepend(b'.');
        }
        prepend(b'0' + (rest % 10) as u8);
        (rest, written) = (rest / 10, written + 1);
    }
    if digits < 0 {
        prepend(b'-');
    }
    prepend(open);
    out.put(&text[start..]);
}
