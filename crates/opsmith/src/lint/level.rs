//! The levels that `opsmith.toml` gives to rules.

use std::collections::BTreeMap;

use opsmith_base::Severity;
use opsmith_base::lint::Rule;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::rules_named;
use crate::Job;

/// How much a rule matters to the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// It is not reported.
    #[serde(alias = "allow")]
    Off,
    /// It never fails a run.
    Info,
    /// It fails a run under `--strict`.
    #[serde(alias = "warn")]
    Warning,
    /// It fails a run.
    #[serde(alias = "deny")]
    Error,
}

impl Level {
    pub(super) fn severity(self) -> Option<Severity> {
        match self {
            Self::Off => None,
            Self::Info => Some(Severity::Info),
            Self::Warning => Some(Severity::Warning),
            Self::Error => Some(Severity::Error),
        }
    }
}

/// A rule's severity for a job; `None` if it is off.
pub fn level_of(job: &Job, rule: &Rule) -> Option<Severity> {
    stated(job, rule).map_or(rule.severity, Level::severity)
}

pub(super) fn stated(job: &Job, rule: &Rule) -> Option<Level> {
    job.project.flags().lint.get(rule.id).or(job.configured.lint.get(rule.id)).copied()
}

/// A key of the `[lint]` table. It is a type so that an error points at the key.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RuleId(&'static str);

impl<'de> Deserialize<'de> for RuleId {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let named = rules_named(&String::deserialize(input)?).map_err(D::Error::custom)?;
        Ok(Self(named[0].1.id))
    }
}

/// Reads the `[lint]` table.
pub(crate) fn levels<'de, D: Deserializer<'de>>(
    input: D,
) -> Result<BTreeMap<String, Level>, D::Error> {
    let levels = BTreeMap::<RuleId, Level>::deserialize(input)?.into_iter();
    Ok(levels.map(|(RuleId(id), level)| (id.to_owned(), level)).collect())
}
