//! Rebuilds statements and blocks in one pass over the code. It guesses freely, because the
//! result is proven afterwards.

use super::Stuck;
use super::expression::Expressions;
use super::layout::{Role, Word};
use crate::isa::Opcode;
use crate::program::{Instruction, Program};
use crate::vocabulary::Direction;

/// The words of the source of `program`.
pub(super) fn recover(program: &Program, is_optimized: bool) -> Result<Vec<Word>, Stuck> {
    let last = program.code.len().checked_sub(1).ok_or(Stuck(0))?;
    let mut reader = Reader {
        program,
        is_optimized,
        words: Vec::new(),
        endless_loops: Vec::new(),
        expressions: Expressions::default(),
        block: Block::new(BlockKind::Program, 0, last),
        outer: Vec::new(),
        start: 0,
    };
    for (address, &instruction) in program.code.iter().enumerate() {
        reader.read(address, instruction).ok_or(Stuck(address))?;
    }
    Ok(reader.into_words())
}

/// Where a statement starts, in the code and in the words.
#[derive(Clone, Copy)]
struct Start {
    address: usize,
    word: usize,
}

#[derive(Clone, Copy)]
enum BlockKind {
    Program,
    Repeat,
    /// The block of an `IF`, until a jump back to this start shows it to be that of a `WHILE`.
    Guarded(Start),
    Else,
}

struct Block {
    kind: BlockKind,
    /// The address of its first instruction.
    first: usize,
    /// The address at which it has ended, at the latest.
    end: usize,
    statements: Vec<Start>,
}

impl Block {
    fn new(kind: BlockKind, first: usize, end: usize) -> Self {
        Self { kind, first, end, statements: Vec::new() }
    }
}

struct Reader<'a> {
    program: &'a Program,
    is_optimized: bool,
    /// A word with no text has been struck out.
    words: Vec<Word>,
    /// The words before which a `WHILE TRUE {` belongs. Optimised, it has no instruction, and shows
    /// only at its end.
    endless_loops: Vec<usize>,
    expressions: Expressions,
    block: Block,
    outer: Vec<Block>,
    /// The address at which the statement being read starts.
    start: usize,
}

impl Reader<'_> {
    fn put(&mut self, text: &str, role: Role, line: u32) {
        self.words.push(Word::new(text, role, line));
    }

    fn read(&mut self, address: usize, instruction: Instruction) -> Option<()> {
        while address == self.block.end
            && matches!(self.block.kind, BlockKind::Guarded(_) | BlockKind::Else)
        {
            self.close(0)?;
        }
        let Instruction { opcode, line, .. } = instruction;
        match opcode {
            Opcode::Halt if address + 1 == self.program.code.len() => {
                self.put("END", Role::FinalEnd, line);
            }
            Opcode::Halt => self.begin("END", line),
            Opcode::Shoot | Opcode::Shield => self.begin(opcode.name(), line),
            Opcode::Wait => self.begin_with_value("WAIT", line)?,
            Opcode::Store => {
                let name = self.program.operand_text(instruction);
                self.begin_with_value(&format!("SET {name}"), line)?;
            }
            Opcode::RepeatStart => {
                self.begin_with_value("REPEAT", line)?;
                self.open(BlockKind::Repeat, address + 1, instruction.index().checked_sub(1)?);
            }
            Opcode::RepeatEnd => self.close(line)?,
            Opcode::Jz | Opcode::Jnz => self.test(address, instruction)?,
            Opcode::Jmp => self.jump(address, instruction)?,
            _ => match Direction::ALL.into_iter().find(|&way| Opcode::moving(way) == opcode) {
                Some(way) => self.begin(&format!("MOVE {}", way.keyword().name()), line),
                None => return self.expressions.read(self.program, instruction),
            },
        }
        self.start = address + 1;
        Some(())
    }

    fn begin(&mut self, text: &str, line: u32) {
        self.block.statements.push(Start { address: self.start, word: self.words.len() });
        self.put(text, Role::Statement, line);
    }

    fn begin_with_value(&mut self, text: &str, line: u32) -> Option<()> {
        self.begin(text, line);
        self.words.extend(self.expressions.take()?);
        Some(())
    }

    fn open(&mut self, kind: BlockKind, first: usize, end: usize) {
        self.put("{", Role::Open, 0);
        self.outer.push(std::mem::replace(&mut self.block, Block::new(kind, first, end)));
    }

    /// Ends the present block. An `ELSE` block that holds only an `IF` loses its braces.
    fn close(&mut self, line: u32) -> Option<()> {
        let closed = std::mem::replace(&mut self.block, self.outer.pop()?);
        match (closed.kind, &closed.statements[..]) {
            (BlockKind::Else, &[Start { word, .. }])
                if self.words[word].text == "IF" && self.endless_loops.last() != Some(&word) =>
            {
                self.words[word - 1] = Word::new("", Role::Plain, 0);
                self.words[word].role = Role::Plain;
            }
            _ => self.put("}", Role::Close, line),
        }
        Some(())
    }

    fn test(&mut self, address: usize, test: Instruction) -> Option<()> {
        if test.opcode == Opcode::Jnz {
            // The `!` is on the line of the keyword, which comes before all of its operand.
            self.expressions.read(self.program, Instruction { opcode: Opcode::Not, ..test })?;
        }
        let start = Start { address: self.start, word: self.words.len() };
        self.begin_with_value("IF", test.line)?;
        if let [_, condition] = &mut self.words[start.word..] {
            match condition.text.as_str() {
                "1" => condition.text = "TRUE".into(),
                "0" => condition.text = "FALSE".into(),
                _ => {}
            }
        }
        self.open(BlockKind::Guarded(start), address + 1, test.index());
        Some(())
    }

    /// A `JMP` ends an endless loop, a `WHILE`, or a block that has an `ELSE`.
    fn jump(&mut self, address: usize, jump: Instruction) -> Option<()> {
        let target = jump.index();
        while !(self.block.first..=address).contains(&target) {
            match self.block.kind {
                // The optimiser sent the jump over this block further than to its end.
                BlockKind::Else => self.close(0)?,
                BlockKind::Guarded(start) => return self.end_guarded(start, address, jump),
                BlockKind::Program | BlockKind::Repeat => return None,
            }
        }
        let statements = &mut self.block.statements;
        let first = statements.partition_point(|statement| statement.address < target);
        let word = statements.get(first).map_or(self.words.len(), |statement| statement.word);
        statements.truncate(first);
        statements.push(Start { address: target, word });
        self.endless_loops.push(word);
        self.put("}", Role::Close, jump.line);
        Some(())
    }

    fn end_guarded(&mut self, start: Start, address: usize, jump: Instruction) -> Option<()> {
        let test = self.program.code[self.block.first - 1];
        let condition = self.program.code[start.address];
        let is_constant = self.block.first == start.address + 2 && condition.opcode == Opcode::Push;
        // The optimiser leaves no test in a `WHILE TRUE`, so one that is there belongs to an `IF`.
        let is_always_true = is_constant && condition.number() != 0.0 && test.opcode == Opcode::Jz;
        self.close(jump.line)?;
        if jump.index() == start.address && !(self.is_optimized && is_always_true) {
            self.words[start.word].text = "WHILE".into();
            return Some(());
        }
        let end = if jump.index() > address { jump.index() } else { usize::MAX };
        self.put("ELSE", Role::Plain, 0);
        self.open(BlockKind::Else, address + 1, end.min(self.block.end));
        Some(())
    }

    fn into_words(mut self) -> Vec<Word> {
        self.endless_loops.sort_unstable();
        let mut loops = self.endless_loops.into_iter().peekable();
        let mut words = Vec::with_capacity(self.words.len());
        for (index, word) in self.words.into_iter().enumerate() {
            while loops.next_if_eq(&index).is_some() {
                words.push(Word::new("WHILE TRUE", Role::Statement, 0));
                words.push(Word::new("{", Role::Open, 0));
            }
            words.extend(Some(word).filter(|word| !word.text.is_empty()));
        }
        words
    }
}
