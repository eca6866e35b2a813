//! Writes the parts of the assembly file that belong to no one object.

use opsmith_base::printer::Printer;

use super::layout::{Layout, Tables, end_of_fields};
use super::symbols::{self, Definition, ROUTINE_PREFIX, put_qualifier};
use crate::program::Program;

/// What the objects written so far need from the rest of the file.
pub(super) struct Needs {
    /// By routine of the game: whether it is called.
    pub services: Vec<bool>,
    pub division: bool,
    /// How many numbered labels there are.
    pub labels: u32,
}

pub(super) fn start(out: &mut Printer, program: &Program) {
    out.line("; 68030 code compiled from BMCL by opsmith. Edit the script, not this file.");
    out.line(";");
    out.line(
        "; To raise an event, put the instance in a6, read the event's entry in the table that",
    );
    out.line("; (a6) points to, and call it unless it is 0. Handlers and the game's routines may");
    out.line("; change d0, d1, a0 and a1, and take their arguments there, in that order.");
    out.line("; The zeros at the start of a table may also be the end of the table before it.");
    out.end_line();
    symbols::of_interface(&program.interface, |definition| export(out, definition));
}

/// Defines a symbol and makes it known to the game.
pub(super) fn export(out: &mut Printer, (name, value): Definition) {
    name(out);
    name(out.put("\tequ\t").integer(value).put("\n\txdef\t"));
    out.end_line();
}

/// The declarations of the game's routines that are called.
pub(super) fn imports(program: &Program, needs: &Needs) -> Vec<u8> {
    let mut out = Printer::new("", 0);
    out.put("\n; The game's routines.\n");
    let services = program.interface.services.iter().zip(&needs.services);
    for (service, _) in services.filter(|(_, is_called)| **is_called) {
        out.put("\txref\t").put(ROUTINE_PREFIX).put(&service.name).end_line();
    }
    out.finish()
}

pub(super) fn finish(out: &mut Printer, program: &Program, layouts: &[Layout], needs: &Needs) {
    if needs.division {
        out.put("\n\ttext\n").put(include_str!("divide.s"));
    }
    if layouts.iter().any(|layout| layout.tables == Tables::InInstance) {
        out.put("\n\ttext\nbmcl_rt\tequ\t").integer(end_of_fields(&program.interface)).end_line();
        out.put(include_str!("runtime.s"));
    }

    let names = || program.objects.iter().map(|object| program.name(object.name));
    out.put(
        "\n\tdata\n\n; The name of each object, and the table that a new instance starts with.\n",
    );
    out.put("\txdef\tbmcl_toplevel\nbmcl_toplevel:\n");
    for name in names() {
        put_qualifier(out.put("\tdc.l\tname_").put(name).put(",table_"), name);
        out.put("0\n");
    }
    out.put("\tdc.l\t0,0\n\n; The size of each object's instances, in the same order.\n");
    out.put("\txdef\tbmcl_sizes\nbmcl_sizes:\n");
    names().for_each(|name| _ = out.put("\tdc.l\tbmcl_size_").put(name).end_line());
    out.end_line();
    names()
        .for_each(|name| _ = out.put("name_").put(name).put(":\n\tdc.b\t'").put(name).put("',0\n"));
    out.put("\teven\n\n\tend\n");
}
