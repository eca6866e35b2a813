//! The names of opcode words.

use std::fmt::Write;
use std::sync::LazyLock;

use bstr::ByteSlice;
use foldhash::HashMap;
use opsmith_base::Diagnostic;
use opsmith_base::printer::Printer;
use opsmith_base::suggest::nearest;

use crate::isa::{OPCODES, Op};
use crate::text::{Caseless, parse_word};

/// The names that kbot has had, with the words that it gave them.
const OLD_NAMES: &[(&str, u32)] = &[
    ("MOD", 0x1003_7000),
    ("BITWISE_XOR", 0x1003_8000),
    ("BITWISE_NOT", 0x1003_A000),
    ("LOGICAL_XOR", 0x1005_9000),
    ("GREATER_OR_EQUAL", 0x1005_4000),
    ("PUSH_IMM", 0x1002_1000),
    ("PUSH_IMMEDIATE", 0x1002_1000),
    ("CREATE_LOCAL", 0x1002_1008),
    ("PUSH_CONSTANT", 0x1002_1001),
    ("PUSH_LOCAL_VAR", 0x1002_1002),
    ("POP_LOCAL_VAR", 0x1002_3002),
];

const UNKNOWN: &str = "UNKNOWN_";

/// What a mnemonic stands for.
#[derive(Clone, Copy)]
pub struct Word {
    pub word: u32,
    /// `None` for `UNKNOWN_`, which takes any operands.
    pub op: Option<Op>,
}

impl Word {
    pub fn check_count(self, found: usize) -> Result<(), Diagnostic> {
        match self.op.map(Op::opcode).filter(|opcode| opcode.operands.len() != found) {
            None => Ok(()),
            Some(opcode) => {
                let wanted: Vec<_> = opcode.operands.iter().map(ToString::to_string).collect();
                let wanted =
                    if wanted.is_empty() { "no operand".to_owned() } else { wanted.join(", ") };
                Err(Diagnostic::error("syntax", format!("{} takes: {wanted}", opcode.mnemonic)))
            }
        }
    }
}

/// Reads `NAME`, `NAME@0xWORD` or `UNKNOWN_0xWORD`.
pub fn parse(text: &[u8]) -> Result<Word, Diagnostic> {
    static BY_NAME: LazyLock<HashMap<Caseless, u32>> = LazyLock::new(|| {
        let names = OPCODES
            .iter()
            .map(|opcode| (opcode.mnemonic, opcode.word))
            .chain(OLD_NAMES.iter().copied());
        names.map(|(name, word)| (Caseless(name.as_bytes()), word)).collect()
    });
    if let Some(word) = text.strip_prefix(UNKNOWN.as_bytes()).and_then(parse_word) {
        return Ok(Word { word, op: None });
    }
    let (name, exact) =
        text.split_once_str("@").map_or((text, None), |(name, word)| (name, Some(word)));
    let &plain = BY_NAME.get(&Caseless(name)).ok_or_else(|| {
        Diagnostic::error("syntax", format!("unknown mnemonic `{}`", name.as_bstr()))
            .suggest(nearest(name, OPCODES.iter().map(|opcode| opcode.mnemonic)))
    })?;
    let is_same_operation = |word: &u32| (word ^ plain) & 0x100F_F000 == 0;
    let word =
        exact.map_or(Some(plain), parse_word).filter(is_same_operation).ok_or_else(|| {
            Diagnostic::error(
                "syntax",
                format!("what follows `@` is not a word of {}", name.as_bstr()),
            )
        })?;
    Ok(Word { word, op: Op::decode(word) })
}

/// Writes the name that [`parse`] reads back as `word`.
pub fn print(out: &mut Printer, word: u32, op: Option<Op>) {
    let _ = match op {
        Some(op) if op.word() == word => out.write_str(op.opcode().mnemonic),
        Some(op) => write!(out, "{}@{word:#010X}", op.opcode().mnemonic),
        None => write!(out, "{UNKNOWN}{word:#010X}"),
    };
}
