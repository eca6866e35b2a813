//! Which parts of a source with errors can still be trusted.

use std::sync::Arc;

use opsmith_base::{Diagnostics, Label, Severity};

use crate::preprocess::Origins;
use crate::syntax::token::Place;

/// Errors after which the code still is what the source says.
const HARMLESS: [&str; 2] = ["overflow", "raw-angle"];

/// Where the errors of a source are.
pub struct Damage {
    /// Each error's place, and the macros and includes that lead there.
    labels: Vec<Label>,
    /// Whether there are errors whose places are not known.
    is_everywhere: bool,
}

impl Damage {
    pub fn new(syntax: &Diagnostics, generated: &Diagnostics) -> Self {
        let errors = || {
            let all = syntax.iter().chain(generated.iter());
            all.filter(|found| found.severity == Severity::Error && !HARMLESS.contains(&found.code))
        };
        Self {
            labels: errors().flat_map(|error| &error.labels).cloned().collect(),
            is_everywhere: syntax.is_full()
                || generated.is_full()
                || errors().any(|error| error.labels.is_empty()),
        }
    }

    pub fn is_none(&self) -> bool {
        self.labels.is_empty() && !self.is_everywhere
    }

    /// Whether an error may concern the function from `name` to `end`. A stray `}` ends a function
    /// early, so all that comes before the `next` one counts as its own.
    pub fn touches(&self, origins: &Origins, [name, end]: [Place; 2], next: Option<Place>) -> bool {
        if self.is_none() {
            return false;
        }
        let [name, end] = [name, end].map(|place| origins.outside_macros(place));
        let next = next.map(|place| origins.outside_macros(place));
        let limit =
            next.filter(|next| next.origin == name.origin).map_or(u32::MAX, |it| it.span.start);
        let extent = name.span.start..limit.max(end.span.end);
        let is_inside = |label: &Label| {
            Arc::ptr_eq(&label.file, origins.file(name)) && extent.contains(&label.span.start)
        };
        self.is_everywhere || name.origin != end.origin || self.labels.iter().any(is_inside)
    }
}
