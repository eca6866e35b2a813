//! What each instruction does.

use super::stack::OpenStack;
use super::{Action, Fault, FaultKind, Host, Loop, State, Status};
use crate::isa::Opcode;
use crate::limits::{MAX_REPEAT, MAX_STACK, MAX_WAIT, RESTART_TICKS};
use crate::program::Instruction;
use crate::vocabulary::Direction;

/// Why the machine does not go on to another instruction in this tick.
#[derive(Clone, Copy)]
enum Stop {
    Wait(u32),
    Halt,
    Fault(FaultKind),
}

/// How a straight stretch of code ends.
#[derive(Clone, Copy)]
enum Flow {
    Jump(usize),
    Stop(Stop),
}

impl From<FaultKind> for Flow {
    fn from(kind: FaultKind) -> Self {
        Self::Stop(Stop::Fault(kind))
    }
}

impl State {
    /// Runs at most `allowance` instructions, and gives their number.
    pub(super) fn execute(
        &mut self,
        code: &[Instruction],
        host: &mut impl Host,
        allowance: u32,
    ) -> u32 {
        let mut run = Run {
            stack: self.stack.open(),
            variables: &mut self.variables,
            speed_slot: self.speed_slot,
            loops: &mut self.loops,
        };
        let (mut address, mut left) = (self.counter, allowance as usize);
        let mut flow = Flow::Jump(address);
        // Budget and bounds are checked once for each straight stretch of code.
        while let Flow::Jump(first) = flow {
            if first >= code.len() {
                flow = FaultKind::BadJump.into();
                break;
            }
            if left == 0 {
                address = first;
                break;
            }
            (address, flow) = run.straight(&code[..code.len().min(first + left)], first, host);
            left -= address + 1 - first;
        }
        (self.stack.depth, self.counter) = (run.stack.depth, address);
        if let Flow::Stop(stop) = flow {
            self.stop(stop, address, code);
        }
        allowance - left as u32
    }

    fn stop(&mut self, stop: Stop, address: usize, code: &[Instruction]) {
        (self.status, self.counter) = match stop {
            Stop::Wait(ticks) if address + 1 < code.len() => (Status::Waiting(ticks), address + 1),
            Stop::Wait(_) => return self.stop(Stop::Fault(FaultKind::BadJump), address, code),
            Stop::Halt => (Status::Halted(RESTART_TICKS), 0),
            Stop::Fault(kind) => {
                let line = code.get(address).map_or(0, |instruction| instruction.line);
                (Status::Faulted(Fault { kind, address, line }), address)
            }
        };
    }
}

/// The parts of the state that instructions change.
struct Run<'a> {
    stack: OpenStack<'a>,
    variables: &'a mut [Option<f64>],
    speed_slot: Option<usize>,
    loops: &'a mut Vec<Loop>,
}

impl Run<'_> {
    /// Runs from `first` until the flow leaves `code`, and gives the address of the last
    /// instruction that ran.
    #[inline(always)]
    fn straight(
        &mut self,
        code: &[Instruction],
        first: usize,
        host: &mut impl Host,
    ) -> (usize, Flow) {
        for (address, instruction) in (first..).zip(&code[first..]) {
            if let Err(flow) = self.perform(instruction, address, host) {
                return (address, flow);
            }
        }
        (code.len() - 1, Flow::Jump(code.len()))
    }

    /// Runs one instruction. `Ok` goes on to the next one.
    #[inline(always)]
    fn perform(
        &mut self,
        instruction: &Instruction,
        address: usize,
        host: &mut impl Host,
    ) -> Result<(), Flow> {
        let jump_if = |taken| if taken { Err(Flow::Jump(instruction.index())) } else { Ok(()) };
        // Each arm names its opcode again, so that the shared arithmetic is inlined without a
        // second dispatch.
        match instruction.opcode {
            Opcode::Push => self.stack.push(instruction.number())?,
            Opcode::Load => self.load(instruction, host)?,
            Opcode::Store => self.store(instruction.index())?,
            Opcode::Add => self.binary(Opcode::Add)?,
            Opcode::Sub => self.binary(Opcode::Sub)?,
            Opcode::Mul => self.binary(Opcode::Mul)?,
            Opcode::Div => self.binary(Opcode::Div)?,
            Opcode::Mod => self.binary(Opcode::Mod)?,
            Opcode::Eq => self.binary(Opcode::Eq)?,
            Opcode::Ne => self.binary(Opcode::Ne)?,
            Opcode::Lt => self.binary(Opcode::Lt)?,
            Opcode::Gt => self.binary(Opcode::Gt)?,
            Opcode::Le => self.binary(Opcode::Le)?,
            Opcode::Ge => self.binary(Opcode::Ge)?,
            Opcode::Neg => self.unary(Opcode::Neg)?,
            Opcode::Not => self.unary(Opcode::Not)?,
            Opcode::Bool => self.unary(Opcode::Bool)?,
            Opcode::Jmp => jump_if(true)?,
            Opcode::Jz => jump_if(self.stack.pop()? == 0.0)?,
            Opcode::Jnz => jump_if(self.stack.pop()? != 0.0)?,
            Opcode::AndThen => jump_if(self.settles(false)?)?,
            Opcode::OrElse => jump_if(self.settles(true)?)?,
            Opcode::RepeatStart => jump_if(!self.enter_loop(address + 1)?)?,
            Opcode::RepeatEnd => self.next_turn()?,
            Opcode::Call => self.call(instruction, host)?,
            Opcode::MoveUp => host.act(self.movement(Direction::Up), address),
            Opcode::MoveDown => host.act(self.movement(Direction::Down), address),
            Opcode::MoveLeft => host.act(self.movement(Direction::Left), address),
            Opcode::MoveRight => host.act(self.movement(Direction::Right), address),
            Opcode::Shoot => host.act(Action::Shoot, address),
            Opcode::Shield => host.act(Action::Shield, address),
            Opcode::Wait => {
                return Err(Flow::Stop(Stop::Wait((self.stack.pop()? as u32).clamp(1, MAX_WAIT))));
            }
            Opcode::Halt => return Err(Flow::Stop(Stop::Halt)),
            Opcode::Unknown => return Err(FaultKind::UnknownOpcode.into()),
        }
        Ok(())
    }

    #[inline(always)]
    fn load(&mut self, instruction: &Instruction, host: &impl Host) -> Result<(), FaultKind> {
        self.stack.push(match self.variables.get(instruction.index()) {
            Some(value) => value.unwrap_or(0.0),
            None => host.read(instruction.reserved().ok_or(FaultKind::BadVariable)?),
        })
    }

    #[inline(always)]
    fn store(&mut self, slot: usize) -> Result<(), FaultKind> {
        let value = self.stack.pop()?;
        *self.variables.get_mut(slot).ok_or(FaultKind::BadVariable)? = Some(value);
        Ok(())
    }

    #[inline(always)]
    fn unary(&mut self, opcode: Opcode) -> Result<(), FaultKind> {
        let top = self.stack.peek(0)?;
        *top = opcode.unary(*top).ok_or(FaultKind::UnknownOpcode)?;
        Ok(())
    }

    /// On an error both values stay on the stack, for the student to see.
    #[inline(always)]
    fn binary(&mut self, opcode: Opcode) -> Result<(), FaultKind> {
        let right = *self.stack.peek(0)?;
        let left = self.stack.peek(1)?;
        *left = opcode.binary(*left, right).ok_or(FaultKind::DivisionByZero)?;
        self.stack.depth -= 1;
        Ok(())
    }

    /// Whether the left side of `&&` or `||` has this truth, which is then the result.
    #[inline(always)]
    fn settles(&mut self, truth: bool) -> Result<bool, FaultKind> {
        let is_settled = (self.stack.pop()? != 0.0) == truth;
        if is_settled {
            self.stack.push(f64::from(truth))?;
        }
        Ok(is_settled)
    }

    /// Whether the loop has a turn to run.
    #[inline(always)]
    fn enter_loop(&mut self, body: usize) -> Result<bool, FaultKind> {
        let remaining = (self.stack.pop()? as u32).min(MAX_REPEAT);
        if remaining > 0 {
            if self.loops.len() == MAX_STACK {
                return Err(FaultKind::FullStack);
            }
            self.loops.push(Loop { remaining, body });
        }
        Ok(remaining > 0)
    }

    /// Jumps back to the loop's body, if it has another turn.
    #[inline(always)]
    fn next_turn(&mut self) -> Result<(), Flow> {
        let innermost = self.loops.last_mut().ok_or(FaultKind::EmptyStack)?;
        innermost.remaining -= 1;
        if innermost.remaining > 0 {
            return Err(Flow::Jump(innermost.body));
        }
        self.loops.pop();
        Ok(())
    }

    #[inline(always)]
    fn call(&mut self, instruction: &Instruction, host: &mut impl Host) -> Result<(), FaultKind> {
        let builtin = instruction.builtin().ok_or(FaultKind::UnknownOpcode)?;
        let arguments = self.stack.pop_many(builtin.arity())?;
        let result = builtin.calculate(arguments).unwrap_or_else(|| host.call(builtin, arguments));
        self.stack.push(result)
    }

    #[inline(always)]
    fn movement(&self, direction: Direction) -> Action {
        Action::Move(direction, self.speed_slot.and_then(|slot| self.variables[slot]))
    }
}
