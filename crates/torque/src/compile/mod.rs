//! Source to DSO, in the engine's two passes: one fills the tables, and one emits code.

mod constants;
mod emit;
mod emit_expression;
mod fill;
mod lines;

use std::sync::Arc;

use opsmith_base::limits::MAX_FILE_BYTES;
use opsmith_base::{Diagnostic, Diagnostics, Outcome, SourceFile};

use self::constants::Constants;
use crate::format::{Dso, NameTable, Tables};
use crate::record::Record;
use crate::syntax::ast::Script;
use crate::syntax::{Arena, Parsed, Symbols, parse_with};
use crate::target::{Build, Target};

/// How to compile.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// The game, whatever `like` and the source say.
    pub target: Option<&'static Target>,
    /// The game where neither `like` nor a `//@dso target` comment names one; else Tribes 2.
    pub default_target: Option<&'static Target>,
    /// An earlier build, to take the version, spellings, padding and habits from.
    pub like: Option<&'a Record>,
    /// Whether line pairs hold the source's own lines, even where `//@dso` comments record others.
    pub own_lines: bool,
    /// Whether the step and test that end each turn of a loop get a line pair, as in no game.
    pub marks_loop_ends: bool,
    /// Whether statements outside functions get line pairs, even where the game gives them none.
    pub marks_top_level: bool,
}

impl Options<'_> {
    /// The game that a source with this record is compiled for.
    pub fn target_for(&self, record: &Record) -> &'static Target {
        let like = self.like.and_then(|like| like.target);
        self.target.or(like).or(record.target).or(self.default_target).unwrap_or(Target::DEFAULT)
    }
}

/// About how many bytes of tree a byte of source gives.
const TREE_BYTES: usize = 4;

/// Compiles a file, starting from an empty name pool.
pub fn compile(source: &Arc<SourceFile>, options: &Options) -> Outcome<Dso> {
    let mut diagnostics = Diagnostics::default();
    let own = Record::read(source, &mut diagnostics);
    let (target, record) = (options.target_for(&own), options.like.unwrap_or(&own));
    let arena = arena_for(source);
    let parsed = parse(&arena, source, target, record);
    diagnostics.extend(parsed.diagnostics);
    if diagnostics.has_errors() {
        return diagnostics.fail();
    }
    let dso = generate(&arena, parsed.script, source, options, &own, &mut diagnostics);
    Outcome { value: dso, diagnostics }
}

/// An arena with room for a source's tree.
pub(crate) fn arena_for(source: &SourceFile) -> Arena {
    Arena::with_capacity(source.text().len() * TREE_BYTES)
}

/// Parses a source whose names are spelt as in an earlier build.
pub(crate) fn parse<'a>(
    arena: &'a Arena,
    source: &'a Arc<SourceFile>,
    target: &'static Target,
    record: &'a Record,
) -> Parsed<'a> {
    parse_with(arena, source, target, pool(record, source))
}

/// Gives the warnings that [`generate`] would, without making code.
pub(crate) fn warn<'a>(
    arena: &'a Arena,
    script: Script<'a>,
    source: &Arc<SourceFile>,
    target: &'static Target,
    diagnostics: &mut Diagnostics,
) {
    let mut constants = Constants::new(arena, script.symbols, target, target.build, &[]);
    fill::fill(script.items, &mut constants, source, diagnostics);
}

/// Compiles a tree that has no errors. `own` is the record in its source.
pub(crate) fn generate<'a>(
    arena: &'a Arena,
    script: Script<'a>,
    source: &Arc<SourceFile>,
    options: &Options<'a>,
    own: &'a Record,
    diagnostics: &mut Diagnostics,
) -> Option<Dso> {
    let (target, record) = (options.target_for(own), options.like.unwrap_or(own));
    let Script { items, symbols } = script;
    let mut constants =
        Constants::new(arena, symbols, target, record.build(target), &record.padding);
    fill::fill(items, &mut constants, source, diagnostics);
    let emitted = emit::emit(items, &mut constants, source.text().len(), options);
    let Some(mut output) = emitted else {
        let message = format!("the code would take more than {} MiB", MAX_FILE_BYTES >> 20);
        diagnostics.push(Diagnostic::error("too-large", message).help("split the file"));
        return None;
    };
    if !options.own_lines {
        lines::restore(&mut output, &own.lines, &constants.symbols);
    }
    let [global, function] = constants.tables;
    let (code, lines, names) = (output.code, output.lines, NameTable::from_uses(&output.names));
    Some(Dso { target, global, function, code, lines, names, trailer: Vec::new() })
}

/// A name pool that holds the spellings of an earlier build.
pub(crate) fn pool<'a>(record: &'a Record, source: &SourceFile) -> Symbols<'a> {
    let mut symbols = Symbols::for_source(source.text().len());
    for spelling in &record.spellings {
        symbols.name(spelling);
    }
    symbols
}

/// The global and function tables that a build would give a script.
pub(crate) fn tables<'a>(
    arena: &'a Arena,
    script: &Script<'a>,
    source: &Arc<SourceFile>,
    (target, build): (&'static Target, Build),
    record: &'a Record,
) -> [Tables; 2] {
    let mut constants =
        Constants::new(arena, script.symbols.clone(), target, build, &record.padding);
    fill::fill(script.items, &mut constants, source, &mut Diagnostics::default());
    constants.tables
}
