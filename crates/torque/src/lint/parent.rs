//! `Parent::` calls that reach nothing.

use bstr::ByteSlice;
use opsmith_base::Span;

use super::facts::{Definition, Key, key};
use super::rules::NO_PARENT;
use super::{Linter, Scope};
use crate::syntax::ast::Name;
use crate::target::Syntax;

/// The class at the top of every chain of namespaces.
const TOP_CLASS: &[u8] = b"simobject";

/// A search through more namespaces than this gives up, which keeps the work linear.
const MAX_NAMESPACES: usize = 32;

impl<'a> Linter<'_, 'a> {
    pub(super) fn check_parent(&mut self, span: Span, name: Name, scope: Scope<'a>) {
        let Some(cause) = self.why_no_parent(span, name, scope) else { return };
        let message = format!("`{}` has nothing to call", self.written(span));
        self.findings.push(NO_PARENT.finding(message).at(self.source, span).help(cause));
    }

    /// Whether a function that neither a script nor the table of built-ins has does not exist.
    /// Each later game adds functions and classes of its own to the engine.
    pub(super) fn knows_every_function(&self) -> bool {
        self.target.syntax == Syntax::Tribes
            && self.sure_until == u32::MAX
            && self.surroundings.has_game()
    }

    fn why_no_parent(&self, span: Span, name: Name, scope: Scope<'a>) -> Option<String> {
        let Some(function) = scope.function else {
            return self.errors.is_empty().then(|| "it is outside any function".into());
        };
        let [_, namespace, package] =
            Definition::new(scope.package, function, &self.script.symbols).keys;
        if package.is_empty() && (namespace.is_empty() || *namespace == *TOP_CLASS) {
            let help = "a definition replaces the earlier one; to keep that, put this in a package";
            return (span.start < self.sure_until).then(|| help.into());
        }
        let name = self.text(name.symbol);
        if !self.knows_every_function() || self.has_parent(&key(name), &namespace, &package) {
            return None;
        }
        let name = name.as_bstr();
        Some(match namespace.is_empty() {
            true => format!("no script outside this package defines `{name}`, nor does the engine"),
            false => format!("no class or package beneath this function defines `{name}`"),
        })
    }

    /// The engine looks in the layers beneath a package's, and then in the namespaces above.
    fn has_parent(&self, name: &Key, namespace: &Key, package: &Key) -> bool {
        let (indexes, builtins) = (self.indexes(), self.surroundings.builtins());
        let classes = || builtins.named(name).map(|it| it.class.unwrap_or_default().as_bytes());
        let is_built_into = |wanted: &Key| classes().any(|it| it.eq_ignore_ascii_case(wanted));
        let defined_in = |it: &Key| indexes.find::<Definition>(&[name.clone(), it.clone()]);
        let has_layer =
            || is_built_into(namespace) || defined_in(namespace).any(|it| it.keys[2] != *package);
        if !package.is_empty() && has_layer() {
            return true;
        }
        if let Some(above) = self.namespaces_above(namespace) {
            return above.iter().any(|it| is_built_into(it) || defined_in(it).next().is_some());
        }
        let is_other = |it: &[u8]| !it.is_empty() && !it.eq_ignore_ascii_case(namespace);
        let mut namesakes = indexes.find::<Definition>(std::slice::from_ref(name));
        classes().any(is_other) || namesakes.any(|it| is_other(&it.keys[1]))
    }

    /// Every namespace that may lie above one; `None` if that is settled only at run time.
    fn namespaces_above(&self, namespace: &Key) -> Option<Vec<Key>> {
        if namespace.is_empty() {
            return Some(Vec::new());
        }
        let (mut found, mut done) = (vec![namespace.clone()], 0);
        while let Some(below) = found.get(done).cloned() {
            done += 1;
            let links = self.indexes().find::<[Key; 2]>(std::slice::from_ref(&below));
            let class = self.surroundings.builtins().parent_of(&below).map(|it| key(it.as_bytes()));
            let mut is_linked = *below == *TOP_CLASS;
            for (count, above) in class.into_iter().chain(links.map(|it| it[1].clone())).enumerate()
            {
                is_linked = true;
                if !found.contains(&above) {
                    found.push(above);
                }
                (found.len().max(count) <= MAX_NAMESPACES).then_some(())?;
            }
            is_linked.then_some(())?;
        }
        Some(found.split_off(1))
    }
}
