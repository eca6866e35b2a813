//! Where things are in an instance.

use crate::interface::{Interface, MAX_PARAMETERS};
use crate::program::{ContextId, Object, Role};

/// The bytes of the state of `runtime.s` that come before its table.
const RUNTIME_BYTES: u32 = 28;
/// The bytes of a context's record in `runtime.s`.
const RECORD_BYTES: u32 = 32;
/// The offset of `running` in that record.
const RUNNING_OFFSET: u32 = 16;

/// The offset of a field of the interface in every instance. The table's pointer comes first.
pub fn field_offset(field: u32) -> u32 {
    4 + 4 * field
}

/// The offset of the first byte after the fields.
pub(super) fn end_of_fields(interface: &Interface) -> u32 {
    field_offset(interface.fields.len() as u32)
}

/// Where an object's event tables are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tables {
    /// In the data section, one for each state.
    Constant,
    /// One in each instance, rebuilt as contexts come and go. For objects with too many states.
    InInstance,
}

/// The instances of one object.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// Where the object's tables are.
    pub tables: Tables,
    /// The size of an instance, in bytes.
    pub size: u32,
    variables: u32,
    /// Arguments of functions beyond those that go in registers.
    arguments: u32,
    records: u32,
    /// What a wait keeps. It comes last because its size is known last.
    pub(super) kept: u32,
}

impl Layout {
    pub(super) fn new(interface: &Interface, object: &Object, tables: Tables) -> Self {
        let (runtime_bytes, record_bytes) = match tables {
            Tables::Constant => (0, 0),
            Tables::InInstance => (RUNTIME_BYTES + 4 * interface.events.len() as u32, RECORD_BYTES),
        };
        let extra_arguments = object.routines.iter().map(|routine| match routine.role {
            Role::Function { parameters, .. } => parameters.saturating_sub(MAX_PARAMETERS as u32),
            Role::Handler { .. } => 0,
        });
        let variables = end_of_fields(interface) + runtime_bytes;
        let arguments = variables + 4 * object.variables.len() as u32;
        let records = arguments + 4 * extra_arguments.max().unwrap_or(0);
        let kept = records + record_bytes * object.contexts.len() as u32;
        Self { tables, size: kept, variables, arguments, records, kept }
    }

    /// The offset of one of the object's variables.
    pub fn variable_offset(&self, variable: u32) -> u32 {
        self.variables + 4 * variable
    }

    /// The variable at an offset.
    pub(super) fn variable_at(&self, offset: u32) -> Option<u32> {
        (self.variables..self.arguments).contains(&offset).then(|| (offset - self.variables) / 4)
    }

    pub(super) fn argument_offset(&self, argument: usize) -> u32 {
        self.arguments + 4 * (argument - MAX_PARAMETERS) as u32
    }

    pub(super) fn record_offset(&self, context: ContextId) -> u32 {
        self.records + RECORD_BYTES * context
    }

    pub(super) fn running_offset(&self, context: ContextId) -> u32 {
        self.record_offset(context) + RUNNING_OFFSET
    }
}
