//! Reads a file, and works out which game it is for.

use opsmith_base::Diagnostic;
use opsmith_base::reader::{FormatError, Reader};

use super::{Code, Dso, LinePair, NameTable, Scope, Tables, apply_key};
use crate::isa::Opcode;
use crate::target::{BLOCKLAND_KEY, TARGETS, Target};

/// The byte that announces a code word of four bytes.
pub(super) const LONG_WORD: u8 = 0xFF;

/// The version that Blockland v13 shares with an early Tribes 2.
const SHARED_VERSION: u32 = 140;

impl Dso {
    /// Reads a file and decodes its code, so that every operand is known to be in range.
    pub fn read(bytes: &[u8]) -> Result<(Self, Code), Diagnostic> {
        let mut reader = Reader::new(bytes);
        let version = reader.u32("version")?;
        let target = Target::with_version(version).next();
        let mut dso =
            read_body(&mut reader, target.ok_or_else(|| unknown_version(version, bytes))?)?;
        if version == SHARED_VERSION && is_blockland(&dso) {
            return Err(unsupported("DSO version 140 as Blockland v13 writes it"));
        }
        let code = dso.decode()?;
        let lines_everywhere = has_lines_everywhere(&dso, &code);
        let mut targets = Target::with_version(version);
        if let Some(target) = targets.find(|target| target.lines_everywhere == lines_everywhere) {
            dso.target = target;
        }
        Ok((dso, code))
    }

    /// Reads a file of a target's version, and leaves its code unchecked.
    pub(crate) fn read_undecoded(bytes: &[u8], target: &'static Target) -> Option<Self> {
        let mut reader = Reader::new(bytes);
        reader.u32("version").ok().filter(|&version| version == target.version)?;
        read_body(&mut reader, target).ok()
    }
}

fn read_body(reader: &mut Reader, target: &'static Target) -> Result<Dso, FormatError> {
    let (mut global, mut function) = (Tables::default(), Tables::default());
    global.strings = read_strings(reader, target, "global strings")?;
    if target.strings_first {
        function.strings = read_strings(reader, target, "function strings")?;
    }
    global.floats = read_floats(reader, "global floats")?;
    if !target.strings_first {
        function.strings = read_strings(reader, target, "function strings")?;
    }
    function.floats = read_floats(reader, "function floats")?;
    let word_count = reader.count(1, "number of code words")?;
    let pair_count = reader.count(8, "number of line pairs")?;
    let code = read_code(reader, word_count)?;
    let (words, _) = reader.bytes(8 * pair_count, "line pairs")?.as_chunks();
    let lines = words.as_chunks().0.iter().map(|&[line, address]| LinePair {
        line: u32::from_le_bytes(line),
        address: u32::from_le_bytes(address),
    });
    let lines = lines.collect();
    let names = read_names(reader)?;
    Ok(Dso { target, global, function, code, lines, names, trailer: reader.rest().to_vec() })
}

fn read_strings(reader: &mut Reader, target: &Target, field: &str) -> Result<Vec<u8>, FormatError> {
    let length = reader.count(1, field)?;
    let mut strings = reader.bytes(length, field)?.to_vec();
    apply_key(&mut strings, target.string_key);
    Ok(strings)
}

fn read_floats(reader: &mut Reader, field: &str) -> Result<Vec<f64>, FormatError> {
    let count = reader.count(8, field)?;
    let (floats, _) = reader.bytes(8 * count, field)?.as_chunks();
    Ok(floats.iter().copied().map(f64::from_le_bytes).collect())
}

fn read_code(reader: &mut Reader, word_count: usize) -> Result<Vec<u32>, FormatError> {
    let mut code = Vec::with_capacity(word_count);
    let mut rest = reader.rest();
    let offset = |rest: &[u8]| reader.offset() + reader.rest().len() - rest.len();
    for _ in 0..word_count {
        let (word, length) = match *rest {
            [LONG_WORD, a, b, c, d, ..] => (u32::from_le_bytes([a, b, c, d]), 5),
            [] | [LONG_WORD, ..] => {
                return Err(FormatError::new("code", offset(rest), "the file ends inside it"));
            }
            [byte, ..] => (byte.into(), 1),
        };
        if length > 1 && word < LONG_WORD.into() {
            let cause = format!("the word {word} takes five bytes, where compilers use one");
            return Err(FormatError::new("code", offset(rest), cause));
        }
        code.push(word);
        rest = &rest[length..];
    }
    reader.bytes(reader.rest().len() - rest.len(), "code")?;
    Ok(code)
}

fn read_names(reader: &mut Reader) -> Result<NameTable, FormatError> {
    let mut names = NameTable::default();
    for _ in 0..reader.count(8, "number of names")? {
        let offset = reader.u32("offset of a name")?;
        let count = reader.count(4, "number of a name's addresses")?;
        let (addresses, _) = reader.bytes(4 * count, "addresses of a name")?.as_chunks();
        names.push(offset, addresses.iter().copied().map(u32::from_le_bytes));
    }
    Ok(names)
}

/// Blockland v13 renumbers `RETURN`, which ends every file, and hides the NULs of its strings.
fn is_blockland(dso: &Dso) -> bool {
    let mut unmasked = dso.global.strings.clone();
    apply_key(&mut unmasked, BLOCKLAND_KEY);
    let nuls = |strings: &[u8]| memchr::memchr_iter(0, strings).count();
    let ends_as_tribes = dso.code.last() == Some(&dso.target.numbering.word(Opcode::Return));
    let is_masked = dso.global.strings.last() != Some(&0) && unmasked.last() == Some(&0);
    (is_masked && nuls(&unmasked) > nuls(&dso.global.strings))
        || (!ends_as_tribes && (is_masked || unmasked.is_empty()))
}

/// Whether the first statement of file scope, or the end of the first function, has a line pair.
fn has_lines_everywhere(dso: &Dso, code: &Code) -> bool {
    let has_pair = |address| dso.lines.binary_search_by_key(&address, |pair| pair.address).is_ok();
    let first = code.instructions[0];
    match first.opcode {
        Opcode::FuncDecl if first.scope == Scope::Global => has_pair(code.operands(first)[4] - 1),
        _ => has_pair(first.address),
    }
}

fn unknown_version(version: u32, bytes: &[u8]) -> Diagnostic {
    let is_text = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    if bytes[..4].iter().all(is_text) {
        return Diagnostic::error("malformed-file", "this is text, not a DSO file")
            .help("if it is source, give it a name that ends in `.cs`");
    }
    match version {
        38 => unsupported("DSO version 38 (Torque Constructor)"),
        _ => unsupported(&format!("DSO version {version}")),
    }
}

fn unsupported(what: &str) -> Diagnostic {
    let known = TARGETS.iter().map(|target| format!("{} ({})", target.version, target.name));
    Diagnostic::error("unknown-version", format!("{what} is not supported"))
        .help(format!("the supported versions are {}", known.collect::<Vec<_>>().join(", ")))
}
