//! Rebuilds expressions by running their instructions on a stack of text.

use std::collections::VecDeque;

use super::layout::{Role, Word};
use crate::isa::Opcode;
use crate::limits::MAX_STACK;
use crate::program::{Instruction, Program};
use crate::syntax::{BinaryOperator, UnaryOperator};

/// The level of what needs no parentheses anywhere.
const OPERAND: u8 = u8::MAX;

/// The words of an expression, and the level of its outermost operator.
struct Phrase {
    words: VecDeque<Word>,
    level: u8,
}

impl Phrase {
    /// Its words, in parentheses if it binds more loosely than `level`.
    fn at_level(mut self, level: u8) -> VecDeque<Word> {
        if self.level < level {
            self.words.push_front(Word::new("(", Role::Prefix, self.words[0].line));
            self.words.push_back(Word::new(")", Role::Suffix, 0));
        }
        self.words
    }
}

#[derive(Default)]
pub(super) struct Expressions {
    stack: Vec<Phrase>,
    /// Each `&&` and `||` whose right side is still to come.
    pending: Vec<BinaryOperator>,
}

impl Expressions {
    /// Takes the finished expression that a statement uses.
    pub(super) fn take(&mut self) -> Option<VecDeque<Word>> {
        let phrase = self.stack.pop().filter(|_| self.stack.is_empty())?;
        Some(phrase.words)
    }

    /// Takes in one instruction; `None` if it cannot be the next of an expression.
    pub(super) fn read(&mut self, program: &Program, instruction: Instruction) -> Option<()> {
        let Instruction { opcode, line, .. } = instruction;
        let unary = UnaryOperator::ALL.iter().find(|it| it.info().opcode == opcode);
        let binary = BinaryOperator::ALL.iter().find(|it| it.info().opcode == opcode);
        let phrase = match (opcode, unary, binary) {
            (Opcode::Push | Opcode::Load, ..) => {
                let word = Word::new(program.operand_text(instruction), Role::Plain, line);
                Phrase { words: [word].into(), level: OPERAND }
            }
            (Opcode::Call, ..) => self.call(instruction)?,
            (Opcode::Bool, ..) => self.pending.pop().and_then(|it| self.binary(it, line))?,
            (_, Some(operator), _) => {
                let level = operator.info().level;
                let mut words = self.stack.pop()?.at_level(level);
                words.push_front(Word::new(operator.info().symbol, Role::Prefix, line));
                Phrase { words, level }
            }
            (.., Some(&operator)) if operator.short_circuits() => {
                self.pending.push(operator);
                return Some(());
            }
            (.., operator) => self.binary(*operator?, line)?,
        };
        self.stack.push(phrase);
        // Bounds the copying. Unlike the machine, this stack also holds the left of `&&` and `||`.
        (self.stack.len() <= 2 * MAX_STACK).then_some(())
    }

    fn binary(&mut self, operator: BinaryOperator, line: u32) -> Option<Phrase> {
        let level = operator.info().level;
        let right = self.stack.pop()?.at_level(level + 1);
        let mut words = self.stack.pop()?.at_level(level);
        words.push_back(Word::new(operator.info().symbol, Role::Plain, line));
        words.extend(right);
        Some(Phrase { words, level })
    }

    fn call(&mut self, instruction: Instruction) -> Option<Phrase> {
        let builtin = instruction.builtin()?;
        let first = self.stack.len().checked_sub(builtin.arity())?;
        let arguments = self.stack.drain(first..).map(|argument| argument.words);
        let joined = arguments.reduce(|mut words, next| {
            words.push_back(Word::new(",", Role::Suffix, 0));
            words.extend(next);
            words
        });
        let mut words = joined.unwrap_or_default();
        words.push_front(Word::new(format!("{}(", builtin.name()), Role::Prefix, instruction.line));
        words.push_back(Word::new(")", Role::Suffix, 0));
        Some(Phrase { words, level: OPERAND })
    }
}
