//! The human languages in which BWL speaks to a student.

/// A human language.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::EnumString, strum::VariantNames,
)]
#[strum(ascii_case_insensitive)]
pub enum Locale {
    /// English.
    #[default]
    #[strum(serialize = "en")]
    English,
    /// Spanish.
    #[strum(serialize = "es")]
    Spanish,
}

/// One phrase in every [`Locale`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Text {
    /// The phrase in English.
    pub english: &'static str,
    /// The phrase in Spanish.
    pub spanish: &'static str,
}

impl Text {
    /// A phrase and its translation.
    pub const fn new(english: &'static str, spanish: &'static str) -> Self {
        Self { english, spanish }
    }

    /// The phrase in one language.
    pub fn get(&self, locale: Locale) -> &'static str {
        match locale {
            Locale::English => self.english,
            Locale::Spanish => self.spanish,
        }
    }

    /// The phrase with each `{}` replaced by the next of `details`.
    pub fn fill(&self, locale: Locale, details: &[String]) -> String {
        let details = details.iter().map(String::as_str);
        let mut pieces = self.get(locale).split("{}");
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        filled.extend(details.zip(pieces).flat_map(|(detail, piece)| [detail, piece]));
        filled
    }
}
