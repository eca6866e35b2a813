//! opsmith's core as the workbench sees it. This is the only crate that knows JavaScript.
//!
//! Large results stay on this side: the page gets spans as typed arrays, and asks for only the rows
//! that are on screen. Every position that crosses is in UTF-16 units, as JavaScript counts.

pub mod bytewars;
mod text;

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::JsError;

/// A JavaScript array of plain objects.
type List<T> = Result<Vec<Ts<T>>, JsError>;

fn list<T: Tsify + Serialize>(items: impl IntoIterator<Item = T>) -> List<T> {
    items.into_iter().map(|item| Ok(item.into_ts()?)).collect()
}
