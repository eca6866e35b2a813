//! Settings, as flags and `opsmith.toml` give them.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use opsmith_base::{Diagnostic, SourceFile, Span};
use opsmith_cob::{Dialect, Rounding, Scale};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};

use crate::project::normal;
use crate::{languages, lint};

/// The name of the settings file.
pub const FILE_NAME: &str = "opsmith.toml";

/// Whether a path names a settings file, in any letter case.
pub fn is_settings_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(FILE_NAME))
}

/// Settings from one place. `None` leaves one open.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The engine that will run the code.
    #[serde(deserialize_with = "target")]
    pub target: Option<String>,
    /// BOS: the compiler to imitate.
    #[serde(deserialize_with = "one_of")]
    pub dialect: Option<Dialect>,
    /// BOS: the version to write.
    pub version: Option<u32>,
    /// BOS: the value of `[1]`.
    #[serde(deserialize_with = "scale")]
    pub linear: Option<Scale>,
    /// BOS: the value of `<1>`.
    #[serde(deserialize_with = "scale")]
    pub angular: Option<Scale>,
    /// BOS: how scaled literals are rounded.
    #[serde(deserialize_with = "one_of")]
    pub rounding: Option<Rounding>,
    /// Whether to make the code smaller and faster.
    pub optimize: Option<bool>,
    /// BMCL: the file of the game's engine interface.
    pub interface: Option<PathBuf>,
    /// BWL: the human language of errors and of the stages that `inspect` shows.
    #[serde(deserialize_with = "one_of")]
    pub locale: Option<opsmith_bwl::Locale>,
    /// Folders to search for includes.
    pub include: Vec<PathBuf>,
    /// The roots of what lies beneath the mod, such as the game's own files, nearest first.
    pub beneath: Vec<PathBuf>,
    /// Macros, by name.
    #[serde(deserialize_with = "defines")]
    pub defines: BTreeMap<String, String>,
    /// The levels of lint rules, by id.
    #[serde(deserialize_with = "lint::levels")]
    pub lint: BTreeMap<String, lint::Level>,
    /// Settings for single files or folders, by their path from the settings file.
    pub files: BTreeMap<String, Settings>,
}

impl Settings {
    /// Reads the settings file at `path`. Its folders are relative to itself.
    pub fn parse(path: &Path, saved: &[u8]) -> Result<Self, Diagnostic> {
        let file = SourceFile::from_saved(path.to_string_lossy(), saved);
        let mut settings: Self = parse_toml(&file, "settings")?;
        settings.anchor(path.parent().unwrap_or(path));
        Ok(settings)
    }

    fn anchor(&mut self, root: &Path) {
        for folder in self.include.iter_mut().chain(&mut self.beneath).chain(&mut self.interface) {
            *folder = normal(&root.join(folder.to_string_lossy().replace('\\', "/")));
        }
        let files = std::mem::take(&mut self.files).into_iter();
        self.files = files.map(|(path, settings)| (file_key(&path), settings)).collect();
        self.files.values_mut().for_each(|settings| settings.anchor(root));
    }

    /// The settings for the file at `relative`: its own, over its folders', over the tree's.
    pub fn for_file(&self, relative: &Path) -> Self {
        let key = file_key(&relative.to_string_lossy());
        let own = Path::new(&key).ancestors().filter_map(|path| self.files.get(path.to_str()?));
        own.chain([self]).fold(Self::default(), |settings, beneath| settings.over(beneath))
    }

    /// These settings, with the open ones taken from `other`.
    #[must_use]
    pub fn over(mut self, other: &Self) -> Self {
        self.target = self.target.or_else(|| other.target.clone());
        self.dialect = self.dialect.or(other.dialect);
        self.version = self.version.or(other.version);
        self.linear = self.linear.or(other.linear);
        self.angular = self.angular.or(other.angular);
        self.rounding = self.rounding.or(other.rounding);
        self.optimize = self.optimize.or(other.optimize);
        self.interface = self.interface.or_else(|| other.interface.clone());
        self.locale = self.locale.or(other.locale);
        self.include.extend_from_slice(&other.include);
        self.beneath.extend_from_slice(&other.beneath);
        for (name, value) in &other.defines {
            self.defines.entry(name.clone()).or_insert_with(|| value.clone());
        }
        for (rule, &level) in &other.lint {
            self.lint.entry(rule.clone()).or_insert(level);
        }
        self
    }
}

/// Reads a TOML file. An error has `code`, and its place in the file.
pub(crate) fn parse_toml<T: DeserializeOwned>(
    file: &Arc<SourceFile>,
    code: &'static str,
) -> Result<T, Diagnostic> {
    toml::from_slice(file.text()).map_err(|error| {
        let place = error.span().unwrap_or_default();
        Diagnostic::error(code, error.message()).at(file, Span::new(place.start, place.end))
    })
}

/// Paths in the settings file match in any letter case and with either slash.
fn file_key(path: &str) -> String {
    path.replace('\\', "/").trim_start_matches("./").trim_end_matches('/').to_lowercase()
}

/// Checks a target's name against those of every language.
pub fn parse_target(name: &str) -> Result<String, String> {
    let unknown = || not_one_of(name, &languages::targets().collect::<Vec<_>>());
    languages::target_named(name).map(str::to_owned).ok_or_else(unknown)
}

/// Reads the name of one of an enumeration's choices; the error lists them.
pub fn parse_choice<T: FromStr + strum::VariantNames>(name: &str) -> Result<T, String> {
    name.parse().map_err(|_| not_one_of(name, T::VARIANTS))
}

fn not_one_of(name: &str, known: &[&str]) -> String {
    format!("`{name}` is not one of: {}", known.join(", "))
}

fn parsed<'de, D: Deserializer<'de>, T, E: Display>(
    input: D,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<Option<T>, D::Error> {
    parse(&as_text(toml::Value::deserialize(input)?)).map(Some).map_err(D::Error::custom)
}

fn as_text(value: toml::Value) -> String {
    match value {
        toml::Value::String(text) => text,
        toml::Value::Boolean(truth) => u8::from(truth).to_string(),
        other => other.to_string(),
    }
}

fn target<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    parsed(input, parse_target)
}

fn one_of<'de, D: Deserializer<'de>, T>(input: D) -> Result<Option<T>, D::Error>
where
    T: FromStr + strum::VariantNames,
{
    parsed(input, parse_choice)
}

fn scale<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Scale>, D::Error> {
    parsed(input, str::parse)
}

fn defines<'de, D: Deserializer<'de>>(input: D) -> Result<BTreeMap<String, String>, D::Error> {
    Ok(toml::Table::deserialize(input)?.into_iter().map(|(name, to)| (name, as_text(to))).collect())
}
