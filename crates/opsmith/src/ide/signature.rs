//! The parameters of the call that is being typed.

use std::ops::Range;
use std::path::Path;

use super::hover::{explain, keyword};
use super::index::{Kind, Role};
use super::navigation::Search;
use super::workspace::{View, Workspace};

/// How a function is called.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// Its name and parameters.
    pub usage: String,
    /// What it does.
    pub description: String,
    /// The bytes of each parameter in `usage`.
    pub parameters: Vec<Range<usize>>,
    /// The parameter that the cursor is at; beyond the last if there are too many arguments.
    pub active: usize,
}

impl Workspace {
    /// The innermost call around a cursor whose parameters are known.
    pub fn signature(&mut self, path: &Path, offset: u32) -> Option<Signature> {
        let view = self.view(path)?;
        open_calls(&view, offset).into_iter().find_map(|(callee, argument)| {
            let (hover, hidden) = match self.subject(path, callee, Search::Declarations) {
                Some(subject) if subject.mention.role == Role::Declares => return None,
                Some(subject) => {
                    let (entity, role) = (subject.found().entity(), subject.mention.role);
                    let is_declared = !subject.declarations().is_empty();
                    let word = view.language.meaning(&view.index, entity.kind, &entity.name);
                    let mut hover = explain(&subject, None);
                    // The macro that names a port does not show the port's parameters.
                    if let Some(port) = word.filter(|word| word.kind == Kind::Port) {
                        hover.usage = port.usage;
                    }
                    (hover, usize::from(role == Role::Dispatches && is_declared))
                }
                None => (keyword(&view, callee).filter(|it| !it.usage.contains('{'))?, 0),
            };
            let usage = hover.usage.lines().next()?.to_owned();
            let parameters = parameters(&usage)?;
            let mut active = argument + hidden;
            if parameters.last().is_some_and(|last| &usage[last.clone()] == "...") {
                active = active.min(parameters.len() - 1);
            }
            Some(Signature { usage, description: hover.description, parameters, active })
        })
    }
}

/// For each call that is open at a cursor, innermost first: where its name starts, and how many
/// arguments are complete.
fn open_calls(view: &View, offset: u32) -> Vec<(u32, usize)> {
    /// Each call costs a search, and nobody nests more of them.
    const MAX_CALLS: usize = 16;
    let mut tokens = view.tokens();
    tokens.retain(|token| token.span.end <= offset && token.kind != Kind::Comment);
    let (mut calls, mut closed, mut commas) = (Vec::new(), 0_usize, 0);
    for pair in tokens.windows(2).rev() {
        match view.text(pair[1].span) {
            b";" | b"{" | b"}" => break,
            b")" | b"]" => closed += 1,
            b"(" | b"[" if closed > 0 => closed -= 1,
            b"," if closed == 0 => commas += 1,
            b"(" if matches!(pair[0].kind, Kind::Name | Kind::Keyword) => {
                calls.push((pair[0].span.start, std::mem::take(&mut commas)));
            }
            b"(" | b"[" => commas = 0,
            _ => {}
        }
    }
    calls.truncate(MAX_CALLS);
    calls
}

/// What stands between the commas in the first parentheses.
fn parameters(usage: &str) -> Option<Vec<Range<usize>>> {
    let mut start = usage.find('(')? + 1;
    let list = &usage[start..start + usage[start..].find(')')?];
    let ranges = list.split(',').map(|parameter| {
        let first = start + parameter.len() - parameter.trim_start().len();
        start += parameter.len() + 1;
        first..first + parameter.trim().len()
    });
    Some(ranges.filter(|range| !range.is_empty()).collect())
}
