//! Code that cannot run, and `break` in a `switch`.

use opsmith_base::fix::{Edit, Fix};
use opsmith_base::{Diagnostic, SourceFile, Span};

use super::compiler_rules::OUTSIDE_LOOP;
use super::rules::{BREAK_IN_SWITCH, UNREACHABLE_CODE};
use super::{Linter, constant_truth};
use crate::syntax::ast::{Block, ExprKind, Item, Statement, StatementKind};

/// What a statement lies in.
#[derive(Clone, Copy, Default)]
struct Nesting {
    /// The keyword of the innermost loop.
    in_loop: Option<Span>,
    /// The case of a `switch` inside that loop.
    in_case: Option<InCase>,
}

#[derive(Clone, Copy)]
struct InCase {
    /// Whether no statement of the case follows.
    is_last: bool,
    is_under_if: bool,
}

impl Nesting {
    fn changing_case(self, change: impl FnOnce(InCase) -> InCase) -> Self {
        Self { in_case: self.in_case.map(change), ..self }
    }
}

/// The ways in which control can leave a statement, besides `return` and `continue`.
#[derive(Clone, Copy, Default)]
struct Exits {
    goes_on: bool,
    breaks: bool,
}

impl Exits {
    const GOES_ON: Self = Self { goes_on: true, breaks: false };

    fn or(self, other: Self) -> Self {
        Self { goes_on: self.goes_on || other.goes_on, breaks: self.breaks || other.breaks }
    }
}

impl Linter<'_, '_> {
    pub(super) fn check_flow(&mut self, body: &[Statement]) {
        self.follow_all(body, Nesting::default());
    }

    /// A `return` at file scope also skips the functions after it.
    pub(super) fn check_file_flow(&mut self) {
        let mut items = self.script.items.iter();
        let last = items.find(|item| match item {
            Item::Statement(statement) => !self.follow(statement, Nesting::default()).goes_on,
            _ => false,
        });
        if let (Some(last), Some(dead)) = (last, items.map(Item::span).reduce(Span::to)) {
            self.report_unreachable(dead, last.span());
        }
    }

    fn follow_all(&mut self, statements: &[Statement], nesting: Nesting) -> Exits {
        let mut breaks = false;
        for (index, statement) in statements.iter().enumerate() {
            let is_last = statements[index + 1..].is_empty();
            let nesting =
                nesting.changing_case(|it| InCase { is_last: it.is_last && is_last, ..it });
            let exits = self.follow(statement, nesting);
            breaks |= exits.breaks;
            if !exits.goes_on {
                let dead = statements[index + 1..].iter().filter(|it| !is_formality(it, statement));
                if let Some(dead) = dead.map(|it| it.span).reduce(Span::to) {
                    self.report_unreachable(dead, statement.span);
                }
                return Exits { goes_on: false, breaks };
            }
        }
        Exits { goes_on: true, breaks }
    }

    fn follow(&mut self, statement: &Statement, nesting: Nesting) -> Exits {
        match (statement.kind, nesting.in_loop) {
            (StatementKind::Expr(_), _)
            | (StatementKind::Break | StatementKind::Continue, None) => Exits::GOES_ON,
            (StatementKind::Return(_) | StatementKind::Continue, _) => Exits::default(),
            (StatementKind::Break, Some(keyword)) => {
                // Nobody tests for a way out of a case that ends anyway, so that one means the loop.
                if nesting.in_case.is_some_and(|it| !(it.is_last && it.is_under_if)) {
                    self.report_break(statement.span, keyword);
                }
                Exits { goes_on: false, breaks: true }
            }
            (StatementKind::If(conditional), _) => {
                let bodies = conditional.branches.iter().map(|branch| branch.body);
                let nesting = nesting.changing_case(|it| InCase { is_under_if: true, ..it });
                self.follow_one_of(bodies, conditional.otherwise, nesting)
            }
            (StatementKind::Switch(switch), in_loop) => {
                let bodies = switch.cases.iter().map(|case| case.body);
                if in_loop.is_none() {
                    let lasts =
                        bodies.clone().chain(switch.default).flat_map(|it| it.statements.last());
                    let idle = lasts.filter(|last| matches!(last.kind, StatementKind::Break));
                    self.idle_breaks.extend(idle.map(|last| last.span));
                }
                let in_case = Some(InCase { is_last: true, is_under_if: false });
                self.follow_one_of(bodies, switch.default, Nesting { in_case, ..nesting })
            }
            (StatementKind::Loop(parts), _) => {
                let in_loop = Some(self.first_word(statement.span));
                let inside =
                    self.follow_all(parts.body.statements, Nesting { in_loop, in_case: None });
                let is_endless = constant_truth(&parts.test) == Some(true);
                Exits { goes_on: inside.breaks || !is_endless, breaks: false }
            }
        }
    }

    fn follow_one_of<'a>(
        &mut self,
        bodies: impl Iterator<Item = Block<'a>>,
        otherwise: Option<Block<'a>>,
        nesting: Nesting,
    ) -> Exits {
        let bodies = bodies.chain([otherwise.unwrap_or_default()]);
        bodies.fold(Exits::default(), |exits, it| exits.or(self.follow_all(it.statements, nesting)))
    }

    /// The keyword that a statement starts with.
    pub(super) fn first_word(&self, statement: Span) -> Span {
        let letters = self.written(statement).iter().take_while(|it| it.is_ascii_lowercase());
        Span { end: statement.start + letters.count() as u32, ..statement }
    }

    fn report_unreachable(&mut self, dead: Span, last: Span) {
        let first_line = self.source.line_span(self.source.line(dead.start));
        let finding = UNREACHABLE_CODE
            .finding("this code never runs")
            .at(self.source, Span { end: dead.end.min(first_line.end), ..dead })
            .label(self.source, self.first_word(last), "control never gets past this")
            .fix(Fix::guess("remove the code", [removal(self.source, dead)]));
        self.findings.push(finding);
    }

    fn report_break(&mut self, span: Span, keyword: Span) {
        let finding = BREAK_IN_SWITCH
            .finding("this `break` leaves the loop, not the `switch`")
            .at(self.source, span)
            .label(self.source, keyword, "it ends this loop")
            .help("a case needs no `break`, since cases do not fall through");
        self.findings.push(finding);
    }
}

/// Whether dead code is only a jump that C would have asked for, and so hides nothing.
fn is_formality(dead: &Statement, last: &Statement) -> bool {
    match dead.kind {
        StatementKind::Break | StatementKind::Continue | StatementKind::Return(None) => true,
        StatementKind::Return(Some(value)) => {
            !matches!(last.kind, StatementKind::Return(_))
                && matches!(
                    value.kind,
                    ExprKind::Integer(_) | ExprKind::Text(_) | ExprKind::Unary(..)
                )
        }
        _ => false,
    }
}

/// Gives the compiler's warning about a `break` its fix, if the `break` is among the `idle` ones.
/// One that is not last in its case was meant to skip something, so its warning must stay.
pub(super) fn with_removal(warning: Diagnostic, idle: &[Span]) -> Diagnostic {
    match warning.labels.first() {
        Some(label)
            if warning.code == OUTSIDE_LOOP.id && idle.binary_search(&label.span).is_ok() =>
        {
            let edit = removal(&label.file, label.span);
            warning.fix(Fix::safe("remove the `break`", [edit]))
        }
        _ => warning,
    }
}

/// Removes some code with the blanks before it, and its line too if nothing else is on that.
pub(super) fn removal(source: &SourceFile, code: Span) -> Edit {
    let is_blank = |byte: &&u8| matches!(byte, b' ' | b'\t');
    let (text, code) = (source.text(), code.range());
    let start = code.start - text[..code.start].iter().rev().take_while(is_blank).count();
    let end = code.end + text[code.end..].iter().take_while(is_blank).count();
    let starts_line = matches!(text[..start].last(), None | Some(b'\n' | b'\r'));
    let span = match text[end..] {
        _ if !starts_line => Span::new(start, code.end),
        [b'\r', b'\n', ..] => Span::new(start, end + 2),
        [b'\r' | b'\n', ..] => Span::new(start, end + 1),
        _ => Span::new(code.start, end),
    };
    Edit::new(span, "")
}
