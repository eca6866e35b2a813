//! What a file's bytes depend on that its code does not say, kept in `//@dso` comments.
//!
//! ```text
//! //@dso target tge10
//! //@dso right-first integer choice
//! //@dso floats exact
//! //@dso spelling datablock
//! //@dso padding function 00A7F3 'MsgX'
//! //@dso lines Pack/Armor::onAdd 120 1x3 2
//! //@dso + 1 4
//! ```
//!
//! Nothing here can change what a script does.

use std::sync::Arc;

use bstr::ByteSlice;
use opsmith_base::printer::Printer;
use opsmith_base::{Diagnostic, Diagnostics, SourceFile, Span};

use crate::format::{Code, Dso, Scope};
use crate::isa::Opcode;
use crate::syntax::literal::{hex_byte, put_hex, put_quoted, unescape};
use crate::target::{Build, Construct, Constructs, Syntax, Target};

/// What starts a line of a record.
pub const MARKER: &str = "//@dso ";

/// The owner of the line pairs outside every function.
pub const FILE_SCOPE: &[u8] = b"(file)";

/// Where a list of lines is continued on the next comment.
const WRAP_COLUMN: usize = 96;

/// The facts about an earlier build.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    /// The game.
    pub target: Option<&'static Target>,
    /// [`Build::right_first`], where it is not the target's.
    pub right_first: Option<Constructs>,
    /// [`Build::rounds_floats`], where it is not the target's.
    pub rounds_floats: Option<bool>,
    /// Names that were in the engine's pool before the file was read.
    pub spellings: Vec<Vec<u8>>,
    /// The spare bytes of tagged strings, where they are not zero.
    pub padding: Vec<Padding>,
    /// The line pairs of each function.
    pub lines: Vec<Lines>,
}

/// The spare bytes after one tagged string.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Padding {
    /// The table that it is in.
    pub scope: Scope,
    /// The string.
    pub text: Vec<u8>,
    /// The bytes.
    pub bytes: Vec<u8>,
}

/// The lines of one function's statements, in address order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lines {
    /// From [`qualified_name`], or [`FILE_SCOPE`].
    pub owner: Vec<u8>,
    /// Each step from one line to the next, starting at 0, and how often it repeats.
    runs: Vec<(i32, u32)>,
}

impl Lines {
    /// Packs a list of lines.
    pub fn new(owner: Vec<u8>, lines: impl IntoIterator<Item = u32>) -> Self {
        let (mut runs, mut previous) = (Vec::new(), 0);
        for line in lines {
            let step = line.wrapping_sub(std::mem::replace(&mut previous, line)) as i32;
            match runs.last_mut() {
                Some((last, count)) if *last == step => *count += 1,
                _ => runs.push((step, 1)),
            }
        }
        Self { owner, runs }
    }

    /// How many lines there are.
    pub fn count(&self) -> u64 {
        self.runs.iter().map(|&(_, count)| u64::from(count)).sum()
    }

    /// The lines.
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        let steps =
            self.runs.iter().flat_map(|&(step, count)| std::iter::repeat_n(step, count as usize));
        steps.scan(0_u32, |line, step| {
            *line = line.wrapping_add_signed(step);
            Some(*line)
        })
    }

    fn read_runs(&mut self, words: &[u8]) -> Option<()> {
        for word in words.to_str().ok()?.split_ascii_whitespace() {
            let (step, count) = word.split_once('x').unwrap_or((word, "1"));
            self.runs.push((step.parse().ok()?, count.parse().ok()?));
        }
        Some(())
    }

    fn write(&self, out: &mut Printer) {
        let mut line_start = out.text().len();
        out.put(MARKER).put("lines ").put(&self.owner);
        for &(step, count) in &self.runs {
            if out.text().len() - line_start > WRAP_COLUMN {
                line_start = out.end_line().text().len();
                out.put(MARKER).put("+");
            }
            out.put(" ").integer(step);
            if count > 1 {
                out.put("x").integer(count);
            }
        }
        out.end_line();
    }
}

/// `Package/Namespace::name`, without the parts that a function lacks.
pub fn qualified_name(package: Option<&[u8]>, namespace: Option<&[u8]>, name: &[u8]) -> Vec<u8> {
    let package = package.map_or([&b""[..]; 2], |package| [package, b"/"]);
    let namespace = namespace.map_or([&b""[..]; 2], |namespace| [namespace, b"::"]);
    [package[0], package[1], namespace[0], namespace[1], name].concat()
}

impl Record {
    /// The target and the tag padding of a compiled file.
    pub fn of_tables(dso: &Dso, code: &Code) -> Self {
        let mut record = Self { target: Some(dso.target), ..Self::default() };
        let has_tags =
            code.instructions.iter().any(|instruction| instruction.opcode == Opcode::TagToStr);
        for scope in Scope::ALL.into_iter().filter(|_| has_tags) {
            for entry in dso.string_entries(code, scope) {
                if let Some(bytes) =
                    entry.padding.filter(|bytes| bytes.iter().any(|&byte| byte != 0))
                {
                    record.padding.push(Padding {
                        scope,
                        text: entry.text.into(),
                        bytes: bytes.into(),
                    });
                }
            }
        }
        record
    }

    /// The habits to compile with for `target`. Those of another game's build do not apply.
    pub fn build(&self, target: &Target) -> Build {
        if self.target.is_some_and(|recorded| recorded != target) {
            return target.build;
        }
        Build {
            right_first: self.right_first.unwrap_or(target.build.right_first),
            rounds_floats: self.rounds_floats.unwrap_or(target.build.rounds_floats),
        }
    }

    /// Reads the record of a source, wherever its lines are. A damaged line is a warning, except
    /// for an unknown target, since the file would then be compiled for the wrong game.
    pub fn read(source: &Arc<SourceFile>, diagnostics: &mut Diagnostics) -> Self {
        let text = source.text();
        let mut record = Self::default();
        for start in memchr::memmem::find_iter(text, MARKER) {
            let before = text[..start].iter().rev().find(|byte| !matches!(byte, b' ' | b'\t'));
            if !matches!(before, None | Some(b'\n' | b'\r')) {
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', &text[start..])
                .map_or(text.len(), |length| start + length);
            let (key, value) = first_word(&text[start + MARKER.len()..end]);
            if record.read_line(key, value).is_none() {
                diagnostics.push(bad_line(key, value).at(source, Span::new(start, end)));
            }
        }
        record
    }

    fn read_line(&mut self, key: &[u8], value: &[u8]) -> Option<()> {
        match (key, value) {
            (b"target", _) => self.target = Some(Target::named(value)?),
            (b"right-first", b"none") => self.right_first = Some(Constructs::NONE),
            (b"right-first", _) => {
                self.right_first =
                    Some(value.fields().try_fold(Constructs::NONE, |set, word| {
                        let named =
                            Construct::ALL.into_iter().find(|(_, name)| name.as_bytes() == word);
                        Some(set.with(named?.0))
                    })?);
            }
            (b"floats", b"rounded" | b"exact") => self.rounds_floats = Some(value == b"rounded"),
            (b"spelling", _) => self.spellings.extend(value.fields().map(Vec::from)),
            (b"padding", _) => self.padding.push(read_padding(value)?),
            (b"lines", _) => {
                let (owner, runs) = first_word(value);
                self.lines.push_mut(Lines::new(owner.into(), [])).read_runs(runs)?;
            }
            (b"+", _) => self.lines.last_mut()?.read_runs(value)?,
            _ => return None,
        }
        Some(())
    }

    /// Writes the line that names the target, which goes at the top of a file.
    pub fn write_target(&self, out: &mut Printer) {
        if let Some(target) = self.target {
            out.put(MARKER).put("target ").put(target.name).end_line();
        }
    }

    /// Writes all but the target, which goes at the bottom of a file.
    pub fn write_rest(&self, out: &mut Printer) {
        if *self == (Self { target: self.target, ..Self::default() }) {
            return;
        }
        out.end_line().line("// With the comments below, opsmith rebuilds the original .dso byte for byte. They hold no");
        out.line(
            "// code, and can be deleted; the game then reports this file's own line numbers.",
        );
        if let Some(constructs) = self.right_first {
            out.put(MARKER).put("right-first").put(if constructs == Constructs::NONE {
                " none"
            } else {
                ""
            });
            for (_, name) in
                Construct::ALL.iter().filter(|(construct, _)| constructs.contains(*construct))
            {
                out.put(" ").put(name);
            }
            out.end_line();
        }
        if let Some(is_rounded) = self.rounds_floats {
            out.put(MARKER)
                .put(if is_rounded { "floats rounded" } else { "floats exact" })
                .end_line();
        }
        for spelling in &self.spellings {
            out.put(MARKER).put("spelling ").put(spelling).end_line();
        }
        for padding in &self.padding {
            out.put(MARKER).put("padding ").put(padding.scope.name()).put(" ");
            padding.bytes.iter().for_each(|&byte| put_hex(out, byte));
            put_quoted(out.put(" "), &padding.text, b'\'', Syntax::Tribes);
            out.end_line();
        }
        self.lines.iter().for_each(|lines| lines.write(out));
    }
}

fn first_word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = text.trim_ascii();
    let (word, rest) = text.split_at(text.find_byteset(b" \t").unwrap_or(text.len()));
    (word, rest.trim_ascii_start())
}

fn read_padding(value: &[u8]) -> Option<Padding> {
    let (scope, rest) = first_word(value);
    let (digits, quoted) = first_word(rest);
    let mut text = Vec::new();
    unescape(quoted.strip_prefix(b"'")?.strip_suffix(b"'")?, Syntax::Tribes, &mut text).ok()?;
    let bytes = digits.chunks(2).map(hex_byte).collect::<Option<_>>()?;
    Some(Padding { scope: Scope::named(scope)?, text, bytes })
}

fn bad_line(key: &[u8], value: &[u8]) -> Diagnostic {
    if key == b"target" {
        return Target::unknown(value);
    }
    Diagnostic::warning("bad-record", "this `//@dso` comment is damaged, and is ignored")
        .help("delete it; it matters only for rebuilding the original file byte for byte")
}
