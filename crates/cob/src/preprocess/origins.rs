//! Where tokens come from: through which includes and macros.

use std::sync::Arc;

use bstr::ByteSlice;
use opsmith_base::{Diagnostic, SourceFile, Span};

use crate::syntax::token::Place;
use crate::syntax::tree::Name;

/// The most steps of a chain that a diagnostic shows.
const MAX_SHOWN_STEPS: usize = 6;

/// How a text was reached.
#[derive(Clone, Copy)]
pub(super) enum Via {
    Root,
    Include(Place),
    /// The use of a macro, at its name.
    Macro(Place),
}

struct Origin<'a> {
    text: &'a [u8],
    file: &'a Arc<SourceFile>,
    via: Via,
}

/// Every chain of includes and macros in one compilation. [`Place::origin`] indexes it.
#[derive(Default)]
pub struct Origins<'a>(Vec<Origin<'a>>);

impl<'a> Origins<'a> {
    pub(super) fn add(&mut self, file: &'a Arc<SourceFile>, via: Via) -> u32 {
        self.0.push(Origin { text: file.text(), file, via });
        self.0.len() as u32 - 1
    }

    /// The bytes at a place.
    #[inline]
    pub fn text(&self, place: Place) -> &'a [u8] {
        &self.0[place.origin as usize].text[place.span.range()]
    }

    /// The file that holds a place.
    pub fn file(&self, place: Place) -> &'a Arc<SourceFile> {
        self.0[place.origin as usize].file
    }

    /// The file and bytes that a reader would point at: for a macro's token, the macro's use.
    pub fn written(&self, place: Place) -> (&'a Arc<SourceFile>, Span) {
        let place = self.outside_macros(place);
        (self.file(place), place.span)
    }

    /// The place itself, or the use of the outermost macro that it comes from.
    pub fn outside_macros(&self, mut place: Place) -> Place {
        while let Via::Macro(used) = self.0[place.origin as usize].via {
            place = used;
        }
        place
    }

    /// Where the macros that a file defines are used.
    pub fn uses_of_macros(&self, defined_in: &Arc<SourceFile>) -> impl Iterator<Item = Place> {
        self.0.iter().filter_map(move |origin| match origin.via {
            Via::Macro(used) if Arc::ptr_eq(origin.file, defined_in) => Some(used),
            _ => None,
        })
    }

    /// [`Self::locate`] for a name that is to give way to `near`. The name's place may take in
    /// parentheses, which must stay.
    pub fn locate_misspelt(
        &self,
        diagnostic: Diagnostic,
        name: Name,
        near: Option<&[u8]>,
    ) -> Diagnostic {
        let Some(start) = self.text(name.place).element_offset(&name.text[0]) else {
            return self.locate(diagnostic.suggest(near), name.place);
        };
        let start = name.place.span.range().start + start;
        let span = Span::new(start, start + name.text.len());
        self.locate(diagnostic, Place { span, ..name.place }).suggest(near)
    }

    /// Gives a diagnostic its place, and the macros and includes that lead there.
    pub fn locate(&self, diagnostic: Diagnostic, place: Place) -> Diagnostic {
        let outward = |&(place, _): &(Place, Via)| match self.0[place.origin as usize].via {
            Via::Root => None,
            via @ (Via::Include(outer) | Via::Macro(outer)) => Some((outer, via)),
        };
        let steps: Vec<_> = std::iter::successors(Some((place, Via::Root)), outward).collect();
        let is_shown = |index: &usize| *index < MAX_SHOWN_STEPS || index + 1 == steps.len();
        (0..steps.len()).filter(is_shown).fold(diagnostic, |diagnostic, index| {
            let (place, via) = steps[index];
            let message = match via {
                Via::Root => String::new(),
                Via::Include(_) => "included here".to_owned(),
                Via::Macro(_) => format!("in this use of `{}`", self.text(place).as_bstr()),
            };
            diagnostic.label(self.file(place), place.span, message)
        })
    }
}
