//! Writes valid programs at random, for property tests and benchmarks.

use fastrand::Rng;

use crate::syntax::{BinaryOperator, UnaryOperator};
use crate::vocabulary::{Builtin, Direction, Reserved, SPEED};

const NAMES: [&str; 6] = ["aim", "count", "x", "limit_2", "Total", SPEED];
const NUMBERS: [&str; 9] = ["0", "1", "2", "3", "7", "0.5", "2.25", "40", "600"];
const MAX_BLOCK_DEPTH: u32 = 4;
const MAX_VALUE_DEPTH: u32 = 3;

/// A program with this many top-level statements. It depends only on the arguments, on every
/// platform, and has line ends in unlikely places too.
pub fn program(seed: u64, statements: u32) -> String {
    let mut writer = Writer { random: Rng::with_seed(seed), text: String::new(), set: Vec::new() };
    (0..statements).for_each(|_| writer.statement(0));
    writer.text
}

struct Writer {
    random: Rng,
    text: String,
    /// The variables that may be read.
    set: Vec<&'static str>,
}

impl Writer {
    fn put(&mut self, word: &str) {
        self.text += word;
        self.text += match self.random.u32(..40) {
            0 => " // a comment\n\n",
            1..=5 => "\n",
            _ => " ",
        };
    }

    /// Draws a `u32`, because a `usize` is drawn differently in WebAssembly.
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.u32(..choices.len() as u32) as usize]
    }

    fn statement(&mut self, depth: u32) {
        match self.random.u32(..if depth < MAX_BLOCK_DEPTH { 20 } else { 13 }) {
            0..=3 => {
                let name = self.pick(&NAMES);
                self.put("SET");
                self.put(name);
                self.value(0);
                self.set.push(name);
            }
            4..=6 => {
                let direction = self.pick(&Direction::ALL);
                self.put("MOVE");
                self.put(direction.keyword().name());
            }
            7..=10 => {
                let word =
                    self.pick(&["SHOOT", "SHOOT", "SHOOT", "SHIELD", "SHIELD", "START", "END"]);
                self.put(word);
            }
            11 | 12 => {
                self.put("WAIT");
                self.value(MAX_VALUE_DEPTH);
            }
            13 => self.arm("REPEAT", depth),
            14 | 15 => self.arm("WHILE", depth),
            _ => self.choice(depth),
        }
    }

    fn choice(&mut self, depth: u32) {
        self.arm("IF", depth);
        while self.random.u32(..4) == 0 {
            self.arm("ELSE IF", depth);
        }
        if self.random.bool() {
            self.put("ELSE");
            self.block(depth);
        }
    }

    fn arm(&mut self, keyword: &str, depth: u32) {
        self.put(keyword);
        self.value(0);
        self.block(depth);
    }

    fn block(&mut self, depth: u32) {
        self.put("{");
        (0..self.random.u32(..4)).for_each(|_| self.statement(depth + 1));
        self.put("}");
    }

    fn value(&mut self, depth: u32) {
        match self.random.u32(..if depth < MAX_VALUE_DEPTH { 14 } else { 7 }) {
            0..=6 => {
                let word = self.leaf();
                self.put(word);
            }
            7 => {
                let operator = self.pick(UnaryOperator::ALL);
                self.put(operator.info().symbol);
                self.value(depth + 1);
            }
            8 => {
                self.put("(");
                self.value(depth + 1);
                self.put(")");
            }
            9 | 10 => self.call(depth),
            _ => {
                let operator = self.pick(BinaryOperator::ALL);
                self.value(depth + 1);
                self.put(operator.info().symbol);
                self.value(depth + 1);
            }
        }
    }

    fn leaf(&mut self) -> &'static str {
        match self.random.u32(..7) {
            0 => self.pick(&["TRUE", "FALSE"]),
            1 => self.pick(Reserved::ALL).name(),
            2..=4 if !self.set.is_empty() => {
                self.set[self.random.u32(..self.set.len() as u32) as usize]
            }
            _ => self.pick(&NUMBERS),
        }
    }

    fn call(&mut self, depth: u32) {
        let builtin = self.pick(Builtin::ALL);
        self.put(builtin.name());
        self.put("(");
        for index in 0..builtin.arity() {
            if index > 0 {
                self.put(",");
            }
            self.value(depth + 1);
        }
        self.put(")");
    }
}
