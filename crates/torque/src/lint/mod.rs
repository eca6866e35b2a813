//! Finds what compiles and is still wrong.
//!
//! Most rules need only the file's tree. The others ask its [`Surroundings`], where an [`Index`]
//! joins the [`Facts`] that were gathered from each script of the mod on its own.

mod calls;
mod compiler_rules;
mod definitions;
mod facts;
mod flow;
mod index;
mod locals;
mod operators;
mod parent;
pub mod rules;
mod stale;

use std::cell::OnceCell;
use std::sync::Arc;

use bstr::{BStr, ByteSlice};
use opsmith_base::{Diagnostic, Diagnostics, Severity, SourceFile, Span};

pub use self::facts::Facts;
pub use self::index::{Index, Member, loaded_path};
use crate::builtins::Builtins;
use crate::compile::{self, Options};
use crate::format::{Code, Dso};
use crate::record::Record;
use crate::syntax::ast::{
    Block, Call, Expr, ExprKind, Function, If, Name, Script, Statement, StatementKind,
};
use crate::syntax::walk::Part;
use crate::syntax::{Parsed, Symbol, Symbols};
use crate::{Target, decompile};

/// What lies around the linted file. Nothing is asked for until a rule needs it.
pub trait Surroundings {
    /// The file's path as `exec` names it, in lower case.
    fn game_path(&self) -> &str;

    /// The scripts of the mod and those beneath it. What it holds of the linted file is not used.
    fn index(&self) -> &Index;

    /// Whether the game's own scripts are in the index, so that what it lacks does not exist.
    fn has_game(&self) -> bool;

    /// Whether `exec` in this file is sure to find nothing under this name.
    fn lacks(&self, written: &[u8]) -> bool;

    /// What the engine has built in.
    fn builtins(&self) -> &Builtins;

    /// The compiled file beside the source.
    fn compiled(&self) -> Option<Vec<u8>>;
}

/// The compiler's errors and warnings about a source, and the findings of every rule.
pub fn lint(
    source: &Arc<SourceFile>,
    options: &Options,
    surroundings: &dyn Surroundings,
) -> Vec<Diagnostic> {
    lint_text(source, options, surroundings, Origin::Written)
}

/// The findings in a compiled file, placed in its decompiled source, which gets `name`.
pub fn lint_compiled(
    name: &str,
    dso: &Dso,
    code: &Code,
    surroundings: &dyn Surroundings,
) -> Vec<Diagnostic> {
    let source = match decompile::decompile_read(dso, code) {
        Ok(text) => SourceFile::new(name, text),
        Err(error) => return vec![error],
    };
    let mut found = lint_text(&source, &Options::default(), surroundings, Origin::Decompiled);
    // A `switch` compiles as a chain of `if`s does, so the decompiler's choice is a guess.
    found.retain(|finding| finding.code != rules::BREAK_IN_SWITCH.id);
    found.iter_mut().for_each(|finding| finding.fix = None);
    found
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Written,
    /// The game's parser never meets the text, so its limits do not matter.
    Decompiled,
}

fn lint_text(
    source: &Arc<SourceFile>,
    options: &Options,
    surroundings: &dyn Surroundings,
    origin: Origin,
) -> Vec<Diagnostic> {
    let mut diagnostics = Diagnostics::default();
    let record = Record::read(source, &mut diagnostics);
    let (arena, target) = (compile::arena_for(source), options.target_for(&record));
    let Parsed { script, diagnostics: of_parser } = compile::parse(&arena, source, target, &record);
    diagnostics.extend(of_parser.into_iter().filter(|_| origin == Origin::Written));

    let mut linter = Linter::new(source, &script, target, &diagnostics, surroundings);
    linter.check();
    let Linter { mut findings, idle_breaks, .. } = linter;
    if !diagnostics.has_errors() {
        // The game ignores a file of another version.
        match surroundings.compiled().and_then(|bytes| Dso::read_undecoded(&bytes, target)) {
            None => compile::warn(&arena, script, source, target, &mut diagnostics),
            Some(found) => {
                let (habits, place) = (stale::habits(&found), stale::place(&script));
                let like = Options { like: Some(&habits), own_lines: true, ..Options::default() };
                let built =
                    compile::generate(&arena, script, source, &like, &record, &mut diagnostics);
                if built.is_some_and(|built| stale::differs(&built, &found)) {
                    findings.push(stale::finding().at(source, place));
                }
            }
        }
    }
    let mended = diagnostics.into_iter().map(|found| flow::with_removal(found, &idle_breaks));
    mended.chain(findings).collect()
}

/// Where some code is.
#[derive(Clone, Copy)]
struct Scope<'a> {
    package: Option<Name>,
    /// `None` at file scope.
    function: Option<&'a Function<'a>>,
    /// Whether it is in a branch that a constant test rules out.
    is_off: bool,
}

struct Linter<'pass, 'a> {
    source: &'pass Arc<SourceFile>,
    script: &'pass Script<'a>,
    target: &'static Target,
    surroundings: &'pass dyn Surroundings,
    /// Where the errors are, in order. The tree lacks the statements that hold them.
    errors: Vec<u32>,
    /// Past this offset, an error leaves it open which function or package code belongs to.
    sure_until: u32,
    /// An index of this file alone.
    own: OnceCell<Index>,
    findings: Vec<Diagnostic>,
    /// The `break`s that end a case and do nothing, in order.
    idle_breaks: Vec<Span>,
    /// Where the chain of `?:` that was last reported starts.
    last_choice: Option<u32>,
}

impl<'pass, 'a> Linter<'pass, 'a> {
    fn new(
        source: &'pass Arc<SourceFile>,
        script: &'pass Script<'a>,
        target: &'static Target,
        diagnostics: &[Diagnostic],
        surroundings: &'pass dyn Surroundings,
    ) -> Self {
        let errors = diagnostics.iter().filter(|found| found.severity == Severity::Error);
        let mut errors: Vec<u32> =
            errors.filter_map(|error| Some(error.labels.first()?.span.start)).collect();
        errors.sort_unstable();
        let is_in_body = |&at: &u32| {
            script.functions().any(|(_, it)| it.body.span.start < at && at < it.span.end)
        };
        let sure_until = errors.iter().copied().find(|at| !is_in_body(at)).unwrap_or(u32::MAX);
        Self {
            source,
            script,
            target,
            surroundings,
            errors,
            sure_until,
            own: OnceCell::new(),
            findings: Vec::new(),
            idle_breaks: Vec::new(),
            last_choice: None,
        }
    }

    fn check(&mut self) {
        let mut locals = locals::Locals::new(&self.script.symbols);
        let mut functions = self.script.functions().peekable();
        while let Some((package, function)) = functions.next() {
            let scope = Scope { package, function: Some(function), is_off: false };
            self.block(&function.body, scope);
            // A stray `}` ends a function early, and its error comes after that.
            let end = functions.peek().map_or(u32::MAX, |(_, next)| next.span.start);
            let later = self.errors.partition_point(|&at| at < function.span.start);
            if self.errors.get(later).is_none_or(|&at| at > end) {
                self.check_flow(function.body.statements);
                locals.check(function, self.source, &mut self.findings);
            }
        }
        let scope = Scope { package: None, function: None, is_off: false };
        self.script.statements().for_each(|statement| self.statement(statement, scope));
        if self.errors.is_empty() {
            self.check_file_flow();
        }
        self.check_definitions();
        self.idle_breaks.sort_unstable();
    }

    fn statement(&mut self, statement: &Statement<'a>, scope: Scope<'a>) {
        match statement.kind {
            StatementKind::Switch(switch) => self.check_switch(statement.span, switch),
            StatementKind::If(conditional) => return self.conditional(conditional, scope),
            StatementKind::Expr(Expr { kind: ExprKind::Call(call), .. }) if !scope.is_off => {
                self.check_exec(call);
            }
            _ => {}
        }
        statement.each_part(|part| match part {
            Part::Block(block) => self.block(block, scope),
            Part::Value(expr) | Part::Action(expr) => self.expr(expr, scope),
        });
    }

    fn conditional(&mut self, conditional: &If<'a>, mut scope: Scope<'a>) {
        for branch in conditional.branches {
            self.expr(&branch.test, scope);
            let truth = constant_truth(&branch.test);
            self.block(
                &branch.body,
                Scope { is_off: scope.is_off || truth == Some(false), ..scope },
            );
            scope.is_off |= truth == Some(true);
        }
        conditional.otherwise.iter().for_each(|block| self.block(block, scope));
    }

    fn block(&mut self, block: &Block<'a>, scope: Scope<'a>) {
        block.statements.iter().for_each(|statement| self.statement(statement, scope));
    }

    fn expr(&mut self, expr: &Expr<'a>, scope: Scope<'a>) {
        expr.each_within(&mut |expr| match expr.kind {
            ExprKind::Chain(chain) => self.check_chain(chain),
            ExprKind::Choice(choice) => self.check_choice(expr.span, choice),
            ExprKind::Call(call) => self.check_call(call, scope),
            _ => {}
        });
    }

    /// The facts of this file as it is now, and those of the others.
    fn indexes(&self) -> index::Both<'_> {
        let game_path = self.surroundings.game_path();
        let own = self.own.get_or_init(|| {
            let facts = Arc::new(Facts::of_script(self.script, self.target));
            let (game_path, name) = (game_path.into(), self.source.name().into());
            Index::new(vec![Member { game_path, name, is_beneath: false, facts }], self.target)
        });
        index::Both::new(own, self.surroundings.index())
    }

    fn text(&self, symbol: Symbol) -> &'a [u8] {
        self.script.symbols.text(symbol)
    }

    /// What the source says at a place.
    fn written(&self, span: Span) -> &'pass BStr {
        self.source.text()[span.range()].as_bstr()
    }
}

/// Whether a call is of the global function `name`.
fn calls_function(call: &Call, name: &str, symbols: &Symbols) -> bool {
    !call.is_method
        && call.namespace.is_none()
        && symbols.text(call.name.symbol).eq_ignore_ascii_case(name.as_bytes())
}

/// Whether a test holds, if it is an integer, `true` or `false`.
fn constant_truth(test: &Expr) -> Option<bool> {
    match test.ungrouped().kind {
        ExprKind::Integer(value) => Some(value != 0),
        _ => None,
    }
}

/// The text of a string or of a bare word.
fn literal_text<'a>(expr: &Expr, symbols: &Symbols<'a>) -> Option<&'a [u8]> {
    match expr.ungrouped().kind {
        ExprKind::Text(symbol) | ExprKind::Word(symbol) => Some(symbols.text(symbol)),
        _ => None,
    }
}
