//! Listing to COB. It also reads kbot's listings, plain and annotated.

use std::sync::Arc;

use bstr::ByteSlice;
use foldhash::HashMap;
use opsmith_base::listing::is_margin;
use opsmith_base::suggest::nearest;
use opsmith_base::{Diagnostic, Diagnostics, Outcome, SourceFile, Span};

use super::mnemonic;
use crate::check::Rule;
use crate::format::directive::{Directives, Placed};
use crate::format::{Cob, MAX_STATICS, Script, TA_VERSION};
use crate::isa::{AXES, Operand};
use crate::places::Places;
use crate::syntax::lexer;
use crate::text::{is_identifier, parse_word, unquote};
use crate::{Options, Target};

/// What assembling gives.
#[derive(Clone, Debug)]
pub struct Assembled {
    /// The file; `None` after an error.
    pub outcome: Outcome<Vec<u8>>,
    /// The engine that it was checked for.
    pub target: Target,
}

/// A listing's code with its places, not yet checked.
pub(crate) struct Draft<'a> {
    pub cob: Cob<'a>,
    pub target: Target,
    pub places: Places<Span>,
    pub declarations: Declarations,
    pub diagnostics: Diagnostics,
}

/// The lines that declare what is not code.
#[derive(Default)]
pub(crate) struct Declarations {
    pub pieces: Vec<Span>,
    pub statics: Span,
}

/// Assembles a listing, with the compiler's checks.
pub fn assemble(listing: &Arc<SourceFile>, options: &Options) -> Assembled {
    let Draft { cob, target, places, mut diagnostics, .. } = draft(listing, options);
    if !diagnostics.has_errors() {
        let findings = places.check(&cob, target).into_iter();
        diagnostics.extend(findings.map(|(found, span)| found.diagnostic().at(listing, span)));
    }
    Assembled { outcome: diagnostics.finish(cob.to_bytes()), target }
}

pub(crate) fn draft<'a>(listing: &'a Arc<SourceFile>, options: &Options) -> Draft<'a> {
    let mut assembler = Assembler {
        listing,
        diagnostics: Diagnostics::default(),
        cob: Cob::default(),
        directives: Directives::default(),
        places: Places::with_capacity(listing.line_count() as usize),
        declarations: Declarations::default(),
        labels: HashMap::default(),
        references: Vec::new(),
        words: Vec::new(),
    };
    for line in 1..=listing.line_count() {
        let span = listing.line_span(line);
        if let Err(error) = assembler.line(span) {
            assembler.diagnostics.push(if error.labels.is_empty() {
                error.at(listing, span)
            } else {
                error
            });
        }
    }
    assembler.finish(options)
}

struct Assembler<'a> {
    listing: &'a Arc<SourceFile>,
    diagnostics: Diagnostics,
    cob: Cob<'a>,
    directives: Directives,
    /// Marks each instruction.
    places: Places<Span>,
    declarations: Declarations,
    /// Addresses, by the number of functions so far and the label.
    labels: HashMap<(usize, &'a [u8]), u32>,
    references: Vec<Reference>,
    /// The words of the present line.
    words: Vec<Span>,
}

/// An operand that is a name.
struct Reference {
    address: usize,
    kind: Operand,
    functions: usize,
    name: Span,
}

impl<'a> Assembler<'a> {
    fn text(&self, span: Span) -> &'a [u8] {
        &self.listing.text()[span.range()]
    }

    fn error(&self, message: impl Into<String>, span: Span) -> Diagnostic {
        Diagnostic::error("syntax", message).at(self.listing, span)
    }

    /// Splits a line into `self.words`, leaving out its margin and all that only annotates it.
    fn split(&mut self, line: Span) {
        self.words.clear();
        let text = self.text(line);
        let is_blank = |character: char| character.is_whitespace() || is_margin(character);
        let mut at = text.len() - text.trim_start_with(is_blank).len();
        while let Some(&first) = text.get(at) {
            let rest = &text[at..];
            let length = match first {
                b' ' | b'\t' | b',' => {
                    at += 1;
                    continue;
                }
                b';' | b'(' => break,
                _ if rest.starts_with(b"//")
                    || first >= 0x80 && rest.chars().next().is_some_and(is_margin) =>
                {
                    break;
                }
                b'"' => lexer::string(rest).1,
                _ => rest.iter().position(|byte| b" \t,;".contains(byte)).unwrap_or(rest.len()),
            };
            let start = line.start as usize + at;
            self.words.push(Span::new(start, start + length));
            at += length;
        }
    }

    fn line(&mut self, line: Span) -> Result<(), Diagnostic> {
        self.split(line);
        let Some(&first) = self.words.first() else { return Ok(()) };
        let text = self.text(first);
        if let Some(name) = text.strip_prefix(b".") {
            return self.directive(name, line);
        }
        let bare = text.strip_suffix(b":").unwrap_or(text);
        let is_offset = self.words.len() > 1
            && bare.iter().all(u8::is_ascii_hexdigit)
            && !bare.eq_ignore_ascii_case(b"ADD");
        if !is_offset && bare.len() < text.len() {
            let here = self.cob.code.len() as u32;
            if !is_identifier(bare)
                || self.labels.insert((self.places.headers.len(), bare), here).is_some()
            {
                return Err(self.error("this label is repeated, or is not a name", first));
            }
        }
        self.instruction(usize::from(is_offset || bare.len() < text.len()))
    }

    fn instruction(&mut self, first: usize) -> Result<(), Diagnostic> {
        let Some((&name, operands)) = self.words[first..].split_first() else { return Ok(()) };
        let word =
            mnemonic::parse(self.text(name)).map_err(|error| error.at(self.listing, name))?;
        word.check_count(operands.len()).map_err(|error| error.at(self.listing, name))?;
        if self.text(name).eq_ignore_ascii_case(b"MOD") {
            let warning =
                Diagnostic::warning("old-mnemonic", "MOD is kbot's old name for the word of XOR");
            self.diagnostics.push(
                warning
                    .at(self.listing, name)
                    .help("for a remainder, write REMAINDER or TAK_MATH_0B"),
            );
        }
        self.places.marks.push((self.cob.code.len() as u32, name));
        self.cob.code.push(word.word);
        let mut kinds = word.op.map_or(&[][..], |op| op.opcode().operands).iter();
        for &name in operands {
            let (kind, text) = (kinds.next().copied().unwrap_or(Operand::Value), self.text(name));
            let axis = || {
                AXES.iter().position(|axis| {
                    kind == Operand::Axis && text.eq_ignore_ascii_case(axis.as_bytes())
                })
            };
            let known = parse_word(text).or_else(|| Some(axis()? as u32));
            if known.is_none() {
                let (address, functions) = (self.cob.code.len(), self.places.headers.len());
                self.references.push(Reference { address, kind, functions, name });
            }
            self.cob.code.push(known.unwrap_or(0));
        }
        Ok(())
    }

    fn argument(&self, span: Span) -> Result<Vec<u8>, Diagnostic> {
        let text = self.text(span);
        let Some(quoted) = text.strip_prefix(b"\"") else { return Ok(text.to_vec()) };
        quoted
            .strip_suffix(b"\"")
            .and_then(unquote)
            .ok_or_else(|| self.error("this string is not closed, or has a bad escape", span))
    }

    /// A name in quotes, or else the rest of the line, as kbot writes it.
    fn declared_name(&self, line: Span) -> Result<Vec<u8>, Diagnostic> {
        let whole = self.words[1..].iter().copied().reduce(Span::to);
        let name = self.argument(whole.ok_or_else(|| self.error("expected a name", line))?)?;
        if name.contains(&0) {
            Err(self.error("a name cannot hold a zero byte", line))
        } else {
            Ok(name)
        }
    }

    fn directive(&mut self, name: &[u8], line: Span) -> Result<(), Diagnostic> {
        match (name, &self.words[1..]) {
            (b"piece", _) => {
                self.cob.pieces.push(self.declared_name(line)?.into());
                self.declarations.pieces.push(line);
            }
            (b"script", _) => {
                let name = self.declared_name(line)?.into();
                self.cob.scripts.push(Script { name, entry: self.cob.code.len() as u32 });
                self.places.headers.push((line, Vec::new()));
            }
            (b"statics", arguments) => {
                let count = arguments.first().and_then(|&count| parse_word(self.text(count)));
                let wrong =
                    || self.error(format!("`.statics` takes a number up to {MAX_STATICS}"), line);
                self.cob.statics = count.filter(|&count| count <= MAX_STATICS).ok_or_else(wrong)?;
                self.declarations.statics = line;
            }
            (_, arguments) => {
                let arguments = arguments
                    .iter()
                    .map(|&span| self.argument(span))
                    .collect::<Result<Vec<_>, _>>()?;
                let arguments: Vec<&[u8]> = arguments.iter().map(Vec::as_slice).collect();
                match (self.directives.apply(name, &arguments)?, self.places.headers.last_mut()) {
                    (Some(Placed::Text(words)), _) => self.cob.code.extend(words),
                    (Some(Placed::Allow(rules)), Some((_, allowed))) => allowed.extend(rules),
                    (Some(Placed::Allow(_)), None) => {
                        return Err(self.error("`.allow` belongs under a `.script`", line));
                    }
                    (None, _) => {}
                }
            }
        }
        Ok(())
    }

    fn resolve(&mut self) {
        fn indexes<'n>(
            names: impl DoubleEndedIterator<Item = &'n [u8]> + ExactSizeIterator,
        ) -> HashMap<&'n [u8], u32> {
            names.enumerate().rev().map(|(index, name)| (name, index as u32)).collect()
        }
        let pieces = indexes(self.cob.pieces.iter().map(|piece| &**piece));
        let scripts = indexes(self.cob.scripts.iter().map(|script| &*script.name));
        for &Reference { address, kind, functions, name } in &self.references {
            let text = self.text(name);
            let (found, known) = match kind {
                Operand::Piece => (pieces.get(text), Some(&pieces)),
                Operand::Script => (scripts.get(text), Some(&scripts)),
                Operand::Address => (self.labels.get(&(functions, text)), None),
                _ => (None, None),
            };
            match found {
                Some(&word) => self.cob.code[address] = word,
                None if self.diagnostics.is_full() => break,
                None => {
                    let mut known: Vec<_> = known.into_iter().flat_map(HashMap::keys).collect();
                    known.sort_unstable();
                    let is_call = kind == Operand::Script;
                    let error = Diagnostic::error(
                        if is_call { Rule::InvalidCall.into() } else { "unknown-name" },
                        format!("`{}` is no {kind}", text.as_bstr()),
                    );
                    self.diagnostics
                        .push(error.at(self.listing, name).suggest(nearest(text, known)));
                }
            }
        }
    }

    fn finish(mut self, options: &Options) -> Draft<'a> {
        self.resolve();
        let settings = options.around(self.directives.settings);
        self.cob.version = settings.version.unwrap_or(TA_VERSION);
        let target = settings.target.unwrap_or(Target::of_version(self.cob.version));
        self.diagnostics.extend(self.directives.move_entries(&mut self.cob).err());
        self.cob.sounds = self.directives.sounds;
        self.cob.layout = self.directives.layout;
        let Self { cob, places, declarations, diagnostics, .. } = self;
        Draft { cob, target, places, declarations, diagnostics }
    }
}
