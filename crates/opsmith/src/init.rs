//! Works out the settings file of a mod from its layout and from the binaries already there.

use std::fmt::Write;

use crate::diff::Pair;
use crate::inputs::Input;
use crate::layers::slashed;
use crate::toolchain::Earlier;
use crate::{Project, Settings};

/// What one compiled file, and its source if it has one, shows.
#[derive(Default)]
pub struct Evidence {
    /// The source's path from the mod's root.
    path: String,
    target: Option<&'static str>,
    /// The settings that fit, the most usual first.
    choices: Vec<Settings>,
    /// Whether they give exactly the compiled file; `None` with no source.
    pub is_rebuilt: Option<bool>,
}

/// Looks at a script's source and compiled file.
pub fn examine(project: &Project, [source, compiled]: &Pair) -> Evidence {
    let open = |input: &Option<Input>| input.as_ref().and_then(|input| input.open(project).ok());
    let (Some(binary), Some(compiled)) = (open(compiled), compiled) else {
        return Evidence::default();
    };
    let language = compiled.language;
    let evidence = Evidence { target: language.target_shown(&binary), ..Evidence::default() };
    let (Some(job), Some(source)) = (open(source), source) else { return evidence };
    let rebuilt = language.compile(&job, Earlier { like: Some(&binary.bytes), replaced: None });
    Evidence {
        path: slashed(&source.relative),
        choices: language.settings_like(&job, &binary.bytes),
        is_rebuilt: Some(rebuilt.value.is_some_and(|rebuilt| rebuilt.bytes == binary.bytes)),
        ..evidence
    }
}

/// The target that most files show.
pub fn usual_target(evidence: &[Evidence]) -> Option<&'static str> {
    most_usual(evidence.iter().filter_map(|file| file.target))
}

/// The text of a settings file: what fits most scripts, and then what each other one needs.
pub fn settings_file(target: Option<&str>, include: &[String], evidence: &[Evidence]) -> String {
    let mut text = String::from("# Settings for opsmith. Flags win over this file.\n");
    if let Some(target) = target {
        let _ = writeln!(text, "target = {}", toml::Value::from(target));
    }
    if !include.is_empty() {
        let _ = writeln!(text, "include = {}", toml::Value::from(include.to_vec()));
    }
    let usual =
        most_usual(evidence.iter().flat_map(|file| &file.choices)).cloned().unwrap_or_default();
    text.extend(lines(&usual));
    let usual = lines(&usual);
    for file in evidence {
        let own = |choice| -> Vec<_> {
            lines(choice).into_iter().filter(|line| !usual.contains(line)).collect()
        };
        if let Some(own) =
            file.choices.iter().map(own).min_by_key(Vec::len).filter(|own| !own.is_empty())
        {
            let _ = write!(text, "\n[files.{}]\n{}", toml::Value::from(&*file.path), own.concat());
        }
    }
    text
}

/// The first of the values that occur most often. There are few different ones.
fn most_usual<T: PartialEq>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut counts: Vec<(T, usize)> = Vec::new();
    for value in values {
        match counts.iter_mut().find(|(known, _)| *known == value) {
            Some((_, count)) => *count += 1,
            None => counts.push((value, 1)),
        }
    }
    counts.into_iter().rev().max_by_key(|(_, count)| *count).map(|(value, _)| value)
}

fn lines(settings: &Settings) -> Vec<String> {
    let line = |key: &str, value: Option<String>| {
        let value = value?;
        let is_number = value.parse::<f64>().is_ok();
        Some(if is_number {
            format!("{key} = {value}\n")
        } else {
            format!("{key} = \"{value}\"\n")
        })
    };
    let lines = [
        line("dialect", settings.dialect.map(|it| it.to_string())),
        line("version", settings.version.map(|it| it.to_string())),
        line("linear", settings.linear.map(|it| it.to_string())),
        line("angular", settings.angular.map(|it| it.to_string())),
        line("rounding", settings.rounding.map(|it| it.to_string())),
    ];
    lines.into_iter().flatten().collect()
}
