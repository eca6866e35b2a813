//! Every stage of one compilation, as rows for the panels.

use std::sync::Arc;

use opsmith_base::listing::assign_lanes;
use opsmith_base::{Position, SourceFile, Span};
use opsmith_bwl::check::SymbolKind;
use opsmith_bwl::isa::{Opcode, OperandKind};
use opsmith_bwl::syntax::{self, Token, TokenKind, text_of};
use opsmith_bwl::vocabulary::{Builtin, Keyword, Reserved};
use opsmith_bwl::{Analysis, Compiled, Locale, Options, analyze, asm, format};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use crate::text::Offsets;
use crate::{List, list};

/// A list that a panel shows.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Stage {
    /// The tokens, comments included.
    Tokens,
    /// The nodes of the tree, each before its children.
    Tree,
    /// The names used.
    Symbols,
    /// The instructions, by address.
    Bytecode,
    /// What the optimiser did.
    Changes,
}

/// One row of a stage.
#[derive(Default, Serialize, Tsify)]
pub struct Row {
    label: String,
    /// A token's class, a symbol's kind or an instruction's operand.
    detail: String,
    /// How to colour it.
    style: &'static str,
    depth: usize,
}

/// An error or a warning.
#[derive(Serialize, Tsify)]
pub struct Problem {
    from: u32,
    to: u32,
    #[tsify(type = r#""error" | "warning""#)]
    severity: &'static str,
    phase: &'static str,
    message: String,
    hints: Vec<String>,
    line: u32,
    column: u32,
}

/// A token, for colouring.
#[derive(Serialize, Tsify)]
pub struct Highlight {
    from: u32,
    to: u32,
    kind: &'static str,
}

/// A source and all that the compiler made of it.
#[wasm_bindgen]
pub struct Compilation {
    file: Arc<SourceFile>,
    offsets: Offsets,
    locale: Locale,
    analysis: Analysis,
    tree: Vec<syntax::Row>,
}

#[wasm_bindgen]
impl Compilation {
    /// Compiles `source`, with labels and messages in `language`.
    #[wasm_bindgen(constructor)]
    pub fn new(source: String, optimize: bool, language: &str) -> Self {
        let locale = super::locale(language);
        let offsets = Offsets::new(&source);
        let file = SourceFile::new("program.bwl", source);
        let analysis = analyze(&file, Options { optimize });
        let tree = analysis.tree.rows(file.text(), locale);
        Self { file, offsets, locale, analysis, tree }
    }

    /// Whether there is a program to run.
    #[wasm_bindgen(getter)]
    pub fn succeeded(&self) -> bool {
        self.compiled().is_some()
    }

    /// The errors and warnings, in source order.
    pub fn problems(&self) -> List<Problem> {
        list(self.analysis.problems.iter().map(|problem| {
            let Position { line, column } = self.file.position(problem.span.start);
            Problem {
                from: self.offsets.of(problem.span.start),
                to: self.offsets.of(problem.span.end),
                severity: if problem.is_error() { "error" } else { "warning" },
                phase: problem.phase().info().get(self.locale),
                message: problem.message(self.locale),
                hints: vec![problem.hint(self.locale)],
                line,
                column,
            }
        }))
    }

    /// The tokens that overlap `from..to`.
    pub fn highlights(&self, from: u32, to: u32) -> List<Highlight> {
        let tokens = &self.analysis.tokens;
        let first = tokens.partition_point(|token| self.offsets.of(token.span.end) <= from);
        let highlights = tokens[first..].iter().map(|token| Highlight {
            from: self.offsets.of(token.span.start),
            to: self.offsets.of(token.span.end),
            kind: self.token_style(token),
        });
        list(highlights.take_while(|highlight| highlight.from < to))
    }

    /// The number of rows in a stage.
    pub fn length(&self, stage: Stage) -> usize {
        match stage {
            Stage::Tokens => self.analysis.tokens.len(),
            Stage::Tree => self.tree.len(),
            Stage::Symbols => self.analysis.symbols.len(),
            Stage::Bytecode => self.compiled().map_or(0, |compiled| compiled.spans.len()),
            Stage::Changes => self.compiled().map_or(0, |compiled| compiled.changes.len()),
        }
    }

    /// Up to `count` rows of a stage, from `first` on.
    pub fn rows(&self, stage: Stage, first: usize, count: usize) -> List<Row> {
        list((first..self.length(stage)).take(count).filter_map(|index| self.row(stage, index)))
    }

    /// Triples of row, start and end: the source that each row of a stage stands for.
    pub fn spans(&self, stage: Stage) -> Vec<u32> {
        let Analysis { tokens, symbols, compiled, .. } = &self.analysis;
        let one_each =
            |spans: &mut dyn Iterator<Item = Span>| self.offsets.triples(spans.enumerate());
        match stage {
            Stage::Tokens => one_each(&mut tokens.iter().map(|token| token.span)),
            Stage::Tree => one_each(&mut self.tree.iter().map(|row| row.span)),
            Stage::Bytecode => one_each(&mut compiled.iter().flat_map(|code| &code.spans).copied()),
            Stage::Changes => {
                let changes = compiled.iter().flat_map(|code| &code.changes);
                one_each(&mut changes.map(|change| change.span))
            }
            Stage::Symbols => {
                self.offsets.triples(symbols.iter().enumerate().flat_map(|(row, symbol)| {
                    symbol.writes.iter().chain(&symbol.reads).map(move |&span| (row, span))
                }))
            }
        }
    }

    /// The source line of each instruction.
    pub fn lines(&self) -> Vec<u32> {
        let spans = self.compiled().into_iter().flat_map(|compiled| &compiled.spans);
        spans.map(|span| self.file.line(span.start)).collect()
    }

    /// Triples of the address that jumps, its target, and a lane for its arrow.
    pub fn jumps(&self) -> Vec<u32> {
        let jumps = self.compiled().map(|compiled| asm::jumps(&compiled.program));
        let lanes = assign_lanes(&jumps.unwrap_or_default()).into_iter();
        lanes.flat_map(|(jump, lane)| [jump.from, jump.to, lane].map(|part| part as u32)).collect()
    }

    /// The names of the symbols, in the order of their rows.
    #[wasm_bindgen(js_name = symbolNames)]
    pub fn symbol_names(&self) -> Vec<String> {
        self.analysis.symbols.iter().map(|symbol| symbol.name.clone()).collect()
    }

    /// The `.bwc` file.
    #[wasm_bindgen(js_name = bytecodeFile)]
    pub fn bytecode_file(&self) -> Option<Vec<u8>> {
        Some(format::write(&self.compiled()?.program))
    }

    /// The `.bwa` file.
    #[wasm_bindgen(js_name = listingFile)]
    pub fn listing_file(&self) -> Option<String> {
        Some(asm::disassemble(&self.compiled()?.program, false))
    }
}

impl Compilation {
    pub(super) fn compiled(&self) -> Option<&Compiled> {
        self.analysis.compiled.as_ref()
    }

    fn row(&self, stage: Stage, index: usize) -> Option<Row> {
        let row = |label: &str, detail: &str, style| Row {
            label: label.to_owned(),
            detail: detail.to_owned(),
            style,
            depth: 0,
        };
        Some(match stage {
            Stage::Tokens => {
                let token = &self.analysis.tokens[index];
                let class = token.kind.label().get(self.locale);
                row(&text_of(self.file.text(), token.span), class, self.token_style(token))
            }
            Stage::Tree => {
                let syntax::Row { depth, label, .. } = &self.tree[index];
                let (node, detail) = label.split_once(' ').unwrap_or((label, ""));
                let style = Keyword::named(node.as_bytes()).map_or("punctuation", keyword_style);
                Row { depth: *depth, ..row(node, detail, style) }
            }
            Stage::Symbols => {
                let symbol = &self.analysis.symbols[index];
                let kind = symbol.kind.label().get(self.locale);
                let detail = match symbol.kind {
                    SymbolKind::Variable(slot) => format!("{kind} #{slot}"),
                    _ => kind.to_owned(),
                };
                row(&symbol.name, &detail, name_style(symbol.name.as_bytes()))
            }
            Stage::Bytecode => {
                let program = &self.compiled()?.program;
                let instruction = program.code[index];
                let style = opcode_style(instruction.opcode);
                row(instruction.opcode.name(), &program.operand_text(instruction), style)
            }
            Stage::Changes => {
                let change = self.compiled()?.changes[index];
                let line = self.file.line(change.span.start).to_string();
                row(change.kind.info().get(self.locale), &line, "name")
            }
        })
    }

    fn token_style(&self, token: &Token) -> &'static str {
        match token.kind {
            TokenKind::Keyword(keyword) => keyword_style(keyword),
            TokenKind::Name => name_style(&self.file.text()[token.span.range()]),
            TokenKind::Number(_) => "number",
            TokenKind::Operator(_) | TokenKind::Not => "operator",
            TokenKind::Comment => "comment",
            TokenKind::Invalid => "invalid",
            _ => "punctuation",
        }
    }
}

fn keyword_style(keyword: Keyword) -> &'static str {
    use Keyword::*;
    match keyword {
        Move | Up | Down | Left | Right | Shoot | Shield | Wait => "action",
        True | False => "number",
        _ => "keyword",
    }
}

fn name_style(name: &[u8]) -> &'static str {
    match (Builtin::named(name), Reserved::named(name)) {
        (Some(_), _) => "call",
        (_, Some(_)) => "constant",
        _ => "name",
    }
}

fn opcode_style(opcode: Opcode) -> &'static str {
    use Opcode::*;
    match opcode {
        MoveUp | MoveDown | MoveLeft | MoveRight | Shoot | Shield | Wait => "action",
        Halt | RepeatEnd => "keyword",
        Call => "call",
        _ if opcode.info().operand == OperandKind::Address => "keyword",
        _ => "name",
    }
}
