//! The options of a test. Each driver takes those that it knows, and any other is an error.

use std::collections::BTreeMap;
use std::sync::Arc;

use opsmith_base::{Diagnostic, SourceFile};
use serde::de::DeserializeOwned;
use toml::Spanned;

use super::{mistake, span_of};

pub type OptionTable = BTreeMap<Spanned<String>, toml::Value>;

pub struct Options<'a> {
    file: &'a Arc<SourceFile>,
    /// The test's table, then the file's.
    tables: [&'a OptionTable; 2],
    known: Vec<&'static str>,
}

impl<'a> Options<'a> {
    pub fn new(file: &'a Arc<SourceFile>, tables: [&'a OptionTable; 2]) -> Self {
        Self { file, tables, known: Vec::new() }
    }

    pub fn get<T: DeserializeOwned>(
        &mut self,
        name: &'static str,
    ) -> Result<Option<T>, Diagnostic> {
        self.checked(name, Ok)
    }

    /// An option as `check` converts it. A refusal is reported at the option.
    pub fn checked<T: DeserializeOwned, U>(
        &mut self,
        name: &'static str,
        check: impl FnOnce(T) -> Result<U, String>,
    ) -> Result<Option<U>, Diagnostic> {
        self.known.push(name);
        let Some((key, value)) = self.tables.iter().find_map(|table| table.get_key_value(name))
        else {
            return Ok(None);
        };
        let read = T::deserialize(value.clone()).map_err(|error| error.message().to_owned());
        read.and_then(check).map(Some).map_err(|cause| mistake(cause).at(self.file, span_of(key)))
    }

    /// Refuses an option that nothing has asked for.
    pub fn finish(&self) -> Result<(), Diagnostic> {
        let mut keys = self.tables.iter().flat_map(|table| table.keys());
        keys.find(|key| !self.known.contains(&key.get_ref().as_str())).map_or(Ok(()), |key| {
            Err(mistake(format!("the script's language has no option `{key}`"))
                .at(self.file, span_of(key))
                .help(format!("its options are: {}", self.known.join(", "))))
        })
    }
}
