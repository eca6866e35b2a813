//! What each token of a document is.

use std::path::Path;

use opsmith_base::Span;

use super::index::{Kind, Role};
use super::workspace::Workspace;

/// A token, for colouring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Highlight {
    /// Its bytes. A comment may take several lines.
    pub span: Span,
    /// What it is.
    pub kind: Kind,
    /// Whether a name is declared here.
    pub is_declaration: bool,
    /// Whether the language or the engine gives the name its meaning.
    pub is_built_in: bool,
}

impl Workspace {
    /// Every token of a document, in order.
    pub fn highlights(&mut self, path: &Path) -> Vec<Highlight> {
        let Some(view) = self.view(path) else { return Vec::new() };
        let mut built_in = vec![None; view.index.entities.len()];
        let mentions = view.index.mentions_from(view.file, 0).iter();
        let mut mentions = mentions.take_while(|it| it.spot.file == view.file).peekable();
        let mut highlights: Vec<Highlight> = Vec::new();
        for token in view.tokens() {
            // A name with hyphens is several tokens.
            if highlights.last().is_some_and(|last| token.span.start < last.span.end) {
                continue;
            }
            while mentions.next_if(|it| it.spot.span.start < token.span.start).is_some() {}
            let mention = mentions.next_if(|it| it.spot.span.start == token.span.start);
            let (span, kind) = (token.span, token.kind);
            let mut highlight = Highlight { span, kind, is_declaration: false, is_built_in: false };
            if let Some(mention) = mention {
                let entity = view.index.entity(mention.entity);
                let look_up =
                    || view.language.meaning(&view.index, entity.kind, &entity.name).is_some();
                highlight = Highlight {
                    span: mention.spot.span,
                    kind: entity.kind,
                    is_declaration: mention.role == Role::Declares,
                    is_built_in: *built_in[mention.entity as usize].get_or_insert_with(look_up),
                };
            }
            highlights.push(highlight);
        }
        highlights
    }
}
