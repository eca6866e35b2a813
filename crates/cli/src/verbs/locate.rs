//! `opsmith locate`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use bstr::ByteSlice;
use opsmith::Form;
use opsmith::base::{Label, Position};
use serde_json::json;

use crate::arguments::Shared;
use crate::report::{Reporter, Status};

#[derive(clap::Args)]
pub struct Locate {
    /// The unit's script, as source or compiled
    file: PathBuf,
    /// A line of the game's log, or FUNCTION:OFFSET with the log's hexadecimal offset
    #[arg(required = true, value_name = "PLACE")]
    places: Vec<String>,
}

impl Locate {
    pub fn run(&self, shared: &Shared) -> Result<Status> {
        ensure!(!shared.project().is_folder(&self.file), "locate takes one file, not a folder");
        let file = std::slice::from_ref(&self.file);
        let found = shared.find(file, &[Form::Compiled], &[Form::Source, Form::Listing]);
        Reporter::new(shared, "searched").each_input(found, &shared.project(), |input, job, report| {
            let mut places = Vec::new();
            for place in &self.places {
                let Some(label) = report.absorb(input.language.locate(job, input.form, place)) else {
                    continue;
                };
                let (Label { file, message: function, .. }, Position { line, column }) = (&label, label.position());
                let text = file.text()[file.line_span(line).range()].trim().to_str_lossy();
                let file = file.name();
                report.text.extend(format!("{file}:{line}:{column}: in {function}: {text}\n").bytes());
                places.push(json!({ "function": function, "file": file, "line": line, "column": column }));
            }
            report.fields.insert("places".into(), places.into());
        })
    }
}
