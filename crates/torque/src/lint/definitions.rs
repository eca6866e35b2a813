//! Functions that are defined twice.

use foldhash::HashMap;
use opsmith_base::fix::Fix;
use opsmith_base::{Diagnostic, Span};

use super::Linter;
use super::facts::{Definition, Key};
use super::flow::removal;
use super::index::Member;
use super::rules::{DUPLICATE_FUNCTION, FUNCTION_IN_TWO_FILES};
use crate::syntax::ast::Function;

/// How many other definitions of a function are looked at, which keeps the work linear.
const MAX_RIVALS: usize = 16;

/// Another file that defines some of this one's functions.
struct OtherFile {
    /// Whether the two are loaded together.
    is_loaded: bool,
    /// Whether a finding names it yet.
    is_named: bool,
}

impl Linter<'_, '_> {
    pub(super) fn check_definitions(&mut self) {
        let statements: Vec<u32> = self.script.statements().map(|it| it.span.start).collect();
        let statements_before = |span: Span| statements.partition_point(|&at| at < span.start);
        let mut latest: HashMap<[Key; 3], (Span, &Function)> = HashMap::default();
        let mut others = HashMap::default();
        let sure_until = self.sure_until;
        for (package, function) in self.script.functions().filter(|it| it.1.span.end <= sure_until)
        {
            let definition = Definition::new(package, function, &self.script.symbols);
            let finding = match latest.get(&definition.keys) {
                None => self.defined_elsewhere(&definition, &mut others),
                Some(&(earlier_name, earlier)) => {
                    let finding = self.defined_again(definition.span, earlier_name);
                    // A statement between the two could load a third; a package must not end empty.
                    let is_spare = self.written(earlier.span) == self.written(function.span)
                        && statements_before(earlier.span) == statements_before(function.span)
                        && package.is_none()
                        && self.errors.is_empty();
                    let fix =
                        || Fix::safe("remove the copy", [removal(self.source, function.span)]);
                    Some(if is_spare { finding.fix(fix()) } else { finding })
                }
            };
            self.findings.extend(finding);
            latest.insert(definition.keys, (definition.span, function));
        }
    }

    fn defined_again(&self, name: Span, earlier: Span) -> Diagnostic {
        DUPLICATE_FUNCTION
            .finding(format!("`{}` is defined twice in this file", self.written(name)))
            .label(self.source, name, "this one counts")
            .label(self.source, earlier, "this one is replaced")
    }

    /// A mod is free to replace what lies beneath it, and only one mission is loaded at a time.
    fn defined_elsewhere(
        &self,
        definition: &Definition,
        others: &mut HashMap<String, OtherFile>,
    ) -> Option<Diagnostic> {
        let is_mission = |game_path: &str| game_path.ends_with(".mis");
        if is_mission(self.surroundings.game_path()) {
            return None;
        }
        let indexes = self.indexes();
        let rivals: Vec<(&Member, &Definition)> = indexes
            .elsewhere(&definition.keys)
            .take(MAX_RIVALS)
            .filter(|(it, _)| !(it.is_beneath || it.facts.is_broken || is_mission(&it.game_path)))
            .collect();
        let companion = rivals.iter().find(|(member, _)| {
            let new = || OtherFile { is_loaded: indexes.is_loaded_with(member), is_named: false };
            others.entry(member.game_path.clone()).or_insert_with(new).is_loaded
        });
        let &(member, other) = companion.or(rivals.first())?;
        // An old copy of a file would otherwise give a finding for each of its functions.
        let is_named = std::mem::replace(&mut others.get_mut(&member.game_path)?.is_named, true);
        let (name, file) = (self.written(definition.span), &member.name);
        let finding = match companion {
            Some(_) => DUPLICATE_FUNCTION
                .finding(format!("`{name}` is also defined in {file}, which is loaded too")),
            None if is_named => return None,
            None => FUNCTION_IN_TWO_FILES.finding(format!("`{name}` is also defined in {file}")),
        };
        let finding =
            finding.at(self.source, definition.span).help("the one that is loaded last counts");
        Some(match &member.facts.source {
            Some(source) => finding.label(source, other.span, "the other definition"),
            None => finding,
        })
    }
}
