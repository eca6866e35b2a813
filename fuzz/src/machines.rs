//! The machines, under small budgets.

use std::sync::Arc;

use opsmith::base::SourceFile;
use opsmith::bmcl::brain::{Brain, Interpreter};
use opsmith::bmcl::program::Program;
use opsmith::bmcl::room::{Room, Setup};
use opsmith::bmcl::vm::Script;
use opsmith::bytewars::replay::Replay;
use opsmith::bytewars::{LEVELS, Match};
use opsmith::cob::{Cob, Target};
use opsmith::languages::bmcl::Bmcl;
use opsmith::languages::bwl::Bwl;
use opsmith::torque_vm::{Limits, Machine, Options, Transcript};
use opsmith::{bmcl, cob_vm};

use crate::scripts::{show, with_job};

const TICKS: u32 = 40;

/// A compiled unit lives a short life on each engine.
pub fn cob(input: &[u8]) {
    for target in [Target::Ta, Target::Tak, Target::Recoil] {
        let Ok(file) = Cob::read(input) else { return };
        let program = cob_vm::Program::new(file, target, None);
        let (plan, last_tick) = cob_vm::Plan::life(&program, Some(TICKS));
        let mut simulation = cob_vm::Simulation::with_plan(&program, 0, Arc::new(plan));
        simulation.unit.set_budget(500);
        simulation.run_until(last_tick);
        simulation.unit.check_waits();
        show(&Vec::from_iter(simulation.unit.faults().iter().map(|it| it.diagnostic(&program))));
    }
}

/// A compiled file or a source runs, and its scheduled events too.
pub fn torque(input: &[u8]) {
    let limits = Limits { steps: 20_000, depth: 200, memory: 4 << 20 };
    let mut machine = Machine::new(Options { limits, ..Options::default() });
    let mut host = Transcript::default();
    let _ = match input.contains(&0) {
        true => machine.run_compiled(&mut host, "script.cs.dso", input),
        false => machine.run_source(&mut host, &SourceFile::new("script.cs", input)),
    };
    let _ = machine.advance(&mut host, 1000);
}

/// The interpreter and the compiled code end in the same state.
pub fn bmcl(input: &[u8]) {
    with_job("imp.bmcl", input, |_, job, _| {
        let Some(program) = Bmcl.program(job).value.map(Arc::new) else { return };
        let interpreter = Interpreter::new(Script::new(Arc::clone(&program)));
        let Some(interpreted) = play(&program, interpreter) else { return };
        let compiled = bmcl::compile::compile(&program);
        let machine = bmcl::machine::Machine::new(Arc::clone(&program), &compiled);
        let emulated = play(&program, machine.expect("compiled code assembles"));
        assert!(emulated.is_none_or(|emulated| emulated == interpreted), "the two runs differ");
    });
}

/// Each instance's variables at the end; `None` if a handler ran away.
fn play(program: &Arc<Program>, brain: impl Brain) -> Option<Vec<Vec<i32>>> {
    let mut room = Room::new(Arc::clone(program), brain, Setup::default());
    room.start().ok()?;
    (0..TICKS).try_for_each(|_| room.tick()).ok()?;
    Some((0..room.world.things.len()).map(|instance| room.brain.variables(instance)).collect())
}

/// A program flies a ship.
pub fn bwl(name: &str, input: &[u8]) {
    with_job(name, input, |_, job, form| {
        let program = Bwl.program(job, form).value;
        program.into_iter().for_each(|program| fly(Match::solo(program.into(), &LEVELS[0], 1)));
    });
}

/// A replay that opens can be saved and played.
pub fn replay(input: &[u8]) {
    let Some(replay) = Replay::read(&SourceFile::new("match.bwr", input)).value else { return };
    let saved = replay.write();
    let again = Replay::read(&SourceFile::new("match.bwr", saved.clone())).value;
    assert!(again.map(|it| it.write()) == Some(saved), "a saved replay opens as another");
    fly(replay.start());
}

fn fly(mut game: Match) {
    (0..TICKS).for_each(|_| game.tick());
}
