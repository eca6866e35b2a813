//! Sources, compiled files and listings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use opsmith::base::Diagnostic;
use opsmith::toolchain::{Earlier, ListingStyle, Stage};
use opsmith::{Form, Job, Project, Settings, Toolchain, languages, lint, roundtrip};

/// Parts an input into a script, a second file, and `opsmith.toml`.
const SEPARATOR: u8 = 0x1C;

/// Does `work` on an input as the file `name`. Source can include its second part as `other.h`, or
/// have it as its interface.
pub fn with_job(name: &str, input: &[u8], work: impl FnOnce(&'static dyn Toolchain, &Job, Form)) {
    let (language, form) = languages::of_path(Path::new(name)).expect("the name shows a language");
    let parts = input.splitn(if form == Form::Source { 3 } else { 1 }, |&byte| byte == SEPARATOR);
    let names = [name, "other.h", "opsmith.toml"].map(PathBuf::from);
    let files: BTreeMap<_, _> = names.into_iter().zip(parts.map(Vec::from)).collect();
    match Project::new(files, Settings::default()).open(Path::new(name)) {
        Ok(job) => work(language, &job, form),
        Err(error) => show(&[error]),
    }
}

/// Showing a diagnostic reads the source at its places.
pub fn show(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics.iter().take(4) {
        assert!(!diagnostic.render("", false).is_empty());
    }
}

/// What compiles also round-trips and formats, and formatting twice is formatting once.
pub fn source(name: &str, input: &[u8]) {
    with_job(name, input, |language, job, form| {
        let built = language.compile(job, Earlier::default());
        show(&built.diagnostics);
        show(&lint::check(language, job, form));
        let _ = language.inspect(job, Stage::Ast);
        let formatted = language.format(job);
        if let Some(text) = &formatted.value {
            let again = language.format(&job.with_bytes(text.clone())).value;
            assert!(again.as_ref() == Some(text), "a second formatting changes the text");
        }
        // Where the engine's compiler drops code, so do we, and no source is left to recover.
        let is_exempt = built.diagnostics.iter().any(|found| found.code == "miscompiled");
        let Some(built) = built.value else { return };
        assert!(formatted.value.is_some(), "it compiles, but: {}", formatted.diagnostics);
        if language.path_as(&job.path, Form::Listing).is_some() {
            let result = roundtrip::check(language, &job.with_bytes(built.bytes));
            let returns = result.listing && (result.source || is_exempt);
            assert!(returns, "it compiles, but: {}", result.diagnostics);
        }
    });
}

/// What loads also lists and assembles to the same bytes, and no source gives other bytes.
pub fn compiled(name: &str, input: &[u8]) {
    with_job(name, input, |language, job, _| check_compiled(language, job));
}

fn check_compiled(language: &dyn Toolchain, job: &Job) {
    show(&lint::check(language, job, Form::Compiled));
    if language.info(job).value.is_none() {
        return;
    }
    let _ = language.outline(job);
    let _ = language.disassemble(job, ListingStyle { arrows: true, function: None });
    let result = roundtrip::check(language, job);
    let is_wrong = result.diagnostics.iter().any(|it| it.code == "roundtrip");
    assert!(result.listing && !is_wrong, "it loads, but: {}", result.diagnostics);
}

/// What assembles is a compiled file like any other.
pub fn listing(name: &str, input: &[u8]) {
    with_job(name, input, |language, job, _| {
        let built = language.assemble(job);
        show(&built.diagnostics);
        built.value.inspect(|built| check_compiled(language, &job.with_bytes(built.bytes.clone())));
    });
}
