//! Findings as SARIF 2.1.0, with all that GitHub code scanning asks for.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use foldhash::HashMap;
use opsmith_base::{Diagnostic, Label, Position, Severity};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

use super::fingerprint::{Fingerprint, of_lines};
use super::{explain, qualified_id, rule_of};
use crate::Toolchain;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// GitHub rejects a run with more results.
pub const MAX_RESULTS: usize = 25_000;

/// GitHub takes no longer description.
const MAX_DESCRIPTION_CHARACTERS: usize = 1000;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// One run's findings.
pub struct Log {
    root: PathBuf,
    rules: BTreeMap<String, Value>,
    results: Vec<(Severity, Value)>,
    fingerprints: HashMap<String, Vec<Fingerprint>>,
}

impl Log {
    /// An empty log. Paths start from `root`, the absolute path of the repository.
    pub fn new(root: PathBuf) -> Self {
        Self { root, rules: BTreeMap::new(), results: Vec::new(), fingerprints: HashMap::default() }
    }

    /// Adds a finding of the file at `path`.
    pub fn add(&mut self, language: Option<&dyn Toolchain>, path: &Path, finding: &Diagnostic) {
        let id =
            language.map_or_else(|| finding.code.to_owned(), |it| qualified_id(it, finding.code));
        self.rules.entry(id.clone()).or_insert_with(|| descriptor(&id, language, finding));
        let (place, fingerprint) = match finding.labels.first() {
            Some(label) => (self.location(label), self.fingerprint(label)),
            // A binary has no lines, but GitHub shows no result without one.
            None => {
                let start = Position { line: 1, column: 1 };
                (self.place(path, start, start), of_lines(finding.message.as_bytes())[0])
            }
        };
        let text = std::iter::once(&finding.message).chain(&finding.help).map(String::as_str);
        let mut result = json!({
            "ruleId": id,
            "level": level(finding.severity),
            "message": message(&text.collect::<Vec<_>>().join("\n")),
            "locations": [place],
            "partialFingerprints": { "primaryLocationLineHash": fingerprint.to_string() },
        });
        if let [_, related @ ..] = &finding.labels[..]
            && !related.is_empty()
        {
            let numbered = |(number, label)| {
                let mut location = self.location(label);
                location["id"] = Value::from(number);
                location
            };
            result["relatedLocations"] = (1_u32..).zip(related).map(numbered).collect();
        }
        self.results.push((finding.severity, result));
    }

    fn fingerprint(&mut self, label: &Label) -> Fingerprint {
        let lines = self.fingerprints.entry(label.file.name().to_owned());
        let lines = lines.or_insert_with(|| of_lines(label.file.text()));
        lines[(label.file.line(label.span.start) as usize).min(lines.len()) - 1]
    }

    fn location(&self, label: &Label) -> Value {
        let end = label.file.position(label.span.end);
        let mut location = self.place(Path::new(label.file.name()), label.position(), end);
        if !label.message.is_empty() {
            location["message"] = message(&label.message);
        }
        location
    }

    fn place(&self, path: &Path, start: Position, end: Position) -> Value {
        json!({ "physicalLocation": {
            "artifactLocation": { "uri": self.uri(path) },
            "region": {
                "startLine": start.line, "startColumn": start.column,
                "endLine": end.line, "endColumn": end.column,
            },
        } })
    }

    /// A relative reference for a file under the root, and a `file:` URI for any other.
    fn uri(&self, path: &Path) -> String {
        let mut whole = PathBuf::new();
        for part in self.root.join(path).components() {
            match part {
                Component::ParentDir => drop(whole.pop()),
                part => whole.push(part),
            }
        }
        let (scheme, path) =
            whole.strip_prefix(&self.root).map_or(("file:///", &*whole), |it| ("", it));
        let segments = path.components().filter_map(|part| match part {
            Component::Normal(name) => {
                Some(percent_encode(name.as_encoded_bytes(), ESCAPED).to_string())
            }
            Component::Prefix(drive) => {
                Some(drive.as_os_str().to_string_lossy().replace('\\', "/"))
            }
            _ => None,
        });
        format!("{scheme}{}", segments.collect::<Vec<_>>().join("/"))
    }

    /// How many results are beyond [`MAX_RESULTS`]. The least severe are left out.
    pub fn left_out(&self) -> usize {
        self.results.len().saturating_sub(MAX_RESULTS)
    }

    /// The log as JSON.
    pub fn finish(mut self) -> Value {
        if self.left_out() > 0 {
            self.results.sort_by_key(|(severity, _)| std::cmp::Reverse(*severity));
            self.results.truncate(MAX_RESULTS);
        }
        let mut log = json!({
            "$schema": SCHEMA,
            "version": "2.1.0",
            "runs": [{
                "tool": { "driver": {
                    "name": "opsmith",
                    "semanticVersion": env!("CARGO_PKG_VERSION"),
                    "rules": self.rules.into_values().collect::<Vec<_>>(),
                } },
                "columnKind": "unicodeCodePoints",
            }],
        });
        log["runs"][0]["results"] = self.results.into_iter().map(|(_, result)| result).collect();
        log
    }
}

/// In a message, single braces would mark a placeholder.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

fn level(severity: Severity) -> &'static str {
    if severity == Severity::Info { "note" } else { severity.name() }
}

fn descriptor(id: &str, language: Option<&dyn Toolchain>, finding: &Diagnostic) -> Value {
    let (summary, advice, help, default) = match language
        .and_then(|it| Some((it, rule_of(it, finding)?)))
    {
        Some((language, rule)) => {
            let help = explain(language, rule);
            (rule.summary.to_owned(), rule.advice, help, rule.severity.unwrap_or(Severity::Info))
        }
        None => {
            let advice = "The message gives the cause.";
            (
                format!("opsmith reports `{}`.", finding.code),
                advice,
                advice.to_owned(),
                finding.severity,
            )
        }
    };
    let full: String =
        format!("{summary} {advice}").chars().take(MAX_DESCRIPTION_CHARACTERS).collect();
    let severity = if default == Severity::Info { "recommendation" } else { default.name() };
    json!({
        "id": id,
        "shortDescription": { "text": summary },
        "fullDescription": { "text": full },
        "help": { "text": help, "markdown": help },
        "defaultConfiguration": { "level": level(default) },
        "properties": {
            "tags": Vec::from_iter(language.map(Toolchain::name)),
            "problem.severity": severity,
        },
    })
}
