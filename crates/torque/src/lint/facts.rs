//! What one script contributes to its mod. It depends on no other file.

use std::sync::Arc;

use bstr::ByteSlice;
use opsmith_base::{Diagnostics, SourceFile, Span};

use super::{calls_function, literal_text};
use crate::compile::{self, Options};
use crate::format::Dso;
use crate::record::Record;
use crate::syntax::ast::{
    Expr, ExprKind, Function, Name, Object, Script, Statement, StatementKind,
};
use crate::syntax::walk::Part;
use crate::syntax::{Arena, Symbols};
use crate::target::Syntax;
use crate::{Target, decompile};

/// A name in lower case; empty for none, or for one that is worked out at run time.
pub(super) type Key = Box<[u8]>;

pub(super) fn key(name: &[u8]) -> Key {
    name.to_ascii_lowercase().into()
}

/// The endings of the files that `exec` usually loads.
const SCRIPT_ENDINGS: [&[u8]; 3] = [b"cs", b"gui", b"mis"];

/// The slots whose value is a namespace above the object's own.
const NAMESPACE_SLOTS: [&[u8]; 3] = [b"className", b"class", b"superClass"];

/// The functions, loads and namespaces of one script.
#[derive(Debug, Default)]
pub struct Facts {
    pub(super) definitions: Vec<Definition>,
    pub(super) loads: Vec<Load>,
    /// Each namespace with one that may lie above it.
    pub(super) links: Vec<[Key; 2]>,
    /// The file names of scripts that it does more with than load, such as write or look for.
    pub(super) mentions: Vec<Key>,
    /// The text that the definitions are in; `None` for a compiled file.
    pub(super) source: Option<Arc<SourceFile>>,
    /// Whether it has an error, so that the game defines nothing of it.
    pub(super) is_broken: bool,
}

#[derive(Debug)]
pub(super) struct Definition {
    /// Its name, its namespace and its package.
    pub keys: [Key; 3],
    /// Its qualified name.
    pub span: Span,
}

impl Definition {
    pub fn new(package: Option<Name>, function: &Function, symbols: &Symbols) -> Self {
        let names = [Some(function.name), function.namespace, package];
        Self {
            keys: names
                .map(|name| name.map_or_else(Key::default, |it| key(symbols.text(it.symbol)))),
            span: function.namespace.unwrap_or(function.name).span.to(function.name.span),
        }
    }
}

/// An `exec` statement whose one argument is a literal.
#[derive(Debug)]
pub(super) struct Load {
    pub written: Box<[u8]>,
    /// The number of its block in the file; [`FILE_SCOPE`] if it runs whenever the file does.
    pub block: u32,
}

pub(super) const FILE_SCOPE: u32 = 0;

impl Facts {
    /// The facts of a source, as far as it parses.
    pub fn of_source(source: &Arc<SourceFile>, options: &Options) -> Self {
        let record = Record::read(source, &mut Diagnostics::default());
        let (arena, target) = (compile::arena_for(source), options.target_for(&record));
        let parsed = compile::parse(&arena, source, target, &record);
        let facts = Self::of_script(&parsed.script, target);
        Self {
            source: (!facts.definitions.is_empty()).then(|| Arc::clone(source)),
            is_broken: parsed.diagnostics.has_errors(),
            ..facts
        }
    }

    /// The facts of a compiled file. If its code has no source, they are its functions alone.
    pub fn of_compiled(bytes: &[u8]) -> Self {
        let Ok((dso, code)) = Dso::read(bytes) else { return Self::default() };
        if let Ok(script) = decompile::script(&Arena::new(), &dso, &code) {
            return Self::of_script(&script, dso.target);
        }
        let definitions = code.functions().map(|function| {
            let name = |index: usize| dso.name(code.operands(function[0])[index]);
            let keys = [0, 1, 2].map(|index| key(name(index).unwrap_or_default()));
            Definition { keys, span: Span::default() }
        });
        Self { definitions: definitions.collect(), ..Self::default() }
    }

    pub(super) fn of_script(script: &Script, target: &Target) -> Self {
        let mut gatherer = Gatherer {
            facts: Self::default(),
            symbols: &script.symbols,
            blocks: FILE_SCOPE,
            wants_links: target.syntax == Syntax::Tribes,
        };
        for (package, function) in script.functions() {
            gatherer.facts.definitions.push(Definition::new(package, function, &script.symbols));
            gatherer.block(function.body.statements);
        }
        script.statements().for_each(|statement| gatherer.statement(statement, FILE_SCOPE));
        let mut facts = gatherer.facts;
        facts.links.sort_unstable();
        facts.links.dedup();
        facts
    }
}

/// The last part of a path.
pub(super) fn file_name(path: &[u8]) -> &[u8] {
    &path[path.rfind_byteset(b"/\\").map_or(0, |slash| slash + 1)..]
}

struct Gatherer<'pass, 'a> {
    facts: Facts,
    symbols: &'pass Symbols<'a>,
    /// The number of the last block.
    blocks: u32,
    /// Links serve only where the engine's own classes are known.
    wants_links: bool,
}

impl Gatherer<'_, '_> {
    fn block(&mut self, statements: &[Statement]) {
        self.blocks += 1;
        let block = self.blocks;
        statements.iter().for_each(|statement| self.statement(statement, block));
    }

    fn statement(&mut self, statement: &Statement, block: u32) {
        if let StatementKind::Expr(Expr { kind: ExprKind::Call(call), .. }) = statement.kind
            && calls_function(call, "exec", self.symbols)
            && let [path] = call.arguments
            && let Some(path) = literal_text(path, self.symbols)
        {
            return self.facts.loads.push(Load { written: path.into(), block });
        }
        statement.each_part(|part| match part {
            Part::Block(inner) => self.block(inner.statements),
            Part::Value(expr) | Part::Action(expr) => {
                expr.each_within(&mut |expr| match expr.kind {
                    ExprKind::Text(text) => self.text(self.symbols.text(text)),
                    ExprKind::Object(object) if self.wants_links => self.object(object),
                    _ => {}
                });
            }
        });
    }

    fn text(&mut self, text: &[u8]) {
        let ends_in = |ending: &&[u8]| {
            let Some(dot) = text.len().checked_sub(ending.len() + 1) else { return false };
            text[dot] == b'.' && text[dot + 1..].eq_ignore_ascii_case(ending)
        };
        if SCRIPT_ENDINGS.iter().any(ends_in) {
            self.facts.mentions.push(key(file_name(text)));
        }
    }

    /// Links more than the engine does, never less: a copy takes the `className` of its parent, so
    /// the parent counts as above it.
    fn object(&mut self, object: &Object) {
        let value = |expr: &Expr| literal_text(expr, self.symbols).unwrap_or_default();
        let slot = |name: &&[u8]| {
            let mut slots = object.slots.iter();
            slots.rfind(|it| self.symbols.text(it.place.name.symbol).eq_ignore_ascii_case(name))
        };
        let name = object.name.as_ref().map_or(&b""[..], value);
        let mut link = |below: &[u8], above: &[u8]| {
            if !below.is_empty() && !below.eq_ignore_ascii_case(above) {
                self.facts.links.push([key(below), key(above)]);
            }
        };
        let stated = NAMESPACE_SLOTS.iter().filter_map(slot).map(|slot| value(&slot.value));
        let mut below = name;
        for above in stated.chain([value(&object.class)]) {
            link(std::mem::replace(&mut below, above), above);
        }
        object.parent.iter().for_each(|parent| link(name, self.symbols.text(parent.symbol)));
    }
}
