//! Semantic tokens.

use gen_lsp_types::SemanticToken;
use opsmith::base::SourceFile;
use opsmith::ide::{Columns, Highlight, Kind};

/// Only the protocol's own types, which every theme has colours for.
pub const TYPES: [&str; 17] = [
    "keyword",
    "comment",
    "string",
    "number",
    "function",
    "method",
    "parameter",
    "variable",
    "property",
    "enumMember",
    "macro",
    "struct",
    "label",
    "namespace",
    "class",
    "event",
    "enum",
];

pub const MODIFIERS: [&str; 3] = ["declaration", "defaultLibrary", "static"];

fn type_of(kind: Kind) -> Option<u32> {
    let name = match kind {
        Kind::Operator | Kind::Name => return None,
        Kind::Local | Kind::Global => "variable",
        Kind::Field => "property",
        Kind::Constant | Kind::Port => "enumMember",
        Kind::Piece => "struct",
        Kind::Object | Kind::Package => "namespace",
        Kind::State => "enum",
        same => same.name(),
    };
    TYPES.iter().position(|&known| known == name).map(|number| number as u32)
}

/// Each token is placed from the one before it, and none goes over a line end. `margin` is the
/// column at which the first line starts.
pub fn encode(
    highlights: &[Highlight],
    file: &SourceFile,
    columns: Columns,
    mut margin: u32,
) -> Vec<SemanticToken> {
    let width = |start: u32, end: u32| columns.width(&file.text()[start as usize..end as usize]);
    let (mut tokens, mut last_line, mut last_start) = (Vec::new(), 1, 0);
    for &Highlight { span, kind, is_declaration, is_built_in } in highlights {
        let Some(token_type) = type_of(kind) else { continue };
        let flags = [is_declaration, is_built_in, kind == Kind::Global];
        let token_modifiers_bitset = flags.iter().rfold(0, |bits, &it| bits << 1 | u32::from(it));
        for line in file.line(span.start)..=file.line(span.end) {
            let whole = file.line_span(line);
            let (start, end) = (span.start.max(whole.start), span.end.min(whole.end));
            if start >= end {
                continue;
            }
            if line != last_line {
                (last_start, margin) = (whole.start, 0);
            }
            tokens.push(SemanticToken {
                delta_line: line - last_line,
                delta_start: std::mem::take(&mut margin) + width(last_start, start),
                length: width(start, end),
                token_type,
                token_modifiers_bitset,
            });
            (last_line, last_start) = (line, start);
        }
    }
    tokens
}
