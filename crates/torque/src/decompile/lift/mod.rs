//! Runs the code on expressions instead of values, which leaves a flat list of steps: one for each
//! statement and each jump between statements. It checks little, since the proof checks all.

mod object;
mod place;

use opsmith_base::Diagnostic;

use self::object::OpenObject;
use super::build::{Builder, OpenExpr, node};
use super::names::Names;
use super::{literals, no_source};
use crate::format::{Code, Dso, Instruction, LinePair, Scope};
use crate::isa::{CallKind, Opcode, Type};
use crate::syntax::ast::{Call, Expr, ExprKind, Name, Owner};
use crate::syntax::{Arena, BinaryOperator, UnaryOperator};

/// A statement without its nesting, or a jump.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub action: Action<'a>,
    /// Where its code starts.
    pub address: u32,
    /// The line of the pair at that address, which marks the start of a statement.
    pub line: Option<u32>,
}

/// What a step does. Targets are addresses.
#[derive(Clone, Copy)]
pub(super) enum Action<'a> {
    Evaluate(Expr<'a>),
    Return(Option<&'a Expr<'a>>),
    /// Jumps forward if the test fails.
    Unless(&'a Expr<'a>, u32),
    /// Jumps back if a test holds.
    Repeat(&'a Expr<'a>, u32),
    Jump(u32),
    Declare(&'a Header<'a>),
}

/// What `FUNC_DECL` says.
pub(super) struct Header<'a> {
    pub package: Option<Name>,
    pub namespace: Option<Name>,
    pub name: Name,
    pub parameters: &'a [Name],
    pub has_body: bool,
    pub end: u32,
}

/// An expression on one of the machine's stacks, or in its string register.
struct Value<'a> {
    expr: OpenExpr<'a>,
    /// The operator that it is held for; `None` for the comma of a subscript.
    held_for: Option<BinaryOperator>,
    /// Whether it is a subscript that follows the value beneath it.
    follows_comma: bool,
    /// Whether a literal in it was compiled as a float, which only `~` needs to be told.
    is_float: bool,
}

/// An operator that is complete once the code reaches an address.
enum Pending<'a> {
    Logical(BinaryOperator),
    Choice(&'a Expr<'a>),
}

type Lift<T> = Result<T, Diagnostic>;

struct Lifter<'pass, 'a> {
    build: Builder<'pass, 'a>,
    dso: &'a Dso,
    code: &'a Code,
    /// The instructions not yet run.
    rest: &'a [Instruction],
    /// The instruction being run.
    current: Instruction,
    lines: &'a [LinePair],
    /// Where the step being built starts, and its line.
    start: (u32, Option<u32>),
    steps: Vec<Step<'a>>,
    values: Vec<Value<'a>>,
    /// How many values lie beneath each open argument frame.
    frames: Vec<usize>,
    pending: Vec<(u32, Pending<'a>)>,
    objects: Vec<OpenObject<'a>>,
}

pub(super) fn lift<'a>(
    arena: &'a Arena,
    dso: &'a Dso,
    code: &'a Code,
    names: &mut Names<'a>,
) -> Lift<Vec<Step<'a>>> {
    let mut lifter = Lifter {
        build: Builder {
            arena,
            names,
            target: dso.target,
            rounds_floats: literals::rounds_floats(dso),
        },
        dso,
        code,
        rest: &code.instructions,
        current: code.instructions[0],
        lines: &dso.lines,
        start: (0, None),
        steps: Vec::with_capacity(code.instructions.len() / 6),
        values: Vec::new(),
        frames: Vec::new(),
        pending: Vec::new(),
        objects: Vec::new(),
    };
    lifter.start_step(0);
    while let Some(&instruction) = lifter.rest.split_off_first() {
        lifter.current = instruction;
        lifter.complete_pending();
        lifter.run()?;
    }
    Ok(lifter.steps)
}

fn operator_of(opcode: Opcode) -> Option<BinaryOperator> {
    BinaryOperator::ALL.iter().copied().find(|operator| operator.opcode() == opcode)
}

impl<'a> Lifter<'_, 'a> {
    #[inline]
    fn operand(&self, index: usize) -> u32 {
        self.code.operands(self.current)[index]
    }

    #[cold]
    fn stray(&self) -> Diagnostic {
        no_source(
            self.current.address,
            format_args!("no compiler puts {} here", self.current.opcode.info().mnemonic),
        )
    }

    #[inline(always)]
    fn name(&self, index: usize) -> Lift<Name> {
        let name = self.build.names.get(self.operand(index));
        name.ok_or_else(|| no_source(self.current.address, "a name is missing"))
    }

    #[inline]
    fn upcoming(&self, ahead: usize) -> Option<Opcode> {
        self.rest.get(ahead).map(|instruction| instruction.opcode)
    }

    /// Moves on to the next instruction, of which the last `RETURN` ensures there is one.
    #[inline]
    fn take(&mut self) -> Opcode {
        self.current = self.rest.split_off_first().copied().unwrap_or(self.current);
        self.current.opcode
    }

    #[inline]
    fn eat(&mut self, opcode: Opcode) -> bool {
        let is_next = self.upcoming(0) == Some(opcode);
        if is_next {
            self.take();
        }
        is_next
    }

    #[inline]
    fn push_open(&mut self, expr: OpenExpr<'a>) {
        self.values.push(Value { expr, held_for: None, follows_comma: false, is_float: false });
    }

    #[inline]
    fn push(&mut self, kind: ExprKind<'a>) {
        self.push_open(self.build.open(kind));
    }

    /// The top value. A missing one is what the engine makes of a prefix `*`.
    #[inline]
    fn pop_value(&mut self) -> Value<'a> {
        if self.values.len() <= self.frames.last().copied().unwrap_or(0) {
            self.push(ExprKind::Unary(
                UnaryOperator::Star,
                self.build.arena.alloc(node(ExprKind::Integer(0))),
            ));
        }
        self.values.pop().expect("a value was just ensured")
    }

    #[inline]
    fn pop(&mut self) -> Expr<'a> {
        let value = self.pop_value();
        self.build.close(value.expr)
    }

    /// The values from the `start`th on.
    fn pop_from(&mut self, start: usize) -> &'a mut [Expr<'a>] {
        let values = self.values.drain(start.min(self.values.len())..);
        self.build.arena.alloc_slice_fill_iter(values.map(|value| self.build.close(value.expr)))
    }

    fn pop_frame(&mut self) -> Lift<&'a mut [Expr<'a>]> {
        let start = self.frames.pop().ok_or_else(|| self.stray())?;
        Ok(self.pop_from(start))
    }

    fn start_step(&mut self, address: u32) {
        while self.lines.first().is_some_and(|pair| pair.address < address) {
            self.lines = &self.lines[1..];
        }
        self.start = (
            address,
            self.lines.first().filter(|pair| pair.address == address).map(|pair| pair.line),
        );
    }

    fn step(&mut self, action: Action<'a>) {
        self.steps.push(Step { action, address: self.start.0, line: self.start.1 });
        self.start_step(self.current.end);
    }

    /// A step that no expression can be open around.
    fn statement(&mut self, action: Action<'a>) -> Lift<()> {
        if !(self.values.is_empty() && self.pending.is_empty() && self.frames.is_empty()) {
            return Err(no_source(self.current.address, "a statement ends inside an expression"));
        }
        self.step(action);
        Ok(())
    }

    #[inline]
    fn complete_pending(&mut self) {
        while let Some((_, pending)) = self.pending.pop_if(|(end, _)| *end == self.current.address)
        {
            let right = self.pop();
            match pending {
                Pending::Logical(operator) => self.apply(operator, right),
                Pending::Choice(&test) => {
                    let is_float = self.values.last().is_some_and(|then| then.is_float);
                    let then = self.pop();
                    self.push(self.build.choice(test, then, right));
                    self.top().is_float = is_float;
                }
            }
        }
    }

    fn top(&mut self) -> &mut Value<'a> {
        let value = self.pop_value();
        self.values.push_mut(value)
    }

    /// Replaces the top value by `value operator right`.
    fn apply(&mut self, operator: BinaryOperator, right: Expr<'a>) {
        let left = self.pop_value().expr;
        let result = self.build.binary(left, operator, right);
        self.push_open(result);
    }

    fn run(&mut self) -> Lift<()> {
        use Opcode::*;
        match self.current.opcode {
            Push | StrToUint | StrToFloat | FloatToUint | FloatToStr | UintToFloat | UintToStr => {}
            PushFrame => self.frames.push(self.values.len()),
            LoadUint | LoadFloat | LoadStr | TagToStr => self.literal(),
            LoadIdent => self.push(ExprKind::Word(self.name(0)?.symbol)),
            SetVar | SetVarCreate => self.variable(self.name(0)?, &[])?,
            SetObject => {
                let object = self.pop();
                let object = self.build.receiver(object);
                self.field(Owner::Object(self.build.arena.alloc(object)))?;
            }
            SetObjectNew => self.field(Owner::Declared)?,
            Call | CallResolve => self.call()?,
            CreateObject => self.create_object()?,
            AddObject => {}
            EndObject => self.end_object()?,
            Advance | AdvanceAppend | AdvanceComma | AdvanceNul => self.hold(),
            Rewind => self.rewind()?,
            CompareStr => self.compare_text(),
            Neg => self.unary(UnaryOperator::Negate, Type::Float),
            Not => self.unary(UnaryOperator::Not, Type::Uint),
            NotFloat => self.unary(UnaryOperator::Not, Type::Float),
            OnesComplement => {
                let compiled = if self.top().is_float { Type::Float } else { Type::Uint };
                self.unary(UnaryOperator::Complement, compiled);
            }
            JumpIfNotKeep => {
                self.pending.push((self.operand(0), Pending::Logical(BinaryOperator::And)))
            }
            JumpIfKeep => {
                self.pending.push((self.operand(0), Pending::Logical(BinaryOperator::Or)))
            }
            JumpIfNot | JumpIfNotFloat | JumpIf | JumpIfFloat => self.branch()?,
            Jump => self.jump()?,
            StrToNone | FloatToNone | UintToNone => {
                let expr = self.pop();
                self.statement(Action::Evaluate(expr))?;
            }
            Return => {
                let value = (!self.values.is_empty()).then(|| &*self.build.arena.alloc(self.pop()));
                self.statement(Action::Return(value))?;
            }
            FuncDecl => self.declare()?,
            opcode => {
                let operator = operator_of(opcode).ok_or_else(|| self.stray())?;
                let (left, right) = (self.pop_value(), self.pop());
                self.values.push(left);
                self.apply(operator, right);
            }
        }
        Ok(())
    }

    fn literal(&mut self) {
        let (tables, operand) = (self.dso.tables(self.current.scope), self.operand(0));
        // The game's editors, which write most objects of file scope, quote every value.
        let is_editors = self.current.scope == Scope::Global
            && self.objects.last().is_some_and(OpenObject::is_new);
        let kind = match self.current.opcode {
            Opcode::LoadUint => ExprKind::Integer(operand as i32),
            Opcode::LoadFloat => self.build.float(tables.floats[operand as usize]),
            Opcode::TagToStr => {
                ExprKind::Tag(self.build.names.symbols.string(tables.string(operand)))
            }
            _ if is_editors && self.upcoming(1) != Some(Opcode::SetObjectNew) => {
                self.build.number_or_text(tables.string(operand))
            }
            _ if is_editors && self.upcoming(4) != Some(Opcode::SetFieldArray) => {
                self.build.text(tables.string(operand))
            }
            _ => self.build.number_or_text(tables.string(operand)),
        };
        let is_float = self.current.opcode == Opcode::LoadFloat;
        self.values.push(Value {
            expr: self.build.open(kind),
            held_for: None,
            follows_comma: false,
            is_float,
        });
    }

    fn unary(&mut self, operator: UnaryOperator, compiled: Type) {
        let operand = self.pop();
        let result = self.build.unary(operator, operand, compiled);
        self.push(result);
    }

    fn hold(&mut self) {
        let separator = self.code.operands(self.current).first().copied();
        let is_its = |operator: &BinaryOperator| {
            operator.opcode() == self.current.opcode
                && operator.separator().map(u32::from) == separator
        };
        self.top().held_for = BinaryOperator::ALL.iter().copied().find(is_its);
    }

    fn rewind(&mut self) -> Lift<()> {
        if matches!(self.upcoming(0), Some(Opcode::SetVarArray | Opcode::SetVarArrayCreate)) {
            return self.array_variable();
        }
        let mut right = self.pop_value();
        match self.top().held_for {
            Some(operator) => self.apply(operator, self.build.close(right.expr)),
            None => {
                right.follows_comma = true;
                self.values.push(right);
            }
        }
        Ok(())
    }

    fn compare_text(&mut self) {
        let ends_operand = self.pending.last().is_some_and(|&(end, _)| end == self.current.end);
        let is_negated = !ends_operand && self.eat(Opcode::Not);
        let right = self.pop();
        self.apply(
            if is_negated { BinaryOperator::TextNotEqual } else { BinaryOperator::TextEqual },
            right,
        );
    }

    fn call(&mut self) -> Lift<()> {
        let arguments = self.pop_frame()?;
        let is_method = self.operand(2) == CallKind::Method as u32;
        if is_method {
            let object = arguments.first_mut().ok_or_else(|| self.stray())?;
            *object = self.build.receiver(*object);
        }
        let call = Call {
            namespace: self.build.names.get(self.operand(1)),
            name: self.name(0)?,
            is_method,
            arguments,
        };
        self.push(ExprKind::Call(self.build.arena.alloc(call)));
        Ok(())
    }

    /// A forward branch is a step for now; [`Self::jump`] takes it back if it starts a `?:`.
    fn branch(&mut self) -> Lift<()> {
        let opcode = self.current.opcode;
        let compiled = if matches!(opcode, Opcode::JumpIf | Opcode::JumpIfNot) {
            Type::Uint
        } else {
            Type::Float
        };
        let test = self.pop();
        let test = self.build.arena.alloc(self.build.test(test, compiled));
        if matches!(opcode, Opcode::JumpIf | Opcode::JumpIfFloat) {
            return self.statement(Action::Repeat(test, self.operand(0)));
        }
        self.step(Action::Unless(test, self.operand(0)));
        Ok(())
    }

    fn jump(&mut self) -> Lift<()> {
        if self.values.is_empty() {
            return self.statement(Action::Jump(self.operand(0)));
        }
        let Some(Step { action: Action::Unless(test, _), address, line }) = self.steps.pop() else {
            return Err(self.stray());
        };
        self.start = (address, line);
        self.pending.push((self.operand(0), Pending::Choice(test)));
        Ok(())
    }

    fn declare(&mut self) -> Lift<()> {
        let first =
            self.code.operands(self.current).len() - self.code.parameters(self.current).len();
        let indices = first..self.code.operands(self.current).len();
        let parameters =
            self.build.arena.alloc_slice_try_fill_iter(indices.map(|index| self.name(index)))?;
        let header = Header {
            name: self.name(0)?,
            namespace: self.build.names.get(self.operand(1)),
            package: self.build.names.get(self.operand(2)),
            has_body: self.operand(3) != 0,
            end: self.operand(4),
            parameters,
        };
        self.statement(Action::Declare(self.build.arena.alloc(header)))
    }
}
