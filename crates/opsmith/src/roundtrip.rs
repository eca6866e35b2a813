//! Checks the promise: source and listing each give back the bytes that they came from.

use std::collections::BTreeMap;

use opsmith_base::{Diagnostic, Diagnostics, Outcome};

use crate::toolchain::{Earlier, ListingStyle};
use crate::{Form, Job, Product, Project, Settings, Toolchain};

/// How a compiled file fared.
#[derive(Clone, Debug, Default)]
pub struct Roundtrip {
    /// Whether its decompiled source compiles to the same bytes.
    pub source: bool,
    /// Whether its listing assembles to the same bytes.
    pub listing: bool,
    /// The decompiler's figures.
    pub counts: Vec<(&'static str, usize)>,
    /// Why a way failed.
    pub diagnostics: Diagnostics,
}

/// Takes a compiled file through source and through a listing. The way back has no flag, no
/// settings file and no other file.
pub fn check(language: &dyn Toolchain, job: &Job) -> Roundtrip {
    let alone = Project::new(BTreeMap::new(), Settings::default());
    let mut result = Roundtrip::default();
    let mut returns = |form, text: Outcome<Product>| {
        let path = language.path_as(&job.path, form).unwrap_or_else(|| job.path.clone());
        let rebuilt = text.and_then(|text| {
            result.counts.extend(text.counts);
            Outcome::from(alone.job(&path, text.bytes)).and_then(|text| match form {
                Form::Listing => language.assemble(&text),
                _ => language.compile(&text, Earlier::default()),
            })
        });
        match rebuilt.into_result() {
            Ok(rebuilt) if rebuilt.bytes == job.bytes => return true,
            Ok(rebuilt) => result.diagnostics.push(mismatch(form, &job.bytes, &rebuilt.bytes)),
            Err(errors) => result.diagnostics.extend(errors),
        }
        false
    };
    let source = returns(Form::Source, language.decompile(job));
    let listing = returns(Form::Listing, language.disassemble(job, ListingStyle::default()));
    Roundtrip { source, listing, ..result }
}

fn mismatch(form: Form, original: &[u8], rebuilt: &[u8]) -> Diagnostic {
    let at = original.iter().zip(rebuilt).take_while(|(old, new)| old == new).count();
    Diagnostic::error("roundtrip", format!("the {form} gives other bytes, from byte {at:#x} on"))
}
