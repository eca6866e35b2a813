//! Search in the text of files, that of decompiled scripts too.

use std::collections::HashMap;
use std::path::Path;

use opsmith_wasm_common::{List, list};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use crate::OpenMod;
use crate::document::Document;

/// How much of its line is shown on each side of a match.
const CHARACTERS_BEFORE: usize = 10;
const CHARACTERS_AFTER: usize = 80;

/// The text of each file that has been searched, so that a binary is decompiled only once.
#[derive(Default)]
pub struct SearchedTexts(HashMap<String, String>);

impl SearchedTexts {
    pub fn forget(&mut self, path: &str) {
        self.0.remove(path);
    }
}

/// A line that holds what was searched for.
#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct Hit {
    line: usize,
    /// What stands before the match, the match, and what stands after it.
    parts: (String, String, String),
}

#[wasm_bindgen]
impl OpenMod {
    /// At most `limit` lines of a file that hold `query`, in any letter case.
    pub fn search(&mut self, path: &str, query: &str, limit: usize) -> List<Hit> {
        if let Ok(document) = self.document(path) {
            return list(hits(&document.text, query).into_iter().take(limit));
        }
        let text = self.searched.0.entry(path.to_owned()).or_insert_with(|| {
            let document = Document::read(&self.saved, Path::new(path)).value;
            document.map(|document| document.text).unwrap_or_default()
        });
        list(hits(text, query).into_iter().take(limit))
    }
}

fn hits(text: &str, query: &str) -> Vec<Hit> {
    let (folded, query) = (fold(text), fold(query));
    if !folded.contains(&query) {
        return Vec::new();
    }
    let hit = |(index, (line, folded)): (usize, (&str, &str))| {
        let (before, rest) = line.split_at(folded.find(&query)?);
        let (found, after) = rest.split_at(query.len());
        let before = before.trim_start();
        let before = match before.char_indices().nth_back(CHARACTERS_BEFORE) {
            Some((cut, dropped)) => format!("…{}", &before[cut + dropped.len_utf8()..]),
            None => before.to_owned(),
        };
        let after = after.chars().take(CHARACTERS_AFTER).collect();
        Some(Hit { line: index + 1, parts: (before, found.to_owned(), after) })
    };
    text.split('\n').zip(folded.split('\n')).enumerate().filter_map(hit).collect()
}

/// Lower case, as far as that moves no offset.
fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let lower = |character: char| {
        let lower = character.to_lowercase().next();
        lower.filter(|lower| lower.len_utf8() == character.len_utf8()).unwrap_or(character)
    };
    text.chars().map(lower).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_ignores_letter_case_and_keeps_its_surroundings() {
        let hit = |line, [before, found, after]: [&str; 3]| Hit {
            line,
            parts: (before.into(), found.into(), after.into()),
        };
        assert_eq!(
            hits("İ\n\tturn CAÑÓN;\nnone\n// a long way to the cañón", "Cañón"),
            [hit(2, ["turn ", "CAÑÓN", ";"]), hit(4, ["…ay to the ", "cañón", ""])]
        );
    }
}
