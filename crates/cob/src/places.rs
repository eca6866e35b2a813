//! Where finished code is written, in a source or a listing.

use crate::Target;
use crate::check::{Finding, Rule, check};
use crate::format::Cob;

/// The places of one file's functions and instructions.
pub(crate) struct Places<P> {
    /// Each function's header, and the checks that `.allow` lets it break.
    pub headers: Vec<(P, Vec<Rule>)>,
    /// The first address of each stretch of code, in order, with its place.
    pub marks: Vec<(u32, P)>,
}

impl<P: Copy> Places<P> {
    pub fn with_capacity(marks: usize) -> Self {
        Self { headers: Vec::new(), marks: Vec::with_capacity(marks) }
    }

    /// The index of the first mark behind an address.
    pub fn mark_after(&self, address: u32) -> usize {
        self.marks.partition_point(|&(start, _)| start <= address)
    }

    /// The place of an instruction, or with no address that of its function.
    pub fn of(&self, script: usize, address: Option<u32>) -> P {
        let mark = address.and_then(|address| self.marks[..self.mark_after(address)].last());
        mark.map_or(self.headers[script].0, |&(_, place)| place)
    }

    /// The checks that the code breaks without an `.allow`, each with its place.
    pub fn check(&self, cob: &Cob, target: Target) -> Vec<(Finding, P)> {
        let is_refused = |found: &Finding| !self.headers[found.script].1.contains(&found.rule);
        let placed = |found: Finding| {
            let place = self.of(found.script, found.address);
            (found, place)
        };
        check(cob, target).into_iter().filter(is_refused).map(placed).collect()
    }
}
