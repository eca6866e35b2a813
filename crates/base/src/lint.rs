//! What describes a lint rule, in any language.

use crate::{Diagnostic, Severity};

/// A check that `lint` makes. `--explain` and the page of rules are made from these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    /// The code of its findings, such as `unused-piece`.
    pub id: &'static str,
    /// Its severity where the settings name none; `None` if it is then off.
    pub severity: Option<Severity>,
    /// What it finds: one sentence.
    pub summary: &'static str,
    /// Why that matters, and what to do.
    pub advice: &'static str,
    /// A small script that breaks the rule.
    pub bad: &'static str,
    /// The same script, mended.
    pub good: &'static str,
    /// What the examples need in order to show the rule.
    pub setting: Setting,
}

/// What a rule's examples need. A test lints each of them in its setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// They are source for the default target.
    Source,
    /// They are source for this target.
    Target(&'static str),
    /// They describe files that are not source, or several files, so the rule has its own test.
    Described,
}

impl Rule {
    /// A finding with no place yet. The settings decide its final severity.
    pub fn finding(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.severity.unwrap_or(Severity::Info), self.id, message)
    }
}
