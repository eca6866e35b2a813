//! Finds the statement behind an offset in a game's log.

use opsmith_base::{Diagnostic, Diagnostics, Label, Outcome};
use opsmith_cob::compile::{SourceMap, compile_mapped};
use opsmith_cob::locate::{Logged, counterpart};
use opsmith_cob::{Cob, Lexed, like};

use super::Bos;
use super::includes::Search;
use crate::toolchain::Earlier;
use crate::{Form, Job, Toolchain};

/// Offsets count in the compiled file that the game ran, which another compiler may have made. So
/// that file is read if it is there, and the source is used only where it still gives that code.
pub(super) fn locate(job: &Job, form: Form, place: &str) -> Outcome<Label> {
    let beside = |form| {
        let path = job.project.find_file(&Bos.path_as(&job.path, form)?)?;
        job.project.open(&path).ok()
    };
    let other = beside(if form == Form::Source { Form::Compiled } else { Form::Source });
    let search = |played: &Job, source| {
        Outcome::from(Logged::parse(place)).and_then(|logged| find(logged, played, source))
    };
    match (form, &other) {
        (Form::Compiled, source) => search(job, source.as_ref()),
        (Form::Source, Some(played)) => search(played, Some(job)),
        (Form::Source, None) => Bos
            .compile(job, Earlier::default())
            .and_then(|built| search(&job.with_bytes(built.bytes), Some(job))),
        (Form::Listing, source) => Bos
            .assemble(job)
            .and_then(|built| search(&job.with_bytes(built.bytes), source.as_ref())),
    }
}

fn find(logged: Logged, played: &Job, source: Option<&Job>) -> Outcome<Label> {
    Outcome::from(Bos::load(played)).and_then(|(cob, _)| {
        logged.script(&cob).and_then(|script| {
            let function = String::from_utf8_lossy(&cob.scripts[script].name);
            let label = |map: &SourceMap, address| {
                let (file, span) = map.statement_at(address)?;
                Some(Label { file: file.clone(), span, message: function.to_string() })
            };
            let written = source.and_then(|source| rebuild(source, &cob, logged.address));
            if let Some(label) = written.and_then(|(map, address)| label(&map, address)) {
                return Outcome::ok(label);
            }
            let mut diagnostics = Diagnostics::default();
            diagnostics.extend(source.map(|source| {
                let path = source.path.display();
                let message = format!(
                    "{path} does not give the code that `{function}` has in the compiled file"
                );
                Diagnostic::warning("place", message)
                    .help("the line is that of `opsmith decompile`")
            }));
            diagnostics.finish(()).and_then(|()| Bos::program(played, Form::Compiled)).and_then(
                |program| {
                    let found = program.source_map().and_then(|map| label(map, logged.address));
                    found
                        .ok_or_else(|| Diagnostic::error("proof", "the file cannot be decompiled"))
                        .into()
                },
            )
        })
    })
}

/// Compiles a source as `played` was compiled, and finds one of its words in that build.
fn rebuild(source: &Job, played: &Cob, address: u32) -> Option<(SourceMap, u32)> {
    let (lexed, mut options) = (Lexed::new(source.source()), Bos::options(source).ok()?);
    let choices = like::settings_like(&lexed, &options, &Search(source), played, false);
    options.stated = *choices.first()?;
    let (compiled, map) = compile_mapped(&lexed, &options, &Search(source));
    let address = counterpart(played, address, &Cob::read(&compiled.outcome.value?).ok()?)?;
    Some((map, address))
}
