//! BWL and Byte Wars.

pub mod compilation;
pub mod files;
pub mod recording;
pub mod reference;
pub mod snapshot;

use opsmith_bwl::Locale;

/// The locale for a language tag of the page.
fn locale(language: &str) -> Locale {
    if language == "es" { Locale::Spanish } else { Locale::English }
}
