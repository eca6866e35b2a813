//! The machine, driven through its public interface with small scripts.

mod execution;
mod faults;
mod game;
mod generated;
mod motion;
mod recording;
mod skeleton;

use std::sync::Arc;

use opsmith_base::SourceFile;
use opsmith_cob::compile::compile_mapped;
use opsmith_cob::format::Script;
use opsmith_cob::preprocess::NoIncludes;
use opsmith_cob::{Cob, Lexed, Options, Target};
use opsmith_cob_vm::{Program, Simulation};

const ENGINES: [Target; 3] = [Target::Ta, Target::Tak, Target::Recoil];

/// Compiles a script that has the piece `arm` and the statics `a`, `b` and `log`.
fn program(target: Target, text: &str) -> Arc<Program> {
    let text = format!("piece arm; static-var a, b, log;\n{text}");
    let mut options = Options::default();
    options.stated.target = Some(target);
    let source = Lexed::new(SourceFile::new("unit.bos", text));
    let (compiled, map) = compile_mapped(&source, &options, &NoIncludes);
    let file = compiled.outcome.into_result().unwrap_or_else(|errors| panic!("{errors}"));
    Program::new(Cob::read(&file).unwrap(), target, Some(map))
}

/// A file of raw words, with one piece, one sound and three statics.
fn raw(target: Target, functions: &[(&str, &[u32])]) -> Arc<Program> {
    let names = || vec![b"arm".into()];
    let mut cob =
        Cob { version: 6, statics: 3, pieces: names(), sounds: names(), ..Cob::default() };
    for (name, words) in functions {
        cob.scripts.push(Script { name: name.as_bytes().into(), entry: cob.code.len() as u32 });
        cob.code.extend(*words);
    }
    Program::new(cob, target, None)
}

/// A unit with cleared statics, just after `Create`.
fn created(program: &Arc<Program>) -> Simulation {
    let mut simulation = Simulation::new(program, 1);
    (0..3).for_each(|index| simulation.unit.set_static(index, 0));
    simulation.call("Create", &[]);
    simulation
}

/// A unit at the end of a tick.
fn run(target: Target, text: &str, ticks: u32) -> Simulation {
    let mut simulation = created(&program(target, text));
    simulation.run_until(ticks);
    simulation
}

fn statics(simulation: &Simulation) -> [i32; 3] {
    simulation.unit.statics().collect::<Vec<_>>().try_into().unwrap()
}

/// The statics after two seconds, on TA, Kingdoms and Recoil.
fn outcomes(text: &str) -> [[i32; 3]; 3] {
    ENGINES.map(|target| statics(&run(target, text, 60)))
}

/// The tick in which `a` is first set, on each engine.
fn tick_of_a(text: &str) -> [Option<u32>; 3] {
    ENGINES.map(|target| {
        let mut simulation = run(target, text, 0);
        (0..200).find(|&tick| {
            simulation.run_until(tick);
            statics(&simulation)[0] != 0
        })
    })
}

fn codes(simulation: &Simulation) -> Vec<&'static str> {
    simulation.unit.faults().iter().map(|fault| fault.kind.code()).collect()
}

/// The same result for TA and Kingdoms, and another for Recoil.
fn split<T: Clone>(cavedog: T, recoil: T) -> [T; 3] {
    [cavedog.clone(), cavedog, recoil]
}

/// Words of code: an operation stands for its opcode, and its operands follow it.
#[macro_export]
macro_rules! words {
    ($($op:ident $($operand:literal)*),* $(,)?) => {
        &[$(opsmith_cob::isa::Op::$op.word() $(, $operand as i32 as u32)*),*]
    };
}
