//! BOS to COB.

mod draft;
mod expression;
mod function;
mod generator;
mod names;
mod statement;

use std::sync::Arc;

use opsmith_base::{Diagnostics, Outcome, SourceFile, Span};

pub(crate) use self::draft::Draft;
use self::generator::Generator;
pub use self::names::{Symbol, SymbolKind};
use crate::check::Finding;
use crate::format::Cob;
use crate::preprocess::{Arena, Context, Includes, Preprocessed, preprocess};
use crate::scale::{Decimal, Measure, Scales};
use crate::syntax::lexer::Lexed;
use crate::syntax::parse;
use crate::syntax::token::Kind;
use crate::syntax::tree::Item;
use crate::{Dialect, Options, Settings, Target};

/// A scaled literal in the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Literal {
    /// The word that holds its value, unless it was folded.
    pub address: u32,
    /// What it measures.
    pub measure: Measure,
    /// What stands between its brackets.
    pub number: Decimal,
}

/// What compiling gives.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// The file; `None` after an error.
    pub outcome: Outcome<Vec<u8>>,
    /// The engine that it is for.
    pub target: Target,
    /// The scales that were used.
    pub scales: Scales,
    /// The settings that were stated in any way, and not left to a default.
    pub stated: Settings,
    /// The settings that the source's own directives state.
    pub recorded: Settings,
    /// Its scaled literals.
    pub literals: Vec<Literal>,
    /// The checks that it breaks without an `.allow`.
    pub findings: Vec<Finding>,
}

/// What the code came from, for debuggers and editors.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    /// The first address of each statement, in order, with where the statement is written.
    pub statements: Vec<(u32, Arc<SourceFile>, Span)>,
    /// Every declared name.
    pub symbols: Vec<Symbol>,
}

impl SourceMap {
    /// Where the statement that holds a word of code is written.
    pub fn statement_at(&self, address: u32) -> Option<(&Arc<SourceFile>, Span)> {
        let after = self.statements.partition_point(|(start, ..)| *start <= address);
        self.statements[..after].last().map(|(_, file, span)| (file, *span))
    }
}

/// Compiles a source.
pub fn compile(source: &Lexed, options: &Options, includes: &dyn Includes) -> Compiled {
    run(source, options, includes, None)
}

/// Compiles a source, and tells where its code and names come from.
pub fn compile_mapped(
    source: &Lexed,
    options: &Options,
    includes: &dyn Includes,
) -> (Compiled, SourceMap) {
    let mut map = SourceMap::default();
    (run(source, options, includes, Some(&mut map)), map)
}

fn run(
    source: &Lexed,
    options: &Options,
    includes: &dyn Includes,
    map: Option<&mut SourceMap>,
) -> Compiled {
    let (arena, mut diagnostics) = (Arena::for_source(source), Diagnostics::default());
    let front = Front::read(source, options, includes, &arena, &mut diagnostics);
    let mut generator = Generator::new(&front, options, diagnostics, map.is_some());
    // What a broken file seems to mean would only mislead.
    let cob: Option<Cob> =
        (!generator.diagnostics.has_errors()).then(|| generator.file(&front.items));
    if let Some(map) = map {
        *map = generator.source_map();
    }
    let recorded = generator.directives.settings;
    let Generator { diagnostics, target, scales, stated, literals, findings, .. } = generator;
    let outcome =
        diagnostics.finish(cob).map(|cob| cob.as_ref().map(Cob::to_bytes).unwrap_or_default());
    Compiled { outcome, target, scales, stated, recorded, literals, findings }
}

/// A source after preprocessing and parsing.
pub struct Front<'a> {
    /// Its tokens.
    pub preprocessed: Preprocessed<'a>,
    /// Its tree.
    pub items: Vec<Item<'a>>,
    /// The dialect that it was read in.
    pub dialect: Dialect,
}

impl<'a> Front<'a> {
    /// Preprocesses and parses a source.
    pub fn read(
        source: &'a Lexed,
        options: &Options,
        includes: &dyn Includes,
        arena: &'a Arena,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        // No earlier compiler reads directives, so a tree's dialect is not meant for such a file.
        let has_directives =
            source.tokens.first().is_some_and(|token| token.kind == Kind::Directive);
        let configured = options.configured.dialect.filter(|_| !has_directives);
        let dialect = options.stated.dialect.or(configured).unwrap_or_default();
        let version = options.stated.version.or(options.configured.version);
        let context = Context { includes, defines: &options.defines, dialect, version, arena };
        let preprocessed = preprocess(source, context, diagnostics);
        // Without its header, every use of a macro would be one more error.
        let items = match diagnostics.iter().any(|found| found.code == "missing-include") {
            true => Vec::new(),
            false => parse(
                &preprocessed.tokens,
                &preprocessed.origins,
                &arena.tree,
                dialect,
                diagnostics,
            ),
        };
        Self { preprocessed, items, dialect }
    }

    /// The engine and the scales that the source would be compiled for.
    pub fn target_and_scales(&'a self, options: &Options) -> (Target, Scales) {
        let Generator { target, scales, .. } =
            Generator::new(self, options, Diagnostics::default(), false);
        (target, scales)
    }
}
