//! What the workbench's WebAssembly modules share.

pub mod text;

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::JsError;

/// A JavaScript array of plain objects.
pub type List<T> = Result<Vec<Ts<T>>, JsError>;

/// Hands items to JavaScript as a [`List`].
pub fn list<T: Tsify + Serialize>(items: impl IntoIterator<Item = T>) -> List<T> {
    items.into_iter().map(|item| Ok(item.into_ts()?)).collect()
}
