//! Gives each value a home, by linear scan over the steps at which it is needed.
//!
//! `d0` and `d1` go to values that no call outlives, and `d2` to `d7` to the rest. When they run
//! out, the least used value goes on the stack. A value that outlives a wait is kept in the
//! instance.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::ir::{Body, Code, End, Frame, Operand, Operation, Run, Step, Value};
use super::lower::TooLarge;

/// `d0` and `d1`, which calls do not keep.
const SCRATCH_REGISTERS: usize = 2;
const DATA_REGISTERS: usize = 8;

/// `kept` is the offset of the instance's wait slots.
pub(super) fn allocate(
    code: &mut Code,
    body: Body,
    kept: u32,
    save_limit: usize,
) -> Result<Frame, TooLarge> {
    code.busy.resize(code.steps.len() + 1, 0);
    if body.values.len() == 0 {
        return Ok(Frame::default());
    }
    let is_used = |&id: &usize| code.values[id].first <= code.values[id].last;
    let mut values: Vec<usize> = body.values.range().filter(is_used).collect();
    values.sort_by_key(|&id| code.values[id].first);
    let (calls, waits) = interruptions(code, body);

    let mut slots = Slots::default();
    let mut saved = Vec::new();
    for &id in &values {
        let value = &mut code.values[id];
        if outlives(value, &waits) {
            let offset = kept + slots.take(value);
            if value.may_live_in_instance {
                value.home = Operand::Instance(offset);
            } else {
                saved.push((id, offset));
            }
        }
    }
    code.wait_bytes = code.wait_bytes.max(slots.bytes);

    assign_registers(code, &values, &calls);
    let frame = complete_frame(code, &values);
    list_saves(code, body, &saved, save_limit)?;
    Ok(frame)
}

/// A call, and where code goes on after it.
struct Call {
    position: u32,
    /// The first step of another block that can run after this call or after any later one.
    onward: u32,
}

/// The calls of a body, and the positions of its waits.
fn interruptions(code: &Code, body: Body) -> (Vec<Call>, Vec<u32>) {
    let (mut calls, mut waits) = (Vec::new(), Vec::new());
    for block in code.order[body.blocks.range()].iter().map(|&block| code.block(block)) {
        let onward = match block.end {
            End::Wait { .. } => {
                waits.push(block.steps.end - 1);
                block.steps.end
            }
            _ => block
                .end
                .successors()
                .iter()
                .map(|&next| code.block(next).steps.start)
                .min()
                .unwrap_or(u32::MAX),
        };
        for (position, step) in (block.steps.start..).zip(&code.steps[block.steps.range()]) {
            if let Step::Call { .. } = step {
                calls.push(Call { position, onward: onward.max(position + 1) });
            }
        }
    }
    for index in (1..calls.len()).rev() {
        calls[index - 1].onward = calls[index - 1].onward.min(calls[index].onward);
    }
    (calls, waits)
}

/// Whether a value may be needed after a call. A call in a branch that jumps past the value's last
/// use does not count.
fn outlives_call(value: &Value, calls: &[Call]) -> bool {
    let next = calls.partition_point(|call| call.position <= value.first);
    value.follows_call || calls.get(next).is_some_and(|call| call.onward <= value.last)
}

/// Whether a value is needed both before and after one of the sorted `positions`.
fn outlives(value: &Value, positions: &[u32]) -> bool {
    let next = positions.partition_point(|&position| position <= value.first);
    positions.get(next).is_some_and(|&position| position < value.last)
}

fn assign_registers(code: &mut Code, values: &[usize], calls: &[Call]) {
    let mut holders: [Option<usize>; DATA_REGISTERS] = [None; DATA_REGISTERS];
    for &id in values {
        let value = code.values[id];
        let is_unused_parameter = value.first == value.last
            && matches!(code.steps[value.first as usize], Step::Receive(_));
        if value.home != Operand::None || is_unused_parameter {
            continue;
        }
        let lowest = if outlives_call(&value, calls) { SCRATCH_REGISTERS } else { 0 };
        let is_free = |&register: &usize| {
            register >= lowest
                && holders[register].is_none_or(|holder| code.values[holder].last <= value.first)
        };
        // Taking over the register of the value that it is copied from saves the copy.
        let inherited = match code.steps[value.first as usize] {
            Step::Apply(Operation::Move, Operand::Value(source), _)
                if let Operand::Data(register) = code.values[source as usize].home =>
            {
                Some(register)
            }
            _ => None,
        };
        let wishes = inherited.into_iter().chain(value.hint).map(usize::from);
        let weight_in =
            |&register: &usize| holders[register].map(|holder| code.values[holder].weight);
        let register = wishes.chain(0..DATA_REGISTERS).find(is_free).or_else(|| {
            let victim = (lowest..DATA_REGISTERS).min_by_key(weight_in);
            victim.filter(|register| weight_in(register) < Some(value.weight))
        });
        let Some(register) = register else {
            code.values[id].home = Operand::Stack(0);
            continue;
        };
        if let Some(holder) = holders[register].replace(id)
            && code.values[holder].last > value.first
        {
            code.values[holder].home = Operand::Stack(0);
        }
        code.values[id].home = Operand::Data(register as u8);
    }
}

/// Places the values that got no register, and notes which registers are in use.
fn complete_frame(code: &mut Code, values: &[usize]) -> Frame {
    let mut slots = Slots::default();
    let mut registers = 0;
    for &id in values {
        let value = &mut code.values[id];
        match value.home {
            Operand::Stack(_) => value.home = Operand::Stack(slots.take(value) as i32),
            Operand::Data(scratch @ (0 | 1)) => {
                let steps = &mut code.busy[value.first as usize..=value.last as usize];
                steps.iter_mut().for_each(|busy| *busy |= 1 << scratch);
            }
            Operand::Data(register) => registers = registers.max(register - 1),
            _ => {}
        }
    }
    Frame { registers, bytes: slots.bytes }
}

/// Tells each wait which values to copy to the instance and back. `saved` is sorted by first use.
fn list_saves(
    code: &mut Code,
    body: Body,
    saved: &[(usize, u32)],
    limit: usize,
) -> Result<(), TooLarge> {
    let mut upcoming = saved.iter().peekable();
    let mut live = Vec::new();
    for &block in &code.order[body.blocks.range()] {
        let block = &mut code.blocks[block as usize];
        let End::Wait { saves, .. } = &mut block.end else { continue };
        let position = block.steps.end - 1;
        live.extend(std::iter::from_fn(|| {
            upcoming.next_if(|(id, _)| code.values[*id].first < position)
        }));
        live.retain(|&(id, _): &(usize, u32)| code.values[id].last > position);
        let start = code.saves.len();
        code.saves.extend(live.iter().map(|&(id, offset)| (code.values[id].home, offset)));
        *saves = Run::since(start, &code.saves);
        if code.saves.len() > limit {
            return Err(TooLarge);
        }
    }
    Ok(())
}

/// Hands out long words to values in order of first use, reusing those that are done with.
#[derive(Default)]
struct Slots {
    bytes: u32,
    /// The last step of each slot's value, and the slot's offset.
    taken: BinaryHeap<Reverse<(u32, u32)>>,
}

impl Slots {
    fn take(&mut self, value: &Value) -> u32 {
        let offset = match self.taken.peek() {
            Some(&Reverse((last, offset))) if last < value.first => {
                self.taken.pop();
                offset
            }
            _ => {
                self.bytes += 4;
                self.bytes - 4
            }
        };
        self.taken.push(Reverse((value.last, offset)));
        offset
    }
}
