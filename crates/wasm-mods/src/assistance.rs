//! Colours, completion, hover text, definitions and formatting.

use opsmith::base::Span;
use opsmith::base::fix::Edit;
use opsmith_wasm_common::{List, list};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::findings::{Change, changes};
use crate::{OpenMod, failure};

/// A piece of the text, styled by the class `syntax-KIND`.
#[derive(Serialize, Tsify)]
pub struct Coloured {
    from: u32,
    to: u32,
    kind: &'static str,
}

/// A word that completion offers.
#[derive(Serialize, Tsify)]
pub struct Offer {
    name: String,
    /// One of CodeMirror's completion types.
    icon: &'static str,
    usage: String,
    description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    snippet: Option<String>,
}

/// What could replace the text from `from` to the cursor.
#[derive(Serialize, Tsify)]
pub struct Offers {
    from: u32,
    offers: Vec<Offer>,
}

/// What a word means.
#[derive(Serialize, Tsify)]
pub struct Help {
    from: u32,
    to: u32,
    usage: String,
    description: String,
}

/// Where a name is declared.
#[derive(Serialize, Tsify)]
pub struct Definition {
    file: String,
    line: u32,
}

#[wasm_bindgen]
impl OpenMod {
    /// The pieces of an open file that overlap a range.
    pub fn highlights(&mut self, _path: &str, _from: u32, _to: u32) -> List<Coloured> {
        list([])
    }

    /// What could be typed at a position.
    pub fn completions(&mut self, _path: &str, position: u32) -> Result<Ts<Offers>, JsError> {
        Ok(Offers { from: position, offers: Vec::new() }.into_ts()?)
    }

    /// What the word at a position means.
    pub fn hover(&mut self, _path: &str, _position: u32) -> Option<Ts<Help>> {
        None
    }

    /// Where the name at a position is declared.
    pub fn definition(&mut self, _path: &str, _position: u32) -> Option<Ts<Definition>> {
        None
    }

    /// The changes that give an open file the standard layout. Throws if it does not parse.
    pub fn format(&mut self, path: &str) -> List<Change> {
        let document = self.document(path)?;
        let Some(language) = document.language() else { return list([]) };
        let job = self.project().job(&document.source_path, document.text.clone().into())?;
        let text = language.format(&job).into_result().map_err(failure)?;
        list(changes(&document.offsets(), &[Edit::new(Span::new(0, document.text.len()), text)]))
    }
}
