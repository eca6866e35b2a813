//! Mods as the workbench sees them: the `opsmith` library over files that the page holds.
//!
//! [`OpenMod`] is the handle on one mod. Each module here adds the methods of one job to it. Every
//! position that crosses to JavaScript is in UTF-16 units of the text in the editor.

mod assistance;
mod bmcl;
mod catalog;
mod change;
mod document;
mod findings;
mod listing;
mod opened;
mod overlay;
mod saved_form;
mod saving;
mod search;
mod store;
#[cfg(test)]
mod tests;
mod torque;
mod unit;

use opsmith::base::{Diagnostic, Severity};
use wasm_bindgen::JsError;

pub use self::opened::OpenMod;

/// The first few errors, as an exception.
pub fn failure(diagnostics: impl IntoIterator<Item = Diagnostic>) -> JsError {
    let describe = |error: Diagnostic| {
        let cause = if error.labels.is_empty() { error.message.clone() } else { error.to_string() };
        [vec![cause], error.help].concat().join("\n")
    };
    let errors = diagnostics.into_iter().filter(|it| it.severity == Severity::Error);
    JsError::new(&errors.take(3).map(describe).collect::<Vec<_>>().join("\n"))
}

/// A path as the page knows it.
fn name_of(path: &std::path::Path) -> String {
    path.to_string_lossy().into_owned()
}
