//! The rules as Markdown, for `--explain`, for editors and for the manual.

use opsmith_base::Severity;
use opsmith_base::lint::{Rule, Setting};

use crate::{Toolchain, languages};

/// What a rule finds and why, with a bad and a good example.
pub fn explain(language: &dyn Toolchain, rule: &Rule) -> String {
    let Rule { id, summary, advice, .. } = rule;
    let name = language.name();
    let (syntax, target) = match rule.setting {
        Setting::Source => (name, String::new()),
        Setting::Target(target) => (name, format!(", on `{target}`")),
        Setting::Described => ("text", String::new()),
    };
    let example =
        |title, text: &str| format!("{title}{target}:\n\n```{syntax}\n{}\n```\n", text.trim());
    let (bad, good) = (example("Bad", rule.bad), example("Good", rule.good));
    format!("### {id}\n\n`{name}`, {} by default. {summary} {advice}\n\n{bad}\n{good}", level(rule))
}

fn level(rule: &Rule) -> &'static str {
    rule.severity.map_or("off", Severity::name)
}

/// The manual's page of all rules.
pub fn page_of_rules() -> String {
    let mut page = "# Lint rules\n\n[Lint](lint.md) says how to run, level and silence them. \
        This page is generated from the rules.\n"
        .to_owned();
    for &language in languages::ALL {
        page += &format!("\n## {}\n\n| rule | default | finds |\n|---|---|---|\n", language.name());
        for rule in language.rules() {
            page += &format!(
                "| `{}` | {} | {} |\n",
                rule.id,
                level(rule),
                rule.summary.replace('|', "\\|")
            );
        }
        for rule in language.rules() {
            page += &format!("\n{}", explain(language, rule));
        }
    }
    page
}
