//! The four tables while they grow. Asking for a constant adds it if it is new.

use foldhash::{HashMap, HashMapExt};

use crate::format::{Scope, Tables};
use crate::isa::{Opcode, Type};
use crate::number::{FloatText, literal_number, truncate};
use crate::record::Padding;
use crate::syntax::ast::ExprKind;
use crate::syntax::{Arena, Symbol, Symbols};
use crate::target::{Build, Target};

const UNSET: u32 = u32::MAX;

/// Where a symbol is in the tables.
#[derive(Clone, Copy)]
struct Offsets {
    /// As a string, in each scope.
    text: [u32; 2],
    /// As a tagged string, in each scope.
    tag: [u32; 2],
    /// The first global string that equals it in any letter case, if it is a name.
    name: u32,
}

const NOWHERE: Offsets = Offsets { text: [UNSET; 2], tag: [UNSET; 2], name: UNSET };

/// A number literal, as a key.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Number {
    Integer(i32),
    Float(u64),
}

pub(super) struct Constants<'a> {
    pub symbols: Symbols<'a>,
    pub tables: [Tables; 2],
    pub target: &'static Target,
    pub build: Build,
    /// The scope that literals go to.
    pub scope: Scope,
    /// The parent of an object that has none, and the name of one that has none.
    pub empty: Symbol,
    arena: &'a Arena,
    offsets: Vec<Offsets>,
    float_indices: [HashMap<u64, u32>; 2],
    number_texts: HashMap<Number, Symbol>,
    padding: HashMap<(Scope, &'a [u8]), &'a [u8]>,
    /// How far past the global strings the lost parameters reach.
    lost_bytes: u32,
}

impl<'a> Constants<'a> {
    pub fn new(
        arena: &'a Arena,
        mut symbols: Symbols<'a>,
        target: &'static Target,
        build: Build,
        padding: &'a [Padding],
    ) -> Self {
        let empty = symbols.name(b"");
        let count = symbols.count();
        let tables = || Tables { strings: Vec::with_capacity(16 * count), floats: Vec::new() };
        let mut offsets = Vec::with_capacity(count + count / 2);
        offsets.resize(count, NOWHERE);
        Self {
            symbols,
            tables: [tables(), tables()],
            target,
            build,
            scope: Scope::Global,
            empty,
            arena,
            offsets,
            float_indices: Default::default(),
            number_texts: HashMap::with_capacity(count / 4),
            padding: padding
                .iter()
                .map(|tag| ((tag.scope, &tag.text[..]), &tag.bytes[..]))
                .collect(),
            lost_bytes: 0,
        }
    }

    /// Adds a name to the global strings, as pass 1 does.
    #[inline(always)]
    pub fn add_name(&mut self, name: Symbol) {
        let offsets = &mut self.offsets[name.index()];
        if offsets.text[Scope::Global as usize] == UNSET {
            let offset = self.tables[Scope::Global as usize].push_string(self.symbols.text(name));
            offsets.text[Scope::Global as usize] = offset;
            offsets.name = offsets.name.min(offset);
        }
    }

    /// A name's offset in pass 2. One that is not in the table is placed as if the table went on.
    #[inline(always)]
    pub fn name_offset(&mut self, name: Symbol) -> u32 {
        let offset = &mut self.offsets[name.index()].name;
        if *offset == UNSET {
            *offset = self.tables[Scope::Global as usize].strings.len() as u32 + self.lost_bytes;
            self.lost_bytes += self.symbols.text(name).len() as u32 + 1;
        }
        *offset
    }

    /// The instruction that loads a literal as `wanted`, and its operand. A bare word that is
    /// wanted as text is a name, not a literal.
    #[inline(always)]
    pub fn literal(&mut self, literal: ExprKind, wanted: Type) -> (Opcode, u32) {
        match (literal, wanted) {
            (ExprKind::Text(text), Type::Text) => (Opcode::LoadStr, self.text(text)),
            (ExprKind::Tag(text), Type::Text) => (Opcode::TagToStr, self.tag(text)),
            (ExprKind::Integer(value), Type::Text) => {
                (Opcode::LoadStr, self.number_text(Number::Integer(value)))
            }
            (ExprKind::Integer(value), Type::Uint) => (Opcode::LoadUint, value as u32),
            (_, Type::Text) => {
                (Opcode::LoadStr, self.number_text(Number::Float(self.value(literal).to_bits())))
            }
            (_, Type::Float) => (Opcode::LoadFloat, self.float(self.value(literal))),
            (_, Type::Uint | Type::None) => (Opcode::LoadUint, truncate(self.value(literal))),
        }
    }

    #[inline]
    fn value(&self, literal: ExprKind) -> f64 {
        match literal {
            ExprKind::Integer(value) => value.into(),
            ExprKind::Float(value) if self.build.rounds_floats => (value as f32).into(),
            ExprKind::Float(value) => value,
            ExprKind::Text(text) | ExprKind::Tag(text) | ExprKind::Word(text) => {
                literal_number(self.symbols.text(text))
            }
            _ => unreachable!("only literals have a value"),
        }
    }

    #[inline(always)]
    pub fn text(&mut self, text: Symbol) -> u32 {
        match self.offsets[text.index()].text[self.scope as usize] {
            UNSET => self.add_text(text),
            offset => offset,
        }
    }

    fn add_text(&mut self, symbol: Symbol) -> u32 {
        let text = self.symbols.text(symbol);
        let offset = self.tables[self.scope as usize].push_string(text);
        self.offsets[symbol.index()].text[self.scope as usize] = offset;
        if self.scope == Scope::Global
            && let Some(name) = self.symbols.find_name(text)
        {
            let first = &mut self.offsets[name.index()].name;
            *first = offset.min(*first);
        }
        offset
    }

    fn tag(&mut self, symbol: Symbol) -> u32 {
        let offset = &mut self.offsets[symbol.index()].tag[self.scope as usize];
        if *offset == UNSET {
            let text = self.symbols.text(symbol);
            let padding = self.padding.get(&(self.scope, text)).copied().unwrap_or_default();
            *offset = self.tables[self.scope as usize].push_tag(text, padding);
        }
        *offset
    }

    fn number_text(&mut self, number: Number) -> u32 {
        let symbol = *self.number_texts.entry(number).or_insert_with(|| {
            let text = match number {
                Number::Integer(value) => {
                    self.arena.alloc_slice_copy(itoa::Buffer::new().format(value).as_bytes())
                }
                Number::Float(bits) => {
                    let text = FloatText::new(f64::from_bits(bits), self.target.exponent_digits);
                    self.arena.alloc_slice_copy(text.as_bytes())
                }
            };
            let symbol = self.symbols.string(text);
            self.offsets.resize(self.symbols.count(), NOWHERE);
            symbol
        });
        self.text(symbol)
    }

    fn float(&mut self, value: f64) -> u32 {
        let floats = &mut self.tables[self.scope as usize].floats;
        *self.float_indices[self.scope as usize].entry(value.to_bits()).or_insert_with(|| {
            floats.push(value);
            floats.len() as u32 - 1
        })
    }
}
