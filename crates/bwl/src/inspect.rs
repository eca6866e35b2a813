//! The stages of a compilation as plain text.

use opsmith_base::{Position, SourceFile, Span};

use crate::asm;
use crate::check::{Symbol, SymbolKind};
use crate::compile::Compiled;
use crate::limits::MAX_NESTING;
use crate::locale::{Locale, Text};
use crate::syntax::{Token, Tree, text_of};

const SLOT: Text = Text::new("slot {}; ", "casilla {}; ");
const SET_ON: Text = Text::new("set on line {}", "asignada en la línea {}");
const USED_ON: Text = Text::new("used on line {}", "usada en la línea {}");
const CHANGE: Text =
    Text::new("// line {}: the optimiser {}\n", "// línea {}: el optimizador {}\n");

/// One token a line: place, class and text.
pub fn tokens(file: &SourceFile, tokens: &[Token], locale: Locale) -> String {
    // Counting on from the token before keeps a program on one long line linear.
    let (mut offset, mut place) = (0, Position { line: 1, column: 1 });
    let describe = |token: &Token| {
        let start = token.span.start;
        if file.line(start) == place.line {
            let between = text_of(file.text(), Span { start: offset, end: start });
            place.column += between.chars().count() as u32;
        } else {
            place = file.position(start);
        }
        offset = start;
        let place = format!("{}:{}", place.line, place.column);
        let class = token.kind.label().get(locale);
        format!("{place:<8} {class:<11} {}\n", text_of(file.text(), token.span))
    };
    tokens.iter().map(describe).collect()
}

/// One node a line, indented under its parent.
pub fn tree(file: &SourceFile, tree: &Tree, locale: Locale) -> String {
    // A long `a + b + c` is as deep as it is long, and its indentation would grow as the square.
    let indent = |depth: usize| "  ".repeat(depth.min(4 * MAX_NESTING));
    let rows = tree.rows(file.text(), locale);
    rows.iter().map(|row| format!("{}{}\n", indent(row.depth), row.label)).collect()
}

/// One name a line: what it is, and the lines that set and use it.
pub fn symbols(file: &SourceFile, symbols: &[Symbol], locale: Locale) -> String {
    let lines = |phrase: Text, places: &[Span]| {
        let mut lines: Vec<_> = places.iter().map(|at| file.line(at.start).to_string()).collect();
        lines.dedup();
        (!lines.is_empty()).then(|| phrase.fill(locale, &[lines.join(", ")]))
    };
    let describe = |Symbol { name, kind, writes, reads }: &Symbol| {
        let slot = match kind {
            SymbolKind::Variable(slot) => SLOT.fill(locale, &[slot.to_string()]),
            _ => String::new(),
        };
        let uses = [lines(SET_ON, writes), lines(USED_ON, reads)];
        let uses = uses.into_iter().flatten().collect::<Vec<_>>().join("; ");
        format!("{name:<16} {:<10} {slot}{uses}\n", kind.label().get(locale))
    };
    symbols.iter().map(describe).collect()
}

/// The listing, then a comment for each change that the optimiser made.
pub fn bytecode(file: &SourceFile, compiled: &Compiled, locale: Locale) -> String {
    let mut text = asm::listing(&compiled.program);
    text.extend(compiled.changes.iter().map(|change| {
        let line = file.line(change.span.start).to_string();
        CHANGE.fill(locale, &[line, change.kind.info().get(locale).to_owned()])
    }));
    text
}
