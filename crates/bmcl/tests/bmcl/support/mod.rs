//! What the tests share.

pub mod qemu;
pub mod recording;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use opsmith_base::SourceFile;
use opsmith_bmcl::brain::Interpreter;
use opsmith_bmcl::check::check;
use opsmith_bmcl::compile::{Tables, compile, compile_with};
use opsmith_bmcl::interface::{self, EventId, Interface};
use opsmith_bmcl::machine::Machine;
use opsmith_bmcl::program::Program;
use opsmith_bmcl::vm::Script;

pub const EXAMPLES: [&str; 5] = ["guard", "guard-flag", "patrol", "boss", "puzzle"];
pub const BOTH_TABLES: [Tables; 2] = [Tables::Constant, Tables::InInstance];

pub fn test_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/bmcl").join(name)
}

pub fn example_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/bmcl").join(name)
}

pub fn example(name: &str) -> Arc<Program> {
    program(&std::fs::read_to_string(example_path(&format!("{name}.bmcl"))).unwrap())
}

#[track_caller]
pub fn program(text: &str) -> Arc<Program> {
    let checked = check(&SourceFile::new("test.bmcl", text), &Interface::builtin());
    Arc::new(checked.into_result().unwrap_or_else(|errors| panic!("{errors}")))
}

pub fn assembly(program: &Program) -> String {
    String::from_utf8(compile(program).assembly).unwrap()
}

pub fn interpreter(program: &Arc<Program>) -> Interpreter {
    Interpreter::new(Script::new(Arc::clone(program)))
}

pub fn machine(program: &Arc<Program>, tables: Tables) -> Machine {
    Machine::new(Arc::clone(program), &compile_with(program, tables)).unwrap()
}

pub fn event(program: &Program, name: &str) -> EventId {
    interface::find(&program.interface.events, name).unwrap_or_else(|| panic!("no event {name}"))
}
