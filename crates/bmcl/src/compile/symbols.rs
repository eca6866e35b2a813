//! The names that the assembly and the C header give to things.

use opsmith_base::printer::Printer;

use super::ir::Helper;
use super::layout::{Layout, field_offset};
use crate::interface::{Interface, event_offset};
use crate::program::{Object, Program};

/// Goes before the name of a game's routine.
pub const ROUTINE_PREFIX: &str = "game_";
pub(super) const FIELD_PREFIX: &str = "bmcl_field_";

/// Writes a name and the `__` that parts it from the next. An underscore that could be mistaken
/// for part of that mark gets a 0 after it, so that different names never give one symbol.
pub(super) fn put_qualifier(out: &mut Printer, name: &str) {
    let mut rest = name;
    while let Some(underscore) = rest.bytes().position(|byte| byte == b'_') {
        let (done, after) = rest.split_at(underscore + 1);
        out.put(done).put(if matches!(after.bytes().next(), None | Some(b'_' | b'0')) {
            "0"
        } else {
            ""
        });
        rest = after;
    }
    out.put(rest).put("__");
}

pub(super) fn put_variable(out: &mut Printer, program: &Program, object: &Object, variable: u32) {
    put_qualifier(out.put("bmcl_var_"), program.name(object.name));
    out.put(program.name(object.variables[variable as usize]));
}

/// A symbol that stands for a number: a function that writes its name, and the number.
pub(super) type Definition<'a> = (&'a dyn Fn(&mut Printer), u32);

/// The offsets of the events and fields.
pub(super) fn of_interface(interface: &Interface, mut define: impl FnMut(Definition)) {
    for (index, event) in (0..).zip(&interface.events) {
        define((&|out| _ = out.put("bmcl_event_").put(&event.name), event_offset(index)));
    }
    define((&|out| _ = out.put("bmcl_table_size"), event_offset(interface.events.len() as u32)));
    for (index, field) in (0..).zip(&interface.fields) {
        define((&|out| _ = out.put(FIELD_PREFIX).put(&field.name), field_offset(index)));
    }
}

/// The size of an object's instances and the offsets of its variables.
pub(super) fn of_object(
    program: &Program,
    object: &Object,
    layout: &Layout,
    mut define: impl FnMut(Definition),
) {
    define((&|out| _ = out.put("bmcl_size_").put(program.name(object.name)), layout.size));
    for variable in 0..object.variables.len() as u32 {
        define((
            &|out| put_variable(out, program, object, variable),
            layout.variable_offset(variable),
        ));
    }
}

impl Helper {
    pub(super) fn symbol(self) -> &'static str {
        match self {
            Self::Divide => "bmcl_divide",
            Self::Remainder => "bmcl_remainder",
            Self::Run => "bmcl_run",
            Self::Note => "bmcl_note",
            Self::Enter => "bmcl_enter",
            Self::EnterExclusive => "bmcl_enter_exclusive",
            Self::Start => "bmcl_start",
            Self::Stop => "bmcl_stop",
            Self::Wait => "bmcl_wait",
        }
    }
}

/// Writes a user's text into a comment. Only plain characters pass, and not many, so that no text
/// can end the comment or overrun an assembler's line.
pub(super) fn put_comment(out: &mut Printer, text: &[u8]) {
    const MOST_BYTES: usize = 100;
    let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && *byte != b'\\';
    let shown = &text[..text.len().min(MOST_BYTES)];
    if shown.iter().fold(true, |plain, byte| plain & is_plain(byte)) {
        out.put(shown);
    } else {
        for byte in shown {
            out.put([if is_plain(byte) {
                *byte
            } else if *byte == b'\t' {
                b' '
            } else {
                b'?'
            }]);
        }
    }
    if shown.len() < text.len() {
        out.put("...");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn different_pairs_of_names_give_different_symbols() {
        let names = ["a", "a_", "_a", "a__", "a_0", "a__a", "_", "__", "a_a", "a_00"];
        let mut symbols = std::collections::HashSet::new();
        for (object, member) in names.iter().flat_map(|object| names.map(|member| (object, member)))
        {
            let mut out = Printer::new("", 0);
            put_qualifier(&mut out, object);
            out.put(member);
            assert!(symbols.insert(out.finish()), "{object} and {member}");
        }
    }
}
