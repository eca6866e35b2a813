//! Pass 2: the code of functions and statements.

use std::ops::Range;

use opsmith_base::limits::MAX_FILE_BYTES;

use super::Options;
use super::constants::Constants;
use crate::format::{LinePair, NameUse, Scope};
use crate::isa::{Opcode, Type};
use crate::syntax::Symbol;
use crate::syntax::ast::{
    Block, Expr, Function, Item, Loop, LoopForm, Name, Statement, StatementKind, Switch,
};
use crate::target::Numbering;

/// What pass 2 gives.
pub(super) struct Output {
    pub code: Vec<u32>,
    pub lines: Vec<LinePair>,
    pub names: Vec<NameUse>,
    pub functions: Vec<FunctionLines>,
}

/// Which line pairs are a function's.
pub(super) struct FunctionLines {
    pub package: Option<Symbol>,
    pub namespace: Option<Symbol>,
    pub name: Symbol,
    pub pairs: Range<usize>,
}

/// An address operand that waits for its value.
#[must_use]
pub(super) struct Hole(usize);

/// The jumps out of the loop being compiled.
#[derive(Default)]
struct Exits {
    breaks: Vec<Hole>,
    continues: Vec<Hole>,
}

pub(super) struct Emitter<'pass, 'a> {
    pub constants: &'pass mut Constants<'a>,
    numbering: &'static Numbering,
    output: Output,
    exits: Option<Exits>,
    /// Jumps to the ends of the `if`s, `switch`es and case tests being compiled.
    pending: Vec<Hole>,
    marks_loop_ends: bool,
    marks_top_level: bool,
}

/// Gives `None` if the code outgrows any file, as a `switch` that repeats a long subject can.
pub(super) fn emit(
    items: &[Item],
    constants: &mut Constants,
    source_bytes: usize,
    options: &Options,
) -> Option<Output> {
    let output = Output {
        code: Vec::with_capacity(source_bytes / 2),
        lines: Vec::with_capacity(source_bytes / 48),
        names: Vec::with_capacity(source_bytes / 12),
        functions: Vec::new(),
    };
    let numbering = constants.target.numbering;
    let mut emitter = Emitter {
        marks_loop_ends: options.marks_loop_ends,
        marks_top_level: options.marks_top_level || constants.target.lines_everywhere,
        constants,
        numbering,
        output,
        exits: None,
        pending: Vec::new(),
    };
    for item in items {
        match item {
            Item::Statement(statement) => emitter.statement(statement),
            Item::Function(function) => emitter.function(function, None),
            Item::Package(package) => {
                package
                    .functions
                    .iter()
                    .for_each(|function| emitter.function(function, Some(package.name)));
            }
        }
    }
    emitter.op(Opcode::Return);
    (!emitter.is_too_large()).then_some(emitter.output)
}

impl Emitter<'_, '_> {
    fn is_too_large(&self) -> bool {
        self.output.code.len() > MAX_FILE_BYTES
    }

    #[inline]
    fn here(&self) -> u32 {
        self.output.code.len() as u32
    }

    #[inline(always)]
    pub fn word(&mut self, word: u32) -> &mut Self {
        self.output.code.push(word);
        self
    }

    #[inline(always)]
    pub fn op(&mut self, opcode: Opcode) -> &mut Self {
        self.word(self.numbering.word(opcode))
    }

    #[inline(always)]
    pub fn name(&mut self, name: Symbol) -> &mut Self {
        let name = NameUse { address: self.here(), offset: self.constants.name_offset(name) };
        self.output.names.push(name);
        self.word(0)
    }

    #[inline]
    pub fn optional_name(&mut self, name: Option<Name>) -> &mut Self {
        match name {
            Some(name) => self.name(name.symbol),
            None => self.word(0),
        }
    }

    #[inline]
    pub fn hole(&mut self) -> Hole {
        Hole(self.word(0).output.code.len() - 1)
    }

    /// Makes a waiting jump go to the next instruction.
    #[inline]
    pub fn land(&mut self, Hole(at): Hole) {
        self.output.code[at] = self.here();
    }

    fn jump_to_end(&mut self, opcode: Opcode) {
        let hole = self.op(opcode).hole();
        self.pending.push(hole);
    }

    fn land_pending(&mut self, kept: usize) {
        let here = self.here();
        self.pending.drain(kept..).for_each(|Hole(at)| self.output.code[at] = here);
    }

    #[inline]
    fn line(&mut self, line: u32) {
        if self.constants.scope == Scope::Function || self.marks_top_level {
            self.output.lines.push(LinePair { line, address: self.here() });
        }
    }

    fn function(&mut self, function: &Function, package: Option<Name>) {
        self.op(Opcode::FuncDecl)
            .name(function.name.symbol)
            .optional_name(function.namespace)
            .optional_name(package);
        let end = self.word((!function.body.statements.is_empty()).into()).hole();
        self.word(function.parameters.len() as u32);
        function.parameters.iter().for_each(|parameter| _ = self.name(parameter.symbol));
        let first_pair = self.output.lines.len();
        self.constants.scope = Scope::Function;
        self.block(&function.body);
        self.constants.scope = Scope::Global;
        self.line(function.end_line);
        self.op(Opcode::Return).land(end);
        self.output.functions.push(FunctionLines {
            package: package.map(|package| package.symbol),
            namespace: function.namespace.map(|namespace| namespace.symbol),
            name: function.name.symbol,
            pairs: first_pair..self.output.lines.len(),
        });
    }

    fn block(&mut self, block: &Block) {
        block.statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Expr(expr) => {
                self.line(statement.line);
                self.expr(expr, Type::None);
            }
            StatementKind::Return(value) => {
                self.line(statement.line);
                value.iter().for_each(|value| self.expr(value, Type::Text));
                self.op(Opcode::Return);
            }
            StatementKind::Break => self.exit(statement.line, |exits| &mut exits.breaks),
            StatementKind::Continue => self.exit(statement.line, |exits| &mut exits.continues),
            StatementKind::If(conditional) => {
                self.branches(conditional.branches, conditional.otherwise, |emitter, branch| {
                    emitter.line(branch.line);
                    (emitter.jump_unless(&branch.test), branch.body)
                });
            }
            StatementKind::Switch(switch) => {
                self.branches(switch.cases, switch.default, |emitter, case| {
                    emitter.line(case.line);
                    (emitter.case_test(switch, case.values), case.body)
                });
            }
            StatementKind::Loop(parts) => {
                self.line(statement.line);
                self.repeat(parts, statement.line);
            }
        }
    }

    fn exit(&mut self, line: u32, list: impl FnOnce(&mut Exits) -> &mut Vec<Hole>) {
        if let Some(mut exits) = self.exits.take() {
            self.line(line);
            list(&mut exits).push(self.op(Opcode::Jump).hole());
            self.exits = Some(exits);
        }
    }

    /// Evaluates a test, and jumps if it fails.
    pub fn jump_unless(&mut self, test: &Expr) -> Hole {
        let wanted = test.test_type();
        self.expr(test, wanted);
        self.op(if wanted == Type::Uint { Opcode::JumpIfNot } else { Opcode::JumpIfNotFloat })
            .hole()
    }

    /// A chain of guarded blocks. `test` emits a branch's test and gives its jump and its block.
    fn branches<'tree, T>(
        &mut self,
        branches: &[T],
        otherwise: Option<Block>,
        test: impl Fn(&mut Self, &T) -> (Hole, Block<'tree>),
    ) {
        let otherwise = otherwise.unwrap_or_default();
        let kept = self.pending.len();
        for (index, branch) in branches.iter().enumerate() {
            let (next, body) = test(self, branch);
            self.block(&body);
            if index + 1 < branches.len() || !otherwise.statements.is_empty() {
                self.jump_to_end(Opcode::Jump);
            }
            self.land(next);
        }
        self.block(&otherwise);
        self.land_pending(kept);
    }

    fn case_test(&mut self, switch: &Switch, values: &[Expr]) -> Hole {
        let kept = self.pending.len();
        for (index, value) in values.iter().enumerate() {
            if self.is_too_large() {
                break;
            }
            if index > 0 {
                self.jump_to_end(Opcode::JumpIfKeep);
            }
            self.comparison(&switch.subject, switch.comparison, value);
        }
        self.land_pending(kept);
        self.op(Opcode::JumpIfNot).hole()
    }

    fn repeat(&mut self, parts: &Loop, line: u32) {
        parts.init.iter().for_each(|init| self.expr(init, Type::None));
        let skip = (parts.form != LoopForm::Do).then(|| self.jump_unless(&parts.test));
        let top = self.here();
        let outer = self.exits.replace(Exits::default());
        self.block(&parts.body);
        let exits = std::mem::replace(&mut self.exits, outer).unwrap_or_default();
        exits.continues.into_iter().for_each(|hole| self.land(hole));
        if self.marks_loop_ends {
            self.line(line);
        }
        parts.step.iter().for_each(|step| self.expr(step, Type::None));
        let wanted = parts.test.test_type();
        self.expr(&parts.test, wanted);
        self.op(if wanted == Type::Uint { Opcode::JumpIf } else { Opcode::JumpIfFloat }).word(top);
        exits.breaks.into_iter().chain(skip).for_each(|hole| self.land(hole));
    }
}
