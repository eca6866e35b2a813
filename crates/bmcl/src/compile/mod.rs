//! The compiler: from a checked program to one file of 68030 assembly.
//!
//! Each object goes through these steps:
//!
//! 1. `plan` decides which functions are called and which are copied into their callers.
//! 2. `lower` turns the handlers into blocks, and `allocate` gives their values registers.
//! 3. `explore` finds the states that the object can reach.
//! 4. `variants` makes a table for each state, and finds where each handler stores the next one.
//! 5. `emit` chooses and orders instructions, and `writer` writes them.
//!
//! Steps 2 to 4 have allowances that grow linearly with the object. An object that overdraws one
//! is compiled again with [`Tables::InInstance`], which needs no knowledge of its states.

mod allocate;
mod emit;
mod explore;
mod file;
pub mod graph;
mod header;
mod ir;
mod layout;
mod listing;
mod lower;
mod plan;
mod symbols;
mod variants;
mod writer;

use opsmith_base::printer::Printer;

use crate::program::{Callee, ContextId, Object, Program, Role, RoutineId};
use emit::Pieces;
use explore::Explorer;
use file::Needs;
pub use header::c_header;
use ir::{Code, Label};
pub use layout::{Layout, Tables, field_offset};
use listing::Listing;
use lower::{TooLarge, lower};
use plan::Plan;
pub use symbols::ROUTINE_PREFIX;
use variants::Variants;
use writer::Writer;

/// Steps allowed to any object's handlers, and more for each statement and operand of the object.
const BASE_STEPS: usize = 4096;
const STEPS_PER_NODE: usize = 16;

/// A compiled program.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// The assembly file, in Motorola syntax.
    pub assembly: Vec<u8>,
    /// The instances of each object.
    pub layouts: Vec<Layout>,
    /// By routine of the game: whether the code calls it.
    pub called: Vec<bool>,
}

/// Compiles a program, with constant tables for every object whose states are few enough.
pub fn compile(program: &Program) -> Compiled {
    compile_with(program, Tables::Constant)
}

/// Compiles a program, with the `preferred` kind of tables wherever it is possible.
pub fn compile_with(program: &Program, preferred: Tables) -> Compiled {
    /// Output is about this many times as long as its source.
    const GROWTH: usize = 8;
    let mut out = Printer::new("", 2048 + GROWTH * program.source.text().len());
    let mut needs = Needs {
        services: vec![false; program.interface.services.len()],
        division: false,
        labels: 0,
    };
    let mut workshop = Workshop::default();
    file::start(&mut out, program);
    let before_objects = out.text().len();
    let compile_object = |object| {
        let (unit, states) = workshop.list(program, object, preferred);
        Writer::new(&mut out, &mut needs, &unit, &workshop.code, &workshop.listing, &states)
            .object();
        unit.layout
    };
    let layouts: Vec<_> = program.objects.iter().map(compile_object).collect();
    file::finish(&mut out, program, &layouts, &needs);
    let mut assembly = out.finish();
    assembly.splice(before_objects..before_objects, file::imports(program, &needs));
    Compiled { assembly, layouts, called: needs.services }
}

/// An object, and what is decided about it before any of its code is made.
struct Unit<'a> {
    program: &'a Program,
    object: &'a Object,
    layout: Layout,
    plan: Plan,
}

impl<'a> Unit<'a> {
    fn new(program: &'a Program, object: &'a Object, tables: Tables) -> Option<Self> {
        let layout = Layout::new(&program.interface, object, tables);
        Some(Self { program, object, layout, plan: Plan::new(object, tables)? })
    }

    /// With the table in the instance, the labels of contexts follow those of routines.
    fn context_label(&self, context: ContextId) -> Label {
        self.object.routines.len() as Label + context
    }
}

/// The buffers that serve one object after another.
#[derive(Default)]
struct Workshop {
    code: Code,
    explorer: Explorer,
    pieces: Pieces,
    listing: Listing,
}

impl Workshop {
    /// Lowers an object's handlers and finds its constant tables.
    fn find_tables<'a>(
        &mut self,
        program: &'a Program,
        object: &'a Object,
    ) -> Result<(Unit<'a>, Variants), TooLarge> {
        let unit = Unit::new(program, object, Tables::Constant).ok_or(TooLarge)?;
        let size: usize = object.routines.iter().map(|routine| routine.size as usize + 1).sum();
        self.code.reset(object.routines.len());
        let step_limit = BASE_STEPS + STEPS_PER_NODE * size;
        let mut may_share_code = Vec::new();
        for (id, routine) in (0..).zip(&object.routines) {
            let is_copied =
                |&callee: &RoutineId| unit.plan.summary_of(Callee::Function(callee)).is_none();
            match routine.role {
                Role::Function { .. } => {}
                Role::Handler { .. } if routine.calls.iter().any(is_copied) => {
                    may_share_code.push(id)
                }
                Role::Handler { .. } => lower(&unit, &mut self.code, &[id], step_limit)?,
            }
        }
        lower(&unit, &mut self.code, &may_share_code, step_limit)?;
        self.explorer.explore(&unit, &self.code)?;
        let variants = variants::build(&self.code, &self.explorer.states)?;
        Ok((unit, variants))
    }

    /// Fills `listing`. Gives the object's unit, and the state of each constant table in words.
    fn list<'a>(
        &mut self,
        program: &'a Program,
        object: &'a Object,
        preferred: Tables,
    ) -> (Unit<'a>, Vec<String>) {
        self.pieces.reset();
        let found = (preferred == Tables::Constant)
            .then(|| self.find_tables(program, object).ok())
            .flatten();
        let (mut unit, states) = if let Some((unit, found)) = found {
            emit::constant(&unit, &mut self.code, &found, &mut self.pieces, &mut self.listing);
            let situations = &self.explorer.states.situations;
            let describe = |table: &variants::Table| {
                situations[table.state as usize].describe(program, object)
            };
            (unit, found.tables.iter().map(describe).collect())
        } else {
            let unit =
                Unit::new(program, object, Tables::InInstance).expect("this suits any object");
            self.code.reset(object.routines.len());
            emit::in_instance(&unit, &mut self.code, &mut self.pieces, &mut self.listing);
            (unit, Vec::new())
        };
        self.listing.shorten_branches();
        unit.layout.size += self.code.wait_bytes;
        (unit, states)
    }
}
