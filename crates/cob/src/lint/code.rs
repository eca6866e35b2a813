//! A function's code as statements, with what is known of their values and which of them can run.

use std::ops::Range;

use bumpalo::Bump;

use crate::format::{Cob, Instruction};
use crate::isa::{Op, Operand};

/// A static, or a slot of one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Variable {
    Static(u32),
    Local { script: u32, slot: u32 },
}

/// What an instruction takes from the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Constant(i32),
    Variable(Variable),
    /// It is worked out at run time. The bounds hold if its parts are not negative, as is so where
    /// a script counts pieces.
    Within(i32, i32),
}

impl Value {
    const UNKNOWN: Self = Self::Within(0, i32::MAX);

    pub fn constant(self) -> Option<i32> {
        if let Self::Constant(value) = self { Some(value) } else { None }
    }

    pub fn bounds(self) -> (i32, i32) {
        match self {
            Self::Constant(value) => (value, value),
            Self::Variable(_) => (0, i32::MAX),
            Self::Within(least, most) => (least, most),
        }
    }

    fn result_of(op: Op, values: &[Self]) -> Self {
        let (Some(&left), Some(&right)) = (values.first(), values.last()) else {
            return Self::UNKNOWN;
        };
        let known = left.constant().zip(right.constant());
        if let Some(value) = known.and_then(|(left, right)| op.evaluate(left, right)) {
            return Self::Constant(value);
        }
        let ((least, most), (low, high)) = (left.bounds(), right.bounds());
        match op {
            Op::Add => Self::Within(least.saturating_add(low), most.saturating_add(high)),
            Op::Sub => Self::Within(least.saturating_sub(high), most.saturating_sub(low)),
            Op::Rand => Self::Within(least, high),
            Op::Remainder | Op::KingdomsRemainder => Self::Within(0, high.saturating_sub(1)),
            Op::Less | Op::LessOrEqual | Op::Greater | Op::GreaterOrEqual => Self::Within(0, 1),
            Op::Equal | Op::NotEqual | Op::And | Op::Or | Op::Not => Self::Within(0, 1),
            _ => Self::UNKNOWN,
        }
    }
}

/// An instruction that gives a value which is not a constant.
pub struct Term<'a> {
    pub op: Op,
    pub address: u32,
    pub values: &'a [Value],
    pub result: Value,
}

/// An instruction that gives no value, with the code that works out its values.
pub struct Statement<'a> {
    pub op: Op,
    /// Where that code starts.
    pub start: u32,
    pub address: u32,
    pub operands: &'a [u32],
    /// In push order. There are as many as the operation always takes, and then any arguments.
    pub values: &'a [Value],
    terms: Range<u32>,
    /// For a jump, the statement that it goes to; past the last one if it leaves the function.
    pub target: Option<usize>,
    /// Whether a jump goes here.
    pub is_landing: bool,
    /// Whether a run can get here, if tests of constants go their one way.
    pub is_reached: bool,
}

impl Statement<'_> {
    /// The value of an `if` or a loop that tests a constant.
    pub fn constant_test(&self) -> Option<i32> {
        (self.op == Op::JumpIfFalse).then(|| self.values[0].constant())?
    }

    /// The operand of a kind, if the instruction starts with one.
    pub fn operand(&self, kind: Operand) -> Option<u32> {
        (self.op.opcode().operands.first() == Some(&kind)).then(|| self.operands[0])
    }
}

/// The code of a function in which every word and every jump makes sense.
pub struct Function<'a> {
    pub script: usize,
    pub statements: Vec<Statement<'a>>,
    pub terms: Vec<Term<'a>>,
    /// Its instructions, where flags that `|` joins count as one.
    pub length: usize,
    /// Whether a run can get past its end.
    pub runs_on: bool,
}

impl<'a> Function<'a> {
    /// `None` if the code has a word that is no instruction, or a jump to no statement.
    pub fn read(cob: &'a Cob, script: usize, code: Range<u32>, arena: &'a Bump) -> Option<Self> {
        let mut function = Self {
            script,
            statements: Vec::with_capacity(code.len() / 4),
            terms: Vec::new(),
            length: 0,
            runs_on: false,
        };
        let (mut stack, mut start, mut first_term) = (Vec::new(), code.start, 0);
        for instruction in cob.instructions(code.clone()) {
            let Instruction { address, operands, .. } = instruction;
            let (op, end) = (instruction.op?, address + 1 + operands.len() as u32);
            function.length += 1;
            match op {
                Op::PushConst => stack.push(Value::Constant(operands[0] as i32)),
                // Before a `RETURN`, the slot is the value returned.
                Op::StackAlloc if cob.code.get(end as usize) == Some(&Op::Return.word()) => {
                    stack.push(Value::Constant(0));
                }
                _ if op.opcode().pushes == 0 || matches!(op, Op::StackAlloc | Op::PlaySound) => {
                    let values = arena.alloc_slice_copy(taken(&mut stack, op, operands));
                    stack.truncate(stack.len() - values.len());
                    let terms = first_term..function.terms.len() as u32;
                    first_term = terms.end;
                    function.statements.push(Statement {
                        op,
                        start: std::mem::replace(&mut start, end),
                        address,
                        operands,
                        values,
                        terms,
                        target: None,
                        is_landing: false,
                        is_reached: false,
                    });
                }
                _ => function.work_out(op, instruction, &mut stack, arena),
            }
        }
        function.link(code.end)?;
        function.mark_reached();
        Some(function)
    }

    fn work_out(&mut self, op: Op, from: Instruction, stack: &mut Vec<Value>, arena: &'a Bump) {
        let values = taken(stack, op, from.operands);
        let result = match op {
            Op::PushStatic => Value::Variable(Variable::Static(from.operands[0])),
            Op::PushLocal => Value::Variable(self.local(from.operands[0])),
            _ => Value::result_of(op, values),
        };
        let count = values.len();
        if result.constant().is_none() {
            let values = arena.alloc_slice_copy(values);
            self.terms.push(Term { op, address: from.address, values, result });
        } else if op == Op::BitOr {
            self.length -= 2;
        }
        stack.truncate(stack.len() - count);
        stack.push(result);
    }

    fn link(&mut self, end: u32) -> Option<()> {
        let statements = &mut self.statements;
        for index in 0..statements.len() {
            let Some(to) = statements[index].operand(Operand::Address) else { continue };
            let target = match statements.binary_search_by_key(&to, |statement| statement.start) {
                Ok(target) => target,
                Err(_) => (to == end).then_some(statements.len())?,
            };
            statements[index].target = Some(target);
            statements.get_mut(target).into_iter().for_each(|landing| landing.is_landing = true);
        }
        Some(())
    }

    fn mark_reached(&mut self) {
        let mut waiting = vec![0];
        while let Some(index) = waiting.pop() {
            match self.statements.get_mut(index) {
                None => self.runs_on = true,
                Some(statement) if statement.is_reached => {}
                Some(statement) => {
                    statement.is_reached = true;
                    waiting.extend(self.successors(index));
                }
            }
        }
    }

    /// The statements that can run right after one.
    pub fn successors(&self, index: usize) -> impl Iterator<Item = usize> + use<> {
        let statement = &self.statements[index];
        let test = statement.constant_test();
        let goes_on = !matches!(statement.op, Op::Jump | Op::Return) && test != Some(0);
        let jump = statement.target.filter(|_| test.is_none_or(|value| value == 0));
        jump.into_iter().chain(goes_on.then_some(index + 1))
    }

    /// The statements that can run, in order.
    pub fn reached(&self) -> impl Iterator<Item = &Statement<'a>> {
        self.statements.iter().filter(|statement| statement.is_reached)
    }

    /// The terms of a statement's values.
    pub fn terms_of(&self, statement: &Statement) -> &[Term<'a>] {
        &self.terms[statement.terms.start as usize..statement.terms.end as usize]
    }

    /// Whether the test at an index is a loop's: what it guards ends in a jump back to it.
    pub fn is_loop(&self, test: usize) -> bool {
        let last = self.statements[test].target.and_then(|exit| exit.checked_sub(1));
        last.is_some_and(|last| self.statements[last].target == Some(test))
    }

    /// The variable that a statement stores into.
    pub fn stored_by(&self, statement: &Statement) -> Option<Variable> {
        match statement.op {
            Op::PopStatic => Some(Variable::Static(statement.operands[0])),
            Op::PopLocal => Some(self.local(statement.operands[0])),
            _ => None,
        }
    }

    /// The variables that a statement reads.
    pub fn read_by(&self, statement: &Statement) -> impl Iterator<Item = Variable> {
        self.terms_of(statement).iter().filter_map(|term| match term.result {
            Value::Variable(variable) => Some(variable),
            _ => None,
        })
    }

    /// Whether a statement's values come from constants and variables alone, so that working them
    /// out again gives the same and does nothing else.
    pub fn is_pure(&self, statement: &Statement) -> bool {
        self.terms_of(statement).iter().all(|term| {
            matches!(term.result, Value::Variable(_)) || term.op.evaluate(1, 1).is_some()
        })
    }

    /// The statements that make a slot, in the order of the slots.
    pub fn declarations(&self) -> impl Iterator<Item = &Statement<'a>> {
        self.statements.iter().filter(|statement| statement.op == Op::StackAlloc)
    }

    pub fn local(&self, slot: u32) -> Variable {
        Variable::Local { script: self.script as u32, slot }
    }
}

/// The values at the top of the stack that an instruction takes. Where some are missing, which the
/// checks report, unknown ones stand in.
fn taken<'s>(stack: &'s mut Vec<Value>, op: Op, operands: &[u32]) -> &'s [Value] {
    let opcode = op.opcode();
    let fixed = usize::from(opcode.pops);
    while stack.len() < fixed {
        stack.insert(0, Value::UNKNOWN);
    }
    let has_arguments = opcode.operands.get(1) == Some(&Operand::Count);
    let count = if has_arguments { stack.len().min(operands[1] as usize) } else { fixed };
    &stack[stack.len() - count..]
}
