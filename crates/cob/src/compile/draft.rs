//! Code with its places, made even from a broken source.

use opsmith_base::Diagnostics;

use super::Front;
use super::generator::Generator;
use crate::format::Cob;
use crate::places::Places;
use crate::syntax::token::Place;
use crate::{Options, Target};

/// Code that is not yet checked. A function with an error has code that means nothing.
pub(crate) struct Draft<'a> {
    pub cob: Cob<'a>,
    pub target: Target,
    pub places: Places<Place>,
    /// Where each piece is declared, or else first used.
    pub pieces: Vec<Place>,
    /// The pieces whose names stand in an expression.
    pub pieces_as_values: Vec<u32>,
    /// The functions, in order, in which a branch can skip a `var` that matters.
    pub skipping_vars: Vec<usize>,
    /// What generating the code found.
    pub diagnostics: Diagnostics,
}

impl<'a> Draft<'a> {
    pub fn new(front: &'a Front<'a>, options: &Options) -> Self {
        let mut generator = Generator::new(front, options, Diagnostics::default(), false);
        let cob = generator.unchecked_file(&front.items);
        let Generator { target, places, names, findings, diagnostics, .. } = generator;
        Self {
            cob,
            target,
            places,
            pieces: names.piece_places(),
            pieces_as_values: names.pieces_as_values(),
            skipping_vars: findings.iter().map(|finding| finding.script).collect(),
            diagnostics,
        }
    }
}
