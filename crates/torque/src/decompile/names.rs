//! The names of a compiled file, in the spellings that the engine's pool had.

use bstr::ByteSlice;
use opsmith_base::{Diagnostic, Span};

use super::{lost, no_source};
use crate::format::{Code, Dso, NO_NAME, Scope};
use crate::syntax::ast::Name;
use crate::syntax::{Arena, Symbol, Symbols};

/// Texts to put into an empty pool, in this order, so that every name gets the file's spelling.
/// A global string that no instruction loads as a literal can only have come from the pool.
pub(super) fn spellings<'a>(dso: &'a Dso, code: &Code) -> Vec<&'a [u8]> {
    let entries = dso.string_entries(code, Scope::Global);
    let pooled = entries.iter().filter(|entry| !entry.is_literal).map(|entry| entry.text);
    pooled.chain(dso.names.entries().map(|(offset, _)| dso.global.string(offset))).collect()
}

/// Whether literals use two spellings of a name, so that [`spellings`] may have chosen wrongly.
pub(super) fn has_rivals(dso: &Dso, code: &Code, spellings: &[&[u8]]) -> bool {
    let mut pool = Symbols::default();
    spellings.iter().for_each(|spelling| _ = pool.name(spelling));
    let entries = dso.string_entries(code, Scope::Global);
    let literals = entries.iter().filter(|entry| entry.is_literal && entry.padding.is_none());
    let mut names: Vec<Symbol> = literals.filter_map(|entry| pool.find_name(entry.text)).collect();
    names.sort_unstable();
    names.windows(2).any(|pair| pair[0] == pair[1])
}

pub(super) struct Names<'a> {
    pub symbols: Symbols<'a>,
    /// The name that each used offset of the global strings stands for.
    stored: Vec<Option<Symbol>>,
    /// The names given to lost parameters, by offset.
    lost: Vec<(u32, Symbol)>,
}

impl<'a> Names<'a> {
    pub fn new(arena: &'a Arena, dso: &'a Dso, code: &Code) -> Result<Self, Diagnostic> {
        let mut symbols = Symbols::for_source(4 * dso.code.len());
        for spelling in spellings(dso, code) {
            symbols.name(spelling);
        }
        let mut stored = vec![None; dso.global.strings.len()];
        for (offset, addresses) in dso.names.entries() {
            let text = dso.global.string(offset);
            if !text.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_$%:".contains(byte)) {
                let address = addresses.first().copied().unwrap_or_default();
                return Err(no_source(
                    address,
                    format_args!("{:?} cannot be written as a name", text.as_bstr()),
                ));
            }
            if let Some(symbol) = stored.get_mut(offset as usize) {
                *symbol = (!text.is_empty()).then(|| symbols.name(text));
            }
        }
        let lost = lost::name_parameters(arena, dso, code, &mut symbols)?;
        Ok(Self { symbols, stored, lost })
    }

    /// The name of an operand; `None` for no name and for the empty one.
    #[inline]
    pub fn get(&self, operand: u32) -> Option<Name> {
        let symbol = match self.stored.get(operand as usize) {
            Some(symbol) => (*symbol)?,
            None if operand == NO_NAME => return None,
            None => {
                self.lost[self.lost.binary_search_by_key(&operand, |&(offset, _)| offset).ok()?].1
            }
        };
        Some(Name { symbol, span: Span::default() })
    }
}
