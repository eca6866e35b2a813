//! A listing to a compiled file.

use std::str::FromStr;
use std::sync::Arc;

use bstr::ByteSlice;
use foldhash::HashMap;
use opsmith_base::{Diagnostic, Diagnostics, Outcome, SourceFile, Span, suggest};

use super::check;
use super::tables::Growing;
use super::words::{self, Word, is_bare};
use crate::format::{Dso, LinePair, NO_NAME, NameTable, NameUse, Scope};
use crate::isa::{Opcode, Operand};
use crate::syntax::literal::{hex_byte, unescape};
use crate::target::Target;

type Assemble<T> = Result<T, Diagnostic>;

/// An operand, which gets its value once the labels and the tables are known.
struct Unresolved<'a> {
    word: Word<'a>,
    kind: Operand,
    opcode: Opcode,
    address: u32,
}

struct Assembler<'a> {
    source: &'a Arc<SourceFile>,
    target: &'static Target,
    code: Vec<u32>,
    lines: Vec<LinePair>,
    /// The address and the place of each instruction.
    places: Vec<(u32, Span)>,
    labels: HashMap<&'a [u8], u32>,
    operands: Vec<Unresolved<'a>>,
    tables: Growing,
    /// The table that lines are being added to, once the code has ended.
    section: Option<Scope>,
    names: Vec<NameUse>,
    /// Lost parameters, with their offsets counted from the end of the global strings.
    lost: Vec<NameUse>,
    stated_names: Option<NameTable>,
    trailer: Vec<u8>,
}

/// Assembles a listing, for `target` unless it names its own, and checks the code.
pub fn assemble(source: &Arc<SourceFile>, target: &'static Target) -> Outcome<Dso> {
    let mut assembler = Assembler {
        source,
        target,
        code: Vec::new(),
        lines: Vec::new(),
        places: Vec::new(),
        labels: HashMap::default(),
        operands: Vec::new(),
        tables: Growing::default(),
        section: None,
        names: Vec::new(),
        lost: Vec::new(),
        stated_names: None,
        trailer: Vec::new(),
    };
    let mut diagnostics = Diagnostics::default();
    let mut words = Vec::new();
    for line in 1..=source.line_count() {
        words::split(source.text(), source.line_span(line), &mut words);
        diagnostics.extend(assembler.line(&words).err());
        if diagnostics.is_full() {
            break;
        }
    }
    assembler.resolve(&mut diagnostics);
    if diagnostics.has_errors() {
        return diagnostics.fail();
    }
    let places = std::mem::take(&mut assembler.places);
    let dso = assembler.finish(&mut diagnostics);
    let place = |address| {
        places[..places.partition_point(|&(start, _)| start <= address)]
            .last()
            .map(|&(_, span)| span)
    };
    for (address, problem) in check::problems(&dso) {
        diagnostics.push(problem.at(source, place(address).unwrap_or_default()));
    }
    diagnostics.finish(dso)
}

impl<'a> Assembler<'a> {
    #[cold]
    fn error(&self, word: Word, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error("listing", message).at(self.source, word.span)
    }

    #[cold]
    fn expected(&self, word: Word, what: &str) -> Diagnostic {
        self.error(word, format!("expected {what}"))
    }

    fn number<T: FromStr>(&self, word: Word, digits: &[u8]) -> Assemble<T> {
        digits
            .to_str()
            .ok()
            .and_then(|digits| digits.parse().ok())
            .ok_or_else(|| self.expected(word, "a number"))
    }

    fn float(&self, word: Word) -> Assemble<f64> {
        let bits = word
            .text
            .strip_prefix(b"0x")
            .and_then(|digits| u64::from_str_radix(digits.to_str().ok()?, 16).ok());
        bits.map_or_else(|| self.number(word, word.text), |bits| Ok(f64::from_bits(bits)))
    }

    fn bytes(&self, word: Word) -> Assemble<Vec<u8>> {
        word.text
            .chunks(2)
            .map(hex_byte)
            .collect::<Option<_>>()
            .ok_or_else(|| self.expected(word, "pairs of hex digits"))
    }

    fn string(&self, word: Word, quote: u8) -> Assemble<Vec<u8>> {
        let body = word.text.strip_prefix(&[quote]).and_then(|rest| rest.strip_suffix(&[quote]));
        let body = body.ok_or_else(|| {
            self.expected(word, if quote == b'"' { "a \"string\"" } else { "a 'tag'" })
        })?;
        let mut text = Vec::with_capacity(body.len());
        match unescape(body, self.target.syntax, &mut text) {
            Ok(()) if text.contains(&0) => Err(self.error(word, "a string cannot hold a NUL")),
            Ok(()) => Ok(text),
            Err(_) => Err(self.error(word, "this string has an escape that is not valid")),
        }
    }

    fn line(&mut self, words: &[Word<'a>]) -> Assemble<()> {
        let Some((&first, rest)) = words.split_first() else { return Ok(()) };
        match (first.text, self.section) {
            ([b'.', ..], _) => self.directive(first, rest),
            (_, Some(scope)) => self.entry(scope, first, rest),
            ([label @ .., b':'], None) => {
                if self.labels.insert(label, self.code.len() as u32).is_some() {
                    return Err(self.error(first, "this label is defined twice"));
                }
                rest.split_first()
                    .map_or(Ok(()), |(&mnemonic, operands)| self.instruction(mnemonic, operands))
            }
            (_, None) => self.instruction(first, rest),
        }
    }

    fn directive(&mut self, name: Word, arguments: &[Word]) -> Assemble<()> {
        match (name.text, arguments, self.section) {
            (b".target", &[word], None) if self.code.is_empty() => {
                self.target = Target::named(word.text)
                    .ok_or_else(|| Target::unknown(word.text).at(self.source, word.span))?;
            }
            (b".line", &[word], None) => {
                self.lines.push(LinePair {
                    line: self.number(word, word.text)?,
                    address: self.code.len() as u32,
                });
            }
            (b".table", &[word], _) => {
                self.section = Some(
                    Scope::named(word.text)
                        .ok_or_else(|| self.expected(word, "`global` or `function`"))?,
                );
            }
            (b".unended", &[word], Some(scope)) => {
                let bytes = self.bytes(word)?;
                self.tables.tables[scope as usize].strings.extend(bytes);
            }
            (b".names", [_, ..], _) => {
                let numbers = arguments
                    .iter()
                    .map(|&word| self.number(word, word.text))
                    .collect::<Assemble<Vec<u32>>>()?;
                self.stated_names
                    .get_or_insert_default()
                    .push(numbers[0], numbers[1..].iter().copied());
            }
            (b".trailer", &[word], _) => self.trailer = self.bytes(word)?,
            _ => {
                let help = "`.target NAME` comes first, `.line NUMBER` before an instruction, and `.table SCOPE` after the code";
                return Err(self
                    .error(
                        name,
                        "this directive is unknown, out of place, or has the wrong arguments",
                    )
                    .help(help));
            }
        }
        Ok(())
    }

    fn entry(&mut self, scope: Scope, word: Word, rest: &[Word]) -> Assemble<()> {
        match (word.text[0], rest) {
            (b'"', []) => self.tables.push_string(scope, &self.string(word, b'"')?, None),
            (b'\'', [] | [_]) => {
                let text = self.string(word, b'\'')?;
                let padding = rest.first().map_or(Ok(Vec::new()), |&digits| self.bytes(digits))?;
                self.tables.push_string(scope, &text, Some(&padding))
            }
            (_, []) => self.tables.push_float(scope, self.float(word)?),
            (_, [.., last]) => return Err(self.error(*last, "a table has one item on a line")),
        };
        Ok(())
    }

    fn instruction(&mut self, mnemonic: Word, operands: &[Word<'a>]) -> Assemble<()> {
        let Some(opcode) = Opcode::from_mnemonic(mnemonic.text) else {
            let near =
                suggest::nearest(mnemonic.text, Opcode::ALL.map(|opcode| opcode.info().mnemonic));
            return Err(self.error(mnemonic, "there is no such instruction").suggest(near));
        };
        if !self.target.numbering.has(opcode) {
            return Err(self
                .error(mnemonic, format!("target `{}` lacks this instruction", self.target.name)));
        }
        let is_open_ended = opcode == Opcode::FuncDecl;
        let needed = opcode.info().operands.len() - usize::from(is_open_ended);
        if operands.len() < needed || (operands.len() > needed && !is_open_ended) {
            let message =
                format!("the number of operands must be {needed}, not {}", operands.len());
            return Err(self.error(mnemonic, message).help(opcode.info().description));
        }
        self.places.push((self.code.len() as u32, mnemonic.span));
        self.code.push(self.target.numbering.word(opcode));
        let mut words = operands.iter();
        for kind in opcode.operand_kinds().take(operands.len() + usize::from(is_open_ended)) {
            if kind == Operand::NameCount {
                self.code.push(words.len() as u32);
            } else if let Some(&word) = words.next() {
                self.operands.push(Unresolved {
                    word,
                    kind,
                    opcode,
                    address: self.code.len() as u32,
                });
                self.code.push(0);
            }
        }
        Ok(())
    }

    fn resolve(&mut self, diagnostics: &mut Diagnostics) {
        let mut function_end = 0;
        for operand in std::mem::take(&mut self.operands) {
            let scope =
                if operand.address < function_end { Scope::Function } else { Scope::Global };
            match self.value(&operand, scope) {
                Ok(value) => self.code[operand.address as usize] = value,
                Err(_) if diagnostics.is_full() => return,
                Err(error) => diagnostics.push(error),
            }
            if (operand.opcode, operand.kind) == (Opcode::FuncDecl, Operand::Address) {
                function_end = self.code[operand.address as usize];
            }
        }
    }

    fn value(
        &mut self,
        &Unresolved { word, kind, address, .. }: &Unresolved,
        scope: Scope,
    ) -> Assemble<u32> {
        match (kind, word.text) {
            (Operand::Name, _) => self.name(word, address).map(|()| 0),
            (Operand::Address, label) => self
                .labels
                .get(label)
                .copied()
                .ok_or_else(|| self.error(word, "there is no such label")),
            (Operand::Number | Operand::NameCount, [b'-', ..]) => {
                self.number(word, word.text).map(i32::cast_unsigned)
            }
            (Operand::Number | Operand::NameCount, digits) | (_, [b'@', digits @ ..]) => {
                self.number(word, digits)
            }
            (Operand::Float, _) => {
                let value = self.float(word)?;
                Ok(self
                    .tables
                    .index
                    .float(scope, value)
                    .unwrap_or_else(|| self.tables.push_float(scope, value)))
            }
            (Operand::Text | Operand::Tag, _) => {
                let is_tag = kind == Operand::Tag;
                let text = self.string(word, if is_tag { b'\'' } else { b'"' })?;
                let known = self.tables.index.string(scope, &text, is_tag);
                Ok(known.unwrap_or_else(|| {
                    self.tables.push_string(scope, &text, is_tag.then_some(&[]))
                }))
            }
        }
    }

    fn name(&mut self, word: Word, address: u32) -> Assemble<()> {
        let offset = match word.text {
            b"-" => return Ok(()),
            [b'?', digits @ ..] => {
                self.lost.push(NameUse { address, offset: self.number(word, digits)? });
                return Ok(());
            }
            [b'@', digits @ ..] => self.number(word, digits)?,
            bare => {
                let text = if is_bare(bare) { bare.to_vec() } else { self.string(word, b'"')? };
                self.tables
                    .index
                    .name(&text)
                    .unwrap_or_else(|| self.tables.push_string(Scope::Global, &text, None))
            }
        };
        self.names.push(NameUse { address, offset });
        Ok(())
    }

    fn finish(mut self, diagnostics: &mut Diagnostics) -> Dso {
        let [global, function] = self.tables.tables;
        let end = global.strings.len() as u32;
        let lost = self.lost.iter().map(|&name| NameUse {
            offset: name.offset.saturating_add(end).min(NO_NAME - 1),
            ..name
        });
        self.names.extend(lost);
        self.names.sort_unstable();
        if self.stated_names.as_ref().is_some_and(|stated| stated.uses() != self.names) {
            let error = Diagnostic::error("listing", "the `.names` lines no longer fit the code");
            diagnostics
                .push(error.help("delete them, and the name table is written in the usual order"));
        }
        let names = self
            .stated_names
            .filter(|_| !diagnostics.has_errors())
            .unwrap_or_else(|| NameTable::from_uses(&self.names));
        Dso {
            target: self.target,
            global,
            function,
            code: self.code,
            lines: self.lines,
            names,
            trailer: self.trailer,
        }
    }
}
