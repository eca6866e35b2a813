//! Lint, for the file in the editor and for the whole mod.

use std::path::Path;

use opsmith::base::fix::Fix;
use opsmith::base::{Diagnostic, Label, SourceFile, Span};
use opsmith::ide::difference;
use opsmith::{Form, lint};
use opsmith_wasm_common::text::Offsets;
use opsmith_wasm_common::{List, list};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use crate::catalog::script_kind;
use crate::change::Change;
use crate::document::Document;
use crate::{OpenMod, name_of};

/// One way to mend or to silence a finding.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Remedy {
    title: String,
    is_safe: bool,
    changes: Vec<Change>,
}

/// A problem in the editor's text.
#[derive(Serialize, Tsify)]
pub struct Finding {
    from: u32,
    to: u32,
    line: u32,
    column: u32,
    #[tsify(type = "\"error\" | \"warning\" | \"info\"")]
    severity: &'static str,
    code: &'static str,
    message: String,
    hints: Vec<String>,
    /// Why the rule matters.
    #[serde(skip_serializing_if = "Option::is_none")]
    advice: Option<&'static str>,
    fixes: Vec<Remedy>,
}

/// A problem anywhere in the mod.
#[derive(Serialize, Tsify)]
pub struct Note {
    path: String,
    /// A binary has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    #[tsify(type = "\"error\" | \"warning\" | \"info\"")]
    severity: &'static str,
    code: &'static str,
    message: String,
}

#[wasm_bindgen]
impl OpenMod {
    /// What is wrong with an open file.
    pub fn findings(&mut self, path: &str) -> List<Finding> {
        let (services, document) = self.services(path)?;
        let mut diagnostics = services.diagnostics(&document.own_path);
        // The language services know no listings.
        if let Some((language, Form::Listing)) = document.script {
            let job = services.project().open(&document.own_path)?;
            diagnostics = lint::check(language, &job, Form::Listing);
        }
        if let Some((offset, error)) = document.saved_form.unwritable(&document.text) {
            let file = SourceFile::new(name_of(&document.own_path), &*document.text);
            let end = document.text.ceil_char_boundary(offset + 1);
            diagnostics.insert(0, error.at(&file, Span::new(offset, end)));
        }
        let offsets = document.offsets();
        list(diagnostics.into_iter().map(|diagnostic| finding(document, &offsets, diagnostic)))
    }

    /// The change that makes every safe fix of an open file, as `lint --fix` does.
    #[wasm_bindgen(js_name = safeFixes)]
    pub fn safe_fixes(&mut self, path: &str) -> List<Change> {
        let (services, document) = self.services(path)?;
        let job = services.project().open(&document.own_path)?;
        let fixed = document.script.and_then(|(language, _)| lint::fix(language, &job));
        let edit = fixed.and_then(|fixed| difference(document.text.as_bytes(), &fixed.text));
        list(edit.map(|edit| Change::new(&document.offsets(), &edit)))
    }

    /// What is wrong with any script, as `lint` finds it. An open binary counts as its text.
    pub fn lint(&self, path: &str) -> List<Note> {
        let Some((language, form)) = script_kind(Path::new(path)) else { return list([]) };
        let script = match self.document(path) {
            Ok(_) => self.script(path),
            Err(_) => self.project().open(Path::new(path)).map(|job| (job, form)),
        };
        let own_name = language.path_as(Path::new(path), Form::Source).as_deref().map(name_of);
        let note = |diagnostic: Diagnostic| {
            let label = diagnostic.labels.first();
            let file = label.map(|it| it.file.name()).filter(|&it| Some(it) != own_name.as_deref());
            Note {
                path: file.unwrap_or(path).to_owned(),
                line: label.map(|label| label.position().line),
                severity: diagnostic.severity.name(),
                code: diagnostic.code,
                message: diagnostic.message,
            }
        };
        let found = script
            .map_or_else(|error| vec![error], |(job, form)| lint::check(language, &job, form));
        list(found.into_iter().map(note))
    }
}

fn finding(document: &Document, offsets: &Offsets, diagnostic: Diagnostic) -> Finding {
    let language = document.language();
    let is_own = |label: &&Label| Path::new(label.file.name()) == document.own_path;
    let label = diagnostic.labels.first().filter(is_own);
    let span = label.map(|label| label.span).unwrap_or_default();
    let (line, column) = label.map(Label::position).map_or((1, 1), |at| (at.line, at.column));
    let silence = language.and_then(|language| lint::silence(language, &diagnostic));
    let remedy = |fix: Fix, is_safe| Remedy {
        changes: fix.edits.iter().map(|edit| Change::new(offsets, edit)).collect(),
        title: fix.title,
        is_safe,
    };
    let fix = diagnostic.fix.as_deref().map(|fix| remedy(fix.clone(), fix.is_safe));
    Finding {
        from: offsets.of(span.start),
        to: offsets.of(span.end),
        line,
        column,
        severity: diagnostic.severity.name(),
        code: diagnostic.code,
        advice: language.and_then(|it| lint::rule_of(it, &diagnostic)).map(|rule| rule.advice),
        fixes: fix.into_iter().chain(silence.map(|fix| remedy(fix, false))).collect(),
        message: diagnostic.message,
        hints: diagnostic.help,
    }
}
