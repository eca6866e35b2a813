//! Reads a listing back. An address at the start of a line is only a label, so lines can be added
//! and removed without numbering the rest again.

use std::collections::HashMap;
use std::str::FromStr;
use std::sync::Arc;

use bstr::ByteSlice;
use opsmith_base::listing::is_margin;
use opsmith_base::{Diagnostic, Diagnostics, Outcome, SourceFile, Span, suggest};

use crate::format::{VERSION, is_variable_name};
use crate::isa::{Opcode, OperandKind};
use crate::limits::{MAX_INSTRUCTIONS, MAX_VARIABLES};
use crate::program::{FIRST_RESERVED, Instruction, Program};
use crate::vocabulary::{Builtin, Reserved};

/// The program that a listing describes. What the machine would stop at is a warning.
pub fn assemble(file: &Arc<SourceFile>) -> Outcome<Program> {
    let mut assembler = Assembler {
        file,
        program: Program::default(),
        slots: HashMap::new(),
        labels: HashMap::new(),
        places: Vec::new(),
        line: 0,
    };
    let mut diagnostics = Diagnostics::default();
    for line in 1..=file.line_count() {
        diagnostics.extend(assembler.read_line(&words(file, line)).err());
        if diagnostics.is_full() || assembler.places.len() > MAX_INSTRUCTIONS {
            return diagnostics.fail();
        }
    }
    if !diagnostics.has_errors() {
        assembler.finish(&mut diagnostics);
    }
    diagnostics.finish(assembler.program)
}

#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a [u8],
    span: Span,
}

impl Word<'_> {
    fn parse<T: FromStr>(self, prefix: &str) -> Option<T> {
        self.text.to_str().ok()?.strip_prefix(prefix)?.parse().ok()
    }
}

/// The words of a line, without its margin and its comment.
fn words(file: &SourceFile, line: u32) -> Vec<Word<'_>> {
    let span = file.line_span(line);
    let whole = &file.text()[span.range()];
    let code = &whole[..whole.find("//").unwrap_or(whole.len())];
    let texts = code.fields_with(|character| character.is_whitespace() || is_margin(character));
    let mut end = 0;
    let locate = |text| {
        let start = end + code[end..].find(text).unwrap_or_default();
        end = start + <[u8]>::len(text);
        Word { text, span: Span::new(span.start as usize + start, span.start as usize + end) }
    };
    texts.map(locate).collect()
}

/// `0008` and `8` are the same label.
fn label_key(text: &[u8]) -> &[u8] {
    text.trim_start_with(|character| character == '0')
}

struct Assembler<'a> {
    file: &'a Arc<SourceFile>,
    program: Program,
    slots: HashMap<&'a [u8], usize>,
    labels: HashMap<&'a [u8], usize>,
    /// The operand of each instruction, or its mnemonic if it has none.
    places: Vec<Word<'a>>,
    /// The source line that the last `@` gave.
    line: u32,
}

impl<'a> Assembler<'a> {
    fn error(&self, code: &'static str, word: Word, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(code, message).at(self.file, word.span)
    }

    fn read_line(&mut self, mut words: &[Word<'a>]) -> Result<(), Diagnostic> {
        if let [directive, operands @ ..] = words
            && directive.text.starts_with(b".")
        {
            return self.directive(*directive, operands);
        }
        while let [label, rest @ ..] = words
            && (label.text.ends_with(b":") || label.text.iter().all(u8::is_ascii_digit))
        {
            let name = label.text.strip_suffix(b":").unwrap_or(label.text);
            if self.labels.insert(label_key(name), self.places.len()).is_some() {
                return Err(self.error("duplicate-label", *label, "this label is already in use"));
            }
            words = rest;
        }
        if let [rest @ .., last] = words
            && let Some(line) = last.parse("@")
        {
            (self.line, words) = (line, rest);
        }
        match words {
            [] => Ok(()),
            [mnemonic, operands @ ..] => self.instruction(*mnemonic, operands),
        }
    }

    fn directive(&mut self, directive: Word, operands: &[Word<'a>]) -> Result<(), Diagnostic> {
        match (directive.text, operands) {
            (b".version", [version]) if version.parse("") == Some(VERSION) => Ok(()),
            (b".version", [version]) => {
                let message = format!("this release reads only listings of version {VERSION}");
                Err(self.error("unknown-version", *version, message))
            }
            (b".variable", [name]) => self.declare(*name).map(drop),
            _ => Err(self
                .error("bad-directive", directive, "this is not a directive")
                .help("the directives are `.version NUMBER` and `.variable NAME`")),
        }
    }

    fn declare(&mut self, name: Word<'a>) -> Result<usize, Diagnostic> {
        let slot = self.slots.len();
        if !is_variable_name(name.text) || self.slots.contains_key(name.text) {
            return Err(self.error("bad-name", name, "this cannot name a new variable"));
        }
        if slot == MAX_VARIABLES {
            let message = format!("the program has more than {MAX_VARIABLES} variables");
            return Err(self.error("too-many-variables", name, message));
        }
        self.slots.insert(name.text, slot);
        self.program.variables.push(name.text.to_str_lossy().into_owned());
        Ok(slot)
    }

    fn instruction(&mut self, mnemonic: Word<'a>, operands: &[Word<'a>]) -> Result<(), Diagnostic> {
        let mut opcodes = Opcode::ALL.iter().copied();
        let is_named = |opcode: &Opcode| mnemonic.text.eq_ignore_ascii_case(opcode.name().as_ref());
        let opcode = opcodes.find(is_named).ok_or_else(|| {
            let near = suggest::nearest(mnemonic.text, Opcode::ALL.iter().map(|one| one.name()));
            self.error("unknown-opcode", mnemonic, "this is not an opcode").suggest(near)
        })?;
        let takes_operand = opcode.info().operand != OperandKind::None;
        let (operand, place) = match operands {
            [] if !takes_operand => (0, mnemonic),
            [word] if takes_operand => (self.operand(opcode, *word)?, *word),
            _ => {
                let count = if takes_operand { "one" } else { "no" };
                let message = format!("`{}` takes {count} operand", opcode.name());
                return Err(self.error("operand-count", mnemonic, message));
            }
        };
        self.program.code.push(Instruction { opcode, operand, line: self.line });
        self.places.push(place);
        if self.places.len() > MAX_INSTRUCTIONS {
            let message = format!("the program has more than {MAX_INSTRUCTIONS} instructions");
            return Err(self.error("too-many-instructions", mnemonic, message));
        }
        Ok(())
    }

    fn operand(&mut self, opcode: Opcode, word: Word<'a>) -> Result<u64, Diagnostic> {
        let (operand, wanted) = match opcode.info().operand {
            OperandKind::None | OperandKind::Address => return Ok(0),
            OperandKind::Variable => return self.variable(opcode, word).map(|slot| slot as u64),
            OperandKind::Number => {
                let number = word.parse::<f64>("").filter(|number| number.is_finite());
                (number.map(f64::to_bits), "a number")
            }
            OperandKind::Builtin => {
                (Builtin::named(word.text).map(|builtin| builtin as u64), "a built-in's name")
            }
            OperandKind::Byte => {
                let byte = word.parse("").filter(|&byte| Opcode::from_byte(byte) == opcode);
                (byte.map(u64::from), "a byte that is no opcode")
            }
        };
        let message = || format!("`{}` needs {wanted}", opcode.name());
        operand.ok_or_else(|| self.error("bad-operand", word, message()))
    }

    /// A `STORE` creates its variable, as `SET` does.
    fn variable(&mut self, opcode: Opcode, name: Word<'a>) -> Result<usize, Diagnostic> {
        let known = self.slots.get(name.text).copied();
        let known = known.or_else(|| Some(FIRST_RESERVED + Reserved::named(name.text)? as usize));
        match known.or_else(|| name.parse::<u32>("#").map(|slot| slot as usize)) {
            Some(slot) => Ok(slot),
            None if opcode == Opcode::Store => self.declare(name),
            None => Err(self
                .error("unset-variable", name, "this variable is read before it is set")
                .help("put a `STORE` or a `.variable` for it further up")),
        }
    }

    /// Fills in the jumps, and warns of what the machine would stop at.
    fn finish(&mut self, diagnostics: &mut Diagnostics) {
        if self.places.is_empty() {
            let empty = Diagnostic::error("empty-program", "the listing has no instruction");
            return diagnostics.push(empty.at(self.file, Span::default()));
        }
        for (address, &place) in self.places.iter().enumerate() {
            if self.program.code[address].target().is_some() {
                match self.target(place) {
                    Ok(target) => self.program.code[address].operand = target as u64,
                    Err(error) => diagnostics.push(error),
                }
            }
            if let Some(fault) = crate::vm::certain_fault(&self.program, address) {
                let info = fault.info();
                let warning = Diagnostic::warning(info.code, info.message.english);
                diagnostics.push(warning.at(self.file, place.span).help(info.hint.english));
            }
        }
    }

    /// A number that is no label counts as an address only beyond the end of the program. Inside
    /// it, it is more likely to be the label of a line that was removed.
    fn target(&self, label: Word) -> Result<usize, Diagnostic> {
        let address = label.parse::<u32>("").map(|address| address as usize);
        let beyond = address.filter(|&address| address >= self.places.len());
        let target = self.labels.get(label_key(label.text)).copied().or(beyond);
        target.ok_or_else(|| self.error("unknown-label", label, "no line has this label"))
    }
}
