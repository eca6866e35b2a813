//! Operators that do something else than in other languages.

use bstr::ByteSlice;
use opsmith_base::Span;
use opsmith_base::fix::{Edit, Fix};

use super::rules::{CHAINED_CHOICE, COMPARISON_BEFORE_JOIN, EMPTY_AS_NUMBER, TEXT_AS_NUMBER};
use super::{Linter, literal_text};
use crate::number::literal_number;
use crate::syntax::BinaryOperator;
use crate::syntax::ast::{Chain, Choice, Expr, ExprKind, Link, Switch};
use crate::target::Construct;

/// The methods whose result is a name.
const NAME_METHODS: [&[u8]; 2] = [b"getName", b"getClassName"];

fn is_join(link: &Link) -> bool {
    link.operator.construct() == Construct::Concatenation
}

fn insertion(at: u32, text: impl Into<Vec<u8>>) -> Edit {
    Edit::new(Span { start: at, end: at }, text)
}

impl Linter<'_, '_> {
    pub(super) fn check_chain(&mut self, chain: &Chain) {
        for (index, link) in chain.links.iter().enumerate() {
            match link.operator {
                BinaryOperator::Equal | BinaryOperator::NotEqual => {
                    self.check_equality(&chain.first, &chain.links[..index], link);
                }
                BinaryOperator::TextEqual | BinaryOperator::TextNotEqual => {
                    self.check_joins_after(link, &chain.links[index + 1..]);
                }
                _ => {}
            }
        }
    }

    /// Checks `link`, whose left operand is `first` and then `before`.
    fn check_equality(&mut self, first: &Expr, before: &[Link], link: &Link) {
        let (left_end, right) = (before.last().map_or(first, |it| &it.operand), &link.operand);
        let (span, number) = match (self.number_of_run(first, before), self.number_of(right)) {
            (_, Some(number)) => (right.span, number),
            (Some(number), None) => (first.span.to(left_end.span), number),
            (None, None) => return,
        };
        let instead = if link.operator == BinaryOperator::Equal { "$=" } else { "!$=" };
        let message = format!("`{}` compares numbers, not text", link.operator.spelling());
        let has_empty = self.is_empty(right) || (before.is_empty() && self.is_empty(first));
        let rule = if has_empty { &EMPTY_AS_NUMBER } else { &TEXT_AS_NUMBER };
        let mut finding = rule
            .finding(message)
            .label(self.source, span, format!("this counts as {number}"))
            .help(format!("to compare text, write `{instead}`"));
        // The new operator binds tighter, so it fits only between plain operands.
        if before.is_empty() && !matches!(right.kind, ExprKind::Chain(_)) {
            finding = finding
                .fix(Fix::guess(format!("change to `{instead}`"), [Edit::new(link.span, instead)]));
        }
        self.findings.push(finding);
    }

    pub(super) fn check_switch(&mut self, span: Span, switch: &Switch) {
        if switch.comparison != BinaryOperator::Equal {
            return;
        }
        let mut values =
            switch.cases.iter().flat_map(|case| case.values).filter(|it| !self.is_empty(it));
        let Some((value, number)) = values.find_map(|it| Some((it.span, self.number_of(it)?)))
        else {
            return;
        };
        let keyword = self.first_word(span);
        let finding = TEXT_AS_NUMBER
            .finding("`switch` compares numbers, not text")
            .at(self.source, keyword)
            .label(self.source, value, format!("this counts as {number}"))
            .help("to compare text, write `switch$`")
            .fix(Fix::guess("change to `switch$`", [Edit::new(keyword, "switch$")]));
        self.findings.push(finding);
    }

    fn is_empty(&self, expr: &Expr) -> bool {
        literal_text(expr, &self.script.symbols).is_some_and(<[u8]>::is_empty)
    }

    /// What an expression counts as, if it is clearly text and no number.
    fn number_of(&self, expr: &Expr) -> Option<String> {
        match expr.ungrouped().kind {
            ExprKind::Text(symbol) | ExprKind::Tag(symbol) | ExprKind::Word(symbol) => {
                let text = self.text(symbol);
                is_text(text).then(|| (literal_number(text) as f32).to_string())
            }
            ExprKind::Call(call) if call.is_method => {
                let name = self.text(call.name.symbol);
                NAME_METHODS.iter().any(|it| it.eq_ignore_ascii_case(name)).then(|| "0".into())
            }
            ExprKind::Chain(chain) => self.number_of_run(&chain.first, chain.links),
            _ => None,
        }
    }

    fn number_of_run(&self, first: &Expr, links: &[Link]) -> Option<String> {
        let Some(last) = links.last() else { return self.number_of(first) };
        match last.operator.separator() {
            Some(_) => Some("its first number".into()),
            None if is_join(last) && !self.is_empty(first) && links.iter().all(is_join) => {
                self.number_of(first)
            }
            None => None,
        }
    }

    fn check_joins_after(&mut self, comparison: &Link, after: &[Link]) {
        let Some(last) = after.iter().take_while(|link| is_join(link)).last() else { return };
        let (compare, join) = (comparison.operator.spelling(), after[0].operator.spelling());
        let edits =
            [insertion(comparison.operand.span.start, "("), insertion(last.operand.span.end, ")")];
        let finding = COMPARISON_BEFORE_JOIN
            .finding(format!("`{compare}` is done before `{join}`, which then joins its 0 or 1"))
            .at(self.source, comparison.span.to(after[0].span))
            .help(format!("put what follows `{compare}` in parentheses"))
            .fix(Fix::guess("compare with the joined text", edits));
        self.findings.push(finding);
    }

    /// A chain is met from its last `?:` inwards, and all of them start at one place.
    pub(super) fn check_choice(&mut self, span: Span, choice: &Choice) {
        let (mut edits, mut inner) = (Vec::new(), choice);
        if self.last_choice == Some(span.start) {
            return;
        }
        while let ExprKind::Choice(earlier) = inner.test.kind {
            edits.push(insertion(earlier.otherwise.span.start, "("));
            inner = earlier;
        }
        if edits.is_empty() {
            return;
        }
        edits.push(insertion(span.end, ")".repeat(edits.len())));
        self.last_choice = Some(span.start);
        let finding = CHAINED_CHOICE
            .finding("`?:` groups to the left, unlike in C")
            .label(self.source, choice.test.span, "all of this is the test of the last `?`")
            .help("put each later `?:` in parentheses")
            .fix(Fix::guess("group to the right", edits));
        self.findings.push(finding);
    }
}

/// Whether a literal is more than one number. The compiler reads `true` and `false` as numbers.
fn is_text(literal: &[u8]) -> bool {
    let mut words = literal.fields();
    let (Some(word), None) = (words.next(), words.next()) else { return true };
    let digits = word.trim_start_with(|sign| matches!(sign, '+' | '-' | '.'));
    !digits.first().is_some_and(u8::is_ascii_digit)
        && !word.eq_ignore_ascii_case(b"true")
        && !word.eq_ignore_ascii_case(b"false")
}
