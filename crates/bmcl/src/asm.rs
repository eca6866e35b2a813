//! Assembles what the compiler writes, so that compiled code can run with no other tool. It knows
//! only the instructions of [`crate::isa`] and the directives that the compiler uses.

use foldhash::HashMap;
use opsmith_base::Diagnostic;

use crate::codes;
use crate::isa::{Branch, Form, Mnemonic};

/// Assembled code and data, ready to be put at their origin.
#[derive(Clone, Debug, Default)]
pub struct Image {
    /// The text section and, from the next multiple of 4, the data section.
    pub bytes: Vec<u8>,
    /// The size of the text section.
    pub text_size: u32,
    /// The value of each label and `equ`.
    pub symbols: HashMap<String, u32>,
}

/// Assembles `text` to run at `origin`. `externals` are the addresses of the game's routines.
pub fn assemble(
    text: &str,
    origin: u32,
    externals: HashMap<String, u32>,
) -> Result<Image, Diagnostic> {
    let mut assembler =
        Assembler { symbols: externals, origins: [origin, 0], ..Assembler::default() };
    // The first pass finds the size of the text, the second the addresses of the data.
    for pass in 0..3 {
        assembler.is_last_pass = pass == 2;
        assembler.origins[1] = origin + assembler.sections[0].len().next_multiple_of(4) as u32;
        assembler.sections = Default::default();
        for (number, line) in (1..).zip(text.lines()) {
            assembler.line(line).ok_or_else(|| {
                Diagnostic::error(
                    codes::SYNTAX,
                    format!("cannot assemble line {number}: {}", line.trim()),
                )
            })?;
        }
    }
    let [mut bytes, data] = assembler.sections;
    let text_size = bytes.len() as u32;
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    bytes.extend(data);
    Ok(Image { bytes, text_size, symbols: assembler.symbols })
}

#[derive(Clone, Copy)]
enum Address {
    /// The mode and register fields of a mode that needs no further word.
    Plain(u16),
    /// An address register and a displacement.
    Displaced(u16, i32),
    Absolute(i32),
    Immediate(i32),
}

const ADDRESS_REGISTER: u16 = 0o10;

impl Address {
    fn field(self) -> u16 {
        match self {
            Self::Plain(field) => field,
            Self::Displaced(register, -32768..=32767) => 0o50 | register,
            Self::Displaced(register, _) => 0o60 | register,
            Self::Absolute(_) => 0o71,
            Self::Immediate(_) => 0o74,
        }
    }

    fn is_data_register(self) -> bool {
        self.field() < ADDRESS_REGISTER
    }

    /// A register's number, or a quick constant, in the upper register field.
    fn upper(self) -> u16 {
        let number =
            if let Self::Immediate(constant) = self { constant as u16 } else { self.field() };
        (number & 7) << 9
    }
}

#[derive(Default)]
struct Assembler {
    symbols: HashMap<String, u32>,
    sections: [Vec<u8>; 2],
    origins: [u32; 2],
    section: usize,
    is_last_pass: bool,
}

impl Assembler {
    fn here(&self) -> u32 {
        self.origins[self.section] + self.sections[self.section].len() as u32
    }

    fn put(&mut self, bytes: &[u8]) {
        self.sections[self.section].extend_from_slice(bytes);
    }

    fn line(&mut self, line: &str) -> Option<()> {
        let mut fields = line.split(';').next()?.split('\t');
        let [label, operation, operands] = [(); 3].map(|()| fields.next().unwrap_or_default());
        if !label.is_empty() {
            let value = if operation == "equ" { self.value(operands)? as u32 } else { self.here() };
            self.symbols.insert(label.trim_end_matches(':').to_owned(), value);
        }
        match operation {
            "" | "equ" | "xdef" | "xref" | "end" => {}
            "text" | "data" => self.section = usize::from(operation == "data"),
            "even" => self.put(&[0][..self.here() as usize % 2]),
            "dc.b" => {
                self.put(operands.strip_prefix('\'')?.strip_suffix("',0")?.as_bytes());
                self.put(&[0]);
            }
            "dcb.l" => self.put(&vec![0; 4 * operands.strip_suffix(",0")?.parse::<usize>().ok()?]),
            "dc.l" => {
                for operand in operands.split(',') {
                    self.put(&self.value(operand)?.to_be_bytes());
                }
            }
            _ if let Some(mnemonic) = Mnemonic::parse(operation) => {
                self.instruction(mnemonic, operands)?
            }
            _ => self.branch(operation, operands)?,
        }
        Some(())
    }

    /// A sum of numbers and symbols.
    fn value(&self, text: &str) -> Option<i32> {
        text.split('+').try_fold(0_i32, |sum, term| {
            let symbol = || self.symbols.get(term).map(|&value| value as i32);
            let term = term.parse().ok().or_else(symbol).or((!self.is_last_pass).then_some(0))?;
            Some(sum.wrapping_add(term))
        })
    }

    fn address(&self, text: &str) -> Option<Address> {
        let indirect = |mode: u16, name: &str| Some(Address::Plain(mode | register(name)? & 7));
        if let Some(constant) = text.strip_prefix('#') {
            return self.value(constant).map(Address::Immediate);
        }
        let Some((before, rest)) = text.split_once('(') else {
            return register(text).map(Address::Plain);
        };
        let (inside, after) = rest.split_once(')')?;
        match (before, inside.split_once(','), after) {
            ("", None, ".l") => self.value(inside).map(Address::Absolute),
            ("", None, "") => indirect(0o20, inside),
            ("", None, "+") => indirect(0o30, inside),
            ("-", None, "") => indirect(0o40, inside),
            ("", Some((offset, base)), "") => {
                Some(Address::Displaced(register(base)? & 7, self.value(offset)?))
            }
            _ => None,
        }
    }

    fn encode(&mut self, words: &[u16], addresses: &[Address]) {
        /// Introduces a 32-bit displacement with no index register.
        const LONG_DISPLACEMENT: u16 = 0x0170;
        words.iter().for_each(|word| self.put(&word.to_be_bytes()));
        for address in addresses {
            match *address {
                Address::Plain(_) => {}
                Address::Displaced(_, offset @ -32768..=32767) => {
                    self.put(&(offset as i16).to_be_bytes())
                }
                Address::Displaced(_, offset) => {
                    self.encode(&[LONG_DISPLACEMENT], &[Address::Absolute(offset)])
                }
                Address::Absolute(value) | Address::Immediate(value) => {
                    self.put(&value.to_be_bytes())
                }
            }
        }
    }

    fn instruction(&mut self, mnemonic: Mnemonic, operands: &str) -> Option<()> {
        let word = mnemonic.word();
        match mnemonic.form() {
            Form::Plain => self.encode(&[word], &[]),
            Form::Single => {
                let operand = self.address(operands)?;
                self.encode(&[word | operand.field()], &[operand]);
            }
            Form::Multiple => self.multiple(word, operands)?,
            Form::Long => {
                /// In the second word: the operation is signed.
                const SIGNED: u16 = 0x0800;
                let (source, registers) = split_operands(operands)?;
                let (remainder, result) =
                    registers.split_once(':').unwrap_or((registers, registers));
                let remainder = if mnemonic == Mnemonic::Muls { 0 } else { register(remainder)? };
                let source = self.address(source)?;
                self.encode(
                    &[word | source.field(), register(result)? << 12 | SIGNED | remainder],
                    &[source],
                );
            }
            _ => {
                let (source, destination) = split_operands(operands)?;
                self.two_operands(mnemonic, self.address(source)?, self.address(destination)?)?;
            }
        }
        Some(())
    }

    fn two_operands(
        &mut self,
        mnemonic: Mnemonic,
        source: Address,
        destination: Address,
    ) -> Option<()> {
        let (from, to) = (source.field(), destination.field());
        let (fields, addresses): (u16, &[Address]) = match (mnemonic.form(), source) {
            (Form::Move, _) => {
                (destination.upper() | (to & 0o70) << 3 | from, &[source, destination])
            }
            (Form::MoveQuick, Address::Immediate(constant)) => {
                (destination.upper() | u16::from(i8::try_from(constant).ok()? as u8), &[])
            }
            (Form::Arithmetic, _)
                if mnemonic == Mnemonic::Eor || !destination.is_data_register() =>
            {
                (source.upper() | 0x100 | to, &[destination])
            }
            (Form::Arithmetic | Form::ToAddress, _) => (destination.upper() | from, &[source]),
            (Form::Immediate, Address::Immediate(_)) => (to, &[source, destination]),
            (Form::Quick | Form::Shift, Address::Immediate(1..=8)) => {
                (source.upper() | to, &[destination])
            }
            (Form::Shift, Address::Plain(_)) => (source.upper() | 0x20 | to, &[]),
            (Form::Exchange, _) if destination.is_data_register() => (source.upper() | to, &[]),
            (Form::Exchange, _) => ((source.upper() | to | 0x80), &[]),
            _ => return None,
        };
        // `exg` with an address register has another mode, which lacks a bit of the usual word.
        let cleared =
            if mnemonic == Mnemonic::Exg && !destination.is_data_register() { 0x40 } else { 0 };
        self.encode(&[mnemonic.word() & !cleared | fields], addresses);
        Some(())
    }

    fn multiple(&mut self, word: u16, operands: &str) -> Option<()> {
        let mask = |list: &str| {
            let (first, last) = list.split_once('-')?;
            Some(
                (register(first)?..=register(last)?)
                    .fold(0_u16, |mask, register| mask | 1 << register),
            )
        };
        let words = match split_operands(operands)? {
            (list, "-(sp)") => [word | 0o47, mask(list)?.reverse_bits()],
            ("(sp)+", list) => [word | 0x400 | 0o37, mask(list)?],
            _ => return None,
        };
        self.encode(&words, &[]);
        Some(())
    }

    fn branch(&mut self, operation: &str, target: &str) -> Option<()> {
        let (name, size) = operation.split_once('.')?;
        let branch = Branch::ALL.into_iter().find(|branch| branch.text() == name)?;
        let word = 0x6000 | (branch as u16) << 8;
        let distance = self.value(target)?.wrapping_sub(self.here() as i32 + 2);
        let distance = if self.is_last_pass { distance } else { 2 };
        match size {
            "s" if distance != 0 => {
                self.encode(&[word | u16::from(i8::try_from(distance).ok()? as u8)], &[])
            }
            "w" => self.encode(&[word, i16::try_from(distance).ok()? as u16], &[]),
            "l" => self.encode(&[word | 0xFF], &[Address::Absolute(distance)]),
            _ => return None,
        }
        Some(())
    }
}

/// 0 to 7 for the data registers, and 8 to 15 for the address registers.
fn register(name: &str) -> Option<u16> {
    match name.as_bytes() {
        b"sp" => Some(ADDRESS_REGISTER | 7),
        [b'd', digit @ b'0'..=b'7'] => Some(u16::from(digit - b'0')),
        [b'a', digit @ b'0'..=b'7'] => Some(ADDRESS_REGISTER | u16::from(digit - b'0')),
        _ => None,
    }
}

/// Splits at the comma that is outside parentheses.
fn split_operands(operands: &str) -> Option<(&str, &str)> {
    let skipped = if operands.starts_with('(') { operands.find(')')? } else { 0 };
    let comma = skipped + operands[skipped..].find(',')?;
    Some((&operands[..comma], &operands[comma + 1..]))
}
