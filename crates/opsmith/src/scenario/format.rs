//! The TOML of a scenario file.

use std::collections::BTreeSet;
use std::sync::Arc;

use opsmith_base::{Diagnostic, SourceFile, Span};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use super::options::OptionTable;
use super::value::{Expectation, Tree, Value};
use super::{mistake, span_of};
use crate::settings::parse_toml;

/// The latest version of the format.
const VERSION: u32 = 1;
/// Some nine hours of play.
const MAX_TICKS_IN_STEP: u32 = 1_000_000;

/// The part that every version has.
#[derive(Deserialize)]
struct Header {
    format: Option<Spanned<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Document {
    #[serde(rename = "format")]
    _version: Option<u32>,
    pub script: Spanned<String>,
    #[serde(default)]
    pub options: OptionTable,
    #[serde(default)]
    pub setup: Vec<Step>,
    #[serde(default)]
    pub test: Vec<Test>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Test {
    pub name: Spanned<String>,
    #[serde(default)]
    pub options: OptionTable,
    pub steps: Vec<Step>,
}

/// Actions in the order in which they are written, each with its place.
#[derive(Deserialize)]
pub struct Step(#[serde(deserialize_with = "actions")] pub Vec<(Span, Action)>);

pub enum Action {
    Set(String, Value),
    Call(String),
    Ticks(u32),
    Expect(String, Expectation),
    /// A line that matches must follow the line that the step's last `Output` matched.
    Output(String),
    NoOutput(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenStep {
    set: Option<Tree>,
    call: Option<Spanned<String>>,
    ticks: Option<Spanned<u32>>,
    expect: Option<Tree>,
    output: Option<Vec<Spanned<String>>>,
    no_output: Option<Vec<Spanned<String>>>,
}

impl Document {
    pub fn parse(file: &Arc<SourceFile>) -> Result<Self, Diagnostic> {
        let Header { format } = parse_toml(file, "scenario")?;
        if let Some(version) = format.filter(|version| *version.get_ref() != VERSION) {
            let message = format!("this release reads format {VERSION}, not {version}");
            return Err(mistake(message).at(file, span_of(&version)));
        }
        let document: Self = parse_toml(file, "scenario")?;
        if document.test.is_empty() {
            return Err(mistake("the file has no `[[test]]`"));
        }
        let mut names = BTreeSet::new();
        if let Some(test) = document.test.iter().find(|test| !names.insert(test.name.get_ref())) {
            return Err(mistake("an earlier test has this name").at(file, span_of(&test.name)));
        }
        Ok(document)
    }
}

impl Step {
    pub fn checks_output(&self) -> bool {
        self.0.iter().any(|(_, action)| matches!(action, Action::Output(_) | Action::NoOutput(_)))
    }
}

fn actions<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<(Span, Action)>, D::Error> {
    WrittenStep::deserialize(input)?.into_actions().map_err(D::Error::custom)
}

impl WrittenStep {
    fn into_actions(self) -> Result<Vec<(Span, Action)>, String> {
        if self.ticks.as_ref().is_some_and(|ticks| *ticks.get_ref() > MAX_TICKS_IN_STEP) {
            return Err(format!("a step runs at most {MAX_TICKS_IN_STEP} ticks"));
        }
        if [&self.output, &self.no_output].into_iter().flatten().any(Vec::is_empty) {
            return Err("an empty list checks nothing; for silence, `no_output = [\"*\"]`".into());
        }
        let mut actions = Vec::new();
        for leaf in self.set.map(Tree::leaves).transpose()?.unwrap_or_default() {
            actions.push((leaf.span, Action::Set(leaf.path.join("."), leaf.value)));
        }
        for leaf in self.expect.map(Tree::leaves).transpose()?.unwrap_or_default() {
            let (name, expectation) = Expectation::of(&leaf.path, leaf.value)?;
            actions.push((leaf.span, Action::Expect(name, expectation)));
        }
        actions.extend(placed(self.call, Action::Call));
        actions.extend(placed(self.ticks, Action::Ticks));
        actions.extend(placed(self.output.unwrap_or_default(), Action::Output));
        actions.extend(placed(self.no_output.unwrap_or_default(), Action::NoOutput));
        actions.sort_by_key(|(span, _)| *span);
        Ok(actions)
    }
}

fn placed<T>(
    written: impl IntoIterator<Item = Spanned<T>>,
    action: fn(T) -> Action,
) -> impl Iterator<Item = (Span, Action)> {
    written.into_iter().map(move |item| (span_of(&item), action(item.into_inner())))
}
