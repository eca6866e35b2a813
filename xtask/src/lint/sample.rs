//! Draws findings for someone to judge against their source.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use opsmith::base::{Diagnostic, Label, Severity};
use opsmith::inputs::{Input, Selection};
use opsmith::settings::parse_target;
use opsmith::{Form, Project, Settings, batch, languages};
use sha2::{Digest, Sha256};

use super::Set;

/// The most characters shown of a line.
const LINE_WIDTH: usize = 140;

#[derive(clap::Args)]
pub struct Sample {
    /// Files or folders
    #[arg(required = true, value_name = "PATH[=TARGET]")]
    sets: Vec<Set>,
    /// Only this language
    #[arg(long)]
    lang: Option<String>,
    /// Only this form
    #[arg(long, value_parser = ["source", "compiled"])]
    only: Option<String>,
    /// Only these rules
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    rule: Vec<String>,
    /// Decides the sample
    #[arg(long, default_value = "1")]
    seed: u64,
    /// How many findings to draw for each rule; 0 only counts them
    #[arg(long, default_value = "20")]
    size: usize,
    /// How many lines to show on each side of a finding
    #[arg(long, default_value = "3")]
    lines: u32,
    /// Earlier output, whose findings are not drawn again
    #[arg(long, value_name = "FILE")]
    except: Vec<PathBuf>,
}

/// A finding, with what is needed to show it.
struct Found<'a> {
    project: &'a Project,
    input: &'a Input,
    diagnostic: Diagnostic,
}

/// The findings of each rule by their heading. One in a header counts once, however many files
/// include it.
type ByRule<'a> = BTreeMap<&'static str, BTreeMap<String, Found<'a>>>;

impl Sample {
    pub fn run(&self) -> Result<()> {
        let sets = self.sets.iter().map(|set| self.open(set)).collect::<Result<Vec<_>>>()?;
        let mut by_rule = ByRule::new();
        for (project, inputs) in &sets {
            self.lint(project, inputs, &mut by_rule)?;
        }
        let files: usize = sets.iter().map(|(_, inputs)| inputs.len()).sum();
        println!("{files} files\n\n| rule | findings | files |\n|---|---|---|");
        for (rule, findings) in &by_rule {
            let files: HashSet<_> = findings.values().map(|found| &found.input.path).collect();
            println!("| `{rule}` | {} | {} |", findings.len(), files.len());
        }
        let earlier = self.except.iter().map(std::fs::read_to_string);
        let earlier = earlier.collect::<Result<String, _>>().context("cannot read --except")?;
        let judged: HashSet<_> = earlier.lines().collect();
        for findings in by_rule.values() {
            let mut fresh: Vec<_> =
                findings.iter().filter(|(heading, _)| !judged.contains(heading.as_str())).collect();
            fresh.sort_by_cached_key(|(heading, _)| {
                Sha256::digest(format!("{} {heading}", self.seed))
            });
            for (heading, found) in fresh.into_iter().take(self.size) {
                println!("\n{heading}");
                self.show(found);
            }
        }
        Ok(())
    }

    fn open(&self, set: &Set) -> Result<(Project, Vec<Input>)> {
        let language =
            self.lang.as_deref().map(|name| languages::named(name).context("no such --lang"));
        let is_wanted =
            |form: &Form| self.only.as_ref().is_none_or(|only| *only == form.to_string());
        let forms: Vec<_> = [Form::Source, Form::Compiled].into_iter().filter(is_wanted).collect();
        let selection = Selection { language: language.transpose()?, searched: &forms, named: &[] };
        let found = selection.find(std::slice::from_ref(&set.path));
        if let Some((path, problem)) = found.problems.first() {
            bail!("{}: {problem}", path.display());
        }
        let target =
            set.target.as_deref().map(parse_target).transpose().map_err(anyhow::Error::msg)?;
        Ok((Project::on_disk(Settings { target, ..Settings::default() }), found.inputs))
    }

    fn lint<'a>(
        &self,
        project: &'a Project,
        inputs: &'a [Input],
        by_rule: &mut ByRule<'a>,
    ) -> Result<()> {
        let lint = |&input: &&'a Input| {
            let mut findings = input.language.lint(&input.open(project)?, input.form);
            let rules = input.language.rules();
            findings.retain(|found| self.is_wanted(found, &rules));
            Ok::<_, Diagnostic>((input, findings))
        };
        batch::run(&Vec::from_iter(inputs), None, lint, |linted| {
            let (input, findings) = linted?;
            for diagnostic in findings {
                let heading = match diagnostic.labels.is_empty() {
                    true => format!("{}: {diagnostic}", input.path.display()),
                    false => diagnostic.to_string(),
                };
                let of_rule = by_rule.entry(diagnostic.code).or_default();
                of_rule.entry(heading).or_insert(Found { project, input, diagnostic });
            }
            Ok(())
        })
    }

    /// An error of the compiler is no finding of a rule, even if they share a code.
    fn is_wanted(&self, found: &Diagnostic, rules: &[&opsmith::base::lint::Rule]) -> bool {
        let is_error = found.severity == Severity::Error;
        let rule = rules.iter().find(|rule| rule.id == found.code);
        rule.is_some_and(|rule| !is_error || rule.severity == Some(Severity::Error))
            && (self.rule.is_empty() || self.rule.iter().any(|id| id == found.code))
    }

    /// Prints the lines at each label, or for a compiled file those that its message names.
    fn show(&self, Found { project, input, diagnostic }: &Found) {
        let located = || {
            let job = input.open(project).ok()?;
            input.language.locate(&job, input.form, &diagnostic.message).value
        };
        let first = diagnostic.labels.first().cloned().or_else(located);
        first.iter().for_each(|label| print_lines(label, self.lines));
        for label in diagnostic.labels.iter().skip(1) {
            println!("  {}: {}", label.file.name(), label.message);
            print_lines(label, 0);
        }
    }
}

fn print_lines(label: &Label, around: u32) {
    let marked = label.position().line;
    for line in marked.saturating_sub(around).max(1)..=label.file.line_count().min(marked + around)
    {
        let text = String::from_utf8_lossy(&label.file.text()[label.file.line_span(line).range()]);
        let text: String = text.trim().chars().take(LINE_WIDTH).collect();
        if !text.is_empty() {
            println!("{} {line} {text}", if line == marked { '>' } else { ' ' });
        }
    }
}
