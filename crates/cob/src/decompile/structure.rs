//! Nests steps into `if`, `else` and loops. A jump that fits none of them stays a `goto`.

use std::ops::Range;

use bumpalo::collections::Vec as ArenaVec;
use opsmith_base::limits::MAX_NESTING;

use super::function::Locals;
use super::naming::numbered;
use super::steps::{MAX_EXPRESSION_DEPTH, Step, StepKind};
use super::{Decompiler, Needs, expr};
use crate::format::Instruction;
use crate::isa::{AXES, Operand};
use crate::syntax::lexer::is_name;
use crate::syntax::token::Place;
use crate::syntax::tree::{Arm, AsmLine, Expr, ExprKind, Loop, Name, Stmt, StmtKind};

/// The parser counts up to two levels for each level of an expression.
const MAX_BLOCK_DEPTH: usize = MAX_NESTING - 2 * MAX_EXPRESSION_DEPTH as usize - 8;

/// What jumps to a step.
#[derive(Clone, Copy, Default)]
struct Landing {
    /// The last conditional jump from before it.
    last_test: Option<usize>,
    /// Whether any jump comes from before it.
    is_from_above: bool,
    has_label: bool,
}

/// The loop around the steps being nested, by their indexes.
struct Around {
    top: usize,
    exit: usize,
    /// Its last statement, if `continue` goes there.
    step: Option<usize>,
    uses_step: bool,
    uses_top: bool,
}

struct Nester<'a, 'n> {
    decompiler: &'n Decompiler<'a>,
    locals: &'n Locals<'a>,
    steps: &'n [Step<'a>],
    code: Range<u32>,
    landings: Vec<Landing>,
    loops: Vec<Around>,
    statements: Vec<Stmt<'a>>,
    depth: usize,
    has_new_labels: bool,
    needs: Needs,
}

impl<'a> Decompiler<'a> {
    /// The statements of a function whose first `skipped` steps are its parameters.
    pub fn nest(
        &self,
        code: Range<u32>,
        skipped: usize,
        locals: &Locals<'a>,
    ) -> (Vec<Stmt<'a>>, Needs) {
        let steps = &self.scratch.steps[..];
        let mut nester = Nester {
            decompiler: self,
            locals,
            steps,
            code,
            landings: vec![Landing::default(); steps.len() + 1],
            loops: Vec::new(),
            statements: Vec::with_capacity(steps.len() + 1),
            depth: 0,
            has_new_labels: false,
            needs: Needs::default(),
        };
        nester.note_landings();
        // A label changes what may be joined around it, so the first `goto` costs a second pass.
        loop {
            nester.statements.clear();
            nester.sequence(skipped..steps.len());
            nester.label(steps.len());
            if !std::mem::take(&mut nester.has_new_labels) {
                return (nester.statements, nester.needs);
            }
        }
    }
}

impl<'a> Nester<'a, '_> {
    /// The step that starts at an address; the function's end counts as one.
    fn step_at(&self, address: u32) -> Option<usize> {
        let found = self.steps.binary_search_by_key(&address, |step| step.address).ok();
        found.or((address == self.code.end).then_some(self.steps.len()))
    }

    fn address(&self, step: usize) -> u32 {
        self.steps.get(step).map_or(self.code.end, |step| step.address)
    }

    fn note_landings(&mut self) {
        for (from, step) in self.steps.iter().enumerate() {
            let StepKind::Jump(address, condition) = step.kind else { continue };
            if let Some(to) = self.step_at(address).filter(|&to| to > from) {
                let landing = &mut self.landings[to];
                landing.is_from_above = true;
                landing.last_test = condition.map(|_| from).or(landing.last_test);
            }
        }
    }

    fn push(&mut self, kind: StmtKind<'a>) {
        self.statements.push(Stmt { kind, place: Place::default() });
    }

    fn label_name(&self, step: usize) -> &'a Name<'a> {
        let arena = self.decompiler.arena;
        arena.alloc(numbered(arena, b"label_", self.address(step) - self.code.start))
    }

    #[inline]
    fn label(&mut self, step: usize) {
        if self.landings[step].has_label {
            self.push(StmtKind::Label(self.label_name(step)));
        }
    }

    fn label_for(&mut self, step: usize) -> &'a Name<'a> {
        self.has_new_labels |= !std::mem::replace(&mut self.landings[step].has_label, true);
        self.label_name(step)
    }

    /// Appends the statements of a range of steps.
    fn sequence(&mut self, steps: Range<usize>) {
        let mut next = steps.start;
        while next < steps.end {
            self.label(next);
            next = match self.steps[next].kind {
                StepKind::Statement(kind) => {
                    self.push(kind);
                    next + 1
                }
                StepKind::Var(slot) => self.variables(slot, next..steps.end),
                StepKind::Asm => self.asm(next..steps.end),
                StepKind::Jump(address, condition) => match self.step_at(address) {
                    Some(to) => self.jump(next..steps.end, to, condition),
                    None => self.asm(next..steps.end),
                },
            };
        }
    }

    /// The statements of a range of steps, and a label for the jump that ends it, if it has one.
    fn block(&mut self, steps: Range<usize>, closing_jump: Option<usize>) -> &'a [Stmt<'a>] {
        let first = self.statements.len();
        self.depth += 1;
        self.sequence(steps);
        closing_jump.into_iter().for_each(|step| self.label(step));
        self.depth -= 1;
        let body = self.decompiler.arena.alloc_slice_copy(&self.statements[first..]);
        self.statements.truncate(first);
        body
    }

    /// Where the run of like steps at the start of `steps` ends.
    fn run_end(&self, steps: Range<usize>, is_like: impl Fn(StepKind) -> bool) -> usize {
        let ends = |&step: &usize| self.landings[step].has_label || !is_like(self.steps[step].kind);
        (steps.start + 1..steps.end).find(ends).unwrap_or(steps.end)
    }

    fn variables(&mut self, first_slot: u32, steps: Range<usize>) -> usize {
        let end = self.run_end(steps.clone(), |kind| matches!(kind, StepKind::Var(_)));
        let names = &self.locals.names[first_slot as usize..][..end - steps.start];
        self.push(StmtKind::Var(self.decompiler.arena.alloc_slice_copy(names)));
        end
    }

    /// The target of the step, if it is a jump with no condition.
    fn plain_jump(&self, step: usize) -> Option<usize> {
        match self.steps[step].kind {
            StepKind::Jump(address, None) => self.step_at(address),
            _ => None,
        }
    }

    fn jump(&mut self, steps: Range<usize>, to: usize, condition: Option<&'a Expr<'a>>) -> usize {
        let from = steps.start;
        let is_inside = from < to && to <= steps.end && self.depth < MAX_BLOCK_DEPTH;
        let kind = match (condition, self.loops.last_mut()) {
            (Some(condition), _) if is_inside => {
                return if self.is_loop(from, to) {
                    self.repeat(from, to, condition)
                } else {
                    self.conditional(steps)
                };
            }
            (None, Some(around)) if to == around.exit => StmtKind::Break,
            (None, Some(around)) if to == around.top && !around.uses_step => {
                around.uses_top = true;
                StmtKind::Continue
            }
            (None, Some(around)) if Some(to) == around.step && !around.uses_top => {
                around.uses_step = true;
                StmtKind::Continue
            }
            _ => {
                self.needs.goto = true;
                StmtKind::Goto(self.label_for(to), condition)
            }
        };
        self.push(kind);
        from + 1
    }

    fn is_loop(&self, test: usize, exit: usize) -> bool {
        self.plain_jump(exit - 1) == Some(test)
    }

    fn repeat(&mut self, top: usize, exit: usize, condition: &'a Expr<'a>) -> usize {
        let back = exit - 1;
        let step = Some(back - 1).filter(|&step| {
            step > top
                && matches!(self.steps[step].kind, StepKind::Statement(_))
                && self.landings[step].is_from_above
                && !self.landings[back].is_from_above
                && !(self.landings[step].has_label || self.landings[back].has_label)
        });
        self.loops.push(Around { top, exit, step, uses_step: false, uses_top: false });
        let body = self.block(top + 1..back, Some(back));
        let uses_step = self.loops.pop().is_some_and(|around| around.uses_step);
        let (step, body) = body
            .split_last()
            .filter(|_| uses_step)
            .map_or((None, body), |(step, rest)| (Some(*step), rest));
        let repeated = Loop { start: None, condition: *condition, step, body };
        self.push(StmtKind::Loop(self.decompiler.arena.alloc(repeated)));
        exit
    }

    /// The test at a step and where it jumps to, if it begins an `if` that ends by `limit`.
    fn test_at(&self, step: usize, limit: usize) -> Option<(&'a Expr<'a>, usize)> {
        let StepKind::Jump(address, Some(condition)) = self.steps.get(step)?.kind else {
            return None;
        };
        let to = self
            .step_at(address)
            .filter(|&to| step < to && to <= limit && !self.is_loop(step, to))?;
        Some((condition, to))
    }

    /// Where the `else` ends, if the `if` from `test` to `to` has one that ends by `limit`.
    fn else_end(&self, test: usize, to: usize, limit: usize) -> Option<usize> {
        // If a test inside it lands at the same place, the closing jump is that one's.
        let is_own = self.landings[to].last_test == Some(test);
        self.plain_jump(to - 1).filter(|&end| is_own && to <= end && end <= limit)
    }

    fn conditional(&mut self, steps: Range<usize>) -> usize {
        let mut arms = ArenaVec::with_capacity_in(1, self.decompiler.arena);
        let (mut test, mut end) = (steps.start, steps.end);
        let otherwise = loop {
            let (&condition, to) = self.test_at(test, end).expect("the test was looked at before");
            let Some(else_end) = self.else_end(test, to, end) else {
                arms.push(Arm { condition, body: self.block(test + 1..to, None) });
                end = to;
                break None;
            };
            arms.push(Arm { condition, body: self.block(test + 1..to - 1, Some(to - 1)) });
            (test, end) = (to, else_end);
            let fills_else = |(_, to)| self.else_end(test, to, end).unwrap_or(to) == end;
            if self.landings[test].has_label || !self.test_at(test, end).is_some_and(fills_else) {
                break Some(self.block(test..end, None));
            }
        };
        self.push(StmtKind::If(arms.into_bump_slice(), otherwise));
        end
    }

    fn asm(&mut self, steps: Range<usize>) -> usize {
        let end = self.run_end(steps.clone(), |kind| matches!(kind, StepKind::Asm));
        let instructions =
            self.decompiler.cob.instructions(self.address(steps.start)..self.address(end));
        let lines: Vec<_> = instructions.map(|instruction| self.asm_line(instruction)).collect();
        self.needs.asm = true;
        self.push(StmtKind::Asm(self.decompiler.arena.alloc_slice_copy(&lines)));
        end
    }

    fn asm_line(&mut self, instruction: Instruction) -> AsmLine<'a> {
        let naming = self.decompiler.naming;
        let operand = |(kind, word): (Operand, u32)| {
            let name = match kind {
                Operand::Piece => naming.pieces.get(word as usize).map(|piece| piece.name.text),
                Operand::Axis => AXES.get(word as usize).map(|axis| axis.as_bytes()),
                Operand::Static => naming.statics.get(word as usize).map(|name| name.text),
                Operand::Script => naming
                    .functions
                    .get(word as usize)
                    .map(|it| it.name.text)
                    .filter(|it| is_name(it)),
                Operand::Address => self.step_at(word).map(|step| self.label_for(step).text),
                _ => None,
            };
            expr(name.map_or(ExprKind::Integer(word as i32), ExprKind::Name))
        };
        let operands: Vec<_> = instruction.typed_operands().map(operand).collect();
        let operands = self.decompiler.arena.alloc_slice_copy(&operands);
        AsmLine { word: instruction.word, operands, place: Place::default() }
    }
}
