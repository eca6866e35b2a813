//! A script's code as rows beside its source, each linked to the line that made it.

mod bmcl;
mod bos;
mod torque;

use std::path::Path;

use bstr::ByteSlice;
use opsmith::Form;
use opsmith::base::listing::{Jump, assign_lanes};
use opsmith::base::{SourceFile, Span};
use opsmith::toolchain::Stage;
use opsmith_wasm_common::{List, list};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use crate::OpenMod;
use crate::document::Document;

/// A line of a listing, as a language gives it.
#[derive(Debug, Default)]
struct Line {
    text: String,
    /// The address of its instruction.
    address: Option<u32>,
    /// The line of the shown file that it was made from.
    source_line: Option<u32>,
    /// The row that it jumps to.
    target: Option<usize>,
}

/// An instruction of a compiled file.
struct Instruction {
    address: u32,
    jump_target: Option<u32>,
    source_line: Option<u32>,
}

/// A row to draw.
#[derive(Debug, Serialize, Tsify)]
pub struct ListingRow {
    offset: String,
    /// A mnemonic, a directive, a label or a comment.
    head: String,
    rest: String,
    /// `instruction`, `jump`, `directive`, `label` or `comment`.
    style: &'static str,
}

/// The rows stay here, and the page asks for those on screen.
#[wasm_bindgen]
pub struct Listing {
    lines: Vec<Line>,
    spans: Vec<u32>,
}

#[wasm_bindgen]
impl OpenMod {
    /// The code of an open script, linked to the open file `shown`: itself, or a header of it.
    /// Nothing if it does not compile.
    pub fn listing(&self, script: &str, shown: Option<String>) -> Option<Listing> {
        let (job, form) = self.script(script).ok()?;
        let (language, _) = self.document(script).ok()?.script?;
        let shown = shown.and_then(|path| self.document(&path).ok());
        let linked = shown.map_or(Path::new(""), |shown| &shown.source_path);
        let lines = match (language.name(), form) {
            (_, Form::Listing) => {
                let built = job.with_bytes(language.assemble(&job).value?.bytes);
                plain(&language.disassemble(&built, Default::default()).value?.bytes)
            }
            ("bos", _) => bos::lines(&job, linked)?,
            ("torque", _) => torque::lines(&job, linked)?,
            ("bmcl", _) => bmcl::lines(&job, linked)?,
            _ => plain(&language.inspect(&job, Stage::Bytecode).value?),
        };
        Some(Listing { spans: shown.map(|it| spans(&lines, it)).unwrap_or_default(), lines })
    }
}

#[wasm_bindgen]
impl Listing {
    /// The number of rows.
    #[wasm_bindgen(getter)]
    pub fn length(&self) -> usize {
        self.lines.len()
    }

    /// Some of the rows.
    pub fn rows(&self, first: usize, count: usize) -> List<ListingRow> {
        list(self.lines.iter().skip(first).take(count).map(row))
    }

    /// Triples of row, start and end: the source line of each row that has one.
    pub fn spans(&self) -> Vec<u32> {
        self.spans.clone()
    }

    /// Triples of row, target row and lane.
    pub fn jumps(&self) -> Vec<u32> {
        let jump = |(from, line): (usize, &Line)| Some(Jump { from, to: line.target? });
        let jumps: Vec<_> = self.lines.iter().enumerate().filter_map(jump).collect();
        let lanes = assign_lanes(&jumps).into_iter();
        lanes.flat_map(|(jump, lane)| [jump.from, jump.to, lane].map(|it| it as u32)).collect()
    }

    /// The row of the instruction at an address.
    #[wasm_bindgen(js_name = rowOfAddress)]
    pub fn row_of_address(&self, address: u32) -> Option<usize> {
        self.lines.iter().position(|line| line.address == Some(address))
    }

    /// The first row that a line of the shown file made.
    #[wasm_bindgen(js_name = rowOfLine)]
    pub fn row_of_line(&self, source_line: u32) -> Option<usize> {
        self.lines.iter().position(|line| line.source_line == Some(source_line))
    }
}

fn plain(listing: &[u8]) -> Vec<Line> {
    let line = |text: &[u8]| Line { text: text.to_str_lossy().into_owned(), ..Line::default() };
    listing.lines().map(line).collect()
}

/// Pairs the lines of a listing that `is_instruction` picks with the instructions that they show.
fn annotated(
    listing: &[u8],
    is_instruction: impl Fn(&str) -> bool,
    instructions: &[Instruction],
) -> Vec<Line> {
    let mut lines = plain(listing);
    let rows: Vec<_> = (0..lines.len()).filter(|&row| is_instruction(&lines[row].text)).collect();
    let row_at = |address| {
        rows.get(instructions.binary_search_by_key(&address, |it| it.address).ok()?).copied()
    };
    for (&row, instruction) in rows.iter().zip(instructions) {
        let line = &mut lines[row];
        (line.address, line.source_line) = (Some(instruction.address), instruction.source_line);
        line.target = instruction.jump_target.and_then(row_at);
    }
    lines
}

fn spans(lines: &[Line], shown: &Document) -> Vec<u32> {
    let file = SourceFile::new("", &*shown.text);
    let span = |(row, line): (usize, &Line)| {
        let number = line.source_line.filter(|it| (1..=file.line_count()).contains(it))?;
        let whole = file.line_span(number).range();
        let text = &shown.text[whole.clone()];
        let start = whole.end - text.trim_start().len();
        Some((row, Span::new(start, start + text.trim().len())))
    };
    shown.offsets().triples(lines.iter().enumerate().filter_map(span))
}

fn row(line: &Line) -> ListingRow {
    let word = |text: &str| {
        let (head, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
        (head.to_owned(), rest.trim().replace('\t', " "))
    };
    let has_offset = line.address.is_some() && !line.text.starts_with(' ');
    let (offset, text) =
        if has_offset { word(&line.text) } else { (String::new(), line.text.clone()) };
    let (head, rest) = word(&text);
    let style = match head.chars().next() {
        _ if line.target.is_some() => "jump",
        Some(';') => "comment",
        Some('.') => "directive",
        Some('"' | '\'') => "label",
        _ if has_offset || text.starts_with(char::is_whitespace) => "instruction",
        _ => "label",
    };
    ListingRow { offset, head, rest, style }
}
