//! Declares names and finds what they stand for. Names ignore letter case.

use std::collections::hash_map::Entry;

use bstr::ByteSlice;
use foldhash::HashMap;
use opsmith_base::Diagnostic;
use opsmith_base::limits::MAX_DIAGNOSTICS;
use opsmith_base::suggest::{nearest, nearest_within};

use super::generator::Generator;
use crate::check::Rule;
use crate::format::{self, MAX_STATICS};
use crate::syntax::token::Place;
use crate::syntax::tree::{Declared, Item, Name};
use crate::text::{Caseless, split_number};
use crate::{Dialect, constants};

/// What kind of thing a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum SymbolKind {
    /// A piece of the model.
    Piece,
    /// A variable of the unit.
    Static,
    /// A function.
    Function,
    /// A parameter or variable of the function before it.
    Local,
}

/// A declared name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// What it is.
    pub kind: SymbolKind,
    /// The operand that stands for it.
    pub index: u32,
    /// Its spelling.
    pub name: String,
    /// For a local, the index of its function.
    pub script: Option<usize>,
}

/// What a name in an expression stands for.
#[derive(Clone, Copy)]
pub(super) enum Value {
    Local(u32),
    Static(u32),
    /// A piece's index or a built-in constant.
    Constant(i32),
}

/// Names with their indexes and first spellings.
pub(super) type Scope<'a> = HashMap<Caseless<'a>, (u32, Name<'a>)>;

#[derive(Default)]
pub(super) struct Names<'a> {
    pieces: Scope<'a>,
    piece_table: Vec<Declared<'a>>,
    /// How many of the pieces are declared, and not implicit.
    declared_pieces: usize,
    variables: Scope<'a>,
    pub statics: u32,
    /// What each spelling that is no local was found to mean.
    by_spelling: HashMap<&'a [u8], Value>,
    functions: Scope<'a>,
    pub sounds: Vec<format::Name<'a>>,
    sound_indexes: HashMap<Vec<u8>, u32>,
    pub symbols: Option<Vec<Symbol>>,
}

impl<'a> Names<'a> {
    pub fn new(sounds: Vec<format::Name<'a>>, keeps_symbols: bool) -> Self {
        let indexed = sounds.iter().enumerate().rev();
        let sound_indexes =
            indexed.map(|(index, name)| (name.to_ascii_lowercase(), index as u32)).collect();
        Self { sounds, sound_indexes, symbols: keeps_symbols.then(Vec::new), ..Self::default() }
    }

    pub fn stored_pieces(&self) -> Vec<format::Name<'a>> {
        self.piece_table
            .iter()
            .map(|piece| piece.stored.unwrap_or(piece.name.text).into())
            .collect()
    }

    pub fn piece_places(&self) -> Vec<Place> {
        self.piece_table.iter().map(|piece| piece.name.place).collect()
    }

    /// The pieces whose names were read as values, in no order.
    pub fn pieces_as_values(&self) -> Vec<u32> {
        let piece = |(&text, &value): (&&'a [u8], &Value)| {
            let &(index, _) = self.pieces.get(&Caseless(text))?;
            matches!(value, Value::Constant(meant) if meant as u32 == index).then_some(index)
        };
        self.by_spelling.iter().filter_map(piece).collect()
    }

    /// A sound's index. Sounds are numbered in order of first use.
    pub fn sound(&mut self, name: &'a [u8]) -> u32 {
        *self.sound_indexes.entry(name.to_ascii_lowercase()).or_insert_with(|| {
            self.sounds.push(name.into());
            self.sounds.len() as u32 - 1
        })
    }

    pub fn record(&mut self, kind: SymbolKind, index: u32, name: Name, script: Option<usize>) {
        if let Some(symbols) = &mut self.symbols {
            symbols.push(Symbol {
                kind,
                index,
                name: name.text.to_str_lossy().into_owned(),
                script,
            });
        }
    }

    fn add_piece(&mut self, piece: Declared<'a>) -> Option<Name<'a>> {
        let index = self.piece_table.len() as u32;
        self.piece_table.push(piece);
        self.record(SymbolKind::Piece, index, piece.name, None);
        declare_in(&mut self.pieces, piece.name, index)
    }
}

/// Adds a name, unless the scope has it: then it gives the earlier one, which keeps the name.
pub(super) fn declare_in<'a>(
    scope: &mut Scope<'a>,
    name: Name<'a>,
    index: u32,
) -> Option<Name<'a>> {
    match scope.entry(Caseless(name.text)) {
        Entry::Occupied(earlier) => Some(earlier.get().1),
        Entry::Vacant(room) => {
            room.insert((index, name));
            None
        }
    }
}

fn built_in(text: &[u8]) -> Option<Value> {
    constants::named(text).map(|constant| Value::Constant(constant.value))
}

/// Like the macro that it stands in for, `FIRE` is not the piece `fire`.
#[inline]
fn unless_constant(text: &[u8], declared: Name, value: Value) -> Value {
    if declared.text == text { value } else { built_in(text).unwrap_or(value) }
}

fn spellings<'a>(scope: &Scope<'a>) -> Vec<&'a [u8]> {
    let mut names: Vec<_> = scope.values().map(|(index, name)| (*index, name.text)).collect();
    names.sort_unstable();
    names.into_iter().map(|(_, text)| text).collect()
}

impl<'a> Generator<'a> {
    /// Declares all that stands outside functions, so that order does not matter.
    pub fn declare(&mut self, items: &'a [Item<'a>]) {
        self.names.functions.reserve(items.len());
        self.names.by_spelling.reserve(items.len() * 2);
        let mut functions = 0;
        for item in items {
            match *item {
                Item::Pieces(pieces) => {
                    self.names.pieces.reserve(pieces.len());
                    for &piece in pieces {
                        let earlier = self.names.add_piece(piece);
                        self.repeated(piece.name, earlier);
                    }
                }
                Item::Statics(names) => names.iter().for_each(|&name| self.declare_static(name)),
                Item::Sounds(names) => {
                    names.iter().for_each(|name| _ = self.names.sound(name.text))
                }
                Item::Function(function) => {
                    let name = function.declared.name;
                    self.names.record(SymbolKind::Function, functions, name, None);
                    // Equal stored names are left to the check that the assembler shares.
                    let earlier = declare_in(&mut self.names.functions, name, functions);
                    self.repeated(name, earlier.filter(|earlier| earlier.text != name.text));
                    functions += 1;
                }
                Item::Directive(..) | Item::NeverRun(_) => {}
            }
        }
        self.names.declared_pieces = self.names.piece_table.len();
    }

    fn declare_static(&mut self, name: Name<'a>) {
        let index = self.names.statics;
        if index == MAX_STATICS {
            let error =
                Diagnostic::error("limit", format!("there are more than {MAX_STATICS} statics"));
            return self.report(error, name.place);
        }
        self.names.statics += 1;
        self.names.record(SymbolKind::Static, index, name, None);
        let earlier = declare_in(&mut self.names.variables, name, index);
        self.repeated(name, earlier);
    }

    pub fn repeated(&mut self, name: Name, earlier: Option<Name>) {
        let Some(earlier) = earlier else { return };
        let message =
            format!("`{}` is declared twice; the name means the first", name.text.as_bstr());
        let warning =
            self.origins.locate(Diagnostic::warning("duplicate-name", message), name.place);
        let file = self.origins.file(earlier.place);
        self.diagnostics.push(warning.label(file, earlier.place.span, "the first"));
    }

    /// A variable, a piece or a built-in constant.
    #[inline]
    pub fn value_named(&mut self, text: &'a [u8]) -> Option<Value> {
        if let Some(&(slot, name)) = self.frame.locals.get(&Caseless(text)) {
            return Some(unless_constant(text, name, Value::Local(slot)));
        }
        if let Some(&known) = self.names.by_spelling.get(text) {
            return Some(known);
        }
        let found = |scope: &Scope<'a>, value: fn(u32) -> Value| {
            scope
                .get(&Caseless(text))
                .map(|&(index, name)| unless_constant(text, name, value(index)))
        };
        let value = found(&self.names.variables, Value::Static)
            .or_else(|| found(&self.names.pieces, |index| Value::Constant(index as i32)))
            .or_else(|| built_in(text))?;
        self.names.by_spelling.insert(text, value);
        Some(value)
    }

    /// The index of a declared piece.
    #[inline]
    pub fn piece_named(&self, text: &'a [u8]) -> Option<u32> {
        self.names.pieces.get(&Caseless(text)).map(|&(index, _)| index)
    }

    /// Declares a piece by its first use, as Cavedog's compiler does.
    #[cold]
    pub fn implicit_piece(&mut self, name: Name<'a>) -> u32 {
        let is_variable =
            matches!(self.value_named(name.text), Some(Value::Local(_) | Value::Static(_)));
        if is_variable {
            let message = format!(
                "`{}` is a variable, but an instruction's piece is fixed",
                name.text.as_bstr()
            );
            self.report(Diagnostic::error("not-constant", message), name.place);
        } else if !matches!(self.dialect, Dialect::None | Dialect::Cavedog) {
            self.unknown("piece", name, |names| spellings(&names.names.pieces));
        } else {
            self.names.add_piece(Declared { name, stored: None });
            return self.names.piece_table.len() as u32 - 1;
        }
        0
    }

    /// Warns of each implicit piece that looks like a slip for a declared one.
    pub fn near_misses(&mut self) {
        let (declared, implicit) = self.names.piece_table.split_at(self.names.declared_pieces);
        // Searching for each of very many would take quadratic time.
        for Declared { name, .. } in implicit.iter().take(MAX_DIAGNOSTICS) {
            // Where a file leaves several undeclared, `arm4` beside `arm3` is the next of a series.
            let number =
                Some(split_number(name.text).1).filter(|it| !it.is_empty() && implicit.len() > 1);
            let candidates = declared.iter().map(|piece| piece.name.text);
            let candidates =
                candidates.filter(|it| number.is_none_or(|number| split_number(it).1 == number));
            let edits = if name.text.len() > 6 { 2 } else { 1 };
            if let Some(near) = nearest_within(name.text, candidates, edits) {
                let message =
                    format!("`{}` is not declared, and so is a new piece", name.text.as_bstr());
                let warning =
                    self.origins.locate(Diagnostic::warning("implicit-piece", message), name.place);
                self.diagnostics.push(warning.suggest(Some(near)));
            }
        }
    }

    pub fn function_named(&mut self, name: Name<'a>) -> u32 {
        let found = self.names.functions.get(&Caseless(name.text)).map(|&(index, _)| index);
        found.unwrap_or_else(|| self.unknown("function", name, |it| spellings(&it.names.functions)))
    }

    pub fn unknown_value(&mut self, name: Name<'a>) -> u32 {
        self.unknown("name", name, |it| {
            let declared =
                [&it.frame.locals, &it.names.variables, &it.names.pieces].map(spellings).concat();
            declared
                .into_iter()
                .chain(constants::all().map(|constant| constant.name.as_bytes()))
                .collect()
        })
    }

    pub fn unknown_label(&mut self, name: Name<'a>) -> u32 {
        self.unknown("label", name, |it| spellings(&it.frame.labels))
    }

    /// Reports a name that stands for nothing, and gives an index to go on with.
    #[cold]
    fn unknown(&mut self, what: &str, name: Name, known: impl Fn(&Self) -> Vec<&'a [u8]>) -> u32 {
        if !self.diagnostics.is_full() {
            let code = if what == "function" { Rule::InvalidCall.into() } else { "unknown-name" };
            let error =
                Diagnostic::error(code, format!("unknown {what} `{}`", name.text.as_bstr()));
            let near = nearest(name.text, known(self));
            self.diagnostics.push(self.origins.locate_misspelt(error, name, near));
        }
        0
    }

    pub fn not_constant(&mut self, place: Place) -> i32 {
        self.report(Diagnostic::error("not-constant", "this must be a constant"), place);
        0
    }
}
