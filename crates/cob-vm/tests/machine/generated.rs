//! Seeded random code: the steps do what the plain instructions do, and nothing panics.

use fastrand::Rng;
use opsmith_cob::isa::{OPCODES, Op, Operand};
use opsmith_cob_vm::Profile;

use crate::*;

/// Instructions in any order, with forward jumps: far from the shapes that compilers make.
fn arithmetic(random: &mut Rng) -> Vec<(Op, u32)> {
    use Op::*;
    let ops = [
        PushConst,
        PushConst,
        PushConst,
        PushStatic,
        PushStatic,
        PushStatic,
        PopStatic,
        PopStatic,
        PopStack,
        StackAlloc,
        Add,
        Sub,
        Mul,
        Less,
        GreaterOrEqual,
        Equal,
        NotEqual,
        Not,
        BitNot,
        BitOr,
        And,
        JumpIfFalse,
        Jump,
    ];
    let length = random.u32(1..80);
    let instruction = |index: u32| match ops[random.usize(..ops.len())] {
        op @ (Jump | JumpIfFalse) => (op, random.u32(index + 1..=length.min(index + 6))),
        op => (op, random.u32(..3)),
    };
    (0..length).map(instruction).chain([(Return, 0)]).collect()
}

/// Runs them one by one by Recoil's rules, and gives statics, result and count.
fn interpret(code: &[(Op, u32)]) -> ([i32; 3], Option<i32>, u64) {
    let (mut stack, mut statics, mut next, mut count) = (Vec::new(), [0; 3], 0, 0);
    loop {
        let (op, operand) = (code[next].0, code[next].1 as usize);
        (next, count) = (next + 1, count + 1);
        let mut values = [0; 2];
        (0..usize::from(op.opcode().pops)).for_each(|it| values[it] = stack.pop().unwrap_or(0));
        match op {
            Op::PushConst => stack.push(operand as i32),
            Op::PushStatic => stack.push(statics[operand]),
            Op::StackAlloc => stack.push(0),
            Op::PopStatic => statics[operand] = values[0],
            Op::Jump | Op::JumpIfFalse if values[0] == 0 => next = operand,
            Op::Return => return (statics, Some(values[0]), count),
            _ => stack.extend(op.evaluate(values[1], values[0])),
        }
    }
}

fn encode(code: &[(Op, u32)]) -> Vec<u32> {
    let size = |(op, _): &(Op, u32)| 1 + op.opcode().operands.len() as u32;
    let words = code.iter().flat_map(|&(op, operand)| {
        let inline = op.opcode().operands.iter().map(move |kind| match kind {
            Operand::Address => code[..operand as usize].iter().map(size).sum(),
            _ => operand,
        });
        std::iter::once(op.word()).chain(inline)
    });
    words.collect()
}

#[test]
fn steps_do_what_the_instructions_do() {
    for seed in 0..5000 {
        let code = arithmetic(&mut Rng::with_seed(seed));
        let simulation = created(&raw(Target::Recoil, &[("Create", &encode(&code))]));
        let returned = simulation.answer("Create").unwrap().returned;
        assert_eq!(
            (statics(&simulation), returned, simulation.unit.instructions()),
            interpret(&code),
            "{code:?}"
        );
    }
}

fn any_code(random: &mut Rng) -> Vec<u32> {
    let mut words = Vec::new();
    for _ in 0..random.usize(..40) {
        let opcode = if random.u8(..5) < 3 {
            Op::PushConst.opcode()
        } else {
            &OPCODES[random.usize(..OPCODES.len())]
        };
        words.push(opcode.word);
        words.extend(opcode.operands.iter().map(|kind| match (kind, random.u8(..30)) {
            (Operand::Value, ..12) | (_, 0) => {
                [i32::MIN, -1, i32::MAX, 45][random.usize(..4)] as u32
            }
            (Operand::Address | Operand::Value, _) => random.u32(..100),
            (Operand::Piece | Operand::Sound, _) => 0,
            _ => random.u32(..2),
        }));
    }
    words
}

#[test]
fn any_code_runs_to_an_end_with_counts_that_agree() {
    for seed in 0..6000 {
        let random = &mut Rng::with_seed(seed);
        let functions = [any_code(random), any_code(random)];
        let target = ENGINES[seed as usize % 3];
        let program = raw(target, &[("Create", &functions[0]), ("Activate", &functions[1])]);
        let mut simulation = Simulation::new(&program, seed);
        simulation.unit.set_budget(500);
        simulation.unit.start_trace();
        simulation.unit.start_profile(Profile::new(&program));
        for (name, tick) in [("Create", 3), ("Activate", 9), ("Create", 20)] {
            simulation.call(name, &[1, 2]);
            simulation.run_until(tick);
            simulation.unit.piece(0);
        }
        simulation.unit.check_waits();
        simulation.unit.take_trace().iter().for_each(|it| _ = it.event.describe(&program));
        let functions = simulation.unit.take_profile().unwrap().functions(&program);
        let total: u64 = functions.iter().map(|it| it.instructions).sum();
        assert_eq!(total, simulation.unit.instructions(), "seed {seed}");
    }
}
