//! Colours, completion, hover text, definitions and formatting, from the language server's code.

use std::path::Path;

use opsmith::base::Span;
use opsmith::ide::{Completion, Highlight, Hover, Kind, Location};
use opsmith_wasm_common::{List, list};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::change::{Change, changes_of_layout};
use crate::{OpenMod, failure, name_of};

/// A piece of the text, styled by the class `syntax-KIND`.
#[derive(Clone, Copy, Serialize, Tsify)]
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
#[serde(rename_all = "camelCase")]
pub struct Offers {
    from: u32,
    /// Whether a sign such as `%` or `.` asks for them, even before any letter is typed.
    is_after_sign: bool,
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
    /// The coloured pieces of an open file that overlap a range.
    pub fn highlights(&mut self, path: &str, from: u32, to: u32) -> List<Coloured> {
        let (services, document) = self.services(path)?;
        let all = document.colours.get_or_init(|| {
            let offsets = document.offsets();
            let coloured = |highlight: Highlight| {
                let Span { start, end } = highlight.span;
                let kind = colour_of(highlight)?;
                (start < end).then(|| Coloured {
                    from: offsets.of(start),
                    to: offsets.of(end),
                    kind,
                })
            };
            services.highlights(&document.own_path).into_iter().filter_map(coloured).collect()
        });
        let from_start = all[all.partition_point(|piece| piece.to <= from)..].iter();
        list(from_start.take_while(|piece| piece.from < to).copied())
    }

    /// What could be typed at a position.
    pub fn completions(&mut self, path: &str, position: u32) -> Result<Ts<Offers>, JsError> {
        let (services, document) = self.services(path)?;
        let offsets = document.offsets();
        let found = services.completions(&document.own_path, offsets.byte_at(position));
        let offer = |Completion { name, kind, usage, description, snippet }| Offer {
            name,
            icon: icon_of(kind),
            usage,
            description,
            snippet,
        };
        let offers = Offers {
            from: offsets.of(found.span.start).min(position),
            offers: found.items.into_iter().map(offer).collect(),
            is_after_sign: found.is_after_sign,
        };
        Ok(offers.into_ts()?)
    }

    /// What the word at a position means.
    pub fn hover(&mut self, path: &str, position: u32) -> Option<Ts<Help>> {
        let (services, document) = self.services(path).ok()?;
        let offsets = document.offsets();
        let Hover { span, usage, description } =
            services.hover(&document.own_path, offsets.byte_at(position))?;
        let (from, to) = (offsets.of(span.start), offsets.of(span.end));
        Help { from, to, usage, description }.into_ts().ok()
    }

    /// Where the name at a position is declared.
    pub fn definition(&mut self, path: &str, position: u32) -> Option<Ts<Definition>> {
        let (services, document) = self.services(path).ok()?;
        let found = services.definitions(&document.own_path, document.offsets().byte_at(position));
        let Location { file, span } = found.first()?;
        let is_own = Path::new(file.name()) == document.own_path;
        let name = if is_own { name_of(&document.source_path) } else { file.name().to_owned() };
        Definition { file: name, line: file.line(span.start) }.into_ts().ok()
    }

    /// The changes that give an open file the standard layout. Throws if it does not parse.
    pub fn format(&mut self, path: &str) -> List<Change> {
        let (services, document) = self.services(path)?;
        let edits = services.format(&document.own_path).into_result().map_err(failure)?;
        list(edits.iter().flat_map(|edit| changes_of_layout(document, edit)))
    }
}

/// The class that styles a token; none for those in the colour of the text.
fn colour_of(Highlight { kind, is_built_in, .. }: Highlight) -> Option<&'static str> {
    Some(match kind {
        Kind::Keyword => "keyword",
        Kind::Comment => "comment",
        Kind::String => "string",
        Kind::Number => "number",
        Kind::Operator => "punctuation",
        Kind::Function | Kind::Method if is_built_in => "action",
        Kind::Function | Kind::Method | Kind::Event | Kind::Label => "call",
        Kind::Constant | Kind::Port | Kind::Macro | Kind::State | Kind::Global => "constant",
        Kind::Piece | Kind::Object | Kind::Class | Kind::Package => "action",
        _ => return None,
    })
}

fn icon_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Keyword => "keyword",
        Kind::Function | Kind::Method | Kind::Event => "function",
        Kind::Constant | Kind::Port | Kind::Macro => "constant",
        Kind::Piece | Kind::Object | Kind::Class | Kind::Package => "class",
        Kind::Field => "property",
        _ => "variable",
    }
}
