//! Keeps out findings in a shared header that hold only for this unit.

use std::cell::OnceCell;
use std::sync::Arc;

use opsmith_base::SourceFile;

use super::Spelling;
use crate::lint::finding::{Reach, Subject};
use crate::syntax::token::Place;

pub struct Sharing<'a> {
    own: &'a Arc<SourceFile>,
    spelling: &'a Spelling<'a>,
    /// Where the unit has a say in a header's text, as origins and offsets in order.
    tailored: OnceCell<Vec<(u32, u32)>>,
}

impl<'a> Sharing<'a> {
    pub fn new(own: &'a Arc<SourceFile>, spelling: &'a Spelling<'a>) -> Self {
        Self { own, spelling, tailored: OnceCell::new() }
    }

    /// Whether a finding at a place is worth reporting.
    pub fn admits(&self, reach: Reach, subject: Subject, place: Place) -> bool {
        match (reach, subject.in_code()) {
            (Reach::Fault, _) => true,
            _ if Arc::ptr_eq(self.spelling.origins().file(place), self.own) => true,
            (Reach::Function, Some((script, _))) => self.is_same_for_all(script, place),
            _ => false,
        }
    }

    /// Whether a function lies in the same text as `place`, which no conditional and none of the
    /// unit's macros change.
    fn is_same_for_all(&self, script: usize, place: Place) -> bool {
        let [name, end] = self.spelling.extent(script);
        let tailored = self.tailored.get_or_init(|| self.find_tailored());
        let before = |at: Place| tailored.partition_point(|&it| it < (at.origin, at.span.start));
        self.spelling.origins().outside_macros(place) == place
            && [name.origin, end.origin] == [place.origin; 2]
            && before(name) == before(end)
    }

    fn find_tailored(&self) -> Vec<(u32, u32)> {
        let origins = self.spelling.origins();
        let uses = origins.uses_of_macros(self.own).map(|used| origins.outside_macros(used));
        let places = uses.chain(self.spelling.skipped());
        let mut tailored: Vec<_> = places.map(|place| (place.origin, place.span.start)).collect();
        tailored.sort_unstable();
        tailored
    }
}
