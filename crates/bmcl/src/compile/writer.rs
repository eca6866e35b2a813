//! Writes one object's listing as text.

use opsmith_base::Span;
use opsmith_base::printer::Printer;

use super::Unit;
use super::file::{Needs, export};
use super::ir::{Code, End, Helper, Label, Operand, Target};
use super::layout::{Tables, end_of_fields, field_offset};
use super::listing::{Item, Listing, Name, Reach, Row};
use super::symbols::{self, FIELD_PREFIX, ROUTINE_PREFIX, put_comment, put_qualifier};
use crate::interface::event_offset;
use crate::isa::Mnemonic;
use crate::program::{Role, RoutineId};

pub(super) struct Writer<'a> {
    out: &'a mut Printer,
    needs: &'a mut Needs,
    unit: &'a Unit<'a>,
    code: &'a Code,
    listing: &'a Listing,
    /// For each constant table, its state in words.
    states: &'a [String],
    /// The object's name and the mark after it.
    qualifier: Vec<u8>,
    /// For each label that is told from others by a number, that number.
    numbers: Vec<u32>,
    /// The source line that was shown last, and its bytes.
    line: u32,
    shown: Span,
}

impl<'a> Writer<'a> {
    pub fn new(
        out: &'a mut Printer,
        needs: &'a mut Needs,
        unit: &'a Unit,
        code: &'a Code,
        listing: &'a Listing,
        states: &'a [String],
    ) -> Self {
        let mut qualifier = Printer::new("", 32);
        put_qualifier(&mut qualifier, unit.program.name(unit.object.name));
        let mut numbers = vec![0; listing.names.len()];
        let mut resumes = 0;
        for item in &listing.items {
            let Item::Label(label) = *item else { continue };
            let count = match listing.names[label as usize] {
                Name::Numbered => &mut needs.labels,
                Name::Resume(_) => &mut resumes,
                _ => continue,
            };
            *count += 1;
            numbers[label as usize] = *count;
        }
        let qualifier = qualifier.finish();
        Self {
            out,
            needs,
            unit,
            code,
            listing,
            states,
            qualifier,
            numbers,
            line: 0,
            shown: Span::default(),
        }
    }

    pub fn object(mut self) {
        let Unit { program, object, layout, .. } = self.unit;
        self.out.put("\n; ======== ").put(&program.interface.types[object.object_type as usize]);
        self.out.put(" ").put(program.name(object.name)).put("\n\n");
        symbols::of_object(program, object, layout, |definition| export(self.out, definition));
        self.out.put("\n\ttext\n");
        self.listing.items.iter().for_each(|item| self.item(*item));
        self.out.put("\n\tdata\n");
        for (index, row) in self.listing.rows.iter().enumerate() {
            self.row(row, self.listing.rows.get(index + 1));
        }
        if layout.tables == Tables::InInstance {
            self.descriptor();
        }
    }

    fn item(&mut self, item: Item) {
        match item {
            Item::Label(label) => self.definition(label),
            Item::Source(offset) => self.source(offset),
            Item::Instruction(mnemonic, source, destination) => {
                self.instruction(mnemonic, source, destination)
            }
            Item::Branch(branch, label, reach) => {
                self.out.put("\t").put(branch.text()).put(match reach {
                    Reach::Short => ".s\t",
                    Reach::Word => ".w\t",
                    Reach::Long => ".l\t",
                });
                self.label(label).end_line();
            }
        }
    }

    fn source(&mut self, offset: u32) {
        if !self.shown.range().contains(&(offset as usize)) {
            let source = &self.unit.program.source;
            let line = self.line_of(offset);
            (self.line, self.shown) = (line, source.line_span(line));
            let text = source.text()[self.shown.range()].trim_ascii();
            put_comment(self.out.put("; ").integer(line).put(": "), text);
            self.out.end_line();
        }
    }

    /// Code mostly goes on to the next line, which is quicker to try than to search for.
    fn line_of(&self, offset: u32) -> u32 {
        let source = &self.unit.program.source;
        let next = self.line + 1;
        let is_next = next <= source.line_count()
            && source.line_span(next).range().contains(&(offset as usize));
        if is_next { next } else { source.line(offset) }
    }

    fn definition(&mut self, label: Label) {
        let heading = match self.listing.names[label as usize] {
            Name::Unused => return,
            Name::Numbered => {
                self.label(label).put(":\n");
                return;
            }
            Name::Routine(routine) | Name::Handler(routine, _) => {
                Some(self.unit.object.routines[routine as usize].name.start)
            }
            Name::Resume(block) if let End::Wait { wait, .. } = self.code.block(block).end => {
                Some(wait.offset)
            }
            _ => None,
        };
        self.out.end_line();
        if let Some(offset) = heading {
            self.shown = Span::default();
            self.source(offset);
        }
        self.label(label).put(":\n");
    }

    fn instruction(&mut self, mnemonic: Mnemonic, source: Operand, destination: Operand) {
        self.out.put("\t").put(mnemonic.text());
        if destination != Operand::None {
            self.out.put("\t");
            if source != Operand::None {
                self.operand(source).put(",");
            }
            self.operand(destination);
        }
        if let Operand::AddressOf(label) = source {
            self.state_comment(label);
        }
        self.out.end_line();
    }

    fn state_comment(&mut self, label: Label) {
        if let Name::Table(table) = self.listing.names[label as usize]
            && let Some(state) = self.states.get(table as usize)
        {
            put_comment(self.out.put("\t; "), state.as_bytes());
        }
    }

    fn operand(&mut self, operand: Operand) -> &mut Printer {
        let digit = |register: u8| b'0' + register;
        match operand {
            Operand::Immediate(value) => self.out.put("#").integer(value),
            Operand::Data(register) => self.out.put([b'd', digit(register)]),
            Operand::Address(register) => self.out.put([b'a', digit(register)]),
            Operand::Instance(0) => self.out.put("(a6)"),
            Operand::Instance(offset) => self.instance_offset(offset).put(",a6)"),
            Operand::Stack(0) => self.out.put("(sp)"),
            Operand::Stack(offset) => self.out.put("(").integer(offset).put(",sp)"),
            Operand::StackPointer => self.out.put("sp"),
            Operand::Push => self.out.put("-(sp)"),
            Operand::Pop => self.out.put("(sp)+"),
            Operand::Registers(first, last) => {
                self.out.put([b'd', digit(first), b'-', b'd', digit(last)])
            }
            Operand::Pair(first, last) => {
                self.out.put([b'd', digit(first), b':', b'd', digit(last)])
            }
            Operand::AddressOf(label) => {
                self.out.put("#");
                self.label(label)
            }
            Operand::Absolute(target) => self.target(target).put(").l"),
            Operand::None | Operand::Value(_) => {
                unreachable!("every value that is used has a home")
            }
        }
    }

    fn instance_offset(&mut self, offset: u32) -> &mut Printer {
        let Unit { program, object, layout, .. } = self.unit;
        self.out.put("(");
        if let Some(variable) = layout.variable_at(offset) {
            symbols::put_variable(self.out, program, object, variable);
            self.out
        } else if offset < end_of_fields(&program.interface) {
            let field = (offset - field_offset(0)) / 4;
            self.out.put(FIELD_PREFIX).put(&program.interface.fields[field as usize].name)
        } else {
            self.out.integer(offset)
        }
    }

    fn target(&mut self, target: Target) -> &mut Printer {
        self.out.put("(");
        match target {
            Target::Function(function) => self.label(function),
            Target::Service(service) => {
                self.needs.services[service as usize] = true;
                self.out
                    .put(ROUTINE_PREFIX)
                    .put(&self.unit.program.interface.services[service as usize].name)
            }
            Target::Helper(helper) => {
                self.needs.division |= matches!(helper, Helper::Divide | Helper::Remainder);
                self.out.put(helper.symbol())
            }
        }
    }

    /// Starts a label of the object.
    fn own(&mut self, prefix: &str) -> &mut Printer {
        self.out.put(prefix).put(&self.qualifier)
    }

    fn label(&mut self, label: Label) -> &mut Printer {
        let Unit { program, object, .. } = self.unit;
        match self.listing.names[label as usize] {
            Name::Unused | Name::Numbered => {
                self.out.put("l").integer(self.numbers[label as usize])
            }
            Name::Routine(routine) => self.routine(routine, "do_", 0),
            Name::Handler(handler, variant) => self.routine(handler, "on_", variant),
            Name::Resume(_) => {
                let number = self.numbers[label as usize];
                self.own("resume_").integer(number)
            }
            Name::Switch(table) => self.own("to_").integer(table),
            Name::Note(event) => self.own("note_").put(program.interface.event_name(event)),
            Name::Table(table) => self.own("table_").integer(table),
            Name::Context(context) => {
                self.own("context_").put(program.name(object.contexts[context as usize].name))
            }
            Name::Descriptor => self.out.put("about_").put(program.name(object.name)),
        }
    }

    fn routine(&mut self, routine: RoutineId, handler_prefix: &str, variant: u32) -> &mut Printer {
        let Unit { program, object, .. } = self.unit;
        let routine = &object.routines[routine as usize];
        let name = program.name(routine.name);
        let Role::Handler { context, .. } = routine.role else { return self.own("fn_").put(name) };
        self.own(handler_prefix);
        let mut last = name;
        if let Some(context) = context {
            put_qualifier(self.out, name);
            last = program.name(object.contexts[context as usize].name);
        }
        // A name with the mark in it must not pass for two.
        if variant == 0 && !last.contains("__") {
            return self.out.put(last);
        }
        put_qualifier(self.out, last);
        self.out.integer(variant + 1)
    }

    /// The zeros that start the `next` table also serve to end this one.
    fn row(&mut self, row: &Row, next: Option<&Row>) {
        let interface = &self.unit.program.interface;
        self.label(row.label).put(":");
        self.state_comment(row.label);
        self.out.end_line();
        let mut written = 0;
        for &(event, entry) in &row.entries {
            self.zeros(event - written);
            self.out.put("\tdc.l\t");
            self.label(entry).put("\t; ").put(interface.event_name(event)).end_line();
            written = event + 1;
        }
        let events = interface.events.len() as u32;
        let shared = next.map_or(0, |next| next.entries.first().map_or(events, |entry| entry.0));
        self.zeros((events - written).saturating_sub(shared));
    }

    fn zeros(&mut self, count: u32) {
        match count {
            0 => {}
            1 => _ = self.out.put("\tdc.l\t0\n"),
            _ => _ = self.out.put("\tdcb.l\t").integer(count).put(",0\n"),
        }
    }

    /// See `bmcl_ob_kept` in `runtime.s`.
    fn descriptor(&mut self) {
        let Unit { program, object, layout, .. } = self.unit;
        self.out.put("about_").put(program.name(object.name)).put(":\n\tdc.l\t");
        self.label(self.listing.rows[0].label).put(",").integer(layout.kept).end_line();
        for (&(_, end), note) in object.actions.iter().zip(&self.listing.notes) {
            self.out.put("\tdc.l\t").integer(event_offset(end)).put(",");
            match note {
                Some(label) => self.label(*label),
                None => self.out.put("0"),
            }
            .end_line();
        }
        self.out.put("\tdc.l\t0\n");
    }
}
