//! Runs the stages of compilation in order.

mod emit;

use std::sync::Arc;

use opsmith_base::{Diagnostics, Outcome, SourceFile, Span};

use crate::check::{Symbol, check};
use crate::limits::MAX_INSTRUCTIONS;
use crate::locale::Locale;
use crate::optimize::{self, Change};
use crate::problem::{Problem, ProblemKind};
use crate::program::Program;
use crate::syntax::{self, Token, TokenKind, Tree};

/// A comment that turns on [`Options::optimize`] for its file.
pub const OPTIMIZE_COMMENT: &str = "// opsmith: optimize";

/// A comment that leaves the source lines out of its file's bytecode.
pub const NO_LINES_COMMENT: &str = "// opsmith: no-lines";

/// How to compile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Whether to run the optimiser.
    pub optimize: bool,
}

/// Every stage of one compilation. Tokens, tree and symbols are there even if the source is wrong.
#[derive(Clone, Debug)]
pub struct Analysis {
    /// The tokens, comments included.
    pub tokens: Vec<Token>,
    /// The tree as it was written, before any optimisation.
    pub tree: Tree,
    /// The names used.
    pub symbols: Vec<Symbol>,
    /// Errors and warnings, in source order.
    pub problems: Vec<Problem>,
    /// The result; `None` exactly when `problems` holds an error.
    pub compiled: Option<Compiled>,
}

/// A program, tied to its source.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// The program.
    pub program: Program,
    /// The source text of each instruction, by address.
    pub spans: Vec<Span>,
    /// What the optimiser did, in source order.
    pub changes: Vec<Change>,
}

impl Analysis {
    /// The problems in the form that all of opsmith's languages share.
    pub fn diagnostics(&self, file: &Arc<SourceFile>, locale: Locale) -> Diagnostics {
        let mut diagnostics = Diagnostics::default();
        diagnostics.extend(self.problems.iter().map(|problem| problem.diagnostic(file, locale)));
        diagnostics
    }

    /// The result, with the problems as diagnostics.
    pub fn into_outcome(self, file: &Arc<SourceFile>, locale: Locale) -> Outcome<Compiled> {
        Outcome { diagnostics: self.diagnostics(file, locale), value: self.compiled }
    }
}

/// Compiles a file, with diagnostics in English.
pub fn compile(file: &Arc<SourceFile>, options: Options) -> Outcome<Program> {
    analyze(file, options).into_outcome(file, Locale::English).map(|compiled| compiled.program)
}

/// Compiles a file, and keeps every stage.
pub fn analyze(file: &SourceFile, options: Options) -> Analysis {
    let source = file.text();
    let mut problems = Vec::new();
    let tokens = syntax::tokenize(source, &mut problems);
    let tree = syntax::parse(source, &tokens, &mut problems);
    // What the checker finds in a broken tree is mostly an echo of the break.
    let symbols = match problems.is_empty() {
        true => check(source, &tree, &mut problems),
        false => check(source, &tree, &mut Vec::new()),
    };
    let mut analysis = Analysis { tokens, tree, symbols, problems, compiled: None };
    if !analysis.problems.iter().any(Problem::is_error) {
        match generate_code(file, &analysis, options) {
            Ok(compiled) => analysis.compiled = Some(compiled),
            Err(problem) => analysis.problems.push(problem),
        }
    }
    analysis.problems.sort_by_key(|problem| problem.span.start);
    analysis
}

fn generate_code(
    file: &SourceFile,
    Analysis { tokens, tree, symbols, .. }: &Analysis,
    options: Options,
) -> Result<Compiled, Problem> {
    let has_comment = |wanted: &str| {
        let mut comments = tokens.iter().filter(|token| token.kind == TokenKind::Comment);
        comments.any(|token| file.text()[token.span.range()].trim_ascii() == wanted.as_bytes())
    };
    let mut compiled = if options.optimize || has_comment(OPTIMIZE_COMMENT) {
        let (tree, changes) = optimize::simplify(file.text(), tree, symbols);
        optimize::tidy(Compiled { changes, ..emit::emit(file, &tree, symbols) })
    } else {
        emit::emit(file, tree, symbols)
    };
    if has_comment(NO_LINES_COMMENT) {
        compiled.program.strip_lines();
    }
    match compiled.spans.get(MAX_INSTRUCTIONS) {
        Some(&span) => {
            Err(Problem::new(ProblemKind::TooManyInstructions, span).detail(MAX_INSTRUCTIONS))
        }
        None => Ok(compiled),
    }
}
