//! Includes, macros and conditionals: from a file's tokens to those that the parser reads.

mod conditional;
mod macros;
mod origins;

use std::borrow::Cow;
use std::sync::Arc;

use bstr::ByteSlice;
use bumpalo::Bump;
use opsmith_base::{Diagnostic, Diagnostics, SourceFile, Span};

use self::conditional::Branch;
use self::macros::Macros;
pub use self::origins::Origins;
use self::origins::Via;
use crate::Dialect;
use crate::format::{KINGDOMS_VERSION, TA_VERSION};
use crate::syntax::lexer::Lexed;
use crate::syntax::token::{Kind, Place, Token};

/// The deepest chain of includes.
pub const MAX_INCLUDE_DEPTH: usize = 64;

/// The most tokens that macros and includes may add to a file.
pub const MAX_ADDED_TOKENS: usize = 4_000_000;

/// Finds included files.
pub trait Includes {
    /// The file that `#include "name"` means in the file `from`.
    fn find(&self, name: &[u8], from: &SourceFile) -> Result<Arc<Lexed>, Diagnostic>;
}

/// No files to include.
pub struct NoIncludes;

impl Includes for NoIncludes {
    fn find(&self, name: &[u8], _: &SourceFile) -> Result<Arc<Lexed>, Diagnostic> {
        Err(missing_include(name))
    }
}

/// The error for an include that is nowhere.
pub fn missing_include(name: &[u8]) -> Diagnostic {
    Diagnostic::error("missing-include", format!("cannot find `{}`", name.as_bstr()))
}

/// Owns what tokens and trees borrow.
#[derive(Default)]
pub struct Arena {
    /// The memory of the tree.
    pub tree: Bump,
    files: typed_arena::Arena<Arc<Lexed>>,
}

impl Arena {
    /// An arena with room for the tree of a source.
    pub fn for_source(source: &Lexed) -> Self {
        Self { tree: Bump::with_capacity(source.tokens.len() * 24), ..Self::default() }
    }
}

/// A file after preprocessing.
pub struct Preprocessed<'a> {
    /// The tokens, ending with [`Kind::End`].
    pub tokens: Cow<'a, [Token]>,
    /// Where they come from.
    pub origins: Origins<'a>,
    /// The version that `#define TA` or `#define TAK` asks for.
    pub version: Option<u32>,
    /// The tokens that conditionals left out, each run with its [`Place::origin`].
    pub skipped: Vec<(u32, &'a [Token])>,
}

/// What the preprocessor needs besides the file.
pub struct Context<'a, 'p> {
    /// Where included files come from.
    pub includes: &'p dyn Includes,
    /// Macros to define first.
    pub defines: &'p [(String, String)],
    /// The compiler to imitate.
    pub dialect: Dialect,
    /// The version, if it is stated outside the file.
    pub version: Option<u32>,
    /// The owner of included files.
    pub arena: &'a Arena,
}

/// Preprocesses a file.
pub fn preprocess<'a>(
    source: &'a Lexed,
    context: Context<'a, '_>,
    diagnostics: &mut Diagnostics,
) -> Preprocessed<'a> {
    let mut preprocessor = Preprocessor {
        context,
        diagnostics,
        origins: Origins::default(),
        macros: Macros::default(),
        once: Vec::new(),
        skipped: Vec::new(),
        version: None,
        allowance: MAX_ADDED_TOKENS,
        depth: 0,
    };
    let root = preprocessor.origins.add(&source.file, Via::Root);
    let Context { defines, dialect, .. } = preprocessor.context;
    if !source.has_hash && defines.is_empty() && !dialect.is_scriptor() {
        let tokens = Cow::Borrowed(&source.tokens[..]);
        let origins = preprocessor.origins;
        return Preprocessed { tokens, origins, version: None, skipped: Vec::new() };
    }
    let mut tokens = Vec::with_capacity(source.tokens.len() + 256);
    preprocessor.predefine();
    // Passing a limit is reported where it happens, and leaves nothing worth parsing.
    if preprocessor.file(source, root, &mut tokens).is_err() {
        tokens.clear();
    }
    tokens.extend(source.tokens.last());
    Preprocessed {
        tokens: tokens.into(),
        origins: preprocessor.origins,
        version: preprocessor.version,
        skipped: preprocessor.skipped,
    }
}

/// A limit was passed.
struct Abort;

struct Preprocessor<'a, 'p, 'd> {
    context: Context<'a, 'p>,
    diagnostics: &'d mut Diagnostics,
    origins: Origins<'a>,
    macros: Macros<'a>,
    /// The files that said `#pragma once`.
    once: Vec<&'a str>,
    skipped: Vec<(u32, &'a [Token])>,
    version: Option<u32>,
    /// How many more tokens may be added.
    allowance: usize,
    /// The number of open includes.
    depth: usize,
}

/// Tokens of one text, which get their origin as they are taken.
#[derive(Clone, Copy)]
struct Line<'a> {
    tokens: &'a [Token],
    origin: u32,
}

impl Line<'_> {
    fn get(&self, index: usize) -> Option<Token> {
        self.tokens.get(index).map(|token| with_origin(token, self.origin))
    }

    fn iter(&self) -> impl Iterator<Item = Token> {
        self.tokens.iter().map(|token| with_origin(token, self.origin))
    }

    fn from(self, index: usize) -> Self {
        Self { tokens: self.tokens.get(index..).unwrap_or_default(), ..self }
    }
}

#[inline]
fn with_origin(token: &Token, origin: u32) -> Token {
    Token { place: Place { origin, ..token.place }, ..*token }
}

impl<'a> Preprocessor<'a, '_, '_> {
    fn report(&mut self, diagnostic: Diagnostic, place: Place) {
        self.diagnostics.push(self.origins.locate(diagnostic, place));
    }

    fn error(&mut self, message: impl Into<String>, place: Place) {
        self.report(Diagnostic::error("preprocessor", message), place);
    }

    fn abort(&mut self, message: String, place: Place) -> Abort {
        self.report(Diagnostic::error("limit", message), place);
        Abort
    }

    fn spend(&mut self, tokens: usize, place: Place) -> Result<(), Abort> {
        self.allowance = self.allowance.checked_sub(tokens + 1).ok_or_else(|| {
            self.abort(
                format!("macros and includes add more than {MAX_ADDED_TOKENS} tokens"),
                place,
            )
        })?;
        Ok(())
    }

    /// Lexes text that is in no file.
    fn invent(&mut self, name: &str, text: impl Into<Vec<u8>>) -> &'a Lexed {
        self.context.arena.files.alloc(Arc::new(Lexed::new(SourceFile::new(name, text))))
    }

    fn predefine(&mut self) {
        let Context { defines, dialect, version, .. } = self.context;
        let game = if version == Some(KINGDOMS_VERSION) { "TAK" } else { "TA" };
        let game = dialect.is_scriptor().then_some((game, ""));
        for (name, body) in
            game.into_iter().chain(defines.iter().map(|(name, body)| (&**name, &**body)))
        {
            let lexed = self.invent("<defines>", format!("{name} {body}"));
            let origin = self.origins.add(&lexed.file, Via::Root);
            self.define(
                Line { tokens: lexed.content(), origin },
                Place { origin, span: Span::default() },
            );
        }
        if game.is_some() && defines.iter().all(|(name, _)| name != "TA" && name != "TAK") {
            self.version = None;
        }
    }

    fn file(&mut self, file: &'a Lexed, origin: u32, out: &mut Vec<Token>) -> Result<(), Abort> {
        let mut branches: Vec<Branch> = Vec::new();
        let mut rest = file.content();
        while !rest.is_empty() {
            let is_active = branches.last().is_none_or(Branch::is_active);
            let text = rest.iter().position(|token| token.kind == Kind::Hash).unwrap_or(rest.len());
            if is_active {
                self.expand(&rest[..text], Some(origin), out)?;
            } else if text > 0 {
                self.skipped.push((origin, &rest[..text]));
            }
            let Some((hash, after)) = rest[text..].split_first() else { break };
            let length = after.iter().position(|token| token.starts_line).unwrap_or(after.len());
            let line = Line { tokens: &after[..length], origin };
            // The parser may never see it, and the rest of the file would be lost in silence.
            if let Some(open) = line.iter().last().filter(|last| last.kind == Kind::OpenComment) {
                self.error("this comment is never closed", open.place);
            }
            self.directive(with_origin(hash, origin).place, line, &mut branches, out)?;
            rest = &after[length..];
        }
        if let Some(branch) = branches.last() {
            let is_tolerated = self.context.dialect.is_scriptor() && branch.is_active();
            let kind = if is_tolerated { Diagnostic::warning } else { Diagnostic::error };
            self.report(kind("preprocessor", "this conditional has no `#endif`"), branch.place);
        }
        Ok(())
    }

    fn directive(
        &mut self,
        hash: Place,
        line: Line<'a>,
        branches: &mut Vec<Branch>,
        out: &mut Vec<Token>,
    ) -> Result<(), Abort> {
        let Some(word) = line.get(0) else { return Ok(()) };
        let (place, rest) = (hash.to(word.place), line.from(1));
        let mut name = [0; 8];
        let name = match self.origins.text(word.place) {
            written if written.len() <= name.len() => {
                name[..written.len()].copy_from_slice(written);
                name.make_ascii_lowercase();
                &name[..written.len()]
            }
            written => written,
        };
        match name {
            b"if" | b"ifdef" | b"ifndef" | b"elif" | b"else" | b"endif" => {
                return self.conditional(name, place, rest, branches);
            }
            _ if !branches.last().is_none_or(Branch::is_active) => {
                self.skipped.push((line.origin, line.tokens));
            }
            b"define" => self.define(rest, place),
            b"undef" => {
                if let Some(name) = self.macro_name(rest, place) {
                    self.macros.undefine(name);
                }
            }
            b"include" => self.include(rest, place, out)?,
            b"pragma" if rest.get(0).is_some_and(|it| self.origins.text(it.place) == b"once") => {
                self.once.push(self.origins.file(place).name());
            }
            b"pragma" => {}
            b"error" | b"warning" => {
                let whole = rest.iter().fold(place, |whole, token| whole.to(token.place));
                let kind = if name == b"error" { Diagnostic::error } else { Diagnostic::warning };
                self.report(kind("preprocessor", self.origins.text(whole).to_str_lossy()), whole);
            }
            _ => self.error(
                format!("unknown directive `#{}`", self.origins.text(word.place).as_bstr()),
                place,
            ),
        }
        Ok(())
    }

    /// Scriptor takes the version from these two macros, and keeps one of them defined.
    fn note_game(&mut self, name: &[u8]) {
        let (version, other) = match name {
            _ if self.context.dialect == Dialect::Barsc => return,
            b"TA" => (TA_VERSION, "TAK"),
            b"TAK" => (KINGDOMS_VERSION, "TA"),
            _ => return,
        };
        self.version = Some(version);
        if self.context.dialect.is_scriptor() {
            self.macros.undefine(other.as_bytes());
        }
    }

    fn include(
        &mut self,
        line: Line<'a>,
        directive: Place,
        out: &mut Vec<Token>,
    ) -> Result<(), Abort> {
        let mut words = Vec::new();
        match line.get(0).map(|token| token.kind) {
            Some(Kind::Less) => words.extend(line.iter()),
            _ => self.expand(line.tokens, Some(line.origin), &mut words)?,
        }
        let place = match words[..] {
            [Token { kind: Kind::Text, place, .. }, ..] => place,
            [Token { kind: Kind::Less, place, .. }, .., last] if last.kind == Kind::Greater => {
                place.to(last.place)
            }
            _ => {
                self.error("`#include` needs a file's name in quotes", directive);
                return Ok(());
            }
        };
        let quoted = self.origins.text(place);
        if self.depth == MAX_INCLUDE_DEPTH {
            return Err(
                self.abort(format!("includes are nested deeper than {MAX_INCLUDE_DEPTH}"), place)
            );
        }
        let file = match self
            .context
            .includes
            .find(&quoted[1..quoted.len() - 1], self.origins.file(directive))
        {
            Ok(file) => &**self.context.arena.files.alloc(file),
            Err(error) => {
                self.report(error, place);
                return Ok(());
            }
        };
        if self.once.contains(&file.file.name()) {
            return Ok(());
        }
        self.spend(file.tokens.len(), place)?;
        let origin = self.origins.add(&file.file, Via::Include(place));
        self.depth += 1;
        self.file(file, origin, out)?;
        self.depth -= 1;
        Ok(())
    }
}
