//! Translates a DSO file, once, into the [form that runs](crate::program).

mod access;
mod builder;
mod calls;
mod flow;
mod trees;

use std::cell::Cell;
use std::rc::Rc;

use foldhash::HashMap;
use opsmith_base::Diagnostic;
use opsmith_torque::Dso;
use opsmith_torque::format::{Code, Instruction, Scope};
use opsmith_torque::isa::Opcode;

use self::builder::Builder;
use self::flow::Step;
use crate::names::{Names, Symbol};
use crate::program::{Comparison, Definition, Float, Function, Operation, Origin, Uint};
use crate::program::{Place, Text};

/// Code that no compiler makes: its address, and what is wrong there.
pub struct Malformed(u32, &'static str);

/// The code of a file outside its functions; running it defines them.
pub fn decode(
    (dso, code): (&Dso, &Code),
    origin: Origin,
    names: &mut Names,
) -> Result<Function, Diagnostic> {
    let origin = Rc::new(origin);
    let is_outside = |instruction: &Instruction| instruction.scope == Scope::Global;
    let outside: Vec<_> = code.instructions.iter().copied().filter(is_outside).collect();
    let mut file = File { dso, code, origin: &origin, names };
    file.translate(&outside, None).map_err(|Malformed(address, cause)| {
        let message = format!("{} cannot be run: at address {address}, {cause}", origin.name);
        Diagnostic::error("malformed", message)
    })
}

struct File<'a> {
    dso: &'a Dso,
    code: &'a Code,
    origin: &'a Rc<Origin>,
    names: &'a mut Names,
}

impl File<'_> {
    /// Translates a function, or with no parameter list the code outside functions.
    fn translate(
        &mut self,
        instructions: &[Instruction],
        parameters: Option<&[u32]>,
    ) -> Result<Function, Malformed> {
        let mut translator = Translator {
            steps: flow::steps(self.code, instructions)?,
            file: File { names: self.names, ..*self },
            next: 0,
            out: Builder::default(),
            slots: HashMap::default(),
            slot_count: 0,
            is_function: parameters.is_some(),
            frames: Vec::new(),
            call_count: 0,
        };
        parameters.into_iter().flatten().for_each(|&name| translator.add_parameter(name));
        let starts = translator.translate_steps()?;
        let Translator { out, slots, slot_count, call_count, .. } = translator;
        let (mut operations, lines): (Vec<_>, _) =
            out.built.into_iter().map(|built| (built.operation, built.line)).unzip();
        for target in operations.iter_mut().filter_map(Operation::target_mut) {
            *target = starts[*target];
        }
        let (parameter_count, origin) = (parameters.map_or(0, <[_]>::len), Rc::clone(self.origin));
        let (operations, bindings) = (operations.into(), vec![Cell::new(None); call_count]);
        Ok(Function { operations, bindings, lines, parameter_count, slot_count, slots, origin })
    }

    fn symbol(&mut self, operand: u32) -> Symbol {
        self.dso.name(operand).map_or(Symbol::NONE, |name| self.names.intern(name))
    }

    fn definition(&mut self, declaration: Instruction) -> Result<Definition, Malformed> {
        let (code, operands) = (self.code, self.code.operands(declaration));
        let [name, namespace, package] = [0, 1, 2].map(|index| self.symbol(operands[index]));
        let body = &code.instructions[code.index_of(declaration.end)..code.index_of(operands[4])];
        let function = (operands[3] != 0)
            .then(|| self.translate(body, Some(code.parameters(declaration))).map(Rc::new))
            .transpose()?;
        Ok(Definition { package, namespace, name, function })
    }
}

struct Translator<'a> {
    file: File<'a>,
    steps: Vec<Step>,
    /// The index of the first step that is still to be translated.
    next: usize,
    out: Builder,
    slots: HashMap<Symbol, u32>,
    slot_count: usize,
    is_function: bool,
    /// How many arguments each open frame has so far.
    frames: Vec<usize>,
    call_count: usize,
}

impl<'a> Translator<'a> {
    fn add_parameter(&mut self, operand: u32) {
        let (name, slot) = (self.file.symbol(operand), self.slot_count as u32);
        self.slot_count += 1;
        if self.file.names.text(name).starts_with(b"$") {
            let (place, value) = (Place::Global(name), Text::Local(slot));
            self.out.emit(Operation::StoreText { place, value, keeps: false });
        } else if name != Symbol::NONE {
            self.slots.insert(name, slot);
        }
    }

    /// Gives the index of the first operation of each step that a jump leads to.
    fn translate_steps(&mut self) -> Result<Vec<usize>, Malformed> {
        let mut starts = vec![0; self.steps.len()];
        let mut pairs = self.file.dso.pairs_in(self.steps[0].instruction.address..u32::MAX);
        while let Some(&Step { instruction, .. }) = self.steps.get(self.next) {
            while self.steps[self.next].arrivals > 0 && self.merge_short_circuit() {
                self.steps[self.next].arrivals -= 1;
            }
            if self.steps[self.next].arrivals > 0 {
                self.out.barrier = self.out.built.len();
                starts[self.next] = self.out.barrier;
            }
            let pairs_left = pairs.len();
            while let [pair, later @ ..] = pairs
                && pair.address <= instruction.address
            {
                (self.out.line, pairs) = (pair.line, later);
            }
            if self.file.origin.is_watched && pairs.len() < pairs_left {
                self.out.emit(Operation::Announce);
            }
            self.next += 1;
            self.translate_step(instruction)?;
            if instruction.opcode == Opcode::FuncDecl {
                // The pairs of a function say nothing of the code after it.
                pairs = self.file.dso.pairs_in(self.operands(instruction)[4]..u32::MAX);
                self.out.line = 0;
            }
        }
        Ok(starts)
    }

    fn translate_step(&mut self, instruction: Instruction) -> Result<(), Malformed> {
        use Opcode::*;
        let (opcode, operands) = (instruction.opcode, self.operands(instruction));
        let target = self.steps[self.next - 1].partner;
        let operation = match opcode {
            FuncDecl => Operation::Define(Box::new(self.file.definition(instruction)?)),
            CompareLess if let Some(count) = self.count() => count,
            Jump => Operation::Jump { target },
            JumpIfFloat | JumpIfNotFloat => {
                let test =
                    Uint::compare(Comparison::NotEqual, self.out.float(), Float::Constant(0.0));
                Operation::Branch { test, when: opcode == JumpIfFloat, keeps: false, target }
            }
            JumpIf | JumpIfNot | JumpIfKeep | JumpIfNotKeep => {
                let when = matches!(opcode, JumpIf | JumpIfKeep);
                let keeps = matches!(opcode, JumpIfKeep | JumpIfNotKeep);
                Operation::Branch { test: self.out.uint(), when, keeps, target }
            }
            Return | Break | Invalid => Operation::Return(match self.out.text() {
                Text::Register => None,
                text => Some(text),
            }),
            PushFrame | Push | Call | CallResolve | CreateObject => self.call_step(instruction),
            AddObject => Operation::AddObject { is_root: operands[0] != 0 },
            EndObject if operands[0] == 0 => Operation::DropUint(self.out.uint()),
            EndObject | CreateDatablock | NameObject | ProcessArgs | StrToNone => return Ok(()),
            SetVar | SetVarCreate | SetVarArray | SetVarArrayCreate | SetObject | SetObjectNew => {
                self.access(instruction).ok_or_else(|| unfinished(instruction))?
            }
            _ => self.tree_step(instruction).ok_or_else(|| unfinished(instruction))?,
        };
        self.out.emit(operation);
        Ok(())
    }

    /// Makes one tree of `a && b` or `a || b` that ends at the next step, if `b` is a tree.
    fn merge_short_circuit(&mut self) -> bool {
        let [.., first, second] = self.out.tail() else { return false };
        let Operation::Branch { when, keeps: true, target, .. } = first.operation else {
            return false;
        };
        let is_tree = matches!(second.operation, Operation::PushUint(_)) && !second.shape.is_open;
        if target != self.next || !is_tree || !self.out.can_take(2) {
            return false;
        }
        let right = self.out.uint();
        let Some(Operation::Branch { test, .. }) = self.out.take_if(|_| true) else {
            unreachable!("a branch is the last operation");
        };
        self.out.emit(Operation::PushUint(Uint::either(when, test, right)));
        true
    }

    /// Makes one operation of the `%i++` and the `%i < bound` that end a loop.
    fn count(&mut self) -> Option<Operation> {
        let [.., add, bound, counter] = self.out.tail() else { return None };
        let (
            &Operation::AddConstant(slot, step),
            Operation::PushFloat(_),
            &Operation::PushFloat(Float::Local(compared)),
        ) = (&add.operation, &bound.operation, &counter.operation)
        else {
            return None;
        };
        if compared != slot
            || bound.shape.is_open
            || !self.out.can_take(3)
            || !self.accept(&[Opcode::JumpIf])
        {
            return None;
        }
        let (_, bound, _) = (self.out.float(), self.out.float(), self.out.take_if(|_| true));
        Some(Operation::Count { slot, step, bound, target: self.steps[self.next - 1].partner })
    }

    fn operands(&self, instruction: Instruction) -> &'a [u32] {
        self.file.code.operands(instruction)
    }

    /// The opcode of a step that lies ahead, unless a jump leads to it.
    fn peek(&self, ahead: usize) -> Option<Opcode> {
        let step = self.steps.get(self.next + ahead).filter(|step| step.arrivals == 0)?;
        Some(step.instruction.opcode)
    }

    /// Passes the next steps if they have these opcodes.
    fn accept(&mut self, opcodes: &[Opcode]) -> bool {
        let found = (0..opcodes.len()).all(|ahead| self.peek(ahead) == Some(opcodes[ahead]));
        self.next += if found { opcodes.len() } else { 0 };
        found
    }

    /// Whether the code after the next `ahead` steps may see what the string register holds.
    fn is_register_read(&self, ahead: usize) -> bool {
        flow::reads_register(&self.steps, self.next + ahead)
    }

    /// The string register as an operand, left in place if later code may see it.
    fn text(&mut self, is_read_later: bool) -> Text {
        if is_read_later { self.out.open(Text::Register) } else { self.out.text() }
    }
}

fn unfinished(instruction: Instruction) -> Malformed {
    Malformed(instruction.address, "a variable or field is not used right where it is selected")
}
