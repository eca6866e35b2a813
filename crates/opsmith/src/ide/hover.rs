//! What a word or a literal means.

use std::path::Path;

use opsmith_base::Span;

use super::comments;
use super::index::{Index, Kind, Literal, Spot};
use super::navigation::{Found, Search, Subject};
use super::text::{decode, excerpt};
use super::workspace::{View, Workspace};

/// The most declarations of one name that are shown.
const MAX_SHOWN: usize = 4;

/// An explanation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    /// What is explained.
    pub span: Span,
    /// How it is declared or used, as code. A name with several declarations has a line for each.
    pub usage: String,
    /// What it means, as plain text.
    pub description: String,
}

impl Workspace {
    /// Explains what is under a cursor.
    pub fn hover(&mut self, path: &Path, offset: u32) -> Option<Hover> {
        let view = self.view(path)?;
        let literal = view.index.literals.iter().find(|it| it.spot.touches(view.file, offset));
        match (self.subject(path, offset, Search::Declarations), literal) {
            (Some(subject), _) => Some(explain(&subject, literal)),
            (None, Some(literal)) => Some(Hover {
                span: literal.spot.span,
                usage: equation(&view.index, literal),
                description: literal.meaning.to_string(),
            }),
            (None, None) => keyword(&view, offset),
        }
    }
}

/// Explains a name, which may stand inside a literal.
pub(super) fn explain(subject: &Subject, around: Option<&Literal>) -> Hover {
    let (View { language, index, .. }, entity) = (&subject.view, subject.found().entity());
    let all = subject.declarations();
    let shown: Vec<_> =
        all.iter().take(MAX_SHOWN).filter_map(|&it| Some((it, it.declaration()?))).collect();
    let word = language.meaning(index, entity.kind, &entity.name);

    let mut usages: Vec<_> = shown.iter().map(|(found, it)| found.index.usage(it)).collect();
    usages.dedup();
    if usages.is_empty() {
        usages.push(word.as_ref().map_or_else(|| entity.name.to_string(), |it| it.usage.clone()));
    }
    let mut paragraphs = Vec::new();
    if let Some(&(found, declaration)) = shown.first() {
        paragraphs.push(comments::about(
            declaration,
            found.source(),
            language.toolchain().line_comment(),
        ));
    }
    let literal = around.or_else(|| sole_literal(subject.found(), shown.first()?.1.extent));
    paragraphs.extend(literal.map(|it| format!("`{}`", equation(index, it))));
    paragraphs.extend(word.map(|word| word.description));
    if !shown.is_empty() && all.len() > MAX_SHOWN {
        paragraphs.push(format!("It has {} more declarations.", all.len() - MAX_SHOWN));
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    let span = subject.mention.spot.span;
    Hover { span, usage: usages.join("\n"), description: paragraphs.join("\n\n") }
}

/// The literal in the body of a macro, if there is just one.
fn sole_literal(found: Found<'_>, extent: Span) -> Option<&Literal> {
    let first = found.entity().declaration.filter(|_| found.entity().kind == Kind::Macro)?;
    let body = Spot { span: extent, ..found.index.declarations[first as usize].mention.spot };
    let is_inside = |it: &&Literal| body.touches(it.spot.file, it.spot.span.start);
    let mut inside = found.index.literals.iter().filter(is_inside);
    inside.next().filter(|first| inside.all(|it| (it.spot, it.value) == (first.spot, first.value)))
}

fn equation(index: &Index, literal: &Literal) -> String {
    format!("{} = {}", excerpt(index.text(literal.spot)), literal.value)
}

pub(super) fn keyword(view: &View, offset: u32) -> Option<Hover> {
    let token = view.tokens().into_iter().find(|token| {
        token.kind == Kind::Keyword && (token.span.start..=token.span.end).contains(&offset)
    })?;
    let word = view.index.word(Kind::Keyword, &decode(view.text(token.span)))?.clone();
    Some(Hover { span: token.span, usage: word.usage, description: word.description })
}
