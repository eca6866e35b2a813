//! Rebuilds statements from instructions, leaving the jumps between them as they are.

use std::ops::Range;

use bumpalo::Bump;
use opsmith_base::limits::MAX_NESTING;

use super::function::Locals;
use super::{Decompiler, expr};
use crate::Target;
use crate::format::Instruction;
use crate::isa::{Op, Operand};
use crate::syntax::operators::notation;
use crate::syntax::print::encloses;
use crate::syntax::tree::{Command, Expr, ExprKind, StmtKind};

/// The deepest expression that is rebuilt. Statements may use the rest of the parser's limit.
pub(super) const MAX_EXPRESSION_DEPTH: u32 = MAX_NESTING as u32 / 4;

/// A stretch of code that starts and ends with no temporaries.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub address: u32,
    pub kind: StepKind<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum StepKind<'a> {
    Statement(StmtKind<'a>),
    /// One `STACK_ALLOC`, with its slot.
    Var(u32),
    /// A jump to an address, taken always or unless a condition holds.
    Jump(u32, Option<&'a Expr<'a>>),
    /// Instructions that are no statement.
    Asm,
}

/// Buffers that all functions share.
#[derive(Default)]
pub(super) struct Scratch<'a> {
    /// Whether a jump lands at each address of the function.
    pub is_target: Vec<bool>,
    pub steps: Vec<Step<'a>>,
    values: Vec<Expr<'a>>,
    /// How deep each of the values is nested.
    depths: Vec<u32>,
}

/// What one instruction does to the statement being rebuilt.
enum Effect<'a> {
    Continues,
    Ends(StepKind<'a>),
    /// It ends the statement together with the one-word instruction after it.
    EndsWithNext(StepKind<'a>),
}

impl<'a> Decompiler<'a> {
    /// Fills `scratch.steps`.
    pub fn find_steps(&mut self, code: Range<u32>, locals: &mut Locals<'a>) {
        self.scratch.steps.clear();
        let mut start = code.start;
        let mut address = code.start;
        while address < code.end {
            if start == address
                && let Some(end) = self.constant_command(address..code.end, code.start)
            {
                (start, address) = (end, end);
                continue;
            }
            let Some(instruction) = self.cob.instructions(address..code.end).next() else { break };
            if self.scratch.is_target[(address - code.start) as usize] {
                self.give_up(&mut start, address);
            }
            address += 1 + instruction.operands.len() as u32;
            if instruction.word == Op::PushConst.word() && instruction.op.is_some() {
                self.push_leaf(ExprKind::Integer(instruction.operands[0] as i32));
                continue;
            }
            let is_joinable =
                address < code.end && !self.scratch.is_target[(address - code.start) as usize];
            let next = is_joinable.then(|| self.cob.code[address as usize]);
            let kind = match self.effect_of(&instruction, next, locals) {
                Some(Effect::Continues) => continue,
                Some(Effect::Ends(kind)) => kind,
                Some(Effect::EndsWithNext(kind)) => {
                    address += 1;
                    kind
                }
                None => {
                    self.give_up(&mut start, address);
                    continue;
                }
            };
            self.scratch.steps.push(Step { address: start, kind });
            start = address;
        }
        self.give_up(&mut start, code.end);
    }

    /// Rebuilds a `move` or `turn` by constants in one go, and gives its end. Animations are little
    /// else, and most of a real file is animation.
    #[inline]
    fn constant_command(&mut self, code: Range<u32>, function: u32) -> Option<u32> {
        const PUSH: u32 = Op::PushConst.word();
        let constant = |word: u32| expr(ExprKind::Integer(word as i32));
        let is_either = |word: u32, ops: [Op; 2]| ops.into_iter().find(|op| op.word() == word);
        let is_target =
            |words: u32| self.scratch.is_target[(code.start - function + words) as usize];
        let (op, piece, axis, values): (_, _, _, &mut [_]) =
            match self.cob.code[code.start as usize..code.end as usize] {
                [PUSH, speed, PUSH, target, word, piece, axis @ 0..3, ..]
                    if !is_target(2) && !is_target(4) =>
                {
                    (
                        is_either(word, [Op::Move, Op::Turn])?,
                        piece,
                        axis,
                        self.arena.alloc([speed, target].map(constant)),
                    )
                }
                [PUSH, target, word, piece, axis @ 0..3, ..] if !is_target(2) => (
                    is_either(word, [Op::MoveNow, Op::TurnNow])?,
                    piece,
                    axis,
                    self.arena.alloc([constant(target)]),
                ),
                _ => return None,
            };
        self.dress(op, values);
        let command = Command {
            op,
            axis: axis as u8,
            subject: Some(self.arena.alloc(self.piece(piece))),
            values,
        };
        self.scratch.steps.push(Step {
            address: code.start,
            kind: StepKind::Statement(StmtKind::Command(command)),
        });
        Some(code.start + 3 + 2 * values.len() as u32)
    }

    #[inline]
    fn push_leaf(&mut self, leaf: ExprKind<'a>) {
        self.scratch.values.push(expr(leaf));
        self.scratch.depths.push(0);
    }

    /// Leaves the instructions from `start` to `end` as they are.
    #[inline]
    fn give_up(&mut self, start: &mut u32, end: u32) {
        if *start < end {
            self.scratch.steps.push(Step { address: *start, kind: StepKind::Asm });
            self.scratch.values.clear();
            self.scratch.depths.clear();
            *start = end;
        }
    }

    /// `None` if the instruction fits no statement.
    #[inline]
    fn effect_of(
        &mut self,
        instruction: &Instruction,
        next: Option<u32>,
        locals: &mut Locals<'a>,
    ) -> Option<Effect<'a>> {
        let op = instruction.plain_op()?;
        let first = instruction.operands.first().copied().unwrap_or(0);
        let leaf = match op {
            Op::PushLocal => ExprKind::Name(locals.name(first)?.text),
            Op::PushStatic => ExprKind::Name(self.naming.statics.get(first as usize)?.text),
            Op::StackAlloc if !self.scratch.values.is_empty() => return None,
            Op::StackAlloc if next == Some(Op::Return.word()) => {
                return Some(Effect::EndsWithNext(StepKind::Statement(StmtKind::Return(None))));
            }
            Op::StackAlloc => return Some(Effect::Ends(StepKind::Var(locals.declare(self.arena)))),
            Op::PlaySound => return self.sound(first, next),
            _ if op.opcode().pushes == 1 => return self.operation(op, instruction.operands),
            _ => return self.statement(op, instruction.operands, locals).map(Effect::Ends),
        };
        self.push_leaf(leaf);
        Some(Effect::Continues)
    }

    fn operation(&mut self, op: Op, operands: &[u32]) -> Option<Effect<'a>> {
        let count = operands.get(1).map_or(op.opcode().pops.into(), |&count| count as usize);
        let first = self.scratch.values.len().checked_sub(count)?;
        let mut depth = self.scratch.depths[first..].iter().max().map_or(0, |deepest| deepest + 1);
        let arguments = keep(self.arena, &self.scratch.values[first..]);
        self.dress(op, arguments);
        let is_kingdoms = self.target == Target::Tak;
        let kind = match (op, &*arguments) {
            (Op::Remainder, _) if is_kingdoms => return None,
            (Op::KingdomsRemainder, [left, right]) if is_kingdoms => {
                ExprKind::Binary(Op::Remainder, left, right)
            }
            (Op::ShiftLeft | Op::ShiftRight | Op::KingdomsRemainder, _) => {
                ExprKind::Apply(op, arguments)
            }
            (Op::Not | Op::BitNot, [operand]) => ExprKind::Unary(op, operand),
            (_, [left, right]) if notation(op).is_some() => {
                // A chain needs no parentheses on its left, and so does not get deeper there.
                if matches!(left.kind, ExprKind::Binary(inner, ..) if !encloses(op, inner)) {
                    depth = self.scratch.depths[first].max(self.scratch.depths[first + 1] + 1);
                }
                ExprKind::Binary(op, left, right)
            }
            (Op::Get, all) => {
                let zeros =
                    all[2..].iter().rev().take_while(|it| matches!(it.kind, ExprKind::Integer(0)));
                ExprKind::Apply(op, &all[..all.len() - zeros.count()])
            }
            (Op::MissionCommand, all) => {
                let command = [self.sound_name(operands[0])];
                ExprKind::Apply(op, self.arena.alloc_slice_copy(&[&command, all].concat()))
            }
            (_, all) => ExprKind::Apply(op, all),
        };
        self.scratch.values.truncate(first);
        self.scratch.depths.truncate(first);
        self.scratch.values.push(expr(kind));
        self.scratch.depths.push(depth);
        (depth <= MAX_EXPRESSION_DEPTH).then_some(Effect::Continues)
    }

    /// All the values, if there are exactly `count`.
    #[inline]
    fn take_all(&mut self, count: usize) -> Option<&'a mut [Expr<'a>]> {
        let values =
            (self.scratch.values.len() == count).then(|| keep(self.arena, &self.scratch.values))?;
        self.scratch.values.clear();
        self.scratch.depths.clear();
        Some(values)
    }

    fn sound_name(&self, index: u32) -> Expr<'a> {
        let text = self.naming.sounds.get(index as usize).copied().flatten();
        expr(text.map_or(ExprKind::Integer(index as i32), ExprKind::Text))
    }

    /// For Recoil the statement has no `POP_STACK` of its own.
    fn sound(&mut self, index: u32, next: Option<u32>) -> Option<Effect<'a>> {
        let (values, subject) =
            (self.take_all(1)?, Some(&*self.arena.alloc(self.sound_name(index))));
        let step = StepKind::Statement(StmtKind::Command(Command {
            op: Op::PlaySound,
            axis: 0,
            subject,
            values,
        }));
        match self.target {
            Target::Recoil => Some(Effect::Ends(step)),
            _ => (next == Some(Op::PopStack.word())).then_some(Effect::EndsWithNext(step)),
        }
    }

    #[inline]
    fn statement(&mut self, op: Op, operands: &[u32], locals: &Locals<'a>) -> Option<StepKind<'a>> {
        let kinds = op.opcode().operands;
        let count = match (op, kinds) {
            (Op::PopStack, _) => self.scratch.values.len().min(1),
            (_, [_, Operand::Count]) => operands[1] as usize,
            _ => op.opcode().pops.into(),
        };
        let values = self.take_all(count)?;
        self.dress(op, values);
        Some(StepKind::Statement(match op {
            Op::Jump | Op::JumpIfFalse => return Some(StepKind::Jump(operands[0], values.first())),
            Op::Return => StmtKind::Return(values.first()),
            Op::PopStack if count == 1 => StmtKind::Discard(&values[0]),
            Op::PopStatic => {
                StmtKind::Assign(self.naming.statics.get(operands[0] as usize)?, &values[0])
            }
            Op::PopLocal => {
                if locals.is_piece(operands[0]) {
                    self.piece_value(&mut values[0]);
                }
                StmtKind::Assign(self.arena.alloc(locals.name(operands[0])?), &values[0])
            }
            Op::CallScript | Op::StartScript => {
                StmtKind::Call(op, &self.naming.functions.get(operands[0] as usize)?.name, values)
            }
            Op::RealCall | Op::LuaCall | Op::BatchLua | Op::SignatureLua => return None,
            _ => {
                let subject = operands.first().map(|&word| match kinds[0] {
                    Operand::Piece => &*self.arena.alloc(self.piece(word)),
                    _ => &*self.arena.alloc(expr(ExprKind::Integer(word as i32))),
                });
                let axis = if kinds.get(1) == Some(&Operand::Axis) { operands[1] } else { 0 };
                StmtKind::Command(Command {
                    op,
                    axis: (axis < 3).then_some(axis as u8)?,
                    subject,
                    values,
                })
            }
        }))
    }
}

/// Copies values into the arena. Nearly always there are at most two, which need no call to copy.
#[inline(always)]
fn keep<'a>(arena: &'a Bump, values: &[Expr<'a>]) -> &'a mut [Expr<'a>] {
    match *values {
        [] => &mut [],
        [only] => arena.alloc([only]),
        [first, second] => arena.alloc([first, second]),
        _ => arena.alloc_slice_copy(values),
    }
}
