//! The code of statements.

use bstr::ByteSlice;
use opsmith_base::Diagnostic;

use super::function::Exits;
use super::generator::Generator;
use super::names::Value;
use crate::isa::{Op, Operand};
use crate::scale::{Decimal, Measure};
use crate::syntax::token::Place;
use crate::syntax::tree::{
    Arm, AsmLine, Command, Expr, ExprKind, Loop, Name, Stmt, StmtKind, can_complete,
};
use crate::{Dialect, Target};

impl<'a> Generator<'a> {
    pub fn statements(&mut self, body: &'a [Stmt<'a>]) {
        body.iter().for_each(|statement| self.statement(statement));
    }

    /// Statements that a run may skip.
    fn branch(&mut self, body: &'a [Stmt<'a>]) {
        let certain = self.frame.certain_slots;
        self.statements(body);
        self.frame.certain_slots = certain;
    }

    fn statement(&mut self, &Stmt { ref kind, place }: &'a Stmt<'a>) {
        self.mark(place);
        match *kind {
            StmtKind::Command(ref command) => self.command(command, place),
            StmtKind::Var(names) => self.declare_locals(names),
            StmtKind::Assign(name, value) => {
                self.expression(value);
                self.store(*name);
            }
            StmtKind::Call(op, callee, arguments) => {
                self.expressions(arguments);
                let script = self.function_named(*callee);
                self.code.extend([op.word(), script, arguments.len() as u32]);
            }
            StmtKind::Discard(value) => {
                self.expression(value);
                self.emit(Op::PopStack);
            }
            StmtKind::If(arms, otherwise) => self.conditional(arms, otherwise),
            StmtKind::Loop(repeated) => self.repeat(repeated, place),
            StmtKind::Break => self.leave(place, "break"),
            StmtKind::Continue => self.leave(place, "continue"),
            StmtKind::Return(value) => {
                match value {
                    Some(value) => _ = self.expression(value),
                    None if self.dialect == Dialect::Barsc => self.emit_with(Op::PushConst, 0),
                    None => self.emit(Op::StackAlloc),
                }
                self.emit(Op::Return);
            }
            StmtKind::RunsOn => {
                self.report(
                    Diagnostic::error("syntax", "`runs-on` can only end a function"),
                    place,
                );
            }
            StmtKind::Label(name) => self.label(*name),
            StmtKind::Goto(label, unless) => {
                unless.into_iter().for_each(|condition| _ = self.expression(condition));
                let word = self.jump(if unless.is_some() { Op::JumpIfFalse } else { Op::Jump });
                self.frame.gotos.push((word, *label));
            }
            StmtKind::Asm(lines) => lines.iter().for_each(|line| self.instruction(line)),
        }
    }

    #[inline]
    fn command(&mut self, &Command { op, axis, subject, values }: &'a Command<'a>, place: Place) {
        let kinds = op.opcode().operands;
        // The subject comes first in the text, and so in the order of implicit pieces.
        let subject = subject.map(|subject| self.operand(kinds[0], subject));
        if self.may_have_raw_angles {
            self.refuse_raw_angle(op, values);
        }
        self.expressions(values);
        match (subject, kinds.get(1)) {
            (Some(piece), Some(Operand::Axis)) => self.code.extend([op.word(), piece, axis.into()]),
            (Some(first), Some(_)) => self.code.extend([op.word(), first, values.len() as u32]),
            (Some(only), None) => self.emit_with(op, only),
            (None, _) => self.emit(op),
        }
        match op {
            Op::PlaySound => self.drop_sound_result(place),
            Op::Scale | Op::ScaleNow | Op::WaitForScale if self.dialect == Dialect::Barsc => {
                self.code.push(axis.into());
            }
            _ => {}
        }
    }

    /// Nobody sends a piece to a place that is several turns away.
    fn refuse_raw_angle(&mut self, op: Op, values: &[Expr]) {
        const MOST_DEGREES: i64 = 720;
        if matches!(op, Op::Move | Op::MoveNow | Op::Turn | Op::TurnNow)
            && let Some(&Expr {
                kind: ExprKind::Scaled(Measure::Angle, Decimal { digits, places: 0 }),
                place,
            }) = values.last()
            && digits.abs() > MOST_DEGREES
        {
            self.may_have_raw_angles = false;
            let error = Diagnostic::error(
                "raw-angle",
                "this looks like a raw integer, as older versions of kbot wrote them",
            );
            self.report(
                error.help("say which it is, with `.angle_units raw` or `.angle_units degrees`"),
                place,
            );
        }
    }

    fn drop_sound_result(&mut self, place: Place) {
        if self.target == Target::Recoil && self.dialect == Dialect::None {
            return;
        }
        if self.target == Target::Recoil && !self.frame.locals.is_empty() {
            let message = "recoil's sounds leave no result, so this drops the newest local instead";
            self.report(Diagnostic::warning("sound-drops-local", message), place);
        }
        self.emit(Op::PopStack);
    }

    fn store(&mut self, name: Name<'a>) {
        match self.value_named(name.text) {
            Some(Value::Local(slot)) => {
                self.use_local(slot, name.text, name.place);
                self.emit_with(Op::PopLocal, slot);
            }
            Some(Value::Static(index)) => self.emit_with(Op::PopStatic, index),
            Some(Value::Constant(_)) => {
                let message = format!("`{}` is not a variable", name.text.as_bstr());
                self.report(Diagnostic::error("not-variable", message), name.place);
            }
            None => _ = self.unknown_value(name),
        }
    }

    /// Emits a jump, and gives the word that waits for its target.
    fn jump(&mut self, op: Op) -> u32 {
        self.emit_with(op, 0);
        self.here() - 1
    }

    fn land(&mut self, words: impl IntoIterator<Item = u32>, address: u32) {
        words.into_iter().for_each(|word| self.code[word as usize] = address);
    }

    fn conditional(&mut self, arms: &'a [Arm<'a>], otherwise: Option<&'a [Stmt<'a>]>) {
        let mut exits = Vec::new();
        for (index, Arm { condition, body }) in arms.iter().enumerate() {
            let start = self.here();
            if index > 0 {
                self.mark(condition.place);
            }
            let is_last = index + 1 == arms.len() && otherwise.is_none();
            let known = self.expression(condition).filter(|_| self.optimize);
            if known == Some(0) && is_removable(body) {
                self.without_code(start, body);
                continue;
            }
            let others = || arms[index + 1..].iter().map(|arm| arm.body).chain(otherwise);
            if known.is_some_and(|value| value != 0) && others().all(is_removable) {
                self.rewind(start);
                self.branch(body);
                let end = self.here();
                arms[index + 1..].iter().for_each(|arm| _ = self.expression(&arm.condition));
                others().for_each(|body| self.without_code(end, body));
                return self.land(exits, end);
            }
            let skip = self.jump(Op::JumpIfFalse);
            self.branch(body);
            if !is_last && (!self.optimize || can_complete(body)) {
                exits.push(self.jump(Op::Jump));
            }
            self.land([skip], self.here());
        }
        self.branch(otherwise.unwrap_or_default());
        self.land(exits, self.here());
    }

    /// Checks statements that cannot run, and takes back all code from `start` on.
    fn without_code(&mut self, start: u32, body: &'a [Stmt<'a>]) {
        self.branch(body);
        self.rewind(start);
    }

    fn repeat(&mut self, Loop { start, condition, step, body }: &'a Loop<'a>, place: Place) {
        self.statements(start.as_slice());
        let top = self.here();
        self.mark(place);
        self.expression(condition);
        let exit = self.jump(Op::JumpIfFalse);
        self.frame.loops.push(Exits { has_step: step.is_some(), ..Exits::default() });
        self.branch(body);
        let Exits { breaks, continues, .. } = self.frame.loops.pop().expect("it was pushed above");
        let takes_step = step.is_some() && !self.dialect.is_scriptor();
        self.land(continues, if takes_step { self.here() } else { top });
        self.branch(step.as_slice());
        self.mark(place);
        self.emit_with(Op::Jump, top);
        self.land(breaks.into_iter().chain([exit]), self.here());
    }

    fn leave(&mut self, place: Place, keyword: &str) {
        let word = self.jump(Op::Jump);
        match self.frame.loops.last_mut() {
            None => self.report(
                Diagnostic::error("syntax", format!("`{keyword}` is outside any loop")),
                place,
            ),
            Some(exits) if keyword == "break" => exits.breaks.push(word),
            Some(exits) => {
                exits.continues.push(word);
                if exits.has_step && self.dialect.is_scriptor() {
                    let message = "Scriptor's `continue` skips the step of a `for`";
                    self.report(Diagnostic::warning("scriptor-continue", message), place);
                }
            }
        }
    }

    fn instruction(&mut self, &AsmLine { word, operands, place }: &'a AsmLine<'a>) {
        self.mark(place);
        self.code.push(word);
        let mut kinds = Op::decode(word).map_or(&[][..], |op| op.opcode().operands).iter();
        for operand in operands {
            let operand = self.operand(kinds.next().copied().unwrap_or(Operand::Value), operand);
            self.code.push(operand);
        }
    }

    /// The inline word for a name or a constant.
    #[inline]
    pub fn operand(&mut self, kind: Operand, operand: &'a Expr<'a>) -> u32 {
        let place = operand.place;
        match (kind, operand.kind) {
            (Operand::Piece, ExprKind::Name(text)) => {
                self.piece_named(text).unwrap_or_else(|| self.implicit_piece(Name { text, place }))
            }
            (Operand::Sound, ExprKind::Text(text)) if !text.contains(&0) => self.names.sound(text),
            (Operand::Script, ExprKind::Name(text)) => self.function_named(Name { text, place }),
            (Operand::Address, ExprKind::Name(text)) => {
                self.frame.gotos.push((self.here(), Name { text, place }));
                0
            }
            (_, ExprKind::Name(text)) => match (kind, self.value_named(text)) {
                (Operand::Local, Some(Value::Local(index)))
                | (Operand::Static, Some(Value::Static(index))) => index,
                _ => self.constant(operand) as u32,
            },
            _ => self.constant(operand) as u32,
        }
    }
}

/// Whether statements leave nothing behind that later code refers to.
fn is_removable(body: &[Stmt]) -> bool {
    body.iter().all(|statement| match statement.kind {
        StmtKind::Command(_) | StmtKind::Assign(..) | StmtKind::Call(..) => true,
        StmtKind::Discard(_) | StmtKind::Return(_) => true,
        StmtKind::If(arms, otherwise) => {
            arms.iter().map(|arm| arm.body).chain(otherwise).all(is_removable)
        }
        _ => false,
    })
}
