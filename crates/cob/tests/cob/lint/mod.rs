mod broken;
mod cases;
mod fixes;
mod forms;
mod headers;
mod rules;

use opsmith_base::{Diagnostic, SourceFile};
use opsmith_cob::{Cob, Options, Target, asm, lint};

use crate::support::*;

fn lint_with(text: &str, options: &Options) -> Vec<Diagnostic> {
    lint::source(&lexed(text), options, &Headers(&[]), &[]).diagnostics
}

fn lint_binary(file: &[u8], target: Target) -> Vec<Diagnostic> {
    lint::compiled(&Cob::read(file).unwrap(), target, &[])
}

/// Lints a binary's listing, less the `.allow` lines that would silence the checks.
fn lint_listing(file: &[u8], target: Target) -> Vec<Diagnostic> {
    let listing = asm::disassemble(&Cob::read(file).unwrap(), target, asm::Style::default());
    let listing = String::from_utf8(listing.unwrap()).unwrap().replace(".allow", "; .allow");
    lint::listing(&SourceFile::new("u.coba", listing), &on(target), &[]).diagnostics
}

fn ids(findings: &[Diagnostic]) -> Vec<&'static str> {
    let mut ids: Vec<_> = findings.iter().map(|finding| finding.code).collect();
    ids.sort_unstable();
    ids
}

/// The findings of one rule, each on one line.
fn of_rule(id: &str, findings: &[Diagnostic]) -> Vec<String> {
    findings.iter().filter(|finding| finding.code == id).map(Diagnostic::to_string).collect()
}

/// How often a rule fires on a source, which must be as often as on its binary and its listing.
#[track_caller]
fn count_on(target: Target, id: &str, text: &str) -> usize {
    let file = build_with(text, &on(target));
    let forms =
        [lint_with(text, &on(target)), lint_binary(&file, target), lint_listing(&file, target)];
    let counts = forms.each_ref().map(|findings| of_rule(id, findings).len());
    assert_eq!(counts, [counts[0]; 3], "{text}\n{forms:#?}");
    counts[0]
}

#[track_caller]
fn count(id: &str, text: &str) -> usize {
    count_on(Target::Ta, id, text)
}
