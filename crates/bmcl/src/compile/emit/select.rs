//! Chooses the instructions for each step, now that its values have homes.

use crate::compile::Unit;
use crate::compile::ir::Operand::{self, Address, Data, Immediate};
use crate::compile::ir::{BlockId, Body, Code, End, Operation, Run, Step};
use crate::compile::listing::{Item, Listing};
use crate::interface::MAX_PARAMETERS;
use crate::isa::{Branch, Mnemonic};
use crate::program::RoutineId;

/// Where the first arguments of a call go.
const ARGUMENT_REGISTERS: [Operand; MAX_PARAMETERS] = [Data(0), Data(1), Address(0), Address(1)];
/// The constants that `addq`, `subq` and shifts hold inside the instruction.
const QUICK: std::ops::RangeInclusive<i32> = 1..=8;

pub(super) struct Selector<'a> {
    pub code: &'a Code,
    pub listing: &'a mut Listing,
    unit: &'a Unit<'a>,
    body: Body,
    /// The scratch registers that the present step may not use, as in [`Code::busy`].
    busy: u8,
}

impl<'a> Selector<'a> {
    pub fn new(
        unit: &'a Unit,
        code: &'a Code,
        listing: &'a mut Listing,
        routine: Option<RoutineId>,
    ) -> Self {
        let body = routine.map(|routine| code.body(routine)).unwrap_or_default();
        Self { code, listing, unit, body, busy: 0 }
    }

    /// Saves registers, makes room on the stack, and brings back values kept over a wait.
    pub fn enter(&mut self, restored: Run) {
        match self.body.frame.registers {
            0 => {}
            1 => self.listing.push(Mnemonic::Move, Data(2), Operand::Push),
            count => {
                self.listing.push(Mnemonic::Movem, Operand::Registers(2, count + 1), Operand::Push)
            }
        }
        self.move_stack_pointer(-(self.body.frame.bytes as i32));
        for &(home, offset) in &self.code.saves[restored.range()] {
            self.copy(Operand::Instance(offset), home);
        }
    }

    pub fn release_frame(&mut self) {
        self.move_stack_pointer(self.body.frame.bytes as i32);
        match self.body.frame.registers {
            0 => {}
            1 => self.listing.push(Mnemonic::Move, Operand::Pop, Data(2)),
            count => {
                self.listing.push(Mnemonic::Movem, Operand::Pop, Operand::Registers(2, count + 1))
            }
        }
    }

    fn move_stack_pointer(&mut self, bytes: i32) {
        match bytes {
            0 => {}
            -8..=8 => self.add(bytes, Operand::StackPointer),
            _ => self.listing.push(Mnemonic::Lea, Operand::Stack(bytes), Operand::StackPointer),
        }
    }

    /// Lists a block's steps. If the routine `leaves` after them and the last is a call, that
    /// becomes a tail call, and the result is true.
    pub fn block(&mut self, block: BlockId, leaves: bool) -> bool {
        let block = self.code.block(block);
        let saves = if let End::Wait { saves, .. } = block.end { saves } else { Run::default() };
        let steps = &self.code.steps[block.steps.range()];
        let last = steps.iter().rposition(|step| !matches!(step, Step::Source(_) | Step::Suspend));
        let mut has_left = false;
        for (index, step) in steps.iter().enumerate() {
            self.busy = self.code.busy[block.steps.start as usize + index];
            match *step {
                Step::Source(_) if has_left => {}
                Step::Source(offset) => self.listing.items.push(Item::Source(offset)),
                Step::Suspend => {}
                Step::Receive(parameters) => self.receive(parameters as usize),
                Step::Apply(operation, source, destination) => {
                    self.apply(operation, self.home(source), self.home(destination));
                }
                Step::Call { target, arguments, result } => {
                    self.pass(&self.code.arguments[arguments.range()]);
                    has_left =
                        leaves && Some(index) == last && saves.len() == 0 && result.is_none();
                    if has_left {
                        self.release_frame();
                    }
                    self.listing.call(target, has_left);
                    self.copy(
                        Data(0),
                        result.map_or(Operand::None, |value| self.home(Operand::Value(value))),
                    );
                }
            }
        }
        for &(home, offset) in &self.code.saves[saves.range()] {
            self.copy(home, Operand::Instance(offset));
        }
        has_left
    }

    fn home(&self, operand: Operand) -> Operand {
        match operand {
            Operand::Value(value) => self.code.values[value as usize].home,
            _ => operand,
        }
    }

    fn argument_place(&self, index: usize) -> Operand {
        let in_instance = || Operand::Instance(self.unit.layout.argument_offset(index));
        ARGUMENT_REGISTERS.get(index).copied().unwrap_or_else(in_instance)
    }

    /// Puts arguments where a call takes them.
    pub fn pass(&mut self, arguments: &[Operand]) {
        for (index, &argument) in arguments.iter().enumerate().skip(2) {
            self.copy(self.home(argument), self.argument_place(index));
        }
        let argument = |index: usize| {
            arguments.get(index).map_or(Data(index as u8), |&given| self.home(given))
        };
        self.copy_pair([argument(0), argument(1)], [Data(0), Data(1)]);
    }

    fn receive(&mut self, parameters: usize) {
        let homes = &self.code.values[self.body.values.range()][..parameters];
        let home = |index: usize| homes.get(index).map_or(Operand::None, |value| value.home);
        self.copy_pair([Data(0), Data(1)], [home(0), home(1)]);
        for index in 2..parameters {
            self.copy(self.argument_place(index), home(index));
        }
    }

    /// Makes two copies as if at once.
    fn copy_pair(&mut self, sources: [Operand; 2], destinations: [Operand; 2]) {
        if sources == [destinations[1], destinations[0]] {
            return self.listing.push(Mnemonic::Exg, Data(0), Data(1));
        }
        let order = if destinations[0] == sources[1] { [1, 0] } else { [0, 1] };
        order.into_iter().for_each(|index| self.copy(sources[index], destinations[index]));
    }

    /// The last instruction, unless a label follows it.
    fn previous(&self) -> Option<(Mnemonic, Operand, Operand)> {
        match self
            .listing
            .items
            .iter()
            .rev()
            .take(4)
            .find(|item| !matches!(item, Item::Source(_)))?
        {
            Item::Instruction(mnemonic, source, destination) => {
                Some((*mnemonic, *source, *destination))
            }
            _ => None,
        }
    }

    /// A register that was just stored in `operand`, or else the operand.
    fn cheapest(&self, operand: Operand) -> Operand {
        match (self.previous(), operand) {
            (Some((Mnemonic::Move, register @ Data(_), stored)), Operand::Instance(_))
                if stored == operand =>
            {
                register
            }
            _ => operand,
        }
    }

    fn copy(&mut self, source: Operand, destination: Operand) {
        if source == destination {
            return;
        }
        let source = self.cheapest(source);
        match (source, destination) {
            _ if source == destination || destination == Operand::None => {}
            (_, Address(_)) => self.listing.push(Mnemonic::Movea, source, destination),
            (Immediate(-128..=127), Data(_)) => {
                self.listing.push(Mnemonic::Moveq, source, destination)
            }
            (Immediate(0), _) => self.listing.push(Mnemonic::Clr, Operand::None, destination),
            _ => self.listing.push(Mnemonic::Move, source, destination),
        }
    }

    fn add(&mut self, constant: i32, destination: Operand) {
        let negated = constant.wrapping_neg();
        let (mnemonic, constant) = match constant {
            _ if QUICK.contains(&constant) => (Mnemonic::Addq, constant),
            _ if QUICK.contains(&negated) => (Mnemonic::Subq, negated),
            ..0 => (Mnemonic::Subi, negated),
            _ => (Mnemonic::Addi, constant),
        };
        self.listing.push(mnemonic, Immediate(constant), destination);
    }

    fn apply(&mut self, operation: Operation, source: Operand, destination: Operand) {
        match (operation, source) {
            (Operation::Move, _) => self.copy(source, destination),
            (Operation::Add, Immediate(constant)) => self.add(constant, destination),
            (Operation::Subtract, Immediate(constant)) => {
                self.add(constant.wrapping_neg(), destination)
            }
            (Operation::And, Immediate(_)) => {
                self.listing.push(Mnemonic::Andi, source, destination)
            }
            (Operation::Or, Immediate(_)) => self.listing.push(Mnemonic::Ori, source, destination),
            (Operation::Xor, Immediate(_)) => {
                self.listing.push(Mnemonic::Eori, source, destination)
            }
            (Operation::Add, _) => self.arithmetic(Mnemonic::Add, source, destination),
            (Operation::Subtract, _) => self.arithmetic(Mnemonic::Sub, source, destination),
            (Operation::And, _) => self.arithmetic(Mnemonic::And, source, destination),
            (Operation::Or, _) => self.arithmetic(Mnemonic::Or, source, destination),
            (Operation::Xor, _) => self.with_source_in_register(Mnemonic::Eor, source, destination),
            (Operation::Negate, _) => self.listing.push(Mnemonic::Neg, source, destination),
            (Operation::Complement, _) => self.listing.push(Mnemonic::Not, source, destination),
            (Operation::Compare(test), _) => self.compare(test, source, destination),
            _ if matches!(destination, Data(_)) => {
                self.apply_to_register(operation, source, destination)
            }
            _ => self.with_scratch(source, |selector, scratch| {
                if !matches!(operation, Operation::Set(_)) {
                    selector.copy(destination, scratch);
                }
                selector.apply_to_register(operation, source, scratch);
                selector.copy(scratch, destination);
            }),
        }
    }

    /// The operations that only a data register can be the destination of.
    fn apply_to_register(&mut self, operation: Operation, source: Operand, register: Operand) {
        let shift = if operation == Operation::ShiftLeft { Mnemonic::Lsl } else { Mnemonic::Asr };
        match (operation, source) {
            (Operation::Multiply, _) => self.listing.push(Mnemonic::Muls, source, register),
            (Operation::Divide, _) => self.listing.push(Mnemonic::Divs, source, register),
            (Operation::Remainder, _) => self.with_scratch(register, |selector, scratch| {
                if let (Data(remainder), Data(quotient)) = (scratch, register) {
                    selector.listing.push(
                        Mnemonic::Divsl,
                        source,
                        Operand::Pair(remainder, quotient),
                    );
                    selector.copy(scratch, register);
                }
            }),
            (Operation::Set(test), _) => {
                for mnemonic in [test.setter(), Mnemonic::Extb, Mnemonic::Neg] {
                    self.listing.push(mnemonic, Operand::None, register);
                }
            }
            (Operation::ShiftLeft, Immediate(1)) => {
                self.listing.push(Mnemonic::Add, register, register)
            }
            (_, Immediate(count)) if QUICK.contains(&count) => {
                self.listing.push(shift, source, register)
            }
            _ => self.with_source_in_register(shift, source, register),
        }
    }

    /// An instruction that needs a data register on one side or the other.
    fn arithmetic(&mut self, mnemonic: Mnemonic, source: Operand, destination: Operand) {
        match destination {
            Data(_) => self.listing.push(mnemonic, source, destination),
            _ => self.with_source_in_register(mnemonic, source, destination),
        }
    }

    fn with_source_in_register(
        &mut self,
        mnemonic: Mnemonic,
        source: Operand,
        destination: Operand,
    ) {
        if let Data(_) = source {
            return self.listing.push(mnemonic, source, destination);
        }
        self.with_scratch(destination, |selector, scratch| {
            selector.copy(source, scratch);
            selector.listing.push(mnemonic, scratch, destination);
        });
    }

    fn compare(&mut self, test: Branch, source: Operand, destination: Operand) {
        match (source, self.cheapest(destination)) {
            (Immediate(0), _) if self.flags_describe(destination, test) => {}
            (Immediate(0), tested) => self.listing.push(Mnemonic::Tst, Operand::None, tested),
            (Immediate(_), tested) => self.listing.push(Mnemonic::Cmpi, source, tested),
            (_, tested @ Data(_)) => self.listing.push(Mnemonic::Cmp, source, tested),
            _ => self.with_scratch(source, |selector, scratch| {
                selector.copy(destination, scratch);
                selector.listing.push(Mnemonic::Cmp, source, scratch);
            }),
        }
    }

    /// Whether the last instruction left the flags as `tst operand` would, as far as `test` cares.
    fn flags_describe(&self, operand: Operand, test: Branch) -> bool {
        use Mnemonic::{
            Add, Addi, Addq, And, Andi, Eor, Eori, Move, Neg, Not, Or, Ori, Sub, Subi, Subq,
        };
        match self.previous() {
            Some((Move, source, destination)) => destination == operand || source == operand,
            Some((And | Andi | Or | Ori | Eor | Eori | Not, _, destination)) => {
                destination == operand
            }
            // These can overflow, which spoils the signed tests.
            Some((Add | Addi | Addq | Sub | Subi | Subq | Neg, _, destination)) => {
                destination == operand && matches!(test, Branch::Equal | Branch::NotEqual)
            }
            _ => false,
        }
    }

    /// Lends `work` a data register other than `spared`. If none is free, one is parked in an
    /// address register with `exg`, which leaves the flags alone.
    fn with_scratch(&mut self, spared: Operand, work: impl FnOnce(&mut Self, Operand)) {
        let busy = self.busy;
        let candidates = [0, 1].into_iter().filter(|&register| Data(register) != spared);
        let register = candidates.min_by_key(|register| busy >> register & 1).unwrap_or_default();
        let is_parked = busy >> register & 1 != 0;
        let park = |selector: &mut Self| {
            if is_parked {
                selector.listing.push(Mnemonic::Exg, Data(register), Address(register));
            }
        };
        park(self);
        self.busy |= 1 << register;
        work(self, Data(register));
        self.busy = busy;
        park(self);
    }
}
