//! A function: its locals, its labels and its end.

use bstr::ByteSlice;
use opsmith_base::Diagnostic;

use super::generator::Generator;
use super::names::{Scope, SymbolKind, declare_in};
use crate::Dialect;
use crate::check::{Finding, Rule};
use crate::format::KINGDOMS_VERSION;
use crate::isa::Op;
use crate::syntax::token::Place;
use crate::syntax::tree::{Function, Name, Stmt, StmtKind, can_complete};
use crate::text::Caseless;

/// What is known while one function is generated.
#[derive(Default)]
pub(super) struct Frame<'a> {
    script: usize,
    pub locals: Scope<'a>,
    /// The slots declared so far.
    slots: u32,
    /// The slots that every path to here has made.
    pub certain_slots: u32,
    /// The first use of a local whose slot may be missing.
    skipped: Option<Name<'a>>,
    /// Whether all slots were made at the function's start.
    is_hoisted: bool,
    /// Labels, by their address.
    pub labels: Scope<'a>,
    /// The words that wait for a label's address.
    pub gotos: Vec<(u32, Name<'a>)>,
    /// The open loops, innermost last.
    pub loops: Vec<Exits>,
}

/// The words that wait for the end and the next turn of a loop.
#[derive(Default)]
pub(super) struct Exits {
    pub breaks: Vec<u32>,
    pub continues: Vec<u32>,
    pub has_step: bool,
}

impl Frame<'_> {
    fn reset(&mut self, script: usize) {
        /// Clearing takes time in proportion to the room, so a huge table is not kept.
        const KEPT_ROOM: usize = 64;
        let mut locals = std::mem::take(&mut self.locals);
        locals.clear();
        locals.shrink_to(KEPT_ROOM);
        *self = Self { script, locals, ..Self::default() };
    }
}

impl<'a> Generator<'a> {
    /// A `var` makes its slot where it stands. If a branch can skip one that matters, later locals
    /// would share slots with temporaries, so all slots are then made at the start instead.
    pub fn function(&mut self, function: &'a Function<'a>, script: usize, allows_skipping: bool) {
        let (entry, marks, literals) = (self.here(), self.places.marks.len(), self.literals.len());
        self.frame.reset(script);
        self.function_code(function);
        let Some(local) = self.frame.skipped.filter(|_| !allows_skipping) else { return };
        let finding = Finding {
            rule: Rule::SkippedVar,
            script,
            address: None,
            message: format!(
                "`{}` may have no slot here, since a branch can skip a `var`",
                local.text.as_bstr()
            ),
        };
        if self.dialect != Dialect::None {
            self.report(
                finding.diagnostic().help("declare the variables at the function's start"),
                local.place,
            );
        } else if !self.diagnostics.has_errors() {
            let (slots, said, symbols) =
                (self.frame.slots, self.diagnostics.clone(), self.names.symbols.take());
            self.code.truncate(entry as usize);
            self.places.marks.truncate(marks);
            self.literals.truncate(literals);
            self.frame.reset(script);
            self.frame.is_hoisted = true;
            self.mark(function.declared.name.place);
            (0..slots).for_each(|_| self.emit(Op::StackAlloc));
            self.function_code(function);
            (self.diagnostics, self.names.symbols) = (said, symbols);
        }
        self.findings.push(finding);
    }

    fn function_code(&mut self, function: &'a Function<'a>) {
        let entry = self.here();
        self.mark(function.declared.name.place);
        if !(self.dialect == Dialect::Barsc && function.body.is_empty()) {
            self.declare_locals(function.parameters);
        }
        match function.body.split_last() {
            Some((Stmt { kind: StmtKind::RunsOn, .. }, body)) => self.statements(body),
            _ => {
                self.statements(function.body);
                self.end(function, entry);
            }
        }
        self.resolve_gotos();
    }

    pub fn outside_functions(&mut self, body: &'a [Stmt<'a>]) {
        self.frame.reset(0);
        self.statements(body);
        self.resolve_gotos();
    }

    /// Earlier compilers add a return unless the last word is one, even if a jump lands behind it.
    fn end(&mut self, function: &'a Function<'a>, entry: u32) {
        let is_empty = self.here() == entry;
        let ends_in_return = self.code.last() == Some(&Op::Return.word());
        if ends_in_return && (!is_empty || self.dialect.is_scriptor()) {
            if !can_complete(function.body) {
                return;
            }
            if self.dialect != Dialect::None {
                return self.warn_of_running_on(function, is_empty);
            }
        }
        self.mark(function.end);
        match self.version {
            KINGDOMS_VERSION => self.emit(Op::StackAlloc),
            _ => self.emit_with(Op::PushConst, 0),
        }
        self.emit(Op::Return);
    }

    fn warn_of_running_on(&mut self, function: &Function, is_empty: bool) {
        let (name, dialect) = (function.declared.name.text.as_bstr(), self.dialect);
        let message = match is_empty {
            true => {
                format!(
                    "{dialect} gives `{name}` no code, so the game may run the next one instead"
                )
            }
            false => {
                format!("{dialect} adds no return here, so `{name}` runs on into the next function")
            }
        };
        let warning = Diagnostic::warning("runs-on", message).help("end it with `return 0;`");
        self.report(warning, function.end);
    }

    pub fn declare_locals(&mut self, names: &[Name<'a>]) {
        for &name in names {
            let slot = self.frame.slots;
            self.names.record(SymbolKind::Local, slot, name, Some(self.frame.script));
            let earlier = declare_in(&mut self.frame.locals, name, slot);
            self.repeated(name, earlier);
            self.frame.slots += 1;
            self.frame.certain_slots += 1;
            if !self.frame.is_hoisted {
                self.emit(Op::StackAlloc);
            }
        }
    }

    /// Notes the use of a local.
    #[inline]
    pub fn use_local(&mut self, slot: u32, text: &'a [u8], place: Place) {
        if slot >= self.frame.certain_slots {
            self.frame.skipped.get_or_insert(Name { text, place });
        }
    }

    pub fn label(&mut self, name: Name<'a>) {
        let here = self.here();
        if declare_in(&mut self.frame.labels, name, here).is_some() {
            let message = format!("the label `{}` is there twice", name.text.as_bstr());
            self.report(Diagnostic::error("duplicate-name", message), name.place);
        }
    }

    fn resolve_gotos(&mut self) {
        for (word, name) in std::mem::take(&mut self.frame.gotos) {
            let address = self.frame.labels.get(&Caseless(name.text)).map(|&(address, _)| address);
            self.code[word as usize] = address.unwrap_or_else(|| self.unknown_label(name));
        }
    }
}
