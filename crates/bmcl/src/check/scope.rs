//! The variables and constants that are in scope.

use foldhash::HashMap;
use opsmith_base::Span;

use crate::program::Place;

/// What a name stands for.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Constant(i32),
    Place(Place),
}

#[derive(Clone, Copy)]
struct Binding {
    meaning: Meaning,
    declared: Span,
    depth: usize,
}

#[derive(Default)]
pub(super) struct Scopes<'a> {
    visible: HashMap<&'a [u8], Binding>,
    /// Each declaration in an open scope, with the binding that it hides.
    declared: Vec<(&'a [u8], Option<Binding>)>,
    /// Where each open scope starts in `declared`.
    starts: Vec<usize>,
}

impl<'a> Scopes<'a> {
    pub fn open(&mut self) {
        self.starts.push(self.declared.len());
    }

    pub fn close(&mut self) {
        let start = self.starts.pop().unwrap_or_default();
        for (name, hidden) in self.declared.drain(start..).rev() {
            match hidden {
                Some(binding) => self.visible.insert(name, binding),
                None => self.visible.remove(name),
            };
        }
    }

    /// Declares a name. Gives the place of an earlier declaration in the same scope.
    pub fn declare(&mut self, name: &'a [u8], declared: Span, meaning: Meaning) -> Option<Span> {
        let depth = self.starts.len();
        let hidden = self.visible.insert(name, Binding { meaning, declared, depth });
        self.declared.push((name, hidden));
        hidden.filter(|earlier| earlier.depth == depth).map(|earlier| earlier.declared)
    }

    pub fn get(&self, name: &[u8]) -> Option<Meaning> {
        self.visible.get(name).map(|binding| binding.meaning)
    }

    pub fn names(&self) -> impl Iterator<Item = &'a [u8]> {
        self.visible.keys().copied()
    }
}
