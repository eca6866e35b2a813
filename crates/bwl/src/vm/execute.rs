//! What each instruction does.

use super::{Action, Fault, FaultKind, Host, Loop, State, Status};
use crate::isa::Opcode;
use crate::limits::{MAX_REPEAT, MAX_STACK, MAX_WAIT, RESTART_TICKS};
use crate::program::Instruction;
use crate::vocabulary::Direction;

/// Why the machine does not go on to another instruction in this tick.
enum Stop {
    Wait(u32),
    Halt,
    Fault(FaultKind),
}

impl From<FaultKind> for Stop {
    fn from(kind: FaultKind) -> Self {
        Self::Fault(kind)
    }
}

impl State {
    /// Runs from 1 to `allowance` instructions, and gives their number.
    pub(super) fn execute(
        &mut self,
        code: &[Instruction],
        host: &mut impl Host,
        allowance: u32,
    ) -> u32 {
        let mut address = self.counter;
        for count in 1..=allowance {
            let stop = match code.get(address).map(|now| self.perform(*now, address, host)) {
                Some(Ok(next)) if next < code.len() => {
                    address = next;
                    continue;
                }
                Some(Err(stop)) => stop,
                _ => Stop::Fault(FaultKind::BadJump),
            };
            self.stop(stop, address, code);
            return count;
        }
        self.counter = address;
        allowance
    }

    fn stop(&mut self, stop: Stop, address: usize, code: &[Instruction]) {
        (self.status, self.counter) = match stop {
            Stop::Wait(ticks) if address + 1 < code.len() => (Status::Waiting(ticks), address + 1),
            Stop::Wait(_) => return self.stop(FaultKind::BadJump.into(), address, code),
            Stop::Halt => (Status::Halted(RESTART_TICKS), 0),
            Stop::Fault(kind) => {
                let line = code.get(address).map_or(0, |instruction| instruction.line);
                (Status::Faulted(Fault { kind, address, line }), address)
            }
        };
    }

    /// Runs one instruction, and gives the address of the next.
    #[inline(always)]
    fn perform(
        &mut self,
        instruction: Instruction,
        address: usize,
        host: &mut impl Host,
    ) -> Result<usize, Stop> {
        let jump_if = |taken| Ok(if taken { instruction.index() } else { address + 1 });
        // Each arm names its opcode again, so that the shared arithmetic is inlined without a
        // second dispatch.
        match instruction.opcode {
            Opcode::Push => self.push(instruction.number())?,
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
            Opcode::Jmp => return jump_if(true),
            Opcode::Jz => return jump_if(self.pop()? == 0.0),
            Opcode::Jnz => return jump_if(self.pop()? != 0.0),
            Opcode::AndThen => return jump_if(self.settles(false)?),
            Opcode::OrElse => return jump_if(self.settles(true)?),
            Opcode::RepeatStart => return jump_if(!self.enter_loop(address + 1)?),
            Opcode::RepeatEnd => return Ok(self.next_turn()?.unwrap_or(address + 1)),
            Opcode::Call => self.call(instruction, host)?,
            Opcode::MoveUp => host.act(self.movement(Direction::Up), address),
            Opcode::MoveDown => host.act(self.movement(Direction::Down), address),
            Opcode::MoveLeft => host.act(self.movement(Direction::Left), address),
            Opcode::MoveRight => host.act(self.movement(Direction::Right), address),
            Opcode::Shoot => host.act(Action::Shoot, address),
            Opcode::Shield => host.act(Action::Shield, address),
            Opcode::Wait => return Err(Stop::Wait((self.pop()? as u32).clamp(1, MAX_WAIT))),
            Opcode::Halt => return Err(Stop::Halt),
            Opcode::Unknown => return Err(FaultKind::UnknownOpcode.into()),
        }
        Ok(address + 1)
    }

    #[inline(always)]
    fn push(&mut self, value: f64) -> Result<(), FaultKind> {
        if self.stack.len() == MAX_STACK {
            return Err(FaultKind::FullStack);
        }
        self.stack.push(value);
        Ok(())
    }

    #[inline(always)]
    fn pop(&mut self) -> Result<f64, FaultKind> {
        self.stack.pop().ok_or(FaultKind::EmptyStack)
    }

    #[inline(always)]
    fn load(&mut self, instruction: Instruction, host: &impl Host) -> Result<(), FaultKind> {
        self.push(match self.variables.get(instruction.index()) {
            Some(value) => value.unwrap_or(0.0),
            None => host.read(instruction.reserved().ok_or(FaultKind::BadVariable)?),
        })
    }

    #[inline(always)]
    fn store(&mut self, slot: usize) -> Result<(), FaultKind> {
        let value = self.pop()?;
        *self.variables.get_mut(slot).ok_or(FaultKind::BadVariable)? = Some(value);
        Ok(())
    }

    #[inline(always)]
    fn unary(&mut self, opcode: Opcode) -> Result<(), FaultKind> {
        let top = self.stack.last_mut().ok_or(FaultKind::EmptyStack)?;
        *top = opcode.unary(*top).ok_or(FaultKind::UnknownOpcode)?;
        Ok(())
    }

    /// On an error both values stay on the stack, for the student to see.
    #[inline(always)]
    fn binary(&mut self, opcode: Opcode) -> Result<(), FaultKind> {
        let [left, right] = self.stack.last_chunk_mut().ok_or(FaultKind::EmptyStack)?;
        *left = opcode.binary(*left, *right).ok_or(FaultKind::DivisionByZero)?;
        self.stack.pop();
        Ok(())
    }

    /// Whether the left side of `&&` or `||` has this truth, which is then the result.
    #[inline(always)]
    fn settles(&mut self, truth: bool) -> Result<bool, FaultKind> {
        let is_settled = (self.pop()? != 0.0) == truth;
        if is_settled {
            self.push(f64::from(truth))?;
        }
        Ok(is_settled)
    }

    /// Whether the loop has a turn to run.
    fn enter_loop(&mut self, body: usize) -> Result<bool, FaultKind> {
        let remaining = (self.pop()? as u32).min(MAX_REPEAT);
        if remaining > 0 {
            if self.loops.len() == MAX_STACK {
                return Err(FaultKind::FullStack);
            }
            self.loops.push(Loop { remaining, body });
        }
        Ok(remaining > 0)
    }

    /// The address of the loop's body, if it has another turn.
    #[inline(always)]
    fn next_turn(&mut self) -> Result<Option<usize>, FaultKind> {
        let innermost = self.loops.last_mut().ok_or(FaultKind::EmptyStack)?;
        innermost.remaining -= 1;
        if innermost.remaining > 0 {
            return Ok(Some(innermost.body));
        }
        self.loops.pop();
        Ok(None)
    }

    #[inline(always)]
    fn call(&mut self, instruction: Instruction, host: &mut impl Host) -> Result<(), FaultKind> {
        let builtin = instruction.builtin().ok_or(FaultKind::UnknownOpcode)?;
        let first = self.stack.len().checked_sub(builtin.arity()).ok_or(FaultKind::EmptyStack)?;
        let arguments = &self.stack[first..];
        let result = builtin.calculate(arguments).unwrap_or_else(|| host.call(builtin, arguments));
        self.stack.truncate(first);
        self.push(result)
    }

    #[inline(always)]
    fn movement(&self, direction: Direction) -> Action {
        Action::Move(direction, self.speed_slot.and_then(|slot| self.variables[slot]))
    }
}
