//! BWL from the outside: source in, and stages, files and behaviour out.

mod errors;
mod files;
mod limits;
mod machine;
mod optimizer;
mod properties;
mod stages;

use opsmith_base::SourceFile;
use opsmith_bwl::vm::{Action, Host, Machine};
use opsmith_bwl::vocabulary::{Builtin, Reserved};
use opsmith_bwl::{Analysis, Options, Program, analyze, asm, compile};

const REFERENCE: &str = include_str!("../fixtures/reference.bwl");

fn analysis(source: &str) -> Analysis {
    analyze(&SourceFile::new("test.bwl", source), Options::default())
}

fn build(source: &str, optimize: bool) -> Program {
    let outcome = compile(&SourceFile::new("test.bwl", source), Options { optimize });
    outcome.into_result().unwrap_or_else(|errors| panic!("{errors}\n{source}"))
}

fn assembled(listing: &str) -> Program {
    asm::assemble(&SourceFile::new("test.bwa", listing)).into_result().unwrap()
}

/// A game in which every reading is one number, and which writes down what it is told.
#[derive(Clone, Debug, Default, PartialEq)]
struct FalseHost {
    reading: f64,
    tick: u32,
    actions: Vec<(u32, Action)>,
    calls: Vec<(Builtin, Vec<f64>)>,
}

impl Host for FalseHost {
    fn read(&self, _variable: Reserved) -> f64 {
        self.reading
    }

    fn call(&mut self, builtin: Builtin, arguments: &[f64]) -> f64 {
        self.calls.push((builtin, arguments.to_vec()));
        self.reading
    }

    fn act(&mut self, action: Action, _address: usize) {
        self.actions.push((self.tick, action));
    }
}

fn run(program: Program, reading: f64, ticks: u32) -> (Machine, FalseHost) {
    let mut machine = Machine::new(program.into());
    let mut host = FalseHost { reading, ..FalseHost::default() };
    for tick in 0..ticks {
        host.tick = tick;
        machine.tick(&mut host);
    }
    (machine, host)
}
