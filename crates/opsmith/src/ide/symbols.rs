//! The declarations of a document, and of the whole workspace.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;
use opsmith_base::Span;
use opsmith_base::limits::MAX_NESTING;

use super::index::{Declaration, Index, Kind, Role};
use super::languages;
use super::navigation::{Found, Location};
use super::text::likeness;
use super::workspace::Workspace;

/// The most symbols that a search gives.
const MAX_FOUND: usize = 500;

/// A declaration.
#[derive(Clone, Debug)]
pub struct Symbol {
    /// Its name, after any namespace.
    pub name: String,
    /// What it declares.
    pub kind: Kind,
    /// The declaration on one line.
    pub usage: String,
    /// Where its name is.
    pub location: Location,
    /// All of it.
    pub extent: Span,
    /// In an outline, the declarations inside it.
    pub children: Vec<Symbol>,
}

impl Workspace {
    /// The declarations of a document, each with those inside it. Locals are left out.
    pub fn outline(&mut self, path: &Path) -> Vec<Symbol> {
        /// Clients read JSON with a limit on its depth, so deeper symbols become siblings.
        const MAX_DEPTH: usize = MAX_NESTING / 8;
        let Some(view) = self.view(path) else { return Vec::new() };
        let own = listed(&view.index).filter(|it| it.mention.spot.file == view.file);
        let mut symbols: Vec<_> = own.map(|it| symbol(&view.index, it)).collect();
        symbols.sort_by_key(|it| (it.extent.start, Reverse(it.extent.end), it.location.span));
        symbols.dedup_by_key(|it| it.location.span);

        let mut outline: Vec<Symbol> = Vec::new();
        for symbol in symbols {
            let mut siblings = &mut outline;
            for _ in 0..MAX_DEPTH {
                let holds =
                    |it: &Symbol| symbol.extent.end <= it.extent.end && symbol.extent != it.extent;
                let Some(last) = siblings.len().checked_sub(1).filter(|&it| holds(&siblings[it]))
                else {
                    break;
                };
                siblings = &mut siblings[last].children;
            }
            siblings.push(symbol);
        }
        outline
    }

    /// The declarations under every root and in the open documents whose names have the letters of
    /// `query`, the likeliest first.
    pub fn search(&mut self, query: &str) -> Vec<Symbol> {
        let open: Vec<_> = self.documents.keys().cloned().collect();
        let mut indexes: Vec<Arc<Index>> =
            open.iter().filter_map(|path| Some(self.view(path)?.index)).collect();
        for root in self.catalog.roots.clone() {
            for &language in languages::ALL {
                let scripts = self.catalog.scripts_under(&self.project, &root, language);
                indexes.extend(self.catalog.indexes(&self.project, &scripts, language));
            }
        }
        let (query, mut seen, mut found) =
            (query.trim().as_bytes(), HashSet::default(), Vec::new());
        for index in &indexes {
            for declaration in listed(index) {
                let (mention, name) = (&declaration.mention, full_name(index, declaration));
                let own = likeness(index.entity(mention.entity).name.as_bytes(), query);
                if let Some(likeness) = own.or_else(|| likeness(name.as_bytes(), query))
                    && seen.insert((Found { index, mention }.path(), mention.spot.span))
                {
                    found.push(((likeness, name.len()), index, declaration));
                }
            }
        }
        found.sort_by_key(|(rank, ..)| *rank);
        found.into_iter().take(MAX_FOUND).map(|(_, index, it)| symbol(index, it)).collect()
    }
}

fn listed(index: &Index) -> impl Iterator<Item = &Declaration> {
    index.declarations.iter().filter(|Declaration { mention, .. }| {
        mention.role == Role::Declares
            && !matches!(
                index.entity(mention.entity).kind,
                Kind::Local | Kind::Parameter | Kind::Label
            )
    })
}

fn full_name(index: &Index, Declaration { mention, .. }: &Declaration) -> String {
    let name = super::text::decode(index.text(mention.spot));
    index.owner(mention).map_or_else(|| name.to_string(), |owner| format!("{owner}::{name}"))
}

fn symbol(index: &Index, declaration: &Declaration) -> Symbol {
    let found = Found { index, mention: &declaration.mention };
    Symbol {
        name: full_name(index, declaration),
        kind: found.entity().kind,
        usage: index.usage(declaration),
        location: found.location(),
        extent: declaration.extent,
        children: Vec::new(),
    }
}
