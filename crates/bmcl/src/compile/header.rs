//! Writes the C header for the game's side.

use std::fmt::Write;

use opsmith_base::printer::Printer;

use super::Compiled;
use super::symbols::{self, Definition, ROUTINE_PREFIX};
use crate::interface::{Member, Service, ServiceKind};
use crate::program::Program;

const ARGUMENT_REGISTERS: [&str; 4] = ["d0", "d1", "a0", "a1"];

/// The header that goes with a compiled program: the same symbols as the assembly has, a function
/// that raises an event, and bridges from the scripts' calls to C functions.
pub fn c_header(program: &Program, compiled: &Compiled) -> Vec<u8> {
    let mut out = Printer::new("", 4096);
    out.put(include_str!("header.h"));
    out.put("\n/* Offsets of the entries in a table, and of the fields in an instance. */\n");
    symbols::of_interface(&program.interface, |definition| define(&mut out, definition));
    for (index, (object, layout)) in program.objects.iter().zip(&compiled.layouts).enumerate() {
        let name = program.name(object.name);
        out.put("\n/* ")
            .put(name)
            .put(": its index in bmcl_toplevel, its size, and its variables. */\n");
        define(&mut out, (&|out| _ = out.put("bmcl_index_").put(name), index as u32));
        symbols::of_object(program, object, layout, |definition| define(&mut out, definition));
    }

    let services = program.interface.services.iter().zip(&compiled.called);
    let called: Vec<_> =
        services.filter_map(|(service, &is_called)| is_called.then_some(service)).collect();
    out.put("\n#ifdef __GNUC__\n/* The functions that the game provides. */\n");
    called.iter().for_each(|service| prototype(&mut out, service));
    out.put(
        "\n/* Define BMCL_BRIDGES in one file, to lead the scripts' calls to those functions. */\n",
    );
    out.put("#ifdef BMCL_BRIDGES\n");
    called.iter().for_each(|service| bridge(&mut out, service));
    out.put("#endif\n#endif\n\n#endif\n");
    out.finish()
}

fn define(out: &mut Printer, (name, value): Definition) {
    name(out.put("#define "));
    out.put(" ").integer(value).end_line();
}

fn prototype(out: &mut Printer, Member { name, detail, .. }: &Member<Service>) {
    let result = if detail.kind == ServiceKind::Query { "long" } else { "void" };
    _ = write!(out, "{result} bmcl_game_{name}(struct bmcl_instance *self");
    // A name from the interface could be a keyword of C.
    detail.parameters.iter().for_each(|(name, _)| _ = write!(out, ", long /* {name} */"));
    _ = writeln!(out, ") BMCL_SYMBOL(bmcl_game_{name});");
}

fn bridge(out: &mut Printer, Member { name, detail, .. }: &Member<Service>) {
    let pushed = ARGUMENT_REGISTERS[..detail.parameters.len()].iter().rev().chain(&["a6"]);
    let pushes: String = pushed.map(|register| format!("BMCL_PUSH({register}) ")).collect();
    let bytes = 4 * (detail.parameters.len() + 1);
    _ = writeln!(out, "BMCL_BRIDGE({ROUTINE_PREFIX}{name}, {pushes}, bmcl_game_{name}, {bytes});");
}
