//! `opsmith info`.

use std::path::PathBuf;

use anyhow::Result;
use opsmith::Form;
use serde_json::{Map, Value};

use super::convert::on_compiled;
use crate::arguments::Shared;
use crate::report::{Reporter, Status};

#[derive(clap::Args)]
pub struct Info {
    /// Compiled files, sources or folders; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

impl Info {
    pub fn run(&self, shared: &Shared) -> Result<Status> {
        let found = shared.find(&self.paths, &[Form::Compiled], &[Form::Source, Form::Listing]);
        Reporter::new(shared, "read").each_input(found, &shared.project(), |input, job, report| {
            let facts = report.absorb(on_compiled(input, job, |job| input.language.info(job)));
            match facts {
                Some(Value::Object(facts)) if shared.json => report.fields = facts,
                Some(Value::Object(facts)) => {
                    report.text = format!("{}\n{}", input.path.display(), as_text(&facts)).into();
                }
                _ => {}
            }
        })
    }
}

fn as_text(facts: &Map<String, Value>) -> String {
    let line = |(name, value): (&String, &Value)| {
        let name = name.replace('_', " ");
        match value {
            Value::Array(rows) if rows.first().is_some_and(Value::is_object) => {
                format!("  {name} ({}):\n{}", rows.len(), table(rows))
            }
            Value::Array(items) if !items.is_empty() => {
                format!("  {name} ({}): {}\n", items.len(), cell(value))
            }
            _ => format!("  {name}: {}\n", cell(value)),
        }
    };
    facts.iter().map(line).collect()
}

fn cell(value: &Value) -> String {
    match value {
        // A name from a file must not be able to steer the terminal.
        Value::String(text) if text.contains(char::is_control) => text.escape_debug().to_string(),
        Value::String(text) => text.clone(),
        Value::Array(items) if items.is_empty() => "none".into(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(", "),
        Value::Null => "-".into(),
        other => other.to_string(),
    }
}

fn table(rows: &[Value]) -> String {
    let names: Vec<&String> = rows[0].as_object().into_iter().flat_map(Map::keys).collect();
    let heading = names.iter().map(|name| name.replace('_', " ")).collect();
    let body = rows.iter().map(|row| names.iter().map(|&name| cell(&row[name])).collect());
    let cells: Vec<Vec<String>> = std::iter::once(heading).chain(body).collect();
    let width = |column: usize| cells.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<usize> = (0..names.len()).filter_map(width).map(|it| it.min(60)).collect();
    let line = |row: &Vec<String>| {
        let padded = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  "));
        format!("    {}\n", padded.collect::<String>().trim_end())
    };
    cells.iter().map(line).collect()
}
