//! Lint, as the user has set it up. The rules themselves belong to the languages.
//!
//! ```
//! use std::collections::BTreeMap;
//! use std::path::Path;
//!
//! use opsmith::languages::bwl::Bwl;
//! use opsmith::{Form, Project, Settings, lint};
//!
//! let project = Project::new(BTreeMap::new(), Settings::default());
//! let job = project.job(Path::new("ship.bwl"), b"WAIT 900".to_vec())?;
//! assert_eq!(lint::check(&Bwl, &job, Form::Source)[0].code, "semantic/out-of-range");
//! # Ok::<(), opsmith::base::Diagnostic>(())
//! ```

mod explain;
mod fingerprint;
mod fix;
mod level;
pub mod sarif;
mod silence;

use opsmith_base::lint::Rule;
use opsmith_base::{Diagnostic, Severity, Span};

pub use self::explain::{explain, page_of_rules};
pub use self::fix::{Fixed, fix};
pub(crate) use self::level::levels;
pub use self::level::{Level, level_of};
use self::silence::Silences;
pub use self::silence::silence;
use crate::{Form, Job, Toolchain, languages};

/// All that is wrong with a file, at the user's levels and without what comments silence. The
/// file's own findings come first, in order of place.
pub fn check(language: &dyn Toolchain, job: &Job, form: Form) -> Vec<Diagnostic> {
    let (rules, mut silences) = (language.rules(), Silences::default());
    let mut findings = language.lint(job, form);
    findings.retain_mut(|finding| {
        let Some(rule) = rules.iter().find(|rule| rule.id == finding.code) else { return true };
        // What stops the compiler stays an error, even if a warning shares its code.
        if finding.severity == Severity::Error && rule.severity == Some(Severity::Warning) {
            return true;
        }
        let severity = match level::stated(job, rule) {
            Some(level) => level.severity(),
            None => rule.severity.and(Some(finding.severity)),
        };
        finding.severity = severity.unwrap_or(finding.severity);
        severity.is_some() && !silences.cover(finding)
    });
    if form != Form::Compiled {
        findings.extend(silence::unknown_rules(job, &rules));
    }
    let own = job.path.to_string_lossy();
    findings.sort_by(|one, other| order(one, &own).cmp(&order(other, &own)));
    findings.dedup_by(|one, other| is_repeat(one, other));
    findings
}

fn order<'a>(finding: &'a Diagnostic, own: &str) -> Option<(bool, &'a str, Span)> {
    finding.labels.first().map(|label| (label.file.name() != own, label.file.name(), label.span))
}

/// A macro that is used twice can give one finding twice.
fn is_repeat(one: &Diagnostic, other: &Diagnostic) -> bool {
    (one.code, &one.message, order(one, "")) == (other.code, &other.message, order(other, ""))
}

/// The rule that a diagnostic is a finding of, if any.
pub fn rule_of(language: &dyn Toolchain, finding: &Diagnostic) -> Option<&'static Rule> {
    language.rules().into_iter().find(|rule| rule.id == finding.code)
}

/// Every rule, with its language.
pub fn all_rules() -> impl Iterator<Item = (&'static dyn Toolchain, &'static Rule)> {
    languages::ALL.iter().flat_map(|&it| it.rules().into_iter().map(move |rule| (it, rule)))
}

/// A rule's id among those of all languages, such as `cob.unused-piece`.
pub fn qualified_id(language: &dyn Toolchain, id: &str) -> String {
    format!("{}.{id}", language.rule_prefix())
}

/// The rules that an id names, with or without its language's prefix. The error suggests an id.
pub fn rules_named(id: &str) -> Result<Vec<(&'static dyn Toolchain, &'static Rule)>, String> {
    let is_named =
        |&(language, rule): &(_, &Rule)| rule.id == id || qualified_id(language, rule.id) == id;
    let named: Vec<_> = all_rules().filter(is_named).collect();
    if !named.is_empty() {
        return Ok(named);
    }
    let ids = all_rules().map(|(_, rule)| rule.id);
    Err(match opsmith_base::suggest::nearest(id.as_bytes(), ids) {
        Some(near) => format!("there is no rule `{id}`; did you mean `{near}`?"),
        None => format!("there is no rule `{id}`"),
    })
}
