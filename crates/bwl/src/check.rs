//! Finds what each name means, and the semantic errors.

use std::collections::HashMap;

use opsmith_base::limits::MAX_DIAGNOSTICS;
use opsmith_base::{Span, suggest};

use crate::limits::{MAX_REPEAT, MAX_VARIABLES, MAX_WAIT};
use crate::locale::Text;
use crate::problem::{Problem, ProblemKind};
use crate::syntax::{
    Arm, BinaryOperator, Expr, ExprKind, Statement, StatementKind, Tree, UnaryOperator, text_of,
};
use crate::vocabulary::{Builtin, Keyword, Reserved};

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SymbolKind {
    /// A variable of the program, with its slot.
    Variable(usize),
    /// A reserved variable.
    Reserved(Reserved),
    /// A built-in.
    Builtin(Builtin),
}

impl SymbolKind {
    /// The name of the kind.
    pub fn label(self) -> Text {
        match self {
            Self::Variable(_) => Text::new("variable", "variable"),
            Self::Reserved(_) => Text::new("reserved", "reservada"),
            Self::Builtin(_) => Text::new("built-in", "función"),
        }
    }
}

/// A name that the program uses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// The name.
    pub name: String,
    /// What it stands for.
    pub kind: SymbolKind,
    /// The name in each `SET` of it. The first creates the variable.
    pub writes: Vec<Span>,
    /// The name wherever it is read or called.
    pub reads: Vec<Span>,
}

/// Gives the names in `tree` in the order met, and adds the semantic problems to `problems`.
pub fn check(source: &[u8], tree: &Tree, problems: &mut Vec<Problem>) -> Vec<Symbol> {
    let mut checker = Checker {
        source,
        symbols: Vec::new(),
        places: HashMap::new(),
        slots: HashMap::new(),
        unknown_names: 0,
        problems,
    };
    checker.statements(&tree.statements);
    checker.symbols
}

struct Checker<'a> {
    source: &'a [u8],
    symbols: Vec<Symbol>,
    /// Where each symbol is in `symbols`.
    places: HashMap<SymbolKind, usize>,
    slots: HashMap<&'a [u8], usize>,
    unknown_names: usize,
    problems: &'a mut Vec<Problem>,
}

impl Checker<'_> {
    fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            match &statement.kind {
                StatementKind::Set(name, value) => {
                    self.expression(value);
                    self.write(*name);
                }
                StatementKind::Wait(ticks) => {
                    self.check_range(Keyword::Wait, ticks, MAX_WAIT);
                    self.expression(ticks);
                }
                StatementKind::Repeat(arm) => {
                    self.check_range(Keyword::Repeat, &arm.value, MAX_REPEAT);
                    self.arm(arm);
                }
                StatementKind::While(arm) => self.arm(arm),
                StatementKind::If(arms, otherwise) => {
                    arms.iter().for_each(|arm| self.arm(arm));
                    otherwise.iter().for_each(|block| self.statements(&block.statements));
                }
                _ => {}
            }
        }
    }

    fn arm(&mut self, arm: &Arm) {
        self.expression(&arm.value);
        self.statements(&arm.body.statements);
    }

    fn check_range(&mut self, keyword: Keyword, count: &Expr, most: u32) {
        let value = match &count.kind {
            ExprKind::Unary(UnaryOperator::Negate, operand) => operand.literal().map(|size| -size),
            _ => count.literal(),
        };
        if value.is_some_and(|value| !(0.0..=f64::from(most)).contains(&value)) {
            let problem = Problem::new(ProblemKind::OutOfRange, count.span);
            problem.detail(keyword.name()).detail(most).report(self.problems);
        }
    }

    fn expression(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Number(_) | ExprKind::Truth(_) | ExprKind::Missing => {}
            ExprKind::Variable => self.read(expr.span),
            ExprKind::Call(name, arguments) => {
                self.call(*name, arguments.len(), expr.span);
                arguments.iter().for_each(|argument| self.expression(argument));
            }
            ExprKind::Unary(_, operand) => self.expression(operand),
            ExprKind::Chain(first, links) => {
                self.expression(first);
                for link in links {
                    let divides =
                        matches!(link.operator, BinaryOperator::Divide | BinaryOperator::Remainder);
                    if divides && link.right.literal() == Some(0.0) {
                        let span = link.operator_span.to(link.right.span);
                        Problem::new(ProblemKind::DivisionByZero, span).report(self.problems);
                    }
                    self.expression(&link.right);
                }
            }
        }
    }

    fn variable(&self, name: Span) -> Option<SymbolKind> {
        let name = &self.source[name.range()];
        let own = self.slots.get(name).copied().map(SymbolKind::Variable);
        own.or_else(|| Reserved::named(name).map(SymbolKind::Reserved))
    }

    fn symbol(&mut self, kind: SymbolKind, name: Span) -> &mut Symbol {
        let place = *self.places.entry(kind).or_insert_with(|| {
            let name = text_of(self.source, name).into_owned();
            self.symbols.push(Symbol { name, kind, writes: Vec::new(), reads: Vec::new() });
            self.symbols.len() - 1
        });
        &mut self.symbols[place]
    }

    fn about(&self, kind: ProblemKind, name: Span) -> Problem {
        Problem::new(kind, name).detail(text_of(self.source, name))
    }

    fn write(&mut self, name: Span) {
        let kind = self.variable(name).unwrap_or_else(|| {
            let slot = self.slots.len();
            if slot == MAX_VARIABLES {
                let problem = Problem::new(ProblemKind::TooManyVariables, name);
                problem.detail(MAX_VARIABLES).report(self.problems);
            }
            self.slots.insert(&self.source[name.range()], slot);
            SymbolKind::Variable(slot)
        });
        match kind {
            SymbolKind::Variable(_) => self.symbol(kind, name).writes.push(name),
            _ => self.about(ProblemKind::ReadOnly, name).report(self.problems),
        }
    }

    fn read(&mut self, name: Span) {
        if let Some(kind) = self.variable(name) {
            return self.symbol(kind, name).reads.push(name);
        }
        if Builtin::named(&self.source[name.range()]).is_some() {
            return self.about(ProblemKind::MissingParentheses, name).report(self.problems);
        }
        self.unknown(ProblemKind::UnsetVariable, name);
    }

    fn call(&mut self, name: Span, given: usize, whole: Span) {
        let Some(builtin) = Builtin::named(&self.source[name.range()]) else {
            return match self.variable(name) {
                Some(_) => self.about(ProblemKind::NotCallable, name).report(self.problems),
                None => self.unknown(ProblemKind::UnknownBuiltin, name),
            };
        };
        self.symbol(SymbolKind::Builtin(builtin), name).reads.push(name);
        if given != builtin.arity() {
            let problem = Problem::new(ProblemKind::ArgumentCount, whole);
            let problem = problem.detail(builtin.signature()).detail(builtin.arity());
            problem.detail(given).report(self.problems);
        }
    }

    /// Reports a name that stands for nothing, with the one that was probably meant.
    fn unknown(&mut self, kind: ProblemKind, name: Span) {
        // The search is slow, and its result would be dropped.
        self.unknown_names += 1;
        if self.unknown_names > MAX_DIAGNOSTICS {
            return;
        }
        let word = &self.source[name.range()];
        let near = if kind == ProblemKind::UnknownBuiltin {
            suggest::nearest(word, Builtin::ALL.iter().map(|builtin| builtin.name()))
        } else {
            let own = self.symbols.iter().filter(|symbol| !symbol.writes.is_empty());
            let reserved = Reserved::ALL.iter().map(|reserved| reserved.name());
            let names = own.map(|symbol| symbol.name.as_str()).chain(reserved);
            // Any one-letter name is one edit from any other, so those must match but for case.
            suggest::nearest_within(word, names.chain(["TRUE", "FALSE"]), word.len() / 3)
        };
        self.about(kind, name).suggest(near).report(self.problems);
    }
}
