//! A compiled file to a listing.

use std::fmt::Write;

use opsmith_base::listing::{Jump, with_arrows};
use opsmith_base::printer::Printer;
use opsmith_base::{Diagnostic, suggest};

use super::tables::Index;
use super::words::is_bare;
use crate::format::{Code, Dso, Instruction, NO_NAME, NameTable, Scope, StringEntry};
use crate::isa::{Opcode, Operand};
use crate::syntax::literal::{put_hex, put_quoted};

/// The column of the first operand, counted from the mnemonic.
const MNEMONIC_WIDTH: usize = 23;

/// How to lay out a listing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style<'a> {
    /// Draws an arrow for each jump.
    pub arrows: bool,
    /// Lists only the functions of this name, with or without their namespace and package.
    pub function: Option<&'a str>,
}

/// The listing of a file. Unless it is of one function only, it assembles to the same bytes.
pub fn disassemble(dso: &Dso, code: &Code, style: Style) -> Result<Vec<u8>, Diagnostic> {
    let entries = Scope::ALL.map(|scope| dso.string_entries(code, scope));
    let mut lister = Lister::new(dso, code, Some(index(dso, &entries)));
    if let Some(name) = style.function {
        for function in functions_named(dso, code, name)? {
            lister.instructions(function);
        }
    } else {
        lister.out.put(".target ").put(dso.target.name);
        lister.end_line();
        lister.instructions(&code.instructions);
        lister.tables(&entries);
    }
    Ok(if style.arrows {
        with_arrows(lister.out.text(), &lister.jumps())
    } else {
        lister.out.finish()
    })
}

/// Some instructions, to be read and not assembled.
pub(crate) fn excerpt(dso: &Dso, code: &Code, instructions: &[Instruction]) -> Vec<u8> {
    let mut lister = Lister::new(dso, code, None);
    lister.instructions(instructions);
    lister.out.finish()
}

fn functions_named<'a>(
    dso: &Dso,
    code: &'a Code,
    wanted: &str,
) -> Result<Vec<&'a [Instruction]>, Diagnostic> {
    let is_named = |function: &&[Instruction]| {
        let name = dso.function_name(code, function[0]).to_ascii_lowercase();
        let before = name.strip_suffix(wanted.to_ascii_lowercase().as_bytes());
        before.is_some_and(|before| matches!(before.last(), None | Some(b'/' | b':')))
    };
    let found: Vec<_> = code.functions().filter(is_named).collect();
    if found.is_empty() {
        let names = code.functions().map(|function| dso.function_name(code, function[0]));
        let error = Diagnostic::error("unknown-name", format!("there is no function `{wanted}`"));
        return Err(error.suggest(suggest::nearest(wanted.as_bytes(), names)));
    }
    Ok(found)
}

fn index(dso: &Dso, entries: &[Vec<StringEntry>; 2]) -> Index {
    let mut index = Index::default();
    for scope in Scope::ALL {
        for entry in &entries[scope as usize] {
            index.note_string(scope, entry.text, entry.padding.is_some(), entry.offset);
        }
        for (position, &value) in dso.tables(scope).floats.iter().enumerate() {
            index.note_float(scope, value, position as u32);
        }
    }
    index
}

struct Lister<'a> {
    dso: &'a Dso,
    code: &'a Code,
    /// Without one, every operand is written by value.
    index: Option<Index>,
    out: Printer,
    line_count: usize,
    /// The line of each instruction listed.
    listed: Vec<(Instruction, usize)>,
}

impl<'a> Lister<'a> {
    fn new(dso: &'a Dso, code: &'a Code, index: Option<Index>) -> Self {
        Self { dso, code, index, out: Printer::new("    ", 0), line_count: 0, listed: Vec::new() }
    }

    fn end_line(&mut self) {
        self.out.end_line();
        self.line_count += 1;
    }

    fn jumps(&self) -> Vec<Jump> {
        let jump = |&(instruction, from): &(Instruction, usize)| {
            let target = self
                .code
                .jump_target(instruction)
                .filter(|_| instruction.opcode.info().operands.len() == 1)?;
            let index =
                self.listed.binary_search_by_key(&target, |(listed, _)| listed.address).ok()?;
            Some(Jump { from, to: self.listed[index].1 })
        };
        self.listed.iter().filter_map(jump).collect()
    }

    fn instructions(&mut self, instructions: &[Instruction]) {
        let mut labels: Vec<u32> =
            instructions.iter().filter_map(|&it| self.code.jump_target(it)).collect();
        labels.sort_unstable_by(|one, other| other.cmp(one));
        labels.dedup();
        let first_pair =
            self.dso.lines.partition_point(|pair| pair.address < instructions[0].address);
        let mut pairs = self.dso.lines[first_pair..].iter().peekable();
        let mut scope = Scope::Function;
        for &instruction in instructions {
            labels.truncate(labels.partition_point(|&label| label >= instruction.address));
            if labels.last() == Some(&instruction.address) {
                self.out.put("L").integer(instruction.address).put(":");
                self.end_line();
            }
            let has_left = std::mem::replace(&mut scope, instruction.scope) == Scope::Function
                && scope == Scope::Global;
            if has_left || instruction.opcode == Opcode::FuncDecl {
                self.end_line();
            }
            while let Some(pair) = pairs.next_if(|pair| pair.address <= instruction.address) {
                if pair.address == instruction.address {
                    self.out.put("  .line ").integer(pair.line);
                    self.end_line();
                }
            }
            self.instruction(instruction);
        }
    }

    fn instruction(&mut self, instruction: Instruction) {
        self.listed.push((instruction, self.line_count));
        let mnemonic = instruction.opcode.info().mnemonic;
        self.out.put("    ").put(mnemonic);
        let mut gap = &[b' '; MNEMONIC_WIDTH][mnemonic.len()..];
        for (kind, word) in
            self.code.typed_operands(instruction).filter(|&(kind, _)| kind != Operand::NameCount)
        {
            self.out.put(std::mem::replace(&mut gap, b", "));
            self.operand(kind, word, instruction.scope);
        }
        self.end_line();
    }

    fn operand(&mut self, kind: Operand, word: u32, scope: Scope) {
        let (dso, tables) = (self.dso, self.dso.tables(scope));
        let reads_back = |find: &dyn Fn(&Index) -> Option<u32>| {
            self.index.as_ref().is_none_or(|index| find(index) == Some(word))
        };
        match kind {
            Operand::Address => _ = self.out.put("L").integer(word),
            Operand::Number | Operand::NameCount => _ = self.out.integer(word),
            Operand::Name if word == NO_NAME => _ = self.out.put("-"),
            Operand::Name if dso.is_lost(word) => {
                _ = self.out.put("?").integer(word - dso.global.strings.len() as u32)
            }
            Operand::Name if reads_back(&|index| index.name(dso.global.string(word))) => {
                match dso.global.string(word) {
                    name if is_bare(name) => _ = self.out.put(name),
                    name => self.string(name, false),
                }
            }
            Operand::Text | Operand::Tag
                if reads_back(&|index| {
                    index.string(scope, tables.string(word), kind == Operand::Tag)
                }) =>
            {
                self.string(tables.string(word), kind == Operand::Tag);
            }
            Operand::Float
                if reads_back(&|index| index.float(scope, tables.floats[word as usize])) =>
            {
                self.float(tables.floats[word as usize]);
            }
            _ => _ = self.out.put("@").integer(word),
        }
    }

    fn string(&mut self, text: &[u8], is_tag: bool) {
        put_quoted(&mut self.out, text, if is_tag { b'\'' } else { b'"' }, self.dso.target.syntax);
    }

    fn float(&mut self, value: f64) {
        _ = match value.is_nan() {
            true => write!(self.out, "0x{:X}", value.to_bits()),
            false => write!(self.out, "{value:?}"),
        };
    }

    /// Hexadecimal bytes after `prefix`, on a line of their own or at the end of one.
    fn bytes(&mut self, prefix: &str, bytes: &[u8]) {
        self.out.put(prefix);
        bytes.iter().for_each(|&byte| put_hex(&mut self.out, byte));
    }

    fn tables(&mut self, entries: &[Vec<StringEntry>; 2]) {
        for scope in Scope::ALL {
            let tables = self.dso.tables(scope);
            self.out.put("\n.table ").put(scope.name()).end_line();
            let mut end = 0;
            for entry in &entries[scope as usize] {
                self.out.put("    ");
                self.string(entry.text, entry.padding.is_some());
                let padding = entry.padding.unwrap_or_default();
                if padding.iter().any(|&byte| byte != 0) {
                    self.bytes(" ", padding);
                }
                self.out.end_line();
                end = entry.offset as usize + entry.text.len() + 1 + padding.len();
            }
            if end < tables.strings.len() {
                self.bytes("    .unended ", &tables.strings[end..]);
                self.out.end_line();
            }
            for &value in &tables.floats {
                self.out.put("    ");
                self.float(value);
                self.out.end_line();
            }
        }
        self.oddities();
    }

    /// What no compiler writes, but the game would load.
    fn oddities(&mut self) {
        if self.dso.names != NameTable::from_uses(&self.dso.names.uses()) {
            for (offset, addresses) in self.dso.names.entries() {
                self.out.put(".names ").integer(offset);
                addresses.iter().for_each(|&address| _ = self.out.put(" ").integer(address));
                self.out.end_line();
            }
        }
        if !self.dso.trailer.is_empty() {
            self.bytes(".trailer ", &self.dso.trailer);
            self.out.end_line();
        }
    }
}
