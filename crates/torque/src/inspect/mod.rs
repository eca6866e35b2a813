//! The stages of compilation, as text.

mod tree;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use opsmith_base::printer::Printer;
use opsmith_base::{Outcome, SourceFile};

use crate::format::{Code, Dso, NO_NAME};
use crate::isa::{Opcode, Operand};
use crate::syntax::{Arena, Lexer, TokenKind, parse};
use crate::target::Target;

/// One line for each token, with its place and its kind.
pub fn tokens(source: &SourceFile, target: &Target) -> Vec<u8> {
    let mut out = Printer::new("", 0);
    for token in Lexer::new(source.text(), target.syntax) {
        let text = &source.text()[token.span.range()];
        let kind = match token.kind {
            TokenKind::Word => "word",
            TokenKind::Variable => "variable",
            TokenKind::Integer => "integer",
            TokenKind::Float => "float",
            TokenKind::Text => "string",
            TokenKind::Tag => "tag",
            TokenKind::Illegal => "illegal",
            TokenKind::LineComment | TokenKind::BlockComment => "comment",
            TokenKind::Operator(_) | TokenKind::OperatorAssign(_) => "operator",
            _ if text[0].is_ascii_alphabetic() => "keyword",
            _ => "sign",
        };
        let line = source.line(token.span.start);
        let byte = token.span.start - source.line_span(line).start + 1;
        _ = write!(out, "{:<9} {kind:<9}", format!("{line}:{byte}"));
        out.put(text).end_line();
    }
    out.finish()
}

/// The syntax tree, one node on a line.
pub fn ast(source: &Arc<SourceFile>, target: &'static Target) -> Outcome<Vec<u8>> {
    let arena = Arena::new();
    let parsed = parse(&arena, source, target);
    parsed.diagnostics.finish(tree::dump(&parsed.script, source))
}

/// Each name of a compiled file, with its role and how often it has that role.
pub fn symbols(dso: &Dso, code: &Code) -> Vec<u8> {
    let mut counts: BTreeMap<(&str, &[u8]), usize> = BTreeMap::new();
    for &instruction in &code.instructions {
        for (index, (kind, word)) in code.typed_operands(instruction).enumerate() {
            let name = dso.global.string(word);
            if kind == Operand::Name && word != NO_NAME && !name.is_empty() {
                *counts.entry((role(instruction.opcode, index, name), name)).or_default() += 1;
            }
        }
    }
    let mut out = Printer::new("", 0);
    for ((role, name), count) in counts {
        _ = write!(out, "{role:<10}{count:>5}  ");
        out.put(name).end_line();
    }
    out.finish()
}

fn role(opcode: Opcode, operand: usize, name: &[u8]) -> &'static str {
    match (opcode, operand, name[0]) {
        (_, _, b'$') => "global",
        (_, _, b'%') => "local",
        (Opcode::FuncDecl, 0, _) => "defined",
        (Opcode::Call | Opcode::CallResolve, 0, _) => "called",
        (_, 1, _) => "namespace",
        (_, 2, _) => "package",
        (Opcode::SetField, ..) => "field",
        (Opcode::CreateObject, ..) => "parent",
        _ => "word",
    }
}
